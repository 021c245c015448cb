/* Collects the events that a view is made from. It works back from the newest, a stretch at a time,
 * and so stops as soon as it has enough. Aimed again as the world moves on, it keeps what it has.
 */
#pragma once
#include "core/events/ring.h"

typedef struct {
    int64_t seq;
    Fixed t;
    char *text; /* Until it is parsed. */
    json_t *json;
} SpanEvent;

typedef VEC(SpanEvent) SpanEvents;

/* All zeros is "not aimed". */
typedef struct {
    EventRing *ring;
    EventSpan wanted;
    char *who, *player, *types;
    Fixed aimed_at; /* The world's time then, */
    int64_t cursor; /* and its last event. */

    SpanEvents events; /* Oldest first. */
    int64_t done;      /* The last event that they account for. */
    bool partial;      /* What came before this time could not be had: */
    Fixed missing_before;
} Span;

/* On the world's thread, while the world is asked as the view's player. */
void span_aim(Span *span, EventRing *ring, const World *world, const EventSpan *wanted);
/* On any thread. `archive` may be NULL: then it gives KITH_MORE, with nothing added, if the ring is
 * not enough. */
KithCode span_gather(Span *span, KithArchive *archive, void *context);
/* A new array, oldest first. */
json_t *span_events(Span *span);
void span_free(Span *span);
