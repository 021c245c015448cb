/* Compiled things are reference-counted, and written back as they were given. */
#include "core/base/json.h"
#include "core/lang/node.h"
#include <stdlib.h>

void *code_new(Reader *reader, size_t size, const json_t *source, void *value, const CodeOps *ops)
{
    Code *code = *(Code **)value = mem_new(size);
    *code = (Code){.holders = 1, .source = json_sorted(source), .ops = ops};
    code->hash = field_hash(names_of(reader->world), ITEM(json_t *, KIND_JSON), &code->source);
    return code;
}

void code_write(Writer *out, const Field *field, const void *value)
{
    (void)field;
    put_json(out, (*(Code *const *)value)->source);
}

uint64_t code_hash(const void *value)
{
    return (*(Code *const *)value)->hash;
}

void code_own(void *value)
{
    (*(Code **)value)->holders++;
}

void code_free(void *value)
{
    Code *code = *(Code **)value;
    if (--code->holders)
        return;
    code->ops->release(code);
    json_decref(code->source);
    free(code);
}

void code_mark(const Marker *marker, const void *value)
{
    const Code *code = *(Code *const *)value;
    code->ops->mark(marker, code);
}

bool read_part(Reader *reader, const Field *field, json_t *json, void *value, const Path *at)
{
    bool resolve = reader->resolve, state = reader->state;
    reader->resolve = reader->state = false;
    bool read = read_field(reader, field, json, value, at);
    reader->resolve = resolve;
    reader->state = state;
    return read;
}

bool is_expression(const json_t *json)
{
    return json_is_string(json) && *json_string_value(json) == '=';
}

bool read_strings(Reader *reader, const json_t *json, ReadString read_one, void *into,
                  const Path *at)
{
    if (json_is_string(json))
        return read_one(reader, json, into, at);
    if (!json_is_array(json))
        return refuse_type(reader, json, "a list of strings", at);
    bool read = true;
    size_t i;
    json_t *item;
    json_array_foreach (json, i, item)
        read &= json_is_string(item) ? read_one(reader, item, into, PATH_INDEX(at, i))
                                     : refuse_type(reader, item, "a string", PATH_INDEX(at, i));
    return read;
}
