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

static int highest_first(const void *a, const void *b, void *world)
{
    uint64_t first = placement_score(((const ClusterMember *)a)->node, world);
    uint64_t second = placement_score(((const ClusterMember *)b)->node, world);
    return (first < second) - (first > second);
}

Placement placement_among(ClusterMemberList nodes, const ClusterMember *self, const char *world)
{
    int copies = self->copies;
    EACH (const ClusterMember, node, nodes)
        copies = node->copies > copies ? node->copies : copies;
    if (nodes.count)
        qsort_r(nodes.at, nodes.count, sizeof *nodes.at, highest_first, (void *)world);
    Placement placement = {0};
    uint64_t own_score = placement_score(self->node, world);
    int place = 0;
    int32_t previous = 0;
    EACH (const ClusterMember, node, nodes) {
        if (!node->copies)
            continue;
        if (node->node != previous) {
            place++;
            placement.rank += placement_score(node->node, world) > own_score;
        }
        previous = node->node;
        if (place <= copies)
            vec_push(&placement.keepers, *node);
    }
    placement.keeps = placement.rank < copies;
    vec_free(&nodes);
    return placement;
}

Placement placement_of(Members *members, const char *world)
{
    return placement_among(members_list(members), members_self(members), world);
}

Placement placement_of_self(Members *members, const char *world)
{
    Placement placement = placement_of(members, world);
    vec_free(&placement.keepers);
    return placement;
}

bool placement_keeps(Members *members, const ClusterMember *member, const char *world)
{
    Placement placement = placement_among(members_list(members), member, world);
    vec_free(&placement.keepers);
    return placement.keeps;
}
