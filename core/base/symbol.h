/* Interned text. Two Syms of one world are the same text only if they are the same pointer, and
 * NULL is "none". Their addresses differ from run to run: order by sym_compare, and seed by
 * `hash`. */
#pragma once
#include "core/base/index.h"
#include "core/base/vec.h"
#include <string.h>

/* Stands for a text in half the room of a Sym, and like its address differs from run to run. 0 is
 * "none". Texts would fill 64 GB before they ran out of so many bits. */
typedef uint32_t TextNumber;
enum { TEXT_BITS = 30 };

typedef struct Symbol {
    uint64_t hash;
    uint64_t prefix;     /* The first eight bytes, as a number that sorts like the text. */
    struct Symbol *next; /* In its bucket. */
    uint32_t size;
    TextNumber number; /* 0 until it is asked for. */
    bool plain;        /* No longer than an id, and needs no escaping in JSON. */
    bool marked;       /* Known to be in use: see symbols_unmark. */
    char text[];       /* Padded with zeros to a multiple of FORMAT_SLACK. */
} Symbol;

typedef const Symbol *Sym;
typedef VEC(Sym) Syms;

typedef struct Symbols {
    Symbol **buckets; /* Chains, by hash. */
    uint32_t bucket_count;
    VEC(Symbol *) all;
    VEC(Symbol *) numbered;       /* By TextNumber, from the first after `shared_numbers`. */
    VEC(TextNumber) spare;        /* Those of symbols that have been freed. */
    uint64_t bytes;               /* The memory that they take, roughly. */
    const struct Symbols *shared; /* See symbols_share. */
    TextNumber shared_numbers;    /* Those up to this are in `shared`. */
} Symbols;

Sym symbols_intern(Symbols *symbols, const char *text, size_t size);
/* Frees all but the first `count` to have been interned. */
void symbols_rewind(Symbols *symbols, uint32_t count);
void symbols_free(Symbols *symbols);

/* Readies them to be shared. Nothing but symbols_free may be done to them afterwards. */
void symbols_freeze(Symbols *symbols);
/* For empty `symbols`: text that `frozen` has is taken from there, and is never written to, swept
 * or freed. So worlds on several threads may share it. */
void symbols_share(Symbols *symbols, const Symbols *frozen);

TextNumber symbols_give_number(Symbols *symbols, Sym text);

/* It lasts as long as the symbol. */
static inline TextNumber symbols_number(Symbols *symbols, Sym text)
{
    return !text ? 0 : text->number ? text->number : symbols_give_number(symbols, text);
}

static inline Sym symbols_numbered(const Symbols *symbols, TextNumber number)
{
    if (number > symbols->shared_numbers)
        return symbols->numbered.at[number - 1 - symbols->shared_numbers];
    return number ? symbols->shared->numbered.at[number - 1] : NULL;
}

/* Mark and sweep. symbols_unmark clears the mark of all but the first `kept` to have been interned.
 * Interning and mark_bytes set marks again, and symbols_sweep frees the symbols that have none. */
typedef struct {
    const struct Symbols *symbols;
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
