/* What the world holds beside its people: facts, kept values and a client's timers. */
#include "core/modules/town/events.h"
#include "core/modules/town/holdings/internal.h"
#include <stdlib.h>
#include <string.h>

Value fact_value(const World *world, Sym key)
{
    return value_map_get(&town_of(world)->state.facts, key);
}

/* Keeps the place's flag in step with a fact closed:<place>. */
static void update_closed(const World *world, Sym key, Value value)
{
    static const char prefix[] = "closed:";
    if (strncmp(key->text, prefix, sizeof prefix - 1) != 0)
        return;
    const Place *place = def_find(world, &place_table, sym(world, key->text + sizeof prefix - 1));
    if (place)
        place->cache->closed = as_truth(value);
}

/* False if it had that value already. */
static bool store(World *world, Sym key, Value value)
{
    Town *town = town_of(world);
    Value old = fact_value(world, key);
    if (value_equal(old, value))
        return false;
    value_map_set(&town->state.facts, key, value);
    update_closed(world, key, value);
    if (as_truth(old) != as_truth(value) && index_find(&town->caches.roads.door_flags, key)) {
        travel_forget(world);
        if (!as_truth(value))
            check_walks(world, NOBODY, key);
    }
    return true;
}

void fact_set(World *world, Sym key, Value value)
{
    value = value_stored(value);
    if (store(world, key, value))
        emit(world, &fact_event, &(TownEvent){.name = key, .value = value});
}

void facts_rebuild(World *world)
{
    EACH_ENTRY (const Named, fact, town_of(world)->state.facts)
        update_closed(world, fact->name, fact->value);
}

void facts_declared(World *world, const json_t *given)
{
    const TownDeclarations *declarations = module_declarations(world, MODULE_TOWN);
    const json_t *facts = json_object_get(given, "facts");
    EACH (const Named, fact, declarations->facts) {
        if (!json_object_get(facts, fact->name->text))
            continue;
        if (world_current_input(world))
            fact_set(world, fact->name, fact->value);
        else
            store(world, fact->name, value_stored(fact->value));
    }
}

const json_t *kept_value(const World *world, Sym key)
{
    const KeptValue *kept = large_find(&town_of(world)->state.kept, key);
    return kept ? kept->value : NULL;
}

void kept_set(World *world, Sym key, json_t *value)
{
    Town *town = town_of(world);
    KeptValue *kept = large_put(&town->state.kept, key);
    json_decref(kept->value);
    kept->value = value;
    if (!value || json_is_null(value))
        large_remove(&town->state.kept, key);
}

void alarm_set(World *world, Fixed t, Sym name, json_t *data)
{
    int64_t seq = world_schedule(world, t, &alarm_timer, NOBODY, 0);
    vec_push(&town_of(world)->state.alarms, (Alarm){seq, name, data});
}

static int by_seq(const void *seq, const void *alarm)
{
    int64_t wanted = *(const int64_t *)seq, found = ((const Alarm *)alarm)->seq;
    return (wanted > found) - (wanted < found);
}

static void ring(World *world, PersonId who, int64_t ref, int64_t seq)
{
    (void)who, (void)ref;
    Town *town = town_of(world);
    Alarm *alarm =
        town->state.alarms.count
            ? bsearch(&seq, town->state.alarms.at, town->state.alarms.count, sizeof *alarm, by_seq)
            : NULL;
    if (!alarm)
        return;
    emit(world, &timer_event, &(TownEvent){.name = alarm->name, .data = alarm->data});
    json_decref(alarm->data);
    world_spend(world, town->state.alarms.count / ENTRIES_MOVED_A_UNIT);
    vec_remove(&town->state.alarms, alarm - town->state.alarms.at);
}

const Timer alarm_timer = {"timer", ring, .who_optional = true};
