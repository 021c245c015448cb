/* The types of event that the history index keeps, numbered from 0. */
#pragma once
#include "core/history/sim.h"

enum { INDEXED_TYPES_LIMIT = 256 };

typedef struct {
    Writer list; /* As KithQuery lists them. */
    const char *names[INDEXED_TYPES_LIMIT];
    uint32_t count;
    uint64_t digest; /* Of the list. */
} IndexedTypes;

const IndexedTypes *indexed_types(void);
/* IndexedTypes.count if it is not indexed. */
uint32_t indexed_type_number(const char *name, size_t size);

/* A guest (see block.h) is stored as this plus the number of its type. */
enum { GUEST_TYPES = INDEXED_TYPES_LIMIT + 1 };

/* By number. The one past the last stands for every type that is not indexed. */
typedef struct {
    bool has[2 * GUEST_TYPES];
} TypeSet;

TypeSet types_listed(const char *list);
TypeSet types_of_guests(void);
/* Whether every event that a view's query can match is one that is indexed. */
bool index_serves(const KithQuery *query);
