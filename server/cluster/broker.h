/* The connection to NATS, and what is asked of JetStream, in terms of faults. Any thread may call
 * these. Each fails at once while the connection is down, and otherwise within two seconds.
 *
 * Nothing here keeps state in the broker's clients (there are no consumers or watchers), so it
 * goes on working when a broker comes back with less than it had. */
#pragma once
#include "storage/base/fault.h"
#include <nats/nats.h>

typedef struct {
    const char *urls;        /* With commas between. */
    const char *credentials; /* These are files, or NULL. */
    const char *authority;
    const char *certificate, *key;
} BrokerOptions;

typedef struct Broker Broker;

/* A broker that cannot be reached is no failure: it is tried for as long as the node runs. */
Broker *broker_open(const BrokerOptions *options, Fault *fault);
/* Ends the subscriptions, and waits for their handlers. */
void broker_close(Broker *broker);
bool broker_is_connected(Broker *broker);
/* Rises whenever the connection has been made anew. */
uint64_t broker_reconnections(Broker *broker);
/* The most bytes to put in one message. */
size_t broker_message_room(Broker *broker);

/* Messages that are not stored, and may be lost */

/* `handle` runs on a thread of its own, and takes the message. */
bool broker_listen(Broker *broker, const char *subject, natsMsgHandler handle, void *context,
                   Fault *fault);
void broker_tell(Broker *broker, const char *subject, const char *text);
natsMsg *broker_ask(Broker *broker, const char *subject, const char *text, Fault *fault);

/* Streams. The fault is FAULT_MISSING where there is no such stream or message. */

/* With three replicas, or as many as there are brokers. FAULT_EXISTS if another has the name. */
bool broker_add_stream(Broker *broker, jsStreamConfig *config, Fault *fault);
/* Asks for one more replica of a stream that was made while there were fewer brokers. Gives the
 * number that it had, or 0 if that is unknown. */
int broker_widen(Broker *broker, const char *stream);
bool broker_delete_stream(Broker *broker, const char *stream, Fault *fault);
jsStreamNamesList *broker_stream_names(Broker *broker, Fault *fault);
/* It lists the subjects in use that match `subjects`, if that is set. */
jsStreamInfo *broker_stream_info(Broker *broker, const char *stream, const char *subjects,
                                 Fault *fault);
natsMsg *broker_get(Broker *broker, const char *stream, uint64_t sequence, Fault *fault);
natsMsg *broker_get_last(Broker *broker, const char *stream, const char *subject, Fault *fault);
/* Only if the stream's last message is number `*last`, which it moves on. */
bool broker_append(Broker *broker, const char *subject, const char *bytes, size_t size,
                   uint64_t *last, Fault *fault);
bool broker_purge_before(Broker *broker, const char *stream, uint64_t sequence, Fault *fault);
