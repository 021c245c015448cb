/* What broker.c and buckets.c share. */
#pragma once
#include "server/cluster/buckets.h"
#include <jansson.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

enum { STREAM_REPLICAS = 3 };

struct Broker {
    natsConnection *connection;
    jsCtx *jetstream;
    atomic_bool has_buckets;
    _Atomic double full_until; /* See broker_is_full. */
    VEC(natsSubscription *) subscriptions;
    atomic_bool closing;
    atomic_uint_fast64_t reconnections;
    atomic_int stream_replicas; /* See buckets_stream_replicas. */
    sem_t ended;                /* Posted as each subscription ends, and the connection. */

    pthread_mutex_t lock;
    json_t *seen; /* See has_messages. */
};

bool broker_succeeded(natsStatus status, jsErrCode code, Fault *fault);
bool broker_is_reachable(Broker *broker, Fault *fault);
/* Stores a message, and gives its sequence number. The fault is FAULT_DISK_FULL or FAULT_BROKER. */
bool broker_store(Broker *broker, const char *subject, const char *bytes, size_t size,
                  jsPubOptions options, uint64_t *sequence, Fault *fault);
