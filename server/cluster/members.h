/* The nodes that are alive. Each keeps a key of its own in a bucket whose keys lapse, and a lease
 * is good for as long as its holder's key is. So one renewal serves all the worlds that a node
 * leads. Any thread may call these. */
#pragma once
#include "server/cluster/buckets.h"
#include "server/runner/runner.h"

typedef struct {
    char id[17];  /* Of one run of one process. */
    int32_t node; /* Of its data folder, which outlasts that. */
    int32_t leads;
    char url[NODE_URL_LIMIT + 1];
} Member;

typedef VEC(Member) MemberList;
typedef struct Members Members;

/* `changed` is called whenever a node has come or gone, or this one has become steady. */
Members *members_new(Broker *broker, const char *folder, const char *url,
                     void (*changed)(void *context), void *context, Fault *fault);
bool members_start(Members *members, Fault *fault);
/* Gives up this node's key, and so all its leases. */
void members_leave(Members *members);
void members_free(Members *members);

/* Only its id, node and URL. */
const Member *members_self(const Members *members);
/* Including this one, as of the last look. The caller frees it. */
MemberList members_list(Members *members);
size_t members_count(Members *members);
/* It asks the broker before it says no, which it does with an empty id. */
bool members_find(Members *members, const char *id, Member *member, Fault *fault);
/* Whether this node has been in touch for so long that all the others that are alive have shown it,
 * even if the broker has only just come back. */
bool members_are_steady(Members *members);

void members_count_lead(Members *members, int change);
/* True if this node leads so many worlds that it should give one to `taker`. */
bool members_pick_taker(Members *members, Member *taker);

/* A positive number of so many random bits, at most 63. */
int64_t random_number(int bits);
