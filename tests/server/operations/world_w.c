#include "tests/server/operations/world_w.h"
#include <sqlite3.h>
#include <string.h>

Served *serve_w(void)
{
    if (!file_exists("w.json"))
        write_file("w.json", "{'start': 60, 'people': [{'id': 'ann'}, {'id': 'bo'}]}");
    return serve("w.json --speed 0");
}

void give_eggs(const Served *server, int count)
{
    for (int i = 0; i < count; i++)
        expect(200, server, "POST " W "/inputs/give", "{'id': 'ann', 'item': 'egg', 'count': 1}");
}

const char *uid_in(const Served *server)
{
    return text_at(fetch(server, W), "uid");
}

double inputs_in(const Served *server)
{
    return number_at(fetch(server, W), "inputs");
}

void run_sql(const char *sql)
{
    sqlite3 *db;
    sqlite3_open(scratch("kith-data/w.db"), &db);
    ck_assert_msg(sqlite3_exec(db, sql, NULL, NULL, NULL) == SQLITE_OK, "%s", sqlite3_errmsg(db));
    sqlite3_close(db);
}

void await_log(const char *text)
{
    for (int tries = 0; tries < 1500 && !strstr(read_file("server.err"), text); tries++)
        nap(0.02);
    assert_contains(read_file("server.err"), text);
}
