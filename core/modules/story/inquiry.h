/* Why two people stand as they do: watches a replay, and keeps all that moved their regard, their
 * grudges and their feud, by cause. What moves with no event (meetings, fading, sentiments running
 * out) is kept too, as drift, so that the moves add up to how the two stand at the end. */
#pragma once
#include "core/kernel/world.h"

typedef struct Inquiry Inquiry;

/* It lists the newest `most` episodes, and sums all. */
Inquiry *inquiry_new(const char *a, const char *b, size_t most);
/* Before the input is applied. */
void inquiry_input(Inquiry *inquiry, int64_t seq, const char *method, json_t *args);
Sink inquiry_sink(Inquiry *inquiry);
/* Once the world has been made: opening regard comes with no event. */
void inquiry_begin(Inquiry *inquiry, const World *world);
/* docs/guide/research.md has its shape. NULL, with errors at "/a" or "/b", unless both have lived.
 */
json_t *inquiry_result(Inquiry *inquiry, const World *world, Errors *errors);
void inquiry_free(Inquiry *inquiry);
