#include "core/events/span.h"
#include "core/base/memory.h"
#include "core/base/sort.h"
#include "core/events/query.h"
#include "core/modules/story/story.h"
#include <stdlib.h>
#include <string.h>

enum { EVENTS_LIMIT = 100000 };

static uint32_t most_of(const Span *span)
{
    return span->wanted.most && span->wanted.most < EVENTS_LIMIT ? span->wanted.most : EVENTS_LIMIT;
}

static void drop_oldest(SpanEvents *events, uint32_t count)
{
    if (!count)
        return;
    for (uint32_t i = 0; i < count; i++) {
        free(events->at[i].text);
        json_decref(events->at[i].json);
    }
    events->count -= count;
    memmove(events->at, events->at + count, events->count * sizeof *events->at);
}

static void events_free(SpanEvents *events)
{
    drop_oldest(events, events->count);
    vec_free(events);
}

void span_free(Span *span)
{
    events_free(&span->events);
    ring_release_for_view(span->ring);
    free(span->who);
    free(span->player);
    free(span->types);
    *span = (Span){0};
}

/* Aiming */

static char *id_of(const World *world, PersonId person)
{
    return person ? mem_text(identity(world, person)->key->text) : NULL;
}

static char *types_wanted(bool (*wants)(const EventType *type))
{
    Writer list = {0};
    for (int number = 0; wants && number < MODULE_COUNT; number++)
        for (const EventType *const *type = module_at(number)->events; type && *type; type++)
            if (wants(*type))
                put_format(&list, "%s,", (*type)->name);
    return list.size ? (char *)writer_text(&list) : NULL;
}

static bool is_for_player(const Span *span, const World *world)
{
    PersonId asker = world_asker(world);
    return asker && span->player ? !strcmp(span->player, identity(world, asker)->key->text)
                                 : !asker && !span->player;
}

static bool same_stretch(const EventSpan *a, const EventSpan *b)
{
    return a->who == b->who && a->through == b->through && a->since == b->since &&
           a->until == b->until;
}

/* Whether the events that it has, less those now too early, are the first of the new span's. */
static bool carries_over(const Span *span, const EventSpan *wanted)
{
    const EventSpan *old = &span->wanted;
    bool both_open = old->until >= span->aimed_at && wanted->until >= span->aimed_at;
    return wanted->who == old->who && wanted->wants == old->wants &&
           wanted->landmarks == old->landmarks && wanted->heeded == old->heeded &&
           wanted->most == old->most && wanted->causes == old->causes &&
           wanted->through == old->through && wanted->since >= old->since &&
           (wanted->until == old->until || both_open);
}

void span_aim(Span *span, EventRing *ring, const World *world, const EventSpan *wanted)
{
    bool same_asker = span->ring == ring && is_for_player(span, world);
    /* A span that reached into the future has been followed as the world ran. The population may
     * have changed what the view would ask for since, but those events are gone. */
    if (same_asker && span->wanted.until > span->aimed_at && same_stretch(&span->wanted, wanted))
        wanted = &span->wanted;
    if (!same_asker || !carries_over(span, wanted)) {
        EventSpan aim = *wanted;
        span_free(span);
        *span = (Span){ring_hold_for_view(ring), aim, id_of(world, aim.who),
                       id_of(world, world_asker(world)), types_wanted(aim.wants)};
    } else {
        span->wanted = *wanted;
    }
    uint32_t early = 0;
    while (early < span->events.count && span->events.at[early].t < span->wanted.since)
        early++;
    drop_oldest(&span->events, early);
    span->partial &= span->missing_before >= span->wanted.since;
    span->aimed_at = world_now(world);
    span->cursor = world_event_count(world);
}

/* Gathering */

typedef struct {
    const Span *span;
    SpanEvents found;
} Search;

/* An archive may give landmarks of any type. */
static bool take_event(void *context, const KithEvent *event)
{
    Search *search = context;
    if (search->span->wanted.landmarks && !types_include(search->span->types, event->type))
        return true;
    char *text = mem_resize(NULL, event->size + 1);
    memcpy(text, event->json, event->size);
    text[event->size] = '\0';
    vec_push(&search->found, (SpanEvent){event->seq, event->t, text});
    return true;
}

/* A KithArchive whose stretches are the ring's blocks. KITH_MORE where the ring runs out. */
static KithCode read_block(EventRing *ring, KithQuery *query)
{
    EventBlock *block = ring_find(ring, query->through);
    if (!block)
        return ring_extent(ring).before < query->since ? KITH_OK : KITH_MORE;
    KithQuery stretch = *query;
    stretch.after = block->first - 1 > query->after ? block->first - 1 : query->after;
    int64_t start = block->before < query->since ? query->after : stretch.after;
    block_release(block);
    if (query_run(&stretch, ring) == KITH_GONE)
        return KITH_MORE; /* The block was dropped meanwhile. */
    query->after = start;
    return KITH_OK;
}

static int by_seq(const void *a, const void *b)
{
    int64_t first = ((const SpanEvent *)a)->seq, second = ((const SpanEvent *)b)->seq;
    return (first > second) - (first < second);
}

static void parse_events(Span *span)
{
    EACH (SpanEvent, event, span->events) {
        if (event->text)
            event->json = json_loads(event->text, 0, NULL);
        free(event->text);
        event->text = NULL;
    }
}

/* One that follows a running world lets twice its share build up, so that it seldom shifts them. */
static void keep_found(Span *span, SpanEvents *found, bool following)
{
    if (found->count)
        stable_sort(found->at, found->count, sizeof *found->at, by_seq);
    EACH (const SpanEvent, event, *found)
        vec_push(&span->events, *event);
    vec_free(found);
    uint32_t most = most_of(span);
    if (span->events.count > (following ? 2 * most : most))
        drop_oldest(&span->events, span->events.count - most);
    if (!following)
        parse_events(span);
}

/* A search for the events that led to one. */
typedef struct {
    Search search; /* All that has been read, of which only those followed are parsed. */
    Span *span;
    KithArchive *archive;
    void *context;
    int64_t read_after, read_through; /* The archive's last stretch of the span's types. */
    KithCode code;
} Trail;

static SpanEvent *found_with_seq(const Search *search, int64_t seq)
{
    EACH (SpanEvent, event, search->found)
        if (event->seq == seq)
            return event;
    return NULL;
}

/* The span's own types come first, since an index has those, and a replay gives a whole stretch of
 * them for the price of one. */
static KithCode read_from_archive(Trail *trail, KithQuery *one)
{
    int64_t seq = one->through;
    if (seq <= trail->read_after || seq > trail->read_through) {
        KithQuery stretch = *one;
        stretch.after = 0;
        stretch.types = trail->span->types;
        stretch.heeded = trail->span->wanted.heeded;
        KithCode code = trail->archive(trail->context, &stretch);
        trail->read_after = stretch.after;
        trail->read_through = seq;
        one->since = stretch.since;
        if (code != KITH_OK || found_with_seq(&trail->search, seq))
            return code;
    }
    return trail->archive(trail->context, one);
}

static const json_t *fetch_event(void *context, int64_t seq)
{
    Trail *trail = context;
    Span *span = trail->span;
    if (trail->code == KITH_OK && !found_with_seq(&trail->search, seq)) {
        KithQuery one = {seq - 1,
                         seq,
                         span->wanted.since,
                         span->wanted.until,
                         .player = span->player,
                         .limit = 1,
                         .lenient = true,
                         .take = take_event,
                         .context = &trail->search};
        KithCode code = read_block(span->ring, &one);
        if (code == KITH_MORE && trail->archive)
            code = read_from_archive(trail, &one);
        if (code == KITH_GONE) {
            span->partial = true;
            span->missing_before = one.since;
        } else {
            trail->code = code;
        }
    }
    SpanEvent *event = found_with_seq(&trail->search, seq);
    if (event && !event->json)
        event->json = json_loads(event->text, 0, NULL);
    return event ? event->json : NULL;
}

static KithCode gather_causes(Span *span, KithArchive *archive, void *context)
{
    if (span->done)
        return KITH_OK;
    Trail trail = {{span}, span, archive, context, .code = KITH_OK};
    json_decref(causes_trace(span->wanted.through, fetch_event, &trail));
    SpanEvents followed = {0};
    EACH (const SpanEvent, event, trail.search.found)
        if (event->json && trail.code == KITH_OK)
            vec_push(&followed, (SpanEvent){event->seq, event->t, NULL, json_incref(event->json)});
    events_free(&trail.search.found);
    keep_found(span, &followed, false);
    span->done = trail.code == KITH_OK ? span->wanted.through : 0;
    return trail.code;
}

KithCode span_gather(Span *span, KithArchive *archive, void *context)
{
    if (span->wanted.causes)
        return gather_causes(span, archive, context);
    bool following = span->wanted.until > span->aimed_at;
    int64_t cursor = following ? ring_extent(span->ring).last : span->cursor;
    if (span->wanted.through && span->wanted.through < cursor)
        cursor = span->wanted.through;
    Search search = {span};
    KithCode code = KITH_OK;
    KithQuery query = {.after = cursor};
    while (code == KITH_OK && query.after > span->done && search.found.count < most_of(span)) {
        query = (KithQuery){span->done,         query.after,
                            span->wanted.since, span->wanted.until,
                            span->types,        span->who,
                            span->player,       .landmarks = span->wanted.landmarks,
                            .lenient = true,    .take = take_event,
                            .context = &search, .heeded = span->wanted.heeded};
        query.limit = most_of(span) - search.found.count;
        code = read_block(span->ring, &query);
        if (code == KITH_MORE && archive)
            code = archive(context, &query);
    }
    if (code != KITH_OK && code != KITH_GONE) {
        events_free(&search.found);
        return code;
    }
    if (code == KITH_GONE) {
        span->partial = true;
        span->missing_before = query.since;
    }
    keep_found(span, &search.found, following);
    span->done = cursor;
    return KITH_OK;
}

json_t *span_events(Span *span)
{
    keep_found(span, &(SpanEvents){0}, false);
    json_t *events = json_array();
    EACH (const SpanEvent, event, span->events)
        json_array_append(events, event->json);
    return events;
}
