/* kith serve --watch: a thread that turns the edits of world files into inputs.
 *
 * It keeps each file's definition as it was last applied. Once a file or one of its includes has
 * changed and come to rest, it reads them again, makes a world of them to find any mistake, and
 * sends the difference as one order, which is applied whole or not at all. */
#pragma once
#include "server/files/world_file.h"
#include "server/runner/runner.h"

typedef struct Watcher Watcher;

/* Whether this WORLD of the command line is a file, and not a bundled world or a pipe. */
bool can_watch(const char *name);

Watcher *watcher_new(void);
/* For a file that the host has just opened. A saved game is passed over. False, having complained,
 * if it no longer makes a world. */
bool watcher_add(Watcher *watcher, Host *host, const char *path, WorldFile *file);
/* False, having complained, if it cannot. */
bool watcher_start(Watcher *watcher);
/* Before the host is freed. It may be NULL. */
void watcher_free(Watcher *watcher);
