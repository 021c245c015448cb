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

static bool has_person(Sim *world, const char *id)
{
    Writer args = {0};
    put_object(&args);
    put_text(put_key(&args, "id"), id);
    put_object_end(&args);
    bool found = sim_view(world, NULL, "people/{id}", writer_text(&args), NULL) == KITH_OK;
    writer_free(&args);
    return found;
}

bool tokens_copy(Store *from, Store *to, Sim *world, Fault *fault)
{
    json_t *tokens = store_tokens(from, fault), *row;
    if (!tokens)
        return false;
    const char *id;
    json_object_foreach (tokens, id, row)
        if (!text_in(row, "person") || has_person(world, text_in(row, "person")))
            token_write(to, &(Record){.kind = RECORD_TOKEN, .text = id, .json = row});
    json_decref(tokens);
    return true;
}
