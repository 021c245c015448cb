#include "core/schema/read.h"
#include "core/base/memory.h"
#include "core/kith.h"
#include "core/schema/bits.h"
#include "core/schema/large_map.h"
#include "core/schema/scalar.h"
#include "core/schema/validate.h"
#include <assert.h>
#include <string.h>

void reader_free(Reader *reader)
{
    EACH (json_t *, json, reader->parsed)
        json_decref(*json);
    vec_free(&reader->parsed);
    index_free(&reader->initials);
    EACH (SharedValue, shared, reader->shared) {
        shared->codec->free(&shared->value);
        json_decref(shared->json);
    }
    vec_free(&reader->shared);
    index_free(&reader->shared_by_hash);
}

static json_t *initial_of(Reader *reader, const Field *field)
{
    json_t *json = index_find(&reader->initials, field->initial);
    if (!json) {
        json = json_loads(field->initial, JSON_DECODE_ANY, NULL);
        assert(json && "a field's initial value is JSON");
        vec_push(&reader->parsed, json);
        index_link(&reader->initials, field->initial, json);
    }
    return json;
}

/* An item of a list may be null only where null is a value like any other. */
static bool read_item(Reader *reader, const Field *list, json_t *json, void *value, const Path *at)
{
    Field item = *list->item;
    item.flags |= list->flags & GONE_TOO;
    bool may_be_null =
        list->kind == KIND_ARRAY || item.kind == KIND_VALUE || item.kind == KIND_JSON;
    if (json_is_null(json) && !may_be_null)
        return refuse(reader->errors, at, "must not be null");
    return read_field(reader, &item, json, value, at);
}

static bool read_items(Reader *reader, const Field *list, json_t *json, char *items, const Path *at)
{
    bool read = true;
    for (size_t i = 0; i < json_array_size(json); i++)
        read &= read_item(reader, list, json_array_get(json, i), items + i * list->item->size,
                          PATH_INDEX(at, i));
    return read;
}

static bool read_array(Reader *reader, const Field *field, json_t *json, void *value,
                       const Path *at)
{
    size_t count = field->size / field->item->size;
    /* Later rules may add items at the end, which an earlier saved game lacks. */
    bool earlier = reader->state && reader->rules < KITH_RULES && json_is_array(json);
    if (earlier ? json_array_size(json) > count : json_array_size(json) != count)
        return refuse(reader->errors, at, "must be a list of %zu", count);
    return read_items(reader, field, json, value, at);
}

/* Where size_t has 32 bits, the size of a long list's items can overflow it. */
static bool check_count(Reader *reader, size_t count, size_t item_size, const Path *at)
{
    return (count < UINT32_MAX && count <= SIZE_MAX / item_size) ||
           refuse(reader->errors, at, "is too long for this machine");
}

/* A struct may be a hundred times the size of a null, so a long list of structs is checked for
 * other things before room is made for it. */
static bool check_long_list(Reader *reader, const Field *item, const json_t *json, const Path *at)
{
    enum { LONG_LIST = 1000 };
    size_t count = json_array_size(json);
    for (size_t i = 0; item->kind == KIND_STRUCT && count > LONG_LIST && i < count; i++) {
        const json_t *one = json_array_get(json, i);
        if (!json_is_object(one) && !json_is_array(one))
            return refuse_type(reader, one, item->type->tuple ? "a list" : "an object",
                               PATH_INDEX(at, i));
    }
    return check_count(reader, count, item->size, at);
}

static bool read_list(Reader *reader, const Field *field, json_t *json, Vec *list, const Path *at)
{
    if (!json_is_array(json) && !(field->flags & ONE_OR_MANY))
        return refuse_type(reader, json, "a list", at);
    if (!check_long_list(reader, field->item, json, at))
        return false;
    list->count = list->room = json_is_array(json) ? (uint32_t)json_array_size(json) : 1;
    if (!list->count)
        return true;
    list->at = mem_new(mem_size(list->count, field->item->size));
    return json_is_array(json) ? read_items(reader, field, json, list->at, at)
                               : read_item(reader, field, json, list->at, at);
}

bool read_entry_value(Reader *reader, const Type *entry, json_t *json, void *base, const Path *at)
{
    Type rest = entry_value_type(entry);
    bool read = rest.count == 1 ? read_member(reader, rest.fields, json, base, at)
                                : read_struct(reader, &rest, json, base, at);
    return read && (!entry->check || entry->check(reader, base, at));
}

static bool read_map(Reader *reader, const Field *field, json_t *json, Vec *map, const Path *at)
{
    if (!json_is_object(json))
        return refuse_type(reader, json, "an object", at);
    const Type *entry = field->type;
    if (!check_count(reader, json_object_size(json), entry->size, at))
        return false;
    Field key = entry->fields[0];
    key.flags |= field->flags & GONE_TOO;
    if (json_object_size(json))
        vec_grow(map, entry->size, (uint32_t)json_object_size(json));
    bool read = true;
    const char *name;
    json_t *value;
    json_object_foreach (json, name, value) {
        void *base = vec_open(map, entry->size, map->count);
        if (read_named(reader, &key, name, base, PATH_KEY(at, name))) {
            read &= read_entry_value(reader, entry, value, base, PATH_KEY(at, name));
        } else {
            map->count--;
            read = false;
        }
    }
    map_sort(entry, map);
    return read;
}

static bool read_large_map(Reader *reader, const Field *field, json_t *json, MapPages *pages,
                           const Path *at)
{
    Vec map = {0};
    bool read = read_map(reader, field, json, &map, at);
    large_map_take(pages, field->type->size, &map);
    return read;
}

/* Content says the same few conditions again and again, and each compiles to far more than its
 * text. */
static bool read_custom(Reader *reader, const Field *field, json_t *json, void *value,
                        const Path *at)
{
    const Codec *codec = field->codec;
    if (!reader->shares || !codec->shareable || json_is_null(json))
        return codec->read(reader, field, json, value, at);
    uint64_t key = field_hash(NULL, ITEM(json_t *, KIND_JSON), &json);
    key = hash_step(key, (uintptr_t)codec) | 1;
    uint64_t place = index_get(&reader->shared_by_hash, key);
    const SharedValue *known = place ? &reader->shared.at[place - 1] : NULL;
    if (known && known->codec == codec && json_equal(known->json, json)) {
        *(void **)value = known->value;
    } else if (codec->read(reader, field, json, value, at)) {
        vec_push(&reader->shared, (SharedValue){codec, json_incref(json), *(void **)value});
        index_put(&reader->shared_by_hash, key, reader->shared.count);
    } else {
        return false;
    }
    codec->own(value);
    return true;
}

/* Whether null may stand for the field's empty value. */
static bool takes_null(const Reader *reader, const Field *field)
{
    switch (field->kind) {
    case KIND_TEXT:
    case KIND_ID:
    case KIND_PERSON:
    case KIND_DEF:
    case KIND_LIST:
    case KIND_MAP:
    case KIND_LARGE_MAP:
        return true;
    case KIND_STRUCT:
        return false;
    default:
        return reader->state;
    }
}

static int null_word(const Field *field)
{
    for (int i = 0; field->kind == KIND_ENUM && field->words[i]; i++)
        if (!*field->words[i])
            return i;
    return -1;
}

bool read_field(Reader *reader, const Field *field, json_t *json, void *value, const Path *at)
{
    if (json_is_null(json) && null_word(field) >= 0) {
        *(int32_t *)value = null_word(field);
        return true;
    }
    if (json_is_null(json) && takes_null(reader, field))
        return true;
    switch (field->kind) {
    case KIND_STRUCT:
        return read_struct(reader, field->type, json, value, at);
    case KIND_ARRAY:
        return read_array(reader, field, json, value, at);
    case KIND_LIST:
        return read_list(reader, field, json, value, at);
    case KIND_LARGE_MAP:
        return read_large_map(reader, field, json, value, at);
    case KIND_MAP:
        return read_map(reader, field, json, value, at);
    case KIND_CUSTOM:
        return read_custom(reader, field, json, value, at);
    default:
        return read_scalar(reader, field, json, value, at);
    }
}

/* Saved state leaves out what is empty, so REQUIRED applies there only to a definition, which
 * modules use without checking for NULL. */
static bool is_required(const Reader *reader, const Field *field)
{
    return field->flags & REQUIRED && (!reader->state || field->kind == KIND_DEF);
}

/* A value that is out of bounds would not fit either, so the bounds are applied first. */
static bool read_bits(Reader *reader, const Field *field, json_t *json, void *base, const Path *at)
{
    Widened whole = {0};
    return read_field(reader, field, json, &whole, at) &&
           (bits_set(names_of(reader->world), field, base, &whole) ||
            (validate_field(reader, field, &whole, at) &&
             refuse(reader->errors, at, "is too large")));
}

bool read_member(Reader *reader, const Field *field, json_t *json, void *base, const Path *at)
{
    if (json_is_null(json) && is_required(reader, field))
        return refuse(reader->errors, at, "must not be null");
    if (field->bits)
        return read_bits(reader, field, json, base, at);
    if (field->given) {
        ((bool *)base)[field->given - 1] = !json_is_null(json);
        if (json_is_null(json))
            return true;
    }
    return read_field(reader, field, json, (char *)base + field->offset, at);
}

/* The JSON to read a field from, with its default applied: a new reference, or NULL for none. An
 * object that is given in part gets its other keys from the default. */
static json_t *with_default(Reader *reader, const Field *field, json_t *given)
{
    if (reader->state || (given && !json_is_object(given)))
        return json_incref(given);
    if (!field->initial) {
        bool implied = field->kind == KIND_STRUCT && !field->given && !(field->flags & REQUIRED);
        return !given && implied ? json_object() : json_incref(given);
    }
    json_t *initial = initial_of(reader, field);
    if (!given)
        return json_is_object(initial) || json_is_array(initial) ? json_deep_copy(initial)
                                                                 : json_incref(initial);
    if (!json_is_object(initial))
        return json_incref(given);
    json_t *whole = json_deep_copy(initial);
    json_object_update_recursive(whole, given);
    return whole;
}

/* Reads one field of an object or a tuple. `given` is NULL where it is absent. */
static bool read_slot(Reader *reader, const Field *field, json_t *holder, json_t *given, void *base,
                      const Path *at)
{
    json_t *json = with_default(reader, field, given);
    if (!json)
        return !is_required(reader, field) || refuse(reader->errors, at, "is required");
    bool read = read_member(reader, field, json, base, at);
    if (reader->resolve && json != given && (field->initial || json_object_size(json)) &&
        !json_equal(json, given)) {
        if (json_is_object(holder))
            json_object_set(holder, field->name, json);
        else if (at->index == json_array_size(holder))
            json_array_append(holder, json);
    }
    json_decref(json);
    return read;
}

static bool read_tuple(Reader *reader, const Type *type, json_t *json, void *value, const Path *at)
{
    if (json_array_size(json) > type->count)
        return refuse(reader->errors, at, "must be a list of at most %u", type->count);
    bool read = true;
    for (uint32_t i = 0; i < type->count; i++)
        read &= read_slot(reader, &type->fields[i], json, json_array_get(json, i), value,
                          PATH_INDEX(at, i));
    return read && (!type->check || type->check(reader, value, at));
}

static bool is_shared_key(const Share *shares, size_t count, const char *key)
{
    for (size_t i = 0; i < count; i++)
        if (type_field(shares[i].type, key))
            return true;
    return false;
}

static bool refuse_key(Reader *reader, const Share *shares, size_t count, const char *key,
                       const Path *at)
{
    Nearest nearest = {.to = key};
    for (size_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < shares[i].type->count; j++)
            nearest_offer(&nearest, shares[i].type->fields[j].name);
    return refuse_unknown(reader->errors, ERROR_INVALID, PATH_KEY(at, key), "key", &nearest);
}

/* Comments may stand in any object, and `data` in any that is inside another. */
static bool check_other_keys(Reader *reader, const Share *shares, size_t count, json_t *json,
                             const Path *at)
{
    bool fine = true;
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe (json, next, key, value) {
        if (is_shared_key(shares, count, key) || (at && strcmp(key, "data") == 0))
            continue;
        if (strcmp(key, "comment") != 0 && strcmp(key, "$schema") != 0)
            fine = refuse_key(reader, shares, count, key, at);
        else if (reader->resolve)
            json_object_del(json, key);
    }
    return fine;
}

/* A one-word Bloom filter of an object's keys. Most fields that a person might have are absent, and
 * this tells so without hashing their names. */
static uint64_t key_bit(const char *key, size_t size)
{
    return UINT64_C(1) << ((unsigned char)*key + 7 * size) % 64;
}

static uint64_t key_filter(json_t *object)
{
    uint64_t filter = 0;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        filter |= key_bit(json_object_iter_key(at), json_object_iter_key_len(at));
    return filter;
}

static bool may_stay_empty(const Field *field)
{
    return !field->initial && field->kind != KIND_STRUCT && !(field->flags & REQUIRED);
}

bool read_shared(Reader *reader, const Share *shares, size_t count, json_t *json, const Path *at)
{
    if (!json_is_object(json))
        return refuse_type(reader, json, "an object", at);
    bool read = true;
    size_t keys = json_object_size(json), known = 0;
    uint64_t filter = key_filter(json);
    for (const Share *share = shares; share < shares + count; share++) {
        for (uint32_t i = 0; i < share->type->count; i++) {
            const Field *field = &share->type->fields[i];
            json_t *given = filter & key_bit(field->name, field->name_size)
                                ? json_object_getn(json, field->name, field->name_size)
                                : NULL;
            if (!given && may_stay_empty(field))
                continue;
            known += given != NULL;
            read &= read_slot(reader, field, json, given, share->value, PATH_KEY(at, field->name));
        }
    }
    if (known != keys)
        read &= check_other_keys(reader, shares, count, json, at);
    for (const Share *share = shares; read && share < shares + count; share++)
        read = !share->type->check || share->type->check(reader, share->value, at);
    return read;
}

bool read_struct(Reader *reader, const Type *type, json_t *json, void *value, const Path *at)
{
    if (type->tuple && json_is_array(json))
        return read_tuple(reader, type, json, value, at);
    if (type->tuple && !json_is_object(json))
        return refuse_type(reader, json, "a list", at);
    return read_shared(reader, &(Share){type, value}, 1, json, at);
}
