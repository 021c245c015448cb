/* Which plots wait for which events. Plots that have yet to begin are indexed by event type, and
 * then by a word that they ask of its data. Those under way are indexed by person. The kernel is
 * asked for a type only while some plot waits for it. */
#include "core/modules/plots/internal.h"
#include <stdlib.h>

/* Noticing */

static PersonId person_at_mention(const World *world, const Gate *gate, const Mention *mention,
                                  const Event *event)
{
    if (!mention->key)
        return mention->index < event->who_count ? event->who[mention->index].person : NOBODY;
    const Probe *probe = gate->probes;
    while (probe->key != mention->key)
        probe++;
    Sym id = probe_read_text(world, probe, event->data);
    return id ? person_find(world, id) : NOBODY;
}

static bool event_names(const Event *event, PersonId person)
{
    for (uint32_t i = 0; i < event->who_count; i++)
        if (event->who[i].person == person)
            return true;
    return false;
}

static bool names_the_cast(const World *world, const Gate *gate, const Cast *cast,
                           const Event *event)
{
    EACH (const Sym, role, gate->on.who)
        if (!event_names(event, cast_as(cast, *role)))
            return false;
    EACH (const RoleMatch, match, gate->on.is) {
        PersonId person = cast_as(cast, match->role);
        if (!person || person != person_at_mention(world, gate, &match->mention, event))
            return false;
    }
    return true;
}

/* Tests what can be told from the event alone. If that holds, adds what the gate reads to `cue`. */
static bool data_suits(const World *world, const Gate *gate, const Event *event, Cue *cue)
{
    Datum data[PROBE_LIMIT];
    for (uint32_t i = 0; i < gate->probe_count; i++)
        data[i] = (Datum){gate->probes[i].key, probe_read(world, &gate->probes[i], event->data)};
    Ctx ctx = {world, .data = data, .data_count = gate->probe_count};
    EACH (const Clause, clause, gate->on.when)
        if (clause->data_only && !as_truth(expr_value(clause->expr, &ctx)))
            return false;
    for (uint32_t i = 0; i < gate->probe_count; i++)
        ((Named *)put_by_sym(&cue->data, data[i].key))->value = value_stored(data[i].value);
    return true;
}

static void queue_cue(World *world, Cue cue, const Event *event)
{
    cue.seq = event->seq;
    for (uint32_t i = 0; i < event->who_count; i++)
        vec_push(&cue.who, event->who[i].person);
    vec_push(&plots_state(world)->cues, cue);
    world_schedule(world, world->now, &cue_timer, NOBODY, 0);
}

static void cue_beginnings(World *world, const PlotList *plots, const Event *event)
{
    world_spend(world, plots->count / 16);
    EACH (const Plot *const, plot, *plots) {
        Cue cue = {*plot};
        if (data_suits(world, &(*plot)->gate, event, &cue))
            queue_cue(world, cue, event);
    }
}

static bool is_for_anyone(const Gate *gate)
{
    return !gate->on.who.count && !gate->on.is.count;
}

static bool loses_needed_role(const World *world, const Run *run, const Event *event)
{
    if (event->type == plots_state(world)->gone) {
        EACH (const Casting, part, run->cast) {
            const PlotRole *role = plot_role_named(run->plot, part->role);
            if (part->person == event->who[0].person && role && !role->rule.optional)
                return true;
        }
    }
    return false;
}

static void cue_run(World *world, const Run *run, const Event *event)
{
    Cue cue = {run->plot, run->id, run->steps, .departure = loses_needed_role(world, run, event)};
    for (uint32_t i = 0; run->at && i < run->at->next.count; i++) {
        const Gate *gate = &run->at->next.at[i].gate;
        if (gate->type == event->type && names_the_cast(world, gate, &run->cast, event) &&
            data_suits(world, gate, event, &cue))
            cue.branches |= 1 << i;
    }
    if (cue.branches || cue.departure)
        queue_cue(world, cue, event);
}

/* Someone who left during this step still has their list. */
static const RunIds *runs_of(const World *world, PersonId person)
{
    static const RunIds none;
    return person_has_state(world, person) ? &plot_person(world, person)->runs : &none;
}

/* Where the id is, or would go. */
static uint32_t id_position(const RunIds *ids, int64_t id)
{
    uint32_t low = 0;
    for (uint32_t high = ids->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (ids->at[middle] < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool ids_have(const RunIds *ids, int64_t id)
{
    uint32_t position = id_position(ids, id);
    return position < ids->count && ids->at[position] == id;
}

static void cue_runs(World *world, const Watch *watch, const Event *event)
{
    world_spend(world, watch->for_anyone.count / 16);
    EACH (const int64_t, id, watch->for_anyone)
        cue_run(world, run_find(world, *id), event);
    for (uint32_t i = 0; i < event->who_count; i++) {
        EACH (const int64_t, id, *runs_of(world, event->who[i].person)) {
            bool cued = ids_have(&watch->for_anyone, *id);
            for (uint32_t before = 0; before < i && !cued; before++)
                cued = ids_have(runs_of(world, event->who[before].person), *id);
            if (!cued)
                cue_run(world, run_find(world, *id), event);
        }
    }
}

static uint64_t key_slot(Sym key, Sym value)
{
    return hash_step(key->hash, value->hash) | 1;
}

void plots_notice(World *world, const Event *event, void *watcher)
{
    const Watch *watch = watcher;
    if (watch->waiting)
        cue_runs(world, watch, event);
    if (watch->plain.count)
        cue_beginnings(world, &watch->plain, event);
    EACH (const Probe, key, watch->keys) {
        Sym word = probe_read_text(world, key, event->data);
        uint64_t position = word ? index_get(&watch->by_key, key_slot(key->key, word)) : 0;
        if (position)
            cue_beginnings(world, &watch->keyed.at[position - 1], event);
    }
}

/* The indexes */

static Watch *watch_for(World *world, const EventType *type)
{
    PlotsState *state = plots_state(world);
    Watch *watch = index_find(&state->watch_of, type);
    if (!watch) {
        watch = mem_new(sizeof *watch);
        watch->type = type;
        vec_push(&state->watches, watch);
        index_link(&state->watch_of, type, watch);
    }
    return watch;
}

static void tell_kernel(World *world, Watch *watch)
{
    bool wanted = watch->waiting || watch->plain.count || watch->keys.count;
    events_watch(world, watch->type, wanted ? watch : NULL);
}

static void ids_set(RunIds *ids, int64_t id, bool present)
{
    uint32_t position = id_position(ids, id);
    if (present && !ids_have(ids, id))
        *(int64_t *)vec_insert(ids, position) = id;
    else if (!present && ids_have(ids, id))
        vec_remove(ids, position);
}

static Watch *count_waiting(World *world, const EventType *type, bool enter)
{
    Watch *watch = watch_for(world, type);
    watch->waiting = enter ? watch->waiting + 1 : watch->waiting - 1;
    tell_kernel(world, watch);
    return watch;
}

void run_index(World *world, const Run *run, bool enter)
{
    EACH (const Casting, part, run->cast)
        if (person_has_state(world, part->person))
            ids_set(&plot_person(world, part->person)->runs, run->id, enter);
    count_waiting(world, plots_state(world)->gone, enter);
    for (uint32_t i = 0; run->at && i < run->at->next.count; i++) {
        const Gate *gate = &run->at->next.at[i].gate;
        Watch *watch = gate->type ? count_waiting(world, gate->type, enter) : NULL;
        if (watch && is_for_anyone(gate))
            ids_set(&watch->for_anyone, run->id, enter);
    }
}

static PlotList *keyed_list(Watch *watch, const Gate *gate)
{
    /* The keys are sorted, so that adding a plot does not change the order of the others. */
    uint32_t i = 0;
    while (i < watch->keys.count && sym_compare(watch->keys.at[i].key, gate->key.key) < 0)
        i++;
    if (i == watch->keys.count || watch->keys.at[i].key != gate->key.key)
        *(Probe *)vec_insert(&watch->keys, i) = gate->key;
    uint64_t slot = key_slot(gate->key.key, gate->key_value);
    if (!index_get(&watch->by_key, slot)) {
        vec_add(&watch->keyed);
        index_put(&watch->by_key, slot, watch->keyed.count);
    }
    return &watch->keyed.at[index_get(&watch->by_key, slot) - 1];
}

static void index_plot(World *world, const Plot *plot)
{
    const Gate *gate = &plot->gate;
    if (gate->on.each)
        vec_push(&plots_state(world)->daily, plot);
    if (!gate->type)
        return;
    Watch *watch = watch_for(world, gate->type);
    PlotList *list = gate->key_value ? keyed_list(watch, gate) : &watch->plain;
    vec_push(list, plot);
    tell_kernel(world, watch);
}

void plots_close(World *world)
{
    PlotsState *state = plots_state(world);
    EACH (Watch *const, each, state->watches) {
        Watch *watch = *each;
        events_watch(world, watch->type, NULL);
        EACH (PlotList, list, watch->keyed)
            vec_free(list);
        vec_free(&watch->keyed);
        vec_free(&watch->plain);
        vec_free(&watch->keys);
        vec_free(&watch->for_anyone);
        index_free(&watch->by_key);
        free(watch);
    }
    vec_free(&state->watches);
    vec_free(&state->daily);
    index_free(&state->watch_of);
    index_free(&state->positions);
}

/* Each person's list of plots follows from the casts alone, so it is already right or empty. */
void plots_rebuild(World *world)
{
    PlotsState *state = plots_state(world);
    plots_close(world);
    EACH (Def *const, plot, rows_of(world, &plot_table)->all)
        index_plot(world, (const Plot *)*plot);
    for (uint32_t i = 0; i < state->runs.count; i++) {
        Run *run = &state->runs.at[i];
        run->at = plot_stage_named(run->plot, run->stage);
        index_put(&state->positions, (uint64_t)run->id, i + 1);
        run_index(world, run, true);
    }
}
