/* Events, for those outside, and hooks, for modules above. */
#include "core/base/format.h"
#include "core/kernel/internal.h"
#include <string.h>

enum { EVENT_WORK = 3 };

#define format_literal(at, text) ((char *)memcpy((at), (text), sizeof(text) - 1) + sizeof(text) - 1)

/* All of an event up to its data. A type's name needs no escaping. */
static void put_heading(Writer *out, int64_t seq, Fixed t, const char *type, const People *who)
{
    size_t type_size = strlen(type);
    char *at = writer_reserve(out, WRITER_PROMISE + type_size);
    at = format_literal(at, "{\"seq\":");
    at = format_int(at, seq);
    at = format_literal(at, ",\"t\":");
    at = format_fixed(at, t);
    at = format_literal(at, ",\"type\":\"");
    at = (char *)memcpy(at, type, type_size) + type_size;
    writer_end_at(out, format_literal(at, "\",\"who\":["));
    EACH (const PersonId, person, *who)
        put_sym(out, out->names->roster.at[*person].key);
    at = writer_reserve(out, FORMAT_SLACK);
    writer_end_at(out, format_literal(at, "],\"data\":{"));
}

void emit(World *world, const EventType *type, const void *data)
{
    Kernel *kernel = world->kernel;
    KernelState *state = kernel_state(world);
    Writer *members = &kernel->event_data, *out = &kernel->event;
    People *who = &kernel->involved.list;
    who->count = 0;
    kernel->involved.round = ++state->events;
    kernel->redactions.list.count = 0;
    kernel->redactions.name_people = false;
    members->size = out->size = 0;
    members->comma = out->comma = false;
    put_members(members, type->data, data);
    put_heading(out, state->events, world->now, type->name, who);
    char *at = writer_reserve(out, members->size + sizeof "}}");
    memcpy((char *)memcpy(at, members->at ? members->at : "", members->size) + members->size, "}}",
           sizeof "}}");
    out->size += members->size + 2;

    world_spend(world, EVENT_WORK);
    state->digest = hash_step(state->digest, text_hash(out->at, out->size));
    Event event = {state->events, world->now, type, who->at, who->count, data, out->at, out->size};
    if (kernel->sink.take)
        kernel->sink.take(kernel->sink.context, world, &event);
    void *watcher = index_find(&kernel->watched, type);
    if (watcher)
        kernel_callbacks(world)->notice(world, &event, watcher);
}

void events_watch(World *world, const EventType *type, void *watcher)
{
    if (watcher)
        index_link(&world->kernel->watched, type, watcher);
    else
        index_remove(&world->kernel->watched, (uintptr_t)type);
}

/* Marks those whom the data names outside the fields with these flags. */
static void gather_named(const World *world, const Event *event, unsigned withheld,
                         struct PeopleSeen *seen)
{
    Writer scratch = {.names = &world->names, .withheld = withheld, .seen = seen};
    seen->list.count = 0;
    seen->round++;
    put_members(&scratch, event->type->data, event->data);
    writer_free(&scratch);
}

static void redact_who(const World *world, const Event *event, struct Redactions *redactions)
{
    struct PeopleSeen by_subject = {0}, by_others = {0};
    gather_named(world, event, SECRET, &by_subject);
    gather_named(world, event, SECRET | PRIVATE, &by_others);
    Writer id = {0};
    uint32_t start = (uint32_t)(strchr(event->json, '[') + 1 - event->json);
    for (uint32_t i = 0; i < event->who_count; i++, start += (uint32_t)id.size + 1) {
        writer_clear(&id);
        put_sym(&id, identity(world, event->who[i])->key);
        if (people_have(&by_others.list, event->who[i]))
            continue;
        unsigned flags = people_have(&by_subject.list, event->who[i]) ? PRIVATE : SECRET;
        vec_push(&redactions->list, (Redaction){start, start + (uint32_t)id.size, flags});
    }
    writer_free(&id);
    vec_free(&by_subject.list);
    vec_free(&by_subject.marks);
    vec_free(&by_others.list);
    vec_free(&by_others.marks);
}

void event_redactions(const World *world, const Event *event, struct Redactions *redactions)
{
    const Kernel *kernel = world->kernel;
    redactions->list.count = 0;
    if (kernel->redactions.name_people)
        redact_who(world, event, redactions);
    uint32_t data = (uint32_t)(event->size - kernel->event_data.size - strlen("}}"));
    EACH (const Redaction, one, kernel->redactions.list)
        vec_push(&redactions->list, (Redaction){data + one->start, data + one->end, one->flags});
}

bool event_audience(const World *world, const Event *event, People *audience)
{
    Sight sight = event->type->sight;
    audience->count = 0;
    if (sight == SEEN_BY_ALL || sight == SEEN_BY_NOBODY || !event->who_count)
        return sight == SEEN_BY_ALL;
    if (sight == SEEN_BY_PRESENT && person_lives(world, event->who[0]))
        kernel_callbacks(world)->add_onlookers(world, event->who[0], audience);
    People onlookers = *audience;
    for (uint32_t i = 0; i < (sight == SEEN_BY_SUBJECT ? 1 : event->who_count); i++) {
        onlookers.at = audience->at;
        if (!people_have(&onlookers, event->who[i]))
            vec_push(audience, event->who[i]);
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
