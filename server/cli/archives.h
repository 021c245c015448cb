/* A history named on the command line: a log file or, if there is no such file, a stored world.
 * Whatever fails here has complained. */
#pragma once
#include "server/cli/command.h"
#include "server/cli/progress.h"
#include "storage/research/research.h"
#include <stdio.h>

typedef struct {
    const char *name;
    FILE *file;
    Store *store;
    Archive archive;
} NamedArchive;

/* It must not move while it is open, and needs archive_close whether or not this succeeds. */
bool archive_open(NamedArchive *named, const Arguments *arguments, const char *name);
void archive_close(NamedArchive *named);

ProgressHook progress_hook(Progress *progress);
/* NEVER unless --until is given. */
bool option_until(const Arguments *arguments, Fixed *until);
/* One line of it on standard output. */
void print_json_line(const json_t *json);
