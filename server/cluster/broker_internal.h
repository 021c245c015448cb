/* What broker.c and buckets.c share. */
#pragma once
#include "server/cluster/buckets.h"
#include <pthread.h>
#include <stdatomic.h>

enum { STREAM_REPLICAS = 3 };

struct Broker {
    natsConnection *connection;
    jsCtx *jetstream;
    atomic_bool has_buckets;
    _Atomic double full_until; /* See broker_is_full. */
    atomic_bool clustered;     /* The brokers have said that they are several. */
    VEC(natsSubscription *) subscriptions;
    atomic_bool closing;
    atomic_uint_fast64_t reconnections;
    atomic_int stream_replicas; /* See buckets_stream_replicas. */

    pthread_mutex_t lock;
    pthread_cond_t ended;
    int callers; /* The subscriptions, and the connection, that may still call a handler. */
};

bool broker_succeeded(natsStatus status, jsErrCode code, Fault *fault);
bool broker_is_reachable(Broker *broker, Fault *fault);
/* Stores a message, and gives its sequence number. The fault is FAULT_DISK_FULL or FAULT_BROKER. */
bool broker_store(Broker *broker, const char *subject, const char *bytes, size_t size,
                  jsPubOptions options, uint64_t *sequence, Fault *fault);
