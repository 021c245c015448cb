/* What is behind a Kith handle. */
#pragma once
#include "core/events/span.h"
#include "core/history/engine.h"
#include "core/library/monitor.h"
#include "core/library/own_log.h"
#include "core/library/sweep.h"

struct Kith {
    World *world; /* NULL in a reader, with `as_content`, and after a failed open. */
    EventRing *ring;
    size_t event_bytes_a_person;
    Writer answer;
    Span span; /* A reader's. */

    bool logs;
    Writer logged;
    OwnLog *log; /* NULL without `log_bytes`. */
    const Monitor *monitor;
    void *monitored;        /* The monitor's state. */
    SharedContent *content; /* Only with `as_content`. */
    Sweep *sweep;           /* Only in a handle of kith_sweep_open's. */
};

/* The present rules as a list of engines, whose calls leave a world's own log alone. */
extern const Engine library_engines[];

/* Drops the oldest events that do not fit. Call it before the world makes more. */
void trim_events(Kith *kith);

/* A handle that keeps no events. It takes the world, which may be NULL. */
Kith *bare_handle(World *world);

/* Empties the answer, and gives it to write. */
Writer *answer_begin(Kith *kith);
/* Each makes the answer a problem document. The first frees the errors. */
KithCode answer_errors(Kith *kith, Errors *errors);
KithCode answer_problem(Kith *kith, KithCode code, const char *detail);
/* For a call that needs a world, on a handle that has none. */
KithCode answer_no_world(Kith *kith);

/* kith_advance and kith_input, leaving the world's own log alone. */
KithCode advance_unlogged(Kith *kith, KithTime until, int64_t budget);
KithCode input_unlogged(Kith *kith, const char *player, const char *method, const char *args);

/* NULL stands for {}. */
json_t *parse_arguments(const char *text, Errors *errors);
