/* Which nodes keep a world's standing copies, by rendezvous hashing. Each node has a score for each
 * world, and those that score highest are its keepers. So all nodes agree without talking, and a
 * node that comes or goes changes only the worlds for which it scores among the highest.
 *
 * If the nodes differ in their --copies, the largest counts. */
#pragma once
#include "server/cluster/members.h"

/* Where one node stands for a world. */
typedef struct {
    int rank; /* How many nodes score higher. The world's leader should have 0. */
    bool keeps;
} Placement;

uint64_t placement_score(int32_t node, const char *world);
Placement placement_among(ClusterMemberList nodes, const ClusterMember *member, const char *world);
/* This node's, among those that are alive. */
Placement placement_of_self(Members *members, const char *world);

/* The highest first. A node that has just restarted is there twice, under both its ids. The caller
 * frees the list. */
ClusterMemberList keepers_among(ClusterMemberList nodes, const char *world);
/* The same, among the nodes that are alive. */
ClusterMemberList keepers_of(Members *members, const char *world);
