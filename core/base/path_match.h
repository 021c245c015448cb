/* Matching a path to a pattern with {parameters}. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

enum { PATH_VALUES_LIMIT = 4 };

typedef struct {
    const char *at;
    size_t size;
} Piece;

typedef struct {
    Piece keys[PATH_VALUES_LIMIT], texts[PATH_VALUES_LIMIT];
    int count;
} PathValues;

/* Matches "people/ann" to "people/{id}". A parameter stands for one whole segment. */
bool path_match(const char *pattern, const char *path, PathValues *values);
