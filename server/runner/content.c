/* A server's many worlds are mostly made from the same content, so they share one copy of it. That
 * is taken from a small world, once so many have opened that it pays. */
#include "server/runner/host_internal.h"

enum { OPENINGS_BEFORE_SHARING = 8, MOST_PEOPLE = 200, MOST_SAVED_BYTES = 8 << 20 };

void host_offer_content(Host *host, Sim *world)
{
    if (host->content || ++host->openings_seen < OPENINGS_BEFORE_SHARING ||
        world->status.people > MOST_PEOPLE || world->engine != PRESENT_ENGINE ||
        atomic_exchange(&host->content_claimed, true))
        return;
    Errors unheard = {0};
    sim_save(world, KITH_SAVED_GAME, NULL, NULL);
    JsonText saved = sim_answer(world);
    if (saved.size <= MOST_SAVED_BYTES)
        host->content =
            sim_open(world->engine, saved, (SimOptions){{.as_content = true}}, &unheard);
    errors_free(&unheard);
}
