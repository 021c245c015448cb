/* Story: events retold as prose. It only reads, and has no state.
 *
 * The events of a span are folded into beats: a whole action, a whole exchange, one person's
 * minute, or the same thing for several people. A beat scores by what is in it and how rare that
 * is. An event's weight and wording come from its EventType, so a module is told without being
 * named here. docs/modules/story.md has the rules. */
#pragma once
#include "core/kernel/world.h"

/* From this weight an event is a landmark in someone's life. */
#define LANDMARK_WEIGHT 0.7

/* Within a sink: how much the event matters, from 0 to 1, before rarity and focus. It follows the
 * world's `story.weights`, and is 0 for an event that is never told. */
double story_weight(const World *world, const Event *event);
/* Whether that weight is LANDMARK_WEIGHT or more. It is quick, since every event is asked. */
bool event_is_landmark(const World *world, const Event *event);
/* Whether it is of no consequence: see EventType.uneventful. */
bool event_is_unheeded(const Event *event);

/* Gives the event with this `seq`, or NULL. The caller keeps no reference. */
typedef const json_t *FetchEvent(void *context, int64_t seq);
/* A new array of the event and those that led to it, oldest first. It is bounded. */
json_t *causes_trace(int64_t seq, FetchEvent *fetch, void *context);
