/* One pass rewrites the dialect as strict JSON with the same line numbers, and jansson reads that.
 * Whatever the pass does not recognise it copies, for jansson to refuse. */
#include "server/fucine/dialect.h"
#include "core/base/memory.h"
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *at, *end;
    Writer out;
} Rewrite;

static bool begins(const char *at, const char *end, const char *text)
{
    return (size_t)(end - at) >= strlen(text) && memcmp(at, text, strlen(text)) == 0;
}

static bool is_among(char c, const char *set)
{
    return c && strchr(set, c);
}

/* Past the space or comment at `at`; `at` itself if there is none. An unclosed comment is none. */
static const char *past_blank(const char *at, const char *end)
{
    if (at < end && is_among(*at, " \t\r\n"))
        return at + 1;
    if (begins(at, end, "//")) {
        while (at < end && !is_among(*at, "\r\n"))
            at++;
        return at;
    }
    const char *close =
        begins(at, end, "/*") ? memmem(at + 2, (size_t)(end - at - 2), "*/", 2) : NULL;
    return close ? close + 2 : at;
}

static bool comes_next(const char *at, const char *end, const char *set)
{
    for (const char *past; (past = past_blank(at, end)) != at;)
        at = past;
    return at < end && is_among(*at, set);
}

static void put_line_ends(Rewrite *rewrite, const char *from, const char *to)
{
    for (; from < to; from++)
        if (*from == '\n')
            put_bytes(&rewrite->out, "\n", 1);
}

/* One character of a string, or one escape. */
static void rewrite_character(Rewrite *rewrite)
{
    const char *c = rewrite->at++;
    if (*c == '\\' && rewrite->at < rewrite->end) {
        bool apostrophe = *rewrite->at++ == '\'';
        put_bytes(&rewrite->out, c + apostrophe, 2 - apostrophe);
    } else if (*c == '"' || (unsigned char)*c < ' ') {
        if (!begins(c, rewrite->end, "\r\n"))
            put_format(&rewrite->out, "\\u%04x", *c);
    } else {
        put_bytes(&rewrite->out, c, 1);
    }
}

/* The line ends that it held follow it, so that later lines keep their numbers. */
static void rewrite_string(Rewrite *rewrite)
{
    const char *opening = rewrite->at++;
    put_bytes(&rewrite->out, "\"", 1);
    while (rewrite->at < rewrite->end && *rewrite->at != *opening)
        rewrite_character(rewrite);
    if (rewrite->at == rewrite->end)
        return;
    put_bytes(&rewrite->out, "\"", 1);
    put_line_ends(rewrite, opening, ++rewrite->at);
}

static void rewrite_word(Rewrite *rewrite)
{
    const char *word = rewrite->at++;
    while (rewrite->at < rewrite->end && !is_among(*rewrite->at, " \t\r\n{}[]:,\"'/"))
        rewrite->at++;
    size_t quotes = comes_next(rewrite->at, rewrite->end, ":");
    put_bytes(&rewrite->out, "\"", quotes);
    put_bytes(&rewrite->out, word, (size_t)(rewrite->at - word));
    put_bytes(&rewrite->out, "\"", quotes);
}

static void rewrite_next(Rewrite *rewrite)
{
    const char *at = rewrite->at, *past = past_blank(at, rewrite->end);
    if (past != at) {
        put_bytes(&rewrite->out, " ", 1);
        put_line_ends(rewrite, at, past);
        rewrite->at = past;
    } else if (begins(at, rewrite->end, "/*")) {
        put_bytes(&rewrite->out, "/*", 2);
        rewrite->at = rewrite->end;
    } else if (is_among(*at, "\"'")) {
        rewrite_string(rewrite);
    } else if (is_among(*at, "{}[]:,")) {
        bool trailing = *at == ',' && comes_next(at + 1, rewrite->end, "]}");
        put_bytes(&rewrite->out, trailing ? " " : at, 1);
        rewrite->at++;
    } else {
        rewrite_word(rewrite);
    }
}

static json_t *parse_utf8(const char *text, size_t size, Errors *errors)
{
    Rewrite rewrite = {text + (begins(text, text + size, "\xef\xbb\xbf") ? 3 : 0), text + size};
    while (rewrite.at < rewrite.end)
        rewrite_next(&rewrite);
    json_error_t error;
    const char *strict = writer_text(&rewrite.out);
    json_t *json = json_loadb(strict, rewrite.out.size, JSON_DECODE_INT_AS_REAL, &error);
    if (!json)
        refuse_as(errors, ERROR_SYNTAX, NULL, "line %d: %s", error.line, error.text);
    writer_free(&rewrite.out);
    return json;
}

static json_t *parse_utf16(const char *bytes, size_t size, Errors *errors)
{
    size_t room = 2 * size;
    char *text = mem_new(room), *in = (char *)bytes, *out = text;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    bool converted = iconv(converter, &in, &size, &out, &room) != (size_t)-1;
    iconv_close(converter);
    json_t *json = converted ? parse_utf8(text, (size_t)(out - text), errors) : NULL;
    int line = 1;
    for (const char *c = text; !converted && c < out; c++)
        line += *c == '\n';
    if (!converted)
        refuse_as(errors, ERROR_SYNTAX, NULL, "line %d: is not valid UTF-16", line);
    free(text);
    return json;
}

json_t *fucine_parse(const char *bytes, size_t size, Errors *errors)
{
    bool wide = begins(bytes, bytes + size, "\xff\xfe") || begins(bytes, bytes + size, "\xfe\xff");
    return wide ? parse_utf16(bytes, size, errors) : parse_utf8(bytes, size, errors);
}
