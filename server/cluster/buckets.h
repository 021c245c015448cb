/* The broker's key-value buckets. They fail as the calls of broker.h do. */
#pragma once
#include "server/cluster/broker.h"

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
