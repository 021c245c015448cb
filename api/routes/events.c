#include "api/routes/events.h"
#include "api/access/credentials.h"
#include "api/access/ticket.h"
#include "api/http/gzip.h"
#include "api/http/respond.h"
#include "api/routes/known.h"
#include "api/routes/peers.h"
#include "api/routes/routes.h"
#include "core/base/format.h"
#include "core/base/memory.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    PAGE_BYTES = 16 << 20,
    TOKEN_PAGE_BYTES = 1 << 20,
    EVENTS_SCANNED_A_UNIT = 16, /* Of work. */
    BYTES_COPIED_A_UNIT = 256,
    STREAM_BYTES = 8 << 10,
    REPLAYED_STREAM_BYTES = 256 << 10,
    PACK_AT_ONCE_LIMIT = 64 << 10,
    PACKED_PAGE_LEAST = 2 << 10,
};
static const double HEARTBEAT_SECONDS = 15;
/* A replay gives up its thread after a slice, and a page settles for what it has after a while. */
static const double REPLAY_SLICE_SECONDS = 0.2, REPLAY_PAGE_SECONDS = 5;

/* A query, and the text of the events that have passed it. */
typedef struct {
    KithQuery query;
    char *types, *who;
    bool stream; /* Written as Server-Sent Events. Otherwise, with commas between. */
    uint32_t count, most;
    size_t most_bytes; /* It is full once it has this many. */
    Writer text;
} Scan;

static bool scan_is_full(const Scan *scan)
{
    return scan->count >= scan->most || scan->text.size >= scan->most_bytes;
}

/* Written by hand, since printf would cost more than copying the event does. */
static void put_event_head(Writer *out, int64_t seq)
{
    char head[64] = "id: ";
    char *end = stpcpy(format_int(head + strlen(head), seq), "\ndata: ");
    put_bytes(out, head, (size_t)(end - head));
}

static bool take_event(void *context, const KithEvent *event)
{
    Scan *scan = context;
    if (scan->stream)
        put_event_head(&scan->text, event->seq);
    else if (scan->count)
        put_bytes(&scan->text, ",", 1);
    put_bytes(&scan->text, event->json, event->size);
    if (scan->stream)
        put_bytes(&scan->text, "\n\n", 2);
    scan->count++;
    return !scan_is_full(scan);
}

/* Whether it has more to read. Once past `until`, it has nothing more for good. */
static bool scan_wants_more(Scan *scan)
{
    if (scan->query.ended)
        scan->query.after = scan->query.through;
    return scan->query.after < scan->query.through && !scan_is_full(scan);
}

/* False if what it needs next is no longer in memory. */
static bool scan_memory(Scan *scan, Runner *runner, Reply *refusal)
{
    bool gone =
        scan_wants_more(scan) && runner_recent_events(runner, &scan->query, refusal) == KITH_GONE;
    return !scan_wants_more(scan) || !gone;
}

typedef struct Follower {
    Request *request;
    Scan scan;
    double began, deadline;
    bool replayed;      /* It has had a slice of replay. */
    uint32_t parked_at; /* In the handle's list, plus 1; or 0. */
    bool counted;       /* Among the server's followers. */
    bool streaming;     /* Its headers have been given. */
    bool ended;
    size_t sent; /* Of a stream's text. */
    bool packed;
} Follower;

static void follow(Follower *follower);

/* Parking */

static void unpark(Follower *follower)
{
    WorldHandle *handle = follower->request->handle;
    Follower *last = handle->parked.at[--handle->parked.count];
    handle->parked.at[follower->parked_at - 1] = last;
    last->parked_at = follower->parked_at;
    follower->parked_at = 0;
    follower->request->interrupt = NULL;
}

static void interrupt_follower(Request *request)
{
    unpark(request->state);
    follow(request->state);
}

static void park(Follower *follower)
{
    WorldHandle *handle = follower->request->handle;
    vec_push(&handle->parked, follower);
    follower->parked_at = handle->parked.count;
    request_park(follower->request, follower->deadline, interrupt_follower);
}

/* From the end, so that one who parks again is not met again. */
void followers_wake(WorldHandle *handle)
{
    for (uint32_t i = handle->parked.count; i--;)
        interrupt_follower(handle->parked.at[i]->request);
}

/* Pages */

static void pack_page(void *context)
{
    Follower *follower = context;
    Writer packed = gzipped(follower->scan.text.at, follower->scan.text.size);
    writer_free(&follower->scan.text);
    follower->scan.text = packed;
    follower->packed = true;
}

static void send_page(void *context)
{
    Follower *follower = context;
    Request *request = follower->request;
    request_count_bytes(request, follower->scan.text.size);
    struct MHD_Response *response = response_of(request->api, &follower->scan.text, JSON_TYPE);
    response_add_cursor(response, follower->scan.query.after);
    if (follower->packed)
        MHD_add_response_header(response, "Content-Encoding", "gzip");
    respond_with(request, 200, response);
}

static void finish_page(Follower *follower)
{
    Request *request = follower->request;
    Writer page = {0}, *events = &follower->scan.text;
    put_object(&page);
    put_array(put_key(&page, "events"));
    put_bytes(&page, events->at, events->size);
    put_array_end(&page);
    put_int(put_key(&page, "next"), follower->scan.query.after);
    put_fixed(put_key(&page, "t"), request->handle->summary.t);
    put_object_end(&page);
    put_newline(&page);
    writer_free(events);
    *events = page;
    if (page.size >= PACKED_PAGE_LEAST && wants_gzip(request)) {
        if (page.size > PACK_AT_ONCE_LIMIT) {
            request_suspend(request);
            api_offload(request->api, request->account, POOL_QUICK, pack_page, send_page, follower);
            return;
        }
        pack_page(follower);
    }
    send_page(follower);
}

/* Streams */

static ssize_t read_stream(void *context, uint64_t position, char *buffer, size_t room)
{
    (void)position;
    Follower *follower = context;
    Writer *text = &follower->scan.text;
    if (!text->size && !follower->ended)
        follow(follower);
    if (follower->request->suspended)
        return 0;
    if (!text->size)
        return MHD_CONTENT_READER_END_OF_STREAM;
    size_t size = text->size - follower->sent < room ? text->size - follower->sent : room;
    memcpy(buffer, text->at + follower->sent, size);
    follower->sent += size;
    if (follower->sent == text->size) {
        writer_free(text);
        request_count_bytes(follower->request, 0);
        follower->sent = follower->scan.count = 0;
    }
    return (ssize_t)size;
}

static void start_stream(Follower *follower)
{
    struct MHD_Response *response =
        response_of_stream(follower->request, 512, read_stream, follower);
    MHD_add_response_header(response, "Content-Type", EVENT_STREAM_TYPE);
    MHD_add_response_header(response, "X-Accel-Buffering", "no");
    follower->streaming = true;
    respond_with(follower->request, 200, response);
}

/* Whether the world has passed the follower's `until`, and the follower has had all before it. */
static bool is_finished(const Follower *follower)
{
    const Summary *summary = &follower->request->handle->summary;
    const Scan *scan = &follower->scan;
    return scan->query.ended ||
           (scan->query.after == summary->cursor && summary->t > scan->query.until);
}

/* Each write ends with an id, from which an EventSource resumes even if it has had no event. On a
 * quiet stream that id is the heartbeat. Only a 204 stops an EventSource from reconnecting. */
static void flush_stream(Follower *follower)
{
    if (!follower->streaming && !follower->scan.text.size && is_finished(follower)) {
        reply_begin(&follower->request->reply, 204);
        respond(follower->request, &follower->request->reply);
        return;
    }
    put_stream_id(&follower->scan.text, follower->request, follower->scan.query.after);
    follower->deadline = follower->request->api->now + HEARTBEAT_SECONDS;
    if (follower->streaming)
        request_resume(follower->request);
    else
        start_stream(follower);
}

/* Following */

static void deliver(Follower *follower)
{
    if (follower->scan.stream)
        flush_stream(follower);
    else
        finish_page(follower);
}

/* A stream that has begun can only end; its client learns why when it reconnects. */
static void fail(Follower *follower)
{
    follower->ended = true;
    if (follower->streaming)
        request_resume(follower->request);
    else
        respond(follower->request, &follower->request->reply);
}

static void replay_slice(void *context)
{
    Follower *follower = context;
    Scan *scan = &follower->scan;
    Runner *runner = follower->request->handle->runner;
    Reply *refusal = &follower->request->reply;
    double deadline = seconds_now() + REPLAY_SLICE_SECONDS;
    if (!follower->replayed && !runner_skip_to_since(runner, &scan->query, refusal))
        return;
    while (!scan_memory(scan, runner, refusal) && seconds_now() < deadline &&
           runner_replay_events(runner, &scan->query, refusal) < 400) {
    }
}

static void replayed_slice(void *context)
{
    Follower *follower = context;
    Request *request = follower->request;
    double now = request->api->now;
    bool late = now > follower->began + REPLAY_PAGE_SECONDS &&
                (follower->scan.count || now >= follower->deadline);
    follower->replayed = true;
    if (is_problem(&request->reply))
        fail(follower);
    else if (follower->scan.stream ? follower->scan.count || !follower->streaming || late : late)
        deliver(follower);
    else
        follow(follower);
}

/* How many bytes of events to read at once: `wanted`, or fewer while memory is short. */
static size_t byte_limit(const Request *request, size_t wanted)
{
    bool scarce = account_is_token(request->account)
                      ? account_room(request->account, RESOURCE_MEMORY) < 2 * (int64_t)wanted
                      : request->api->held_bytes > HELD_BYTES_LIMIT / 4;
    return scarce ? STREAM_BYTES : wanted;
}

static void start_replay(Follower *follower)
{
    Request *request = follower->request;
    Scan *scan = &follower->scan;
    if (scan->stream)
        scan->most_bytes = byte_limit(request, REPLAYED_STREAM_BYTES);
    request_count_bytes(request, scan->most_bytes);
    if (!request_offload(request, POOL_REPLAY, replay_slice, replayed_slice, follower))
        fail(follower);
}

/* Returns false if what it needs next is no longer in memory. This runs on the loop's thread, so a
 * token is charged for it. */
static bool read_memory(Follower *follower)
{
    Scan *scan = &follower->scan;
    Request *request = follower->request;
    size_t page = account_is_token(request->account) ? TOKEN_PAGE_BYTES : PAGE_BYTES;
    scan->most_bytes = scan->stream ? STREAM_BYTES : byte_limit(request, page);
    scan->query.through = request->handle->summary.cursor;
    int64_t from = scan->query.after, size = (int64_t)scan->text.size;
    bool had_all = scan_memory(scan, request->handle->runner, &request->reply);
    int64_t work = (scan->query.ended ? 0 : scan->query.after - from) / EVENTS_SCANNED_A_UNIT +
                   ((int64_t)scan->text.size - size) / BYTES_COPIED_A_UNIT;
    account_charge_work(request->account, work - FREE_WORK, request->api->now);
    request_count_bytes(request, scan->text.size);
    return had_all;
}

/* Takes the follower as far as it can go for now. */
static void follow(Follower *follower)
{
    Request *request = follower->request;
    const Summary *summary = &request->handle->summary;
    Scan *scan = &follower->scan;
    if (summary->closed && !request->api->stopping) {
        handle_refuse_closed(request->handle, &request->reply);
        fail(follower);
        return;
    }
    if (!credentials_is_in_force(request)) {
        fail(follower);
        return;
    }
    bool had_all = read_memory(follower);
    follower->ended = is_finished(follower) || request->abandoned;
    bool due = follower->ended || (scan->stream && scan->count);
    if (!had_all && !due)
        start_replay(follower);
    else if (due || scan->count || request->api->now >= follower->deadline)
        deliver(follower);
    else
        park(follower);
}

/* Arriving */

static void start_following(Request *request)
{
    follow(request->state);
}

static bool read_query(Request *request, bool stream, EventsQuery *query, Symbols *symbols,
                       Errors *errors)
{
    json_t *args = request_arguments(request, &events_query_type, errors);
    const char *last = stream ? request_header(request, "Last-Event-ID") : NULL;
    if (args && last && *last) {
        json_object_del(args, "after");
        char *cursor = strndup(last, strcspn(last, ":")); /* A ticket may follow. */
        query_add(args, &events_query_type, "after", cursor, errors);
        free(cursor);
    }
    bool read =
        !errors->total && read_without_world(&events_query_type, args, query, symbols, errors);
    json_decref(args);
    return read;
}

static void aim(Follower *follower, const EventsQuery *query)
{
    Scan *scan = &follower->scan;
    scan->query = event_tap(take_event, scan).query;
    scan->query.types = scan->types = query->type ? mem_text(query->type->text) : NULL;
    scan->query.who = scan->who = query->who ? mem_text(query->who->text) : NULL;
    scan->query.player = player_of(follower->request);
    scan->query.since = query->has_since ? query->since : -FX_MAX;
    scan->query.until = query->has_until ? query->until : NEVER;
    scan->query.after = query->has_after ? query->after : follower->request->handle->summary.cursor;
    scan->most = scan->stream ? UINT32_MAX : (uint32_t)query->limit;
    follower->began = follower->request->api->now;
    follower->deadline = follower->began + (scan->stream ? 0 : query->wait);
}

static bool knows_types(Request *request, Sym types)
{
    return !types ||
           runner_recent_events(request->handle->runner, &(KithQuery){.types = types->text},
                                &request->reply) == KITH_OK;
}

/* A node that is cut off from its cluster takes a cursor on trust. Some connections are kept for
 * those who do not wait, and to say no with. */
static bool admit(Follower *follower, bool waits)
{
    Request *request = follower->request;
    Api *api = request->api;
    int64_t cursor = request->handle->summary.cursor;
    if (follower->scan.query.after > cursor && !peers_are_cut_off(request))
        return problem(&request->reply, 409,
                       "the world has not reached event %" PRId64 ": its cursor is %" PRId64,
                       follower->scan.query.after, cursor);
    if (!account_may_work(request->account, api->now, &request->reply))
        return false;
    if (waits && api->followers >= (size_t)api->options.most_connections * 7 / 8)
        return problem(&request->reply, 503, "the server has as many followers as it can hold");
    if (waits && !credentials_add_follower(request))
        return false;
    follower->counted = waits;
    api->followers += waits;
    return true;
}

static void release_follower(void *state)
{
    Follower *follower = state;
    follower->request->api->followers -= follower->counted;
    if (follower->counted)
        credentials_remove_follower(follower->request);
    free(follower->scan.types);
    free(follower->scan.who);
    writer_free(&follower->scan.text);
    free(follower);
}

static bool wants_stream(const Request *request)
{
    const char *accept = request_header(request, "Accept");
    return accept && strcasestr(accept, EVENT_STREAM_TYPE);
}

bool is_follower(const Request *request)
{
    if (request->route->serve != serve_events)
        return false;
    const char *wait = request_query(request, "wait");
    return wants_stream(request) || (wait && strcmp(wait, "0") != 0);
}

void serve_events(Request *request)
{
    Follower *follower = mem_new(sizeof *follower);
    follower->request = request;
    request->state = follower;
    request->release = release_follower;
    bool stream = follower->scan.stream = wants_stream(request);
    EventsQuery query = {0};
    Symbols symbols = {0};
    Errors errors = {0};
    if (read_query(request, stream, &query, &symbols, &errors)) {
        aim(follower, &query);
        if (knows_types(request, query.type) && admit(follower, stream || query.wait > 0))
            require_person(request, "who", query.who, start_following);
        else
            respond(request, &request->reply);
    } else {
        respond_errors(request, &errors);
    }
    symbols_free(&symbols);
}
