#include "core/base/writer.h"
#include "core/base/json.h"
#include "core/base/memory.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Room for any number, with a comma before it. */
enum { NUMBER_ROOM = 40, SHORT_TEXT = 200 };

void writer_flush(Writer *out)
{
    if (out->drain && out->size) {
        out->drain(out->context, out->at, out->size);
        out->size = 0;
    }
}

static void make_room(Writer *out, size_t size)
{
    if (out->drain) {
        writer_flush(out);
        return;
    }
    out->room = 2 * out->room + size + 256;
    out->at = mem_resize(out->at, out->room);
}

/* Where the next `size` bytes go. A draining writer can promise only 256. */
static inline char *reserve(Writer *out, size_t size)
{
    if (out->room - out->size < size)
        make_room(out, size);
    return out->at + out->size;
}

/* The same for a value, after its comma. */
static inline char *begin_value(Writer *out, size_t size)
{
    char *at = reserve(out, size + 1);
    *at = ',';
    at += out->comma;
    out->comma = true;
    return at;
}

static inline void end_at(Writer *out, const char *end)
{
    out->size = (size_t)(end - out->at);
}

static inline void put_char(Writer *out, char c)
{
    *reserve(out, 1) = c;
    out->size++;
}

const char *writer_text(Writer *out)
{
    *reserve(out, 1) = '\0';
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
        memcpy(reserve(out, size), bytes, size);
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
    char *at = begin_value(out, 1);
    *at = bracket;
    end_at(out, at + 1);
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

/* Short text that needs no escaping. */
static inline void put_plain(Writer *out, const char *text, size_t size)
{
    char *at = begin_value(out, size + 2);
    at[0] = '"';
    memcpy(at + 1, text, size);
    at[size + 1] = '"';
    end_at(out, at + size + 2);
}

Writer *put_key(Writer *out, const char *key)
{
    put_text(out, key);
    return end_key(out);
}

Writer *put_plain_key(Writer *out, const char *key, size_t size)
{
    put_plain(out, key, size);
    return end_key(out);
}

Writer *put_sym_key(Writer *out, Sym key)
{
    put_sym(out, key);
    return end_key(out);
}

void put_raw(Writer *out, const char *json, size_t size)
{
    end_at(out, begin_value(out, 0));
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

static inline char *write_digits(char *at, uint64_t number)
{
    char *end = at + 1;
    for (uint64_t reach = 10; reach <= number && end < at + 19; reach *= 10)
        end++;
    for (char *digit = end; digit > at; number /= 10)
        *--digit = (char)('0' + number % 10);
    return end;
}

/* Writes the sign, and gives the size. */
static inline uint64_t write_sign(char **at, int64_t number)
{
    **at = '-';
    *at += number < 0;
    return number < 0 ? -(uint64_t)number : (uint64_t)number;
}

void put_int(Writer *out, int64_t number)
{
    char *at = begin_value(out, NUMBER_ROOM);
    uint64_t size = write_sign(&at, number);
    end_at(out, write_digits(at, size));
}

void put_fixed(Writer *out, Fixed number)
{
    char *at = begin_value(out, NUMBER_ROOM);
    uint64_t size = write_sign(&at, number);
    at = write_digits(at, size / FX_ONE);
    uint32_t millionths = (uint32_t)(size % FX_ONE);
    if (millionths)
        *at++ = '.';
    for (; millionths; millionths = millionths % 100000 * 10)
        *at++ = (char)('0' + millionths / 100000);
    end_at(out, at);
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
    put_plain(out, digits, sizeof digits);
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

void put_textn(Writer *out, const char *text, size_t size)
{
    end_at(out, begin_value(out, 0));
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
    else if (text->plain && text->size < SHORT_TEXT)
        put_plain(out, text->text, text->size);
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
