/* What `run` and `replay` both give: --events, --state and --json. */
#pragma once
#include "server/cli/streams.h"

/* clang-format off */
#define RESULT_OPTIONS                                                                             \
    {"events", "FILE", NULL, "Write every event, as JSON Lines."},                                 \
    {"state", "FILE", NULL, "Write the final state, as JSON."},                                    \
    {"json", NULL, NULL, "Print the time, the hash and the counts of inputs, events and people."}
/* clang-format on */

typedef struct {
    Output events, state;
    bool json;
    EventTap tap;
    json_t *counts; /* By type. */
} Results;

/* Needs results_close whether or not it succeeds. */
bool results_open(Results *results, const Arguments *arguments);
/* Whether standard output is left for people to read. */
bool results_leave_room(const Results *results);

/* What the world is to be opened with. */
SimOptions results_options(Results *results);
/* Adds the counts of a world that is about to give way to another. It fits a ReplayObserver. */
void results_add_counts(void *results, Sim *world, SimOptions *next);

void results_write(Results *results, Sim *world);
/* Gives `status`, unless that was STATUS_OK and a file could not be written. A run that was
 * refused keeps no file. */
int results_close(Results *results, int status);

/* "1 input", "2 inputs" */
void print_count(int64_t count, const char *one, const char *many);
/* "t = 1500.5 (day 1, 01:00), 2 people, 1 input, 70 events, hash …" */
void print_standing(Sim *world);
/* "day 1, 01:00" */
void print_time(Fixed t);
/* Names are any text, and a control character in one must not reach the terminal. */
void print_plainly(const char *text);
