/* Importing Fucine text, which is written as in test.h: ' stands for ". */
#pragma once
#include "tests/support/test.h"

typedef struct {
    json_t *file;
    const char *report;
    World *world;
} Imported;

/* The texts are the files "0.json", "1.json" and so on; NULL ends them. The world must be valid. */
Imported import_texts(const char *const *texts);
#define import(...) import_texts((const char *const[]){__VA_ARGS__, NULL})
