/* The connection to NATS, and what is asked of JetStream, in terms of faults. Any thread may call
 * these. Each fails at once while the connection is down, and otherwise within two seconds.
 *
 * Nothing here keeps state in the broker's clients (there are no consumers or watchers), so it
 * goes on working when a broker comes back with less than it had. */
#pragma once
#include "storage/fault.h"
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

/* Key-value buckets */

typedef enum {
    BUCKET_NODES, /* A key lapses unless it is put again within NODE_SECONDS. */
    BUCKET_WORLDS,
    BUCKET_COUNT,
} Bucket;

enum { NODE_SECONDS = 4 };

typedef struct {
    char text[400]; /* Empty if the key has none. */
    uint64_t revision;
} KeyValue;

typedef VEC(char *) Keys;

/* Makes those that are missing. Only one thread may call it, and the rest fail until one has. */
bool buckets_make(Broker *broker, Fault *fault);
/* To be called often. Brokers that start together may not all have met when a bucket is made, and
 * with two replicas the loss of either stops the cluster. It asks nothing once there are three. */
void buckets_widen(Broker *broker);
/* The fewest that buckets_widen found, and so the number that any stream can have. */
int buckets_replicas(Broker *broker);
bool bucket_get(Broker *broker, Bucket bucket, const char *key, KeyValue *value, Fault *fault);
bool bucket_put(Broker *broker, Bucket bucket, const char *key, const char *text, Fault *fault);
/* Only if the key is still at `revision`. Of two that race, nats-server 2.9 may let both pass. */
bool bucket_swap(Broker *broker, Bucket bucket, const char *key, const char *text,
                 uint64_t revision, Fault *fault);
/* Adds to the list. The caller frees each. */
bool bucket_keys(Broker *broker, Bucket bucket, Keys *keys, Fault *fault);
