/* Described structs as packed records: a run of words that is quick to make and is hashed as it is
 * made. A record can be written as JSON later, on any thread and with no world.
 *
 * It holds copies of its texts. It points only to the ids of people and definitions, which last as
 * long as the world's Symbols. The hash sees values, never padding or addresses. */
#pragma once
#include "core/schema/names.h"

/* Someone whom a record names. */
typedef struct {
    Sym key;
    PersonId person;
    unsigned
        hidden; /* A writer that withholds any of these flags writes no field that names them. */
} NamedPerson;

/* All zeros but for `names` is ready for pack_struct. */
struct Packer {
    const Names *names;
    uint64_t *words, *next, *end;
    uint64_t hash;
    VEC(NamedPerson) named; /* Each person once, in the order written. */
    unsigned hidden;        /* For those whom a codec is writing. */
    Writer text;
};

/* How to pack one type: its field table, compiled. */
typedef struct PackPlan PackPlan;
PackPlan *pack_plan_new(const Type *type);
void pack_plan_free(PackPlan *plan);

/* Replaces the packer's record, and carries its `hash` on. */
void pack_struct(Packer *packer, const PackPlan *plan, const void *value);
void packer_free(Packer *packer);

/* Writes what put_members would have. `out` must have no `drain`. */
void put_packed_members(Writer *out, const Type *type, const uint64_t *words);

/* For Codec.pack. */
void pack_number(Packer *packer, int64_t number);
void pack_numbers(Packer *packer, const int64_t *numbers, size_t count);
/* Copies it. NULL is allowed. */
void pack_text(Packer *packer, const char *text);
/* Copies it, and is quicker. NULL is allowed. */
void pack_sym(Packer *packer, Sym text);
/* The id of a definition, or NULL. */
void pack_def(Packer *packer, const void *def);

/* For Codec.unpack, which takes back all that was packed, in the same order. */

static inline int64_t unpack_number(const uint64_t **words)
{
    return (int64_t) * (*words)++;
}

static inline const int64_t *unpack_numbers(const uint64_t **words, size_t count)
{
    *words += count;
    return (const int64_t *)*words - count;
}

static inline Sym unpack_def(const uint64_t **words)
{
    return (Sym)(uintptr_t)unpack_number(words);
}

/* What pack_text or pack_sym was given. */
const char *unpack_text(const uint64_t **words);
