/* Whether a replica must be opened. Opening means fetching and loading the world, so two kinds of
 * caller get a cheaper answer: the sweep and other nodes, which only want the copy to be in order,
 * and strangers, who must not be able to fill a node by naming its worlds. */
#include "core/base/memory.h"
#include "server/cluster/replica.h"
#include "server/runner/host.h"
#include <string.h>

bool replica_locate(Replica *replica, Whereabouts *found, Fault *fault)
{
    if (!replica->has_sighting)
        replica->has_sighting =
            shelf_locate(replica->cluster->broker, replica->name, &replica->sighting, fault);
    *found = replica->sighting;
    return replica->has_sighting;
}

/* A copy that nobody has asked for */

static bool is_as_shelved(Replica *replica, const Whereabouts *found)
{
    bool has_pending;
    ReplicaState state = replica_peek(replica->path, &has_pending);
    return state.stream == found->number && position_equal(state.at, found->shelved.image.at) &&
           !has_pending && !replica->diverged &&
           host_copy_state(replica->cluster->host, replica->name) == COPY_DESCRIBED;
}

/* Leaves the fault set if it could not find out. */
static bool needs_work(Replica *replica, Fault *fault)
{
    Cluster *cluster = replica->cluster;
    bool keeps = placement_of_self(cluster->members, replica->name).keeps;
    bool has_copy = host_copy_state(cluster->host, replica->name) != COPY_NONE;
    Whereabouts found;
    if (!has_copy && !keeps)
        return false;
    if (!replica_locate(replica, &found, fault))
        return fault->kind != FAULT_BROKER;
    fault->kind = FAULT_NONE;
    if (!has_copy)
        return found.number;
    if (found.has_stream || !found.number || !is_as_shelved(replica, &found))
        return true;
    if (!keeps)
        closing_drop_copy(replica, found.number, found.groups);
    return false;
}

/* A stranger's token */

typedef enum { TOKEN_UNCHECKED, TOKEN_FOUND, TOKEN_DENIED } TokenVerdict;

/* Only a copy that has all that the brokers have can deny it. */
static TokenVerdict ask_keepers(Replica *replica, const Whereabouts *found, const char *token)
{
    TokenVerdict verdict = TOKEN_UNCHECKED;
    ClusterMemberList keepers = keepers_of(replica->cluster->members, replica->name);
    EACH (const ClusterMember, keeper, keepers) {
        ReplicaReport report;
        if (verdict == TOKEN_UNCHECKED &&
            cluster_ask_report(replica->cluster, keeper, replica->name, token, &report,
                               &(Fault){0}) &&
            report.number == found->number)
            verdict = report.has_token                 ? TOKEN_FOUND
                      : report.groups >= found->groups ? TOKEN_DENIED
                                                       : TOKEN_UNCHECKED;
    }
    vec_free(&keepers);
    return verdict;
}

/* Leaves the fault set if nobody can tell. A keeper then opens the world, which it must fetch in
 * any case. */
static bool may_have_token(Replica *replica, const char *token, Fault *fault)
{
    Cluster *cluster = replica->cluster;
    Whereabouts found;
    if (cluster_own_report(cluster, replica->name, token).has_token)
        return true;
    if (!replica_locate(replica, &found, fault))
        return false;
    fault->kind = FAULT_NONE;
    TokenVerdict verdict = found.number ? ask_keepers(replica, &found, token) : TOKEN_DENIED;
    if (verdict != TOKEN_UNCHECKED)
        return verdict == TOKEN_FOUND;
    if (placement_of_self(cluster->members, replica->name).keeps)
        return true;
    cluster_tell_keepers(cluster, replica->name);
    return fault_set(fault, FAULT_BROKER, "no keeper of it has caught up");
}

/* The waiters */

/* True if one of them needs no token. Otherwise gives one's token, for the caller to free, or NULL.
 */
static bool survey_waiters(Replica *replica, char **token)
{
    bool trusted = false;
    pthread_mutex_lock(&replica->cluster->lock);
    for (const CatchUp *waiter = LIST_FIRST(&replica->waiters); waiter;
         waiter = LIST_NEXT(waiter, link)) {
        trusted |= !waiter->chore && !waiter->token;
        if (waiter->token && waiter->ticket <= replica->reconciliations) {
            free(*token);
            *token = mem_text(waiter->token);
        }
    }
    pthread_mutex_unlock(&replica->cluster->lock);
    return trusted;
}

/* Ends the waits of those with this token, or of the chores if it is NULL. */
static void turn_away(Replica *replica, const char *token, const Fault *fault)
{
    pthread_mutex_lock(&replica->cluster->lock);
    for (CatchUp *waiter = LIST_FIRST(&replica->waiters), *next; waiter; waiter = next) {
        next = LIST_NEXT(waiter, link);
        if (waiter->ticket <= replica->reconciliations &&
            (token ? waiter->token && strcmp(waiter->token, token) == 0 : waiter->chore))
            catch_up_end(waiter, fault->kind ? fault : NULL);
    }
    pthread_mutex_unlock(&replica->cluster->lock);
}

bool opening_is_needed(Replica *replica)
{
    char *token = NULL;
    Fault fault = {0};
    bool needed = replica->runner || replica_is_wanted(replica) || survey_waiters(replica, &token);
    if (!needed && token && !(needed = may_have_token(replica, token, &fault)))
        turn_away(replica, token, &fault);
    free(token);
    fault.kind = FAULT_NONE;
    if (needed || needs_work(replica, &fault))
        return true;
    turn_away(replica, NULL, &fault);
    if (fault.kind)
        sweep_retry(replica->cluster, replica->name);
    return false;
}
