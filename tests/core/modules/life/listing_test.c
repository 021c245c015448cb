/* Lists of people are bounded, and can be paged. */
#include "tests/support/test.h"

TEST(children_and_the_departed_come_in_slices)
{
    World *world = given("{'people': [{'id': 'ann'}, {'id': 'bo', 'parents': ['ann']},"
                         " {'id': 'cy', 'parents': ['ann']}, {'id': 'di', 'parents': ['ann']}]}");
    assert_json(look(world, "cradle.children", "{'id': 'ann', 'offset': 1, 'limit': 1}"), "['cy']");
    assert_json(look(world, "cradle.children", "{'id': 'ann', 'offset': 9}"), "[]");
    submit(world, "cradle.depart", "{'id': 'di'}");
    submit(world, "cradle.depart", "{'id': 'bo'}");
    assert_json(look(world, "cradle.departed", "{'offset': 1}"),
                "{'di': {'name': 'di', 'left': 0, 'why': 'left'}}");
}

TEST(a_family_of_over_ten_thousand_must_be_paged)
{
    json_t *definition = parsed("{'people': [{'id': 'ann'}]}");
    for (int i = 0; i < 10001; i++)
        json_array_append_new(
            at(definition, "people"),
            json_pack("{so s[s]}", "id", json_sprintf("c%d", i), "parents", "ann"));
    World *world = given_json(definition);
    assert_contains(refusal(world, "cradle.children", "{'id': 'ann'}"), "the list has 10001 items");
    ck_assert_int_eq(json_array_size(look(world, "cradle.children", "{'id': 'ann', 'offset': 1}")),
                     10000);

    Errors errors = {0};
    Writer out = {0};
    ck_assert(!world_view(world, life_module.views, parsed("{'id': 'ann'}"), NULL, &out, &errors));
    assert_contains(errors.list.at->detail, "more than 10000 relatives");
    errors_free(&errors);
}
