/* Deleting a cluster's worlds. It needs no leader, so it also works on a world that can have none.
 *
 * A stream that is merely missing gets restored, so a deletion is recorded for good, under the
 * world's number. There are two records: a key in the brokers' bucket, for nodes that were away,
 * and an empty file in each node's folder "deleted", in case the brokers lose theirs. */
#include "server/cluster/replica.h"
#include "server/process/log.h"
#include "storage/base/files.h"
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/* Carries the number of a world that is deleted while the brokers are full. */
#define DELETED_SUBJECT "kith.deleted"

typedef struct {
    char text[32];
} DeletionKey;

static DeletionKey deletion_key(int64_t number)
{
    DeletionKey key;
    snprintf(key.text, sizeof key.text, "deleted.%" PRId64, number);
    return key;
}

/* The caller frees it. */
static char *record_path(const Cluster *cluster, int64_t number)
{
    return path_format("%s/deleted/%" PRId64, cluster->folder, number);
}

bool deletion_is_known(const Cluster *cluster, int64_t number)
{
    char *path = record_path(cluster, number);
    bool known = access(path, F_OK) == 0;
    free(path);
    return known;
}

/* A failure is only logged, since deleting a world must also work on a full disk. */
static void record_locally(const Cluster *cluster, int64_t number)
{
    Fault fault;
    char *path = record_path(cluster, number), *folder = path_folder(path);
    bool recorded = make_folder(folder, &fault);
    int file = recorded ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (recorded)
        recorded = file >= 0 ? close(file) == 0 && sync_file(path, &fault)
                             : fault_from_errno(&fault, "write it");
    if (!recorded)
        log_event(LOG_WARNING, "notice", NULL, "a deletion is not recorded in %s: %s", path,
                  fault.detail);
    free(folder);
    free(path);
}

bool deletion_look_up(Cluster *cluster, int64_t number, bool *deleted, Fault *fault)
{
    KeyValue record;
    if ((*deleted = deletion_is_known(cluster, number)))
        return true;
    if (!bucket_get(cluster->broker, BUCKET_WORLDS, deletion_key(number).text, &record, fault))
        return false;
    if ((*deleted = *record.text))
        record_locally(cluster, number);
    return true;
}

static void on_deletion(natsConnection *connection, natsSubscription *subscription,
                        natsMsg *message, void *context)
{
    (void)connection, (void)subscription;
    if (natsMsg_GetDataLength(message))
        record_locally(context, strtoll(natsMsg_GetData(message), NULL, 10));
    natsMsg_Destroy(message);
}

bool deletion_subscribe(Cluster *cluster, Fault *fault)
{
    return broker_subscribe(cluster->broker, DELETED_SUBJECT, on_deletion, cluster, fault);
}

static bool record_in_bucket(Cluster *cluster, int64_t number, Fault *fault)
{
    return bucket_put(cluster->broker, BUCKET_WORLDS, deletion_key(number).text, "true", fault);
}

/* A stream of the release with rules 1 has the number only in its description, which full brokers
 * may not give. */
static bool is_of_world(WorldStream *listed, int64_t number)
{
    StreamState state;
    if (listed->waking.number)
        return listed->waking.number == number;
    return stream_state(listed, &state, &(Fault){0}) ? state.number == number
                                                     : broker_is_full(listed->broker);
}

bool deletion_remove_streams(const WorldStream *stream, Fault *fault)
{
    Keys names = {0};
    bool removed =
        broker_stream_names(stream->broker, stream_subject(stream, "log", "*").text, &names, fault);
    EACH (char *, name, names) {
        WorldStream listed;
        if (stream_init_named(&listed, stream->broker, *name) &&
            strcmp(listed.world, stream->world) == 0 && is_of_world(&listed, stream->number))
            removed &= stream_delete(&listed, fault);
    }
    keys_free(&names);
    return removed;
}

/* If the brokers are full, the live nodes keep the record until the deletion has made room. */
bool deletion_carry_out(Cluster *cluster, WorldStream *stream, Fault *fault)
{
    /* A refused write makes the brokers elect new leaders, and they delete nothing meanwhile. */
    bool recorded =
        !broker_is_full(cluster->broker) && record_in_bucket(cluster, stream->number, fault);
    bool full = broker_is_full(cluster->broker);
    if (!recorded && !full)
        return false;
    if (full) {
        char number[24];
        snprintf(number, sizeof number, "%" PRId64, stream->number);
        record_locally(cluster, stream->number);
        broker_publish(cluster->broker, DELETED_SUBJECT, number);
    }
    /* Full brokers may delete a stream without answering. If they did not, the nodes try again. */
    if (!deletion_remove_streams(stream, fault) && !full)
        return false;
    if (!shelf_remove(stream, fault) && !full)
        return false;
    if (!recorded)
        record_in_bucket(cluster, stream->number, fault);
    stream_tell(stream, "");
    cluster_tell_keepers(cluster, stream->world);
    return true;
}

/* The number of the world that any live node has a copy of, or 0. */
static int64_t ask_for_number(Cluster *cluster, const char *name)
{
    ReplicaReport report = cluster_own_report(cluster, name, NULL);
    ClusterMemberList members = members_list(cluster->members);
    EACH (const ClusterMember, member, members)
        if (!report.number)
            cluster_ask_report(cluster, member, name, NULL, &report, &(Fault){0});
    vec_free(&members);
    return report.number;
}

/* Full brokers may be unable to describe a stream, and any may have lost it. */
static bool find_number(Cluster *cluster, const char *name, WorldStream *stream, Fault *fault)
{
    Whereabouts found;
    if (shelf_locate(cluster->broker, name, &found, fault))
        fault->kind = FAULT_MISSING;
    stream->number = found.number;
    if (!stream->number && (fault->kind == FAULT_MISSING || broker_is_full(cluster->broker)))
        stream->number = ask_for_number(cluster, name);
    return stream->number;
}

bool cluster_delete(Cluster *cluster, const char *name, Reply *refusal)
{
    WorldStream stream;
    Fault fault = {FAULT_MISSING};
    stream_init(&stream, cluster->broker, name);
    if (!is_world_name(name) || !find_number(cluster, name, &stream, &fault))
        return fault.kind == FAULT_MISSING
                   ? problem(refusal, 404, "the cluster has no world called \"%.100s\"", name)
                   : refuse_for_fault(refusal, &fault);
    if (!deletion_carry_out(cluster, &stream, &fault))
        return refuse_for_fault(refusal, &fault);
    Runner *successor;
    if (cluster_await(cluster, name, &successor, refusal) && successor)
        runner_release(successor);
    reply_free(refusal);
    return true;
}
