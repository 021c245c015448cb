/* The cluster's members: the nodes that are alive. Each node's heartbeat renews its key in a bucket
 * whose keys expire. A lease is valid while its holder's key exists, so one heartbeat renews the
 * leases of all the worlds that a node leads. Any thread may call these. */
#pragma once
#include "server/cluster/buckets.h"
#include "server/runner/runner.h"

typedef struct {
    char id[17];    /* Names the process. It changes at each start. */
    int32_t node;   /* Names the data folder, so it survives a restart. */
    int32_t copies; /* Its --copies. 0 for a node of the release with rules 1, which has no such. */
    char url[NODE_URL_LIMIT + 1];
} ClusterMember;

typedef VEC(ClusterMember) ClusterMemberList;
typedef struct Members Members;

/* `changed` is called whenever a node has come or gone, members_are_stable has changed, or
 * the buckets have gained a stream replica. */
Members *members_new(Broker *broker, const char *folder, const char *url, int copies,
                     void (*changed)(void *context), void *context, Fault *fault);
bool members_start(Members *members, Fault *fault);
/* Gives up this node's key, and so all its leases. */
void members_leave(Members *members);
void members_free(Members *members);

const ClusterMember *members_self(const Members *members);
/* All members, this node included, as of the last heartbeat. The caller frees the list. */
ClusterMemberList members_list(Members *members);
size_t members_count(Members *members);
bool members_have_url(Members *members, const char *url);
/* Finds a live node, asking the broker if the last heartbeat did not list it. `member->id` is left
 * empty if there is none. */
bool members_find(Members *members, const char *id, ClusterMember *member, Fault *fault);
/* Whether the list can be trusted: this node has been in contact with the broker for long enough
 * that every other live node has sent a heartbeat too. */
bool members_are_stable(Members *members);

/* A positive random number of at most 63 `bits`. */
int64_t random_number(int bits);
