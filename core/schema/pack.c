/* From described structs to packed records. unpack.c reads them.
 *
 * A field's first word is 0 if it is empty, and then nothing follows. Otherwise it is:
 * - for a number, a boolean or an enum, the value, and for a person or a definition, its id;
 * - for a text, its size with its NUL, and its bytes follow;
 * - for a list, an array or a map, the count, and the items follow;
 * - for a Value, its kind, and its number or text follows;
 * - for anything else, 1. A struct's fields follow, or what a codec packs, or else its JSON as text.
 * A field with GIVEN has one more word in front, which is that flag. */
#include "core/schema/pack.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <string.h>

enum { WORD = sizeof(uint64_t) };

/* Weaker than hash_step, which finishes the hash, and half the work. */
static inline uint64_t stir(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0xd6e8feb86659fd93);
    return hash << 29 | hash >> 35;
}

static void grow(Packer *packer, size_t count)
{
    size_t used = packer->words ? (size_t)(packer->next - packer->words) : 0;
    size_t room = 2 * (used + count) + 64;
    packer->words = mem_resize(packer->words, mem_size(room, WORD));
    packer->next = packer->words + used;
    packer->end = packer->words + room;
}

static inline void reserve(Packer *packer, size_t count)
{
    if ((uintptr_t)packer->end - (uintptr_t)packer->next <= count * WORD)
        grow(packer, count);
}

static inline void pack_word(Packer *packer, uint64_t word, uint64_t hashed)
{
    reserve(packer, 1);
    packer->hash = stir(packer->hash, hashed);
    *packer->next++ = word;
}

void pack_number(Packer *packer, int64_t number)
{
    pack_word(packer, (uint64_t)number, (uint64_t)number);
}

/* `size` counts the NUL. */
static inline void pack_bytes(Packer *packer, const char *text, size_t size, uint64_t hash)
{
    size_t count = 1 + (size + WORD - 1) / WORD;
    reserve(packer, count);
    uint64_t *at = packer->next;
    packer->next += count;
    packer->hash = stir(packer->hash, hash);
    *at = size;
    memcpy(at + 1, text, size);
}

void pack_text(Packer *packer, const char *text)
{
    size_t size = text ? strlen(text) : 0;
    if (text)
        pack_bytes(packer, text, size + 1, text_hash(text, size));
    else
        pack_number(packer, 0);
}

void pack_sym(Packer *packer, Sym text)
{
    if (text)
        pack_bytes(packer, text->text, (size_t)text->size + 1, text->hash);
    else
        pack_number(packer, 0);
}

void pack_def(Packer *packer, const void *def)
{
    Sym id = def ? ((const Def *)def)->id : NULL;
    pack_word(packer, (uintptr_t)id, id ? id->hash : 0);
}

static inline unsigned hidden_within(const Packer *packer, const Field *field)
{
    return packer->hidden | (field->flags & SECRET ? SECRET | PRIVATE : field->flags & PRIVATE);
}

static inline Sym mention(Packer *packer, PersonId person, unsigned hidden)
{
    for (uint32_t i = 0; i < packer->mentions.count; i++) {
        NamedPerson *earlier = &packer->mentions.at[i];
        if (earlier->person == person) {
            earlier->hidden &= hidden;
            return earlier->key;
        }
    }
    Sym key = packer->names->roster.at[person].key;
    vec_push(&packer->mentions, (NamedPerson){key, person, hidden});
    return key;
}

void packer_mention(Packer *packer, PersonId person)
{
    mention(packer, person, packer->hidden);
}

static void pack_fields(Packer *packer, const Field *field, uint32_t count, const char *base);

static void pack_rows(Packer *packer, const Field *fields, uint32_t field_count, Vec rows,
                      size_t size)
{
    pack_number(packer, rows.count);
    for (size_t i = 0; i < rows.count; i++)
        pack_fields(packer, fields, field_count, rows.at + i * size);
}

/* Nothing can be taken out of such a text later, so it leaves out what is kept from players. */
static void pack_as_json(Packer *packer, const Field *field, const void *value)
{
    Writer *out = &packer->text;
    writer_clear(out);
    out->names = packer->names;
    out->packer = packer;
    out->withheld = SECRET | PRIVATE;
    put_field(out, field, value);
    pack_text(packer, writer_text(out));
}

void pack_numbers(Packer *packer, const int64_t *numbers, size_t count)
{
    reserve(packer, count);
    uint64_t *at = packer->next, hash = packer->hash;
    for (size_t i = 0; i < count; i++)
        hash = stir(hash, at[i] = (uint64_t)numbers[i]);
    packer->hash = hash;
    packer->next += count;
}

static inline void pack_numbers_or_none(Packer *packer, const int64_t *numbers, size_t count)
{
    bool any = false;
    for (size_t i = 0; !any && i < count; i++)
        any = numbers[i];
    pack_number(packer, any);
    if (any)
        pack_numbers(packer, numbers, count);
}

static void pack_value(Packer *packer, const Value *value)
{
    pack_number(packer, value->kind);
    if (value->kind == VALUE_TEXT)
        pack_sym(packer, value->text);
    else if (value->kind != VALUE_NULL)
        pack_number(packer, fixed(value->number));
}

static void pack_whole(Packer *packer, const Field *field, const void *value)
{
    bool empty = field_is_empty(field, value);
    pack_number(packer, !empty);
    if (empty)
        return;
    if (field->kind == KIND_STRUCT && !field->type->tuple)
        pack_fields(packer, field->type->fields, field->type->count, value);
    else if (field->kind == KIND_CUSTOM && field->codec->pack)
        field->codec->pack(packer, value);
    else
        pack_as_json(packer, field, value);
}

static void pack_compound(Packer *packer, const Field *field, const void *value)
{
    unsigned outer = packer->hidden;
    packer->hidden = hidden_within(packer, field);
    if (field->kind == KIND_VALUE)
        pack_value(packer, value);
    else if (field->kind == KIND_LIST)
        pack_rows(packer, field->item, 1, *(const Vec *)value, field->item->size);
    else if (field->kind == KIND_MAP)
        pack_rows(packer, field->type->fields, field->type->count, *(const Vec *)value,
                  field->type->size);
    else if (field->kind == KIND_ARRAY && !field_is_empty(field, value))
        pack_rows(packer, field->item, 1, (Vec){(char *)value, field->size / field->item->size},
                  field->item->size);
    else
        pack_whole(packer, field, value);
    packer->hidden = outer;
}

/* Every event passes through this loop, so it keeps the place and the hash in locals. */
static void pack_fields(Packer *packer, const Field *field, uint32_t count, const char *base)
{
    size_t most = 2 * (size_t)count;
    reserve(packer, most);
    uint64_t *at = packer->next, hash = packer->hash;
    for (const Field *end = field + count; field < end; field++) {
        if (__builtin_expect(field->given, 0)) {
            *at = !member_is_empty(field, base);
            hash = stir(hash, *at);
            if (!*at++)
                continue;
        }
        const void *value = base + field->offset;
        uint64_t word = 0, hashed = 0;
        switch (field->kind) {
        case KIND_BOOL:
            word = hashed = *(const bool *)value;
            break;
        case KIND_INT:
        case KIND_SMALL:
        case KIND_ENUM:
            word = hashed = (uint64_t)(int64_t) * (const int32_t *)value;
            break;
        case KIND_LONG:
        case KIND_HEX:
        case KIND_FIXED:
            word = hashed = *(const uint64_t *)value;
            break;
        case KIND_REAL:
            word = hashed = (uint64_t)fixed(*(const double *)value);
            break;
        case KIND_PERSON:
            hashed = *(const PersonId *)value;
            if (hashed)
                word = (uintptr_t)mention(packer, (PersonId)hashed, hidden_within(packer, field));
            break;
        case KIND_DEF:
            if (*(const Def *const *)value) {
                Sym id = (*(const Def *const *)value)->id;
                word = (uintptr_t)id;
                hashed = id->hash;
            }
            break;
        case KIND_TEXT:
        case KIND_ID:
            if (!*(const Sym *)value)
                break;
            __attribute__((fallthrough));
        default:
            packer->next = at;
            packer->hash = hash;
            if (field->kind == KIND_TEXT || field->kind == KIND_ID)
                pack_sym(packer, *(const Sym *)value);
            else if (field->kind == KIND_CUSTOM && field->codec->numbers)
                pack_numbers_or_none(packer, value, field->size / WORD);
            else
                pack_compound(packer, field, value);
            reserve(packer, most);
            at = packer->next;
            hash = packer->hash;
            continue;
        }
        *at++ = word;
        hash = stir(hash, hashed);
    }
    packer->next = at;
    packer->hash = hash;
}

void pack_struct(Packer *packer, const Type *type, const void *value)
{
    packer->next = packer->words;
    packer->mentions.count = 0;
    pack_fields(packer, type->fields, type->count, value);
}

void packer_free(Packer *packer)
{
    free(packer->words);
    vec_free(&packer->mentions);
    writer_free(&packer->text);
}
