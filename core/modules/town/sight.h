/* What a player can see of others, and whom they can reach. The simulation asks none of this. */
#pragma once
#include "core/modules/town/person.h"

/* Whether the asker can see and recognise someone. By default they must be people_together, with
 * the asker able to see and the two not kept_apart; sight_hook may overrule that. Always true for
 * the asker themselves, and when there is no asker. Accepts any PersonId. */
bool asker_sees(const World *world, PersonId other);
/* Whether the asker is awake in this place's root, or there is no asker. */
bool asker_sees_place(const World *world, const Place *place);

/* Both people are active, and the observer is awake. A listener may change `seen`. */
typedef struct {
    PersonId observer, other;
    bool seen;
} SightCall;
extern const Hook sight_hook;

/* Someone's action, or the one that they walk to, if the asker may know it. */
const Action *action_seen(const World *world, PersonId person);
/* Someone's doing, or null. Of another's, a player is shown only {kind, action, place}. */
void put_doing(const World *world, PersonId person, Writer *out);
/* Removes from an event's audience those who would not see a furtive or disguised person. */
void filter_audience(const World *world, const Event *event, People *audience);

/* For Access.allows. */

/* The asker is in play, and not held by a fight, an injury or a ball. */
bool allow_if_able(const World *world, const void *args, Errors *errors);
/* As allow_if_able, and they are ABLE_TO_ACT. */
bool allow_if_awake(const World *world, const void *args, Errors *errors);
/* As allow_if_able, and `other` must be someone else whom the asker sees in the same root. */
bool allow_in_reach(const World *world, PersonId other, const char *key, Errors *errors);
/* As allow_in_reach, and the two must be together and able to talk. */
bool allow_speaking_to(const World *world, PersonId other, const char *key, Errors *errors);
/* Refuses an argument that players may not give, if it is given. */
bool allow_without(bool given, const Path *at, Errors *errors);
