/* Bit-fields, for the rows that a town has dozens of for each person. A table lists one with BITS
 * instead of FIELD, and the walkers treat it as a whole value of its kind, so narrowing a member
 * does not change its JSON.
 *
 *     typedef struct PACKED(4) {
 *         PersonId other;
 *         TextNumber why : TEXT_BITS;
 *         Small by : UNIT_BITS;
 *     } Grievance;
 *
 *     {BITS("why", Grievance, why, KIND_TEXT), .doc = "What it is over."},
 *
 * | Kind             | Its bits hold                                                           |
 * | BOOL, ENUM, LONG | The number, unsigned                                                    |
 * | INT              | A count, unsigned. One that is too large is read as the most that fits  |
 * | SMALL, FIXED     | Millionths, or see IN_MINUTES. Signed, unless BOUNDED to 0 or more      |
 * | TEXT             | A TextNumber                                                            |
 * | VALUE            | What value_pack gives, signed                                           |
 * | DEF              | What def_number gives                                                   |
 *
 * They are for state only, and a map's key is never one. */
#pragma once
#include "core/schema/names.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "bit-fields are read lowest first");

/* The bits that any time needs, and any Small from -1 to 1. Both are signed. */
enum { TIME_BITS = 51, UNIT_BITS = 21 };
/* For an event's `seq`. At a million events a second, it would last for nine years. */
enum { SEQ_BITS = 48 };

/* For a struct whose bit-fields follow each other with no gaps. It is aligned to 4 bytes at least,
 * has from 8 to PACKED_ROW_LIMIT, and has any pointers first. */
enum { PACKED_ROW_LIMIT = 64 };
#ifdef _WIN32 /* Its own layout leaves a gap between bit-fields whose types differ in size. */
#define PACKED(alignment) __attribute__((gcc_struct, packed, aligned(alignment)))
#else
#define PACKED(alignment) __attribute__((packed, aligned(alignment)))
#endif

struct PACKED(4) GapCheck {
    uint8_t first : 7;
    uint32_t second : 25;
};
_Static_assert(sizeof(struct GapCheck) == 4, "rows are hashed as they lie, so they need no gaps");

/* A bit-field has no address, so its place is found from a row in which only its bits are set. */
struct Bits {
    const void *mask;
    uint32_t row_size;
};

#define BITS(name_, T, member, ...)                                                                \
    FIELD_NAME(name_), .bits = &(const Bits){&(const T){.member = -1}, sizeof(T)},                 \
                       .size = sizeof(Widened), .kind = __VA_ARGS__

/* A bit-field's value, as a whole member of its kind would hold it. */
typedef union {
    Value value;
    bool truth;
    int32_t narrow;
    int64_t wide;
    const void *pointer;
} Widened;

/* Where a bit-field lies: within the eight bytes at `offset`, with so many bits above it. */
typedef struct {
    uint32_t offset, above, width;
    bool is_signed;
} BitPlace;

BitPlace bits_place(const Field *field);

static inline int64_t bits_load(BitPlace place, const void *row)
{
    uint64_t word;
    memcpy(&word, (const char *)row + place.offset, sizeof word);
    word <<= place.above;
    return place.is_signed ? (int64_t)word >> (64 - place.width)
                           : (int64_t)(word >> (64 - place.width));
}

/* What a field's bits stand for. */
Widened bits_widen(const Names *names, const Field *field, int64_t bits);

static inline Widened bits_get(const Names *names, const Field *field, const void *row)
{
    return bits_widen(names, field, bits_load(bits_place(field), row));
}

/* False, with the row unchanged, if the value does not fit. */
bool bits_set(const Names *names, const Field *field, void *row, const Widened *value);

/* 1 + a definition's index, or 0 for NULL. */
static inline uint32_t def_number(const void *def)
{
    return def ? ((const Def *)def)->index + 1 : 0;
}

static inline const void *numbered_def(const World *world, const Table *table, uint32_t number)
{
    return number ? def_at(rows_of(world, table), number - 1) : NULL;
}

/* The number of a text, which state must then hold. 0 for NULL. */
static inline TextNumber text_number(const World *world, Sym text)
{
    return symbols_number(names_of(world)->symbols, text);
}

static inline Sym numbered_text(const World *world, TextNumber number)
{
    return symbols_numbered(names_of(world)->symbols, number);
}
