/* The files that a command reads and writes. "-" is standard input or output. Whatever fails here
 * has complained. */
#pragma once
#include "server/cli/command.h"
#include "storage/formats/log.h"

/* A log, or an inputs file. */
typedef struct {
    const char *path;
    FILE *file;
    WorldHistory *history; /* Whoever reads it closes it. */
} Lines;

bool lines_open(Lines *lines, const char *path, WorldHistory *(*kind)(FILE *file));
void lines_close(Lines *lines);
/* The time on the last line, or NEVER if it cannot be seen from here. */
Fixed lines_last_time(const Lines *lines);

/* A plain file is written under another name until it is kept, so that a refused run leaves what
 * was there. All zeros is an output that nobody asked for. */
typedef struct {
    const char *path;
    char *partial;
    FILE *file;
} Output;

/* Opens the file that an option names, if it was given. It may not be one that the command reads,
 * or writes for another option. */
bool output_open(Output *output, const Arguments *arguments, const char *option);
void output_write(void *output, const char *bytes, size_t size);
bool output_close(Output *output, bool keep);
