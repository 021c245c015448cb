/* What a sweep is to run: every seed under every combination of settings. docs/guide/research.md
 * describes the JSON that it is read from. */
#pragma once
#include "core/study/measure.h"

enum { RUNS_LIMIT = 1000000 };

typedef enum { KEEP_EVENTS, KEEP_LOG, KEEP_GRAPH, KEEP_KINDS } Keep;

typedef struct {
    json_t *seeds;    /* Strings and whole numbers. */
    json_t *settings; /* Path -> its values, in the order given. */
    json_t *inputs;   /* {t, method, args}, in order, with `args` as text. */
    json_t *columns;  /* The names of a row's cells. */
    Measures measures;
    Fixed length, every;
    bool keeps[KEEP_KINDS], keeps_any;
    size_t variants, runs; /* A variant is one combination of settings. */
} Plan;

/* Needs plan_free whether or not it succeeds. */
bool plan_read(Plan *plan, json_t *given, const json_t *definition, Errors *errors);
void plan_free(Plan *plan);

/* Runs go by seed, and within that by variant, the last setting changing fastest. */
json_t *plan_seed(const Plan *plan, size_t run);
/* Path -> value, a new object. */
json_t *plan_settings(const Plan *plan, size_t run);
