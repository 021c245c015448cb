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
    if (!facts)
        return;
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
    Town *town = town_of(world);
    vec_push(&town->state.alarms, (Alarm){seq, name, data});
    index_put(&town->caches.alarm_numbers, (uint64_t)seq, town->state.alarms.count);
}

void alarms_rebuild(World *world)
{
    Town *town = town_of(world);
    for (uint32_t i = town->caches.alarm_numbers.count; i < town->state.alarms.count; i++)
        index_put(&town->caches.alarm_numbers, (uint64_t)town->state.alarms.at[i].seq, i + 1);
}

static void ring(World *world, PersonId who, int64_t ref, int64_t seq)
{
    (void)who, (void)ref;
    Town *town = town_of(world);
    uint64_t number = index_get(&town->caches.alarm_numbers, (uint64_t)seq);
    if (!number)
        return;
    Alarm *alarm = &town->state.alarms.at[number - 1];
    emit(world, &timer_event, &(TownEvent){.name = alarm->name, .data = alarm->data});
    json_decref(alarm->data);
    /* The last takes its place, so that no other has to move. */
    *alarm = town->state.alarms.at[--town->state.alarms.count];
    index_put(&town->caches.alarm_numbers, (uint64_t)alarm->seq, number);
    index_remove(&town->caches.alarm_numbers, (uint64_t)seq);
}

const Timer alarm_timer = {"timer", ring, .who_optional = true};
