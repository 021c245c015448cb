/* A fuzz target takes any bytes, and aborts if kith breaks a promise on them. `make fuzz` runs
 * each under libFuzzer, and `make test` runs each over its seeds. */
#pragma once
#include "core/base/luck.h"
#include "core/kernel/world.h"

typedef VEC(Writer) Seeds;

typedef struct {
    const char *name;
    /* `text` has a NUL after it, and perhaps within. True if it was accepted. */
    bool (*run)(const char *text, size_t size);
    /* Its seeds, which are all accepted: written out, and made from the sample world. */
    const char *const *seeds;
    void (*make_seeds)(Seeds *seeds);
    bool is_json;
} Target;

/* {0} ends them. */
extern const Target targets[];

/* The caller frees each, and the vector. */
Seeds seeds_of(const Target *target);

/* Drops, copies or replaces one value somewhere within an object or a list. Changing bytes seldom
 * gets past the JSON parser. */
void mutate_json(json_t *json, Stream *luck);
