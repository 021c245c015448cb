/* Renders one view or look.
 *
 * A view that is made from events takes two visits to the world's thread. The first learns which
 * events it wants. They are gathered and parsed elsewhere, from memory or by replay. The second
 * adds the few that have happened meanwhile, and renders. A past moment stays still, and is visited
 * once. So is the last moment of earlier rules, for a view whose events all lie under them: their
 * own engine then words them, as it always did. */
#pragma once
#include "api/routes/moment.h"
#include "core/kernel/module.h"

typedef struct Rendering {
    const View *view; /* Or else: */
    const Method *look;
    char *args;   /* JSON text. */
    char *player; /* The id of the person whose view it is, or NULL. */
    Fixed at;     /* Or PRESENT. */

    PendingOrder pending; /* Its order has the reply, and the summary that goes with it. */
    void (*done)(struct Rendering *rendering);
    Sim *reader; /* It gathers the events. */
    Fixed until; /* Where they end. */
    bool lacks_events, tried_earlier_rules;
    int visits;
} Rendering;

/* The caller holds the handle until `done` is called, on the loop's thread. */
void rendering_start(Rendering *rendering, WorldHandle *handle, void (*done)(Rendering *rendering));
void rendering_free(Rendering *rendering);
