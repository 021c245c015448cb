/* The ways that an exchange begins, and that people come to be in one. */
#pragma once
#include "core/modules/exchange/state.h"

typedef struct {
    const Kind *kind;
    Company who; /* Two or more different people who live, the starter first. */
    Route route;
    /* The rest is optional. */
    bool timed;
    double minutes; /* The time that they have, if `timed`. */
    int32_t turns;
    const Topic *topic;
    Sym item;
} Opening;

/* Takes them out of whatever they are in, and takes the first turn. NULL if one of them is away
 * or down, or the kind is romantic and they may not be a couple. It may be over already. */
Exchange *exchange_begin(World *world, const Opening *opening);
/* `a` draws a kind for `b`. NULL if none fits, or either is busy. Fills in `opening`. */
Exchange *exchange_strike(World *world, PersonId a, PersonId b, Opening *opening);
/* Seats them from the next topic. False if it is no group, it is full, or they are busy. */
bool exchange_join(World *world, Exchange *exchange, PersonId person);

bool all_may_be_couples(const World *world, const PersonId *people, uint32_t count);
/* Whether a living person is away, down, or at something quiet. */
bool is_unavailable(const World *world, PersonId person);
/* By `bree.together`, or else by being at one place. */
bool are_together(const World *world, PersonId a, PersonId b);

/* Sets out the turns of the kind that it has just become. `opening` is NULL for an escalation. */
void exchange_plan(World *world, Exchange *exchange, const Opening *opening, Stream *stream);
/* Whether someone who could join is fond enough of one of them, and feels like it. */
bool cares_to_join(const World *world, const Exchange *exchange, PersonId person, Stream *stream);

/* Routes. The calls are a MeetingCall and an ActionCall. */
void strike_on_meeting(World *world, void *call);
void open_for_action(World *world, void *call);
/* Has it begin from the queue, at the same game time, so that effects never nest exchanges. */
void open_for_effect(World *world, const Kind *kind, PersonId person, PersonId target);
/* Begins the wait of the setting `again`. */
void wait_to_talk_again(World *world, PersonId a, PersonId b);

extern const Timer again_timer, open_timer;
