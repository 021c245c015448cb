/* From ids and words to what they name. */
#include "core/schema/read.h"
#include <string.h>

/* Finding the nearest word reads every one, which is wasted on an error that will not be kept. */
static bool worth_suggesting(const Reader *reader)
{
    return reader->errors->total < ERRORS_KEPT && !reader->errors->no_hints;
}

PersonId resolve_person(Reader *reader, Sym id, bool gone_too, const Path *at)
{
    PersonId person = person_find(reader->world, id);
    if (person && (gone_too || reader->stored || person_lives(reader->world, person)))
        return person;
    if (person) {
        refuse(reader->errors, at, "\"%s\" is gone for good", id->text);
        return NOBODY;
    }
    Nearest nearest = {.to = id->text};
    if (worth_suggesting(reader))
        EACH (const Identity, known, names_of(reader->world)->roster)
            if (!known->gone)
                nearest_offer(&nearest, known->key->text);
    refuse_unknown(reader->errors, ERROR_INVALID, at, "person", &nearest);
    return NOBODY;
}

void *resolve_def(Reader *reader, const Table *table, Sym id, const Path *at)
{
    void *def = def_find(reader->world, table, id);
    if (def)
        return def;
    Nearest nearest = {.to = id->text};
    if (worth_suggesting(reader))
        EACH (Def *const, known, rows_of(reader->world, table)->all)
            nearest_offer(&nearest, (*known)->id->text);
    refuse_unknown(reader->errors, ERROR_INVALID, at, table->noun, &nearest);
    return NULL;
}

int resolve_word(Reader *reader, const char *const *words, const char *word, const Path *at)
{
    for (int i = 0; words[i]; i++)
        if (strcmp(words[i], word) == 0)
            return i;
    Nearest nearest = {.to = word};
    Writer all = {0};
    for (int i = 0; words[i]; i++) {
        nearest_offer(&nearest, words[i]);
        if (*words[i])
            put_format(&all, "%s%s", all.size ? ", " : "", words[i]);
    }
    if (nearest.best)
        refuse(reader->errors, at, "unknown word \"%s\"; did you mean \"%s\"? It is one of: %s",
               word, nearest.best, writer_text(&all));
    else
        refuse(reader->errors, at, "unknown word \"%s\". It is one of: %s", word,
               writer_text(&all));
    writer_free(&all);
    return -1;
}

bool refuse_type(Reader *reader, const json_t *json, const char *wanted, const Path *at)
{
    static const char *const found[] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "a list",  [JSON_STRING] = "a string",
        [JSON_INTEGER] = "a number", [JSON_REAL] = "a number", [JSON_TRUE] = "true",
        [JSON_FALSE] = "false",      [JSON_NULL] = "null",
    };
    return refuse(reader->errors, at, "must be %s, not %s", wanted, found[json_typeof(json)]);
}
