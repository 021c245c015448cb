/* What a person's job, routine and directive ask of them now, and when that next changes. */
#include "core/modules/town/choosing/internal.h"

static Fixed earlier(Fixed a, Fixed b)
{
    return a < b ? a : b;
}

static int64_t weekday_on(const World *world, int64_t day)
{
    int64_t week = town_settings(world)->week;
    return day - floor_div(day, week) * week;
}

int32_t weekday_of(const World *world, Fixed t)
{
    return (int32_t)weekday_on(world, day_of(t));
}

/* Days from `day` to the next of these weekdays: 0 if `day` is one, -1 if none ever comes. */
static int64_t days_until(const World *world, const Weekdays *days, int64_t day)
{
    if (!days->count)
        return 0;
    int64_t week = town_settings(world)->week, weekday = weekday_on(world, day), least = -1;
    EACH (const int32_t, wanted, *days) {
        int64_t wait = (*wanted - weekday + week) % week;
        if (*wanted < week && (least < 0 || wait < least))
            least = wait;
    }
    return least;
}

/* Jobs */

static Fixed shift_length(Hours shift)
{
    Fixed length = (shift.to - shift.from) * 60;
    return length > 0 ? length : length + DAY > 0 ? length + DAY : DAY;
}

/* The latest day on which the shift's starting hour has passed. */
static int64_t shift_day(const World *world, Hours shift)
{
    return day_of(world->now - shift.from * 60);
}

/* Sets the shift under way and the next one. */
static void find_shifts(const World *world, const Job *job, Duty *present, Duty *next)
{
    static const Where work = {.kind = WHERE_WORK};
    static const PlaceSpec at_work = {(Where *)&work, 1, 1};
    Duty duty = {job->place ? &at_work : &job->action->at, job->action, LAYER_JOB,
                 town_settings(world)->job_rank};
    EACH (const Hours, shift, job->shifts) {
        int64_t day = shift_day(world, *shift), wait = days_until(world, &job->days, day + 1);
        duty.start = day * DAY + shift->from * 60;
        duty.until = duty.start + shift_length(*shift);
        if (duty.until > world->now && (!present->at || duty.until > present->until) &&
            days_until(world, &job->days, day) == 0)
            *present = duty;
        duty.start += (1 + wait) * DAY;
        duty.until += (1 + wait) * DAY;
        if (wait >= 0 && (!next->at || duty.start < next->start ||
                          (duty.start == next->start && duty.until > next->until)))
            *next = duty;
    }
}

/* Routines */

/* NULL if no variant fits, or the one that does has no entries. */
static const RoutineVariant *variant_on(const World *world, PersonId id, int64_t day)
{
    EACH (const RoutineVariant, variant, person_at(world, id)->routine)
        if (days_until(world, &variant->days, day) == 0 &&
            (!variant->when || conds_hold(variant->when, &(Ctx){.world = world, .person = id})))
            return variant->plan.count ? variant : NULL;
    return NULL;
}

/* The entry that holds at `t`, or NULL if there is none. `until` is set to its end. */
static const RoutineEntry *entry_at(const World *world, PersonId id, Fixed t, Fixed *until)
{
    int64_t day = day_of(t);
    const RoutineVariant *today = variant_on(world, id, day);
    const RoutineEntry *entry = today ? &today->plan.at[today->plan.count - 1] : NULL;
    for (uint32_t i = 0; today && i < today->plan.count; i++) {
        *until = day * DAY + today->plan.at[i].hour * 60;
        if (*until > t)
            return entry;
        entry = &today->plan.at[i];
    }
    const RoutineVariant *tomorrow = variant_on(world, id, day + 1);
    tomorrow = tomorrow ? tomorrow : today;
    *until = tomorrow ? (day + 1) * DAY + tomorrow->plan.at[0].hour * 60 : NEVER;
    return entry;
}

static bool entry_is_free(const RoutineEntry *entry)
{
    return !entry->action &&
           (!entry->at.count || (entry->at.count == 1 && entry->at.at[0].kind == WHERE_HERE));
}

/* Sets the duty of the entry that holds at `t`, if it has one. Returns when the entry ends. */
static Fixed find_entry(const World *world, PersonId id, Fixed t, Duty *duty)
{
    Fixed until;
    const RoutineEntry *entry = entry_at(world, id, t, &until);
    if (entry && !entry_is_free(entry))
        *duty = (Duty){entry->at.count ? &entry->at : &entry->action->at,
                       entry->action,
                       LAYER_ROUTINE,
                       entry->has_rank ? real(entry->rank) : town_settings(world)->routine_rank,
                       t,
                       until};
    return until;
}

/* Setting out in time */

/* To the nearest of its places; 0 if there is no way, because setting out early would not help. */
static Fixed travel_to(const World *world, PersonId id, const Duty *duty, const Place *from)
{
    Fixed nearest = place_spec_range(world, duty->at, id, from).nearest;
    return nearest != NEVER ? nearest : 0;
}

static bool is_for(const Doing *doing, const Duty *duty)
{
    return doing->layer == duty->layer && doing->has_until && doing->until == duty->until;
}

/* Puts the duty ahead in force if it is time to set out, or if they have. Someone who is walking
 * elsewhere is left to arrive first. Returns when to look again. */
static inline Fixed look_ahead(const World *world, PersonId id, Duty *ahead, Duty *present)
{
    if (!ahead->at)
        return NEVER;
    const Person *person = person_at(world, id);
    ahead->leave = ahead->start;
    if (person->doing.kind != DOING_TRAVEL)
        ahead->leave -= travel_to(world, id, ahead, person_origin(world, person));
    if (ahead->leave > world->now && !is_for(&person->doing, ahead))
        return ahead->leave;
    /* A shift is never left for the next one. */
    if (!present->at || present->layer != LAYER_JOB)
        *present = *ahead;
    ahead->at = NULL;
    return ahead->start;
}

/* Works out Person.calendar, and how long it holds. */
static void fill_calendar(const World *world, PersonId id)
{
    Person *person = person_at(world, id);
    Duties *calendar = &person->calendar;
    *calendar = (Duties){.boundary = NEVER};
    if (person->routine.count) {
        calendar->boundary = find_entry(world, id, world->now, &calendar->routine);
        if (calendar->boundary != NEVER)
            find_entry(world, id, calendar->boundary, &calendar->ahead[1]);
    }
    if (person->job.action)
        find_shifts(world, &person->job, &calendar->job, &calendar->ahead[0]);
    if (calendar->job.at)
        calendar->boundary = earlier(calendar->boundary, calendar->job.until);

    Fixed midnight = (day_of(world->now) + 1) * DAY,
          next_shift = calendar->ahead[0].at ? calendar->ahead[0].start : NEVER;
    person->cache.calendar_until = earlier(calendar->boundary, earlier(midnight, next_shift));
    /* A variant's condition may change at any moment. */
    person->cache.has_calendar = true;
    EACH (const RoutineVariant, variant, person->routine)
        person->cache.has_calendar &= !variant->when;
}

void find_duties(const World *world, PersonId id, Duties *duties)
{
    const Person *person = person_at(world, id);
    if (!chooses_freely(world, id)) {
        *duties = (Duties){.boundary = NEVER};
        return;
    }
    if (!person->cache.has_calendar || person->cache.calendar_until <= world->now)
        fill_calendar(world, id);
    *duties = person->calendar;
    Fixed for_shift = look_ahead(world, id, &duties->ahead[0], &duties->job);
    Fixed for_entry = look_ahead(world, id, &duties->ahead[1], &duties->routine);
    duties->boundary = earlier(duties->boundary, earlier(for_shift, for_entry));
}

/* An entry gives way to the next whatever their ranks. */
static bool gives_way(const Option *option, const Duty *duty)
{
    return duty->at && (option->rank < duty->rank ||
                        (option->layer == LAYER_ROUTINE && duty->layer == LAYER_ROUTINE));
}

bool would_be_late(const World *world, PersonId id, const Duties *duties, const Option *option)
{
    Fixed arrival = world->now + option->travel;
    for (const Duty *duty = duties->ahead; duty < duties->ahead + COUNT_OF(duties->ahead); duty++) {
        /* If there is time to walk there and back, no search is needed. */
        if (!gives_way(option, duty) || arrival + option->travel < duty->leave)
            continue;
        Fixed onward = travel_to(world, id, duty, option->place);
        if (onward > 0 && arrival + onward >= duty->start)
            return true;
    }
    return false;
}

Fixed fill_end(const World *world, PersonId id, const Option *option)
{
    Duties duties;
    find_duties(world, id, &duties);
    Fixed end = option->until;
    for (const Duty *duty = duties.ahead; duty < duties.ahead + COUNT_OF(duties.ahead); duty++)
        if (gives_way(option, duty) && duty->start >= option->until)
            end = earlier(end, duty->leave);
    return end;
}

/* Directives, and all three together */

bool directive_is_active(const World *world, const Directive *directive)
{
    return directive->action && (!directive->has_until || world->now < directive->until) &&
           (!directive->done || directive->repeat);
}

Fixed next_boundary(const World *world, PersonId id)
{
    const Person *person = person_at(world, id);
    Duties duties;
    find_duties(world, id, &duties);
    Fixed next = duties.boundary;
    if (person->directive.has_until && person->directive.until > world->now)
        next = earlier(next, person->directive.until);
    return next;
}

bool source_expired(const World *world, PersonId id)
{
    const Person *person = person_at(world, id);
    const Doing *doing = &person->doing;
    if (doing->has_until && doing->until <= world->now)
        return true;
    if (doing->layer != LAYER_JOB && doing->layer != LAYER_ROUTINE)
        return false;
    Duties duties;
    find_duties(world, id, &duties);
    const Duty *duty = doing->layer == LAYER_JOB ? &duties.job : &duties.routine;
    if (!duty->at || (duty->action && duty->action != doing->action))
        return true;
    if (doing->layer == LAYER_JOB)
        return person->job.place && person->job.place != doing->place;
    return duty->start > world->now && !is_for(doing, duty);
}
