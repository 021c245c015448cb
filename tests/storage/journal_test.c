#include "storage/database/sql.h"
#include "tests/storage/served.h"
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Holds up the committer, as a slow disk would. */
static sqlite3 *block_commits(void)
{
    sqlite3 *db;
    sqlite3_open(scratch("world.db"), &db);
    ck_assert_int_eq(sqlite3_exec(db, "BEGIN IMMEDIATE", NULL, NULL, NULL), SQLITE_OK);
    return db;
}

static AnswerLookup recall(StoredWorld *served, const char *key)
{
    AnswerLookup recalled;
    Fault fault = {0};
    assert_ok(journal_find_answer(served->journal, key, &recalled, &fault), fault);
    return recalled;
}

TEST(inputs_that_arrive_together_share_a_commit)
{
    StoredWorld served;
    serve_new(&served);
    sqlite3 *blocker = block_commits();
    for (int i = 1; i <= 100; i++) {
        input(&served, "fact", "{'key': 'n', 'value': %d}", i);
        ck_assert_int_eq(journal_submit(served.journal, served.world, 2), i);
    }
    ck_assert_int_eq(journal_status(served.journal).confirmed, 0);
    sqlite3_close(blocker);
    commit(&served);
    ck_assert_int_eq(journal_status(served.journal).confirmed, 100);
    ck_assert_int_le(journal_status(served.journal).commits, 2);
    ck_assert_int_eq(query("SELECT count(*) FROM inputs"), 100);
    stop(&served);
}

TEST(a_midnight_check_comes_before_the_inputs_of_that_instant)
{
    StoredWorld served;
    serve_new(&served);
    pass(&served, 960);
    input(&served, "fact", "{'key': 'a', 'value': 1}");
    pass(&served, 0);
    pass(&served, 1500);
    stop(&served);
    ck_assert_int_eq(query("SELECT count(*) FROM checks"), 2);
    ck_assert_int_eq(query("SELECT t FROM checks WHERE inputs = 0"), 1 * DAY);
    ck_assert_int_eq(query("SELECT t FROM checks WHERE inputs = 1"), 2 * DAY);
    ck_assert_int_eq(query("SELECT count(*) FROM clock"), 1);
}

TEST(an_answer_is_recalled_before_and_after_its_commit_and_a_restart)
{
    StoredWorld served;
    serve_new(&served);
    ck_assert(!recall(&served, "k").found);
    sqlite3 *blocker = block_commits();
    journal_answer(served.journal, &(Answer){"k", UINT64_MAX, 200, .body = "{\"seq\":1}"});
    ck_assert_int_eq(recall(&served, "k").ticket, 1);
    journal_submit(served.journal, served.world, 2);
    ck_assert_int_eq(recall(&served, "k").ticket, 1);
    sqlite3_close(blocker);
    commit(&served);
    crash(&served);

    serve_again(&served);
    AnswerLookup recalled = recall(&served, "k");
    ck_assert(recalled.found && recalled.ticket == 0);
    ck_assert_uint_eq(recalled.answer.request, UINT64_MAX);
    ck_assert_int_eq(recalled.answer.status, 200);
    ck_assert_str_eq(recalled.answer.body, "{\"seq\":1}");
    stop(&served);
}

TEST(an_advance_remembers_its_goal_until_it_has_an_answer)
{
    StoredWorld served;
    serve_new(&served);
    journal_answer(served.journal, &(Answer){"k", .until = 9 * DAY});
    commit(&served);
    ck_assert_int_eq(recall(&served, "k").answer.until, 9 * DAY);
    ck_assert_int_eq(recall(&served, "k").answer.status, 0);
    journal_answer(served.journal, &(Answer){"k", .status = 200, .body = "{}"});
    ck_assert_int_eq(recall(&served, "k").answer.status, 200);
    commit(&served);
    ck_assert_int_eq(recall(&served, "k").answer.status, 200);
    stop(&served);
}

TEST(keys_last_a_day)
{
    StoredWorld served;
    serve_new(&served);
    journal_answer(served.journal, &(Answer){"old", .status = 200});
    journal_answer(served.journal, &(Answer){"young", .status = 200});
    commit(&served);
    query("UPDATE answers SET stored = stored - 3600 * iif(key = 'old', 25, 23)");
    ck_assert(!recall(&served, "old").found);
    ck_assert(recall(&served, "young").found);
    journal_answer(served.journal, &(Answer){"new", .status = 200});
    commit(&served);
    ck_assert_int_eq(query("SELECT count(*) FROM answers"), 2);
    stop(&served);
}

/* Submits more than fits, and goes back to the last confirmed state as a server does. */
static FaultKind overflow_and_rebuild(StoredWorld *served)
{
    uint64_t hash = sim_hash(served->world);
    Ticket confirmed = journal_status(served->journal).confirmed;
    for (int i = 0; i < 400; i++)
        input(served, "keep", "{'key': 'k', 'value': '%0900d'}", i);
    Fault failure = {0}, fault = {0};
    Ticket ticket = journal_submit(served->journal, served->world, 2);
    ck_assert(!journal_wait(served->journal, ticket, &failure));

    pass(served, 1);
    ticket = journal_submit(served->journal, served->world, 2);
    ck_assert(!journal_wait(served->journal, ticket, &fault));
    ck_assert(!journal_snapshot(served->journal, served->world, false));
    ck_assert_int_eq(journal_status(served->journal).confirmed, confirmed);
    ck_assert(!journal_close(served->journal, &fault));

    sim_close(served->world);
    served->world = store_resume(served->store, (SimOptions){0}, &fault);
    assert_ok(served->world, fault);
    ck_assert_uint_eq(sim_hash(served->world), hash);
    served->journal = journal_open(served->store, NULL, NULL, NULL, &fault);
    return failure.kind;
}

static void go_on_and_verify(StoredWorld *served)
{
    live_days(served, 1);
    uint64_t hash = sim_hash(served->world);
    crash(served);
    ck_assert_int_eq(query("SELECT count(*) FROM inputs"), 2);
    ck_assert_uint_eq(replayed_hash(exported("world.db")), hash);
}

TEST(a_full_disk_loses_nothing_confirmed_and_keeps_nothing_refused)
{
    StoredWorld served;
    serve_new(&served);
    live_days(&served, 1);
    sqlite3_exec(served.store->db, "PRAGMA max_page_count = 30", NULL, NULL, NULL);
    ck_assert_int_eq(overflow_and_rebuild(&served), FAULT_DISK_FULL);
    sqlite3_exec(served.store->db, "PRAGMA max_page_count = 100000", NULL, NULL, NULL);
    go_on_and_verify(&served);
}

TEST(a_failed_write_is_reported_as_io)
{
    StoredWorld served;
    serve_new(&served);
    live_days(&served, 1);
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){200000, usual.rlim_max});
    FaultKind kind = overflow_and_rebuild(&served);
    setrlimit(RLIMIT_FSIZE, &usual);
    ck_assert_int_eq(kind, FAULT_IO);
    go_on_and_verify(&served);
}

static _Noreturn void write_until_killed(int acknowledgements)
{
    StoredWorld served;
    serve_again(&served);
    for (int i = 0;; i++) {
        pass(&served, 200);
        input(&served, "fact", "{'key': 'n', 'value': %d}", i);
        commit(&served);
        journal_snapshot(served.journal, served.world, false);
        int64_t seq = served.world->status.inputs;
        if (write(acknowledgements, &seq, sizeof seq) != sizeof seq)
            _exit(1);
    }
}

TEST(a_killed_writer_loses_no_confirmed_input)
{
    StoredWorld served;
    serve_new(&served);
    stop(&served);
    for (int round = 1; round <= 6; round++) {
        int ends[2];
        ck_assert_int_eq(pipe(ends), 0);
        pid_t writer = fork();
        if (writer == 0)
            write_until_killed(ends[1]);
        close(ends[1]);
        int64_t confirmed = 0;
        for (int seen = 1; read(ends[0], &confirmed, sizeof confirmed) > 0; seen++)
            if (seen == 3 * round && usleep((useconds_t)(170 * round)) == 0)
                kill(writer, SIGKILL);
        close(ends[0]);
        int status;
        waitpid(writer, &status, 0);
        ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);

        serve_again(&served);
        ck_assert_int_ge(served.world->status.inputs, confirmed);
        ck_assert_ptr_null(store_take_notices(served.store));
        ck_assert_uint_eq(replayed_hash(exported("world.db")), sim_hash(served.world));
        crash(&served);
    }
}
