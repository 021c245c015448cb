/* From described structs to packed records. unpack.c reads them.
 *
 * A field's first word is 0 if it is empty, and then nothing follows. Otherwise it is:
 * - for a number, a boolean or an enum, the value, and for a person or a definition, its id;
 * - for a text, its size with its NUL, and its bytes follow;
 * - for a list, an array or a map, the count, and the items follow;
 * - for a Value, its kind, and its number or text follows;
 * - for anything else, 1. A struct's fields follow, or what a codec packs, or else its JSON as
 * text. A field with GIVEN has one more word in front, which is that flag. */
#include "core/schema/pack.h"
#include "core/base/format.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <string.h>

enum { WORD = sizeof(uint64_t) };

/* Plans */

typedef enum {
    STEP_END,
    STEP_GIVEN, /* Skips the next step unless the flag is set. */
    STEP_BOOL,
    STEP_NARROW,
    STEP_WIDE,
    STEP_PERSON,
    STEP_DEF,
    STEP_TEXT,
    STEP_NUMBERS,
    STEP_ROWS,  /* A list or a map. */
    STEP_CODEC, /* One that packs itself. */
    STEP_OTHER,
} StepKind;

typedef struct {
    StepKind kind;
    uint32_t offset;
    unsigned hidden; /* For the people that it names. */
    const Field *field;
    PackPlan *inner; /* Of its items, entries or members. */
} Step;

struct PackPlan {
    size_t size; /* Of the struct. */
    size_t room; /* The most words that the steps make without reserving their own. */
    Step steps[];
};

/* A text of up to this many words is copied whole, with the padding that a Symbol has. */
enum { SHORT_TEXT_WORDS = FORMAT_SLACK / WORD };

static StepKind step_kind(const Field *field)
{
    switch (field->kind) {
    case KIND_BOOL:
        return STEP_BOOL;
    case KIND_INT:
    case KIND_SMALL:
    case KIND_ENUM:
        return STEP_NARROW;
    case KIND_LONG:
    case KIND_HEX:
    case KIND_FIXED:
        return STEP_WIDE;
    case KIND_PERSON:
        return STEP_PERSON;
    case KIND_DEF:
        return STEP_DEF;
    case KIND_TEXT:
    case KIND_ID:
        return STEP_TEXT;
    case KIND_LIST:
    case KIND_MAP:
        return STEP_ROWS;
    case KIND_CUSTOM:
        return field->codec->numbers ? STEP_NUMBERS : field->codec->pack ? STEP_CODEC : STEP_OTHER;
    default:
        return STEP_OTHER;
    }
}

static PackPlan *plan_fields(const Field *fields, uint32_t count, size_t size, unsigned hidden)
{
    PackPlan *plan = mem_new(sizeof *plan + (2 * (size_t)count + 1) * sizeof(Step));
    plan->size = size;
    Step *step = plan->steps;
    for (const Field *field = fields; field < fields + count; field++, step++) {
        if (field->given)
            *step++ = (Step){STEP_GIVEN, field->given - 1};
        unsigned own = field->flags & SECRET ? SECRET | PRIVATE : field->flags & PRIVATE;
        *step = (Step){step_kind(field), field->offset, hidden | own, field};
        const Type *type = field->type;
        if (field->kind == KIND_LIST || field->kind == KIND_ARRAY)
            step->inner = plan_fields(field->item, 1, field->item->size, step->hidden);
        else if (field->kind == KIND_MAP || (field->kind == KIND_STRUCT && !type->tuple))
            step->inner = plan_fields(type->fields, type->count, type->size, step->hidden);
        plan->room += 2 + (step->kind == STEP_NUMBERS ? field->size / WORD : SHORT_TEXT_WORDS);
    }
    return plan;
}

PackPlan *pack_plan_new(const Type *type)
{
    return plan_fields(type->fields, type->count, type->size, 0);
}

void pack_plan_free(PackPlan *plan)
{
    for (const Step *step = plan->steps; step->kind != STEP_END; step++)
        if (step->inner)
            pack_plan_free(step->inner);
    free(plan);
}

/* Words */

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
    packer->hash = hash_stir(packer->hash, hashed);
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
    packer->hash = hash_stir(packer->hash, hash);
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

void pack_numbers(Packer *packer, const int64_t *numbers, size_t count)
{
    reserve(packer, count);
    uint64_t *at = packer->next, hash = packer->hash;
#pragma GCC unroll 6
    for (size_t i = 0; i < count; i++)
        hash = hash_stir(hash, at[i] = (uint64_t)numbers[i]);
    packer->hash = hash;
    packer->next += count;
}

/* Gives their id. */
static inline Sym name_person(Packer *packer, PersonId person, unsigned hidden)
{
    uint32_t count = packer->named.count;
    for (uint32_t i = 0; i < count; i++) {
        NamedPerson *earlier = &packer->named.at[i];
        if (earlier->person == person) {
            earlier->hidden &= hidden;
            return earlier->key;
        }
    }
    Sym key = packer->names->roster.at[person].key;
    vec_push(&packer->named, (NamedPerson){key, person, hidden});
    return key;
}

void packer_name(Packer *packer, PersonId person)
{
    name_person(packer, person, packer->hidden);
}

/* Following a plan */

static void pack_rows(Packer *packer, const PackPlan *plan, const char *row, size_t count);

/* Nothing can be taken out of such a text later, so it leaves out what is kept from players. */
static void pack_as_json(Packer *packer, const Step *step, const void *value)
{
    Writer *out = &packer->text;
    writer_clear(out);
    out->names = packer->names;
    out->packer = packer;
    out->withheld = SECRET | PRIVATE;
    packer->hidden = step->hidden;
    put_field(out, step->field, value);
    pack_text(packer, writer_text(out));
}

static void pack_value(Packer *packer, const Value *value)
{
    pack_number(packer, value->kind);
    if (value->kind == VALUE_TEXT)
        pack_sym(packer, value->text);
    else if (value->kind != VALUE_NULL)
        pack_number(packer, fixed(value->number));
}

static void pack_other(Packer *packer, const Step *step, const void *value)
{
    const Field *field = step->field;
    if (field->kind == KIND_VALUE) {
        pack_value(packer, value);
    } else if (field->kind == KIND_REAL) {
        pack_number(packer, fixed(*(const double *)value));
    } else if (field_is_empty(field, value)) {
        pack_number(packer, 0);
    } else if (step->inner) {
        uint32_t count = field->kind == KIND_ARRAY ? field->size / field->item->size : 1;
        pack_number(packer, count);
        pack_rows(packer, step->inner, value, count);
    } else {
        pack_number(packer, 1);
        pack_as_json(packer, step, value);
    }
}

/* The packer's place and hash, kept apart from it so that they can stay in registers. */
typedef struct {
    uint64_t *at, hash;
} Cursor;

static inline Cursor cursor_open(Packer *packer, const PackPlan *plan)
{
    reserve(packer, plan->room);
    return (Cursor){packer->next, packer->hash};
}

static inline void cursor_close(Packer *packer, Cursor cursor)
{
    packer->next = cursor.at;
    packer->hash = cursor.hash;
}

static inline void add_word(Cursor *cursor, uint64_t word, uint64_t hashed)
{
    *cursor->at++ = word;
    cursor->hash = hash_stir(cursor->hash, hashed);
}

static inline void add_number(Cursor *cursor, int64_t number)
{
    add_word(cursor, (uint64_t)number, (uint64_t)number);
}

static inline void add_numbers(Cursor *cursor, const int64_t *numbers, size_t count)
{
    uint64_t *first = cursor->at++;
    int64_t any = 0;
    for (size_t i = 0; i < count; i++) {
        any |= numbers[i];
        add_number(cursor, numbers[i]);
    }
    *first = any != 0;
    cursor->at = any ? cursor->at : first + 1;
}

/* False if it is too long. */
static inline bool add_short_text(Cursor *cursor, Sym text)
{
    if (!text) {
        add_number(cursor, 0);
    } else if (text->size < SHORT_TEXT_WORDS * WORD) {
        add_word(cursor, text->size + 1, text->hash);
        memcpy(cursor->at, text->text, (size_t)SHORT_TEXT_WORDS * WORD);
        cursor->at += text->size / WORD + 1;
    } else {
        return false;
    }
    return true;
}

/* `count` is at least 1. A step that breaks out of the switch has used the packer itself. */
static void pack_rows(Packer *packer, const PackPlan *plan, const char *row, size_t count)
{
    Cursor cursor = cursor_open(packer, plan);
    for (const Step *next = plan->steps;;) {
        const Step *step = next++;
        const void *value = row + step->offset;
        switch (step->kind) {
        case STEP_GIVEN:
            next += !*(const bool *)value;
            add_number(&cursor, *(const bool *)value);
            continue;
        case STEP_BOOL:
            add_number(&cursor, *(const bool *)value);
            continue;
        case STEP_NARROW:
            add_number(&cursor, *(const int32_t *)value);
            continue;
        case STEP_WIDE:
            add_number(&cursor, *(const int64_t *)value);
            continue;
        case STEP_PERSON: {
            PersonId person = *(const PersonId *)value;
            Sym key = person ? name_person(packer, person, step->hidden) : NULL;
            add_word(&cursor, (uintptr_t)key, person);
            continue;
        }
        case STEP_DEF: {
            const Def *def = *(const Def *const *)value;
            add_word(&cursor, def ? (uintptr_t)def->id : 0, def ? def->id->hash : 0);
            continue;
        }
        case STEP_NUMBERS:
            add_numbers(&cursor, value, step->field->size / WORD);
            continue;
        case STEP_TEXT:
            if (add_short_text(&cursor, *(const Sym *)value))
                continue;
            cursor_close(packer, cursor);
            pack_sym(packer, *(const Sym *)value);
            break;
        case STEP_ROWS: {
            const Vec *rows = value;
            add_number(&cursor, rows->count);
            if (!rows->count)
                continue;
            cursor_close(packer, cursor);
            pack_rows(packer, step->inner, rows->at, rows->count);
            break;
        }
        case STEP_CODEC: {
            const Codec *codec = step->field->codec;
            bool empty =
                codec->is_empty ? codec->is_empty(value) : all_zeros(value, step->field->size);
            add_number(&cursor, !empty);
            if (empty)
                continue;
            cursor_close(packer, cursor);
            codec->pack(packer, value);
            break;
        }
        case STEP_OTHER:
            cursor_close(packer, cursor);
            pack_other(packer, step, value);
            break;
        case STEP_END:
            cursor_close(packer, cursor);
            if (!--count)
                return;
            row += plan->size;
            next = plan->steps;
            break;
        default:
            __builtin_unreachable();
        }
        cursor = cursor_open(packer, plan);
    }
}

void pack_struct(Packer *packer, const PackPlan *plan, const void *value)
{
    packer->next = packer->words;
    packer->named.count = 0;
    pack_rows(packer, plan, value, 1);
}

void packer_free(Packer *packer)
{
    free(packer->words);
    vec_free(&packer->named);
    writer_free(&packer->text);
}
