#include "api/http/respond.h"
#include "api/http/gzip.h"
#include "core/base/memory.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char exposed_headers[] = "ETag, Kith-Cursor, Retry-After, Location, Allow, "
                                      "WWW-Authenticate, Content-Disposition";

/* Pages may use only their own files, and nothing inline. */
static const char content_policy[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'";

typedef struct Body {
    Api *api;
    int holders;
    Writer text;
} Body;

static Body *body_new(Api *api, Writer *text)
{
    Body *body = mem_new(sizeof *body);
    *body = (Body){api, 1, *text};
    *text = (Writer){0};
    api->held_bytes += body->text.room;
    return body;
}

static void body_release(void *context)
{
    Body *body = context;
    if (!body || --body->holders)
        return;
    body->api->held_bytes -= body->text.room;
    writer_free(&body->text);
    free(body);
}

static struct MHD_Response *response_of_body(Body *body, const char *type)
{
    body->holders++;
    struct MHD_Response *response = MHD_create_response_from_buffer_with_free_callback_cls(
        body->text.size, body->text.at, body_release, body);
    MHD_add_response_header(response, "Content-Type", type);
    return response;
}

struct MHD_Response *response_of(Api *api, Writer *text, const char *type)
{
    if (!type)
        return MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT);
    Body *body = body_new(api, text);
    struct MHD_Response *response = response_of_body(body, type);
    body_release(body);
    return response;
}

static ssize_t read_nothing(void *context, uint64_t position, char *buffer, size_t room)
{
    (void)context, (void)position, (void)buffer, (void)room;
    return MHD_CONTENT_READER_END_OF_STREAM;
}

/* libmicrohttpd 0.9.75 sends a chunked body's last chunk even where there must be no body, which
 * the client takes for the start of its next answer. This flag turns chunking off. */
struct MHD_Response *response_without_length(void)
{
    struct MHD_Response *response =
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, 1, read_nothing, NULL, NULL);
    MHD_set_response_options(response, MHD_RF_HTTP_1_0_COMPATIBLE_STRICT, MHD_RO_END);
    return response;
}

struct MHD_Response *response_of_stream(const Request *request, size_t block,
                                        MHD_ContentReaderCallback read, void *context)
{
    return request->head_only
               ? response_without_length()
               : MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, block, read, context, NULL);
}

void response_add_cursor(struct MHD_Response *response, int64_t cursor)
{
    char text[24];
    snprintf(text, sizeof text, "%" PRId64, cursor);
    MHD_add_response_header(response, "Kith-Cursor", text);
}

static void add_common_headers(const Request *request, struct MHD_Response *response)
{
    MHD_add_response_header(response, "Cache-Control", "no-cache");
    MHD_add_response_header(response, "Vary", "Accept-Encoding, Origin");
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    if (request->cors_origin) {
        MHD_add_response_header(response, "Access-Control-Allow-Origin", request->cors_origin);
        MHD_add_response_header(response, "Access-Control-Expose-Headers", exposed_headers);
    }
}

static bool queue(Request *request, int status, struct MHD_Response *response)
{
    request->status = status;
    request->api->answers[status]++;
    return MHD_queue_response(request->connection, (unsigned)status, response) == MHD_YES;
}

bool respond_as_prepared(Request *request)
{
    struct MHD_Response *response = request->response;
    if (!response)
        return false;
    request->response = NULL;
    bool queued = queue(request, request->status, response);
    MHD_destroy_response(response);
    return queued;
}

void respond_with(Request *request, int status, struct MHD_Response *response)
{
    add_common_headers(request, response);
    if (request->api->stopping)
        MHD_add_response_header(response, "Connection", "close");
    request->interrupt = NULL;
    request->response = response;
    request->status = status;
    if (request->suspended)
        request_resume(request);
    else
        respond_as_prepared(request);
}

void respond(Request *request, Reply *reply)
{
    if (request->api->hooks->intercept(request, reply))
        return;
    /* The answer to a change is always sent, since the change has been made. */
    bool refusable = reply->status == 200 && strcmp(request->method, "GET") == 0;
    if (refusable && account_is_token(request->account)) {
        Reply answer = *reply;
        *reply = (Reply){0};
        if (request_hold_bytes(request, answer.body.size)) {
            *reply = answer;
        } else {
            reply_free(&answer);
            reply = &request->reply;
        }
    }
    request_count_bytes(request, reply->body.size + request->body.size);
    int status = reply->status;
    const char *type = status == 204       ? NULL
                       : is_problem(reply) ? "application/problem+json"
                                           : JSON_TYPE;
    put_bytes(&reply->body, "\n", 1);
    struct MHD_Response *response = response_of(request->api, &reply->body, type);
    if (status == 401)
        MHD_add_response_header(response, "WWW-Authenticate", "Bearer");
    if (status == 429 || status == 503 || status == 507)
        MHD_add_response_header(response, "Retry-After", "1");
    if (status == 201 && strcmp(request->method, "PUT") == 0)
        MHD_add_response_header(response, "Location", request->path);
    request->api->hooks->add_headers(request, status, response);
    reply_free(reply);
    respond_with(request, status, response);
}

void respond_errors(Request *request, Errors *errors)
{
    Reply reply = {0};
    problem_from_errors(&reply, errors);
    respond(request, &reply);
}

bool wants_gzip(const Request *request)
{
    return accepts_gzip(request_header(request, "Accept-Encoding"));
}

Etag etag_of(uint64_t digest, bool packed)
{
    Etag etag;
    snprintf(etag.text, sizeof etag.text, "\"%016" PRIx64 "%s\"", digest, packed ? "-gzip" : "");
    return etag;
}

bool client_has(const Request *request, uint64_t digest)
{
    const char *header = request_header(request, "If-None-Match");
    if (!header)
        return false;
    for (const char *quote = header; (quote = strchr(quote, '"')); quote++)
        if (strtoull(quote + 1, NULL, 16) == digest)
            return true;
    return strcmp(header, "*") == 0;
}

/* Documents */

Document document_new(Api *api, Writer *text, const char *type, int64_t cursor)
{
    uint64_t digest = text_hash(text->at, text->size);
    return (Document){
        .plain = body_new(api, text), .type = type, .digest = digest, .cursor = cursor};
}

void document_pack(Api *api, Document *document, Writer *packed)
{
    document->packed = body_new(api, packed);
}

Piece document_text(const Document *document)
{
    return (Piece){document->plain->text.at, document->plain->text.size};
}

static bool goes_packed(const Document *document, const Request *request)
{
    return document->plain->text.size >= GZIP_LEAST && wants_gzip(request);
}

bool document_needs_packing(const Document *document, const Request *request)
{
    return !document->packed && goes_packed(document, request);
}

void document_free(Document *document)
{
    for (int packed = 0; packed < 2; packed++)
        if (document->ready[packed])
            MHD_destroy_response(document->ready[packed]);
    body_release(document->plain);
    body_release(document->packed);
    *document = (Document){0};
}

/* It serves for a 304 too: the library then leaves the body out, and states the body's length. */
static struct MHD_Response *document_response(const Document *document, bool packed)
{
    struct MHD_Response *response =
        response_of_body(packed ? document->packed : document->plain, document->type);
    MHD_add_response_header(response, "ETag", etag_of(document->digest, packed).text);
    if (packed)
        MHD_add_response_header(response, "Content-Encoding", "gzip");
    if (document->cursor >= 0)
        response_add_cursor(response, document->cursor);
    else
        MHD_add_response_header(response, "Content-Security-Policy", content_policy);
    return response;
}

void respond_document(Request *request, Document *document)
{
    bool packed = goes_packed(document, request), unchanged = client_has(request, document->digest);
    int status = unchanged ? 304 : 200;
    if (request->suspended || request->cors_origin) {
        respond_with(request, status, document_response(document, packed));
        return;
    }
    struct MHD_Response **ready = &document->ready[packed];
    if (!*ready) {
        *ready = document_response(document, packed);
        add_common_headers(request, *ready);
    }
    queue(request, status, *ready);
}

size_t document_bytes_for(const Document *document, const Request *request)
{
    if (client_has(request, document->digest))
        return 0;
    return (goes_packed(document, request) ? document->packed : document->plain)->text.size;
}

void document_pack_for(Document *document, const Request *request)
{
    if (!document_needs_packing(document, request))
        return;
    Writer packed = gzipped(document->plain->text.at, document->plain->text.size);
    document_pack(request->api, document, &packed);
}

void respond_document_once(Request *request, Document *document)
{
    document_pack_for(document, request);
    respond_document(request, document);
    document_free(document);
}
