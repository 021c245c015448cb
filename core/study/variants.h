/* The definitions of a sweep: one for each combination of settings. Each is resolved by the first
 * run that needs it, and kept for the other seeds. */
#pragma once
#include "core/study/plan.h"

typedef struct {
    json_t *definition; /* NULL until it has loaded. */
    json_t *known;      /* See measures_note_names. */
    LoadMemo memo;
} Variant;

typedef struct {
    const Plan *plan;
    json_t *base, *known_from_inputs;
    Variant *kept; /* The first `kept_count`, and then one place that the others take in turn. */
    size_t kept_count;
} Variants;

/* Takes `definition`, whose text has `size` bytes. `inputs` are the plan's, as they were given. */
void variants_open(Variants *variants, const Plan *plan, json_t *definition, size_t size,
                   const json_t *inputs);
void variants_close(Variants *variants);

/* The run's world as world_load leaves it, or NULL. `*variant` is valid until the next call. */
World *variants_load(Variants *variants, size_t run, Sink sink, const Variant **variant,
                     Errors *errors);
