#include "core/schema/bits.h"

static bool is_signed(const Field *field)
{
    return field->kind == KIND_VALUE || ((field->kind == KIND_SMALL || field->kind == KIND_FIXED) &&
                                         !(field->flags & BOUNDED && field->min >= 0));
}

BitPlace bits_place(const Field *field)
{
    const char *mask = field->bits->mask;
    uint32_t offset = 0, last = field->bits->row_size - sizeof(uint64_t);
    while (offset < last && !mask[offset])
        offset++;
    uint64_t word;
    memcpy(&word, mask + offset, sizeof word);
    uint32_t above = (uint32_t)__builtin_clzll(word), below = (uint32_t)__builtin_ctzll(word);
    return (BitPlace){offset, above, 64 - above - below, is_signed(field)};
}

Widened bits_widen(const Names *names, const Field *field, int64_t bits)
{
    Widened whole;
    memset(&whole, 0, sizeof whole);
    switch (field->kind) {
    case KIND_BOOL:
        whole.truth = bits;
        break;
    case KIND_LONG:
    case KIND_FIXED:
        whole.wide = field->flags & IN_MINUTES ? bits * MINUTE : bits;
        break;
    case KIND_TEXT:
        whole.pointer = symbols_numbered(names->symbols, (TextNumber)bits);
        break;
    case KIND_VALUE:
        whole.value = value_unpack(names->symbols, bits);
        break;
    case KIND_DEF:
        whole.pointer = numbered_def((const World *)names, field->table, (uint32_t)bits);
        break;
    default:
        whole.narrow = (int32_t)bits;
    }
    return whole;
}

static int64_t narrowed(const Names *names, const Field *field, const Widened *whole)
{
    switch (field->kind) {
    case KIND_BOOL:
        return whole->truth;
    case KIND_LONG:
    case KIND_FIXED:
        return field->flags & IN_MINUTES ? floor_div(whole->wide, MINUTE) : whole->wide;
    case KIND_TEXT:
        return symbols_number(names->symbols, whole->pointer);
    case KIND_VALUE:
        return value_pack(names->symbols, whole->value);
    case KIND_DEF:
        return def_number(whole->pointer);
    default:
        return whole->narrow;
    }
}

bool bits_set(const Names *names, const Field *field, void *row, const Widened *value)
{
    BitPlace place = bits_place(field);
    int64_t most = (INT64_C(1) << (place.width - place.is_signed)) - 1;
    int64_t bits = narrowed(names, field, value);
    if (field->kind == KIND_INT && bits > most)
        bits = most;
    if (bits > most || bits < (place.is_signed ? -most - 1 : 0))
        return false;
    uint64_t word, mask;
    memcpy(&word, (char *)row + place.offset, sizeof word);
    memcpy(&mask, (const char *)field->bits->mask + place.offset, sizeof mask);
    word = (word & ~mask) | ((uint64_t)bits << (64 - place.above - place.width) & mask);
    memcpy((char *)row + place.offset, &word, sizeof word);
    return true;
}
