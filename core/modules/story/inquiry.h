/* Why two people stand as they do: watches a replay or reads recorded events, and keeps all that
 * moved their regard, their grudges and their feud, by cause. What moves with no event (meetings,
 * fading, sentiments running out) is kept too, as drift, so that the moves add up to how the two
 * stand at the end. */
#pragma once
#include "core/kernel/world.h"

typedef struct Inquiry Inquiry;

/* {a, b, most, earlier?}. It lists the newest `most` episodes, and sums all. `earlier` is the
 * result of the same inquiry under earlier rules, which this one carries on. */
Inquiry *inquiry_new(json_t *args);
/* Before the input is applied. */
void inquiry_input(Inquiry *inquiry, int64_t seq, const char *method, json_t *args);
void inquiry_event(Inquiry *inquiry, const World *world, const Event *event);
/* Once the world has been made: opening regard comes with no event. */
void inquiry_begin(Inquiry *inquiry, const World *world);
/* In place of the three above: takes a list of events, oldest first, by the values that they carry.
 * The episodes then have no turns or inputs. */
void inquiry_read(Inquiry *inquiry, const json_t *events);
/* Whether events of this type can move how two people stand. */
bool inquiry_wants(const EventType *type);
/* docs/guide/research.md has its shape. NULL, with errors at "/a" or "/b", unless both have lived.
 */
json_t *inquiry_result(Inquiry *inquiry, const World *world, Errors *errors);
void inquiry_free(Inquiry *inquiry);
