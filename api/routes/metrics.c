#include "api/routes/metrics.h"
#include "api/http/respond.h"
#include "api/http/world_handle.h"
#include "core/base/memory.h"
#include <stdlib.h>

void serve_health(Request *request)
{
    if (request->api->held_bytes > HELD_BYTES_LIMIT)
        problem(&request->reply, 503, "the server is holding too many bodies to take requests");
    else
        put_format(reply_begin(&request->reply, 200), "{\"status\":\"ok\"}");
    respond(request, &request->reply);
}

typedef struct {
    const char *name;
    Vitals vitals;
    double t, speed, people, inputs, events, failing, parked, leading, position;
} Figures;

/* A row with no type belongs to the metric family of the row before it. */
static const struct {
    const char *name, *suffix, *type;
    size_t offset;
    const char *doc;
} world_metrics[] = {
    {"game_time", "", "gauge", offsetof(Figures, t), "The world's time, in game minutes."},
    {"speed", "", "gauge", offsetof(Figures, speed), "Game minutes per real second."},
    {"people", "", "gauge", offsetof(Figures, people), "People who are active."},
    {"inputs_total", "", "counter", offsetof(Figures, inputs), "Inputs in the world's log."},
    {"events_total", "", "counter", offsetof(Figures, events), "Events since the world began."},
    {"lag_seconds", "", "gauge", offsetof(Figures, vitals.lag_seconds),
     "How far the world is behind its clock, in real time."},
    {"lost_seconds_total", "", "counter", offsetof(Figures, vitals.lost_seconds),
     "Real time that the clock gave up because the world could not keep up."},
    {"commit_seconds", "_sum", "summary", offsetof(Figures, vitals.commit_seconds),
     "Time spent in commits."},
    {"commit_seconds", "_count", NULL, offsetof(Figures, vitals.commits)},
    {"snapshot_seconds", "_sum", "summary", offsetof(Figures, vitals.snapshot_seconds),
     "Time spent on snapshots, off the world's thread."},
    {"snapshot_seconds", "_count", NULL, offsetof(Figures, vitals.snapshots)},
    {"failed_commits_total", "", "counter", offsetof(Figures, vitals.failed_commits),
     "Commits that failed."},
    {"failing", "", "gauge", offsetof(Figures, failing), "1 if the last commit failed."},
    {"queued_requests", "", "gauge", offsetof(Figures, vitals.orders),
     "Requests waiting for the world's thread or for a commit."},
    {"parked_followers", "", "gauge", offsetof(Figures, parked),
     "Long-polls and streams that are waiting for an event."},
    {"leading", "", "gauge", offsetof(Figures, leading), "1 if this server takes its changes."},
    {"cluster_commits_total", "", "counter", offsetof(Figures, position),
     "Commits in a cluster that this copy has. A follower lags by its leader's less its own."},
};

static void put_family(Writer *out, const char *prefix, const char *name, const char *type,
                       const char *doc)
{
    put_format(out, "# HELP %s%s %s\n# TYPE %s%s %s\n", prefix, name, doc, prefix, name, type);
}

static void put_single(Writer *out, const char *name, const char *type, double value,
                       const char *doc)
{
    put_family(out, "kith_", name, type, doc);
    put_format(out, "kith_%s %.15g\n", name, value);
}

static void put_answers(Writer *out, const Api *api, const char *name, int least_status,
                        const char *doc)
{
    put_family(out, "kith_", name, "counter", doc);
    for (int status = least_status; status < STATUS_LIMIT; status++)
        if (api->answers[status] || status == 429 || status == 503)
            put_format(out, "kith_%s{status=\"%d\"} %lld\n", name, status,
                       (long long)api->answers[status]);
}

static double held(const Api *api, Resource resource)
{
    return (double)(api->admin->held.of[resource] + api->tokens->held.of[resource]);
}

static void put_server_metrics(Writer *out, Api *api)
{
    unsigned connections =
        MHD_get_daemon_info(api->daemon, MHD_DAEMON_INFO_CURRENT_CONNECTIONS)->num_connections;
    put_single(out, "worlds", "gauge", (double)host_count(api->host),
               "Worlds being served, open or closed.");
    put_single(out, "open_worlds", "gauge", api->handles.count,
               "Worlds that are open. Only these have figures of their own.");
    put_single(out, "unreadable_worlds", "gauge", (double)host_unreadable(api->host, NULL, NULL),
               "Stored worlds that could not be opened.");
    put_single(out, "connections", "gauge", connections, "Open connections.");
    put_single(out, "followers", "gauge", (double)api->followers, "Long-polls and event streams.");
    put_single(out, "downloads", "gauge", held(api, RESOURCE_DOWNLOADS),
               "States, saves and logs being sent.");
    put_single(out, "jobs", "gauge", held(api, RESOURCE_JOBS),
               "Replays and other jobs, queued or running in the thread pools.");
    put_single(out, "token_held_bytes", "gauge", (double)api->tokens->held.of[RESOURCE_MEMORY],
               "Bodies and unread answers that count against tokens.");
    put_single(out, "held_bytes", "gauge", (double)api->held_bytes,
               "Bodies in memory: arriving, cached and being sent.");
    put_single(out, "view_renders_total", "counter", (double)api->renders,
               "Views and looks rendered.");
    put_single(out, "view_cache_hits_total", "counter", (double)api->cache_hits,
               "Views and looks answered at once from the cache.");
    put_answers(out, api, "responses_total", 0, "Answers, by status.");
    put_answers(out, api, "refusals_total", 400, "Answers that were problems, by status.");
}

static void put_cluster_metrics(Writer *out, Cluster *cluster)
{
    ClusterVitals vitals = cluster_vitals(cluster);
    put_single(out, "broker_connected", "gauge", vitals.connected, "1 while NATS is reached.");
    put_single(out, "cluster_nodes", "gauge", (double)vitals.nodes,
               "Nodes that were alive when NATS last said.");
}

static Figures figures_of(WorldHandle *handle)
{
    const Summary *summary = &handle->summary;
    return (Figures){summary->name,
                     runner_vitals(handle->runner),
                     real(summary->t),
                     summary->speed,
                     summary->people,
                     (double)summary->inputs,
                     (double)summary->cursor,
                     summary->failing,
                     handle->parked.count,
                     !summary->leader.elsewhere,
                     (double)summary->position};
}

/* A world's name needs no escaping as a label. */
static void put_world_metrics(Writer *out, const Api *api)
{
    VEC(Figures) all = {0};
    EACH (WorldHandle *const, handle, api->handles)
        vec_push(&all, figures_of(*handle));
    for (size_t i = 0; i < COUNT_OF(world_metrics); i++) {
        if (world_metrics[i].type)
            put_family(out, "kith_world_", world_metrics[i].name, world_metrics[i].type,
                       world_metrics[i].doc);
        EACH (const Figures, figures, all)
            put_format(out, "kith_world_%s%s{world=\"%s\"} %.15g\n", world_metrics[i].name,
                       world_metrics[i].suffix, figures->name,
                       *(const double *)((const char *)figures + world_metrics[i].offset));
    }
    put_family(out, "kith_", "history_lost_total", "counter",
               "Times that acknowledged history was found missing, and the world got a new uid.");
    EACH (const Figures, figures, all)
        put_format(out, "kith_history_lost_total{world=\"%s\"} %.15g\n", figures->name,
                   figures->vitals.history_lost);
    vec_free(&all);
}

void serve_metrics(Request *request)
{
    Api *api = request->api;
    Writer text = {0};
    handles_gather(api);
    put_server_metrics(&text, api);
    if (api->options.cluster)
        put_cluster_metrics(&text, api->options.cluster);
    put_world_metrics(&text, api);
    respond_with(request, 200, response_of(api, &text, METRICS_TYPE));
}
