#include "api/routes/routes.h"
#include "api/routes/archive.h"
#include "api/routes/downloads.h"
#include "api/routes/events.h"
#include "api/routes/forks.h"
#include "api/routes/metrics.h"
#include "api/routes/orders.h"
#include "api/routes/pages.h"
#include "api/routes/research.h"
#include "api/routes/tokens.h"
#include "api/routes/views.h"
#include "api/routes/worlds.h"
#include "core/base/memory.h"
#include "server/files/unzip.h"
#include <stdlib.h>
#include <string.h>

static const Route own_routes[] = {
    {"GET", "/v1/worlds", SCOPE_SERVER, serve_world_list, "listWorlds",
     "Every world's summary, by name. With a world's token, only that world's.", .own_query = true,
     .query = &world_list_type, .gives = "Worlds", .open = TO_ALL},
    {"PUT", "", SCOPE_NAME, serve_world_creation, "createWorld",
     "Makes a paused world from a world file or a saved game, which may be compressed with gzip.",
     .own_query = true, .query = &creation_type, .takes = "NewWorld",
     .body_limit = SAVED_GAME_LIMIT, .upload = true, .status = 201, .gives = "Summary"},
    {"GET", "", SCOPE_WORLD, serve_summary, "getWorld", "The world's summary.", .gives = "Summary",
     .open = TO_ALL},
    {"DELETE", "", SCOPE_WORLD, serve_world_deletion, "deleteWorld",
     "Stops the world, and moves its file to the trash.", .status = 204, .fresh = true,
     .by_name = true},
    {"PUT", "/clock", SCOPE_WORLD, serve_clock, "setClock",
     "Sets the speed, which is kept across restarts. Pausing cancels any advance.",
     .body = &clock_type, .gives = "Summary"},
    {"POST", "/advance", SCOPE_WORLD, serve_advance, "advance",
     "Runs the world on as fast as it can, and answers once it is there.", .keyed = true,
     .body = &advance_type, .slow = true, .gives = "Summary"},
    {"POST", "/inputs", SCOPE_WORLD, serve_batch, "sendInputs",
     "Applies inputs in order at one instant. Each gets its own answer or problem.", .keyed = true,
     .takes = "Batch", .gives = "BatchAnswers", .open = TO_PLAYERS},
    {"POST", "/inputs/{method}", SCOPE_WORLD, serve_input, .keyed = true, .open = TO_PLAYERS,
     .method_named = input_named},
    {"GET", "/looks/{look}", SCOPE_WORLD, serve_look, .own_query = true, .cached = true,
     .dated = true, .open = TO_ALL, .method_named = look_named},
    {"GET", "/events", SCOPE_WORLD, serve_events, "getEvents",
     "The events above a cursor: a page, a long-poll or, with `Accept: text/event-stream`, a "
     "stream.",
     .own_query = true, .query = &events_query_type, .gives = "Events", .media = EVENT_STREAM_TYPE,
     .open = TO_ALL, .ticketed = true},
    {"GET", "/ticket", SCOPE_WORLD, serve_ticket, "getTicket",
     "A short-lived ticket, with which an EventSource reads this world's events as the caller.",
     .own_query = true, .query = &ticket_query_type, .gives = "Ticket", .open = TO_ALL},
    {"GET", "/state", SCOPE_WORLD, serve_state, "getState", "The whole state.", .slow = true,
     .cached = true, .dated = true, .open = TO_VIEWERS},
    {"GET", "/save", SCOPE_WORLD, serve_save, "getSave",
     "The definitions and the state as one file, from which a world can be made.", .cached = true,
     .dated = true, .gives = "SavedGame", .slow = true, .open = TO_VIEWERS},
    {"GET", "/log", SCOPE_WORLD, serve_log, "getLog",
     "The log, as JSON Lines, ending with a check at the present moment.", .cached = true,
     .dated = true, .media = LOG_TYPE, .slow = true, .open = TO_VIEWERS},
    {"GET", "/snapshots", SCOPE_WORLD, serve_snapshot_list, "listSnapshots",
     "The stored snapshots, oldest first. They thin out with age.", .gives = "Snapshots",
     .open = TO_VIEWERS},
    {"POST", "/snapshots", SCOPE_WORLD, serve_snapshot_taking, "takeSnapshot",
     "Takes a snapshot, unless there is one of this moment, and answers once it is stored.",
     .status = 201, .gives = "Snapshot", .slow = true},
    {"GET", "/censuses", SCOPE_WORLD, serve_censuses, "listCensuses",
     "The look `census` as it was at the start and at each midnight, without a replay.",
     .own_query = true, .query = &census_span_type, .gives = "Censuses", .open = TO_VIEWERS},
    {"POST", "/forks", SCOPE_WORLD, serve_fork, "forkWorld",
     "Makes a new, paused, independent world from a moment of this one.", .body = &fork_type,
     .fresh = true, .status = 201, .gives = "Summary"},
    {"GET", "/diff", SCOPE_WORLD, serve_diff, "diffWorlds",
     "Where this world's history and another's part, and who is alive, married, feuding or friends "
     "in only one.",
     .own_query = true, .query = &diff_query_type, .slow = true},
    {"GET", "/explain", SCOPE_WORLD, serve_explain, "explainTies",
     "Everything that moved two people's regard, grudges and feud, with the turns behind it.",
     .own_query = true, .query = &explain_query_type, .slow = true, .open = TO_VIEWERS},
    {"POST", "/tokens", SCOPE_WORLD, serve_token_issue, "issueToken",
     "Issues a viewer's or a player's token for this world. Only this answer holds the token.",
     .body = &token_request_type, .status = 201, .gives = "Token"},
    {"GET", "/tokens", SCOPE_WORLD, serve_token_list, "listTokens",
     "The tokens in force, oldest first, without their secrets.", .gives = "Tokens"},
    {"DELETE", "/tokens/{id}", SCOPE_WORLD, serve_token_revocation, "revokeToken",
     "Revokes a token, and ends its long-polls and streams.", .query = &token_path_type,
     .essential = true, .status = 204},
    {"GET", "/v1/caller", SCOPE_SERVER, serve_caller, "getCaller",
     "Whom the server takes the caller for.", .gives = "Caller", .open = TO_ALL},
    {"GET", "/v1/openapi.json", SCOPE_SERVER, serve_openapi, "getOpenApi", "This description.",
     .cached = true, .open = TO_ALL},
    {"GET", "/v1/world.schema.json", SCOPE_SERVER, serve_world_schema, "getWorldSchema",
     "The JSON Schema of a world file.", .cached = true, .open = TO_ALL},
    {"GET", "/healthz", SCOPE_SERVER, serve_health, "getHealth",
     "200 while the server is taking requests, and 503 while it has no memory for them.",
     .public = true},
    {"GET", "/metrics", SCOPE_SERVER, serve_metrics, "getMetrics", "Figures for Prometheus.",
     .media = METRICS_TYPE, .essential = true},
};

/* Returns `prefix`, then `text` without the characters in `dropped`. The routes own the result. */
static const char *keep_text(Routes *routes, const char *prefix, const char *text,
                             const char *dropped)
{
    Writer joined = {0};
    put_format(&joined, "%s", prefix);
    for (; *text; text++)
        if (!strchr(dropped, *text))
            put_bytes(&joined, text, 1);
    writer_text(&joined);
    vec_push(&routes->texts, joined.at);
    return joined.at;
}

Routes *routes_new(void)
{
    Routes *routes = mem_new(sizeof *routes);
    for (size_t i = 0; i < COUNT_OF(own_routes); i++)
        vec_push(&routes->all, own_routes[i]);
    for (int number = 0; number < MODULE_COUNT; number++) {
        for (const View *view = module_at(number)->views; view && view->path; view++) {
            Route route = {"GET",
                           keep_text(routes, "/", view->path, ""),
                           SCOPE_WORLD,
                           serve_view,
                           keep_text(routes, "view.", view->path, "{}"),
                           view->doc,
                           .open = view->access.open,
                           .own_query = true,
                           .cached = true,
                           .dated = true,
                           .query = view->params,
                           .view = view};
            vec_push(&routes->all, route);
        }
    }
    return routes;
}

void routes_free(Routes *routes)
{
    EACH (char *, text, routes->texts)
        free(*text);
    vec_free(&routes->texts);
    vec_free(&routes->all);
    free(routes);
}
