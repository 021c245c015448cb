/* One short life of a stored world, with its creation, inputs, a snapshot, checkpoints and a
 * restart, is lived again for each operation of the disk that it takes. Whatever is left by a fault
 * or a power cut there must hold every input that was acknowledged, and none that was refused.
 * KITH_SEEDS=n picks other sectors to lose. */
#include "storage/base/files.h"
#include "storage/database/sql.h"
#include "storage/journal/journal.h"
#include "storage/replay/resume.h"
#include "storage/replay/verify.h"
#include "tests/storage/faults_study/disk.h"
#include "tests/support/process.h"
#include <stdlib.h>
#include <unistd.h>

enum { INPUTS = 5, SNAPSHOT_AFTER = 1, RESTART_AFTER = 2, CHECKPOINT_PAGES = 9 };

typedef enum { UNSENT, IN_FLIGHT, ACKNOWLEDGED, REFUSED } Told;

/* What the client has been told. */
typedef struct {
    Told creation, inputs[INPUTS];
} Promises;

typedef struct {
    Promises promises;
    double chance;
    int operation;
} Remains;

static struct {
    DiskPlan plan;
    const char *path, *folder;
    Store *store;
    Journal *journal;
    Sim *world;
    Promises promises;
    VEC(Remains) remains;
    Stream luck;
    int refusals;
} life;

/* What is left */

static int operations_so_far(void)
{
    return disk_count(OPERATION_WRITE) + disk_count(OPERATION_SYNC) +
           disk_count(OPERATION_TRUNCATE);
}

static void remains_path(char path[512], uint32_t index)
{
    snprintf(path, 512, "%s/remains-%u.db", life.folder, index);
}

static void cut_power(double chance)
{
    char path[512];
    remains_path(path, life.remains.count);
    disk_copy_after_cut(life.path, path, chance, &life.luck);
    vec_push(&life.remains, (Remains){life.promises, chance, operations_so_far()});
}

static void cut_power_each_way(void)
{
    cut_power(0);
    cut_power(1);
    /* A disk that goes on failing cannot be made to forget what it may have kept. */
    if (!life.plan.lasting)
        cut_power(draw_chance(&life.luck, 0.5) ? 0.5 : 0.95);
}

static void assert_kept(Told told, bool present, const char *what, const char *where)
{
    ck_assert_msg(present || told != ACKNOWLEDGED, "%s: %s is lost", where, what);
    ck_assert_msg(!present || told == ACKNOWLEDGED || told == IN_FLIGHT, "%s: %s appears", where,
                  what);
}

static void examine(const char *path, const Remains *remains)
{
    const char *where = text_of("failing operation %d, cut after %d with chance %g",
                                life.plan.fail_at, remains->operation, remains->chance);
    bool exists = access(path, F_OK) == 0;
    assert_kept(remains->promises.creation, exists, "the world", where);
    if (!exists)
        return;
    Fault fault = {0};
    VerifyReport verified;
    Store *store = store_open(path, STORE_OWNER, &fault);
    Sim *world = store ? store_resume(store, (SimOptions){0}, &fault) : NULL;
    ck_assert_msg(world && store_verify(store, (VerifyOptions){0}, &verified, &fault), "%s: %s",
                  where, fault.detail);
    ck_assert_msg(!verified.bad_snapshots, "%s: a snapshot is bad", where);
    for (int i = 0; i < INPUTS; i++) {
        const char *fact = text_of("fact:input%d", i);
        sim_look(world, NULL, "eval", dumped(parsed("{'expr': '%s'}", fact)));
        assert_kept(remains->promises.inputs[i], *sim_result(world).at == 't', fact, where);
    }
    sim_close(world);
    store_close(store);
    database_remove(path);
}

/* The life. It does what a server does, and the disk is mended once a refusal has been seen. */

static void tell(Told *told, bool succeeded, const Fault *fault)
{
    *told = succeeded ? ACKNOWLEDGED : REFUSED;
    if (succeeded)
        return;
    ck_assert_msg(disk_failures() && (fault->kind == FAULT_IO || fault->kind == FAULT_DISK_FULL),
                  "operation %d: %s", life.plan.fail_at, fault->detail);
    life.refusals++;
    cut_power_each_way();
    disk_mend();
}

static bool try_to_begin(Fault *fault)
{
    if (!life.store && !(life.store = store_open(life.path, STORE_OWNER, fault)))
        return false;
    /* So that a short life has checkpoints, and a log that is reused and cut back. */
    sqlite3_wal_autocheckpoint(life.store->db, CHECKPOINT_PAGES);
    sqlite3_exec(life.store->db, "PRAGMA journal_size_limit = 0", NULL, NULL, NULL);
    if (!life.world && !(life.world = store_resume(life.store, (SimOptions){0}, fault)))
        return false;
    return (life.journal = journal_open(life.store, NULL, NULL, NULL, fault));
}

static void begin(void)
{
    Fault fault = {0};
    if (try_to_begin(&fault))
        return;
    disk_mend();
    ck_assert_msg(try_to_begin(&fault), "operation %d: %s", life.plan.fail_at, fault.detail);
}

static void create(void)
{
    while (!life.store) {
        const char *text = dumped(parsed("{'start': 1000, 'people': [{'id': 'ann'}]}"));
        sim_close(life.world);
        life.world = sim_open(PRESENT_ENGINE, (JsonText){text, strlen(text)},
                              (SimOptions){{.logged = true}}, &(Errors){0});
        Fault fault = {0};
        life.promises.creation = IN_FLIGHT;
        life.store = store_create(life.path, (CreateOptions){0}, life.world, &fault);
        tell(&life.promises.creation, life.store, &fault);
    }
}

static void end(bool cleanly)
{
    Fault fault;
    if (journal_close(life.journal, &fault) && cleanly)
        store_final_snapshot(life.store, life.world, &fault);
    sim_close(life.world);
    life.world = NULL;
    if (cleanly) {
        store_close(life.store);
        life.store = NULL;
    }
}

static void send_input(int number)
{
    Recorder recorder = journal_recorder(life.journal);
    Fault fault = {0};
    recorded_advance(recorder, life.world, life.world->status.now + 10 * HOUR, 0);
    const char *args = dumped(parsed("{'key': 'input%d', 'value': true}", number));
    ck_assert_int_eq(recorded_input(recorder, life.world, NULL, "fact", args), KITH_OK);
    life.promises.inputs[number] = IN_FLIGHT;
    bool confirmed =
        journal_wait(life.journal, journal_submit(life.journal, life.world, 0), &fault);
    tell(&life.promises.inputs[number], confirmed, &fault);
    if (!confirmed) {
        end(false);
        begin();
    }
}

static void live(DiskPlan plan)
{
    const char *seed = getenv("KITH_SEEDS");
    life.luck = stream_open(seed ? strtoull(seed, NULL, 10) : 1, (uint64_t)plan.fail_at);
    life.plan = plan;
    life.promises = (Promises){0};
    life.folder = scratch("");
    life.path = scratch("world.db");
    disk_begin(plan);
    create();
    begin();
    for (int i = 0; i < INPUTS; i++) {
        send_input(i);
        if (i == SNAPSHOT_AFTER && journal_snapshot(life.journal, life.world, false))
            while (journal_status(life.journal).snapshotting)
                usleep(100);
        if (i == RESTART_AFTER) {
            end(true);
            begin();
        }
    }
    end(true);
    cut_power(0);
}

static void examine_all(void)
{
    disk_begin((DiskPlan){0});
    examine(life.path, &(Remains){life.promises, 1});
    for (uint32_t i = 0; i < life.remains.count; i++) {
        char path[512];
        remains_path(path, i);
        disk_begin((DiskPlan){0});
        examine(path, &life.remains.at[i]);
    }
    vec_free(&life.remains);
}

static void fail_each_in_turn(DiskPlan plan)
{
    live((DiskPlan){0});
    int operations = operations_so_far();
    ck_assert_int_eq(life.refusals, 0);
    examine_all();
    for (plan.fail_at = 1; plan.fail_at <= operations; plan.fail_at++) {
        live(plan);
        ck_assert_int_gt(disk_failures(), 0);
        examine_all();
    }
    ck_assert_int_gt(life.refusals, operations / 4);
    printf("%d operations failed in turn, with %d refusals\n", operations, life.refusals);
}

TEST(a_power_cut_at_any_moment_loses_nothing_acknowledged)
{
    live((DiskPlan){.before_each = cut_power_each_way});
    for (Operation kind = 0; kind < OPERATION_KINDS; kind++)
        ck_assert_int_gt(disk_count(kind), 2);
    printf("%d writes, %d syncs and %d truncations\n", disk_count(OPERATION_WRITE),
           disk_count(OPERATION_SYNC), disk_count(OPERATION_TRUNCATE));
    examine_all();
}

TEST(one_failure_anywhere_loses_nothing_acknowledged_and_keeps_nothing_refused)
{
    fail_each_in_turn((DiskPlan){0});
}

TEST(nor_does_a_disk_that_fills_or_breaks_there_and_stays_so)
{
    fail_each_in_turn((DiskPlan){.lasting = true, .full = true});
}
