#include "api/openapi/shape.h"
#include "core/base/memory.h"
#include "core/kernel/world_file.h"
#include <assert.h>
#include <stdlib.h>
#include <string.h>

json_t *parse_quoted(const char *text)
{
    char *copy = mem_text(text);
    for (char *c = copy; (c = strchr(c, '\''));)
        *c = '"';
    json_t *json = json_loads(copy, 0, NULL);
    free(copy);
    return json;
}

static json_t *schema_of_name(Schemas *schemas, const Outline *shape, const char *name)
{
    if (*name >= 'a')
        return strcmp(name, "any") == 0 ? json_object() : json_pack("{s:s}", "type", name);
    for (const Type *const *type = shape->types; type && *type; type++)
        if (strcmp((*type)->name, name) == 0)
            return schema_of_field(schemas, &(Field){.kind = KIND_STRUCT, .type = *type},
                                   SCHEMA_RECEIVED);
    return schema_ref(schemas, name);
}

static json_t *schema_of_names(Schemas *schemas, const Outline *shape, const char *names)
{
    if (!strchr(names, '|'))
        return schema_of_name(schemas, shape, names);
    json_t *choices = json_array();
    char *copy = mem_text(names), *rest = copy;
    while (rest)
        json_array_append_new(choices, schema_of_name(schemas, shape, strsep(&rest, "|")));
    free(copy);
    return json_pack("{s:o}", "anyOf", choices);
}

static void append_at(json_t *object, const char *key, json_t *value)
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_array());
    json_array_append_new(json_object_get(object, key), value);
}

/* Takes `member`. */
static void add_member(json_t *object, const char *key, json_t *member)
{
    size_t size = strcspn(key, "?");
    if (strcmp(key, "*") == 0) {
        json_object_set_new(object, "additionalProperties", member);
    } else if (strcmp(key, "...") == 0) {
        append_at(object, "allOf", member);
    } else {
        json_object_setn_new(json_object_at(object, "properties"), key, size, member);
        if (!key[size])
            append_at(object, "required", json_string(key));
    }
}

static json_t *schema_of_sketch(Schemas *schemas, const Outline *shape, json_t *sketch)
{
    if (json_is_string(sketch))
        return schema_of_names(schemas, shape, json_string_value(sketch));
    if (json_is_array(sketch))
        return json_pack("{s:s,s:o}", "type", "array", "items",
                         schema_of_sketch(schemas, shape, json_array_get(sketch, 0)));
    json_t *object = json_pack("{s:s}", "type", "object"), *member;
    const char *key, *name = json_string_value(json_object_get(sketch, "#"));
    json_object_foreach (sketch, key, member)
        if (strcmp(key, "#") != 0 && strcmp(key, "|") != 0)
            add_member(object, key, schema_of_sketch(schemas, shape, member));
    if ((member = json_object_get(sketch, "|")))
        object = json_pack("{s:[oo]}", "anyOf", object, schema_of_sketch(schemas, shape, member));
    if (!name)
        return object;
    assert(!json_object_get(schemas->named, name) && "a sketch's name is its own");
    json_object_set_new(schemas->named, name, object);
    return schema_ref(schemas, name);
}

json_t *schema_of_shape(Schemas *schemas, const Outline *shape)
{
    if (!strchr("{[", *shape->sketch))
        return schema_of_names(schemas, shape, shape->sketch);
    json_t *sketch = parse_quoted(shape->sketch);
    json_t *schema = schema_of_sketch(schemas, shape, sketch);
    json_decref(sketch);
    return schema;
}

json_t *schema_of_person_row(Schemas *schemas)
{
    json_t *row = schema_of_shape(schemas, SHAPE("{'id': 'string', 'name': 'string'}"));
    for (int number = 0; number < MODULE_COUNT; number++)
        if (module_at(number)->bare && module_at(number)->person_state)
            append_at(row, "allOf",
                      schema_of_type(schemas, module_at(number)->person_state, SCHEMA_RECEIVED));
    json_t *gone = schema_of_shape(schemas, SHAPE("{'id': 'string', 'name': 'string'}"));
    add_member(gone, "status", json_pack("{s:[s]}", "enum", "gone"));
    return json_pack("{s:[oo]}", "anyOf", gone, row);
}

json_t *schema_of_sheet(Schemas *schemas)
{
    json_t *sheet = json_object();
    for (int number = 0; number < MODULE_COUNT; number++)
        if (module_at(number)->sheet) {
            json_t *part = schema_of_shape(schemas, module_at(number)->sheet_shape);
            json_object_del(part, "required");
            append_at(sheet, "allOf", part);
        }
    return sheet;
}
