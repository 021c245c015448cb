#include "tests/storage/served.h"
#include "storage/formats/log.h"
#include <sqlite3.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

const char *const hamlet =
    "{'start': 480, 'needs': [{'id': 'thirst', 'rise': 0.1}],"
    " 'places': [{'id': 'hut'}, {'id': 'well'}], 'links': [['hut', 'well', 10]],"
    " 'actions': [{'id': 'sip', 'at': 'well', 'minutes': [5, 9], 'relieves': {'thirst': 0.5}}],"
    " 'people': [{'id': 'ida', 'home': 'hut'}, {'id': 'jon', 'home': 'hut'}]}";

static bool add_line(void *lines, const KithEvent *event)
{
    put_bytes(lines, event->json, event->size);
    put_newline(lines);
    return true;
}

EventTap tap_into(Writer *lines)
{
    return event_tap(add_line, lines);
}

static SimOptions options_of(StoredWorld *served)
{
    served->tap = tap_into(&served->events);
    return (SimOptions){{.logged = true}, &served->tap};
}

static Sim *open_definition(const char *definition, SimOptions options)
{
    const char *text = dumped(parsed("%s", definition));
    return sim_open(PRESENT_ENGINE, (JsonText){text, strlen(text)}, options, &(Errors){0});
}

static void close_world(void *world)
{
    sim_close(world);
}

Sim *unstored(const char *definition)
{
    return at_test_end(close_world, open_definition(definition, (SimOptions){0}));
}

static void open_journal(StoredWorld *served)
{
    Fault fault = {0};
    served->journal = journal_open(served->store, NULL, NULL, NULL, &fault);
    assert_ok(served->journal, fault);
}

static void create(StoredWorld *served)
{
    ck_assert_ptr_nonnull(served->world);
    Fault fault = {0};
    CreateOptions origin = {.source = 77, .speed = 2};
    served->store = store_create(scratch("world.db"), origin, served->world, &fault);
    assert_ok(served->store, fault);
    open_journal(served);
}

void serve_new(StoredWorld *served)
{
    *served = (StoredWorld){0};
    served->world = open_definition(hamlet, options_of(served));
    create(served);
}

void serve_saved(StoredWorld *served, Sim *saved)
{
    *served = (StoredWorld){0};
    served->world = sim_copy(saved, PRESENT_ENGINE, options_of(served), &(Errors){0});
    create(served);
}

void serve_again(StoredWorld *served)
{
    Fault fault = {0};
    *served = (StoredWorld){.store = store_open(scratch("world.db"), STORE_OWNER, &fault)};
    assert_ok(served->store, fault);
    served->world = store_resume(served->store, options_of(served), &fault);
    assert_ok(served->world, fault);
    open_journal(served);
}

static void end(StoredWorld *served, bool cleanly)
{
    Fault fault = {0};
    assert_ok(journal_close(served->journal, &fault), fault);
    if (cleanly)
        assert_ok(store_final_snapshot(served->store, served->world, &fault), fault);
    store_close(served->store);
    sim_close(served->world);
    writer_free(&served->events);
}

void crash(StoredWorld *served)
{
    end(served, false);
}

void stop(StoredWorld *served)
{
    commit(served);
    end(served, true);
}

void pass(StoredWorld *served, double minutes)
{
    Fixed until = served->world->status.now + fixed(minutes);
    while (!recorded_advance(journal_recorder(served->journal), served->world, until, 7)) {
    }
}

void input(StoredWorld *served, const char *method, const char *format, ...)
{
    char args[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(args, sizeof args, format, values);
    va_end(values);
    KithCode code = recorded_input(journal_recorder(served->journal), served->world, NULL, method,
                                   dumped(parsed("%s", args)));
    ck_assert_msg(code == KITH_OK, "%s", sim_answer(served->world).at);
}

void commit(StoredWorld *served)
{
    Fault fault = {0};
    Ticket ticket = journal_submit(served->journal, served->world, 2);
    assert_ok(journal_wait(served->journal, ticket, &fault), fault);
}

void take_snapshot(StoredWorld *served)
{
    int64_t before = journal_status(served->journal).snapshots;
    ck_assert(journal_snapshot(served->journal, served->world, false));
    JournalStatus status;
    while ((status = journal_status(served->journal)).snapshotting)
        usleep(200);
    assert_ok(status.snapshots == before + 1, status.snapshot_fault);
}

void live_days(StoredWorld *served, int days)
{
    for (int day = 0; day < days; day++) {
        pass(served, 600);
        input(served, "fact", "{'key': 'day', 'value': %d}", day);
        pass(served, 840);
    }
    commit(served);
}

Store *open_reader(const char *name)
{
    Fault fault = {0};
    Store *reader = store_open(scratch(name), STORE_READER, &fault);
    assert_ok(reader, fault);
    return reader;
}

StoreInfo info_of(const char *name)
{
    Store *reader = open_reader(name);
    StoreInfo info;
    Fault fault = {0};
    assert_ok(store_info(reader, &info, &fault), fault);
    store_close(reader);
    return info;
}

const char *exported(const char *name)
{
    Store *reader = open_reader(name);
    Fault fault = {0};
    Export *export = export_open(reader, NULL, &fault);
    assert_ok(export, fault);
    Writer out = {0};
    while (export_next(export, &out, &fault) == READ_RECORD) {
    }
    assert_ok(!fault.kind, fault);
    export_close(export);
    store_close(reader);
    const char *log = text_of("%s", writer_text(&out));
    writer_free(&out);
    return log;
}

uint64_t replayed_hash(const char *log)
{
    FILE *file = fmemopen((char *)log, strlen(log), "r");
    Replayer *replayer = replayer_open(log_history(file), (SimOptions){0});
    Fault fault = {0};
    assert_ok(replayer_run(replayer, NEVER, 0, &fault) == REPLAY_ENDED, fault);
    uint64_t hash = sim_hash(replayer_world(replayer));
    replayer_close(replayer);
    fclose(file);
    return hash;
}

static int take_number(void *number, int count, char **values, char **names)
{
    (void)count, (void)names;
    *(int64_t *)number = values[0] ? strtoll(values[0], NULL, 10) : 0;
    return 0;
}

int64_t query(const char *sql)
{
    sqlite3 *db;
    int64_t number = 0;
    sqlite3_open(scratch("world.db"), &db);
    int code = sqlite3_exec(db, sql, take_number, &number, NULL);
    ck_assert_msg(code == SQLITE_OK, "%s", sqlite3_errmsg(db));
    sqlite3_close(db);
    return number;
}
