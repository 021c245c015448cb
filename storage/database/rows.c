/* Records as rows. */
#include "storage/database/integrity.h"
#include "storage/database/landmarks.h"
#include "storage/database/saved_landmarks.h"
#include "storage/database/snapshots.h"
#include "storage/database/tokens.h"
#include "storage/formats/log.h"
#include <string.h>
#include <time.h>

enum { ANSWER_SECONDS = 24 * 60 * 60 };

bool column_hashes(Store *store, sqlite3_stmt *row, int column, Record *check, Writer *text)
{
    json_t *object = json_loads(column_text(row, column), 0, NULL);
    bool read = read_hashes(object, check, text);
    json_decref(object);
    return read || fault_set(&store->fault, FAULT_DAMAGED, "a stored check is damaged");
}

static void write_answer(Store *store, const Answer *answer)
{
    sql_run(store, "INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?, ?, ?)", "tiiiit",
            answer->key, (int64_t)time(NULL), (int64_t)answer->request, (int64_t)answer->status,
            answer->until, answer->body);
}

void store_write(void *store, const Record *record)
{
    Moment at = record->at;
    switch (record->kind) {
    case RECORD_INPUT:
        sql_run(store, "INSERT INTO inputs VALUES (?, ?, ?, ?)", "iitt", at.inputs, at.t,
                record->text, record->args);
        ((Store *)store)->new_inputs_sum +=
            input_checksum(at.inputs, at.t, record->text, record->args);
        break;
    case RECORD_CHECK:
        sql_run(store, "INSERT OR REPLACE INTO checks VALUES (?, ?, ?)", "iit", at.inputs, at.t,
                record->text);
        break;
    case RECORD_CLOCK:
        sql_run(store, "UPDATE clock SET t = ?, inputs = ?, events = ?, speed = ?, hashes = NULL",
                "iiid", at.t, at.inputs, at.events, record->speed);
        count_commit(store);
        break;
    case RECORD_ANSWER:
        write_answer(store, &record->answer);
        break;
    case RECORD_SOURCE:
        sql_run(store, "UPDATE world SET source = ?", "i", (int64_t)record->source);
        break;
    case RECORD_TOKEN:
        token_write(store, record);
        break;
    case RECORD_LANDMARK:
    case RECORD_CENSUS:
        landmarks_write(store, record);
        break;
    case RECORD_BEGIN:
        sql_run(store, "UPDATE world SET first_rules = ?", "i", (int64_t)record->rules);
        definition_write(store, record->text, record->size);
        break;
    case RECORD_EPOCH:
        epoch_write(store, record);
        saved_landmarks_write(store, record);
        break;
    }
}

void store_write_mark(Store *store, Sim *world, double speed)
{
    store_write(store, &(Record){.kind = RECORD_CLOCK, .at = moment_of(world), .speed = speed});
}

void store_write_mark_hashes(Store *store, Sim *world)
{
    sql_run(store, "UPDATE clock SET hashes = ?", "t", record_check(world).text);
}

bool store_read_mark_hashes(Store *store, Record *check, Writer *text)
{
    sqlite3_stmt *row =
        sql_rows(store, "SELECT t, inputs, events, hashes FROM clock WHERE hashes NOT NULL", "");
    if (!row)
        return false;
    *check = (Record){.kind = RECORD_CHECK, .at = column_moment(row, 0)};
    bool read = column_hashes(store, row, 3, check, text);
    sql_done(row);
    return read;
}

bool store_read_answer(Store *store, const char *key, Answer *answer, Writer *body)
{
    sqlite3_stmt *row = sql_rows(
        store, "SELECT request, status, until, body FROM answers WHERE key = ? AND stored >= ?",
        "ti", key, (int64_t)time(NULL) - ANSWER_SECONDS);
    if (!row)
        return false;
    const char *text = column_text(row, 3);
    put_bytes(body, text, strlen(text));
    *answer = (Answer){.key = key,
                       .request = (uint64_t)sqlite3_column_int64(row, 0),
                       .status = sqlite3_column_int(row, 1),
                       .until = sqlite3_column_int64(row, 2),
                       .body = writer_text(body)};
    sql_done(row);
    return true;
}

void store_expire_answers(Store *store, int64_t most)
{
    sql_run(store,
            "DELETE FROM answers WHERE rowid IN"
            " (SELECT rowid FROM answers WHERE stored < ? LIMIT ?)",
            "ii", (int64_t)time(NULL) - ANSWER_SECONDS, most);
}
