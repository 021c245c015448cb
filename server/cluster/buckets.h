/* The broker's key-value buckets. They fail as the calls of broker.h do. */
#pragma once
#include "server/cluster/broker.h"

typedef enum {
    BUCKET_NODES, /* A key expires unless it is put again within NODE_SECONDS. */
    BUCKET_WORLDS,
    BUCKET_COUNT,
} Bucket;

enum { NODE_SECONDS = 4 };

typedef struct {
    char text[400]; /* Empty if the key has no value. */
    uint64_t revision;
} KeyValue;

typedef VEC(char *) Keys;

/* Makes the buckets that are missing. Only one thread may call it. Writes fail until it has
 * succeeded once. */
bool buckets_make(Broker *broker, Fault *fault);
/* Brings each bucket up to three stream replicas; call it often. A bucket gets only two if it is
 * made before all the brokers have met, and then the loss of either stops the cluster. Does nothing
 * once there are three. */
void buckets_add_stream_replicas(Broker *broker);
/* The fewest stream replicas that a bucket was last seen with. Any stream can have that many. */
int buckets_stream_replicas(Broker *broker);
bool bucket_get(Broker *broker, Bucket bucket, const char *key, KeyValue *value, Fault *fault);
bool bucket_put(Broker *broker, Bucket bucket, const char *key, const char *text, Fault *fault);
/* Writes only if the key is still at `revision`. If two writers race, nats-server 2.9 may accept
 * both. */
bool bucket_swap(Broker *broker, Bucket bucket, const char *key, const char *text,
                 uint64_t revision, Fault *fault);
/* Appends the bucket's keys to `keys`. The caller frees each. */
bool bucket_keys(Broker *broker, Bucket bucket, Keys *keys, Fault *fault);
