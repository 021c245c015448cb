/* The connection to NATS, and the JetStream calls that kith makes, with failures given as faults.
 * Any thread may call these. Each fails at once while the connection is down, and otherwise within
 * two seconds.
 *
 * There are no consumers or watchers, so the client holds no state that goes stale when a broker
 * comes back with fewer messages than it had.
 *
 * A "stream replica" is JetStream's copy of a stream on one broker. A plain "replica" is always a
 * node's copy of a world. */
#pragma once
#include "core/base/vec.h"
#include "storage/base/fault.h"
#include <nats/nats.h>

typedef struct {
    const char *urls;        /* Separated by commas. */
    const char *credentials; /* This and the rest are paths, or NULL. */
    const char *authority;
    const char *certificate, *key;
} BrokerOptions;

typedef struct Broker Broker;
typedef VEC(char *) Keys;

void keys_free(Keys *keys);

/* The detail of FAULT_DISK_FULL, which a write gets at JetStream's storage limit. */
#define BROKER_FULL "the brokers' storage is full: delete a world, or raise JetStream's limit"

/* Succeeds even if no broker can be reached: the client keeps trying while the node runs. */
Broker *broker_open(const BrokerOptions *options, Fault *fault);
/* Ends the subscriptions, and waits for their handlers. */
void broker_close(Broker *broker);
bool broker_is_connected(Broker *broker);
/* Whether a write has been refused for lack of storage in the last few seconds, with no stream
 * deleted since. After broker_watch_storage, what other nodes have met counts too. */
bool broker_is_full(Broker *broker);
bool broker_watch_storage(Broker *broker, Fault *fault);
/* Counts the times that the connection has been made again. */
uint64_t broker_reconnections(Broker *broker);
/* The most bytes to put in one message. */
size_t broker_message_limit(Broker *broker);

/* Messages that are not stored, and may be lost */

/* `handle` must destroy the message. It shares its thread with other handlers, so it must be quick,
 * and it may be called until broker_close returns. */
natsSubscription *broker_listen(Broker *broker, const char *subject, natsMsgHandler handle,
                                void *context, Fault *fault);
/* NULL is allowed. */
void broker_stop_listening(natsSubscription *subscription);
/* broker_listen, until broker_close. Only one thread may call it. */
bool broker_subscribe(Broker *broker, const char *subject, natsMsgHandler handle, void *context,
                      Fault *fault);
void broker_publish(Broker *broker, const char *subject, const char *text);
natsMsg *broker_request(Broker *broker, const char *subject, const char *text, Fault *fault);

/* Streams. The fault is FAULT_MISSING where there is no such stream or message. */

/* Makes a stream with three stream replicas, or one for each broker if there are fewer. The fault
 * is FAULT_EXISTS if a different stream has the name. */
bool broker_add_stream(Broker *broker, jsStreamConfig *config, Fault *fault);
/* Asks for one more stream replica, for a stream that was made while there were fewer brokers.
 * Returns how many it had before, or 0 if that is unknown. */
int broker_add_stream_replica(Broker *broker, const char *stream);
bool broker_delete_stream(Broker *broker, const char *stream, Fault *fault);
/* Appends the names of the streams. If `subjects` is set, only of those whose subjects match it. */
bool broker_stream_names(Broker *broker, const char *subjects, Keys *names, Fault *fault);
/* If `subjects` is set, the answer lists the subjects in use that match it. */
jsStreamInfo *broker_stream_info(Broker *broker, const char *stream, const char *subjects,
                                 Fault *fault);
/* Call it only on a stream in which broker_get_last has just found a message. */
natsMsg *broker_get(Broker *broker, const char *stream, uint64_t sequence, Fault *fault);
natsMsg *broker_get_last(Broker *broker, const char *stream, const char *subject, Fault *fault);
/* Appends only if the stream's last message is number `*last`, and then updates `*last`. */
bool broker_append(Broker *broker, const char *subject, const char *bytes, size_t size,
                   uint64_t *last, Fault *fault);
bool broker_purge_before(Broker *broker, const char *stream, uint64_t sequence, Fault *fault);
bool broker_delete_message(Broker *broker, const char *stream, uint64_t sequence, Fault *fault);
