#include "api/routes/downloads.h"
#include "api/http/gzip.h"
#include "api/http/respond.h"
#include "api/routes/moment.h"
#include "core/base/luck.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <string.h>

enum { PIECE_BYTES = 256 << 10, BLOCK_BYTES = 32 << 10 };
/* A download forks the server, which stalls every thread and has them copy pages afterwards. So a
 * token pays this much work for each, beside the time that it holds up its own world. */
enum { DOWNLOAD_WORK = 20000 };

typedef struct {
    PendingOrder pending;
    Api *api;
    Request *request;      /* NULL once it has given up waiting for a replay. */
    UsageAccount *account; /* It holds one of this account's downloads. */
    Demand demand;
    DownloadKind kind;
    Download *download;
    Gzip *gzip;
    Writer piece;
    size_t sent;
    bool begun, ended;
} Transfer;

/* A world's time and inputs fix all of it, so the ETag needs no body. */
static uint64_t digest_of(const Summary *summary, DownloadKind kind)
{
    uint64_t world =
        luck_mix(text_hash(summary->uid, strlen(summary->uid)), (uint64_t)summary->rules);
    return luck_mix(luck_mix(world, kind),
                    luck_mix((uint64_t)summary->t, (uint64_t)summary->inputs));
}

static void add_moment(struct MHD_Response *response, const Summary *summary, DownloadKind kind,
                       bool packed)
{
    MHD_add_response_header(response, "ETag", etag_of(digest_of(summary, kind), packed).text);
    response_add_cursor(response, summary->cursor);
}

static void make_piece(void *context)
{
    Transfer *transfer = context;
    Writer plain = {0};
    while (!transfer->ended && plain.size < PIECE_BYTES) {
        size_t before = plain.size;
        bool read = download_more(transfer->download, &plain, &transfer->request->reply);
        transfer->ended = !read || plain.size == before;
    }
    writer_free(&transfer->piece);
    transfer->sent = 0;
    if (transfer->gzip) {
        gzip_more(transfer->gzip, plain.at, plain.size, transfer->ended, &transfer->piece);
        writer_free(&plain);
    } else {
        transfer->piece = plain;
    }
}

static void made_piece(void *context);

/* Once the headers have gone, a failure can only break the connection, which the client sees as a
 * chunked body without its end. */
static ssize_t read_transfer(void *context, uint64_t position, char *buffer, size_t room)
{
    (void)position;
    Transfer *transfer = context;
    Request *request = transfer->request;
    size_t left = transfer->piece.size - transfer->sent, size = left < room ? left : room;
    if (is_problem(&request->reply))
        return MHD_CONTENT_READER_END_WITH_ERROR;
    if (size) {
        memcpy(buffer, transfer->piece.at + transfer->sent, size);
        transfer->sent += size;
        return (ssize_t)size;
    }
    if (transfer->ended)
        return MHD_CONTENT_READER_END_OF_STREAM;
    request_suspend(request);
    api_offload(request->api, transfer->account, POOL_QUICK, make_piece, made_piece, transfer);
    return 0;
}

static void begin_answer(Transfer *transfer)
{
    struct MHD_Response *response =
        response_of_stream(transfer->request, BLOCK_BYTES, read_transfer, transfer);
    MHD_add_response_header(response, "Content-Type",
                            transfer->kind == DOWNLOAD_LOG ? LOG_TYPE : JSON_TYPE);
    if (transfer->gzip)
        MHD_add_response_header(response, "Content-Encoding", "gzip");
    add_moment(response, &transfer->pending.order.summary, transfer->kind, transfer->gzip);
    transfer->begun = true;
    respond_with(transfer->request, 200, response);
}

static void made_piece(void *context)
{
    Transfer *transfer = context;
    Request *request = transfer->request;
    if (transfer->begun)
        request_resume(request);
    else if (is_problem(&request->reply))
        respond(request, &request->reply);
    else
        begin_answer(transfer);
}

static void open_download(Order *order, Sim *world)
{
    Transfer *transfer = HOLDER(order, Transfer, pending.order);
    if (transfer->download)
        download_close(transfer->download);
    account_charge_work(order->account, DOWNLOAD_WORK, seconds_now());
    reply_begin(&order->reply, 200);
    transfer->download =
        download_open(transfer->pending.handle->runner, transfer->kind, world, &order->reply);
}

static void close_download(void *download)
{
    download_close(download);
}

static void release_transfer(void *state)
{
    Transfer *transfer = state;
    Api *api = transfer->api;
    if (transfer->download)
        api_offload(api, NULL, POOL_QUICK, close_download, NULL, transfer->download);
    account_add(transfer->account, RESOURCE_DOWNLOADS, -1);
    account_release(transfer->account);
    gzip_free(transfer->gzip);
    writer_free(&transfer->piece);
    reply_free(&transfer->pending.order.reply);
    free(transfer);
}

/* True if the client has it already, and has been told so. */
static bool answer_unchanged(Request *request, const Summary *summary, DownloadKind kind)
{
    if (!client_has(request, digest_of(summary, kind)))
        return false;
    struct MHD_Response *response = response_without_length();
    add_moment(response, summary, kind, wants_gzip(request));
    respond_with(request, 304, response);
    return true;
}

static void opened_download(PendingOrder *pending)
{
    Transfer *transfer = HOLDER(pending, Transfer, pending);
    Request *request = transfer->request;
    if (!request) {
        release_transfer(transfer);
        return;
    }
    request->interrupt = NULL;
    if (is_problem(&pending->order.reply))
        respond(request, &pending->order.reply);
    else if (!answer_unchanged(request, &pending->order.summary, transfer->kind))
        api_offload(transfer->api, transfer->account, POOL_QUICK, make_piece, made_piece, transfer);
}

static void stop_waiting(Request *request)
{
    Transfer *transfer = request->state;
    transfer->request = NULL;
    request->release = NULL;
    respond_unfinished(request, &transfer->demand);
}

static void serve_download(Request *request, DownloadKind kind)
{
    Api *api = request->api;
    if (request->at == PRESENT && answer_unchanged(request, &request->handle->summary, kind))
        return;
    if (!account_has_room(request->account, RESOURCE_DOWNLOADS, 1, &request->reply)) {
        respond(request, &request->reply);
        return;
    }
    Transfer *transfer = mem_new(sizeof *transfer);
    transfer->account = account_hold(request->account);
    transfer->pending.order = (Order){.kind = ORDER_READ,
                                      .read = open_download,
                                      .account = request->account,
                                      .demand = request->at == PRESENT ? NULL : &transfer->demand};
    transfer->api = api;
    transfer->request = request;
    transfer->kind = kind;
    transfer->gzip = wants_gzip(request) ? gzip_new() : NULL;
    request->state = transfer;
    request->release = release_transfer;
    account_add(transfer->account, RESOURCE_DOWNLOADS, 1);
    if (request->at == PRESENT)
        request_suspend(request);
    else
        request_await_replay(request, &transfer->demand, stop_waiting);
    handle_ask_at(request->handle, request->at, &transfer->pending, opened_download);
}

void serve_state(Request *request)
{
    serve_download(request, DOWNLOAD_STATE);
}

void serve_save(Request *request)
{
    serve_download(request, DOWNLOAD_SAVE);
}

void serve_log(Request *request)
{
    serve_download(request, DOWNLOAD_LOG);
}
