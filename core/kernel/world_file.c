#include "core/kernel/world_file.h"
#include <limits.h>
#include <string.h>

/* Whether the word stands anywhere in the text. It skips from one first letter to the next. */
static bool mentions(const char *text, size_t size, const char *word)
{
    size_t length = strlen(word);
    for (const char *at; size >= length && (at = memchr(text, *word, size - length + 1));) {
        if (memcmp(at, word, length) == 0)
            return true;
        size -= (size_t)(at + 1 - text);
        text = at + 1;
    }
    return false;
}

/* Finding a member walks the text a byte at a time, and most large world files lack the word. */
bool is_saved_game(const char *text, size_t size)
{
    return mentions(text, size, "snapshot") &&
           json_text_get(json_text_of(text, size), "snapshot").at;
}

bool world_text_fits(const char *text, size_t size, Errors *errors)
{
    JsonShape shape = json_text_shape(json_text_of(text, size), "people");
    if (!people_fit(shape.items, NULL, errors))
        return false;
    return shape.depth <= JSON_DEPTH_LIMIT || is_saved_game(text, size) ||
           refuse(errors, NULL, "nested more than %d deep", JSON_DEPTH_LIMIT);
}

/* Writes the list with nothing but the ids. */
static bool put_ids(JsonText list, JsonTexts *people, Writer *out)
{
    put_array(out);
    for (JsonText person; json_text_next_item(&list, &person);) {
        JsonText id = json_text_get(person, "id");
        if (!id.at || *person.at != '{')
            return false;
        put_object(out);
        put_raw(put_key(out, "id"), id.at, id.size);
        put_object_end(out);
        vec_push(people, person);
    }
    put_array_end(out);
    return list.size == 1 && *list.at == ']';
}

json_t *world_file_outline(JsonText file, JsonTexts *people)
{
    JsonText list = json_text_get(json_text_of(file.at, file.size), "people");
    if (!list.size || *list.at != '[')
        return NULL;
    const char *rest = list.at + list.size;
    Writer out = {0};
    Errors errors = {0};
    put_bytes(&out, file.at, (size_t)(list.at - file.at));
    bool plain = put_ids(list, people, &out);
    put_bytes(&out, rest, (size_t)(file.at + file.size - rest));
    json_t *outline = plain ? json_parse(out.at, out.size, INT_MAX, &errors) : NULL;
    errors_free(&errors);
    writer_free(&out);
    return outline;
}
