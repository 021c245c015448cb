#include "core/base/problem.h"
#include "core/base/memory.h"

const ProblemKind problem_kinds[] = {
    {400, "Bad Request", "The body is not JSON, or the URL or a header is malformed."},
    {401, "Unauthorized", "The token is missing, wrong or revoked."},
    {403, "Forbidden", "The Origin or Host is foreign, or the token does not allow this."},
    {404, "Not Found", "There is no such world, route, method or thing."},
    {405, "Method Not Allowed", "The route does not take this HTTP method."},
    {409, "Conflict", "A name is taken, an advance was cancelled, or a cursor is another world's."},
    {410, "Gone", "The events, or the moment, can no longer be had."},
    {413, "Content Too Large", "The body is over its limit."},
    {421, "Misdirected Request", "Only between a cluster's nodes: this one is not the leader."},
    {422, "Refused", "An id is unknown or a value is wrong. Nothing was changed."},
    {429, "Too Many Requests", "The world's queue is full, or the token is over its rate."},
    {503, "Service Unavailable",
     "The server is full or stopping, its storage or its cluster has failed, or a replay is still "
     "under way."},
    {507, "Insufficient Storage", "The disk is full. Nothing was changed."},
    {0},
};

static const char *title_of(int status)
{
    const ProblemKind *kind = problem_kinds;
    while (kind->status && kind->status != status)
        kind++;
    return kind->title;
}

static void put_error(Writer *out, const Error *error, bool located)
{
    put_text(put_key(out, "detail"), error->detail);
    if (located)
        put_text(put_key(out, "pointer"), error->pointer);
}

static void put_document(Writer *out, int status, Errors *errors, bool located)
{
    put_object(out);
    put_int(put_key(out, "status"), status);
    put_text(put_key(out, "title"), title_of(status));
    put_error(out, errors->list.at, located);
    if (errors->total > 1) {
        put_int(put_key(out, "count"), (int64_t)errors->total);
        put_array(put_key(out, "errors"));
        EACH (const Error, error, errors->list) {
            put_object(out);
            put_error(out, error, true);
            put_object_end(out);
        }
        put_array_end(out);
    }
    put_object_end(out);
    errors_free(errors);
}

void put_problem(Writer *out, int status, const char *detail)
{
    /* A detail may quote a client's bytes, which `refuse` makes into valid text. */
    Errors errors = {0};
    refuse(&errors, NULL, "%s", detail);
    put_document(out, status, &errors, false);
}

static const int statuses[] = {[ERROR_INVALID] = 422,
                               [ERROR_NOT_FOUND] = 404,
                               [ERROR_FORBIDDEN] = 403,
                               [ERROR_SYNTAX] = 400,
                               [ERROR_TOO_NEW] = 422};

int put_problem_of(Writer *out, Errors *errors)
{
    const Error *first = errors->list.at;
    int status = statuses[first->kind];
    put_document(out, status, errors, status == 422 || *first->pointer);
    return status;
}

static char *copy_member(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return mem_text(text ? text : "");
}

bool errors_from_problem(Errors *errors, const char *document)
{
    json_t *problem = json_loads(document, 0, NULL), *list = json_object_get(problem, "errors");
    json_int_t status = json_integer_value(json_object_get(problem, "status"));
    ErrorKind kind = ERROR_INVALID;
    for (size_t i = COUNT_OF(statuses); i--;)
        kind = statuses[i] == status ? (ErrorKind)i : kind;
    for (size_t i = 0; i < (list ? json_array_size(list) : 1); i++) {
        const json_t *one = list ? json_array_get(list, i) : problem;
        Error error = {kind, copy_member(one, "pointer"), copy_member(one, "detail")};
        vec_push(&errors->list, error);
    }
    errors->total += list ? (size_t)json_integer_value(json_object_get(problem, "count")) : 1;
    json_decref(problem);
    return false;
}
