/* A world named on the command line: a world file with its includes, a saved game, a bundled
 * world's name, or "-". What is wrong is printed to standard error, by file and JSON Pointer. */
#pragma once
#include "core/kernel/world.h"
#include <stdio.h>

enum { WORLD_FILE_LIMIT = 256 << 20 };

typedef struct {
    char *path;
    Writer text;
} Source;

typedef struct {
    char *stem;      /* "town", for "worlds/town.json" */
    uint64_t digest; /* Of the text of every file, as written. Never 0. */
    /* With its includes merged, and resolved once a world is made. NULL for a saved game. */
    json_t *definition;
    VEC(Source) sources; /* Each after those that it includes. */
    FILE *mistakes;      /* Where they are printed. */
} WorldFile;

/* `file` needs world_file_free whether or not this succeeds. */
bool world_file_read(WorldFile *file, const char *name);
/* Only from a file, and with its mistakes printed elsewhere. */
bool world_file_reread(WorldFile *file, const char *path, FILE *mistakes);
/* The bundled world, even if a file has its name. */
bool world_file_bundled(WorldFile *file, const char *name);
/* Of a resolved definition or a saved game that was found inside the file at `path`. Takes the
 * text. */
bool world_file_of_text(WorldFile *file, const char *path, Writer text);
World *world_file_create(WorldFile *file, Sink sink);
void world_file_free(WorldFile *file);

/* Refuses too many people, or too deep a nesting, before the text takes ten times its room as a
 * tree. */
bool world_text_fits(const char *text, size_t size, Errors *errors);
/* Whether this text is for world_restore rather than world_create. */
bool is_saved_game(const char *text, size_t size);
