/* A cluster of rules 1 is upgraded. The test plays its last leader, with a released file and the
 * linked engine. A build without that engine is held to what it promises then. */
#include "server/cluster/image.h"
#include "storage/journal/journal.h"
#include "storage/replay/resume.h"
#include "tests/server/cluster/rig.h"
#include <signal.h>
#include <sqlite3.h>

#define WORLD "/v1/worlds/inn"
#define FIXTURES "tests/storage/upgrade/fixtures/rules-1-formats-1-1-1/"
#define STREAM_TAG "77"

enum { OLD_RULES = 1, STREAM_NUMBER = 77, OLD_TERM = 5 };
/* Where the released file stands. Each of the old leader's commits adds an input and an hour. */
enum { FIRST_MINUTE = 1470, FIRST_INPUTS = 3 };

typedef struct {
    Rig *rig;
    WorldStream stream;
    Store *store;
    Sim *world;
    Journal *journal;
    bool dies; /* At its next commit, between its own disk and the stream. */
} OldLeader;

static void change_file(const char *file, const char *statement)
{
    sqlite3 *db;
    ck_assert_int_eq(sqlite3_open(scratch(file), &db), SQLITE_OK);
    ck_assert_int_eq(sqlite3_exec(db, statement, NULL, NULL, NULL), SQLITE_OK);
    ck_assert_int_gt(sqlite3_changes(db), 0);
    sqlite3_close(db);
}

/* Gives node n the old leader's file as it stands, as a crash would leave it. */
static void leave_replica(int n)
{
    output_of("mkdir -p node%d; cp old/inn.db node%d; cp old/inn.db-wal node%d || true", n, n, n);
}

static bool publish(void *context, const Writer *group, ReplicaState *state, Fault *fault)
{
    OldLeader *old = context;
    uint64_t sequence = 0;
    if (old->dies) {
        leave_replica(0);
        return fault_set(fault, FAULT_BROKER, "it died");
    }
    bool published = stream_append_group(&old->stream, group, state->at, &sequence, fault);
    state->message = (int64_t)sequence;
    return published;
}

static void old_leader_free(void *context)
{
    OldLeader *old = context;
    if (old->journal)
        journal_close(old->journal, &(Fault){0});
    sim_close(old->world);
    store_close(old->store);
    free(old);
}

/* The release tags a stream with the world's number alone. */
static void make_released_stream(Broker *broker)
{
    jsStreamConfig config;
    jsStreamConfig_Init(&config);
    config.Name = "kith-inn";
    config.Description = STREAM_TAG;
    config.Subjects = (const char *[]){"kith.log.inn." STREAM_TAG, "kith.chunk.inn." STREAM_TAG,
                                       "kith.image.inn." STREAM_TAG};
    config.SubjectsLen = 3;
    config.Discard = js_DiscardNew;
    config.DenyDelete = true;
    config.RePublish = &(jsRePublish){"kith.log.inn." STREAM_TAG, "kith.live.inn." STREAM_TAG};
    AWAIT(broker_add_stream(broker, &config, &(Fault){0}));
}

/* A stream with an image of the released file, which no node has yet. */
static OldLeader *old_stream(void)
{
    Rig *rig = rig_new(1);
    broker_start(rig, 0);
    OldLeader *old = at_test_end(old_leader_free, calloc(1, sizeof *old));
    old->rig = rig;
    output_of("mkdir old; cp %s old/inn.db", project_file(FIXTURES "stopped.db"));
    Fault fault = {0};
    ReplicaState state = {STREAM_NUMBER, {OLD_TERM, 1}};
    old->store = store_open(scratch("old/inn.db"), STORE_OWNER, &fault);
    ck_assert_msg(old->store && store_join(old->store, state, &fault), "%s", fault.detail);

    stream_init(&old->stream, rig_broker(rig), "inn");
    stream_aim(&old->stream, (Waking){STREAM_NUMBER});
    old->stream.number = STREAM_NUMBER;
    old->stream.rules = OLD_RULES;
    make_released_stream(rig_broker(rig));
    stream_open(&old->stream, &(StreamState){STREAM_NUMBER, {STREAM_TAG}}, state.at);
    ReplicaImage image;
    uint64_t sequence;
    ck_assert_msg(image_upload(&old->stream, scratch("old/inn.db"), true, &image, &fault) &&
                      stream_append_group(&old->stream, &(Writer){0}, state.at, &sequence, &fault),
                  "%s", fault.detail);
    return old;
}

static void assert_lacks_engine(Rig *rig, int n)
{
    const Served *node = node_start(rig, n);
    AWAIT(strstr(http(node, "GET " WORLD, NULL).body, "was built without that engine"));
    expect(503, node, "GET " WORLD, NULL);
}

/* NULL in a build without the engine, once it has been seen to refuse the world. */
static OldLeader *old_leader(void)
{
    OldLeader *old = old_stream();
    if (!engine_for(OLD_RULES)) {
        assert_lacks_engine(old->rig, 0);
        return NULL;
    }
    Fault fault = {0};
    old->world = store_resume(old->store, (SimOptions){0}, &fault);
    ck_assert_msg(old->world, "%s", fault.detail);
    ck_assert_int_eq(old->world->engine->rules, OLD_RULES);
    old->journal = journal_open(old->store, NULL, NULL, NULL, &fault);
    journal_lead(old->journal, (Publisher){publish, old, OLD_TERM});
    return old;
}

/* True if it is acknowledged. */
static bool commit(OldLeader *old)
{
    Recorder recorder = journal_recorder(old->journal);
    ck_assert_int_eq(recorded_input(recorder, old->world, NULL, "log", "{\"kind\":\"old\"}"),
                     KITH_OK);
    recorded_advance(recorder, old->world, old->world->status.now + DAY / 24, 0);
    return journal_wait(old->journal, journal_submit(old->journal, old->world, 0), &(Fault){0});
}

static const char *old_hash(OldLeader *old)
{
    return text_of("%016llx", (unsigned long long)sim_hash(old->world));
}

/* The node has one epoch, after so many of the old leader's commits, and the same past as the old
 * leader. */
static void assert_upgraded(OldLeader *old, int n, int commits)
{
    Rig *rig = old->rig;
    int minute = FIRST_MINUTE + 60 * commits;
    json_t *summary = fresh(rig, rig->nodes[n], "inn");
    assert_near(number_at(summary, "rules"), KITH_RULES);
    ck_assert_str_eq(text_at(summary, "uid"),
                     text_at(file_json(project_file(FIXTURES "summary.json")), "uid"));
    ck_assert_str_eq(output_of("curl -sf %s" WORLD "/snapshots |"
                               " jq -c '.snapshots[] | select(.epoch) | [.t, .inputs, .rules]'",
                               rig->nodes[n]->url),
                     text_of("[%d,%d,%d]\n", minute, FIRST_INPUTS + commits, KITH_RULES));
    if (old->world->status.inputs == FIRST_INPUTS + commits)
        ck_assert_str_eq(text_at(fetch(rig->nodes[n], WORLD "/looks/hash?at=%d", minute), "result"),
                         old_hash(old));
    output_of("set -e; kith verify inn --data node%d; kith replay %s --events then.events;"
              "curl -sf %s" WORLD "/log | kith replay - --events now.events;"
              "cmp -n $(wc -c <then.events) then.events now.events",
              n, project_file(FIXTURES "log.jsonl"), rig->nodes[n]->url);
}

/* The world lives through a midnight and takes an input, alike on every node that is running. */
static void assert_goes_on(OldLeader *old, int commits)
{
    Rig *rig = old->rig;
    const Served *leader = rig->nodes[await_leader(rig, "inn")];
    insist(200, rig, leader, "POST " WORLD "/advance\nIdempotency-Key: day", "{'minutes': 1440}");
    ck_assert_int_eq(note(rig, leader, "inn", 1), FIRST_INPUTS + commits + 1);
    ck_assert_int_eq(assert_one_world(rig, "inn"), FIRST_INPUTS + commits + 1);
    for (int n = 0; n < NODES_LIMIT; n++)
        if (rig->nodes[n] && rig->nodes[n]->pid)
            assert_upgraded(old, n, commits);
}

TEST(nodes_that_were_stopped_cleanly_share_one_epoch)
{
    OldLeader *old = old_leader();
    if (!old)
        return;
    leave_replica(0);
    leave_replica(1);
    node_start(old->rig, 0);
    node_start(old->rig, 1);
    assert_goes_on(old, 0);
}

TEST(a_released_stream_is_given_up_when_its_world_first_falls_asleep)
{
    OldLeader *old = old_leader();
    if (!old)
        return;
    Rig *rig = old->rig;
    ck_assert(commit(old));
    rig->node_options = "--close-after 0";
    insist(200, rig, node_start(rig, 0), "PUT " WORLD "/clock", "{'speed': 0}");
    AWAIT(!has_stream(rig, "inn"));
    server_kill(rig->nodes[0]);
    ck_assert_int_eq(note(rig, node_start(rig, 1), "inn", 1), FIRST_INPUTS + 2);
    ck_assert(!commit(old));
}

TEST(a_change_that_is_held_across_the_epoch_is_never_told_that_the_world_is_unknown)
{
    OldLeader *old = old_leader();
    if (!old)
        return;
    Rig *rig = old->rig;
    leave_replica(0);
    rig->headers = "\nKith-Fresh: true";
    ck_assert_int_eq(note(rig, node_start(rig, 0), "inn", 1), FIRST_INPUTS + 1);
    assert_near(number_at(fetch(rig->nodes[0], WORLD), "rules"), KITH_RULES);
    assert_near(metric(rig->nodes[0], "kith_unreadable_worlds"), 0);
}

TEST(nodes_that_are_behind_or_new_first_catch_up_under_the_old_rules)
{
    OldLeader *old = old_leader();
    if (!old)
        return;
    leave_replica(0);
    ck_assert(commit(old));
    leave_replica(1);
    ck_assert(commit(old));
    for (int n = 0; n < 3; n++)
        node_start(old->rig, n);
    assert_goes_on(old, 2);
}

TEST(a_node_that_returns_late_reads_through_the_epoch_and_a_new_one_starts_after_it)
{
    OldLeader *old = old_leader();
    if (!old)
        return;
    leave_replica(1);
    ck_assert(commit(old));
    node_start(old->rig, 0);
    await_leader(old->rig, "inn");
    ReplicaImage image;
    AWAIT(image_find(&old->stream, &image, &(Fault){0}) && image.rules == KITH_RULES);
    node_start(old->rig, 1);
    node_start(old->rig, 2);
    assert_goes_on(old, 1);
}

static OldLeader *old_leader_killed_with_a_pending_group(void)
{
    OldLeader *old = old_leader();
    if (!old)
        return NULL;
    ck_assert(commit(old));
    leave_replica(1);
    old->dies = true;
    ck_assert(!commit(old));
    return old;
}

TEST(a_pending_group_comes_before_the_epoch_if_its_leader_is_back_in_time)
{
    OldLeader *old = old_leader_killed_with_a_pending_group();
    if (!old)
        return;
    node_start(old->rig, 0);
    node_start(old->rig, 1);
    assert_goes_on(old, 2);
}

TEST(a_pending_group_is_kept_in_the_trash_if_the_epoch_has_begun)
{
    OldLeader *old = old_leader_killed_with_a_pending_group();
    if (!old)
        return;
    node_start(old->rig, 1);
    await_leader(old->rig, "inn");
    node_start(old->rig, 0);
    assert_goes_on(old, 1);
    assert_contains(output_of("cat node0/trash/inn.*.jsonl"), "{\"kind\":\"old\"");
}

TEST(an_old_leader_that_is_left_running_cannot_commit_after_the_epoch)
{
    OldLeader *old = old_leader();
    if (!old)
        return;
    ck_assert(commit(old));
    node_start(old->rig, 0);
    await_leader(old->rig, "inn");
    ck_assert(!commit(old));
    /* A node of any release refuses a stream whose last entry has newer rules than its own. */
    StreamEntry head;
    ck_assert(stream_head(&old->stream, &head, &(Fault){0}));
    ck_assert_int_eq(head.rules, KITH_RULES);
    assert_goes_on(old, 1);
}

TEST(a_replica_that_converts_to_another_hash_is_not_served)
{
    OldLeader *old = old_leader();
    if (!old)
        return;
    ck_assert(commit(old));
    leave_replica(1);
    change_file("node1/inn.db",
                "UPDATE inputs SET args = replace(args, 'old', 'odd') WHERE seq = 4");
    node_start(old->rig, 0);
    await_leader(old->rig, "inn");
    const Served *wrong = node_start(old->rig, 1);
    AWAIT(strstr(http(wrong, "GET " WORLD, NULL).body, "at t = 1530 it has another hash"));
    output_of("rm node1/inn.db*");
    assert_goes_on(old, 1);
}

/* Node 0 begins an epoch after one commit, and stops. The broker then loses the epoch. */
static OldLeader *old_leader_after_a_lost_epoch(void)
{
    OldLeader *old = old_leader();
    if (!old)
        return NULL;
    Rig *rig = old->rig;
    ck_assert(commit(old));
    finish(&rig->brokers[0], SIGTERM);
    output_of("cp -r nats0 nats0-before");
    broker_start(rig, 0);
    node_start(rig, 0);
    await_leader(rig, "inn");
    server_stop(rig->nodes[0]);
    finish(&rig->brokers[0], SIGTERM);
    output_of("rm -r nats0; mv nats0-before nats0");
    broker_start(rig, 0);
    AWAIT(stream_state(&old->stream, &(StreamState){0}, &(Fault){0}));
    return old;
}

TEST(an_epoch_that_is_lost_and_begun_again_at_the_same_moment_loses_nothing)
{
    OldLeader *old = old_leader_after_a_lost_epoch();
    if (!old)
        return;
    node_start(old->rig, 1);
    await_leader(old->rig, "inn");
    node_start(old->rig, 0);
    assert_goes_on(old, 1);
    ck_assert(!has_logged("history_lost"));
}

TEST(histories_whose_epochs_differ_have_parted)
{
    OldLeader *old = old_leader_after_a_lost_epoch();
    if (!old)
        return;
    ck_assert(commit(old));
    node_start(old->rig, 1);
    await_leader(old->rig, "inn");
    node_start(old->rig, 0);
    AWAIT(has_logged("\"forked\""));
    ck_assert_int_eq(assert_one_world(old->rig, "inn"), FIRST_INPUTS + 2);
    ck_assert(file_exists("node0/trash/inn.db"));
}

TEST(a_node_that_lacks_the_engine_keeps_its_replica_and_names_the_cure)
{
    OldLeader *old = old_stream();
    leave_replica(1);
    change_file("node1/inn.db", "UPDATE world SET rules = 0"); /* No build has this engine. */
    output_of("cp node1/inn.db before.db");
    assert_lacks_engine(old->rig, 1);
    server_stop(old->rig->nodes[1]);
    output_of("cmp node1/inn.db before.db");
}
