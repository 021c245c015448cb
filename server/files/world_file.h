/* A world named on the command line: a world file with its includes, a saved game, a bundled
 * world's name, or "-". What is wrong is printed to standard error, by file and JSON Pointer. */
#pragma once
#include "core/kernel/world_file.h"
#include "server/files/unzip.h"
#include "storage/engine/engine.h"
#include <stdio.h>

typedef struct {
    char *path;
    Writer text;
} Source;

typedef struct {
    char *stem;      /* "town", for "worlds/town.json" */
    uint64_t digest; /* Of the text of every file, as written. Never 0. */
    bool saved_game;
    const char *seed;    /* If set, it replaces the file's own. */
    json_t *definition;  /* See world_file_tree. */
    VEC(Source) sources; /* Each after those that it includes. */
    FILE *mistakes;      /* Where they are printed. */
} WorldFile;

/* `file` needs world_file_free whether or not this succeeds. */
bool world_file_read(WorldFile *file, const char *name);
/* Reads a file, never a bundled world, and prints its mistakes to `mistakes`. */
bool world_file_reread(WorldFile *file, const char *path, FILE *mistakes);
/* The bundled world, even if a file has its name. */
bool world_file_bundled(WorldFile *file, const char *name);
/* Wraps a resolved definition or a saved game that was found inside the file at `path`. Takes the
 * text. */
void world_file_of_text(WorldFile *file, const char *path, Writer text);
/* The definition as written, with its includes merged and `seed` in place. A file that includes
 * nothing is parsed only if this is asked for. NULL for a saved game, or for a mistake. */
json_t *world_file_tree(WorldFile *file);
/* A saved game's member `landmarks`, if it has one. */
JsonText world_file_landmarks(const WorldFile *file);
/* Under the present rules. */
Sim *world_file_open(WorldFile *file, SimOptions options);
void world_file_free(WorldFile *file);
