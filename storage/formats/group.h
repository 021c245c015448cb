/* A group is the records of one commit as JSON Lines, for other copies of the world: its inputs,
 * checks, answers and tokens, and last its clock mark. Each copy makes its own landmarks and
 * censuses. */
#pragma once
#include "storage/engine/engine.h"

void put_group_record(Writer *out, const Record *record);

/* Reads any number of groups, one after another. It starts as all zeros but for the text. */
typedef struct {
    const char *text;
    size_t size;
    json_t *line;
    Writer part; /* The line's arguments or hashes. */
} GroupReader;

/* The record is valid until the next call. */
ReadResult group_next(GroupReader *reader, Record *record, Fault *fault);
void group_close(GroupReader *reader);

/* A change of rules is a group of its own, of one line. It carries no state: each copy converts its
 * own world, and must get this hash. */
typedef struct {
    int rules;
    Moment at;
    uint64_t hash;
} EpochGroup;

void put_epoch_group(Writer *out, EpochGroup epoch);
/* False if it is any other group. */
bool read_epoch_group(const Writer *group, EpochGroup *epoch);
