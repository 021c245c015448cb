/* The town's health checks: who starved, who was stuck, what never happened, and whether the
 * caches of who is where still agree with the people. */
#include "core/modules/town/events.h"
#include "core/modules/town/module/conduct.h"

enum { NAMED_LIMIT = 10 };

#define STARVED_AFTER (12 * HOUR)
#define STUCK_AFTER DAY

/* Reports the first few cases by name, and then says that there are more. */
static bool should_name(Health *health, uint32_t *cases, const char *what)
{
    if (++*cases == NAMED_LIMIT + 1)
        health_find(health, FINDING_FAULT, "More than %d %s; only the first are named.",
                    NAMED_LIMIT, what);
    return *cases <= NAMED_LIMIT;
}

/* For each key, when a condition began to hold. Times are offset to stay above 0, as an Index
 * needs. */
typedef struct {
    Index since;
    uint32_t cases;
} Streaks;

#define REPORTED UINT64_MAX

/* True the first time that the condition has held for `limit` without a break. */
static bool streak_lasted(const World *world, Streaks *streaks, uint64_t key, bool holds,
                          Fixed limit)
{
    uint64_t since = index_get(&streaks->since, key), now = (uint64_t)(world->now + 2 * FX_MAX);
    if (since == REPORTED)
        return false;
    if (!holds && since)
        index_remove(&streaks->since, key);
    else if (holds && !since)
        index_put(&streaks->since, key, now);
    if (!holds || !since || now - since < (uint64_t)limit)
        return false;
    index_put(&streaks->since, key, REPORTED);
    return true;
}

static void close_streaks(void *scratch)
{
    index_free(&((Streaks *)scratch)->since);
}

static bool chooses(const World *world, PersonId id)
{
    return person_is_active(world, id) && chooses_freely(world, id) && !person_is_held(world, id);
}

/* starved */

static const Action *action_relieving(const World *world, const Need *need)
{
    const Action *best = NULL;
    double most = 0;
    EACH (Def *const, def, rows_of(world, &action_table)->all) {
        const Relief *relief = find_by_def(&((const Action *)*def)->relieves, need);
        if (relief && midpoint(relief->amount) > most) {
            most = midpoint(relief->amount);
            best = (const Action *)*def;
        }
    }
    return best;
}

static void report_starved(const World *world, PersonId id, const Need *need, Health *health)
{
    const Action *action = action_relieving(world, need);
    const char *who = identity(world, id)->key->text, *what = need->def.id->text;
    if (action)
        health_find(health, FINDING_FAULT,
                    "%s starved: %s had been at 1 for 12 hours on day %lld. The look whyNot tells "
                    "what keeps them from \"%s\".",
                    who, what, (long long)day_of(world->now), action->def.id->text);
    else
        health_find(
            health, FINDING_FAULT,
            "%s starved: %s had been at 1 for 12 hours on day %lld, and no action relieves it.",
            who, what, (long long)day_of(world->now));
}

static void sample_needs(const World *world, void *scratch, Health *health)
{
    Streaks *streaks = scratch;
    EACH (const PersonId, id, world->living) {
        EACH (const NeedState, state, person_at(world, *id)->needs) {
            const Need *need = state->need;
            bool starving =
                chooses(world, *id) && need->urgent_at <= 1 && need_level(world, *id, need) >= 1;
            if (streak_lasted(world, streaks, (uint64_t)*id << 32 | need->def.index, starving,
                              STARVED_AFTER) &&
                should_name(health, &streaks->cases, "cases of starving"))
                report_starved(world, *id, need, health);
        }
    }
}

/* stuck */

static void note_start(const World *world, void *scratch, const Event *event)
{
    if (event->type == &started_event)
        streak_lasted(world, scratch, ((const TownEvent *)event->data)->id, false, 0);
}

static void sample_stuck(const World *world, void *scratch, Health *health)
{
    Streaks *streaks = scratch;
    /* In a world without actions, people are there to talk. */
    if (!rows_of(world, &action_table)->all.count)
        return;
    EACH (const PersonId, id, world->living) {
        const Place *place = person_whereabouts(world, *id);
        bool idle = chooses(world, *id) && !person_action(world, *id);
        if (streak_lasted(world, streaks, *id, idle, STUCK_AFTER) &&
            should_name(health, &streaks->cases, "people were stuck"))
            health_find(health, FINDING_FAULT,
                        "%s was stuck at %s: by day %lld they had started nothing for a whole day. "
                        "The look why lists what blocks each option.",
                        identity(world, *id)->key->text, place ? place->def.id->text : "no place",
                        (long long)day_of(world->now));
    }
}

/* actions */

typedef struct {
    Index seen;
    uint64_t started, failed;
} ActionCounts;

static void count_start(const World *world, void *scratch, const Event *event)
{
    (void)world;
    ActionCounts *counts = scratch;
    counts->failed += event->type == &failed_event;
    if (event->type != &started_event)
        return;
    const Action *action = ((const TownEvent *)event->data)->action;
    index_link(&counts->seen, action, action);
    counts->started++;
}

/* Those under way when the watch begins have happened too. */
static void sample_actions(const World *world, void *scratch, Health *health)
{
    (void)health;
    EACH (const PersonId, id, world->living) {
        const Action *action = person_action(world, *id);
        if (action)
            index_link(&((ActionCounts *)scratch)->seen, action, action);
    }
}

static void report_actions(const World *world, void *scratch, Health *health)
{
    const ActionCounts *counts = scratch;
    EACH (Def *const, action, rows_of(world, &action_table)->all)
        if (!index_find(&counts->seen, *action))
            health_find(health, FINDING_NOTE, "The action \"%s\" never happened.",
                        (*action)->id->text);
    health_find(health, FINDING_FIGURE, "%llu actions were started, and %llu attempts failed.",
                (unsigned long long)counts->started, (unsigned long long)counts->failed);
}

static void close_counts(void *scratch)
{
    index_free(&((ActionCounts *)scratch)->seen);
}

static void inspect_tags(const World *world, Health *health)
{
    EACH (Def *const, def, rows_of(world, &action_table)->all)
        EACH (const Where, where, ((const Action *)*def)->at)
            if (where->tag && !index_find(&town_of(world)->caches.roads.tag_numbers, where->tag))
                health_find(health, FINDING_NOTE,
                            "The action \"%s\" is done at tag:%s, and no place has that tag.",
                            (*def)->id->text, where->tag->text);
}

/* slots */

static void sample_slots(const World *world, void *scratch, Health *health)
{
    (void)scratch;
    EACH (Def *const, def, rows_of(world, &place_table)->all) {
        const Place *place = (const Place *)*def;
        EACH (const Slot, slot, place->slots)
            if (slot->capacity.count && slot_taken(place, slot->name) > slot->capacity.count)
                health_find(health, FINDING_FAULT,
                            "The slot \"%s\" at %s was over its capacity of %d.", slot->name->text,
                            place->def.id->text, slot->capacity.count);
    }
}

/* whereabouts */

static const char *flaw_of(const World *world, PersonId id)
{
    const Person *person = person_at(world, id);
    const Doing *doing = &person->doing;
    if (person->status == STATUS_AWAY)
        return person->place || doing->kind != DOING_NONE ? "is away and yet in play" : NULL;
    if (doing->kind == DOING_NONE)
        return world->now < FX_MAX && !person->think_seq ? "has nothing to do and will never decide"
                                                         : NULL;
    if (doing->end < world->now)
        return "is doing something that should have ended";
    if (person->place != (doing->kind == DOING_TRAVEL ? NULL : doing->place))
        return "is not where their doing is";
    return NULL;
}

static void sample_whereabouts(const World *world, void *scratch, Health *health)
{
    (void)scratch;
    const Town *town = town_of(world);
    int64_t unlisted = 0, unclaimed = 0, away = 0;
    EACH (const PersonId, id, world->living) {
        const Person *person = person_at(world, *id);
        const char *flaw = flaw_of(world, *id);
        if (flaw)
            health_find(health, FINDING_BROKEN, "%s %s.", identity(world, *id)->key->text, flaw);
        unlisted += person->place != NULL;
        unclaimed += person->doing.slot && person->doing.place;
        away += person->status == STATUS_AWAY;
    }
    EACH (const PlaceCache, cache, town->caches.places) {
        EACH (const PersonId, id, cache->present)
            unlisted -= person_root(world, *id) && person_root(world, *id)->cache == cache ? 1 : -1;
        EACH (const SlotUse, use, cache->slot_uses)
            unclaimed -= use->count;
    }
    if (unlisted || unclaimed || away != town->caches.away)
        health_find(health, FINDING_BROKEN,
                    "The lists of who is where, or of the slots taken, disagree with the people.");
}

const HealthCheck town_health[] = {
    {"starved", "Nobody has a need at 1 for twelve hours on end.", sizeof(Streaks),
     .sample = sample_needs, .close = close_streaks},
    {"stuck", "Nobody goes a whole day without starting an action.", sizeof(Streaks),
     .event = note_start, .sample = sample_stuck, .close = close_streaks},
    {"actions", "Notes the actions that never happened.", sizeof(ActionCounts),
     .inspect = inspect_tags, .event = count_start, .sample = sample_actions,
     .report = report_actions, .close = close_counts},
    {"able", "Nobody sees, hears, speaks or acts who is unable to.", sizeof(Lapses),
     .event = note_lapses, .sample = report_lapses, .close = vec_free},
    {"fair", "Targets and places that weigh the same are chosen equally often.", sizeof(Tallies),
     .event = tally_choice, .sample = report_lopsided, .close = close_tallies},
    {"late", "Nobody is late for every shift.", sizeof(Register), .event = clock_in,
     .sample = begin_register, .report = report_late, .close = close_register},
    {"slots", "No slot holds more than its capacity.", .sample = sample_slots},
    {"whereabouts", "Everyone is in one place, with one doing.", .sample = sample_whereabouts},
    {0},
};
