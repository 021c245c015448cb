/* kith run --seeds, --set and --measure: every seed under every setting, as rows of CSV. */
#pragma once
#include "server/cli/command.h"
#include "server/files/world_file.h"

/* clang-format off */
#define SWEEP_OPTIONS                                                                              \
    {"seeds", "LIST", NULL, "Run once for each seed: 1..100, or a list with commas."},             \
    {"set", "NAME=VALUES", NULL, "Run under each value of a setting: gossip.gossip=0.5,1."},       \
    {"measure", "NAME=EXPR", NULL, "A column: the mean of this over the active people."},          \
    {"every", "MINUTES", NULL, "How often to measure; else once a day. The end is measured too."}, \
    {"csv", "FILE", NULL, "Write the rows here instead of to standard output."},                   \
    {"jobs", "N", NULL, "How many runs at once; else one for each core."}
/* clang-format on */

bool is_sweep(const Arguments *arguments);
/* `inputs` is a list of {t, method, args}, in order. Gives the status. */
int sweep(const Arguments *arguments, const json_t *definition, const json_t *inputs, Fixed length);
