/* Why something was refused: where, what, and the nearest valid word. */
#pragma once
#include "core/base/vec.h"
#include "core/base/writer.h"

/* A JSON Pointer, linked on the stack and printed only on failure. NULL is the root. */
typedef struct Path {
    const struct Path *up;
    const char *key; /* NULL for an index. */
    size_t index;
} Path;

#define PATH_KEY(up_, key_) (&(const Path){.up = (up_), .key = (key_)})
#define PATH_INDEX(up_, index_) (&(const Path){.up = (up_), .index = (index_)})

typedef enum {
    ERROR_INVALID,   /* A wrong value or an unknown id. */
    ERROR_NOT_FOUND, /* No such method, or nothing at a view's path. */
    ERROR_FORBIDDEN, /* Not for this player to ask. */
    ERROR_SYNTAX,    /* Not JSON. */
    ERROR_TOO_NEW,   /* From a newer format. */
} ErrorKind;

typedef struct {
    ErrorKind kind;
    char *pointer; /* "" for the whole. */
    char *detail;  /* Always valid UTF-8. */
} Error;

enum { ERRORS_KEPT = 200 };

/* All zeros is "none". */
typedef struct {
    VEC(Error) list; /* The first ERRORS_KEPT. */
    size_t total;
    bool no_hints; /* Leaves out "did you mean", which could reveal hidden ids to a player. */
} Errors;

/* Each records an error and returns false. */
bool refuse(Errors *errors, const Path *at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool refuse_as(Errors *errors, ErrorKind kind, const Path *at, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Finds the nearest valid word: Nearest nearest = {.to = typed}, then offer it each valid one.
 * `best` stays NULL unless one is near enough to be what was meant. */
typedef struct {
    const char *to;
    const char *best;
    size_t distance;
} Nearest;

void nearest_offer(Nearest *nearest, const char *word);
/* unknown need "hungr"; did you mean "hunger"? */
bool refuse_unknown(Errors *errors, ErrorKind kind, const Path *at, const char *noun,
                    const Nearest *nearest);

/* One line each: "<file>: <pointer>: <detail>". `file` may be NULL. */
void errors_describe(const Errors *errors, const char *file, Writer *out);
void errors_free(Errors *errors);
