/* Interned text. Two Syms of one world are the same text only if they are the same pointer, and
 * NULL is "none". Their addresses differ from run to run: order by sym_compare, and seed by
 * `hash`. */
#pragma once
#include "core/base/index.h"
#include "core/base/vec.h"

typedef struct Symbol {
    uint64_t hash;
    uint64_t prefix; /* The first eight bytes, as a number that sorts like the text. */
    uint32_t size;
    bool plain;          /* No longer than an id, and needs no escaping in JSON. */
    struct Symbol *twin; /* The next one with the same hash. */
    char text[];
} Symbol;

typedef const Symbol *Sym;
typedef VEC(Sym) Syms;

typedef struct {
    Index by_hash;
    VEC(Symbol *) all;
} Symbols;

Sym symbols_intern(Symbols *symbols, const char *text, size_t size);
/* Frees all but the first `count` to have been interned. */
void symbols_rewind(Symbols *symbols, uint32_t count);
void symbols_free(Symbols *symbols);

uint64_t text_hash(const void *text, size_t size);
/* Byte order. */
int sym_compare(Sym a, Sym b);

static inline bool syms_have(const Syms *list, Sym wanted)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (list->at[i] == wanted)
            return true;
    return false;
}

enum { ID_LIMIT = 128 };

/* 1 to 128 bytes without spaces, control characters or any of < > = ! + * : / | " [ ] */
bool is_id(const char *text, size_t size);
