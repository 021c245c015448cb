#include "tests/support/described.h"
#include "tests/support/test.h"
#include <math.h>
#include <string.h>

static json_t *resolved(const json_t *api, json_t *schema)
{
    const char *ref = json_string_value(json_object_get(schema, "$ref"));
    return ref ? resolved(api, at(api, ref + strlen("#/"))) : schema;
}

static bool is_of_type(const json_t *value, const json_t *type)
{
    static const char *const names[] = {
        [JSON_OBJECT] = "object",   [JSON_ARRAY] = "array", [JSON_STRING] = "string",
        [JSON_INTEGER] = "integer", [JSON_REAL] = "number", [JSON_TRUE] = "boolean",
        [JSON_FALSE] = "boolean",   [JSON_NULL] = "null"};
    for (size_t i = 0; i < json_array_size(type); i++)
        if (is_of_type(value, json_array_get(type, i)))
            return true;
    const char *name = json_string_value(type);
    /* JSON Schema counts 1e9 and 1.0 as integers. */
    bool whole = json_is_real(value) && json_real_value(value) == floor(json_real_value(value));
    return name &&
           (!strcmp(name, names[json_typeof(value)]) || (whole && !strcmp(name, "integer")) ||
            (json_is_integer(value) && !strcmp(name, "number")));
}

static bool is_among(const json_t *value, const json_t *words)
{
    for (size_t i = 0; i < json_array_size(words); i++)
        if (json_equal(value, json_array_get(words, i)))
            return true;
    return false;
}

/* 1 if the schema names the key, 0 if it names only others, and -1 if it names none. */
static int names_key(const json_t *api, json_t *schema, const char *key)
{
    schema = resolved(api, schema);
    if (json_is_object(json_object_get(schema, "additionalProperties")))
        return 1;
    const json_t *properties = json_object_get(schema, "properties");
    int named = properties ? json_object_get(properties, key) != NULL : -1;
    for (int all = 0; all < 2; all++) {
        const json_t *parts = json_object_get(schema, all ? "allOf" : "anyOf");
        for (size_t i = 0; i < json_array_size(parts); i++) {
            int there = names_key(api, json_array_get(parts, i), key);
            named = there > named ? there : named;
        }
    }
    return named;
}

static const char *part_misfit(const json_t *api, json_t *schema, json_t *value, bool whole);

static const char *member_misfit(const json_t *api, json_t *schema, json_t *value, bool whole)
{
    const char *key, *why;
    json_t *member;
    size_t i;
    json_array_foreach (json_object_get(schema, "required"), i, member)
        if (json_is_object(value) && !json_object_get(value, json_string_value(member)))
            return text_of(" lacks %s", json_string_value(member));
    json_object_foreach (value, key, member) {
        json_t *own = json_object_get(json_object_get(schema, "properties"), key);
        if (whole && !names_key(api, schema, key))
            return text_of("/%s is not described", key);
        own = own ? own : json_object_get(schema, "additionalProperties");
        if ((why = part_misfit(api, own, member, true)))
            return text_of("/%s%s", key, why);
    }
    json_array_foreach (value, i, member)
        if ((why = part_misfit(api, json_object_get(schema, "items"), member, true)))
            return text_of("/%zu%s", i, why);
    return NULL;
}

/* A `whole` object has no keys but those described. */
static const char *part_misfit(const json_t *api, json_t *schema, json_t *value, bool whole)
{
    if (!schema)
        return NULL;
    schema = resolved(api, schema);
    const json_t *type = json_object_get(schema, "type");
    if (type && !is_of_type(value, type))
        return text_of(" is %s, not %s", dumped(value), dumped(type));
    const json_t *words = json_object_get(schema, "enum");
    if (words && !is_among(value, words))
        return text_of(" is %s, not one of %s", dumped(value), dumped(words));
    const char *why = NULL;
    json_t *part;
    size_t i;
    json_array_foreach (json_object_get(schema, "anyOf"), i, part)
        if (!(why = part_misfit(api, part, value, false)))
            break;
    json_array_foreach (json_object_get(schema, "allOf"), i, part)
        why = why ? why : part_misfit(api, part, value, false);
    return why ? why : member_misfit(api, schema, value, whole);
}

const char *misfit(const json_t *api, json_t *schema, json_t *value)
{
    return part_misfit(api, schema, value, true);
}

/* Of the body that stands at `where` in a route. */
static json_t *body_schema(const json_t *api, const char *path, const char *where)
{
    json_t *route = json_object_get(at(api, "paths"), text_of("/v1/worlds/{name}/%s", path));
    return at(json_object_get(at(at(route, where), "content"), "application/json"), "schema");
}

json_t *answer_schema(const json_t *api, const char *verb, const char *path)
{
    json_t *schema = body_schema(api, path, text_of("%s/responses/200", verb));
    ck_assert_msg(json_object_size(at(schema, "properties")), "%s has no shape", path);
    return schema;
}

json_t *result_schema(const json_t *api, const Method *method)
{
    const char *path = text_of("%s/%s", method->apply ? "inputs" : "looks", method->name);
    return at(answer_schema(api, method->apply ? "post" : "get", path), "properties/result");
}

json_t *arguments_schema(const json_t *api, const Method *input)
{
    return body_schema(api, text_of("inputs/%s", input->name), "post/requestBody");
}

json_t *event_schema(const json_t *api, const char *type)
{
    json_t *kind;
    size_t i;
    json_array_foreach (at(api, "components/schemas/Event/oneOf"), i, kind)
        if (strcmp(json_string_value(json_object_get(kind, "title")), type) == 0)
            return at(kind, "properties/data");
    ck_abort_msg("the event %s is not described", type);
}
