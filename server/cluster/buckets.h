/* The broker's key-value buckets. They fail as the calls of broker.h do. */
#pragma once
#include "server/cluster/broker.h"

typedef enum {
    BUCKET_NODES, /* A key expires unless it is put again within NODE_SECONDS. */
    BUCKET_WORLDS,
    BUCKET_SHELF,
    BUCKET_COUNT,
} Bucket;

enum { NODE_SECONDS = 4 };

typedef struct {
    char text[400]; /* Empty if the key has no value. */
    uint64_t revision;
} KeyValue;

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
 * both, unless the revision is 0, which means that the key has no value. */
bool bucket_swap(Broker *broker, Bucket bucket, const char *key, const char *text,
                 uint64_t revision, Fault *fault);
/* For values that are not short texts. The fault is FAULT_MISSING if the key has none. */
natsMsg *bucket_get_bytes(Broker *broker, Bucket bucket, const char *key, Fault *fault);
bool bucket_put_bytes(Broker *broker, Bucket bucket, const char *key, const char *bytes,
                      size_t size, Fault *fault);
/* Only on the shelf. It needs no room, and succeeds if the key has no value. */
bool bucket_remove(Broker *broker, Bucket bucket, const char *key, Fault *fault);
/* The same, for whichever key is at this revision. It fails if none is. */
bool bucket_remove_revision(Broker *broker, Bucket bucket, uint64_t revision, Fault *fault);
/* Appends to `keys` what follows `prefix` in each key that has it. The prefix is empty, or ends
 * with a dot. The broker gives at most 100,000. */
bool bucket_keys(Broker *broker, Bucket bucket, const char *prefix, Keys *keys, Fault *fault);
