/* The ways that an exchange begins, and that people come to be in one. */
#pragma once
#include "core/modules/exchange/state/state.h"

typedef struct {
    const Kind *kind;
    MemberList who; /* Two or more different people who live, the starter first. */
    ExchangeOrigin origin;
    /* The rest is optional. */
    bool timed;
    double minutes; /* The time that they have, if `timed`. */
    int32_t turns;
    const Topic *topic;
    Sym item;
    bool force; /* It begins even if they are apart, or unavailable but for being away or down. */
    const People *hold; /* Members whose moves an input picks. */
} ExchangeOpening;

/* Takes the people out of any other exchange, and takes the first turn, which may also finish it.
 * NULL if they are not all available and together, if it is romantic and they may not be a couple,
 * or if it is a gift and there is nothing to give. */
Exchange *exchange_begin(World *world, const ExchangeOpening *opening);
/* What the starter would give to each of the others, or NULL. */
Sym opening_item(const World *world, const ExchangeOpening *opening);
/* `a` draws a kind for `b`. NULL if none fits, either is busy or they are apart. Fills in
 * `opening`. */
Exchange *exchange_strike(World *world, PersonId a, PersonId b, ExchangeOpening *opening);
/* Adds a member, who takes part from the next topic. False if the kind is not for groups, the
 * exchange is full, or the person is busy or not with its members. */
bool exchange_join(World *world, Exchange *exchange, PersonId person);

/* Whether a living person cannot speak, or is at something quiet. */
bool is_unavailable(const World *world, PersonId person);
/* Whether someone is together with each of these people. */
bool is_with_all(const World *world, PersonId person, const PersonId *people, uint32_t count);
/* The town's callback `together`. Other code asks are_together. */
Togetherness together_by_rule(const World *world, PersonId a, PersonId b);

/* Starts afresh, and plans the turns, once an exchange has changed its kind. */
void exchange_begin_kind(World *world, Exchange *exchange, Stream *stream);
/* Whether someone who could join is fond enough of one of them, and feels like it. */
bool cares_to_join(const World *world, const Exchange *exchange, PersonId person, Stream *stream);

/* Listeners, whose calls are a MeetingCall and an ActionCall. */
void strike_on_meeting(World *world, void *call);
void open_for_action(World *world, void *call);
/* Queues the exchange for the present time, so that effects never nest exchanges. */
void open_for_effect(World *world, const Kind *kind, PersonId person, PersonId target);
/* Has the person look for the target, for about a day at most, and then begins the exchange. */
void seek_for_effect(World *world, const Kind *kind, PersonId person, PersonId target);
/* Queues another try for these two, after the setting `again`. */
void wait_to_talk_again(World *world, PersonId a, PersonId b);

extern const Timer again_timer, open_timer, seek_timer;
