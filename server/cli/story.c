#include "server/cli/story.h"
#include "core/base/memory.h"
#include "server/cli/results.h"
#include <stdlib.h>
#include <string.h>

enum { BEATS_A_DAY = 25, EVENTS_HELD_AT_MOST = 100000 };

typedef struct {
    const EventType *type;
    size_t size;
} EarlyEvent;

struct Story {
    StoryKind kind;
    const View *chronicle;
    Fixed end;
    json_t *args; /* For the part being lived: a day, or the whole run. */
    EventSpan span;
    VEC(Writer) ring; /* Its events. Their buffers are reused. */
    uint64_t count;
    /* The events of the world's creation wait here, since the span is not known until it exists. */
    VEC(EarlyEvent) early;
    Writer early_json;
};

static const View *view_named(const char *path)
{
    for (int i = 0; i < MODULE_COUNT; i++)
        for (const View *view = module_at(i)->views; view && view->path; view++)
            if (!strcmp(view->path, path))
                return view;
    return NULL;
}

Story *story_new(StoryKind kind)
{
    Story *story = mem_new(sizeof *story);
    story->kind = kind;
    story->chronicle = view_named("chronicle");
    return story;
}

static void open_part(Story *story, const World *world)
{
    Fixed since = world_now(world), midnight = (since / DAY + 1) * DAY;
    Fixed until = story->kind == STORY_WHOLE && midnight < story->end ? midnight : story->end;
    json_decref(story->args);
    story->args = json_pack("{sfsf}", "since", real(since), "until", real(until));
    json_object_set_new(story->args, "read", json_string("recap"));
    if (story->kind == STORY_WHOLE)
        json_object_set_new(story->args, "limit", json_integer(BEATS_A_DAY));
    story->count = 0;
    story->span = (EventSpan){0};
    Errors errors = {0};
    if (!world_view_span(world, story->chronicle, story->args, &story->span, &errors))
        story->span.most = 0;
    errors_free(&errors);
    story->span.until = until;
    if (story->span.most > EVENTS_HELD_AT_MOST)
        story->span.most = EVENTS_HELD_AT_MOST;
}

static void hold(Story *story, const EventType *type, const char *json, size_t size)
{
    const EventSpan *span = &story->span;
    if (!span->most || (span->wants && !span->wants(type)))
        return;
    uint32_t place = (uint32_t)(story->count++ % span->most);
    Writer *slot = place < story->ring.count ? &story->ring.at[place] : vec_add(&story->ring);
    writer_clear(slot);
    put_bytes(slot, json, size);
}

void story_begin(Story *story, const World *world, Fixed end)
{
    story->end = end;
    open_part(story, world);
    const char *json = story->early_json.at;
    EACH (const EarlyEvent, event, story->early) {
        hold(story, event->type, json, event->size);
        json += event->size;
    }
    vec_free(&story->early);
    writer_free(&story->early_json);
}

void story_event(Story *story, const Event *event)
{
    if (story->args) {
        hold(story, event->type, event->json, event->size);
        return;
    }
    vec_push(&story->early, (EarlyEvent){event->type, event->size});
    put_bytes(&story->early_json, event->json, event->size);
}

static json_t *render(const Story *story, const World *world)
{
    uint32_t most = story->span.most;
    if (!most)
        return NULL;
    json_t *events = json_array();
    for (uint64_t i = story->count > most ? story->count - most : 0; i < story->count; i++) {
        const Writer *slot = &story->ring.at[i % most];
        json_array_append_new(events, json_loadb(slot->at, slot->size, 0, NULL));
    }
    Writer out = {0};
    Errors errors = {0};
    world_view(world, story->chronicle, story->args, events, &out, &errors);
    json_t *chronicle = json_loads(writer_text(&out), 0, NULL);
    json_decref(events);
    writer_free(&out);
    errors_free(&errors);
    return chronicle;
}

static void tell(const Story *story, const World *world)
{
    json_t *chronicle = render(story, world);
    const json_t *beats = json_object_get(chronicle, "beats");
    for (size_t i = 0; i < json_array_size(beats); i++) {
        const json_t *beat = json_array_get(beats, i);
        print_time(fixed(json_number_value(json_object_get(beat, "t"))));
        printf("  ");
        print_plainly(json_string_value(json_object_get(beat, "text")));
        printf(i + 1 < json_array_size(beats) ? "\n" : "\n\n");
    }
    json_decref(chronicle);
}

Fixed story_next_pause(const Story *story)
{
    return story->span.until < story->end ? story->span.until : NEVER;
}

void story_pause(Story *story, const World *world)
{
    tell(story, world);
    open_part(story, world);
}

void story_end(Story *story, const World *world)
{
    tell(story, world);
}

void story_free(Story *story)
{
    if (!story)
        return;
    EACH (Writer, slot, story->ring)
        writer_free(slot);
    vec_free(&story->ring);
    vec_free(&story->early);
    writer_free(&story->early_json);
    json_decref(story->args);
    free(story);
}
