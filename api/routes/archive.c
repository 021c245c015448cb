#include "api/routes/archive.h"
#include "api/http/respond.h"
#include "api/http/world_handle.h"
#include "core/base/memory.h"
#include <stdlib.h>

static const Field snapshot_fields[] = {
    {FIELD("id", Snapshot, id, KIND_LONG), .doc = "Rises with each one taken."},
    {FIELD("t", Snapshot, t, KIND_FIXED), .doc = "The time that it shows."},
    {FIELD("inputs", Snapshot, inputs, KIND_LONG), .doc = "How many inputs it includes."},
    {FIELD("cursor", Snapshot, cursor, KIND_LONG), .doc = "The last event that it includes."},
    {FIELD("rules", Snapshot, rules, KIND_INT), .doc = "The version of the rules."},
    {FIELD("epoch", Snapshot, epoch, KIND_BOOL),
     .doc = "It starts an epoch, and is kept for good."},
    {FIELD("bytes", Snapshot, bytes, KIND_LONG), .doc = "Its size, as stored."},
};
const Type snapshot_type = {TYPE(Snapshot, snapshot_fields)};

typedef struct {
    Fixed since, until;
    int32_t points;
} CensusSpan;

static const Field census_span_fields[] = {
    {FIELD("since", CensusSpan, since, KIND_FIXED), .doc = "The span's start, inclusive."},
    {FIELD("until", CensusSpan, until, KIND_FIXED), .initial = "1e9", .doc = "Its end, inclusive."},
    {FIELD("points", CensusSpan, points, KIND_INT), .initial = "1000", .min = 1, .max = 10000,
     .doc = "The most to give. A longer span gives every second, or third, and so on."},
};
const Type census_span_type = {TYPE(CensusSpan, census_span_fields)};

static void tell_outcome(void *context)
{
    Request *request = context;
    respond(request, &request->reply);
}

static void read_file(Request *request, void (*read)(void *request), void (*then)(void *request))
{
    if (!request_offload(request, POOL_QUICK, read, then, request))
        tell_outcome(request);
}

/* Snapshots */

static void list_snapshots(void *context)
{
    Request *request = context;
    SnapshotList list = {0};
    if (runner_snapshots(request->handle->runner, &list, &request->reply)) {
        Writer *out = reply_begin(&request->reply, 200);
        put_object(out);
        put_array(put_key(out, "snapshots"));
        EACH (const Snapshot, snapshot, list)
            put_struct(out, &snapshot_type, snapshot);
        put_array_end(out);
        put_object_end(out);
    }
    vec_free(&list);
}

void serve_snapshot_list(Request *request)
{
    read_file(request, list_snapshots, tell_outcome);
}

typedef struct {
    PendingOrder pending; /* Its order's summary is of the moment that is wanted. */
    Request *request;
    bool ordered;
} SnapshotJob;

static void release_job(void *state)
{
    SnapshotJob *job = state;
    reply_free(&job->pending.order.reply);
    free(job);
}

/* Replies with the newest snapshot, unless it is older than the moment that was asked for. */
static void find_snapshot(void *context)
{
    Request *request = context;
    const Summary *wanted = &((SnapshotJob *)request->state)->pending.order.summary;
    SnapshotList list = {0};
    if (runner_snapshots(request->handle->runner, &list, &request->reply) && list.count) {
        const Snapshot *newest = &list.at[list.count - 1];
        if (newest->t >= wanted->t && newest->inputs >= wanted->inputs)
            put_struct(reply_begin(&request->reply, 201), &snapshot_type, newest);
    }
    vec_free(&list);
}

static void took_snapshot(PendingOrder *pending);

static void sought_snapshot(void *context)
{
    Request *request = context;
    SnapshotJob *job = request->state;
    if (!request->reply.status && job->ordered)
        problem(&request->reply, 503, "the snapshot could not be stored");
    if (request->reply.status) {
        tell_outcome(request);
        return;
    }
    job->ordered = true;
    handle_ask(request->handle, &job->pending, took_snapshot);
}

static void took_snapshot(PendingOrder *pending)
{
    Request *request = HOLDER(pending, SnapshotJob, pending)->request;
    if (is_problem(&pending->order.reply))
        respond(request, &pending->order.reply);
    else
        read_file(request, find_snapshot, sought_snapshot);
}

/* Looks for a snapshot of this moment first, since a duplicate would push an older one out. */
void serve_snapshot_taking(Request *request)
{
    Errors errors = {0};
    json_t *body = request_json(request, &errors);
    bool read = body && read_without_world(&nothing_type, body, request, NULL, &errors);
    json_decref(body);
    if (!read) {
        respond_errors(request, &errors);
        return;
    }
    SnapshotJob *job = mem_new(sizeof *job);
    job->pending.order = (Order){.kind = ORDER_SNAPSHOT, .summary = request->handle->summary};
    job->request = request;
    request->state = job;
    request->release = release_job;
    read_file(request, find_snapshot, sought_snapshot);
}

/* Censuses */

static void list_censuses(void *context)
{
    Request *request = context;
    const CensusSpan *span = request->state;
    Writer *out = reply_begin(&request->reply, 200);
    put_object(out);
    if (runner_censuses(request->handle->runner, span->since, span->until, span->points,
                        put_key(out, "censuses"), &request->reply))
        put_object_end(out);
}

void serve_censuses(Request *request)
{
    CensusSpan *span = mem_new(sizeof *span);
    request->state = span;
    request->release = free;
    Errors errors = {0};
    json_t *args = request_arguments(request, &census_span_type, &errors);
    if (args && read_without_world(&census_span_type, args, span, NULL, &errors))
        read_file(request, list_censuses, tell_outcome);
    else
        respond_errors(request, &errors);
    json_decref(args);
}
