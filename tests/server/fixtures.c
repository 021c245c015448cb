#include "tests/server/fixtures.h"
#include "tests/support/workload.h"
#include <sqlite3.h>

void write_inn(void)
{
    write_file("w.json", "{'start': 480, 'places': [{'id': 'inn'}], 'people': ["
                         "{'id': 'ann', 'home': 'inn'}, {'id': 'bo', 'home': 'inn'}]}");
}

void write_town(int people)
{
    ck_assert_int_eq(json_dump_file(town_definition(people), scratch("w.json"), 0), 0);
}

Served *serve_inn(void)
{
    write_inn();
    return serve(PAUSED_W);
}

Served *serve_town(int people)
{
    write_town(people);
    return serve(PAUSED_W);
}

const char *eggs(int count)
{
    return text_of("{'id': 'ann', 'item': 'egg', 'count': %d}", count);
}

double eggs_held(const Served *server)
{
    return number_at(fetch(server, W "/looks/eval?person=ann&expr=has:egg"), "result");
}

json_t *advance_by(const Served *server, double minutes)
{
    return expect(200, server, "POST " W "/advance", text_of("{'minutes': %.15g}", minutes));
}

json_t *events_after(const Served *server, double after, const char *filters)
{
    json_t *all = kept(json_array());
    double cursor = number_at(fetch(server, W), "cursor");
    while (after < cursor) {
        json_t *page = fetch(server, W "/events?after=%.0f%s", after, filters);
        json_array_extend(all, at(page, "events"));
        after = number_at(page, "next");
    }
    return all;
}

json_t *lines_of(const char *text)
{
    json_t *lines = kept(json_array());
    for (const char *end; (end = strchr(text, '\n')); text = end + 1)
        json_array_append_new(lines, json_loadb(text, (size_t)(end - text), 0, NULL));
    return lines;
}

void change_file(const char *name, const char *sql)
{
    sqlite3 *db;
    ck_assert_int_eq(sqlite3_open(scratch(text_of("kith-data/%s.db", name)), &db), SQLITE_OK);
    ck_assert_int_eq(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
}
