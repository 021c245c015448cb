#include "core/base/errors.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <string.h>

/* Words are compared by their first WORD_LIMIT bytes. */
enum { WORD_LIMIT = 64, DETAIL_LIMIT = 1000 };

static void put_pointer(Writer *out, const Path *at)
{
    if (!at)
        return;
    put_pointer(out, at->up);
    if (!at->key) {
        put_format(out, "/%zu", at->index);
        return;
    }
    put_bytes(out, "/", 1);
    for (const char *c = at->key; *c; c++) {
        if (*c == '~' || *c == '/')
            put_bytes(out, *c == '~' ? "~0" : "~1", 2);
        else
            put_bytes(out, c, 1);
    }
}

/* Takes the writer's text. A message may quote bytes that are not text, or be cut inside a
 * character; then everything outside ASCII becomes a question mark. */
static char *as_valid_text(Writer *out)
{
    if (out->size > DETAIL_LIMIT) {
        out->size = DETAIL_LIMIT;
        put_bytes(out, "...", 3);
    }
    json_t *valid = json_string(writer_text(out));
    for (size_t i = 0; i < out->size; i++) {
        unsigned char c = (unsigned char)out->at[i];
        if (c < ' ' || (!valid && c >= 0x80))
            out->at[i] = '?';
    }
    json_decref(valid);
    return out->at;
}

static bool record(Errors *errors, ErrorKind kind, const Path *at, const char *format, va_list args)
{
    if (errors->total++ >= ERRORS_KEPT)
        return false;
    Writer pointer = {0}, detail = {0};
    put_pointer(&pointer, at);
    put_vformat(&detail, format, args);
    vec_push(&errors->list, (Error){kind, as_valid_text(&pointer), as_valid_text(&detail)});
    return false;
}

bool refuse(Errors *errors, const Path *at, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    record(errors, ERROR_INVALID, at, format, args);
    va_end(args);
    return false;
}

bool refuse_as(Errors *errors, ErrorKind kind, const Path *at, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    record(errors, kind, at, format, args);
    va_end(args);
    return false;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool same_letter(char a, char b)
{
    return a == b || ((a | 32) == (b | 32) && (a | 32) >= 'a' && (a | 32) <= 'z');
}

/* Edit distance, ignoring case: insertions, deletions, changes and swaps of neighbours. */
static size_t edits_between(const char *a, size_t a_size, const char *b, size_t b_size)
{
    size_t rows[3][WORD_LIMIT + 1];
    for (size_t j = 0; j <= b_size; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_size; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *before = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_size; j++) {
            row[j] = least(least(above[j], row[j - 1]) + 1,
                           above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = least(row[j], before[j - 2] + 1);
        }
    }
    return rows[a_size % 3][b_size];
}

void nearest_offer(Nearest *nearest, const char *word)
{
    size_t typed = strnlen(nearest->to, WORD_LIMIT), offered = strnlen(word, WORD_LIMIT);
    size_t gap = typed > offered ? typed - offered : offered - typed;
    /* A word is near if at most a third of it differs, or one letter of two. */
    size_t longer = typed > offered ? typed : offered, near = longer == 2 ? 1 : longer / 3;
    if (!offered || gap > near || (nearest->best && gap >= nearest->distance))
        return;
    size_t distance = edits_between(nearest->to, typed, word, offered);
    if (distance <= near && (!nearest->best || distance < nearest->distance)) {
        nearest->best = word;
        nearest->distance = distance;
    }
}

bool refuse_unknown(Errors *errors, ErrorKind kind, const Path *at, const char *noun,
                    const Nearest *nearest)
{
    if (!nearest->best || errors->no_hints)
        return refuse_as(errors, kind, at, "unknown %s \"%s\"", noun, nearest->to);
    return refuse_as(errors, kind, at, "unknown %s \"%s\"; did you mean \"%s\"?", noun, nearest->to,
                     nearest->best);
}

void errors_describe(const Errors *errors, const char *file, Writer *out)
{
    EACH (const Error, error, errors->list)
        put_format(out, "%s%s%s%s%s\n", file ? file : "", file ? ": " : "", error->pointer,
                   *error->pointer ? ": " : "", error->detail);
    if (errors->total > errors->list.count)
        put_format(out, "and %zu more\n", errors->total - errors->list.count);
}

void errors_free(Errors *errors)
{
    EACH (Error, error, errors->list) {
        free(error->pointer);
        free(error->detail);
    }
    vec_free(&errors->list);
    errors->total = 0;
}
