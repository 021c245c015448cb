/* Plots: small stories with several roles. One begins on an event, casts its roles, and goes from
 * stage to stage as later events happen or time passes. docs/modules/plots.md has the language.
 *
 * An event is only noted as it is emitted. Conditions are tested and effects run in a queue item
 * of their own, after the step that emitted it. Every draw comes from the plot's own luck. */
#pragma once
#include "core/kernel/kernel.h"

typedef struct Plot Plot;
extern const Table plot_table;
#define PLOT KIND_DEF, .table = &plot_table

typedef struct {
    Sym role;
    PersonId person;
} Casting;
/* A map by role: add to it with put_by_sym. An empty role has no entry. */
typedef VEC(Casting) Cast;

/* Begins a plot whatever its `on`, `if`, `chance` and `cooldown` say, and draws the roles that
 * `cast` leaves out. It enters its first stage after the present step. `kept` may be NULL, and
 * `because` is an event's `seq` or 0. Returns its id, or 0 if it cannot be cast. */
int64_t plot_begin(World *world, const Plot *plot, const Cast *cast, const NamedValues *kept,
                   int64_t because);

/* How a plot came to an end. */
typedef enum {
    ENDING_NONE,
    ENDING_FINISHED,
    ENDING_EXPIRED,
    ENDING_DEPARTED,
    ENDING_STOPPED,
    ENDING_REPLACED,
} PlotEnding;

/* The data of `plots:stage`. */
typedef struct {
    int64_t id;
    const Plot *plot;
    Sym stage, title, text;
    Cast cast;
    People seen_by;
    bool ended;
    PlotEnding why;
    int64_t follows;
    Fixed weight;
} PlotStaged;
extern const EventType plot_stage_event;
