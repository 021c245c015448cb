/* kith run --seeds, --set and --measure: every seed under every setting, as rows of CSV. */
#pragma once
#include "server/cli/command.h"

/* clang-format off */
#define SWEEP_OPTIONS                                                                              \
    {"seeds", "LIST", NULL, "Run once for each seed: 1..100, or a list with commas."},             \
    {"set", "PATH=VALUES", NULL, "Run under each value of a setting, or of any other part of the " \
                                 "world: gossip.gossip=0.5,1 or people.hob.traits.wit=0..1:0.25."},\
    {"measure", "NAME=EXPR", NULL, "A column: the mean of this over the active people, or a "      \
                                   "formula of mean, sum, count, sd, median, least and most."},    \
    {"by", "NAME=EXPR", NULL, "Give a row to each group of people for whom this is the same."},    \
    {"each", NULL, NULL, "Give a row to each person."},                                            \
    {"every", "MINUTES", NULL, "How often to measure; else once a day. The end is measured too."}, \
    {"stop", "EXPR", NULL, "End a run at the first hour or row when this holds: 'sum(money)<1'."}, \
    {"keep", "LIST", NULL, "Keep each run's events, log or graph: any of them, with commas."},     \
    {"keep-in", "DIR", NULL, "A new or empty folder for what is kept; else \"runs\"."},            \
    {"csv", "FILE", NULL, "Write the rows here instead of to standard output."},                   \
    {"jobs", "N", NULL, "How many runs at once; else one for each core."}
/* clang-format on */

bool is_sweep(const Arguments *arguments);
/* `inputs` is a list of {t, method, args}, in order. Gives the status. */
int sweep(const Arguments *arguments, const json_t *definition, json_t *inputs, Fixed length);
