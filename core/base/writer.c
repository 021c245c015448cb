#include "core/base/writer.h"
#include "core/base/format.h"
#include "core/base/json.h"
#include "core/base/memory.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SHORT_TEXT = 200 };

void writer_flush(Writer *out)
{
    if (out->drain && out->size) {
        out->drain(out->context, out->at, out->size);
        out->size = 0;
    }
}

void writer_make_room(Writer *out, size_t size)
{
    if (out->drain) {
        writer_flush(out);
        return;
    }
    out->room = 2 * out->room + size + 256;
    out->at = mem_resize(out->at, out->room);
}

static inline void put_char(Writer *out, char c)
{
    *writer_reserve(out, 1) = c;
    out->size++;
}

const char *writer_text(Writer *out)
{
    *writer_reserve(out, 1) = '\0';
    return out->at;
}

void writer_clear(Writer *out)
{
    out->size = 0;
    out->comma = false;
}

void writer_free(Writer *out)
{
    if (!out->drain)
        free(out->at);
    *out = (Writer){0};
}

void put_bytes(Writer *out, const char *bytes, size_t size)
{
    if (out->drain && size > out->room) {
        writer_flush(out);
        out->drain(out->context, bytes, size);
    } else if (size) {
        memcpy(writer_reserve(out, size), bytes, size);
        out->size += size;
    }
}

void put_vformat(Writer *out, const char *format, va_list args)
{
    char short_text[SHORT_TEXT];
    va_list again;
    va_copy(again, args);
    size_t size = (size_t)vsnprintf(short_text, sizeof short_text, format, args);
    if (size < sizeof short_text) {
        put_bytes(out, short_text, size);
    } else {
        char *text = mem_new(size + 1);
        vsnprintf(text, size + 1, format, again);
        put_bytes(out, text, size);
        free(text);
    }
    va_end(again);
}

void put_format(Writer *out, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    put_vformat(out, format, args);
    va_end(args);
}

void put_newline(Writer *out)
{
    put_char(out, '\n');
    out->comma = false;
}

static inline void put_opening(Writer *out, char bracket)
{
    char *at = writer_begin_value(out, 1);
    *at = bracket;
    writer_end_at(out, at + 1);
    out->comma = false;
}

void put_object(Writer *out)
{
    put_opening(out, '{');
}

void put_array(Writer *out)
{
    put_opening(out, '[');
}

void put_object_end(Writer *out)
{
    put_char(out, '}');
    out->comma = true;
}

void put_array_end(Writer *out)
{
    put_char(out, ']');
    out->comma = true;
}

static inline Writer *end_key(Writer *out)
{
    put_char(out, ':');
    out->comma = false;
    return out;
}

Writer *put_key(Writer *out, const char *key)
{
    put_text(out, key);
    return end_key(out);
}

Writer *put_sym_key(Writer *out, Sym key)
{
    put_sym(out, key);
    return end_key(out);
}

void put_raw(Writer *out, const char *json, size_t size)
{
    writer_end_at(out, writer_begin_value(out, 0));
    put_bytes(out, json, size);
}

void put_null(Writer *out)
{
    put_raw(out, "null", 4);
}

void put_bool(Writer *out, bool truth)
{
    put_raw(out, truth ? "true" : "false", truth ? 4 : 5);
}

void put_int(Writer *out, int64_t number)
{
    writer_end_at(out, format_int(writer_begin_value(out, NUMBER_ROOM), number));
}

void put_fixed(Writer *out, Fixed number)
{
    writer_end_at(out, format_fixed(writer_begin_value(out, NUMBER_ROOM), number));
}

void put_real(Writer *out, double number)
{
    put_fixed(out, fixed(number));
}

void put_hex(Writer *out, uint64_t bits)
{
    char digits[16];
    for (int i = 15; i >= 0; i--, bits >>= 4)
        digits[i] = "0123456789abcdef"[bits & 15];
    put_textn(out, digits, sizeof digits);
}

static void put_escape(Writer *out, unsigned char c)
{
    if (c == '"' || c == '\\' || c == '\n') {
        put_char(out, '\\');
        put_char(out, c == '\n' ? 'n' : (char)c);
    } else {
        put_format(out, "\\u%04x", c);
    }
}

static void put_escaped(Writer *out, const char *text, size_t size)
{
    writer_end_at(out, writer_begin_value(out, 0));
    put_char(out, '"');
    size_t written = 0;
    for (size_t i = 0; i < size; i++) {
        unsigned char c = (unsigned char)text[i];
        if (c >= ' ' && c != '"' && c != '\\')
            continue;
        put_bytes(out, text + written, i - written);
        put_escape(out, c);
        written = i + 1;
    }
    put_bytes(out, text + written, size - written);
    put_char(out, '"');
}

/* Whether any byte of the word is a control, a quote or a backslash. */
static inline bool has_special(uint64_t word)
{
    const uint64_t ones = UINT64_MAX / 255, quotes = word ^ ones * '"',
                   slashes = word ^ ones * '\\';
    return ((word - ones * ' ') | (quotes - ones) | (slashes - ones)) & ~word & ones * 0x80;
}

void put_textn(Writer *out, const char *text, size_t size)
{
    if (size >= SHORT_TEXT) {
        put_escaped(out, text, size);
        return;
    }
    /* Most text is plain, so it is copied first, padded to whole words, and looked at after. */
    char *at = writer_reserve(out, size + 2 * FORMAT_SLACK), *copy = at + out->comma + 1;
    memset((char *)memcpy(copy, text, size) + size, ' ', sizeof(uint64_t));
    for (uint64_t word, done = 0; done < size; done += sizeof word) {
        memcpy(&word, copy + done, sizeof word);
        if (has_special(word)) {
            put_escaped(out, text, size);
            return;
        }
    }
    *at = ',';
    copy[-1] = copy[size] = '"';
    out->comma = true;
    writer_end_at(out, copy + size + 1);
}

void put_text(Writer *out, const char *text)
{
    if (text)
        put_textn(out, text, strlen(text));
    else
        put_null(out);
}

void put_sym(Writer *out, Sym text)
{
    if (!text)
        put_null(out);
    else if (text->plain)
        writer_end_at(out, format_sym(writer_begin_value(out, ID_LIMIT + 2 * FORMAT_SLACK), text));
    else
        put_textn(out, text->text, text->size);
}

void put_value(Writer *out, Value value)
{
    if (value.kind == VALUE_NUMBER)
        put_real(out, value.number);
    else if (value.kind == VALUE_BOOL)
        put_bool(out, value.number != 0);
    else
        put_sym(out, value.kind == VALUE_TEXT ? value.text : NULL);
}

/* With the fewest digits that read back as the same double. */
static void put_exact(Writer *out, double number)
{
    if (real(fixed(number)) == number) {
        put_fixed(out, fixed(number));
        return;
    }
    char text[NUMBER_ROOM];
    int size = 0;
    for (int digits = 15; digits <= 17; digits++) {
        size = snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            break;
    }
    put_raw(out, text, (size_t)size);
}

static void put_tree(Writer *out, const json_t *json, bool sort);

static void put_tree_members(Writer *out, const json_t *object, bool sort)
{
    if (sort) {
        JsonMembers members = json_members_sorted(object);
        EACH (const JsonMember, member, members)
            put_tree(put_key(out, member->key), member->value, true);
        vec_free(&members);
        return;
    }
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value)
        put_tree(put_key(out, key), value, false);
}

static void put_tree(Writer *out, const json_t *json, bool sort)
{
    if (json_is_object(json)) {
        put_object(out);
        put_tree_members(out, json, sort);
        put_object_end(out);
    } else if (json_is_array(json)) {
        put_array(out);
        for (size_t i = 0; i < json_array_size(json); i++)
            put_tree(out, json_array_get(json, i), sort);
        put_array_end(out);
    } else if (json_is_string(json)) {
        put_textn(out, json_string_value(json), json_string_length(json));
    } else if (json_is_integer(json)) {
        put_int(out, json_integer_value(json));
    } else if (json_is_real(json)) {
        put_exact(out, json_real_value(json));
    } else if (json_is_boolean(json)) {
        put_bool(out, json_is_true(json));
    } else {
        put_null(out);
    }
}

void put_json(Writer *out, const json_t *json)
{
    put_tree(out, json, false);
}

void put_canonical(Writer *out, const json_t *json)
{
    put_tree(out, json, true);
}
