/* A bucket is a stream, "KV_<name>", with a subject for each key. It is used as a stream, because
 * the key-value calls of libnats may read from a stream replica that is behind, and do not say why
 * a write failed. */
#include "core/base/memory.h"
#include "server/cluster/broker_internal.h"
#include <string.h>

static const struct {
    const char *name;
    int64_t seconds;
} bucket_rows[BUCKET_COUNT] = {
    [BUCKET_NODES] = {"kith_nodes", NODE_SECONDS},
    [BUCKET_WORLDS] = {"kith_worlds", 0},
    [BUCKET_SHELF] = {"kith_shelf", 0},
};

typedef struct {
    char stream[32], subject[160];
} KeyAddress;

static KeyAddress address_of(Bucket bucket, const char *key)
{
    KeyAddress address;
    snprintf(address.stream, sizeof address.stream, "KV_%s", bucket_rows[bucket].name);
    snprintf(address.subject, sizeof address.subject, "$KV.%s.%s", bucket_rows[bucket].name, key);
    return address;
}

/* Succeeds if the bucket exists already. */
static bool make_bucket(Broker *broker, Bucket bucket, Fault *fault)
{
    KeyAddress address = address_of(bucket, ">");
    jsStreamInfo *info = broker_stream_info(broker, address.stream, NULL, fault);
    bool exists = info;
    jsStreamInfo_Destroy(info);
    if (exists || fault->kind != FAULT_MISSING)
        return exists;
    jsStreamConfig config;
    jsStreamConfig_Init(&config);
    config.Name = address.stream;
    config.Subjects = (const char *[]){address.subject};
    config.SubjectsLen = 1;
    config.MaxMsgsPerSubject = 1;
    config.MaxAge = bucket_rows[bucket].seconds * 1000000000;
    config.Discard = js_DiscardNew;
    config.AllowRollup = true;
    config.DenyDelete = bucket != BUCKET_SHELF;
    return broker_add_stream(broker, &config, fault);
}

bool buckets_make(Broker *broker, Fault *fault)
{
    broker->stream_replicas = 0;
    for (Bucket i = 0; i < BUCKET_COUNT; i++)
        if (!make_bucket(broker, i, fault))
            return false;
    broker->has_buckets = true;
    return true;
}

void buckets_add_stream_replicas(Broker *broker)
{
    if (broker->stream_replicas == STREAM_REPLICAS)
        return;
    int fewest = STREAM_REPLICAS;
    for (Bucket i = 0; i < BUCKET_COUNT; i++) {
        int replicas = broker_add_stream_replica(broker, address_of(i, ">").stream);
        fewest = replicas < fewest ? replicas : fewest;
    }
    broker->stream_replicas = fewest;
}

int buckets_stream_replicas(Broker *broker)
{
    return broker->stream_replicas;
}

natsMsg *bucket_get_bytes(Broker *broker, Bucket bucket, const char *key, Fault *fault)
{
    KeyAddress address = address_of(bucket, key);
    return broker_get_last(broker, address.stream, address.subject, fault);
}

bool bucket_get(Broker *broker, Bucket bucket, const char *key, KeyValue *value, Fault *fault)
{
    *value = (KeyValue){0};
    Fault why;
    natsMsg *message = bucket_get_bytes(broker, bucket, key, &why);
    if (!message)
        return why.kind == FAULT_MISSING || fault_set(fault, why.kind, "%s", why.detail);
    if (natsMsg_GetDataLength(message))
        snprintf(value->text, sizeof value->text, "%.*s", natsMsg_GetDataLength(message),
                 natsMsg_GetData(message));
    value->revision = natsMsg_GetSequence(message);
    natsMsg_Destroy(message);
    return true;
}

static bool write_key(Broker *broker, Bucket bucket, const char *key, const char *bytes,
                      size_t size, jsPubOptions options, Fault *fault)
{
    uint64_t revision;
    if (!broker->has_buckets)
        return broker_is_reachable(broker, fault) &&
               fault_set(fault, FAULT_BROKER, "this node has yet to reach JetStream");
    return broker_store(broker, address_of(bucket, key).subject, bytes, size, options, &revision,
                        fault);
}

bool bucket_put_bytes(Broker *broker, Bucket bucket, const char *key, const char *bytes,
                      size_t size, Fault *fault)
{
    return write_key(broker, bucket, key, bytes, size, (jsPubOptions){0}, fault);
}

bool bucket_put(Broker *broker, Bucket bucket, const char *key, const char *text, Fault *fault)
{
    return bucket_put_bytes(broker, bucket, key, text, strlen(text), fault);
}

bool bucket_swap(Broker *broker, Bucket bucket, const char *key, const char *text,
                 uint64_t revision, Fault *fault)
{
    jsPubOptions options = {.ExpectLastSubjectSeq = revision, .ExpectNoMessage = !revision};
    return write_key(broker, bucket, key, text, strlen(text), options, fault);
}

/* Not by a purge of the key's subject: a broker that restarts replays that as a purge of all. */
bool bucket_remove_revision(Broker *broker, Bucket bucket, uint64_t revision, Fault *fault)
{
    return broker_delete_message(broker, address_of(bucket, "").stream, revision, fault);
}

bool bucket_remove(Broker *broker, Bucket bucket, const char *key, Fault *fault)
{
    KeyValue value;
    return bucket_get(broker, bucket, key, &value, fault) &&
           (!value.revision || bucket_remove_revision(broker, bucket, value.revision, fault));
}

bool bucket_keys(Broker *broker, Bucket bucket, const char *prefix, Keys *keys, Fault *fault)
{
    KeyAddress address = address_of(bucket, prefix);
    size_t skipped = strlen(address.subject);
    snprintf(address.subject + skipped, sizeof address.subject - skipped, ">");
    jsStreamInfo *info = broker_stream_info(broker, address.stream, address.subject, fault);
    if (!info)
        return false;
    const jsStreamStateSubjects *subjects = info->State.Subjects;
    for (int i = 0; subjects && i < subjects->Count; i++)
        vec_push(keys, mem_text(subjects->List[i].Subject + skipped));
    jsStreamInfo_Destroy(info);
    return true;
}
