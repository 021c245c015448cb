/* What the views write, against what the OpenAPI document says of them. */
#include "api/openapi.h"
#include "core/base/memory.h"
#include "tests/support/test.h"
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
    return name && (!strcmp(name, names[json_typeof(value)]) ||
                    (json_is_integer(value) && !strcmp(name, "number")));
}

/* 1 if the schema names the key, 0 if it names only others, and -1 if it names none. */
static int names_key(const json_t *api, json_t *schema, const char *key)
{
    schema = resolved(api, schema);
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

static const char *misfit(const json_t *api, json_t *schema, json_t *value, bool whole);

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
        if ((why = misfit(api, own, member, true)))
            return text_of("/%s%s", key, why);
    }
    json_array_foreach (value, i, member)
        if ((why = misfit(api, json_object_get(schema, "items"), member, true)))
            return text_of("/%zu%s", i, why);
    return NULL;
}

/* NULL if it fits. Stricter than JSON Schema: a `whole` object has no keys but those described. */
static const char *misfit(const json_t *api, json_t *schema, json_t *value, bool whole)
{
    if (!schema)
        return NULL;
    schema = resolved(api, schema);
    const json_t *type = json_object_get(schema, "type");
    if (type && !is_of_type(value, type))
        return text_of(" is %s, not %s", dumped(value), dumped(type));
    const char *why = NULL;
    json_t *part;
    size_t i;
    json_array_foreach (json_object_get(schema, "anyOf"), i, part)
        if (!(why = misfit(api, part, value, false)))
            break;
    json_array_foreach (json_object_get(schema, "allOf"), i, part)
        why = why ? why : misfit(api, part, value, false);
    return why ? why : member_misfit(api, schema, value, whole);
}

static json_t *answer_schema(const json_t *api, const char *path)
{
    json_t *route = json_object_get(at(api, "paths"), text_of("/v1/worlds/{name}/%s", path));
    json_t *content = at(route, "get/responses/200/content");
    json_t *schema = at(json_object_get(content, "application/json"), "schema");
    ck_assert_msg(json_object_size(at(schema, "properties")), "%s has no shape", path);
    return schema;
}

static json_t *fitting(const json_t *api, const World *world, const char *path, const char *args)
{
    json_t *answer = view(world, path, "%s", args);
    const char *why = misfit(api, answer_schema(api, path), answer, true);
    ck_assert_msg(!why, "%s %s: %s", path, args, why);
    return answer;
}

TEST(every_view_has_a_shape)
{
    json_t *api = kept(openapi_document());
    for (int number = 0; number < MODULE_COUNT; number++)
        for (const View *view = module_at(number)->views; view && view->path; view++)
            answer_schema(api, view->path);
    assert_contains(misfit(api, answer_schema(api, "people"),
                           parsed("{'t': 1, 'people': [], 'extra': 1}"), true),
                    "/extra is not described");
}
END_TEST

TEST(the_bundled_worlds_views_fit_their_shapes)
{
    static const char *const worlds[] = {"town", "brawl", "generations", "masquerade", "scholar"};
    static const char *const lists[] = {"places", "relations", "exchanges", "map", "scene"};
    static const char *const reads[] = {"beats", "tell", "recap", "threads"};
    json_t *api = kept(openapi_document()), *row;
    size_t i, exchanges = 0;
    for (const char *const *name = worlds; name < worlds + COUNT_OF(worlds); name++) {
        World *world = given_json(file_json(text_of("server/worlds/%s.json", *name)));
        advance(world, 605);
        for (i = 0; i < COUNT_OF(lists); i++)
            fitting(api, world, lists[i], "{}");
        for (i = 0; i < COUNT_OF(reads); i++)
            fitting(api, world, "chronicle", text_of("{'read': '%s'}", reads[i]));
        json_t *people = at(fitting(api, world, "people", "{}"), "people");
        json_array_foreach (people, i, row) {
            const char *id = text_of("{'id': '%s'}", text_at(row, "id"));
            fitting(api, world, "people/{id}/family", id);
            if (json_is_null(at(fitting(api, world, "people/{id}", id), "exchange")))
                continue;
            fitting(api, world, "exchanges/{id}", id);
            exchanges++;
        }
    }
    ck_assert_uint_gt(exchanges, 0);
}
END_TEST
