/* Query strings, the JSON Schema and OpenAPI, against the tables. */
#include "api/http/query.h"
#include "api/openapi/openapi.h"
#include "api/openapi/schema.h"
#include "tests/support/test.h"
#include <string.h>

typedef struct {
    int32_t count;
    Sym id;
    bool loud;
    Syms tags;
    Value value;
} Sample;

static const Field sample_fields[] = {
    {FIELD("count", Sample, count, KIND_INT), .initial = "2", .min = 1, .max = 9,
     .doc = "How many."},
    {FIELD("id", Sample, id, KIND_TEXT), .flags = REQUIRED},
    {FIELD("loud", Sample, loud, KIND_BOOL)},
    {FIELD("tags", Sample, tags, ID_LIST), .flags = ONE_OR_MANY},
    {FIELD("value", Sample, value, KIND_VALUE)},
};
static const Type sample_type = {TYPE(Sample, sample_fields)};

static json_t *typed(const char *key, const char *text)
{
    json_t *args = kept(json_object());
    ck_assert(query_add(args, &sample_type, key, text, &(Errors){0}));
    return json_object_get(args, key);
}

TEST(a_querys_text_takes_the_kind_of_its_field)
{
    assert_json(typed("count", "7"), "7");
    assert_json(typed("count", "few"), "'few'");
    assert_json(typed("id", "7"), "'7'");
    assert_json(typed("loud", ""), "true");
    assert_json(typed("loud", "0"), "false");
    assert_json(typed("tags", "7"), "'7'");
    assert_json(typed("tags", "[\"a\",\"b\"]"), "['a', 'b']");
    assert_json(typed("value", "0.5"), "0.5");
    assert_json(typed("value", "wet"), "'wet'");
}
END_TEST

TEST(an_argument_left_blank_is_not_given)
{
    ck_assert_ptr_null(typed("count", ""));
    ck_assert_ptr_null(typed("tags", ""));
    assert_json(typed("id", ""), "''");
    assert_json(typed("value", ""), "''");
}
END_TEST

TEST(a_parameter_is_one_whole_segment)
{
    PathValues values;
    ck_assert(path_match("/people/{id}/kin", "/people/ann/kin", &values));
    ck_assert(values.count == 1 && values.texts[0].size == 3 && values.keys[0].size == 2);
    ck_assert(!path_match("/people/{id}", "/people/", &values));
    ck_assert(!path_match("/people/{id}", "/people/ann/kin", &values));
    ck_assert(!path_match("/people", "/peop", &values));
}
END_TEST

TEST(a_schema_has_its_tables_bounds_defaults_and_words)
{
    Schemas schemas = schemas_new("#/$defs/");
    json_t *schema = kept(schema_of_type(&schemas, &sample_type, SCHEMA_SENT));
    kept(schemas_finish(&schemas));
    ck_assert(json_equal(at(schema, "properties/count"),
                         parsed("{'type': 'integer', 'minimum': 1, 'maximum': 9, 'default': 2, "
                                "'description': 'How many.'}")));
    assert_json(at(schema, "required"), "['id']");
    assert_json(at(schema, "additionalProperties"), "false");
}
END_TEST

static int resolve_refs(const json_t *document, json_t *json)
{
    const char *ref = json_string_value(json_object_get(json, "$ref")), *key;
    if (ref)
        ck_assert_msg(json_is_object(at(document, ref + strlen("#/"))), "%s leads nowhere", ref);
    int count = ref != NULL;
    size_t index;
    json_t *inner;
    json_array_foreach (json, index, inner)
        count += resolve_refs(document, inner);
    json_object_foreach (json, key, inner)
        count += resolve_refs(document, inner);
    return count;
}

TEST(every_reference_leads_somewhere)
{
    json_t *api = kept(openapi_document()), *world = kept(world_schema_document());
    ck_assert_int_gt(resolve_refs(api, api), 100);
    ck_assert_int_gt(resolve_refs(world, world), 10);
    const char *name;
    json_t *schema;
    json_object_foreach (at(api, "components/schemas"), name, schema)
        ck_assert_msg(
            !name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_")],
            "OpenAPI does not allow the name %s", name);
}
END_TEST

TEST(every_method_view_event_and_table_is_described)
{
    json_t *api = kept(openapi_document()), *paths = at(api, "paths");
    const char *events = dumped(at(api, "components/schemas/Event/oneOf"));
    json_t *file = at(kept(world_schema_document()), "properties");
    for (int number = 0; number < MODULE_COUNT; number++) {
        const Module *module = module_at(number);
        for (const Method *method = module->methods; method && method->name; method++) {
            const char *path = text_of("/v1/worlds/{name}/%s/%s",
                                       method->apply ? "inputs" : "looks", method->name);
            ck_assert_str_eq(text_at(json_object_get(paths, path),
                                     method->apply ? "post/summary" : "get/summary"),
                             method->doc);
        }
        for (const View *view = module->views; view && view->path; view++)
            ck_assert_str_eq(
                text_at(json_object_get(paths, text_of("/v1/worlds/{name}/%s", view->path)),
                        "get/summary"),
                view->doc);
        for (const EventType *const *type = module->events; type && *type; type++)
            assert_contains(events, text_of("\"%s\"", (*type)->name));
        json_t *section =
            module->bare ? file : at(json_object_get(file, module->name), "properties");
        for (const Table *const *table = module->tables; table && *table; table++)
            ck_assert_ptr_nonnull(json_object_get(section, (*table)->name));
    }
}
END_TEST
