/* Maps: vectors of entries whose first member is the key, kept in key order, so that their JSON
 * is canonical. Text sorts by bytes, people by number, definitions by index. A KIND_MAP must be
 * added to only through these. Take an entry out with vec_remove(map, entry - map->at). */
#pragma once
#include "core/schema/names.h"

void *map_find_pointer(const void *map, size_t size, const void *key);
void *map_find_sym(const void *map, size_t size, Sym key);
void *map_find_person(const void *map, size_t size, PersonId key);
void *map_put_sym(void *map, size_t size, Sym key);
void *map_put_def(void *map, size_t size, const void *key);
void *map_put_person(void *map, size_t size, PersonId key);

/* The entry, or NULL. */
#define find_by_sym(map, key) map_find_sym((map), sizeof(*(map)->at), (key))
#define find_by_def(map, key) map_find_pointer((map), sizeof(*(map)->at), (key))
#define find_by_person(map, key) map_find_person((map), sizeof(*(map)->at), (key))

/* The entry, added and otherwise zeroed if it is new. That moves the others. */
#define put_by_sym(map, key) map_put_sym((map), sizeof(*(map)->at), (key))
#define put_by_def(map, key) map_put_def((map), sizeof(*(map)->at), (key))
#define put_by_person(map, key) map_put_person((map), sizeof(*(map)->at), (key))

/* Puts the entries of a KIND_MAP in key order. */
void map_sort(const Type *entry, void *map);

/* Two common maps: {FIELD("traits", Person, traits, KIND_MAP), .type = &level_type}. */
typedef struct {
    Sym name;
    Fixed amount;
} Amount;
typedef VEC(Amount) Amounts;
extern const Type amount_type;     /* Any number. */
extern const Type level_type;      /* 0 to 1. */
extern const Type multiplier_type; /* 0 or more. */

static inline double amount_or(const Amounts *amounts, Sym name, double otherwise)
{
    const Amount *found = find_by_sym(amounts, name);
    return found ? real(found->amount) : otherwise;
}

typedef struct {
    Sym name;
    Value value;
} Named;
typedef VEC(Named) NamedValues;
extern const Type named_type;
