/* From packed records to JSON text. pack.c describes their layout. Each function here takes the
 * place of a value's first word, and gives the place after its last. */
#include "core/base/format.h"
#include "core/base/memory.h"
#include "core/schema/pack.h"
#include <stdlib.h>

enum { WORD = sizeof(uint64_t) };

typedef const uint64_t *Words;

const char *unpack_text(Words *words)
{
    size_t size = (size_t)unpack_number(words);
    const char *text = size ? (const char *)*words : NULL;
    *words += (size + WORD - 1) / WORD;
    return text;
}

static Words put_packed_text(Writer *out, Words words)
{
    size_t size = (size_t)*words;
    const char *text = unpack_text(&words);
    if (text)
        put_textn(out, text, size - 1);
    else
        put_null(out);
    return words;
}

static Words put_packed_field(Writer *out, const Field *field, Words words);
static Words put_fields(Writer *out, const Type *type, Words words);

static Words put_packed_struct(Writer *out, const Type *type, Words words)
{
    put_object(out);
    words = put_fields(out, type, words);
    put_object_end(out);
    return words;
}

static Words put_packed_items(Writer *out, const Field *item, Words words)
{
    put_array(out);
    for (int64_t left = unpack_number(&words); left; left--)
        words = put_packed_field(out, item, words);
    put_array_end(out);
    return words;
}

static Words put_packed_map(Writer *out, const Type *entry, Words words)
{
    Type rest = entry_value_type(entry);
    put_object(out);
    for (int64_t left = unpack_number(&words); left; left--) {
        words = put_packed_field(out, entry->fields, words);
        put_bytes(out, ":", 1);
        out->comma = false;
        words = rest.count == 1 ? put_packed_field(out, rest.fields, words)
                                : put_packed_struct(out, &rest, words);
    }
    put_object_end(out);
    return words;
}

static Words put_packed_value(Writer *out, Words words)
{
    ValueKind kind = (ValueKind)unpack_number(&words);
    if (kind == VALUE_TEXT)
        return put_packed_text(out, words);
    if (kind == VALUE_NUMBER)
        put_fixed(out, unpack_number(&words));
    else
        put_bool(out, unpack_number(&words));
    return words;
}

static void put_empty(Writer *out, const Field *field)
{
    if (field->kind == KIND_CUSTOM || field->kind == KIND_VALUE || field->kind == KIND_JSON) {
        put_null(out);
        return;
    }
    void *zeros = mem_new(field->size);
    const Names *names = out->names;
    out->names = &(Names){.roster = {&(Identity){0}, 1}}; /* Enough to write NOBODY. */
    put_field(out, field, zeros);
    out->names = names;
    free(zeros);
}

static Words put_packed_compound(Writer *out, const Field *field, Words words)
{
    if (!*words) {
        put_empty(out, field);
        return words + 1;
    }
    if (field->kind == KIND_VALUE)
        return put_packed_value(out, words);
    if (field->kind == KIND_ARRAY)
        return put_packed_items(out, field->item, words);
    words++;
    if (field->kind == KIND_STRUCT && !field->type->tuple)
        return put_packed_struct(out, field->type, words);
    if (field->kind == KIND_CUSTOM && field->codec->numbers) {
        field->codec->write(out, field, unpack_numbers(&words, field->size / WORD));
        return words;
    }
    if (field->kind == KIND_CUSTOM && field->codec->unpack) {
        field->codec->unpack(out, &words);
        return words;
    }
    const char *json = unpack_text(&words);
    put_raw(out, json, strlen(json));
    return words;
}

static Words put_packed_field(Writer *out, const Field *field, Words words)
{
    if (field->given && !*words++) {
        put_null(out);
        return words;
    }
    switch (field->kind) {
    case KIND_BOOL:
        put_bool(out, *words);
        break;
    case KIND_INT:
    case KIND_LONG:
        put_int(out, (int64_t)*words);
        break;
    case KIND_HEX:
        put_hex(out, *words);
        break;
    case KIND_REAL:
    case KIND_FIXED:
    case KIND_SMALL:
        put_fixed(out, (Fixed)*words);
        break;
    case KIND_ENUM:
        put_text(out, *field->words[*words] ? field->words[*words] : NULL);
        break;
    case KIND_PERSON:
    case KIND_DEF:
        put_sym(out, (Sym)(uintptr_t)*words);
        break;
    case KIND_TEXT:
    case KIND_ID:
        return put_packed_text(out, words);
    case KIND_LIST:
        return put_packed_items(out, field->item, words);
    case KIND_MAP:
        return put_packed_map(out, field->type, words);
    default:
        return put_packed_compound(out, field, words);
    }
    return words + 1;
}

/* A withheld field is written and then taken back, since only writing it finds its end. */
static Words put_fields(Writer *out, const Type *type, Words words)
{
    for (const Field *field = type->fields, *end = field + type->count; field < end; field++) {
        if (!*words && (type->sparse || field->flags & SPARSE)) {
            words++;
            continue;
        }
        size_t size = out->size;
        bool comma = out->comma;
        writer_end_at(out, format_padded(writer_begin_value(out, WRITER_PROMISE), field->key,
                                         field->name_size + 3));
        out->comma = false;
        words = put_packed_field(out, field, words);
        if (field->flags & out->withheld) {
            out->size = size;
            out->comma = comma;
        }
    }
    return words;
}

void put_packed_members(Writer *out, const Type *type, const uint64_t *words)
{
    put_fields(out, type, words);
}
