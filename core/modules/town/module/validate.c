/* What the town assumes of a restored state, beyond what its field tables say. */
#include "core/modules/town/module/internal.h"

static bool refuse_person(Reader *reader, PersonId id, const char *field, const char *why)
{
    return refuse_state(reader, MODULE_TOWN, field, id, "%s", why);
}

/* The count of those who are away goes down when an absence ends, so the two must agree. */
static bool validate_status(Reader *reader, PersonId id, const Person *person)
{
    if ((person->status == STATUS_AWAY) != (person->absence.seq != 0))
        return refuse_person(reader, id, "away", "must be given if, and only if, they are away");
    if (person->status == STATUS_AWAY && (person->place || person->doing.kind != DOING_NONE))
        return refuse_person(reader, id, "status",
                             "must be active, as they have a place or a doing");
    return true;
}

static bool validate_doing(Reader *reader, PersonId id, const Person *person)
{
    const Doing *doing = &person->doing;
    if (doing->kind == DOING_NONE)
        return struct_is_empty(&doing_type, doing) ||
               refuse_person(reader, id, "doing", "must have a `kind`");
    if (doing->end < reader->world->now)
        return refuse_person(reader, id, "doing", "must not have ended already");
    if (doing->kind != DOING_WAIT &&
        person->place != (doing->kind == DOING_TRAVEL ? NULL : doing->place))
        return refuse_person(reader, id, "place",
                             "must be the place of their action, or null while they walk");
    return true;
}

static bool validate_near(Reader *reader, PersonId id, const Person *person)
{
    EACH (const PersonId, other, person->near)
        if (*other == id || !people_have(&person_at(reader->world, *other)->near, id))
            return refuse_person(reader, id, "near", "must list others, who list them in turn");
    return true;
}

static bool are_weekdays(const Weekdays *days)
{
    EACH (const int32_t, day, *days)
        if (*day < 0)
            return false;
    return true;
}

static bool is_hour(Fixed hour)
{
    return hour >= 0 && hour <= 24 * FX_ONE;
}

/* Jobs and routines are codecs' values, which the field tables' checks do not look into. */
static bool validate_schedule(Reader *reader, PersonId id, const Person *person)
{
    EACH (const Hours, shift, person->job.shifts)
        if (!is_hour(shift->from) || !is_hour(shift->to))
            return refuse_person(reader, id, "job", "must have shifts within the hours 0 to 24");
    if (!are_weekdays(&person->job.days))
        return refuse_person(reader, id, "job", "must not have a negative weekday");
    EACH (const RoutineVariant, variant, person->routine)
        if (!are_weekdays(&variant->days))
            return refuse_person(reader, id, "routine", "must not have a negative weekday");
    return true;
}

/* A timer that falls due is found by its `seq`. */
static bool validate_alarms(Reader *reader)
{
    const TownState *state = &town_of(reader->world)->state;
    Index seen = {0};
    EACH (const Alarm, alarm, state->alarms)
        if (alarm->seq > 0)
            index_put(&seen, (uint64_t)alarm->seq, 1);
    bool distinct = seen.count == state->alarms.count;
    index_free(&seen);
    return distinct || refuse_state(reader, MODULE_TOWN, "timers", NOBODY,
                                    "must each have a `seq` of their own, above 0");
}

void town_validate_state(Reader *reader)
{
    if (!validate_alarms(reader))
        return;
    EACH (const PersonId, id, reader->world->living) {
        const Person *person = person_at(reader->world, *id);
        if (!validate_status(reader, *id, person) || !validate_doing(reader, *id, person) ||
            !validate_schedule(reader, *id, person) || !validate_near(reader, *id, person))
            return;
    }
}
