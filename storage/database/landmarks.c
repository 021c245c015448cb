#include "storage/database/landmarks.h"
#include "core/base/memory.h"
#include "storage/database/sql.h"
#include <stdlib.h>
#include <string.h>

enum { LANDMARKS_PER_STRETCH = 2000 };

Record record_landmark(const KithEvent *event)
{
    return (Record){
        RECORD_LANDMARK, {.t = event->t, .events = event->seq}, .text = event->json, event->size};
}

EventTap landmark_tap(bool (*take)(void *context, const KithEvent *event), void *context)
{
    EventTap tap = event_tap(take, context);
    tap.query.landmarks = true;
    return tap;
}

void record_census(Recorder recorder, Sim *world)
{
    sim_look(world, NULL, "census", NULL);
    JsonText figures = sim_result(world);
    recorder.take(recorder.context,
                  &(Record){RECORD_CENSUS, moment_of(world), .text = figures.at, figures.size});
}

void landmarks_add(Landmarks *landmarks, const KithEvent *event)
{
    Record record = record_landmark(event);
    record.text = record_copy_text(&record);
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
    char *text = record_copy_text(record);
    if (record->kind == RECORD_CENSUS) {
        sql_run(store, "INSERT OR IGNORE INTO censuses VALUES (?, ?)", "it", at.t, text);
    } else {
        sql_run(store,
                "INSERT OR IGNORE INTO landmarks VALUES (?1, ?2, json_extract(?3, '$.type'),"
                " json_extract(?3, '$.who'), json_extract(?3, '$.data'))",
                "iit", at.events, at.t, text);
        sql_run(store, "INSERT OR IGNORE INTO lives SELECT value, ? FROM json_each(?, '$.who')",
                "it", at.events, text);
    }
    free(text);
}

void landmarks_begin_at(Store *store, Fixed t)
{
    sql_run(store, "UPDATE world SET landmarks_since = ?", "i", t);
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

/* Reading */

static sqlite3_stmt *landmark_rows(Store *store, const KithQuery *query)
{
    if (!query->who)
        return sql_rows(store,
                        "SELECT seq, t, type, who, data FROM landmarks"
                        " WHERE seq > ? AND seq <= ? AND t <= ? ORDER BY seq DESC",
                        "iii", query->after, query->through, query->until);
    return sql_rows(store,
                    "SELECT seq, t, type, who, data FROM lives CROSS JOIN landmarks USING (seq)"
                    " WHERE person = ? AND seq > ? AND seq <= ? AND t <= ? ORDER BY seq DESC",
                    "tiii", query->who, query->after, query->through, query->until);
}

static void put_column(Writer *out, sqlite3_stmt *row, int column)
{
    const char *json = column_text(row, column);
    put_raw(out, json, strlen(json));
}

static void put_landmark(Writer *out, sqlite3_stmt *row)
{
    put_object(out);
    put_int(put_key(out, "seq"), sqlite3_column_int64(row, 0));
    put_fixed(put_key(out, "t"), sqlite3_column_int64(row, 1));
    put_text(put_key(out, "type"), column_text(row, 2));
    put_column(put_key(out, "who"), row, 3);
    put_column(put_key(out, "data"), row, 4);
    put_object_end(out);
}

bool put_landmarks(Store *store, int64_t *after, int64_t through, int64_t most, Writer *out)
{
    sqlite3_stmt *row = sql_rows(store,
                                 "SELECT seq, t, type, who, data FROM landmarks"
                                 " WHERE seq > ? AND seq <= ? ORDER BY seq LIMIT ?",
                                 "iii", *after, through, most);
    for (bool more = row; more; more = sql_next(store, row)) {
        *after = sqlite3_column_int64(row, 0);
        put_landmark(out, row);
    }
    return row;
}

Fixed store_landmarks_since(Store *store)
{
    sqlite3_stmt *row =
        sql_rows(store, "SELECT landmarks_since FROM world WHERE landmarks_since NOT NULL", "");
    Fixed since = row ? sqlite3_column_int64(row, 0) : INT64_MIN;
    sql_done(row);
    return since;
}

bool store_landmarks(Store *store, KithQuery *query, Fault *fault)
{
    Writer text = {0};
    sqlite3_stmt *row = landmark_rows(store, query);
    bool more = row;
    for (int count = 0; more && sqlite3_column_int64(row, 1) >= query->since; count++) {
        KithEvent event = {sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                           column_text(row, 2)};
        if (count == LANDMARKS_PER_STRETCH) {
            query->after = event.seq;
            break;
        }
        writer_clear(&text);
        put_landmark(&text, row);
        event.json = writer_text(&text);
        event.size = text.size;
        query->take(query->context, &event);
        more = sql_next(store, row);
    }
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
