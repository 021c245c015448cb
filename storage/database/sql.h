/* The inside of a Store, private to storage/. After a statement fails, the store keeps its fault
 * and later statements do nothing. So a run of them needs only one check, by sql_ok or sql_commit.
 */
#pragma once
#include "storage/base/files.h"
#include "storage/database/store.h"
#include <sqlite3.h>
#include <stdatomic.h>

/* The files that an owner's connection has open. */
typedef struct {
    char *path; /* Absolute. NULL unless the store is connected as the owner. */
    FileId database, wal, shm;
} OpenFiles;

struct Store {
    char *path;
    int lock;      /* The owner's lock file, else -1. */
    int name_lock; /* Held by the owner, and by a reader that cannot use SQLite's locks. Else -1. */
    sqlite3 *db;
    int format;
    VEC(sqlite3_stmt *) statements;
    Index prepared; /* By the address of their text. */
    Fault fault;
    Writer notices;
    bool damage_seen;

    OpenFiles files;
    FileId written;          /* The database file, as the owner last left it. */
    atomic_bool overwritten; /* Another program has copied something else over it. */
    int ack_file;            /* See integrity.h. -1 until it is first written. */
    bool lacks_commits;      /* The "-ack" file shows that acknowledged commits are missing. */
    uint64_t new_inputs_sum; /* The checksum of the inputs written since the last clock mark. */
};

typedef enum {
    CONNECT_READ,
    CONNECT_OWN,    /* Migrates an older format. */
    CONNECT_CREATE, /* Owns a new file. */
    CONNECT_COPY,   /* Writes to a private copy, and leaves its format as it is. */
} ConnectMode;

bool sql_connect(Store *store, const char *file, ConnectMode mode, Fault *fault);
/* Whether closing leaves the write-ahead log as it is, instead of moving it into the file. */
void sql_keep_wal(Store *store, bool keep);
void sql_disconnect(Store *store);
/* Moves the write-ahead log into the file. With `wait`, it also empties the log, once its readers
 * have left. False if some of the log remains. */
bool sql_checkpoint(Store *store, bool wait);

/* `text` is a literal. `types` has a letter for each parameter: i int64_t, d double, t text or
 * NULL, b bytes and their size_t. */
void sql_run(Store *store, const char *text, const char *types, ...);
/* The statement at its first row, or NULL. Give it to sql_next until false, or to sql_done. */
sqlite3_stmt *sql_rows(Store *store, const char *text, const char *types, ...);
bool sql_next(Store *store, sqlite3_stmt *rows);
void sql_done(sqlite3_stmt *rows);
/* The first column of the first row, or 0. */
int64_t sql_number(Store *store, const char *text);

/* "" for NULL. */
const char *column_text(sqlite3_stmt *row, int column);
/* From three columns: t, inputs, events. */
Moment column_moment(sqlite3_stmt *row, int first);

/* False if a statement has failed. It then moves the store's fault into `fault`. */
bool sql_ok(Store *store, Fault *fault);
void sql_begin(Store *store);
/* Sets whether commits wait for the disk, which they do by default. A power cut may undo those that
 * did not, but damages nothing. Call it outside a transaction. */
void sql_syncing(Store *store, bool syncing);
/* Rolls back instead if anything failed. An owner's commit also fails if its files are displaced.
 */
bool sql_commit(Store *store, Fault *fault);

/* In storage/database/rows.c */

/* Writes any record, within the caller's transaction. It can be a Recorder's `take`. */
void store_write(void *store, const Record *record);
void store_write_mark(Store *store, Sim *world, double speed);
/* Stores the world's hashes with the clock mark, at a clean stop. The next mark clears them. */
void store_write_mark_hashes(Store *store, Sim *world);
/* In these two, the check's text goes into `text`. */
bool store_read_mark_hashes(Store *store, Record *check, Writer *text);
bool column_hashes(Store *store, sqlite3_stmt *row, int column, Record *check, Writer *text);
/* The answer's body goes into `body`. */
bool store_read_answer(Store *store, const char *key, Answer *answer, Writer *body);
/* Deletes up to `most` answers that are over a day old. */
void store_expire_answers(Store *store, int64_t most);

/* In storage/database/store.c */

/* Adds a line for store_take_notices. A reader's are dropped. */
void store_notice(Store *store, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Copies the whole store into a new file, and opens that for writing. `path` must be absolute. */
Store *store_copy(Store *store, const char *path, Fault *fault);
/* A store that is not connected yet. */
Store *store_new(const char *path);
/* Takes the owner's locks. */
bool store_lock(Store *store, Fault *fault);
/* The first free one of "trash/<name>.db", "trash/<name>-2.db"… Makes the folder. NULL on failure.
 */
char *store_trash_path(const Store *store, Fault *fault);

/* In storage/database/draft.c. A new file is built as "<path>-draft", and renamed once it is whole.
 */

/* Leaves a transaction open, and only the `world` and `clock` rows written. */
Store *draft_open(const char *path, uint64_t source, Fault *fault);
/* Ends a draft that was copied from another history: at this world, paused, and under its rules. */
void draft_end_at(Store *store, Sim *world);
/* Commits the draft and renames it. After a failure, it can only be discarded. */
bool draft_publish(Store *store, Fault *fault);
