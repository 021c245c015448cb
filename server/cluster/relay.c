#include "server/cluster/relay.h"
#include "core/base/memory.h"
#include "server/cluster/libcurl.h"
#include "storage/base/clock.h"
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { CONNECT_MILLISECONDS = 1000, REVIEW_MILLISECONDS = 100, CONNECTIONS_LIMIT = 1024 };
/* Below the default --idle-timeout, so that the other node does not close a connection just as it
 * is used again. */
enum { IDLE_CONNECTION_SECONDS = 30 };
/* How long to wait for a node that has stopped leading, or has left. One that did so cleanly still
 * answers the requests that it took, but one that hangs does not. */
static const double FORMER_NODE_TIMEOUT = 1;

static Libcurl curl;

typedef struct {
    Task task;
    RelayClient *relay;
    RelayedRequest *request;
    Members *members;
    CURL *easy;
    struct curl_slist *headers;
    bool sent;
    double replaced_since;
    uint32_t index; /* In the client's `calls`. */
} Call;

struct RelayClient {
    CURLM *multi;
    Mailbox *mailbox;
    pthread_t thread;
    Task stop;

    /* The thread's own */
    VEC(Call *) calls;
    bool stopping;
};

static size_t take_bytes(char *bytes, size_t one, size_t size, void *context)
{
    RelayedRequest *request = context;
    if (request->answer_limit && request->reply.body.size + one * size > request->answer_limit)
        return 0;
    put_bytes(&request->reply.body, bytes, one * size);
    return one * size;
}

/* libcurl sends a request again when a kept connection closes without an answer, which could apply
 * an input twice. */
static int send_only_once(void *context, char *address, char *own_address, int port, int own_port)
{
    (void)address, (void)own_address, (void)port, (void)own_port;
    Call *call = context;
    bool again = call->sent;
    call->sent = true;
    return again ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
}

/* A header that is there but empty is passed on as such. */
static void add_header(Call *call, const char *name, const char *value)
{
    if (!value)
        return;
    Writer line = {0};
    put_format(&line, "%s%s%s", name, *value ? ": " : ";", value);
    call->headers = curl.slist_append(call->headers, writer_text(&line));
    writer_free(&line);
}

static void begin_call(Task *task)
{
    Call *call = HOLDER(task, Call, task);
    RelayedRequest *request = call->request;
    CURL *easy = call->easy = curl.easy_init();
    call->headers = curl.slist_append(NULL, "Expect:");
    for (int i = 0; i < RELAYED_HEADERS_LIMIT; i++)
        add_header(call, request->headers[i].name, request->headers[i].value);
    curl.easy_setopt(easy, CURLOPT_URL, request->to.text);
    curl.easy_setopt(easy, CURLOPT_REQUEST_TARGET, request->target);
    curl.easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request->method);
    curl.easy_setopt(easy, CURLOPT_HTTPHEADER, call->headers);
    curl.easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body->size);
    curl.easy_setopt(easy, CURLOPT_POSTFIELDS, request->body->size ? request->body->at : "");
    curl.easy_setopt(easy, CURLOPT_WRITEFUNCTION, take_bytes);
    curl.easy_setopt(easy, CURLOPT_WRITEDATA, request);
    curl.easy_setopt(easy, CURLOPT_PRIVATE, call);
    curl.easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl.easy_setopt(easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    curl.easy_setopt(easy, CURLOPT_PROXY, "");
    curl.easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl.easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_MILLISECONDS);
    curl.easy_setopt(easy, CURLOPT_MAXAGE_CONN, (long)IDLE_CONNECTION_SECONDS);
    curl.easy_setopt(easy, CURLOPT_PREREQFUNCTION, send_only_once);
    curl.easy_setopt(easy, CURLOPT_PREREQDATA, call);
    curl.multi_add_handle(call->relay->multi, easy);
    call->index = call->relay->calls.count;
    vec_push(&call->relay->calls, call);
}

static const char *answer_header(Call *call, const char *name)
{
    struct curl_header *header;
    return curl.easy_header(call->easy, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK
               ? header->value
               : NULL;
}

static void take_answer(Call *call, long status)
{
    RelayedRequest *request = call->request;
    request->reply.status = (int)status;
    const char *position = answer_header(call, POSITION_HEADER);
    request->position = position ? strtoll(position, NULL, 10) : 0;
    request->answer_headers = request->wanted_headers ? json_object() : NULL;
    for (const char *const *name = request->wanted_headers; name && *name; name++)
        json_object_set_new(request->answer_headers, *name,
                            json_string(answer_header(call, *name)));
}

static RelayOutcome outcome_of(const Call *call, CURLcode result, long status)
{
    if (!call->sent || status == STATUS_NOT_LEADER)
        return RELAY_DECLINED;
    if (result == CURLE_WRITE_ERROR)
        return RELAY_TOO_LARGE;
    return result == CURLE_OK && status >= 200 && status < 600 ? RELAY_ANSWERED : RELAY_UNANSWERED;
}

static void end_call(Call *call, CURLcode result)
{
    RelayClient *relay = call->relay;
    RelayedRequest *request = call->request;
    long status = 0;
    curl.easy_getinfo(call->easy, CURLINFO_RESPONSE_CODE, &status);
    request->outcome = outcome_of(call, result, status);
    if (request->outcome == RELAY_ANSWERED)
        take_answer(call, status);
    else
        reply_free(&request->reply);
    Call *moved = relay->calls.at[--relay->calls.count];
    relay->calls.at[moved->index = call->index] = moved;
    curl.multi_remove_handle(relay->multi, call->easy);
    curl.easy_cleanup(call->easy);
    curl.slist_free_all(call->headers);
    free(call);
    mailbox_post(request->mailbox, &request->done);
}

static bool goes_to_right_node(const Call *call)
{
    const RelayedRequest *request = call->request;
    if (!request->runner)
        return members_have_url(call->members, request->to.text);
    Summary summary = runner_summary(request->runner);
    return !summary.closed && strcmp(summary.leader.url, request->to.text) == 0;
}

/* An advance may take any time, so any other time limit is for the caller to keep. */
static void review_calls(RelayClient *relay, double now)
{
    for (uint32_t i = relay->calls.count; i--;) {
        Call *call = relay->calls.at[i];
        if (goes_to_right_node(call))
            call->replaced_since = 0;
        else if (call->replaced_since == 0)
            call->replaced_since = now;
        if (call->request->cancelled ||
            (call->replaced_since > 0 && now > call->replaced_since + FORMER_NODE_TIMEOUT))
            end_call(call, CURLE_OPERATION_TIMEDOUT);
    }
}

static void *relay_forever(void *context)
{
    RelayClient *relay = context;
    double next_review = 0;
    while (!relay->stopping) {
        struct curl_waitfd mail = {mailbox_descriptor(relay->mailbox), CURL_WAIT_POLLIN};
        curl.multi_poll(relay->multi, &mail, 1, relay->calls.count ? REVIEW_MILLISECONDS : INT_MAX,
                        NULL);
        mailbox_run(relay->mailbox);
        int count;
        curl.multi_perform(relay->multi, &count);
        for (CURLMsg *message; (message = curl.multi_info_read(relay->multi, &count));) {
            char *call;
            curl.easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &call);
            end_call((Call *)call, message->data.result);
        }
        double now = seconds_now();
        if (now >= next_review) {
            review_calls(relay, now);
            next_review = now + REVIEW_MILLISECONDS / 1e3;
        }
    }
    return NULL;
}

static void stop(Task *task)
{
    HOLDER(task, RelayClient, stop)->stopping = true;
}

static void relay_free(RelayClient *relay)
{
    curl.multi_cleanup(relay->multi);
    curl.global_cleanup();
    mailbox_free(relay->mailbox);
    vec_free(&relay->calls);
    free(relay);
}

RelayClient *relay_open(Fault *fault)
{
    if (!libcurl_load(&curl, fault))
        return NULL;
    curl.global_init(CURL_GLOBAL_DEFAULT);
    RelayClient *relay = mem_new(sizeof *relay);
    *relay = (RelayClient){curl.multi_init(), mailbox_new(), .stop.run = stop};
    curl.multi_setopt(relay->multi, CURLMOPT_MAXCONNECTS, (long)CONNECTIONS_LIMIT);
    if (relay->multi && pthread_create(&relay->thread, NULL, relay_forever, relay) == 0)
        return relay;
    relay_free(relay);
    fault_set(fault, FAULT_IO, "cannot start a thread");
    return NULL;
}

void relay_close(RelayClient *relay)
{
    if (!relay)
        return;
    mailbox_post(relay->mailbox, &relay->stop);
    pthread_join(relay->thread, NULL);
    relay_free(relay);
}

void relay_send(RelayClient *relay, Members *members, RelayedRequest *request)
{
    Call *call = mem_new(sizeof *call);
    *call = (Call){{.run = begin_call}, relay, request, members};
    mailbox_post(relay->mailbox, &call->task);
}
