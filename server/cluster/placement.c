#include "server/cluster/placement.h"
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Nodes of different releases must agree on this. */
uint64_t placement_score(int32_t node, const char *world)
{
    return XXH64(world, strlen(world), (uint64_t)node);
}

/* A node of the release with rules 1 keeps no share, and one that has two ids counts once. */
static bool counts(ClusterMemberList nodes, const ClusterMember *node)
{
    for (const ClusterMember *earlier = nodes.at; earlier < node; earlier++)
        if (earlier->copies && earlier->node == node->node)
            return false;
    return node->copies;
}

Placement placement_among(ClusterMemberList nodes, const ClusterMember *member, const char *world)
{
    int copies = member->copies, rank = 0;
    uint64_t score = placement_score(member->node, world);
    EACH (const ClusterMember, node, nodes) {
        copies = node->copies > copies ? node->copies : copies;
        rank += placement_score(node->node, world) > score && counts(nodes, node);
    }
    return (Placement){rank, rank < copies};
}

Placement placement_of_self(Members *members, const char *world)
{
    ClusterMemberList nodes = members_list(members);
    Placement placement = placement_among(nodes, members_self(members), world);
    vec_free(&nodes);
    return placement;
}

static int highest_first(const void *a, const void *b, void *world)
{
    uint64_t first = placement_score(((const ClusterMember *)a)->node, world);
    uint64_t second = placement_score(((const ClusterMember *)b)->node, world);
    return (first < second) - (first > second);
}

ClusterMemberList keepers_among(ClusterMemberList nodes, const char *world)
{
    ClusterMemberList keepers = {0};
    EACH (const ClusterMember, node, nodes)
        if (node->copies && placement_among(nodes, node, world).keeps)
            vec_push(&keepers, *node);
    if (keepers.count)
        qsort_r(keepers.at, keepers.count, sizeof *keepers.at, highest_first, (void *)world);
    return keepers;
}

ClusterMemberList keepers_of(Members *members, const char *world)
{
    ClusterMemberList nodes = members_list(members), keepers = keepers_among(nodes, world);
    vec_free(&nodes);
    return keepers;
}
