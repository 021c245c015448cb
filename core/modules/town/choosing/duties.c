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

/* The end of the shift if it is under way, else NEVER. */
static Fixed end_of(const World *world, const Job *job, Hours shift)
{
    int64_t day = shift_day(world, shift);
    Fixed end = day * DAY + shift.from * 60 + shift_length(shift);
    return end > world->now && days_until(world, &job->days, day) == 0 ? end : NEVER;
}

Fixed shift_end(const World *world, const Job *job)
{
    Fixed latest = NEVER;
    EACH (const Hours, shift, job->shifts) {
        Fixed end = end_of(world, job, *shift);
        if (end != NEVER && (latest == NEVER || end > latest))
            latest = end;
    }
    return latest;
}

static Fixed next_shift_change(const World *world, const Job *job)
{
    Fixed next = NEVER;
    EACH (const Hours, shift, job->shifts) {
        int64_t day = shift_day(world, *shift) + 1, wait = days_until(world, &job->days, day);
        next = earlier(next, end_of(world, job, *shift));
        if (wait >= 0)
            next = earlier(next, (day + wait) * DAY + shift->from * 60);
    }
    return next;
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

const RoutineEntry *routine_entry(const World *world, PersonId id, Fixed *until)
{
    *until = NEVER;
    if (!person_at(world, id)->routine.count)
        return NULL;
    int64_t day = day_of(world->now);
    const RoutineVariant *today = variant_on(world, id, day);
    const RoutineEntry *entry = today ? &today->plan.at[today->plan.count - 1] : NULL;
    for (uint32_t i = 0; today && i < today->plan.count; i++) {
        *until = day * DAY + today->plan.at[i].hour * 60;
        if (*until > world->now)
            return entry;
        entry = &today->plan.at[i];
    }
    const RoutineVariant *tomorrow = variant_on(world, id, day + 1);
    tomorrow = tomorrow ? tomorrow : today;
    *until = tomorrow ? (day + 1) * DAY + tomorrow->plan.at[0].hour * 60 : NEVER;
    return entry;
}

bool entry_is_free(const RoutineEntry *entry)
{
    return !entry->action &&
           (!entry->at.count || (entry->at.count == 1 && entry->at.at[0].kind == WHERE_HERE));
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
    Fixed next = NEVER;
    if (!person->player) {
        routine_entry(world, id, &next);
        next = earlier(next, next_shift_change(world, &person->job));
    }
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
    if (doing->layer == LAYER_JOB)
        return person->job.action != doing->action || shift_end(world, &person->job) == NEVER ||
               (person->job.place && person->job.place != doing->place);
    if (doing->layer != LAYER_ROUTINE)
        return false;
    Fixed until;
    const RoutineEntry *entry = routine_entry(world, id, &until);
    return !entry || entry_is_free(entry) || (entry->action && entry->action != doing->action);
}
