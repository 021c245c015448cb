#include "server/load/wire.h"
#include "core/base/memory.h"
#include "server/runner/task.h"
#include "storage/base/clock.h"
#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

static const double FIRST_BACKOFF = 0.05, LONGEST_BACKOFF = 1;

/* What libcurl asks of us */

static int watch_socket(CURL *easy, curl_socket_t socket, int what, void *context, void *known)
{
    (void)easy;
    Wire *wire = context;
    struct epoll_event event = {
        .events = (what & CURL_POLL_IN ? EPOLLIN : 0) | (what & CURL_POLL_OUT ? EPOLLOUT : 0),
        .data.fd = socket,
    };
    int change = what == CURL_POLL_REMOVE ? EPOLL_CTL_DEL : known ? EPOLL_CTL_MOD : EPOLL_CTL_ADD;
    epoll_ctl(wire->epoll, change, socket, &event);
    if (change == EPOLL_CTL_ADD)
        curl_multi_assign(wire->multi, socket, wire);
    return 0;
}

static int set_timer(CURLM *multi, long milliseconds, void *context)
{
    (void)multi;
    Wire *wire = context;
    wire->timer = milliseconds < 0 ? INFINITY : seconds_now() + (double)milliseconds / 1000;
    return 0;
}

static size_t take_bytes(char *bytes, size_t one, size_t size, void *context)
{
    HttpCall *call = context;
    put_bytes(&call->answer, bytes, size);
    curl_easy_getinfo(call->easy, CURLINFO_RESPONSE_CODE, &call->status);
    if (call->receive && call->status == 200)
        call->receive(call);
    if (call->endless && call->status == 200)
        call->failing_since = 0;
    return one * size;
}

/* Calls */

void call_open(HttpCall *call, Wire *wire)
{
    call->wire = wire;
    call->server = wire->calls++ % wire->server_count;
    CURL *easy = call->easy = curl_easy_init();
    /* A pool of its own, or a thousand clients would take turns on a few connections. */
    call->pool = curl_share_init();
    curl_share_setopt(call->pool, CURLSHOPT_SHARE, CURL_LOCK_DATA_CONNECT);
    curl_easy_setopt(easy, CURLOPT_SHARE, call->pool);
    curl_easy_setopt(easy, CURLOPT_PRIVATE, call);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, take_bytes);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, call);
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    curl_easy_setopt(easy, CURLOPT_PROXY, "");
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, (long)(wire->patience * 1000));
    const char *token = call->token ? call->token : wire->token;
    if (token) {
        curl_easy_setopt(easy, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(easy, CURLOPT_XOAUTH2_BEARER, token);
    }
}

void call_cancel(HttpCall *call)
{
    Wire *wire = call->wire;
    curl_multi_remove_handle(wire->multi, call->easy);
    for (uint32_t i = wire->resting.count; i--;)
        if (wire->resting.at[i] == call)
            vec_remove(&wire->resting, i);
    call->busy = false;
}

void call_close(HttpCall *call)
{
    call_cancel(call);
    curl_easy_cleanup(call->easy);
    curl_share_cleanup(call->pool);
    curl_slist_free_all(call->headers);
    writer_free(&call->path);
    writer_free(&call->body);
    writer_free(&call->header);
    writer_free(&call->answer);
}

static void set_url(HttpCall *call)
{
    const char *base = call->wire->servers[call->server];
    size_t size = strlen(base);
    Writer url = {0};
    put_bytes(&url, base, size - (size && base[size - 1] == '/'));
    put_bytes(&url, call->path.at, call->path.size);
    curl_easy_setopt(call->easy, CURLOPT_URL, writer_text(&url));
    writer_free(&url);
}

static void set_headers(HttpCall *call)
{
    curl_slist_free_all(call->headers);
    call->headers = curl_slist_append(NULL, "Expect:");
    if (call->body.size)
        call->headers = curl_slist_append(call->headers, "Content-Type: application/json");
    if (call->packed)
        call->headers = curl_slist_append(call->headers, "Accept-Encoding: gzip");
    if (call->fresh)
        call->headers = curl_slist_append(call->headers, "Kith-Fresh: true");
    if (call->header.size)
        call->headers = curl_slist_append(call->headers, writer_text(&call->header));
    curl_easy_setopt(call->easy, CURLOPT_HTTPHEADER, call->headers);
}

static void attempt(HttpCall *call)
{
    CURL *easy = call->easy;
    if (call->prepare)
        call->prepare(call);
    set_url(call);
    set_headers(call);
    curl_easy_setopt(easy, CURLOPT_HTTPGET, 1L);
    if (call->body.size) {
        curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)call->body.size);
        curl_easy_setopt(easy, CURLOPT_POSTFIELDS, call->body.at);
    }
    curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, call->method);
    curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, (long)(call->timeout * 1000));
    writer_clear(&call->answer);
    call->attempts++;
    curl_multi_add_handle(call->wire->multi, easy);
}

void call_send(HttpCall *call)
{
    call->busy = true;
    call->attempts = 0;
    call->failing_since = 0;
    attempt(call);
}

bool call_succeeded(const HttpCall *call)
{
    return call->status / 100 == 2 || call->status == 304;
}

const char *call_header(HttpCall *call, const char *name)
{
    struct curl_header *header;
    return curl_easy_header(call->easy, name, 0, CURLH_HEADER, -1, &header) ? NULL : header->value;
}

void call_describe(HttpCall *call, Writer *out)
{
    put_format(out, "%s %s: ", call->method, writer_text(&call->path));
    if (call->status == NO_ANSWER) {
        put_format(out, "%s", call->result ? curl_easy_strerror(call->result) : "the stream ended");
        return;
    }
    json_t *problem = json_loads(writer_text(&call->answer), 0, NULL);
    put_format(out, "status %ld", call->status);
    static const char *const members[] = {"pointer", "detail"};
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        const char *text = json_string_value(json_object_get(problem, members[i]));
        if (text && *text)
            put_format(out, ": %s", text);
    }
    json_decref(problem);
}

/* Endings */

static bool may_pass(const HttpCall *call)
{
    long status = call->status;
    bool bad_url = call->result == CURLE_URL_MALFORMAT ||
                   call->result == CURLE_UNSUPPORTED_PROTOCOL ||
                   call->result == CURLE_PEER_FAILED_VERIFICATION;
    return (status == NO_ANSWER && !bad_url) || status == 429 || (status >= 502 && status <= 504);
}

/* False once it has failed for too long. */
static bool rest(HttpCall *call)
{
    Wire *wire = call->wire;
    double now = seconds_now();
    if (call->failing_since == 0) {
        call->failing_since = now;
        call->backoff = FIRST_BACKOFF;
    }
    if (now - call->failing_since >= wire->patience)
        return false;
    call->server = (call->server + 1) % wire->server_count;
    call->retry_at = now + call->backoff;
    call->backoff = lesser(2 * call->backoff, LONGEST_BACKOFF);
    wire->next_retry = lesser(wire->next_retry, call->retry_at);
    vec_push(&wire->resting, call);
    return true;
}

static void end_attempt(HttpCall *call, CURLcode result)
{
    curl_easy_getinfo(call->easy, CURLINFO_RESPONSE_CODE, &call->status);
    curl_multi_remove_handle(call->wire->multi, call->easy);
    call->result = result;
    if (result || call->status >= HTTP_STATUS_LIMIT || (call->endless && call->status == 200))
        call->status = NO_ANSWER;
    call->wire->errors[call->status] += !call_succeeded(call);
    if (may_pass(call) && rest(call))
        return;
    call->busy = false;
    if (call->done)
        call->done(call);
}

static void retry_due_calls(Wire *wire)
{
    double now = seconds_now();
    if (now < wire->next_retry)
        return;
    uint32_t kept = 0;
    wire->next_retry = INFINITY;
    EACH (HttpCall *, slot, wire->resting) {
        HttpCall *call = *slot;
        if (call->retry_at <= now) {
            attempt(call);
            continue;
        }
        wire->next_retry = lesser(wire->next_retry, call->retry_at);
        wire->resting.at[kept++] = call;
    }
    wire->resting.count = kept;
}

/* The wire */

void wire_open(Wire *wire)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
    wire->epoll = epoll_create1(EPOLL_CLOEXEC);
    wire->timer = wire->next_retry = INFINITY;
    wire->multi = curl_multi_init();
    curl_multi_setopt(wire->multi, CURLMOPT_SOCKETFUNCTION, watch_socket);
    curl_multi_setopt(wire->multi, CURLMOPT_SOCKETDATA, wire);
    curl_multi_setopt(wire->multi, CURLMOPT_TIMERFUNCTION, set_timer);
    curl_multi_setopt(wire->multi, CURLMOPT_TIMERDATA, wire);
    /* Or it would close connections whenever few calls are out. */
    curl_multi_setopt(wire->multi, CURLMOPT_MAXCONNECTS, 1000000L);
}

void wire_close(Wire *wire)
{
    curl_multi_cleanup(wire->multi);
    curl_global_cleanup();
    close(wire->epoll);
    vec_free(&wire->resting);
}

/* epoll_wait counts whole milliseconds, which would be added to what we measure. */
static void sleep_until(const Wire *wire, double until)
{
    double sleep = lesser(until - seconds_now(), 1);
    if (sleep > 0)
        ppoll(&(struct pollfd){wire->epoll, POLLIN}, 1,
              &(struct timespec){(time_t)sleep, (long)(fmod(sleep, 1) * 1e9)}, NULL);
}

void wire_turn(Wire *wire, double until)
{
    sleep_until(wire, lesser(until, lesser(wire->timer, wire->next_retry)));
    struct epoll_event events[256];
    int running, count = epoll_wait(wire->epoll, events, COUNT_OF(events), 0);
    for (int i = 0; i < count; i++)
        curl_multi_socket_action(wire->multi, events[i].data.fd,
                                 (events[i].events & EPOLLOUT ? CURL_CSELECT_OUT : 0) |
                                     (events[i].events & ~EPOLLOUT ? CURL_CSELECT_IN : 0),
                                 &running);
    if (seconds_now() >= wire->timer) {
        /* libcurl says nothing if it finds that we are a little early. */
        wire->timer = seconds_now() + 0.001;
        curl_multi_socket_action(wire->multi, CURL_SOCKET_TIMEOUT, 0, &running);
    }
    for (CURLMsg *message; (message = curl_multi_info_read(wire->multi, &running));) {
        char *call;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &call);
        end_attempt((HttpCall *)call, message->data.result);
    }
    retry_due_calls(wire);
}
