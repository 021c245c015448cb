/* Renders one view or look.
 *
 * A view that is made from events takes two visits to the world's thread. The first learns which
 * events it wants. They are gathered and parsed elsewhere, from memory or by replay. The second
 * adds the few that have happened meanwhile, and renders. A past moment does not change, so one
 * visit is enough. If all of a view's events happened under earlier rules, it is rendered at the
 * last moment of those rules, so that their own engine words it. */
#pragma once
#include "api/routes/moment.h"
#include "core/kernel/module.h"

typedef struct Rendering {
    const View *view; /* Or else: */
    const Method *look;
    char *args;            /* JSON text. */
    char *player;          /* The id of the person whose view it is, or NULL. */
    Fixed at;              /* Or PRESENT. */
    UsageAccount *account; /* Who pays for it. */
    Demand demand;

    PendingOrder pending; /* Its order has the reply, and the summary that goes with it. */
    void (*done)(struct Rendering *rendering);
    Sim *reader; /* It gathers the events. */
    Fixed until; /* Where they end. */
    bool lacks_events, tried_earlier_rules;
    int visits;
} Rendering;

/* The caller holds the handle and the account until `done` is called, on the loop's thread. */
void rendering_start(Rendering *rendering, WorldHandle *handle, void (*done)(Rendering *rendering));
void rendering_free(Rendering *rendering);
