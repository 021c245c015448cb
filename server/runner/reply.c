#include "server/runner/reply.h"

const ProblemKind problem_kinds[] = {
    {400, "Bad Request", "The body is not JSON, or the URL or a header is malformed."},
    {401, "Unauthorized", "The token is missing, wrong or revoked."},
    {403, "Forbidden", "The Origin or Host is foreign, or the token does not allow this."},
    {404, "Not Found", "There is no such world, route, method or thing."},
    {405, "Method Not Allowed", "The route does not take this HTTP method."},
    {409, "Conflict", "A name is taken, an advance was cancelled, or a cursor is another world's."},
    {410, "Gone", "The events, or the moment, belong to an earlier epoch."},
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

Writer *reply_begin(Reply *reply, int status)
{
    reply->status = status;
    writer_clear(&reply->body);
    return &reply->body;
}

void reply_free(Reply *reply)
{
    writer_free(&reply->body);
    reply->status = 0;
}

static void put_error(Writer *out, const Error *error, bool located)
{
    put_text(put_key(out, "detail"), error->detail);
    if (located)
        put_text(put_key(out, "pointer"), error->pointer);
}

static bool write_problem(Reply *reply, int status, Errors *errors, bool located)
{
    Writer *out = reply_begin(reply, status);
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
    return false;
}

bool problem(Reply *reply, int status, const char *format, ...)
{
    Writer detail = {0};
    va_list args;
    va_start(args, format);
    put_vformat(&detail, format, args);
    va_end(args);
    /* A detail may quote a client's bytes, which `refuse` makes into valid text. */
    Errors errors = {0};
    refuse(&errors, NULL, "%s", writer_text(&detail));
    writer_free(&detail);
    return write_problem(reply, status, &errors, false);
}

bool problem_from_errors(Reply *reply, Errors *errors)
{
    const Error *first = errors->list.at;
    int status = first->kind == ERROR_SYNTAX      ? 400
                 : first->kind == ERROR_FORBIDDEN ? 403
                 : first->kind == ERROR_NOT_FOUND ? 404
                                                  : 422;
    return write_problem(reply, status, errors, status == 422 || *first->pointer);
}
