/* The inside of a Store, for storage/ alone. A failed statement leaves its fault in the store and
 * makes those after it do nothing, so a run of them is checked once, by sql_ok or sql_commit. */
#pragma once
#include "storage/database/store.h"
#include <sqlite3.h>

struct Store {
    char *path;
    int lock; /* The owner's lock file, else -1. */
    sqlite3 *db;
    VEC(sqlite3_stmt *) statements;
    Index prepared; /* By the address of their text. */
    Fault fault;
    Writer notices;
    bool damage_seen;
};

/* Opens and checks `file`, and for an owner brings its tables up to date. */
bool sql_connect(Store *store, const char *file, StoreRole role, bool create, Fault *fault);
void sql_disconnect(Store *store);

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

/* Takes the store's fault, if it has one. */
bool sql_ok(Store *store, Fault *fault);
void sql_begin(Store *store);
/* Whether each commit waits for the disk, as it does at first. Without, a power cut may undo those
 * since the last that did, but damages nothing. Not within a transaction. */
void sql_syncing(Store *store, bool syncing);
/* Rolls back instead if anything failed. */
bool sql_commit(Store *store, Fault *fault);

/* In storage/database/rows.c */

/* Any record, within the caller's transaction. It fits a Recorder. */
void store_write(void *store, const Record *record);
void store_write_mark(Store *store, Sim *world, double speed);
/* The hashes at the mark, which the next mark clears. */
void store_write_mark_hashes(Store *store, Sim *world);
/* In these two, the check's text goes into `text`. */
bool store_read_mark_hashes(Store *store, Record *check, Writer *text);
bool column_hashes(Store *store, sqlite3_stmt *row, int column, Record *check, Writer *text);
/* The answer's body goes into `body`. */
bool store_read_answer(Store *store, const char *key, Answer *answer, Writer *body);
/* Up to `most` of those that are over a day old. */
void store_expire_answers(Store *store, int64_t most);

/* In storage/database/store.c */

/* Kept only by an owner. */
void store_notice(Store *store, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Copies all of it into a new file, by an absolute path, and owns that. */
Store *store_copy(Store *store, const char *path, Fault *fault);
/* A new file under a passing name, in a transaction, with only its `world` and `clock` rows. */
Store *draft_open(const char *path, uint64_t source, Fault *fault);
/* For a draft that is made from another history: ends it at this world, paused, and under that
 * world's rules. */
void draft_end_at(Store *store, Sim *world);
/* Commits the draft and gives it its name. After a failure, only discard it. */
bool draft_publish(Store *store, Fault *fault);
void draft_discard(Store *store);
