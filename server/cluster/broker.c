#include "core/base/memory.h"
#include "server/cluster/broker_internal.h"
#include "server/process/log.h"
#include "storage/base/clock.h"
#include <microhttpd.h>
#include <string.h>

enum {
    WAIT_MILLISECONDS = 2000,
    RECONNECT_MILLISECONDS = 250,
    PING_MILLISECONDS = 2000,
    MESSAGE_LIMIT = 256 << 10,
    HEADER_ROOM = 512,
    HANDLER_THREADS = 2,
};
/* The brokers count as full until no write has failed for this long. */
static const double FULL_SECONDS = 15;

/* Nodes tell each other here that the brokers are full or, with an empty message, have room. */
#define FULL_SUBJECT "kith.full"

/* libnats writes an error as "(file:line): reason". Only the reason is of use to an operator. */
static const char *reason_for(natsStatus status)
{
    natsStatus last;
    const char *text = nats_GetLastError(&last), *words = text ? strstr(text, "): ") : NULL;
    return words && last == status ? words + 3 : natsStatus_GetText(status);
}

bool broker_succeeded(natsStatus status, jsErrCode code, Fault *fault)
{
    if (status == NATS_OK)
        return true;
    FaultKind kind = code == JSStreamNotFoundErr || code == JSNoMessageFoundErr ? FAULT_MISSING
                     : code == JSStreamNameExistErr                             ? FAULT_EXISTS
                                                                                : FAULT_BROKER;
    if (code == JSStreamWrongLastSequenceErr)
        return fault_set(fault, kind, "another has written to the stream, or it has lost messages");
    return fault_set(fault, kind, "the broker failed: %s", reason_for(status));
}

bool broker_is_reachable(Broker *broker, Fault *fault)
{
    return broker_is_connected(broker) || fault_set(fault, FAULT_BROKER, "the broker is away");
}

bool broker_is_full(Broker *broker)
{
    return seconds_now() < broker->full_until;
}

static void set_full(Broker *broker, bool full)
{
    broker->full_until = full ? seconds_now() + FULL_SECONDS : 0;
}

static void announce_full(Broker *broker, bool full)
{
    set_full(broker, full);
    broker_publish(broker, FULL_SUBJECT, full ? "full" : "");
}

static void on_full(natsConnection *connection, natsSubscription *subscription, natsMsg *message,
                    void *context)
{
    (void)connection, (void)subscription;
    set_full(context, natsMsg_GetDataLength(message) > 0);
    natsMsg_Destroy(message);
}

bool broker_watch_storage(Broker *broker, Fault *fault)
{
    return broker_subscribe(broker, FULL_SUBJECT, on_full, broker, fault);
}

/* broker_succeeded, for a call that needs storage. The limit may be a broker's or the account's. */
static bool write_succeeded(Broker *broker, natsStatus status, jsErrCode code, Fault *fault)
{
    if (code != JSInsufficientResourcesErr && code != JSAccountResourcesExceededErr &&
        code != JSStorageResourcesExceededErr)
        return broker_succeeded(status, code, fault);
    if (!broker_is_full(broker))
        log_event(LOG_ERROR, "broker_full", NULL, BROKER_FULL);
    announce_full(broker, true);
    return fault_set(fault, FAULT_DISK_FULL, BROKER_FULL);
}

/* The connection */

static void count_callers(Broker *broker, int change)
{
    pthread_mutex_lock(&broker->lock);
    broker->callers += change;
    pthread_cond_signal(&broker->ended);
    pthread_mutex_unlock(&broker->lock);
}

static void note_connection(natsConnection *connection, void *context)
{
    (void)connection;
    ((Broker *)context)->reconnections++;
    log_event(LOG_INFO, "broker_found", NULL, "the broker is reached");
}

static void note_disconnection(natsConnection *connection, void *context)
{
    (void)connection;
    if (!((Broker *)context)->closing)
        log_event(LOG_ERROR, "broker_lost", NULL, "the broker is away, so no change is taken");
}

static void note_closing(natsConnection *connection, void *context)
{
    (void)connection;
    Broker *broker = context;
    if (!broker->closing)
        log_event(
            LOG_ERROR, "broker_lost", NULL,
            "the broker has refused this node for good: check its credentials, and restart it");
    count_callers(broker, -1);
}

static void note_error(natsConnection *connection, natsSubscription *subscription,
                       natsStatus status, void *context)
{
    (void)connection, (void)subscription, (void)context;
    log_event(LOG_WARNING, "notice", NULL, "the broker's client says: %s",
              natsStatus_GetText(status));
}

/* Removes "USER:PASSWORD@" or "TOKEN@" from the URL. Returns it without the "@", for the caller to
 * free, or NULL if there is none. */
static char *take_login(char *url)
{
    char *scheme = strstr(url, "://"), *login = scheme ? scheme + 3 : url,
         *at = strrchr(login, '@');
    if (!at)
        return NULL;
    *at = '\0';
    char *taken = mem_text(login);
    memmove(login, at + 1, strlen(at + 1) + 1);
    return taken;
}

static natsStatus set_login(natsOptions *options, char *login)
{
    char *password = strchr(login, ':');
    if (password) {
        *password++ = '\0';
        MHD_http_unescape(password);
    }
    MHD_http_unescape(login);
    return password && *password ? natsOptions_SetUserInfo(options, login, password)
                                 : natsOptions_SetToken(options, login);
}

/* libnats is never given a login in a URL, because only its later versions decode "%" there. */
static natsStatus set_servers(natsOptions *options, const char *urls, Fault *fault)
{
    VEC(const char *) servers = {0};
    char *list = mem_text(urls), *rest, *login = NULL;
    bool same = true;
    for (char *url = strtok_r(list, ", ", &rest); url; url = strtok_r(NULL, ", ", &rest)) {
        char *own = take_login(url);
        same &= !login || !own || strcmp(login, own) == 0;
        if (login)
            free(own);
        else
            login = own;
        vec_push(&servers, url);
    }
    natsStatus status = natsOptions_SetServers(options, servers.at, (int)servers.count);
    if (!same) {
        fault_set(fault, FAULT_BROKER, "the URLs of --nats must all hold the same login");
        status = NATS_ERR;
    }
    if (status == NATS_OK && login)
        status = set_login(options, login);
    vec_free(&servers);
    free(login);
    free(list);
    return status;
}

static natsStatus set_security(natsOptions *options, const BrokerOptions *given)
{
    natsStatus status = NATS_OK;
    if (given->authority || given->certificate || strcasestr(given->urls, "tls://"))
        status = natsOptions_SetSecure(options, true);
    if (status == NATS_OK && given->authority)
        status = natsOptions_LoadCATrustedCertificates(options, given->authority);
    if (status == NATS_OK && given->certificate)
        status = natsOptions_LoadCertificatesChain(options, given->certificate, given->key);
    if (status == NATS_OK && given->credentials)
        status = natsOptions_SetUserCredentialsFromFiles(options, given->credentials, NULL);
    return status;
}

static void set_behaviour(natsOptions *options, Broker *broker)
{
    natsOptions_SetName(options, "kith");
    natsOptions_SetSendAsap(options, true);
    nats_SetMessageDeliveryPoolSize(HANDLER_THREADS);
    natsOptions_UseGlobalMessageDelivery(options, true);
    natsOptions_SetMaxReconnect(options, -1);
    natsOptions_SetReconnectWait(options, RECONNECT_MILLISECONDS);
    natsOptions_SetPingInterval(options, PING_MILLISECONDS);
    natsOptions_SetWriteDeadline(options, WAIT_MILLISECONDS);
    natsOptions_SetFailRequestsOnDisconnect(options, true);
    natsOptions_SetErrorHandler(options, note_error, broker);
    natsOptions_SetDisconnectedCB(options, note_disconnection, broker);
    natsOptions_SetReconnectedCB(options, note_connection, broker);
    natsOptions_SetClosedCB(options, note_closing, broker);
}

/* The first attempt is made alone, so that wrong credentials stop the node from starting. */
static natsStatus connect_with(Broker *broker, natsOptions *options)
{
    natsStatus status = natsConnection_Connect(&broker->connection, options);
    if (status != NATS_NO_SERVER && status != NATS_TIMEOUT)
        return status;
    note_disconnection(NULL, broker);
    natsOptions_SetRetryOnFailedConnect(options, true, note_connection, broker);
    status = natsConnection_Connect(&broker->connection, options);
    return status == NATS_NOT_YET_CONNECTED ? NATS_OK : status;
}

Broker *broker_open(const BrokerOptions *given, Fault *fault)
{
    Broker *broker = mem_new(sizeof *broker);
    cond_init(&broker->ended);
    pthread_mutex_init(&broker->lock, NULL);
    fault->kind = FAULT_NONE;
    natsOptions *options = NULL;
    natsStatus status = natsOptions_Create(&options);
    if (status == NATS_OK && (status = set_servers(options, given->urls, fault)) == NATS_OK &&
        (status = set_security(options, given)) == NATS_OK) {
        set_behaviour(options, broker);
        status = connect_with(broker, options);
        count_callers(broker, broker->connection != NULL);
    }
    if (status == NATS_OK)
        status = natsConnection_JetStream(&broker->jetstream, broker->connection,
                                          &(jsOptions){.Wait = WAIT_MILLISECONDS});
    /* The library would quote a malformed URL, with any password in it. */
    if (status != NATS_OK && !fault->kind)
        fault_set(fault, FAULT_BROKER, "cannot connect to NATS: %s",
                  status == NATS_INVALID_ARG ? "a URL is malformed" : reason_for(status));
    natsOptions_Destroy(options);
    if (status == NATS_OK)
        return broker;
    broker_close(broker);
    return NULL;
}

void broker_close(Broker *broker)
{
    broker->closing = true;
    if (broker_is_connected(broker))
        natsConnection_FlushTimeout(broker->connection, WAIT_MILLISECONDS);
    natsConnection_Close(broker->connection);
    pthread_mutex_lock(&broker->lock);
    while (broker->callers > 0)
        pthread_cond_wait(&broker->ended, &broker->lock);
    pthread_mutex_unlock(&broker->lock);
    EACH (natsSubscription *, subscription, broker->subscriptions)
        natsSubscription_Destroy(*subscription);
    jsCtx_Destroy(broker->jetstream);
    natsConnection_Destroy(broker->connection);
    nats_CloseAndWait(WAIT_MILLISECONDS);
    vec_free(&broker->subscriptions);
    pthread_mutex_destroy(&broker->lock);
    pthread_cond_destroy(&broker->ended);
    free(broker);
}

bool broker_is_connected(Broker *broker)
{
    return natsConnection_Status(broker->connection) == NATS_CONN_STATUS_CONNECTED;
}

uint64_t broker_reconnections(Broker *broker)
{
    return broker->reconnections;
}

/* Well under the broker's usual limit, since a commit may have to wait behind one whole message. */
size_t broker_message_limit(Broker *broker)
{
    int64_t room = natsConnection_GetMaxPayload(broker->connection) - HEADER_ROOM;
    return room > 0 && room < MESSAGE_LIMIT ? (size_t)room : MESSAGE_LIMIT;
}

/* Messages that are not stored */

static void note_subscription_end(void *context)
{
    count_callers(context, -1);
}

natsSubscription *broker_listen(Broker *broker, const char *subject, natsMsgHandler handle,
                                void *context, Fault *fault)
{
    natsSubscription *subscription;
    if (!broker_succeeded(
            natsConnection_Subscribe(&subscription, broker->connection, subject, handle, context),
            0, fault))
        return NULL;
    if (natsSubscription_SetOnCompleteCB(subscription, note_subscription_end, broker) == NATS_OK)
        count_callers(broker, 1);
    return subscription;
}

void broker_stop_listening(natsSubscription *subscription)
{
    natsSubscription_Destroy(subscription);
}

bool broker_subscribe(Broker *broker, const char *subject, natsMsgHandler handle, void *context,
                      Fault *fault)
{
    natsSubscription *subscription = broker_listen(broker, subject, handle, context, fault);
    if (subscription)
        vec_push(&broker->subscriptions, subscription);
    return subscription;
}

void broker_publish(Broker *broker, const char *subject, const char *text)
{
    if (broker_is_connected(broker))
        natsConnection_PublishString(broker->connection, subject, text);
}

natsMsg *broker_request(Broker *broker, const char *subject, const char *text, Fault *fault)
{
    natsMsg *answer = NULL;
    if (broker_is_reachable(broker, fault))
        broker_succeeded(natsConnection_RequestString(&answer, broker->connection, subject, text,
                                                      WAIT_MILLISECONDS),
                         0, fault);
    return answer;
}

/* Streams */

/* How many stream replicas to ask for after this error, or 0 to stop trying. A lone broker allows
 * only one, and a working cluster of brokers allows at least two. */
static int fewer_stream_replicas(int replicas, jsErrCode code)
{
    if (code == JSStreamReplicasNotSupportedErr)
        return replicas > 1;
    bool few = code == JSClusterNoPeersErr || code == JSInsufficientResourcesErr;
    return few && replicas > 2 ? replicas - 1 : 0;
}

bool broker_add_stream(Broker *broker, jsStreamConfig *config, Fault *fault)
{
    if (!broker_is_reachable(broker, fault))
        return false;
    natsStatus status;
    jsErrCode code;
    config->Replicas = STREAM_REPLICAS;
    do {
        code = 0;
        status = js_AddStream(NULL, broker->jetstream, config, NULL, &code);
    } while ((config->Replicas = fewer_stream_replicas((int)config->Replicas, code)));
    return write_succeeded(broker, status, code, fault);
}

int broker_add_stream_replica(Broker *broker, const char *stream)
{
    Fault fault;
    jsStreamInfo *info = broker_stream_info(broker, stream, NULL, &fault);
    int replicas = info ? (int)info->Config->Replicas : 0;
    if (info && info->Cluster && info->Cluster->Name && replicas < STREAM_REPLICAS) {
        info->Config->Replicas++;
        js_UpdateStream(NULL, broker->jetstream, info->Config, NULL, NULL);
    }
    jsStreamInfo_Destroy(info);
    return replicas;
}

bool broker_delete_stream(Broker *broker, const char *stream, Fault *fault)
{
    jsErrCode code = 0;
    if (!broker_is_reachable(broker, fault))
        return false;
    natsStatus status = js_DeleteStream(broker->jetstream, stream, NULL, &code);
    if (status == NATS_OK)
        announce_full(broker, false);
    return broker_succeeded(status, code, fault);
}

void keys_free(Keys *keys)
{
    EACH (char *, key, *keys)
        free(*key);
    vec_free(keys);
}

/* libnats gives NATS_NOT_FOUND for an empty list. */
bool broker_stream_names(Broker *broker, const char *subjects, Keys *names, Fault *fault)
{
    jsStreamNamesList *list = NULL;
    jsOptions options = {.Stream.Info.SubjectsFilter = subjects};
    jsErrCode code = 0;
    if (!broker_is_reachable(broker, fault))
        return false;
    natsStatus status = js_StreamNames(&list, broker->jetstream, &options, &code);
    for (int i = 0; list && i < list->Count; i++)
        vec_push(names, mem_text(list->List[i]));
    jsStreamNamesList_Destroy(list);
    return (status == NATS_NOT_FOUND && !code) || broker_succeeded(status, code, fault);
}

jsStreamInfo *broker_stream_info(Broker *broker, const char *stream, const char *subjects,
                                 Fault *fault)
{
    jsStreamInfo *info = NULL;
    jsOptions options = {.Stream.Info.SubjectsFilter = subjects};
    jsErrCode code = 0;
    if (!broker_is_reachable(broker, fault))
        return NULL;
    natsStatus status = js_GetStreamInfo(&info, broker->jetstream, stream, &options, &code);
    if (!broker_succeeded(status, code, fault))
        return NULL;
    bool clustered = info->Cluster && info->Cluster->Name;
    broker->clustered = clustered;
    /* During an election any stream replica may answer, and its answer may be out of date. */
    if (!clustered || (info->Cluster->Leader && *info->Cluster->Leader))
        return info;
    jsStreamInfo_Destroy(info);
    fault_set(fault, FAULT_BROKER, "the brokers are electing a leader");
    return NULL;
}

static bool has_messages(Broker *broker, const char *stream, Fault *fault)
{
    jsStreamInfo *info = broker_stream_info(broker, stream, NULL, fault);
    bool has = info && (info->State.LastSeq ||
                        fault_set(fault, FAULT_MISSING, "the stream %s is empty", stream));
    jsStreamInfo_Destroy(info);
    return has;
}

natsMsg *broker_get(Broker *broker, const char *stream, uint64_t sequence, Fault *fault)
{
    natsMsg *message = NULL;
    jsErrCode code = 0;
    if (!broker_is_reachable(broker, fault))
        return NULL;
    natsStatus status = js_GetMsg(&message, broker->jetstream, stream, sequence, NULL, &code);
    return broker_succeeded(status, code, fault) ? message : NULL;
}

/* A lone nats-server 2.9 crashes if it is asked for a message of a stream that it is still making.
 */
natsMsg *broker_get_last(Broker *broker, const char *stream, const char *subject, Fault *fault)
{
    natsMsg *message = NULL;
    jsErrCode code = 0;
    if (!(broker->clustered ? broker_is_reachable(broker, fault)
                            : has_messages(broker, stream, fault)))
        return NULL;
    natsStatus status = js_GetLastMsg(&message, broker->jetstream, stream, subject, NULL, &code);
    return broker_succeeded(status, code, fault) ? message : NULL;
}

bool broker_store(Broker *broker, const char *subject, const char *bytes, size_t size,
                  jsPubOptions options, uint64_t *sequence, Fault *fault)
{
    jsPubAck *acknowledgement = NULL;
    jsErrCode code = 0;
    if (!broker_is_reachable(broker, fault))
        return false;
    natsStatus status =
        js_Publish(&acknowledgement, broker->jetstream, subject, bytes, (int)size, &options, &code);
    if (status == NATS_OK)
        *sequence = acknowledgement->Sequence;
    jsPubAck_Destroy(acknowledgement);
    if (write_succeeded(broker, status, code, fault))
        return true;
    if (fault->kind != FAULT_DISK_FULL)
        fault->kind = FAULT_BROKER;
    /* Full brokers elect no leaders, so their writes go on failing without saying why. */
    if (broker_is_full(broker))
        set_full(broker, true);
    return false;
}

bool broker_append(Broker *broker, const char *subject, const char *bytes, size_t size,
                   uint64_t *last, Fault *fault)
{
    jsPubOptions options = {.ExpectLastSeq = *last, .ExpectNoMessage = !*last};
    return broker_store(broker, subject, bytes, size, options, last, fault);
}

bool broker_purge_before(Broker *broker, const char *stream, uint64_t sequence, Fault *fault)
{
    jsOptions options = {.Stream.Purge.Sequence = sequence};
    /* The broker takes "before 1" to mean everything. */
    return sequence <= 1 ||
           (broker_is_reachable(broker, fault) &&
            broker_succeeded(js_PurgeStream(broker->jetstream, stream, &options, NULL), 0, fault));
}

bool broker_delete_message(Broker *broker, const char *stream, uint64_t sequence, Fault *fault)
{
    if (!broker_is_reachable(broker, fault) ||
        !broker_succeeded(js_DeleteMsg(broker->jetstream, stream, sequence, NULL, NULL), 0, fault))
        return false;
    if (broker_is_full(broker))
        announce_full(broker, false);
    return true;
}
