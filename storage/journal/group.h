/* A group is the records of one commit as JSON Lines, for other copies of the world: its inputs,
 * checks, answers and tokens, and last its clock mark. Each copy makes its own landmarks and
 * censuses. */
#pragma once
#include "storage/replay/replayer.h"

void put_group_record(Writer *out, const Record *record);

/* Reads any number of groups, one after another. It starts as all zeros but for the text. */
typedef struct {
    const char *text;
    size_t size;
    json_t *line;
} GroupReader;

/* The record is valid until the next call. */
ReadResult group_next(GroupReader *reader, Record *record, Fault *fault);
void group_close(GroupReader *reader);

/* Runs the world through the groups, verifying each check and mark, and gives `recorder` all that
 * is to be stored but the marks. `sink` is the world's own. After a failure the world is spoilt. */
bool group_replay(GroupReader reader, World *world, Sink sink, Recorder recorder, double *speed,
                  Fault *fault);
