/* One table describes a struct, and generic walkers read, check, write, hash, copy, free and
 * document it. Settings, definitions, state, arguments and events are all described this way.
 *
 *     static const Field joke_fields[] = {
 *         {FIELD("base", Joke, base, KIND_REAL), .initial = "0.5", .min = 0, .max = 1,
 *          .doc = "How well it lands."},
 *         {FIELD("tags", Joke, tags, KIND_LIST), .item = ITEM(Sym, KIND_ID), .doc = "Labels."},
 *     };
 *     static const Type joke_type = {TYPE(Joke, joke_fields)};
 *
 * All zeros is always the empty value. A member that no row lists is a cache: it is not saved,
 * hashed or freed, and must follow from what is. */
#pragma once
#include "core/base/errors.h"
#include "core/base/number.h"
#include "core/base/value.h"
#include "core/base/writer.h"
#include <string.h>

typedef struct Type Type;
typedef struct Field Field;
typedef struct Table Table;
typedef struct Reader Reader;
typedef struct Packer Packer;
typedef struct Bits Bits;

typedef enum {
    KIND_BOOL,   /* bool */
    KIND_INT,    /* int32_t */
    KIND_LONG,   /* int64_t, within +-2^53 */
    KIND_HEX,    /* uint64_t, as sixteen hex digits */
    KIND_REAL,   /* double, read to the millionth. Not for state. */
    KIND_FIXED,  /* Fixed */
    KIND_SMALL,  /* Small */
    KIND_RANGE,  /* Range: a number, or [lo, hi] in order. Not for state. */
    KIND_ENUM,   /* An enum or int32_t that indexes `words`. A word "" is written as null. */
    KIND_TEXT,   /* Sym: any text */
    KIND_ID,     /* Sym: a well-formed id, which need not be declared */
    KIND_VALUE,  /* Value: text, a number, a boolean or null */
    KIND_JSON,   /* json_t *: anything, with its keys sorted. NULL if absent. Never changed. */
    KIND_PERSON, /* PersonId, by id. One who has left is refused, unless GONE_TOO. */
    KIND_DEF,    /* A pointer to a row of `table`, by id */
    KIND_STRUCT, /* A struct of `type`. An absent one takes its fields' initial values. */
    KIND_ARRAY,  /* A C array of `item`, given in full */
    KIND_LIST,   /* VEC of `item` */
    /* VEC of `type`, as an object, and always in key order (see map.h). The type's first field is
     * the key: a TEXT, ID, PERSON, DEF or ENUM. With two fields the value is the second alone. */
    KIND_MAP,
    KIND_LARGE_MAP, /* The same by text, in pages: see large_map.h. For state only. */
    KIND_CUSTOM,    /* Whatever `codec` makes of it */
} FieldKind;

enum {
    REQUIRED = 1 << 0,    /* Must be given, and not as null. */
    SPARSE = 1 << 1,      /* Not written while empty. */
    ONE_OR_MANY = 1 << 2, /* A list of one may be given as the bare item. */
    GONE_TOO = 1 << 3,    /* A person who has left may be named. */
    KNOB = 1 << 4,        /* A REAL setting that each person may also scale: see tuning.h. */
    /* A map among a module's declarations, which `define` adds to instead of replacing. */
    MERGED = 1 << 5,
    /* A map by person in a module's per-person state, saved flat as "<holder>|<other>". */
    PAIRED = 1 << 6,
    SECRET = 1 << 7,  /* Never shown to a player. */
    PRIVATE = 1 << 8, /* In an event: shown to no player but the first person that it names. */

    /* These say what saved state must be like: see validate.h. */
    NOT_EMPTY = 1 << 9, /* Not null, 0 or an empty list. */
    LIVING = 1 << 10,   /* A person, a list's items or a map's keys: none has left the world. */
    BOUNDED = 1 << 11,  /* The number is within `min` and `max`. */
    DISTINCT = 1 << 12, /* A list of people, definitions or texts holds none twice. */
    PAST = 1 << 13,     /* A time that is not after the present. */

    IN_MINUTES = 1 << 14, /* A time in a bit-field, which holds it rounded down to the minute. */
};

/* For a value that no FieldKind describes. Only `read` and `write` are needed. */
typedef struct {
    const char *name;   /* For the reference pages: "place spec". */
    const char *schema; /* Its JSON Schema. */
    /* `value` is zeroed, and is freed even if this fails. `json` may be null, but not NULL. */
    bool (*read)(Reader *reader, const Field *field, json_t *json, void *value, const Path *at);
    /* Must not allocate: snapshots are written in a forked process. Not called while empty. */
    void (*write)(Writer *out, const Field *field, const void *value);
    /* Quicker than the default, which hashes what `write` writes. */
    uint64_t (*hash)(const void *value);
    /* For a value that can be empty without being all zeros, as an emptied vector is. */
    bool (*is_empty)(const void *value);
    /* Turns a bitwise copy into one that owns its parts. */
    void (*own)(void *value);
    void (*free)(void *value);
    /* The schema of what it writes, if that has forms that only a snapshot may give back. */
    const char *stored;
    /* Marks the text in the memory that the value owns. Every codec with `free` needs one. */
    void (*mark)(const Marker *marker, const void *value);
    /* The value is a pointer whose holders `own` counts. What it points to never changes, and does
     * not depend on the field. So equal JSON may share one: see Reader.shares. */
    bool shareable;

    /* In an event, a value is written as JSON at once unless it has one of these ways to put that
     * off until the event is read, when there is no world to ask: see pack.h. */

    /* The value is nothing but int64_ts, is empty while all are 0, and `write` reads only those. */
    bool numbers;
    /* The first packs all that the second needs to write the value. Not called while empty. */
    void (*pack)(Packer *packer, const void *value);
    void (*unpack)(Writer *out, const uint64_t **words);
} Codec;

struct Field {
    const char *name;
    const char *key; /* The name as JSON, with its colon, and padded for the writer. */
    uint32_t name_size, offset, size;
    FieldKind kind;
    unsigned flags;
    uint32_t given; /* See GIVEN. */
    /* The default, as JSON. It is copied into a world's resolved definition. Null does not take
     * it: null is the empty value, where the kind has a "none" or the field has GIVEN. */
    const char *initial;
    double min, max; /* Inclusive bounds, where min < max. Else +-1e9. */
    uint32_t cap;    /* In saved state, the most items of a list or map. 0 is no cap. */
    const Type *type;
    const Field *item;
    const Table *table;
    const char *const *words; /* NULL ends them. */
    const Codec *codec;
    const Bits *bits; /* For a bit-field, which has no `offset`: see bits.h. */
    const char *doc;
};

struct Type {
    const char *name;
    uint32_t size, count;
    const Field *fields;
    bool tuple;  /* Written as an array in field order; read from that or from an object. */
    bool sparse; /* Every field is SPARSE. */
    /* Checks what a table cannot express. It runs once all fields have been read without error, and
     * may fill in caches. Other definitions have their ids by then, but perhaps nothing else. */
    bool (*check)(Reader *reader, void *value, const Path *at);
};

#define FIELD_NAME(name_)                                                                          \
    .name = (name_), .key = "\"" name_ "\":\0               ", .name_size = sizeof(name_) - 1
#define FIELD(name_, T, member, ...)                                                               \
    FIELD_NAME(name_), .offset = offsetof(T, member), .size = sizeof(((T *)0)->member),            \
                       .kind = __VA_ARGS__
/* Names a bool that tells whether the field has a value. Without one it is written as null. */
#define GIVEN(T, member) .given = offsetof(T, member) + 1
#define ITEM(T, ...) (&(const Field){.size = sizeof(T), .kind = __VA_ARGS__})
/* A nested struct's name is also its schema's name in OpenAPI. TYPE_NAMED sets it by hand. */
#define TYPE(T, fields_) TYPE_NAMED(#T, T, fields_)
#define TYPE_NAMED(name_, T, fields_)                                                              \
    .name = (name_), .size = sizeof(T), .count = sizeof(fields_) / sizeof((fields_)[0]),           \
    .fields = (fields_)
#define NOT_NEGATIVE .min = 0, .max = 1e9
#define POSITIVE .min = 1e-6, .max = 1e9
#define ZERO_TO_ONE .min = 0, .max = 1
/* A KIND_LONG of the state that counts up from 0. */
#define COUNTER .flags = BOUNDED, .min = 0, .max = 0x1p53

/* The fields of a map's entry that follow its key. */
static inline Type entry_value_type(const Type *entry)
{
    Type rest = *entry;
    rest.fields++;
    rest.count--;
    rest.check = NULL;
    return rest;
}

/* NULL if there is none. */
const Field *type_field(const Type *type, const char *name);

void put_struct(Writer *out, const Type *type, const void *value);
/* Only the members, into an object that is already open. */
void put_members(Writer *out, const Type *type, const void *value);
/* The value of one field of the struct at `base`; in a map, the value of the entry there. */
void put_member(Writer *out, const Field *field, const void *base);
void put_entry_value(Writer *out, const Type *entry, const void *base);
/* `value` points at the field itself, here and below. */
void put_field(Writer *out, const Field *field, const void *value);

/* 0 for the empty value. */
uint64_t struct_hash(const struct Names *names, const Type *type, const void *value);
uint64_t field_hash(const struct Names *names, const Field *field, const void *value);

/* Adds one word to a running hash. */
static inline uint64_t hash_step(uint64_t hash, uint64_t word)
{
    hash = (hash + UINT64_C(0x9e3779b97f4a7c15) + word) * UINT64_C(0xd6e8feb86659fd93);
    return hash ^ (hash >> 32);
}

/* The same with half the work, for a long run of words that hash_step then finishes. */
static inline uint64_t hash_stir(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0xd6e8feb86659fd93);
    return hash << 29 | hash >> 35;
}

static inline bool all_zeros(const char *bytes, size_t size)
{
    size_t i = 0;
    for (uint64_t word; i + sizeof word <= size; i += sizeof word) {
        memcpy(&word, bytes + i, sizeof word);
        if (word)
            return false;
    }
    for (; i < size; i++)
        if (bytes[i])
            return false;
    return true;
}

/* Of one field of the struct at `base`, minding GIVEN. */
bool member_is_empty(const Field *field, const void *base);
bool struct_is_empty(const Type *type, const void *value);
bool field_is_empty(const Field *field, const void *value);

/* A deep copy over `to`, which must own nothing. */
void struct_copy(const Type *type, void *to, const void *from);
void field_copy(const Field *field, void *to, const void *from);

/* Frees what the value owns, and zeroes it. */
void struct_free(const Type *type, void *value);
void field_free(const Field *field, void *value);

/* Marks the text that the value and all that it owns refer to, so that a sweep keeps it. */
void struct_mark(const Marker *marker, const Type *type, const void *value);
void field_mark(const Marker *marker, const Field *field, const void *value);
/* A Codec.mark for a value whose own memory holds no text. */
void mark_nothing(const Marker *marker, const void *value);
/* Marks the text that stands directly in a vector's items. */
#define vec_mark(marker, v) mark_bytes((marker), (v)->at, (v)->count * sizeof(*(v)->at))
