/* Files and programs, for tests that enter as a user does. Each test has a scratch folder of its
 * own, which is removed when it passes. Names are relative to it. */
#pragma once
#include "tests/support/test.h"

/* The full path. "" is the folder itself. */
const char *scratch(const char *name);
/* JSON as in test.h: ' is written as ". */
void write_file(const char *name, const char *format, ...) PRINTS(2);
const char *read_file(const char *name);
bool file_exists(const char *name);

typedef struct {
    int status; /* 128 + n if signal n ended it. */
    const char *out, *err;
} Outcome;

/* Runs a bash command in the scratch folder, with the `kith` at $KITH on PATH, and no input. A
 * pipeline fails if any part of it does. */
Outcome shell(const char *format, ...) PRINTS(1);
/* The standard output of one that must succeed. */
const char *output_of(const char *format, ...) PRINTS(1);
/* The standard error of one that must end with `status`. */
const char *failure_of(int status, const char *format, ...) PRINTS(2);
