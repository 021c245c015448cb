#include "api/routes/research.h"
#include "api/http/respond.h"
#include "api/routes/moment.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <string.h>

enum { STUDIES_LIMIT = 8, KEPT_SECONDS = 60 };

typedef struct {
    Sym with, a, b;
    Fixed until;
    int32_t limit;
} Query;

#define UNTIL_FIELD                                                                                \
    {                                                                                              \
        FIELD("until", Query, until, KIND_FIXED), .initial = "1e9", NOT_NEGATIVE,                  \
                                                  .doc = "Goes no further than this game minute."  \
    }

static const Field diff_fields[] = {
    {FIELD("with", Query, with, KIND_TEXT), .flags = REQUIRED,
     .doc = "The other world's name. It is `b` in the answer, and this one is `a`."},
    UNTIL_FIELD,
};
const Type diff_query_type = {TYPE(Query, diff_fields)};

static const Field explain_fields[] = {
    {FIELD("a", Query, a, KIND_ID), .flags = REQUIRED, .doc = "One person."},
    {FIELD("b", Query, b, KIND_ID), .flags = REQUIRED, .doc = "The other."},
    {FIELD("limit", Query, limit, KIND_INT), .initial = "1000", .min = 1, .max = 10000,
     .doc = "Lists only the newest so many episodes."},
    UNTIL_FIELD,
};
const Type explain_query_type = {TYPE(Query, explain_fields)};

typedef struct Study {
    Query query;
    Symbols symbols;
    WorldHandle *handle, *other;
    uint64_t key;
    _Atomic int64_t wanted_until; /* In api_clock. */
    VEC(Request *) waiting;
    Reply reply;
    bool done;
} Study;

static void study_free(Study *study)
{
    symbols_free(&study->symbols);
    reply_free(&study->reply);
    vec_free(&study->waiting);
    free(study);
}

static void study_drop(Api *api, Study *study)
{
    for (uint32_t i = 0; i < api->studies.count; i++)
        if (api->studies.at[i] == study)
            vec_remove(&api->studies, i);
    study_free(study);
}

static bool is_wanted(void *context, Fixed t)
{
    (void)t;
    return (double)atomic_load(&((Study *)context)->wanted_until) > api_clock();
}

void studies_tidy(Api *api)
{
    for (uint32_t i = api->studies.count; i-- > 0;) {
        Study *study = api->studies.at[i];
        if (api->stopping)
            atomic_store(&study->wanted_until, 0);
        if (study->done && !is_wanted(study, 0))
            study_drop(api, study);
    }
    if (!api->studies.count)
        vec_free(&api->studies);
}

static void work(void *context)
{
    Study *study = context;
    const Query *query = &study->query;
    Research research = {query->until, is_wanted, study};
    json_t *answer =
        study->other
            ? runner_diff(study->handle->runner, study->other->runner, research, &study->reply)
            : runner_explain(study->handle->runner, query->a->text, query->b->text,
                             (size_t)query->limit, research, &study->reply);
    if (answer)
        put_json(reply_begin(&study->reply, 200), answer);
    json_decref(answer);
}

static void answer(Request *request, const Study *study)
{
    put_bytes(reply_begin(&request->reply, study->reply.status), study->reply.body.at,
              study->reply.body.size);
    respond(request, &request->reply);
}

static void worked(void *context)
{
    Study *study = context;
    Api *api = study->handle->api;
    handle_release(study->handle);
    if (study->other)
        handle_release(study->other);
    study->done = true;
    atomic_store(&study->wanted_until, api->stopping ? 0 : (int64_t)api->now + KEPT_SECONDS);
    EACH (Request *const, request, study->waiting)
        answer(*request, study);
    if (study->waiting.count)
        atomic_store(&study->wanted_until, 0);
    studies_tidy(api);
}

static void give_up(Request *request)
{
    Study *study = request->state;
    for (uint32_t i = 0; i < study->waiting.count; i++)
        if (study->waiting.at[i] == request)
            vec_remove(&study->waiting, i);
    respond_unfinished(request);
}

static bool read_query(Request *request, const Type *type, Study *study)
{
    Errors errors = {0};
    json_t *args = request_arguments(request, type, &errors);
    bool read = args && read_without_world(type, args, &study->query, &study->symbols, &errors);
    json_decref(args);
    if (!read)
        return problem_from_errors(&request->reply, &errors);
    study->handle = request->handle;
    study->other = study->query.with
                       ? handle_find(request->api, study->query.with->text, &request->reply)
                       : NULL;
    study->key =
        hash_step(text_hash(request->target, strlen(request->target)),
                  text_hash(study->handle->summary.uid, sizeof study->handle->summary.uid));
    if (study->other)
        study->key = hash_step(
            study->key, text_hash(study->other->summary.uid, sizeof study->other->summary.uid));
    return !study->query.with || study->other;
}

/* The one that is under way for the same question, or else this one, begun. Takes `asked`. */
static Study *join_or_begin(Request *request, Study *asked)
{
    Api *api = request->api;
    EACH (Study *const, study, api->studies) {
        if ((*study)->key == asked->key) {
            study_free(asked);
            return *study;
        }
    }
    if (api->studies.count >= STUDIES_LIMIT) {
        study_free(asked);
        problem(&request->reply, 503, "%d histories are being replayed already; ask again",
                STUDIES_LIMIT);
        return NULL;
    }
    handle_hold(asked->handle);
    if (asked->other)
        handle_hold(asked->other);
    atomic_init(&asked->wanted_until, (int64_t)api->now + KEPT_SECONDS);
    vec_push(&api->studies, asked);
    api_offload(api, POOL_RESEARCH, work, worked, asked);
    return asked;
}

static void serve_study(Request *request, const Type *type)
{
    Study *study = mem_new(sizeof *study);
    if (!read_query(request, type, study)) {
        study_free(study);
        study = NULL;
    }
    study = study ? join_or_begin(request, study) : NULL;
    if (!study) {
        respond(request, &request->reply);
    } else if (study->done) {
        answer(request, study);
        study_drop(request->api, study);
    } else {
        atomic_store(&study->wanted_until, (int64_t)request->api->now + KEPT_SECONDS);
        vec_push(&study->waiting, request);
        request->state = study;
        request_await_replay(request, give_up);
    }
}

void serve_diff(Request *request)
{
    serve_study(request, &diff_query_type);
}

void serve_explain(Request *request)
{
    serve_study(request, &explain_query_type);
}
