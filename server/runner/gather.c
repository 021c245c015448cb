#include "server/runner/gather.h"
#include "core/base/memory.h"
#include "storage/base/clock.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EVENTS_LIMIT = 100000 };
static const double REPLAY_SECONDS_LIMIT = 30;

typedef VEC(char *) Texts;

typedef struct {
    const Gathered *gathered;
    Texts found;   /* Newest first. */
    int64_t next;  /* The newest event that is yet to be considered. */
    bool complete; /* No earlier one can matter. */
} Search;

static uint32_t most_of(const EventSpan *span)
{
    return span->most && span->most < EVENTS_LIMIT ? span->most : EVENTS_LIMIT;
}

/* Whether the events gathered for the old span, less those now too early, begin the new one's. */
static bool carries_over(const Gathered *old, const EventSpan *span)
{
    bool both_open = old->span.until >= old->now && span->until >= old->now;
    return span->who == old->span.who && span->wants == old->span.wants &&
           span->landmarks == old->span.landmarks && span->most == old->span.most &&
           span->since >= old->span.since && (span->until == old->span.until || both_open);
}

static Fixed time_of(const json_t *event)
{
    return fixed(json_number_value(json_object_get(event, "t")));
}

void gathered_aim(Gathered *gathered, const World *world, const EventSpan *span)
{
    if (!gathered->events || !carries_over(gathered, span)) {
        gathered_free(gathered);
        gathered->events = json_array();
    }
    while (json_array_size(gathered->events) &&
           time_of(json_array_get(gathered->events, 0)) < span->since)
        json_array_remove(gathered->events, 0);
    gathered->span = *span;
    gathered->who = span->who ? identity(world, span->who)->key->hash : 0;
    snprintf(gathered->who_id, sizeof gathered->who_id, "%s",
             span->who ? identity(world, span->who)->key->text : "");
    PersonId asker = world_asker(world);
    gathered->player = (Player){asker, asker ? identity(world, asker)->key->hash : 0};
    gathered->now = world_now(world);
    gathered->cursor = world_event_count(world);
}

void gathered_free(Gathered *gathered)
{
    json_decref(gathered->events);
    *gathered = (Gathered){0};
}

static void texts_free(Texts *texts)
{
    EACH (char *, text, *texts)
        free(*text);
    vec_free(texts);
}

/* Adds the event's text if it is wanted. */
static void consider(const Gathered *gathered, const Batch *batch, int64_t seq, Texts *texts)
{
    const EventSpan *span = &gathered->span;
    const FeedEvent *event = batch_event(batch, seq);
    if (event->t < span->since || event->t > span->until || (span->landmarks && !event->landmark) ||
        !is_shown_to(gathered->player, batch, event) ||
        (span->who && !is_shown_to_involve(gathered->player, batch, event, gathered->who)) ||
        (span->wants && !span->wants(event->type)))
        return;
    Writer text = {0};
    put_event_for(gathered->player, batch, event, &text);
    vec_push(texts, mem_text(writer_text(&text)));
    writer_free(&text);
}

static bool is_over(const Search *search)
{
    return search->complete || search->next <= search->gathered->done ||
           search->found.count >= most_of(&search->gathered->span);
}

static void search_memory(Search *search, Feed *feed)
{
    for (Batch *batch; !is_over(search) && (batch = feed_find(feed, search->next));) {
        for (; search->next >= batch->first && !is_over(search); search->next--) {
            search->complete = batch_event(batch, search->next)->t < search->gathered->span.since;
            consider(search->gathered, batch, search->next, &search->found);
        }
        batch_release(batch);
    }
}

/* A replay only runs forwards: this takes the stretch from the last landing to `search->next`. */
static bool search_stretch(Search *search, Runner *runner, Reply *refusal)
{
    const Gathered *gathered = search->gathered;
    const EventSpan *span = &gathered->span;
    Landing landing;
    if (!runner_landing(runner, span->until < FX_MAX ? span->until + 1 : NEVER, search->next,
                        &landing, refusal))
        return false;
    int64_t start = landing.cursor > gathered->done ? landing.cursor : gathered->done;
    Texts stretch = {0};
    bool past_until = false;
    for (int64_t seq = start + 1; seq <= search->next && !past_until;) {
        Batch *batch = runner_recall(runner, seq, refusal);
        if (!batch) {
            texts_free(&stretch);
            return false;
        }
        for (; seq <= batch->last && seq <= search->next; seq++)
            consider(gathered, batch, seq, &stretch);
        past_until = batch_event(batch, batch->last)->t > span->until;
        batch_release(batch);
    }
    while (stretch.count && !is_over(search))
        vec_push(&search->found, stretch.at[--stretch.count]);
    texts_free(&stretch);
    search->next = start;
    search->complete = landing.t < span->since;
    return true;
}

/* One of a type that these rules no longer have cannot be told. */
static bool is_wanted(const EventSpan *span, const char *name)
{
    for (int number = 0; number < MODULE_COUNT; number++)
        for (const EventType *const *type = module_at(number)->events; type && *type; type++)
            if (strcmp((*type)->name, name) == 0)
                return !span->wants || span->wants(*type);
    return false;
}

static bool take_landmark(void *context, const char *type, const char *json)
{
    Search *search = context;
    if (is_wanted(&search->gathered->span, type))
        vec_push(&search->found, mem_text(json));
    return !is_over(search);
}

static void search_landmarks(Search *search, Runner *runner, Reply *refusal)
{
    const Gathered *gathered = search->gathered;
    runner_landmarks(runner, &gathered->span, gathered->who ? gathered->who_id : NULL,
                     gathered->done, search->next, take_landmark, search, refusal);
    search->complete = true;
}

static void keep_found(Gathered *gathered, const Texts *found)
{
    for (uint32_t i = found->count; i--;)
        json_array_append_new(gathered->events, json_loads(found->at[i], 0, NULL));
    while (json_array_size(gathered->events) > most_of(&gathered->span))
        json_array_remove(gathered->events, 0);
    gathered->done = gathered->cursor;
}

bool gathered_reads_landmarks(const Gathered *gathered)
{
    return gathered->span.landmarks && !gathered->player.hash;
}

bool gather_recent(Gathered *gathered, Runner *runner)
{
    Search search = {gathered, .next = gathered->cursor};
    search_memory(&search, runner_feed(runner));
    bool enough = is_over(&search);
    if (enough)
        keep_found(gathered, &search.found);
    texts_free(&search.found);
    return enough;
}

bool gather_all(Gathered *gathered, Runner *runner, Reply *refusal)
{
    Search search = {gathered, .next = gathered->cursor};
    if (gathered_reads_landmarks(gathered))
        search_landmarks(&search, runner, refusal);
    search_memory(&search, runner_feed(runner));
    double deadline = seconds_now() + REPLAY_SECONDS_LIMIT;
    while (!is_over(&search) && search_stretch(&search, runner, refusal))
        if (seconds_now() > deadline && !is_over(&search))
            search.complete =
                !problem(refusal, 503, "this view needs too long a replay; ask for less");
    if (refusal->status == 410)
        reply_free(refusal);
    if (!is_problem(refusal))
        keep_found(gathered, &search.found);
    texts_free(&search.found);
    return !is_problem(refusal);
}
