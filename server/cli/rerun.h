/* A log in place of a world: its definition and its inputs, without its hashes. Whatever fails
 * here has complained. */
#pragma once
#include "server/cli/streams.h"
#include "server/files/world_file.h"

bool is_log_file(const char *path);
/* Reads the world that a log begins with, or the one that --world names, and when the log ends. */
bool rerun_read(const Arguments *arguments, WorldFile *file, Fixed *end);
/* For lines_open: a log's inputs alone. */
WorldHistory *log_inputs(FILE *file);
