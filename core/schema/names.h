/* What ids stand for in one world: its people and its definitions. */
#pragma once
#include "core/schema/type.h"

typedef struct World World;

/* A person's number, in joining order from 1. It is never given twice, so it is its own
 * generation: a handle to someone who has left stays safe to hold, name and save. */
typedef uint32_t PersonId;
#define NOBODY ((PersonId)0)
typedef VEC(PersonId) People;

/* All that is kept of someone who has left. */
typedef struct {
    uint64_t luck;
    Sym key; /* Their id. */
    Sym name;
    Sym short_name; /* NULL unless one was given. See person_short_name. */
    bool gone;
} Identity;

/* The first member of every definition. A definition never moves: `define` replaces it in
 * place, so state may point to it, but never into its lists. Replacing zeroes the row's caches, so
 * they must own no memory. */
typedef struct Def {
    Sym id;
    uint32_t index; /* In declared order, from 0. It never changes. */
    bool fresh;     /* Added or replaced by the declarations now being loaded. */
    bool added;     /* Of those, one that is new. */
    const struct Rows *rows;
} Def;

/* What a `define` of a table's rows can affect, and so must go over. Only one of REACH_WORLD has
 * people plan again. A `keyed` table must have that. */
typedef enum {
    REACH_WORLD,
    REACH_CONTENT, /* The checks and caches of the modules that are not `heavy`. */
    REACH_ROWS,    /* No `validate` reads its rows, and no cache is made from them. */
} TableReach;

/* A kind of definition. Its type starts with a Def, and has a row for the key:
 * {FIELD("id", Need, def.id, KIND_ID), .flags = REQUIRED}. */
struct Table {
    const char *name; /* Its key in the world file: "needs". */
    const char *noun; /* For messages: "need". */
    const char *doc;
    const Type *type; /* The first field is the key, unless `key_of` is set. */
    /* For rows that have no id: writes what `define` tells them apart by. False if malformed. */
    bool (*key_of)(const json_t *row, Writer *key);
    /* Declared as an object, from id to the value of the type's second field. */
    bool keyed;
    TableReach reach;
    bool reach_only_if_new; /* Replacing one of its rows has REACH_WORLD. */
};

enum { MODULE_LIMIT = 24 };

typedef struct Rows {
    const Table *table;
    VEC(Def *) all;
    VEC(Def *) fresh; /* Those that are Def.fresh, as they were given. */
    Index by_id;
    uint32_t size;                    /* Of a row with its extensions. */
    uint32_t extension[MODULE_LIMIT]; /* Where each module's starts. */
} Rows;

typedef struct Names {
    Symbols *symbols;
    VEC(Identity) roster; /* By PersonId; [0] is NOBODY. */
    VEC(bool) lives;      /* The opposite of each one's `gone`, side by side for speed. */
    Index people;         /* Sym -> PersonId */
    Index tables;         /* Table -> Rows */
} Names;

/* A World begins with its Names. */
static inline const Names *names_of(const World *world)
{
    return (const Names *)world;
}

static inline const World *writer_world(const Writer *out)
{
    return (const World *)out->names;
}

/* Interns. What a look or a refused input interns is freed when it ends, and text that no state or
 * definition refers to may be freed after any input. So cache a Sym only in a module's `open` or
 * `rebuild`. */
Sym sym(const World *world, const char *text);
Sym sym_format(const World *world, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline const Identity *identity(const World *world, PersonId person)
{
    return &names_of(world)->roster.at[person];
}

/* False for NOBODY, and for someone who has left. */
static inline bool person_lives(const World *world, PersonId person)
{
    return names_of(world)->lives.at[person];
}

/* Finds those who have left too. NOBODY if there never was one. */
static inline PersonId person_find(const World *world, Sym key)
{
    return (PersonId)index_get(&names_of(world)->people, (uintptr_t)key);
}

/* The order called "by id": by luck key. */
static inline bool person_before(const World *world, PersonId a, PersonId b)
{
    uint64_t first = identity(world, a)->luck, second = identity(world, b)->luck;
    return first != second ? first < second : a < b;
}

static inline bool people_have(const People *people, PersonId wanted)
{
    for (uint32_t i = 0; i < people->count; i++)
        if (people->at[i] == wanted)
            return true;
    return false;
}

void people_sort_by_luck(const World *world, PersonId *people, uint32_t count);
/* Where someone is, or would go, among people who are in that order. */
uint32_t people_position(const World *world, const People *people, PersonId person);

static inline const Rows *rows_of(const World *world, const Table *table)
{
    return index_find(&names_of(world)->tables, table);
}

/* NULL if it is not declared. */
static inline void *def_find(const World *world, const Table *table, Sym id)
{
    return index_find(&rows_of(world, table)->by_id, id);
}

static inline void *def_at(const Rows *rows, uint32_t index)
{
    return rows->all.at[index];
}

/* The fields that `module` adds to a definition of another's: see Extension in module.h. */
static inline void *def_extension(const void *def, int module)
{
    return (char *)def + ((const Def *)def)->rows->extension[module];
}

/* Their ids; null for NOBODY or NULL. */
void put_person(Writer *out, PersonId person);
void put_def(Writer *out, const void *def);
Writer *put_person_key(Writer *out, PersonId person);

/* Rows for the commonest lists: {FIELD("tags", Joke, tags, ID_LIST)}. */
#define ID_LIST KIND_LIST, .item = ITEM(Sym, KIND_ID)
#define PERSON_LIST KIND_LIST, .item = ITEM(PersonId, KIND_PERSON)

void packer_name(Packer *packer, PersonId person);

/* Their id, for a writer that is about to write it. */
static inline Sym person_written(Writer *out, PersonId person)
{
    if (out->packer && person)
        packer_name(out->packer, person);
    return out->names->roster.at[person].key;
}
