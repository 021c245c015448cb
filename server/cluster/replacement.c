/* Loading a world over another in a cluster.
 *
 * The new world keeps the old one's stream and terms, and stands one position after its end, so
 * every replica is simply behind it. The node that has the request takes the lead, ends its term,
 * and appends the new world as an image. Once the image is whole, the world is replaced: whichever
 * node opens the stream next announces it, and each takes it as it would any image. */
#include "server/cluster/replica.h"
#include "server/runner/host.h"
#include "storage/base/clock.h"
#include "storage/database/saved_landmarks.h"
#include <string.h>
#include <unistd.h>

static const double LEAD_TIMEOUT = 10;
enum { RETRY_MICROSECONDS = 50000 };

struct Replacement {
    Sim *world;
    CreateOptions options;
    bool taken; /* By the replica's thread. Under the cluster's lock. */

    /* When it is over, `done` is posted to `mailbox`. */
    Mailbox *mailbox;
    Task done;
    bool sent;
    StoreInfo info;
    Fault fault;
};

/* On the replica's thread */

/* The tokens are read once the term has ended, so that none is issued or revoked afterwards. */
static bool send_draft(Replica *replica, Store *draft, Replacement *job, Fault *fault)
{
    Store *old = leading_stop_at_head(replica, "another world is being loaded over it", fault)
                     ? store_open(replica->path, STORE_READER, fault)
                     : NULL;
    int64_t term = replacement_term(term_new(replica->cluster));
    char *path = old ? store_finish_successor(old, draft, job->world, term, fault) : NULL;
    store_close(old);
    ReplicaImage image;
    bool sent = path && image_upload(&replica->stream, path, true, &image, fault) &&
                replacement_announce(replica, &image, fault);
    stream_close(&replica->stream);
    free(path);
    return sent;
}

bool replacement_announce(Replica *replica, const ReplicaImage *image, Fault *fault)
{
    uint64_t sequence;
    stream_skip_to(&replica->stream, image->at);
    return stream_append_group(&replica->stream, &(Writer){0}, image->at, &sequence, fault);
}

void replacement_carry_out(Replica *replica)
{
    pthread_mutex_lock(&replica->cluster->lock);
    Replacement *job = atomic_exchange(&replica->replacement, NULL);
    if (job) {
        job->taken = true;
        replica_wake(replica);
    }
    pthread_mutex_unlock(&replica->cluster->lock);
    if (!job)
        return;
    Store *draft = store_draft_replacement(replica->path, job->options, job->world, &job->fault);
    job->sent = draft && store_info(draft, &job->info, &job->fault) &&
                send_draft(replica, draft, job, &job->fault);
    if (draft)
        draft_discard(draft);
    mailbox_post(job->mailbox, &job->done);
}

/* On the request's thread */

/* Offers the job to the replica's thread, which takes it once this node leads. Another job may be
 * there first. */
static bool hand_over(Cluster *cluster, const char *name, Replacement *job)
{
    for (double until = seconds_now() + LEAD_TIMEOUT;; usleep(RETRY_MICROSECONDS)) {
        pthread_mutex_lock(&cluster->lock);
        Replica *replica = cluster_find(cluster, name);
        bool taken = job->taken, over = taken || !replica || seconds_now() >= until;
        if (replica && (!replica->replacement || replica->replacement == job)) {
            replica->replacement = over ? NULL : job;
            replica_wake(replica);
        }
        pthread_mutex_unlock(&cluster->lock);
        if (over)
            return taken;
    }
}

static bool send_world(Cluster *cluster, const char *name, Replacement *job, Reply *refusal)
{
    if (!hand_over(cluster, name, job))
        return problem(refusal, 503, "this node cannot lead the world for now, so it is as it was");
    await_task(job->mailbox, &job->done);
    return job->sent || refuse_for_fault(refusal, &job->fault);
}

static Runner *replace(Cluster *cluster, const char *name, JsonText text, Reply *refusal)
{
    Sim *world = world_from_text(text.at, text.size, (SimOptions){{.logged = true}}, refusal);
    if (!world)
        return NULL;
    Replacement job = {world,
                       {.landmarks = saved_landmarks_find(text)},
                       .mailbox = mailbox_new(),
                       .done.run = note_arrival};
    bool sent = send_world(cluster, name, &job, refusal);
    mailbox_free(job.mailbox);
    sim_close(world);
    Runner *runner = sent ? creation_await_world(cluster, name, refusal) : NULL;
    if (!runner || strcmp(runner_summary(runner).uid, job.info.uid) == 0)
        return runner;
    runner_release(runner);
    refuse_for_lifecycle(refusal, LIFECYCLE_REPLACED);
    return NULL;
}

Runner *cluster_replace(Cluster *cluster, const char *name, JsonText text, Reply *refusal)
{
    Runner *created = cluster_create(cluster, name, text.at, text.size, refusal);
    if (created || refusal->status != 409)
        return created;
    Runner *old; /* Held so that it stays open. */
    Runner *loaded =
        cluster_await(cluster, name, &old, refusal) && cluster_has_room(cluster, refusal)
            ? replace(cluster, name, text, refusal)
            : NULL;
    if (old)
        runner_release(old);
    return loaded;
}
