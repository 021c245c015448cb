/* Which nodes keep a world's standing copies, by rendezvous hashing. Each node has a score for each
 * world, and those that score highest are its keepers. So all nodes agree without talking, and a
 * node that comes or goes changes only the worlds for which it scores among the highest. */
#pragma once
#include "server/cluster/members.h"

typedef struct {
    /* The highest first. A node that has just restarted is there twice, under both its ids. */
    ClusterMemberList keepers;
    int rank;   /* How many nodes score higher than `self`. The world's leader should have 0. */
    bool keeps; /* `self` is a keeper. */
} Placement;

uint64_t placement_score(int32_t node, const char *world);
/* Takes the list. If the nodes differ in their --copies, the largest counts. The caller frees
 * `keepers`. */
Placement placement_among(ClusterMemberList nodes, const ClusterMember *self, const char *world);
/* The same, among the nodes that are alive. */
Placement placement_of(Members *members, const char *world);
bool placement_keeps(Members *members, const ClusterMember *member, const char *world);
/* placement_of, with `keepers` left empty. */
Placement placement_of_self(Members *members, const char *world);
