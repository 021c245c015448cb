/* What a sweep reads of a world. A formula is an expression over aggregates, such as
 * "count(mood > 0.5) / count()". Each aggregate reads an expression of every active person, or of
 * every one in a group: those for whom each key has the same value. */
#pragma once
#include "core/kernel/kernel.h"

typedef struct {
    const struct Aggregator *how;
    json_t *text; /* What it reads of each person. */
} Aggregate;

typedef struct {
    const char *option; /* With `name`, where it stands in the plan. */
    char *name;
    json_t *text; /* With "data.<n>" in place of each aggregate. */
    VEC(Aggregate) aggregates;
} Formula;

typedef VEC(Formula) Formulas;

/* All zeros is none. It holds only text, and so serves any world. */
typedef struct {
    Formulas keys, columns;
    Formula stop;
} Measures;

bool measures_add_key(Measures *measures, const char *name, const char *text, Errors *errors);
/* One with no aggregate stands for its mean. */
bool measures_add_column(Measures *measures, const char *name, const char *text, Errors *errors);
bool measures_add_stop(Measures *measures, const char *text, Errors *errors);
void measures_free(Measures *measures);

/* Adds to `known` the traits and values that a definition or a list of inputs gives anyone. */
void measures_note_names(json_t *known, const json_t *source);

/* These two refuse a trait or a value that `known` lacks, and change nothing. */

/* Writes a list for each group: the cells of `lead`, the time, the keys, and then the columns. */
bool measures_put_rows(const Measures *measures, const World *world, const json_t *known,
                       const json_t *lead, Writer *out, Errors *errors);
/* False too if there are errors. */
bool measures_say_stop(const Measures *measures, const World *world, const json_t *known,
                       Errors *errors);
