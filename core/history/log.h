/* Logs and lists of inputs: JSON Lines, as docs/operations/storage.md describes them. */
#pragma once
#include "core/history/record.h"

enum { LOG_FORMAT = 1 };

/* Writes a record's line. Clock marks and answers have none. */
void put_record(Writer *out, const Record *record);
/* A check's members "hash" and "parts". */
void put_hashes(Writer *out, const Record *check);
/* The reverse, from an object that has them. The check's text goes into `text`. */
bool read_hashes(const json_t *object, Record *check, Writer *text);

/* Whether this text begins as a log does. */
bool is_log(JsonText text);

enum { SOURCE_END = -1, SOURCE_FAILED = -2 };

typedef struct {
    /* Gives a byte, SOURCE_END, or SOURCE_FAILED with a fault. */
    int (*next)(void *context, Fault *fault);
    void *context;
} ByteSource;

/* Reads straight through. A log ends in FAULT_CUT_SHORT if its last line is not its end. With
 * `inputs_only`, every line is an input, and they are numbered from 1 whatever their `seq`. */
WorldHistory *lines_history(ByteSource source, bool inputs_only);
