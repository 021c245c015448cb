/* Hashing described structs. It sees what their JSON holds, and never padding, caches or
 * addresses, so a value hashes alike before and after a snapshot, on any machine. */
#include "core/base/memory.h"
#include "core/schema/bits.h"
#include "core/schema/large_map.h"
#include "core/schema/names.h"
#include <string.h>

/* Of a tree whose keys are sorted. 1 and 1.0 are one number. */
static uint64_t json_hash(const json_t *json)
{
    if (!json || json_is_null(json))
        return 0;
    if (json_is_string(json))
        return text_hash(json_string_value(json), json_string_length(json));
    if (json_is_number(json)) {
        double number = json_number_value(json) + 0.0;
        uint64_t bits;
        memcpy(&bits, &number, sizeof bits);
        return hash_step(JSON_REAL, bits);
    }
    uint64_t hash = hash_step(0, json_typeof(json));
    size_t index;
    const char *key;
    json_t *inner;
    json_array_foreach (json, index, inner)
        hash = hash_step(hash, json_hash(inner));
    json_object_foreach ((json_t *)json, key, inner)
        hash = hash_step(hash_step(hash, text_hash(key, strlen(key))), json_hash(inner));
    return hash;
}

static uint64_t value_hash(const Value *value)
{
    if (value->kind == VALUE_NULL)
        return 0;
    return hash_step(hash_step(0, value->kind), value->kind == VALUE_TEXT
                                                    ? value->text->hash
                                                    : (uint64_t)fixed(value->number));
}

static void hash_bytes(void *hash, const char *bytes, size_t size)
{
    *(uint64_t *)hash = hash_step(*(uint64_t *)hash, text_hash(bytes, size));
}

__attribute__((noinline)) static uint64_t written_hash(const Names *names, const Field *field,
                                                       const void *value)
{
    uint64_t hash = 0;
    char buffer[1024];
    Writer out = {
        .at = buffer, .room = sizeof buffer, .drain = hash_bytes, .context = &hash, .names = names};
    field->codec->write(&out, field, value);
    writer_flush(&out);
    return hash;
}

static inline uint64_t custom_hash(const Names *names, const Field *field, const void *value)
{
    const Codec *codec = field->codec;
    if (codec->is_empty ? codec->is_empty(value) : all_zeros(value, field->size))
        return 0;
    return codec->hash ? codec->hash(value) : written_hash(names, field, value);
}

static uint64_t rows_hash(const Names *names, const Type *type, const char *rows, size_t count,
                          bool ordered);

static uint64_t pages_hash(const Names *names, const Type *type, const MapPages *pages)
{
    uint64_t sum = 0;
    EACH (const Vec, page, *pages)
        sum += rows_hash(names, type, page->at, page->count, false);
    return sum;
}

static uint64_t items_hash(const Names *names, const Field *item, const char *items, size_t count)
{
    if (item->kind == KIND_STRUCT)
        return rows_hash(names, item->type, items, count, true);
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = hash_step(hash, field_hash(names, item, items + i * item->size));
    return hash;
}

static uint64_t compound_hash(const Names *names, const Field *field, const void *value)
{
    switch (field->kind) {
    case KIND_RANGE:
        return field_is_empty(field, value)
                   ? 0
                   : hash_step(hash_step(0, (uint64_t)fixed(((const Range *)value)->lo)),
                               (uint64_t)fixed(((const Range *)value)->hi));
    case KIND_VALUE:
        return value_hash(value);
    case KIND_JSON:
        return json_hash(*(json_t *const *)value);
    case KIND_STRUCT:
        return struct_hash(names, field->type, value);
    case KIND_ARRAY:
        return field_is_empty(field, value)
                   ? 0
                   : items_hash(names, field->item, value, field->size / field->item->size);
    case KIND_LIST:
        return items_hash(names, field->item, ((const Vec *)value)->at,
                          ((const Vec *)value)->count);
    case KIND_MAP:
        return rows_hash(names, field->type, ((const Vec *)value)->at, ((const Vec *)value)->count,
                         false);
    case KIND_LARGE_MAP:
        return pages_hash(names, field->type, value);
    default:
        return custom_hash(names, field, value);
    }
}

static inline uint64_t word_of(const Names *names, const Field *field, FieldKind kind,
                               const void *value)
{
    switch (kind) {
    case KIND_BOOL:
        return *(const bool *)value;
    case KIND_INT:
    case KIND_SMALL:
    case KIND_ENUM:
    case KIND_PERSON:
        return *(const uint32_t *)value;
    case KIND_LONG:
    case KIND_HEX:
    case KIND_FIXED:
        return *(const uint64_t *)value;
    case KIND_REAL:
        return (uint64_t)fixed(*(const double *)value);
    case KIND_TEXT:
    case KIND_ID:
        return *(const Sym *)value ? (*(const Sym *)value)->hash : 0;
    case KIND_DEF:
        return *(const Def *const *)value ? (*(const Def *const *)value)->id->hash : 0;
    case KIND_LIST:
    case KIND_MAP:
    case KIND_LARGE_MAP:
        return ((const Vec *)value)->count ? compound_hash(names, field, value) : 0;
    default:
        return compound_hash(names, field, value);
    }
}

uint64_t field_hash(const Names *names, const Field *field, const void *value)
{
    return word_of(names, field, field->kind, value);
}

static inline uint64_t member_word(const Names *names, const Field *field, const char *base)
{
    if (field->bits) {
        Widened whole = bits_get(names, field, base);
        return field_hash(names, field, &whole);
    }
    if (field->given && member_is_empty(field, base))
        return 0;
    uint64_t word = word_of(names, field, field->kind, base + field->offset);
    return field->given ? hash_step(0, word) : word;
}

uint64_t struct_hash(const Names *names, const Type *type, const void *value)
{
    if (all_zeros(value, type->size))
        return 0;
    uint64_t hash = 0, any = 0;
    for (uint32_t i = 0; i < type->count; i++) {
        uint64_t word = member_word(names, &type->fields[i], value);
        hash = hash_step(hash, word);
        any |= word;
    }
    return any ? hash : 0;
}

/* Where `kind` is a constant, this becomes a loop for that kind alone. */
static inline void stir_cells(uint64_t *hashes, FieldKind kind, const char *cell, size_t size,
                              size_t count)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++, cell += size)
        hashes[i] = hash_stir(hashes[i], word_of(NULL, NULL, kind, cell));
}

/* A bit-field that stands for a text, whose number differs from run to run. */
static void stir_numbered(const Names *names, uint64_t *hashes, const Field *field,
                          const char *rows, size_t size, size_t count)
{
    BitPlace place = bits_place(field);
    if (field->kind == KIND_TEXT) {
        for (size_t i = 0; i < count; i++, rows += size) {
            Sym text = symbols_numbered(names->symbols, (TextNumber)bits_load(place, rows));
            hashes[i] = hash_stir(hashes[i], text ? text->hash : 0);
        }
        return;
    }
    for (size_t i = 0; i < count; i++, rows += size) {
        int64_t packed = bits_load(place, rows);
        Value value = value_unpack(names->symbols, packed);
        hashes[i] =
            hash_stir(hashes[i], value.kind == VALUE_TEXT ? value.text->hash : (uint64_t)packed);
    }
}

static void stir_column(const Names *names, uint64_t *hashes, const Field *field, const char *rows,
                        size_t size, size_t count)
{
    const char *cell = rows + field->offset;
    if (field->bits) {
        stir_numbered(names, hashes, field, rows, size, count);
        return;
    }
    if (field->given) {
        for (size_t i = 0; i < count; i++)
            hashes[i] = hash_stir(hashes[i], member_word(names, field, rows + i * size));
        return;
    }
    switch (field->kind) {
    case KIND_BOOL:
        stir_cells(hashes, KIND_BOOL, cell, size, count);
        break;
    case KIND_INT:
    case KIND_SMALL:
    case KIND_ENUM:
    case KIND_PERSON:
        stir_cells(hashes, KIND_INT, cell, size, count);
        break;
    case KIND_LONG:
    case KIND_FIXED:
        stir_cells(hashes, KIND_FIXED, cell, size, count);
        break;
    case KIND_TEXT:
    case KIND_ID:
        stir_cells(hashes, KIND_TEXT, cell, size, count);
        break;
    case KIND_DEF:
        stir_cells(hashes, KIND_DEF, cell, size, count);
        break;
    case KIND_CUSTOM:
        for (size_t i = 0; i < count; i++, cell += size)
            hashes[i] = hash_stir(hashes[i], custom_hash(names, field, cell));
        break;
    default:
        for (size_t i = 0; i < count; i++, cell += size)
            hashes[i] = hash_stir(hashes[i], field_hash(names, field, cell));
    }
}

/* The bits of a row that are plain numbers in bit-fields. They are hashed as they lie, a word at a
 * time. Words count from the first such byte, so pointers before it may be of any size. */
typedef struct {
    uint32_t first;
    union {
        unsigned char bytes[PACKED_ROW_LIMIT];
        uint32_t quads[PACKED_ROW_LIMIT / sizeof(uint32_t)];
    };
} PlainBits;

static bool is_plain_bits(const Field *field)
{
    return field->bits && field->kind != KIND_TEXT && field->kind != KIND_VALUE;
}

static void find_plain_bits(PlainBits *plain, const Type *type)
{
    plain->first = type->size;
    for (const Field *field = type->fields; field < type->fields + type->count; field++) {
        if (!is_plain_bits(field))
            continue;
        if (plain->first == type->size)
            memset(plain, 0, sizeof *plain);
        for (size_t i = 0; i < type->size / sizeof(uint32_t); i++)
            plain->quads[i] |= ((const uint32_t *)field->bits->mask)[i];
    }
    while (plain->first < type->size && !plain->bytes[plain->first])
        plain->first++;
}

static void stir_plain_bits(uint64_t *hashes, const PlainBits *plain, const char *rows, size_t size,
                            size_t count)
{
    for (size_t next = plain->first; next < size; next += sizeof(uint64_t)) {
        size_t offset = next + sizeof(uint64_t) < size ? next : size - sizeof(uint64_t);
        uint64_t mask, word;
        memcpy(&mask, plain->bytes + offset, sizeof mask);
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++) {
            memcpy(&word, rows + i * size + offset, sizeof word);
            hashes[i] = hash_stir(hashes[i], word & mask);
        }
    }
}

enum { ROWS_AT_ONCE = 160 };

/* The sum of a hash of each row, which starts from the row's position if they are `ordered`. So a
 * map hashes alike in any order. It goes column by column, so that a field's kind is looked at once
 * for many rows. Most of a world is such rows. */
static uint64_t rows_hash(const Names *names, const Type *type, const char *rows, size_t count,
                          bool ordered)
{
    uint64_t sum = 0, hashes[ROWS_AT_ONCE];
    if (!count)
        return 0;
    PlainBits plain;
    find_plain_bits(&plain, type);
    for (size_t first = 0; first < count; first += ROWS_AT_ONCE) {
        size_t batch = count - first < ROWS_AT_ONCE ? count - first : ROWS_AT_ONCE;
        for (size_t i = 0; i < batch; i++)
            hashes[i] = ordered ? hash_step(0, first + i) : 1;
        for (const Field *field = type->fields; field < type->fields + type->count; field++)
            if (!is_plain_bits(field))
                stir_column(names, hashes, field, rows + first * type->size, type->size, batch);
        stir_plain_bits(hashes, &plain, rows + first * type->size, type->size, batch);
        for (size_t i = 0; i < batch; i++)
            sum += hash_step(0, hashes[i]);
    }
    return sum;
}
