#include "storage/database/landmarks.h"
#include "core/base/memory.h"
#include "storage/database/sql.h"
#include <stdlib.h>
#include <string.h>

Record record_landmark(const Event *event)
{
    return (Record){
        .kind = RECORD_LANDMARK, .at = {.t = event->t, .events = event->seq}, .text = event->json};
}

void record_census(Recorder recorder, const World *world)
{
    Writer text = {0};
    world_write_census(world, &text);
    recorder.take(
        recorder.context,
        &(Record){.kind = RECORD_CENSUS, .at = moment_of(world), .text = writer_text(&text)});
    writer_free(&text);
}

void landmarks_add(Landmarks *landmarks, const Event *event)
{
    Record record = record_landmark(event);
    record.text = mem_text(record.text);
    vec_push(landmarks, record);
}

void landmarks_free(Landmarks *landmarks)
{
    EACH (Record, record, *landmarks)
        free((char *)record->text);
    vec_free(landmarks);
}

/* Writing */

void landmarks_write(Store *store, const Record *record)
{
    Moment at = record->at;
    if (record->kind == RECORD_CENSUS) {
        sql_run(store, "INSERT OR IGNORE INTO censuses VALUES (?, ?)", "it", at.t, record->text);
        return;
    }
    sql_run(store,
            "INSERT OR IGNORE INTO landmarks VALUES (?1, ?2, json_extract(?3, '$.type'),"
            " json_extract(?3, '$.who'), json_extract(?3, '$.data'))",
            "iit", at.events, at.t, record->text);
    sql_run(store, "INSERT OR IGNORE INTO lives SELECT value, ? FROM json_each(?, '$.who')", "it",
            at.events, record->text);
}

bool store_add_landmarks(Store *store, const Landmarks *landmarks, Fault *fault)
{
    if (!landmarks->count)
        return true;
    sql_begin(store);
    EACH (const Record, record, *landmarks)
        landmarks_write(store, record);
    return sql_commit(store, fault);
}

void landmarks_forget_after(Store *store, Moment moment)
{
    sql_run(store, "DELETE FROM landmarks WHERE seq > ?", "i", moment.events);
    sql_run(store, "DELETE FROM lives WHERE seq > ?", "i", moment.events);
    sql_run(store, "DELETE FROM censuses WHERE t > ?", "i", moment.t);
}

/* Reading */

static sqlite3_stmt *landmark_rows(Store *store, const LandmarkSpan *span)
{
    if (!span->who)
        return sql_rows(store,
                        "SELECT seq, t, type, who, data FROM landmarks"
                        " WHERE seq > ? AND seq <= ? AND t <= ? ORDER BY seq DESC",
                        "iii", span->after, span->last, span->until);
    return sql_rows(store,
                    "SELECT seq, t, type, who, data FROM lives CROSS JOIN landmarks USING (seq)"
                    " WHERE person = ? AND seq > ? AND seq <= ? AND t <= ? ORDER BY seq DESC",
                    "tiii", span->who, span->after, span->last, span->until);
}

static void put_column(Writer *out, sqlite3_stmt *row, int column)
{
    const char *json = column_text(row, column);
    put_raw(out, json, strlen(json));
}

static const char *landmark_text(Writer *out, sqlite3_stmt *row)
{
    writer_clear(out);
    put_object(out);
    put_int(put_key(out, "seq"), sqlite3_column_int64(row, 0));
    put_fixed(put_key(out, "t"), sqlite3_column_int64(row, 1));
    put_text(put_key(out, "type"), column_text(row, 2));
    put_column(put_key(out, "who"), row, 3);
    put_column(put_key(out, "data"), row, 4);
    put_object_end(out);
    return writer_text(out);
}

bool store_landmarks(Store *store, LandmarkSpan span,
                     bool (*take)(void *context, const char *type, const char *json), void *context,
                     Fault *fault)
{
    Writer text = {0};
    sqlite3_stmt *row = landmark_rows(store, &span);
    bool more = row;
    while (more && sqlite3_column_int64(row, 1) >= span.since &&
           take(context, column_text(row, 2), landmark_text(&text, row)))
        more = sql_next(store, row);
    sql_done(row);
    writer_free(&text);
    return sql_ok(store, fault);
}

bool store_censuses(Store *store, Fixed since, Fixed until, int64_t most, Writer *out, Fault *fault)
{
    sqlite3_stmt *row =
        sql_rows(store,
                 "SELECT t, figures FROM (SELECT t, figures, count() OVER () AS total,"
                 " row_number() OVER (ORDER BY t) - 1 AS place FROM censuses"
                 " WHERE t BETWEEN ?1 AND ?2) WHERE place % ((total + ?3 - 1) / ?3) = 0 ORDER BY t",
                 "iii", since, until, most);
    put_array(out);
    for (bool more = row; more; more = sql_next(store, row)) {
        json_t *figures = json_loads(column_text(row, 1), 0, NULL), *figure;
        const char *name;
        put_object(out);
        put_fixed(put_key(out, "t"), sqlite3_column_int64(row, 0));
        json_object_foreach (figures, name, figure)
            put_json(put_key(out, name), figure);
        put_object_end(out);
        json_decref(figures);
    }
    put_array_end(out);
    return sql_ok(store, fault);
}
