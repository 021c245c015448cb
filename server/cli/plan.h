/* What a sweep is to run, from its options. Whatever fails here has complained. */
#pragma once
#include "server/cli/command.h"

enum { RUNS_LIMIT = 1000000 };

typedef struct {
    json_t *seeds;    /* Strings. */
    json_t *settings; /* Name -> its values, in the order given. */
    json_t *measures; /* Name -> the arguments of the look `mean`. */
    Fixed every;
    size_t runs;
} Plan;

/* Needs plan_free whether or not it succeeds. */
bool plan_read(Plan *plan, const Arguments *arguments, const json_t *definition);
void plan_free(Plan *plan);

/* The definition of one run, a new tree. Runs go by seed, and within that by setting, the last
 * changing fastest. `cells` gets the run's seed and settings, as CSV. */
json_t *plan_definition(const Plan *plan, const json_t *definition, size_t run, Writer *cells);
void put_csv_heading(const Plan *plan, Writer *out);
