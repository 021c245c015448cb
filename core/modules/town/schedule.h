/* The calendar, and what it asks of a person: a job, a routine, a directive. */
#pragma once
#include "core/modules/town/settings.h"

static inline int64_t day_of(Fixed t)
{
    return floor_div(t, DAY);
}

static inline Fixed time_of_day(Fixed t)
{
    return t - day_of(t) * DAY;
}

static inline double hour_of(Fixed t)
{
    return real(time_of_day(t)) / 60;
}

int32_t weekday_of(const World *world, Fixed t);

/* [from, to] in hours. It includes `from`, excludes `to`, and wraps past midnight. Equal ends,
 * as in the empty value, mean always. */
typedef struct {
    Fixed from, to;
} Hours;

extern const Codec hours_codec;
#define HOURS KIND_CUSTOM, .codec = &hours_codec

static inline bool hours_hold(Hours hours, Fixed t)
{
    if (hours.from == hours.to)
        return true;
    Fixed time = time_of_day(t), from = hours.from * 60, to = hours.to * 60;
    return from < to ? time >= from && time < to : time >= from || time < to;
}

typedef VEC(struct Where) PlaceSpec;
typedef VEC(int32_t) Weekdays; /* Empty means every day. */

typedef struct {
    Sym id; /* NULL for no job. */
    const struct Place *place;
    const struct Action *action;
    VEC(Hours) shifts;
    Weekdays days;
} Job;

extern const Codec job_codec;
#define JOB KIND_CUSTOM, .codec = &job_codec

typedef struct {
    Fixed hour;
    PlaceSpec at;
    const struct Action *action; /* NULL for "*". */
    Fixed rank;
    bool has_rank;
    json_t *with;
} RoutineEntry;

typedef struct {
    Weekdays days;
    const Conds *when;
    VEC(RoutineEntry) plan; /* By hour. */
} RoutineVariant;

typedef VEC(RoutineVariant) Routine;

extern const Codec routine_codec;
#define ROUTINE KIND_CUSTOM, .codec = &routine_codec

typedef struct {
    const struct Action *action; /* NULL for no directive. */
    PlaceSpec at;
    PersonId target;
    Fixed until, rank;
    bool has_until, has_rank, repeat, done;
    Sym label;
} Directive;

extern const Type directive_type;

/* Each stores a copy, and makes the person reconsider their doing. NULL clears it. */
void person_set_job(World *world, PersonId person, const Job *job);
void person_set_routine(World *world, PersonId person, const Routine *routine);
/* As the input `direct`: they stop, and decide. */
void person_direct(World *world, PersonId person, const Directive *directive);
