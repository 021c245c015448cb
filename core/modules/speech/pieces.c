/* A line's text is cut into pieces when it is first said, so that filling it in scans nothing. */
#include "core/modules/speech/internal.h"
#include <string.h>

static const char *const slots[] = {
    [PIECE_ADDRESS] = "{address}",
    [PIECE_SUBJECT] = "{subject}",
    [PIECE_NAME] = "{name}",
    [PIECE_TARGET] = "{target}",
    [PIECE_SHORT_NAME] = "{name.short}",
    [PIECE_SHORT_TARGET] = "{target.short}",
    [PIECE_PLACE] = "{place}",
};

/* Adds the slot at `text`, and returns what follows it. NULL if it is no slot. */
static const char *cut_slot(Pieces *pieces, const char *text, uint32_t alternative)
{
    for (PieceKind kind = 0; kind < COUNT_OF(slots); kind++) {
        if (strncmp(text, slots[kind], strlen(slots[kind])) == 0) {
            vec_push(pieces, (Piece){kind, alternative});
            return text + strlen(slots[kind]);
        }
    }
    return NULL;
}

/* The "|" or "}" that ends the alternative at `text`. NULL if none does, or if it holds braces that
 * could not be a slot. */
static const char *alternative_end(const char *text)
{
    for (;; text++) {
        text = strpbrk(text, "{|}");
        if (!text || *text != '{')
            return text;
        text = strpbrk(text + 1, "{|}");
        if (!text || *text != '}')
            return NULL;
    }
}

static void cut_span(Pieces *pieces, const char *text, const char *end, uint32_t alternative);

/* Adds the alternatives at `text`, and returns what follows them. NULL if there are none.
 * Alternatives do not nest, so this recurs only once. */
static const char *cut_alternatives(Pieces *pieces, const char *text)
{
    uint32_t count = 0;
    const char *close = text;
    for (; close && *close != '}'; count++)
        close = alternative_end(close + 1);
    if (!close || count < 2)
        return NULL;
    vec_push(pieces, (Piece){PIECE_DRAW, .size = count});
    for (uint32_t alternative = 1; alternative <= count; alternative++) {
        const char *end = alternative_end(text + 1);
        cut_span(pieces, text + 1, end, alternative);
        text = end;
    }
    return close + 1;
}

static void cut_words(Pieces *pieces, const char *text, const char *end, uint32_t alternative)
{
    if (end > text)
        vec_push(pieces, (Piece){PIECE_WORDS, alternative, (uint32_t)(end - text), text});
}

static void cut_span(Pieces *pieces, const char *text, const char *end, uint32_t alternative)
{
    for (const char *brace; (brace = memchr(text, '{', (size_t)(end - text)));) {
        cut_words(pieces, text, brace, alternative);
        text = cut_slot(pieces, brace, alternative);
        if (!text)
            text = cut_alternatives(pieces, brace);
        if (!text) {
            text = brace + 1;
            cut_words(pieces, brace, text, alternative);
        }
    }
    cut_words(pieces, text, end, alternative);
}

const Piece *pieces_of(const World *world, Sym text)
{
    Speech *speech = module_state(world, MODULE_SPEECH);
    uint64_t position = index_get(&speech->pieces_by_text, (uintptr_t)text);
    if (!position) {
        position = speech->pieces.count + 1;
        index_put(&speech->pieces_by_text, (uintptr_t)text, position);
        cut_span(&speech->pieces, text->text, text->text + text->size, 0);
        vec_push(&speech->pieces, (Piece){PIECE_END});
    }
    return &speech->pieces.at[position - 1];
}
