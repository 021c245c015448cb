/* The writer's innermost steps. Each formats a value into space that is already reserved, and
 * returns the end of what it wrote. It may overwrite the FORMAT_SLACK bytes after that. */
#pragma once
#include "core/base/writer.h"
#include <string.h>

enum { FORMAT_SLACK = 16, NUMBER_ROOM = 40, WRITER_PROMISE = 256 };

void writer_make_room(Writer *out, size_t size);

/* Where the next `size` bytes go. A draining writer can promise only WRITER_PROMISE. */
static inline char *writer_reserve(Writer *out, size_t size)
{
    if (out->room - out->size < size)
        writer_make_room(out, size);
    return out->at + out->size;
}

/* The same for a value, after its comma. */
static inline char *writer_begin_value(Writer *out, size_t size)
{
    char *at = writer_reserve(out, size + 1);
    *at = ',';
    at += out->comma;
    out->comma = true;
    return at;
}

static inline void writer_end_at(Writer *out, const char *end)
{
    out->size = (size_t)(end - out->at);
}

/* For text that may be read on to the next multiple of FORMAT_SLACK bytes. */
static inline char *format_padded(char *at, const char *text, size_t size)
{
    memcpy(at, text, FORMAT_SLACK);
    for (size_t done = FORMAT_SLACK; done < size; done += FORMAT_SLACK)
        memcpy(at + done, text + done, FORMAT_SLACK);
    return at + size;
}

/* For a symbol that is `plain`. */
static inline char *format_sym(char *at, Sym text)
{
    *at = '"';
    at = format_padded(at + 1, text->text, text->size);
    *at = '"';
    return at + 1;
}

char *format_int(char *at, int64_t number);
char *format_fixed(char *at, Fixed number);
