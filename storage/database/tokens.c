#include "storage/database/tokens.h"
#include "storage/database/sql.h"

static const char *text_in(const json_t *row, const char *key)
{
    return json_string_value(json_object_get(row, key));
}

static int64_t whole_in(const json_t *row, const char *key)
{
    return json_integer_value(json_object_get(row, key));
}

void token_write(Store *store, const Record *record)
{
    const json_t *row = record->json;
    if (!json_is_object(row)) {
        sql_run(store, "DELETE FROM tokens WHERE id = ?", "t", record->text);
        return;
    }
    sql_run(store, "INSERT OR IGNORE INTO tokens VALUES (?, ?, ?, ?, ?, ?, ?)", "tttttii",
            record->text, text_in(row, "hash"), text_in(row, "role"), text_in(row, "person"),
            text_in(row, "label"), whole_in(row, "rate"), whole_in(row, "issued"));
}

json_t *store_tokens(Store *store, Fault *fault)
{
    json_t *tokens = json_object();
    sqlite3_stmt *row = sql_rows(
        store, "SELECT id, hash, role, person, label, rate, issued FROM tokens ORDER BY rowid", "");
    for (bool more = row; more; more = sql_next(store, row))
        json_object_set_new(
            tokens, column_text(row, 0),
            json_pack("{s:s,s:s,s:s*,s:s*,s:I,s:I}", "hash", column_text(row, 1), "role",
                      column_text(row, 2), "person", sqlite3_column_text(row, 3), "label",
                      sqlite3_column_text(row, 4), "rate", sqlite3_column_int64(row, 5), "issued",
                      sqlite3_column_int64(row, 6)));
    if (sql_ok(store, fault))
        return tokens;
    json_decref(tokens);
    return NULL;
}
