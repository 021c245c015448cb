/* A row is an item of a list at the top of the definitions, or in one of their sections. It is
 * shared only if it is the same text in the same table, since reading it as a row of another would
 * write that one's defaults into it. */
#include "core/kernel/shared_content.h"
#include "core/kernel/internal.h"
#include "core/kernel/pieces.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    JsonText section, table; /* Their quoted keys. A table at the top has no section. */
    JsonText text;
} RowText;
typedef VEC(RowText) RowTexts;

typedef struct {
    json_t *list;
    size_t position;
} RowPlace;
typedef VEC(RowPlace) RowPlaces;

struct SharedContent {
    Symbols symbols;
    Writer text;
    json_t *tree;
    RowTexts rows;
    RowPlaces places; /* Of the same rows, in `tree`. */
    Index by_hash;    /* A row's number, plus 1. */
};

/* These two find the rows in the same order: in text, and in that text once it is parsed. */

static void find_row_texts(JsonText object, JsonText section, RowTexts *rows)
{
    for (JsonText key, value, row; json_text_next(&object, &key, &value);) {
        if (!section.at)
            find_row_texts(value, key, rows);
        while (json_text_next_item(&value, &row))
            if (row.size)
                vec_push(rows, (RowText){section, key, row});
    }
}

static void find_row_places(json_t *object, bool in_section, RowPlaces *places)
{
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        if (!in_section)
            find_row_places(value, true, places);
        for (size_t i = 0; i < json_array_size(value); i++)
            vec_push(places, (RowPlace){value, i});
    }
}

static uint64_t key_of(const RowText *row)
{
    return text_hash(row->text.at, row->text.size) | 1;
}

static bool same_text(JsonText a, JsonText b)
{
    return a.size == b.size && (!a.size || memcmp(a.at, b.at, a.size) == 0);
}

/* The content's own copy of a row, or NULL. */
static const RowText *find_shared(const SharedContent *content, const RowText *row)
{
    uint64_t number = index_get(&content->by_hash, key_of(row));
    const RowText *known = number ? &content->rows.at[number - 1] : NULL;
    return known && same_text(known->text, row->text) && same_text(known->table, row->table) &&
                   same_text(known->section, row->section)
               ? known
               : NULL;
}

SharedContent *content_of(World *world)
{
    SharedContent *content = mem_new(sizeof *content);
    put_sharing_text(&content->text, &definitions_written(world)->text);
    content->symbols = world_free_but_text(world);
    symbols_freeze(&content->symbols);
    JsonText text = {content->text.at, content->text.size};
    content->tree = json_loadb(text.at, text.size, 0, NULL);
    find_row_texts(text, (JsonText){0}, &content->rows);
    find_row_places(content->tree, false, &content->places);
    for (uint32_t i = 0; i < content->places.count; i++)
        if (*content->rows.at[i].text.at == '{')
            index_put(&content->by_hash, key_of(&content->rows.at[i]), i + 1);
    return content;
}

void content_free(SharedContent *content)
{
    if (!content)
        return;
    symbols_free(&content->symbols);
    writer_free(&content->text);
    json_decref(content->tree);
    vec_free(&content->rows);
    vec_free(&content->places);
    index_free(&content->by_hash);
    free(content);
}

const Symbols *content_symbols(const SharedContent *content)
{
    return &content->symbols;
}

/* It parses an outline that has null for each shared row, and then puts those rows in. */
json_t *content_parse(const SharedContent *content, JsonText definitions)
{
    RowTexts rows = {0};
    find_row_texts(definitions, (JsonText){0}, &rows);
    json_t **shared = mem_new(mem_size(rows.count, sizeof(json_t *)));
    Writer outline = {0};
    const char *copied = definitions.at;
    for (uint32_t i = 0; i < rows.count; i++) {
        const RowText *row = &rows.at[i], *known = find_shared(content, row);
        if (!known)
            continue;
        RowPlace place = content->places.at[known - content->rows.at];
        shared[i] = json_array_get(place.list, place.position);
        put_bytes(&outline, copied, (size_t)(row->text.at - copied));
        put_bytes(&outline, "null", strlen("null"));
        copied = row->text.at + row->text.size;
    }
    put_bytes(&outline, copied, definitions.size - (size_t)(copied - definitions.at));

    Errors unheard = {0};
    json_t *tree = piece_parse((JsonText){outline.at, outline.size}, NULL, &unheard);
    RowPlaces places = {0};
    find_row_places(tree, false, &places);
    for (uint32_t i = 0; i < places.count && i < rows.count; i++)
        if (shared[i])
            json_array_set(places.at[i].list, places.at[i].position, shared[i]);
    vec_free(&places);
    errors_free(&unheard);
    writer_free(&outline);
    free(shared);
    vec_free(&rows);
    return tree;
}

void sharing_text_borrow(SharingText *text, const SharedContent *content)
{
    Writer whole = text->own;
    RowTexts rows = {0};
    find_row_texts((JsonText){whole.at, whole.size}, (JsonText){0}, &rows);
    text->own = (Writer){0};
    const char *copied = whole.at;
    EACH (const RowText, row, rows) {
        const RowText *known = find_shared(content, row);
        if (!known)
            continue;
        JsonText *last =
            text->borrowed.count ? &text->borrowed.at[text->borrowed.count - 1].text : NULL;
        /* Rows that follow each other in both, with a comma between, are borrowed as one. */
        if (last && row->text.at == copied + 1 && known->text.at == last->at + last->size + 1) {
            last->size += 1 + row->text.size;
        } else {
            put_bytes(&text->own, copied, (size_t)(row->text.at - copied));
            vec_push(&text->borrowed, (struct BorrowedText){text->own.size, known->text});
        }
        copied = row->text.at + row->text.size;
    }
    put_bytes(&text->own, copied, whole.size - (size_t)(copied - whole.at));
    text->own.at = mem_resize(text->own.at, text->own.room = text->own.size);
    vec_free(&rows);
    writer_free(&whole);
}

void put_sharing_text(Writer *out, const SharingText *text)
{
    size_t written = 0;
    EACH (const struct BorrowedText, piece, text->borrowed) {
        put_bytes(out, text->own.at + written, piece->before - written);
        put_bytes(out, piece->text.at, piece->text.size);
        written = piece->before;
    }
    put_bytes(out, text->own.at + written, text->own.size - written);
}

void sharing_text_free(SharingText *text)
{
    writer_free(&text->own);
    vec_free(&text->borrowed);
}
