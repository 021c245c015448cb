#include "api/routes/research.h"
#include "api/http/respond.h"
#include "api/routes/moment.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    Sym with, a, b;
    Fixed until;
    int32_t limit;
    bool whole, has_whole;
} ReportQuery;

#define UNTIL_FIELD                                                                                \
    {                                                                                              \
        FIELD("until", ReportQuery, until, KIND_FIXED),                                            \
            .initial = "1e9", NOT_NEGATIVE, .doc = "Goes no further than this game minute."        \
    }

static const Field diff_fields[] = {
    {FIELD("with", ReportQuery, with, KIND_TEXT), .flags = REQUIRED,
     .doc = "The other world's name. It is `b` in the answer, and this one is `a`."},
    UNTIL_FIELD,
};
const Type diff_query_type = {TYPE(ReportQuery, diff_fields)};

static const Field explain_fields[] = {
    {FIELD("a", ReportQuery, a, KIND_ID), .flags = REQUIRED, .doc = "One person."},
    {FIELD("b", ReportQuery, b, KIND_ID), .flags = REQUIRED, .doc = "The other."},
    {FIELD("limit", ReportQuery, limit, KIND_INT), .initial = "1000", .min = 1, .max = 10000,
     .doc = "Lists only the newest so many episodes."},
    {FIELD("whole", ReportQuery, whole, KIND_BOOL), GIVEN(ReportQuery, has_whole),
     .doc = "True replays the whole history, and gives the turns too. False itemises only what "
            "the history index covers. By default, only a short history is replayed."},
    UNTIL_FIELD,
};
const Type explain_query_type = {TYPE(ReportQuery, explain_fields)};

/* A diff or an explanation that is being made, or waits to be fetched. */
typedef struct ReportJob {
    ReportQuery query;
    Symbols symbols;
    WorldHandle *handle, *other;
    uint64_t key;
    UsageAccount *account; /* Once it is listed, it holds one of this account's reports. */
    Demand demand;
    VEC(Request *) waiting;
    Reply reply;
    bool begun, done;
} ReportJob;

static void job_free(ReportJob *job)
{
    account_add(job->account, RESOURCE_REPORTS, -1);
    account_release(job->account);
    symbols_free(&job->symbols);
    reply_free(&job->reply);
    vec_free(&job->waiting);
    free(job);
}

static void job_drop(Api *api, ReportJob *job)
{
    for (uint32_t i = 0; i < api->reports.count; i++)
        if (api->reports.at[i] == job)
            vec_remove(&api->reports, i);
    job_free(job);
}

void reports_tidy(Api *api)
{
    for (uint32_t i = api->reports.count; i-- > 0;) {
        ReportJob *job = api->reports.at[i];
        if (api->stopping)
            job->demand.kept_until = 0;
        if (job->done && !is_wanted(&job->demand))
            job_drop(api, job);
    }
    if (!api->reports.count)
        vec_free(&api->reports);
}

static ExplainQuery explain_query(const ReportQuery *query)
{
    ExplainReach reach = !query->has_whole ? EXPLAIN_AS_FITS
                         : query->whole    ? EXPLAIN_WHOLE
                                           : EXPLAIN_WINDOW;
    return (ExplainQuery){query->a->text, query->b->text, (size_t)query->limit, query->until,
                          reach};
}

static void work(void *context)
{
    ReportJob *job = context;
    const ReportQuery *query = &job->query;
    json_t *answer = job->other ? runner_diff(job->handle->runner, job->other->runner, query->until,
                                              &job->demand, &job->reply)
                                : runner_explain(job->handle->runner, explain_query(query),
                                                 &job->demand, &job->reply);
    if (answer)
        put_json(reply_begin(&job->reply, 200), answer);
    json_decref(answer);
}

static void answer(Request *request, const ReportJob *job)
{
    put_bytes(reply_begin(&request->reply, job->reply.status), job->reply.body.at,
              job->reply.body.size);
    respond(request, &request->reply);
}

static void worked(void *context)
{
    ReportJob *job = context;
    Api *api = job->handle->api;
    handle_release(job->handle);
    if (job->other)
        handle_release(job->other);
    job->done = true;
    if (!job->waiting.count && is_wanted(&job->demand))
        demand_keep(&job->demand, api);
    else
        job->demand.kept_until = 0;
    EACH (Request *const, request, job->waiting)
        answer(*request, job);
    job->demand.waiters = 0;
    reports_tidy(api);
}

static void give_up(Request *request)
{
    ReportJob *job = request->state;
    for (uint32_t i = 0; i < job->waiting.count; i++)
        if (job->waiting.at[i] == request)
            vec_remove(&job->waiting, i);
    respond_unfinished(request, &job->demand);
}

static bool read_query(Request *request, const Type *type, ReportJob *job)
{
    Errors errors = {0};
    json_t *args = request_arguments(request, type, &errors);
    bool read = args && read_without_world(type, args, &job->query, &job->symbols, &errors);
    json_decref(args);
    if (!read)
        return problem_from_errors(&request->reply, &errors);
    job->handle = request->handle;
    job->other =
        job->query.with ? handle_find(request->api, job->query.with->text, &request->reply) : NULL;
    job->key = hash_step(text_hash(request->target, strlen(request->target)),
                         text_hash(job->handle->summary.uid, sizeof job->handle->summary.uid));
    if (job->other)
        job->key =
            hash_step(job->key, text_hash(job->other->summary.uid, sizeof job->other->summary.uid));
    return !job->query.with || job->other;
}

/* Returns the account's job for the same question, or else lists `asked`, which it takes. NULL if
 * the account has no room for it. */
static ReportJob *find_or_add(Request *request, ReportJob *asked)
{
    Api *api = request->api;
    EACH (ReportJob *const, job, api->reports) {
        if ((*job)->key == asked->key && (*job)->account == request->account) {
            job_free(asked);
            return *job;
        }
    }
    if (!account_has_room(request->account, RESOURCE_REPORTS, 1, &request->reply)) {
        job_free(asked);
        return NULL;
    }
    handle_hold(asked->handle);
    if (asked->other)
        handle_hold(asked->other);
    asked->account = account_hold(request->account);
    account_add(asked->account, RESOURCE_REPORTS, 1);
    vec_push(&api->reports, asked);
    return asked;
}

static void serve_report(Request *request, const Type *type)
{
    ReportJob *job = mem_new(sizeof *job);
    if (!read_query(request, type, job)) {
        job_free(job);
        job = NULL;
    }
    job = job ? find_or_add(request, job) : NULL;
    if (!job) {
        respond(request, &request->reply);
    } else if (job->done) {
        answer(request, job);
        job_drop(request->api, job);
    } else {
        vec_push(&job->waiting, request);
        request->state = job;
        request_await_replay(request, &job->demand, give_up);
        if (!job->begun)
            api_offload(request->api, job->account, POOL_RESEARCH, work, worked, job);
        job->begun = true;
    }
}

void serve_diff(Request *request)
{
    serve_report(request, &diff_query_type);
}

void serve_explain(Request *request)
{
    serve_report(request, &explain_query_type);
}
