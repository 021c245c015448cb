#include "server/files/blame.h"
#include "core/base/memory.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static json_t *parse_source(const Source *source)
{
    JsonText text = json_text_of(source->text.at, source->text.size);
    return json_loadb(text.at, text.size, 0, NULL);
}

static const json_t *member(const json_t *object, const char *token, size_t size)
{
    Writer key = {0};
    for (size_t i = 0; i < size; i++) {
        bool escaped = token[i] == '~' && i + 1 < size;
        put_bytes(&key, !escaped ? &token[i] : token[++i] == '1' ? "/" : "~", 1);
    }
    const json_t *found = json_object_get(object, writer_text(&key));
    writer_free(&key);
    return found;
}

/* Merging moves rows, so one is found by its content: at the same index, or else anywhere. */
static bool find_row(const json_t *rows, const json_t *row, size_t *index)
{
    if (json_equal(json_array_get(rows, *index), row))
        return true;
    for (*index = 0; *index < json_array_size(rows); ++*index)
        if (json_equal(json_array_get(rows, *index), row))
            return true;
    return false;
}

/* Follows a pointer into `merged` through one of its files, and writes it as it would be there.
 * Returns how many of its steps that file has. */
static int follow(const json_t *merged, const json_t *own, const char *pointer, Writer *out)
{
    int steps = 0;
    for (; *pointer == '/'; steps++) {
        const char *token = pointer + 1;
        size_t size = strcspn(token, "/");
        if (json_is_array(merged)) {
            size_t index = strtoul(token, NULL, 10);
            merged = json_array_get(merged, index);
            if (!find_row(own, merged, &index))
                break;
            own = json_array_get(own, index);
            put_format(out, "/%zu", index);
        } else {
            merged = member(merged, token, size);
            own = member(own, token, size);
            if (!own)
                break;
            put_bytes(out, pointer, size + 1);
        }
        pointer = token + size;
    }
    put_format(out, "%s", pointer);
    return steps;
}

/* Blames the file that has the most steps of the error's pointer. A tie goes to the one merged
 * last. */
static void report_one(const WorldFile *file, const json_t *merged, const json_t *trees,
                       const Error *error)
{
    Writer line = {0}, pointer = {0};
    int most = -1;
    for (uint32_t i = 0; i < file->sources.count; i++) {
        writer_clear(&pointer);
        int steps = follow(merged, json_array_get(trees, i), error->pointer, &pointer);
        if (steps < most)
            continue;
        most = steps;
        writer_clear(&line);
        put_format(&line, "%s: %s%s%s", file->sources.at[i].path, writer_text(&pointer),
                   pointer.size ? ": " : "", error->detail);
    }
    fprintf(file->mistakes, "%s\n", writer_text(&line));
    writer_free(&line);
    writer_free(&pointer);
}

void report_by_source(const WorldFile *file, const Errors *errors)
{
    /* Merging and resolving change the trees that they are given, so these are parsed afresh. */
    json_t *merged = json_object(), *trees = json_array();
    EACH (const Source, source, file->sources) {
        json_t *tree = parse_source(source);
        json_array_append_new(trees, json_deep_copy(tree));
        world_merge(merged, tree);
        json_decref(tree);
    }
    EACH (const Error, error, errors->list)
        report_one(file, merged, trees, error);
    if (errors->total > errors->list.count)
        fprintf(file->mistakes, "and %zu more\n", errors->total - errors->list.count);
    json_decref(merged);
    json_decref(trees);
}
