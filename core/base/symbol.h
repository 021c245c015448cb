/* Interned text. Two Syms of one world are the same text only if they are the same pointer, and
 * NULL is "none". Their addresses differ from run to run: order by sym_compare, and seed by
 * `hash`. */
#pragma once
#include "core/base/index.h"
#include "core/base/vec.h"
#include <string.h>

typedef struct Symbol {
    uint64_t hash;
    uint64_t prefix; /* The first eight bytes, as a number that sorts like the text. */
    uint32_t size;
    bool plain;          /* No longer than an id, and needs no escaping in JSON. */
    bool marked;         /* Known to be in use: see symbols_unmark. */
    struct Symbol *twin; /* The next one with the same hash. */
    char text[];
} Symbol;

typedef const Symbol *Sym;
typedef VEC(Sym) Syms;

typedef struct {
    Index by_hash;
    VEC(Symbol *) all;
    uint64_t bytes; /* The memory that they take, roughly. */
} Symbols;

Sym symbols_intern(Symbols *symbols, const char *text, size_t size);
/* Frees all but the first `count` to have been interned. */
void symbols_rewind(Symbols *symbols, uint32_t count);
void symbols_free(Symbols *symbols);

/* Mark and sweep. symbols_unmark clears the mark of all but the first `kept` to have been interned.
 * Interning and mark_bytes set marks again, and symbols_sweep frees the symbols that have none. */
typedef struct {
    Index by_address;
    uintptr_t lowest, highest;
} Marker;

Marker symbols_unmark(Symbols *symbols, uint32_t kept);
/* Marks each symbol whose address is an aligned word of the block. It needs no layout, and a number
 * that happens to equal an address only keeps some text for longer. */
void mark_bytes(const Marker *marker, const void *block, size_t size);
/* Also frees the marker. */
void symbols_sweep(Symbols *symbols, Marker *marker);

uint64_t text_hash(const void *text, size_t size);
/* Byte order. */
static inline int sym_compare(Sym a, Sym b)
{
    if (a->prefix != b->prefix)
        return (a->prefix > b->prefix) - (a->prefix < b->prefix);
    return a == b ? 0 : strcmp(a->text, b->text);
}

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
