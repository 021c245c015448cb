/* Log files and inputs files: JSON Lines, as docs/operations/storage.md describes them. */
#pragma once
#include "storage/engine/record.h"
#include <stdio.h>

enum { LOG_FORMAT = 1 };

/* Writes a record's line. Clock marks and answers have none. */
void put_record(Writer *out, const Record *record);
/* A check's members "hash" and "parts". */
void put_hashes(Writer *out, const Record *check);
/* The reverse, from an object that has them. The check's text goes into `text`. */
bool read_hashes(const json_t *object, Record *check, Writer *text);

/* Both read straight through, and leave the file open. */

/* A log. It ends in FAULT_CUT_SHORT if its last line is not its end. */
WorldHistory *log_history(FILE *file);
/* Inputs alone, numbered from 1 whatever their `seq`. */
WorldHistory *inputs_history(FILE *file);
