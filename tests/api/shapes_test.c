/* What the views and methods write, against what the OpenAPI document says of them. */
#include "api/openapi/openapi.h"
#include "core/base/memory.h"
#include "tests/support/described.h"
#include "tests/support/test.h"

static json_t *fitting(const json_t *api, const World *world, const char *path, const char *args)
{
    json_t *answer = view(world, path, "%s", args);
    const char *why = misfit(api, answer_schema(api, "get", path), answer);
    ck_assert_msg(!why, "%s %s: %s", path, args, why);
    return answer;
}

TEST(every_view_has_a_shape)
{
    json_t *api = kept(openapi_document());
    for (int number = 0; number < MODULE_COUNT; number++)
        for (const View *view = module_at(number)->views; view && view->path; view++)
            answer_schema(api, "get", view->path);
    assert_contains(misfit(api, answer_schema(api, "get", "people"),
                           parsed("{'t': 1, 'people': [], 'extra': 1}")),
                    "/extra is not described");
}
END_TEST

TEST(every_result_that_is_promised_has_a_shape)
{
    json_t *api = kept(openapi_document());
    for (int number = 0; number < MODULE_COUNT; number++)
        for (const Method *method = module_at(number)->methods; method && method->name; method++)
            ck_assert_msg(!method->returns == !method->shape, "%s", method->name);
    json_t *pairing = result_schema(api, look_named("cradle.mayPair", NULL));
    ck_assert_ptr_null(misfit(api, pairing, parsed("{'allowed': true, 'why': null}")));
    assert_contains(misfit(api, pairing, parsed("{'why': null}")), "lacks allowed");
    assert_contains(misfit(api, result_schema(api, input_named("log", NULL)), parsed("[]")),
                    "not \"null\"");
}
END_TEST

TEST(the_bundled_worlds_views_fit_their_shapes)
{
    static const char *const worlds[] = {"town",       "brawl",   "generations",
                                         "masquerade", "scholar", "crossing"};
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
            fitting(api, world, "people/{id}/brief", id);
            if (json_is_null(at(fitting(api, world, "people/{id}", id), "exchange")))
                continue;
            fitting(api, world, "exchanges/{id}", id);
            exchanges++;
        }
    }
    ck_assert_uint_gt(exchanges, 0);
}
END_TEST
