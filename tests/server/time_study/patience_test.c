/* What takes real seconds, or a long history, to show. */
#include "tests/support/served.h"
#include "tests/support/workload.h"
#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

#define W "/v1/worlds/w"
#define PAUSED_W "w.json --speed 0"

/* Leaves a stored town of this age, and gives its hash a minute before the end. */
static const char *store_town(int people, int days)
{
    ck_assert_int_eq(json_dump_file(town_definition(people), scratch("w.json"), 0), 0);
    Served *server = serve(PAUSED_W);
    double start = number_at(fetch(server, W), "t");
    expect(200, server, "POST " W "/advance", text_of("{'minutes': %f}", days * 1440 - 1 - start));
    const char *hash = text_at(fetch(server, W "/looks/hash"), "result");
    expect(200, server, "POST " W "/advance", "{'minutes': 1}");
    server_stop(server);
    return hash;
}

static double run_sql(const char *sql)
{
    sqlite3 *db;
    sqlite3_stmt *statement;
    ck_assert_int_eq(sqlite3_open(scratch("kith-data/w.db"), &db), SQLITE_OK);
    ck_assert_int_eq(sqlite3_prepare_v2(db, sql, -1, &statement, NULL), SQLITE_OK);
    sqlite3_step(statement);
    double number = sqlite3_column_double(statement, 0);
    ck_assert_int_eq(sqlite3_finalize(statement), SQLITE_OK);
    sqlite3_close(db);
    return number;
}

/* Holds any thread that has just read a stored snapshot or definition, while the file "stuck"
 * exists. A replay starts with such a read. */
static int hold_reader(unsigned event, void *context, void *statement, void *time)
{
    (void)event, (void)context, (void)time;
    while (strstr(sqlite3_sql(statement), "FROM chunks") && access("stuck", F_OK) == 0)
        nap(0.01);
    return 0;
}

static int trace_database(sqlite3 *db, char **error, const void *routines)
{
    (void)error, (void)routines;
    return sqlite3_trace_v2(db, SQLITE_TRACE_PROFILE, hold_reader, NULL);
}

static void trace_databases(void)
{
    sqlite3_auto_extension((void (*)(void))trace_database);
}

TEST(a_slow_read_is_refused_after_five_seconds_and_keeps_working)
{
    const char *hash = store_town(10, 2);
    run_sql("DELETE FROM snapshots WHERE t < 2880e6");
    Served *server = serve_after(trace_databases, PAUSED_W);
    ck_assert_int_eq(close(creat(scratch("stuck"), 0600)), 0);
    Client *look = client_open(server), *save = client_open(server), *rude = client_open(server);
    client_send(look, "GET " W "/looks/hash?at=2879", NULL);
    client_send(save, "GET " W "/save?at=2879", NULL);
    client_send(rude, "GET " W "/state?at=2879", NULL);
    fetch(server, W "/people");
    client_close(rude);
    for (Client **client = (Client *[]){look, save, NULL}; *client; client++) {
        Response refusal = client_receive(*client);
        ck_assert_int_eq(refusal.status, 503);
        ck_assert_ptr_nonnull(header_of(&refusal, "Retry-After"));
    }
    /* From here on, a replay that began again would fail. */
    run_sql("DELETE FROM chunks WHERE owner = 0");
    unlink(scratch("stuck"));
    Response answer;
    AWAIT((answer = http(server, "GET " W "/looks/hash?at=2879", NULL)).status != 503);
    ck_assert_str_eq(text_at(answer.json, "result"), hash);
    ck_assert_str_eq(text_at(fetch(server, W "/save?at=2879"), "hash"), hash);
}
END_TEST

TEST(snapshots_and_index_aside_a_file_grows_by_under_100_bytes_a_person_day)
{
    store_town(100, 60);
    double bytes = run_sql(
        "SELECT sum(pgsize) FROM dbstat WHERE name NOT LIKE '%chunks%' AND name NOT LIKE 'index%'");
    ck_assert_double_gt(run_sql("SELECT count(*) FROM landmarks"), 100);
    ck_assert_double_lt(bytes / (100 * 60), 100);
}
END_TEST
