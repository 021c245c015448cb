/* What the town needs from the modules above it, which it cannot include. */
#pragma once
#include "core/modules/town/action.h"
#include "core/modules/town/travel.h"

/* What person_can is asked. */
typedef enum {
    ABLE_TO_SEE,   /* To witness something, and make sense of it. */
    ABLE_TO_HEAR,  /* To follow what is said. */
    ABLE_TO_SPEAK, /* To talk, tell or report. */
    ABLE_TO_ACT,   /* To do something to or for another: give, step in, tend, take part. */
} Ability;

/* The answer of a world's own rule for are_together, or TOGETHER_BY_PLACE if it has none. */
typedef enum { TOGETHER_BY_PLACE, TOGETHER_YES, TOGETHER_NO } Togetherness;

typedef struct {
    /* Set by the map. The first two also run in looks, and must not ask for a travel time. Their
     * answers must follow from the state alone, and hold until travel_forget. */

    /* Adds to `ways` every root that can be reached on foot from `query->from` and that passes
     * way_matters, because a search does not ask again at a root that it reached on foot. Each
     * way's `minutes` need only be a lower bound. */
    void (*add_ways)(const World *world, const WayQuery *query, Ways *ways);
    /* The exact length of a way that add_ways gave. */
    Fixed (*way_minutes)(const World *world, const Place *from, const Place *to);
    /* Someone with no doing is about to go to a place that they can reach, perhaps their own, which
     * is `minutes` away by the town's count. Returns the time to use: they walk if it is above 0.
     * It must not move or stop them. */
    Fixed (*begin_walk)(World *world, PersonId person, const Place *to, Fixed minutes);
    /* The check and the apply of the input `go`, when its `to` is not a place's id. */
    bool (*check_go)(const World *world, PersonId person, const json_t *to, Errors *errors);
    void (*apply_go)(World *world, PersonId person, const json_t *to);

    /* These three serve ability.h, and are asked only about people who are active. */

    /* Set by life. */
    bool (*is_old_enough)(const World *world, PersonId person, Ability ability);
    /* Set by harm, which also holds anyone who is down. */
    bool (*is_down)(const World *world, PersonId person);
    /* Set by exchange, from `bree.together`. */
    Togetherness (*together)(const World *world, PersonId a, PersonId b);

    /* Set by relations. How many people someone has a tie to, and each of them. */
    uint32_t (*tie_count)(const World *world, PersonId person);
    PersonId (*tie_at)(const World *world, PersonId person, uint32_t index);
    /* Set by gossip. Whether an action is done in secret, so that bystanders do not see it. */
    bool (*is_furtive)(const Action *action);
    /* Set by recipes. Runs after the count of an item in an inventory has changed. */
    void (*inventory_changed)(World *world, Holder holder, Sym item);
    /* Set by the ball. Removes from an event's audience those whom a disguise keeps it from. */
    void (*hide_disguised)(const World *world, const Event *event, People *audience);
} TownCallbacks;

static inline TownCallbacks *town_callbacks(const World *world)
{
    return module_callbacks(world, MODULE_TOWN);
}
