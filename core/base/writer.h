/* Writes JSON text straight into a buffer, with no tree. All zeros is an empty writer that
 * grows; one with `drain` has a fixed buffer and never allocates. Commas are put in for you. */
#pragma once
#include "core/base/number.h"
#include "core/base/value.h"
#include <jansson.h>
#include <stdarg.h>

typedef struct Writer {
    char *at;
    size_t size, room;
    bool comma;
    unsigned withheld; /* It leaves out the fields that have any of these flags. */
    /* Takes the bytes whenever the buffer, of at least 256 bytes, is full. */
    void (*drain)(void *context, const char *bytes, size_t size);
    void *context;
    /* The world whose people are being written. The world's own entry points set it. */
    const struct Names *names;
    /* If set, it is told of each person written. */
    struct Packer *packer;
} Writer;

/* What was written so far, with a NUL after it. */
const char *writer_text(Writer *out);
void writer_clear(Writer *out);
void writer_flush(Writer *out);
void writer_free(Writer *out);

/* Bare bytes, for text that is not JSON. */
void put_bytes(Writer *out, const char *bytes, size_t size);
void put_format(Writer *out, const char *format, ...) __attribute__((format(printf, 2, 3)));
void put_vformat(Writer *out, const char *format, va_list args);
/* Ends a line of JSON Lines. */
void put_newline(Writer *out);

void put_object(Writer *out);
void put_object_end(Writer *out);
void put_array(Writer *out);
void put_array_end(Writer *out);
/* These return `out`: put_int(put_key(out, "count"), 3). */
Writer *put_key(Writer *out, const char *key);
Writer *put_sym_key(Writer *out, Sym key);

void put_null(Writer *out);
void put_bool(Writer *out, bool truth);
void put_int(Writer *out, int64_t number);
void put_fixed(Writer *out, Fixed number);
/* Rounded to millionths. */
void put_real(Writer *out, double number);
/* Sixteen hex digits, as a string. */
void put_hex(Writer *out, uint64_t bits);
/* Valid UTF-8. NULL gives null. */
void put_text(Writer *out, const char *text);
void put_textn(Writer *out, const char *text, size_t size);
void put_sym(Writer *out, Sym text);
void put_value(Writer *out, Value value);
/* A value that is JSON text already. */
void put_raw(Writer *out, const char *json, size_t size);
/* A tree, in its own key order, with numbers as short as reads back exactly. NULL gives null. */
void put_json(Writer *out, const json_t *json);
/* The same with keys sorted: equal trees give equal bytes. It allocates. */
void put_canonical(Writer *out, const json_t *json);
