/* The health checks of how people behave: `able`, `fair` and `late`. health.c lists them. */
#pragma once
#include "core/modules/town/module/internal.h"

typedef struct {
    PersonId person;
    const EventType *type;
    const char *ability;
} Lapse;

/* The scratch state of `able`: the first lapse for each type of event. */
typedef VEC(Lapse) Lapses;

void note_lapses(const World *world, void *scratch, const Event *event);
void report_lapses(const World *world, void *scratch, Health *health);

/* How often a target or a place was chosen for an action from among its equals. */
typedef struct {
    const Action *action;
    Sym choice;
    double chosen, due;
} Tally;

typedef struct {
    VEC(Tally) all;
    Index numbers; /* A hash of the action and the choice -> 1 + its index in `all` */
} Tallies;

void tally_choice(const World *world, void *scratch, const Event *event);
void report_lopsided(const World *world, void *scratch, Health *health);
void close_tallies(void *scratch);

typedef struct {
    Fixed shift; /* The end of the last shift that they began. */
    Fixed least; /* The least that they were late by. */
    int32_t shifts;
} Attendance;

typedef struct {
    bool watching;
    Fixed since;
    VEC(Attendance) people; /* By PersonId. */
} Register;

void begin_register(const World *world, void *scratch, Health *health);
void clock_in(const World *world, void *scratch, const Event *event);
void report_late(const World *world, void *scratch, Health *health);
void close_register(void *scratch);
