/* Events, for those outside, and hooks, for modules above. */
#include "core/kernel/internal.h"
#include <string.h>

const Hook onlookers_hook = {"onlookers"};

#define put_literal_key(out, key) put_plain_key((out), (key), sizeof(key) - 1)

void emit(World *world, const EventType *type, const void *data)
{
    Kernel *kernel = world->kernel;
    KernelState *state = kernel_state(world);
    People *who = &kernel->involved.list;
    who->count = 0;
    writer_clear(&kernel->event_data);
    put_struct(&kernel->event_data, type->data, data);
    if (kernel->involved.listed.room)
        index_free(&kernel->involved.listed);

    Writer *out = &kernel->event;
    writer_clear(out);
    put_object(out);
    put_int(put_literal_key(out, "seq"), ++state->events);
    put_fixed(put_literal_key(out, "t"), world->now);
    put_text(put_literal_key(out, "type"), type->name);
    put_array(put_literal_key(out, "who"));
    EACH (const PersonId, person, *who)
        put_person(out, *person);
    put_array_end(out);
    put_raw(put_literal_key(out, "data"), kernel->event_data.at, kernel->event_data.size);
    put_object_end(out);

    state->digest = hash_step(state->digest, text_hash(out->at, out->size));
    if (kernel->sink.take) {
        Event event = {state->events, world->now,       type,     who->at, who->count,
                       data,          writer_text(out), out->size};
        kernel->sink.take(kernel->sink.context, world, &event);
    }
}

bool event_audience(const World *world, const Event *event, People *audience)
{
    Sight sight = event->type->sight;
    audience->count = 0;
    if (sight == SEEN_BY_ALL || !event->who_count)
        return sight == SEEN_BY_ALL;
    if (sight == SEEN_BY_PRESENT && person_lives(world, event->who[0]))
        hook_run(world, &onlookers_hook, &(OnlookersCall){event->who[0], audience});
    People onlookers = *audience;
    for (uint32_t i = 0; i < (sight == SEEN_BY_SUBJECT ? 1 : event->who_count); i++) {
        onlookers.at = audience->at;
        if (!people_have(&onlookers, event->who[i]))
            vec_push(audience, event->who[i]);
    }
    return false;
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
