#include "storage/database/sql.h"
#include "core/base/memory.h"
#include "storage/database/displaced.h"
#include "storage/database/integrity.h"
#include <ctype.h>
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { APPLICATION_ID = 0x6b697468 /* "kith" */, BUSY_MILLISECONDS = 5000, WAL_PAGES = 1000 };

/* Step n takes a file from format n to n + 1, and a new file takes them all. To change the format,
 * add a step and raise STORE_FORMAT; never edit one that has been released. Times are millionths
 * of a game minute. */
static const char *const migrations[] = {
    "CREATE TABLE world (uid TEXT NOT NULL, source INTEGER NOT NULL,"
    "    first_rules INTEGER NOT NULL, rules INTEGER NOT NULL);"
    "CREATE TABLE clock (t INTEGER NOT NULL, inputs INTEGER NOT NULL, events INTEGER NOT NULL,"
    "    speed REAL NOT NULL, hashes TEXT);"
    "CREATE TABLE inputs (seq INTEGER PRIMARY KEY, t INTEGER NOT NULL, method TEXT NOT NULL,"
    "    args TEXT NOT NULL);"
    "CREATE TABLE checks (inputs INTEGER, t INTEGER, hashes TEXT NOT NULL,"
    "    PRIMARY KEY (inputs, t)) WITHOUT ROWID;"
    "CREATE TABLE answers (key TEXT PRIMARY KEY, stored INTEGER NOT NULL, request INTEGER NOT NULL,"
    "    status INTEGER NOT NULL, until INTEGER NOT NULL, body TEXT);"
    "CREATE INDEX answers_by_age ON answers (stored);"
    "CREATE TABLE snapshots (id INTEGER PRIMARY KEY, t INTEGER NOT NULL, inputs INTEGER NOT NULL,"
    "    events INTEGER NOT NULL, rules INTEGER NOT NULL, epoch INTEGER NOT NULL,"
    "    size INTEGER NOT NULL);"
    "CREATE TABLE chunks (owner INTEGER, part INTEGER, bytes BLOB NOT NULL,"
    "    PRIMARY KEY (owner, part));"
    "CREATE TABLE landmarks (seq INTEGER PRIMARY KEY, t INTEGER NOT NULL, type TEXT NOT NULL,"
    "    who TEXT NOT NULL, data TEXT NOT NULL);"
    "CREATE TABLE lives (person TEXT, seq INTEGER, PRIMARY KEY (person, seq)) WITHOUT ROWID;"
    "CREATE TABLE censuses (t INTEGER PRIMARY KEY, figures TEXT NOT NULL);"
    "CREATE TABLE tokens (id TEXT PRIMARY KEY, hash TEXT NOT NULL, role TEXT NOT NULL,"
    "    person TEXT, label TEXT, rate INTEGER NOT NULL, issued INTEGER NOT NULL);"
    "CREATE TABLE parent (name TEXT NOT NULL, uid TEXT NOT NULL, t INTEGER NOT NULL);",

    "ALTER TABLE clock ADD commits INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE clock ADD checksum INTEGER NOT NULL DEFAULT 0;"
    "UPDATE clock SET checksum = (" INPUTS_CHECKSUM ");"
    "CREATE TABLE index_blocks (number INTEGER PRIMARY KEY, through INTEGER NOT NULL,"
    "    t INTEGER NOT NULL, bytes BLOB NOT NULL);"
    "CREATE INDEX index_blocks_by_time ON index_blocks (t);"
    "CREATE TABLE index_people (part INTEGER PRIMARY KEY, bytes BLOB NOT NULL);"
    "ALTER TABLE world ADD landmarks_since INTEGER;"
    "UPDATE world SET landmarks_since ="
    "    (SELECT min(t) FROM snapshots WHERE epoch AND snapshots.rules = first_rules);",
};

_Static_assert(COUNT_OF(migrations) == STORE_FORMAT, "each format has its step");

static bool succeeded(Store *store, int code)
{
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
        return true;
    if (store->fault.kind)
        return false;
    int system =
        code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(store->db) : 0;
    if (code == SQLITE_FULL || system == ENOSPC || system == EDQUOT ||
        sqlite3_extended_errcode(store->db) == SQLITE_IOERR_SHMSIZE)
        return fault_set(&store->fault, FAULT_DISK_FULL, "%s", sqlite3_errstr(SQLITE_FULL));
    bool damaged = code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR;
    FaultKind kind = damaged ? FAULT_DAMAGED : FAULT_IO;
    return fault_set(&store->fault, kind, "%s", sqlite3_errmsg(store->db));
}

static void run_script(Store *store, const char *script)
{
    if (!store->fault.kind)
        succeeded(store, sqlite3_exec(store->db, script, NULL, NULL, NULL));
}

static sqlite3_stmt *prepare(Store *store, const char *text)
{
    sqlite3_stmt *statement = index_find(&store->prepared, text);
    if (statement)
        return statement;
    if (!succeeded(store, sqlite3_prepare_v2(store->db, text, -1, &statement, NULL)))
        return NULL;
    index_link(&store->prepared, text, statement);
    vec_push(&store->statements, statement);
    return statement;
}

static int bind(sqlite3_stmt *statement, int place, char type, va_list *values)
{
    if (type == 'i')
        return sqlite3_bind_int64(statement, place, va_arg(*values, int64_t));
    if (type == 'd')
        return sqlite3_bind_double(statement, place, va_arg(*values, double));
    const char *bytes = va_arg(*values, const char *);
    if (type == 't')
        return sqlite3_bind_text(statement, place, bytes, -1, SQLITE_STATIC);
    return sqlite3_bind_blob64(statement, place, bytes, va_arg(*values, size_t), SQLITE_STATIC);
}

static sqlite3_stmt *start(Store *store, const char *text, const char *types, va_list *values)
{
    sqlite3_stmt *statement = store->fault.kind ? NULL : prepare(store, text);
    if (!statement)
        return NULL;
    for (int i = 0; types[i]; i++)
        if (!succeeded(store, bind(statement, i + 1, types[i], values)))
            return NULL;
    return sql_next(store, statement) ? statement : NULL;
}

void sql_run(Store *store, const char *text, const char *types, ...)
{
    va_list values;
    va_start(values, types);
    sql_done(start(store, text, types, &values));
    va_end(values);
}

sqlite3_stmt *sql_rows(Store *store, const char *text, const char *types, ...)
{
    va_list values;
    va_start(values, types);
    sqlite3_stmt *rows = start(store, text, types, &values);
    va_end(values);
    return rows;
}

bool sql_next(Store *store, sqlite3_stmt *rows)
{
    int code = sqlite3_step(rows);
    if (code == SQLITE_ROW)
        return true;
    succeeded(store, code);
    sql_done(rows);
    return false;
}

void sql_done(sqlite3_stmt *rows)
{
    sqlite3_reset(rows);
}

int64_t sql_number(Store *store, const char *text)
{
    sqlite3_stmt *row = sql_rows(store, text, "");
    int64_t number = row ? sqlite3_column_int64(row, 0) : 0;
    sql_done(row);
    return number;
}

const char *column_text(sqlite3_stmt *row, int column)
{
    const unsigned char *text = sqlite3_column_text(row, column);
    return text ? (const char *)text : "";
}

Moment column_moment(sqlite3_stmt *row, int first)
{
    return (Moment){sqlite3_column_int64(row, first), sqlite3_column_int64(row, first + 1),
                    sqlite3_column_int64(row, first + 2)};
}

bool sql_ok(Store *store, Fault *fault)
{
    if (!store->fault.kind)
        return true;
    *fault = store->fault;
    store->fault.kind = FAULT_NONE;
    return false;
}

void sql_begin(Store *store)
{
    store->new_inputs_sum = 0;
    sql_run(store, "BEGIN", "");
    check_in_place(store);
}

void sql_syncing(Store *store, bool syncing)
{
    run_script(store, syncing ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL");
}

/* A commit that was written but not synced is still in the write-ahead log, where recovery would
 * find it. So we write over it, which works even if that write cannot be synced either. The
 * exception is an empty log, whose first write fails at syncing the header: that one is truncated.
 */
static void overwrite_failed_commit(Store *store)
{
    char write[48];
    snprintf(write, sizeof write, "PRAGMA application_id = %d", APPLICATION_ID);
    if (sqlite3_exec(store->db, write, NULL, NULL, NULL) != SQLITE_OK)
        sqlite3_exec(store->db, "PRAGMA wal_checkpoint(TRUNCATE)", NULL, NULL, NULL);
}

bool sql_commit(Store *store, Fault *fault)
{
    bool tried = !store->fault.kind;
    sql_run(store, "COMMIT", "");
    if (!sqlite3_get_autocommit(store->db))
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    if (tried && store->fault.kind) {
        overwrite_failed_commit(store);
        note_own_write(store);
    }
    check_in_place(store);
    return sql_ok(store, fault);
}

bool sql_checkpoint(Store *store, bool wait)
{
    check_in_place(store);
    if (store->fault.kind)
        return false;
    bool blocked = wait ? sql_number(store, "PRAGMA wal_checkpoint(TRUNCATE)")
                        : sql_number(store, "PRAGMA wal_checkpoint(PASSIVE)");
    note_own_write(store);
    return !blocked && !store->fault.kind;
}

/* Connecting */

static bool migrate(Store *store, Fault *fault)
{
    if (store->format == STORE_FORMAT)
        return sql_ok(store, fault);
    sql_begin(store);
    for (; store->format < STORE_FORMAT; store->format++)
        run_script(store, migrations[store->format]);
    char stamp[96];
    snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d",
             APPLICATION_ID, STORE_FORMAT);
    run_script(store, stamp);
    return sql_commit(store, fault);
}

static bool read_format(Store *store, Fault *fault)
{
    int64_t application = sql_number(store, "PRAGMA application_id");
    store->format = (int)sql_number(store, "PRAGMA user_version");
    if (!sql_ok(store, fault))
        return false;
    if (application != APPLICATION_ID || store->format < 1)
        return fault_set(fault, FAULT_DAMAGED, "this is not a stored kith world");
    return store->format <= STORE_FORMAT ||
           fault_set(fault, FAULT_TOO_NEW,
                     "it has format %d, and this kith reads up to %d: use a newer kith",
                     store->format, STORE_FORMAT);
}

/* An owner needs the world's last state. After a clean stop that is a snapshot; otherwise it takes
 * a replay, by the engine of the world's rules. */
static bool can_go_on(Store *store, Fault *fault)
{
    int rules = (int)sql_number(store, "SELECT rules FROM world");
    bool stopped_cleanly =
        sql_number(store, "SELECT count() FROM clock JOIN snapshots USING (t, inputs, events)");
    return sql_ok(store, fault) && (engine_for(rules) || (stopped_cleanly && rules < KITH_RULES) ||
                                    fault_for_rules(fault, rules));
}

void sql_keep_wal(Store *store, bool keep)
{
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, keep, NULL);
}

/* By default each connection starts with room for 20 pages, which it never gives back, and the
 * allocations of all threads take one lock, to keep statistics. */
static void configure_sqlite(void)
{
    sqlite3_config(SQLITE_CONFIG_PAGECACHE, NULL, 0, 0);
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

/* As SQLite would by itself after a commit. Only a checkpoint writes to the database's own file, so
 * after any other commit, a change to that file is somebody else's. */
static int checkpoint_if_due(void *store, sqlite3 *db, const char *name, int pages)
{
    if (pages >= WAL_PAGES) {
        sqlite3_wal_checkpoint(db, name);
        note_own_write(store);
    }
    return SQLITE_OK;
}

static bool open_file(Store *store, const char *file, int flags, Fault *fault)
{
    static pthread_once_t configured = PTHREAD_ONCE_INIT;
    pthread_once(&configured, configure_sqlite);
    if (!succeeded(store, sqlite3_open_v2(file, &store->db, flags | SQLITE_OPEN_NOMUTEX, NULL)))
        return sql_ok(store, fault);
    sqlite3_busy_timeout(store->db, BUSY_MILLISECONDS);
    sqlite3_wal_hook(store->db, checkpoint_if_due, store);
    add_checksum_function(store->db);
    sql_keep_wal(store, true); /* A file that we refuse must stay untouched. */
    return true;
}

/* SQLite's locks live in the "-shm" file, which cannot be made on a full disk or in a read-only
 * folder. This reads without them, and holds the name lock so that no server starts meanwhile. */
static bool connect_without_writing(Store *store, const char *file, bool has_wal, Fault *fault)
{
    Writer uri = {0};
    put_format(&uri, "file:");
    for (const unsigned char *at = (const unsigned char *)file; *at; at++)
        put_format(&uri, isalnum(*at) || *at == '/' ? "%c" : "%%%02x", *at);
    put_format(&uri, has_wal ? "?vfs=unix-none" : "?immutable=1");
    bool opened =
        open_file(store, writer_text(&uri), SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, fault);
    writer_free(&uri);
    if (opened)
        run_script(store, "PRAGMA locking_mode = EXCLUSIVE");
    return opened && read_format(store, fault);
}

static bool connect_reader(Store *store, const char *file, Fault *fault)
{
    bool has_wal = companion_id(file, "-wal").size;
    Fault why = {0};
    /* SQLite would give a read-only file's companions the same mode, and leave them behind. */
    if (!database_is_writable(file, &why) && (store->name_lock = name_lock_take(file, &why)) >= 0)
        return connect_without_writing(store, file, has_wal, fault);
    if (open_file(store, file, SQLITE_OPEN_READWRITE, &why) && read_format(store, &why)) {
        sql_keep_wal(store, has_wal); /* What a crash left is for the next owner to examine. */
        run_script(store, "PRAGMA query_only = ON");
        return sql_ok(store, fault);
    }
    sql_disconnect(store);
    if ((why.kind == FAULT_IO || why.kind == FAULT_DISK_FULL) &&
        (store->name_lock = name_lock_take(file, &(Fault){0})) >= 0)
        return connect_without_writing(store, file, has_wal, fault);
    *fault = why;
    return false;
}

static bool connect_writer(Store *store, const char *file, ConnectMode mode, Fault *fault)
{
    store->format = 0;
    bool opened = mode == CONNECT_CREATE
                      ? open_file(store, file, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, fault)
                      : database_is_writable(file, fault) &&
                            open_file(store, file, SQLITE_OPEN_READWRITE, fault) &&
                            read_format(store, fault);
    if (!opened || (mode == CONNECT_OWN && !can_go_on(store, fault)))
        return false;
    store->lacks_commits = mode == CONNECT_OWN && lacks_commits(store, file, &(Fault){0});
    sql_keep_wal(store, store->lacks_commits);
    run_script(store, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                      "PRAGMA secure_delete = OFF; PRAGMA journal_size_limit = 8388608");
    if (mode != CONNECT_COPY && !migrate(store, fault))
        return false;
    /* The first read in WAL mode opens the companions. */
    sql_number(store, "PRAGMA user_version");
    if (mode == CONNECT_OWN && !store->fault.kind)
        note_open_files(store, file);
    return sql_ok(store, fault);
}

bool sql_connect(Store *store, const char *file, ConnectMode mode, Fault *fault)
{
    /* SQLite cannot mistake an absolute path for a URI. */
    char *absolute = path_absolute(file);
    bool connected = mode == CONNECT_READ ? connect_reader(store, absolute, fault)
                                          : connect_writer(store, absolute, mode, fault);
    free(absolute);
    return connected;
}

void sql_disconnect(Store *store)
{
    for (uint32_t i = 0; i < store->statements.count; i++)
        sqlite3_finalize(store->statements.at[i]);
    store->statements.count = 0;
    index_free(&store->prepared);
    store->prepared = (Index){0};
    sqlite3_close(store->db);
    store->db = NULL;
    ack_close(store);
    free(store->files.path);
    store->files = (OpenFiles){0};
}
