/* The files of server/worlds and server/web, compiled in. */
#pragma once
#include <stddef.h>

typedef struct {
    const char *path;           /* "worlds/town.json", "web/index.html" */
    const unsigned char *bytes; /* With a NUL after them. */
    size_t size;
} Bundled;

/* In path order; the last row's path is NULL. */
extern const Bundled bundle[];

/* NULL if there is none. */
const Bundled *bundle_find(const char *path);
