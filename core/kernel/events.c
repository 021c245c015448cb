/* Events, for those outside, and hooks, for modules above. */
#include "core/base/format.h"
#include "core/kernel/internal.h"
#include <string.h>

enum { EVENT_WORK = 3 };

#define format_literal(at, text) ((char *)memcpy((at), (text), sizeof(text) - 1) + sizeof(text) - 1)

void put_because(Writer *out, int64_t seq)
{
    if (out->withheld & SECRET)
        return;
    if (seq)
        put_int(put_key(out, "because"), seq);
    else
        put_null(put_key(out, "because"));
}

/* A type's name needs no escaping. */
void put_event(Writer *out, const Event *event)
{
    size_t type_size = strlen(event->type->name);
    char *at = writer_reserve(out, WRITER_PROMISE + type_size);
    at = format_literal(at, "{\"seq\":");
    at = format_int(at, event->seq);
    at = format_literal(at, ",\"t\":");
    at = format_fixed(at, event->t);
    at = format_literal(at, ",\"type\":\"");
    at = (char *)memcpy(at, event->type->name, type_size) + type_size;
    writer_end_at(out, format_literal(at, "\",\"who\":["));
    out->comma = false;
    for (uint32_t i = 0; i < event->who_count; i++)
        if (!(event->who[i].hidden & out->withheld))
            put_sym(out, event->who[i].key);
    at = writer_reserve(out, FORMAT_SLACK);
    writer_end_at(out, format_literal(at, "],\"data\":{"));
    out->comma = false;
    put_packed_members(out, event->type->data, event->words);
    if (has_because(event->type))
        put_because(out, (int64_t)event->words[event->word_count - 1]);
    at = writer_reserve(out, FORMAT_SLACK);
    writer_end_at(out, format_literal(at, "}}"));
}

json_t *event_tree(const Event *event)
{
    Writer text = {0};
    put_event(&text, event);
    json_t *tree = json_loadb(text.at, text.size, 0, NULL);
    writer_free(&text);
    return tree;
}

__attribute__((cold, noinline)) static EventPlan *plan_event(Kernel *kernel, const EventType *type)
{
    EventPlan *plan = mem_new(sizeof *plan);
    *plan = (EventPlan){text_hash(type->name, strlen(type->name)), pack_plan_new(type->data)};
    vec_push(&kernel->event_plans, plan);
    index_link(&kernel->plan_of_event, type, plan);
    return plan;
}

static inline EventPlan *plan_of(Kernel *kernel, const EventType *type)
{
    EventPlan *plan = index_find(&kernel->plan_of_event, type);
    return plan ? plan : plan_event(kernel, type);
}

int64_t emit(World *world, const EventType *type, const void *data)
{
    Kernel *kernel = world->kernel;
    KernelState *state = kernel_state(world);
    Packer *packer = &kernel->packer;
    const EventPlan *plan = plan_of(kernel, type);
    packer->hash = hash_stir(plan->name_hash, (uint64_t)world->now);
    pack_struct(packer, plan->data, data);
    if (has_because(type))
        pack_number(packer, world->because.seq);
    state->digest = hash_step(state->digest, packer->hash);
    state->events++;
    world_spend(world, EVENT_WORK);
    Event event = {state->events,
                   world->now,
                   type,
                   packer->named.at,
                   packer->named.count,
                   (uint32_t)(packer->next - packer->words),
                   packer->words,
                   data};
    if (kernel->sink.take)
        kernel->sink.take(kernel->sink.context, world, &event);
    if (kernel_callbacks(world)->stir)
        EACH (const NamedPerson, named, packer->named)
            person_stir(world, named->person);
    if (plan->watcher)
        kernel_callbacks(world)->notice(world, &event, plan->watcher);
    return event.seq;
}

void events_watch(World *world, const EventType *type, void *watcher)
{
    plan_of(world->kernel, type)->watcher = watcher;
}

bool event_audience(const World *world, const Event *event, People *audience)
{
    Sight sight = event->type->sight;
    audience->count = 0;
    if (sight == SEEN_BY_ALL || sight == SEEN_BY_NOBODY || !event->who_count)
        return sight == SEEN_BY_ALL;
    if (sight == SEEN_BY_PRESENT && person_lives(world, event->who[0].person))
        kernel_callbacks(world)->add_onlookers(world, event->who[0].person, audience);
    People onlookers = *audience;
    for (uint32_t i = 0; i < (sight == SEEN_BY_SUBJECT ? 1 : event->who_count); i++) {
        onlookers.at = audience->at;
        if (!people_have(&onlookers, event->who[i].person))
            vec_push(audience, event->who[i].person);
    }
    kernel_callbacks(world)->filter_audience(world, event, audience);
    if (event->type->narrow)
        event->type->narrow(event->data, audience);
    return false;
}

void audience_narrow(People *audience, PersonId person)
{
    audience->count = people_have(audience, person);
    if (audience->count)
        audience->at[0] = person;
}

void hook_run(const World *world, const Hook *hook, void *call)
{
    const Kernel *kernel = world->kernel;
    uintptr_t first = index_get(&kernel->first_listener, (uintptr_t)hook);
    if (!first)
        return;
    for (const Listener *const *row = &kernel->listeners.at[first - 1]; *row; row++)
        (*row)->run((World *)world, call);
}
