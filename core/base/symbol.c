#include "core/base/symbol.h"
#include "core/base/format.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t text_hash(const void *text, size_t size)
{
    return XXH3_64bits(text, size);
}

static size_t symbol_size(size_t text_size)
{
    return offsetof(Symbol, text) + (text_size / FORMAT_SLACK + 1) * FORMAT_SLACK;
}

static Symbol *symbol_new(const char *text, size_t size, uint64_t hash)
{
    Symbol *symbol = mem_new(symbol_size(size));
    memcpy(symbol->text, text, size);
    symbol->hash = hash;
    symbol->size = (uint32_t)size;
    symbol->plain = size <= ID_LIMIT;
    for (size_t i = 0; i < size; i++) {
        unsigned char c = (unsigned char)text[i];
        if (i < 8)
            symbol->prefix |= (uint64_t)c << (56 - 8 * i);
        if (c < ' ' || c == '"' || c == '\\')
            symbol->plain = false;
    }
    return symbol;
}

/* With its share of the tables, and the allocator's overhead. */
static uint64_t memory_of(const Symbol *symbol)
{
    return symbol_size(symbol->size) + 5 * sizeof(uint64_t);
}

static Symbol **bucket_of(const Symbols *symbols, uint64_t hash)
{
    return &symbols->buckets[hash & (symbols->bucket_count - 1)];
}

static void chain(Symbols *symbols, Symbol *symbol)
{
    Symbol **bucket = bucket_of(symbols, symbol->hash);
    symbol->next = *bucket;
    *bucket = symbol;
}

/* Makes more buckets than there are symbols. Each chain has its newest first. */
static void rehash(Symbols *symbols)
{
    free(symbols->buckets);
    for (symbols->bucket_count = 8; symbols->bucket_count <= symbols->all.count;)
        symbols->bucket_count *= 2;
    symbols->buckets = mem_new(mem_size(symbols->bucket_count, sizeof(Symbol *)));
    EACH (Symbol *, symbol, symbols->all)
        chain(symbols, *symbol);
}

static Symbol *find(const Symbols *symbols, const char *text, size_t size, uint64_t hash)
{
    Symbol *symbol = *bucket_of(symbols, hash);
    while (symbol &&
           (symbol->hash != hash || symbol->size != size || memcmp(symbol->text, text, size) != 0))
        symbol = symbol->next;
    return symbol;
}

Sym symbols_intern(Symbols *symbols, const char *text, size_t size)
{
    uint64_t hash = text_hash(text, size);
    Symbol *symbol = symbols->shared ? find(symbols->shared, text, size, hash) : NULL;
    if (symbol)
        return symbol;
    if (symbols->all.count == symbols->bucket_count)
        rehash(symbols);
    symbol = find(symbols, text, size, hash);
    if (!symbol) {
        symbol = symbol_new(text, size, hash);
        chain(symbols, symbol);
        vec_push(&symbols->all, symbol);
        symbols->bytes += memory_of(symbol);
    }
    symbol->marked = true;
    return symbol;
}

TextNumber symbols_give_number(Symbols *symbols, Sym text)
{
    Symbol *symbol = (Symbol *)text;
    if (symbols->spare.count) {
        symbol->number = symbols->spare.at[--symbols->spare.count];
    } else {
        vec_add(&symbols->numbered);
        symbol->number = symbols->shared_numbers + symbols->numbered.count;
    }
    symbols->numbered.at[symbol->number - 1 - symbols->shared_numbers] = symbol;
    return symbol->number;
}

void symbols_freeze(Symbols *symbols)
{
    rehash(symbols);
    EACH (Symbol *, symbol, symbols->all)
        symbols_number(symbols, *symbol);
}

void symbols_share(Symbols *symbols, const Symbols *frozen)
{
    symbols->shared = frozen;
    symbols->shared_numbers = frozen->numbered.count;
}

static void symbol_free(Symbols *symbols, Symbol *symbol)
{
    if (symbol->number)
        vec_push(&symbols->spare, symbol->number);
    symbols->bytes -= memory_of(symbol);
    free(symbol);
}

void symbols_rewind(Symbols *symbols, uint32_t count)
{
    while (symbols->all.count > count) {
        Symbol *newest = symbols->all.at[--symbols->all.count];
        *bucket_of(symbols, newest->hash) = newest->next;
        symbol_free(symbols, newest);
    }
}

void symbols_free(Symbols *symbols)
{
    EACH (Symbol *, symbol, symbols->all)
        free(*symbol);
    vec_free(&symbols->all);
    vec_free(&symbols->numbered);
    vec_free(&symbols->spare);
    free(symbols->buckets);
    *symbols = (Symbols){0};
}

Marker symbols_unmark(Symbols *symbols, uint32_t kept)
{
    Marker marker = {symbols, .lowest = UINTPTR_MAX};
    for (uint32_t i = kept; i < symbols->all.count; i++) {
        Symbol *symbol = symbols->all.at[i];
        uintptr_t address = (uintptr_t)symbol;
        symbol->marked = false;
        index_link(&marker.by_address, symbol, symbol);
        marker.lowest = address < marker.lowest ? address : marker.lowest;
        marker.highest = address > marker.highest ? address : marker.highest;
    }
    return marker;
}

void mark_bytes(const Marker *marker, const void *block, size_t size)
{
    uintptr_t word;
    for (size_t at = -(uintptr_t)block % sizeof word; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, (const char *)block + at, sizeof word);
        if (word < marker->lowest || word > marker->highest)
            continue;
        Symbol *symbol = index_pointer(&marker->by_address, word);
        if (symbol)
            symbol->marked = true;
    }
}

void symbols_sweep(Symbols *symbols, Marker *marker)
{
    index_free(&marker->by_address);
    uint32_t kept = 0;
    EACH (Symbol *, symbol, symbols->all)
        if ((*symbol)->marked)
            symbols->all.at[kept++] = *symbol;
        else
            symbol_free(symbols, *symbol);
    symbols->all.count = kept;
    vec_trim(&symbols->all);
    rehash(symbols);
}

/* Unicode's spaces and controls beyond ASCII: U+0080 to U+00A0, U+1680, U+2000 to U+200A, U+2028,
 * U+2029, U+202F, U+205F, U+3000 and U+FEFF. */
static bool starts_with_wide_blank(const unsigned char *at, size_t size)
{
    if (size >= 2 && at[0] == 0xc2)
        return at[1] <= 0xa0;
    if (size < 3 || (at[0] & 0xf0) != 0xe0)
        return false;
    unsigned code = (at[0] & 0x0fU) << 12 | (at[1] & 0x3fU) << 6 | (at[2] & 0x3fU);
    return (code >= 0x2000 && code <= 0x200a) || code == 0x1680 || code == 0x2028 ||
           code == 0x2029 || code == 0x202f || code == 0x205f || code == 0x3000 || code == 0xfeff;
}

bool is_id(const char *text, size_t size)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if (size == 0 || size > ID_LIMIT)
        return false;
    for (size_t i = 0; i < size; i++)
        if (bytes[i] <= ' ' || bytes[i] == 0x7f || strchr("<>=!+*:/|\"[]", bytes[i]) ||
            starts_with_wide_blank(bytes + i, size - i))
            return false;
    return true;
}
