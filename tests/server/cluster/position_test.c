/* What a leader shows beside each position. A node that has reached a position tells a client that
 * a later cursor is wrong, so it must by then show all of that position's group. */
#include "server/cluster/replica.h"
#include "server/runner/host.h"
#include "tests/server/cluster/rig.h"

enum { GROUPS = 8 };

typedef struct {
    Runner *runner;
    Fixed least[GROUPS + 1], most[GROUPS + 1]; /* The times shown at each position. */
} Shown;

/* Slowly, so that several rounds share each group. */
static bool publish_slowly(void *context, const Writer *group, ReplicaState *state, Fault *fault)
{
    (void)context, (void)group, (void)state, (void)fault;
    nap(0.1);
    return true;
}

/* With the world's lock held. */
static void note_summary(void *context)
{
    Shown *shown = context;
    const Summary *summary = &shown->runner->summary;
    if (summary->position > GROUPS)
        return;
    if (!shown->least[summary->position])
        shown->least[summary->position] = summary->t;
    shown->most[summary->position] = summary->t;
}

TEST(a_position_is_shown_only_with_all_of_its_group)
{
    write_file("inn.json", INN);
    server_stop(serve("inn.json --data data --speed 100000"));
    Fault fault;
    Store *store = store_open(scratch("data/inn.db"), STORE_OWNER, &fault);
    ck_assert(store && store_join(store, (ReplicaState){1, {1}}, &fault));
    Host *host = host_new(scratch("data"), (HostOptions){{1 << 20}});
    Replica replica = {.runner = host_open_replica(host, "inn", store, (RunnerAlert){0}, &fault),
                       .mailbox = mailbox_new()};
    Shown shown = {replica.runner};
    runner_watch(replica.runner, note_summary, &shown);
    ck_assert(replica_set_role(
        &replica, &(RoleOrder){.kind = ROLE_LEAD, .publisher = {publish_slowly, NULL, 2}}, &fault));
    AWAIT(runner_summary(replica.runner).position > GROUPS);
    runner_retire(replica.runner, LIFECYCLE_WITHDRAWN);
    ck_assert(runner_close(replica.runner, &fault));
    runner_release(replica.runner);
    mailbox_free(replica.mailbox);
    host_free(host);
    Fixed latest = 0;
    for (int position = 1; position <= GROUPS; position++) {
        ck_assert_int_eq(shown.least[position], shown.most[position]);
        latest = shown.most[position] > latest ? shown.most[position] : latest;
    }
    ck_assert_int_gt(latest, 0);
}
