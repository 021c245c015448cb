#include "tests/support/test.h"

static World *circle(void)
{
    return given(
        "{'people': [{'id': 'ann', 'name': 'Ann', 'regard': {'bo': 0.2, 'cy': 0.6, 'di': -0.5}},"
        " {'id': 'bo', 'regard': {'cy': 0.1}}, {'id': 'cy', 'regard': {'ann': 0.3}}, {'id': "
        "'di'}]}");
}

TEST(a_sheet_lists_the_liked_and_disliked_strongest_first)
{
    json_t *sheet = view(circle(), "people/{id}", "{'id': 'ann'}");
    ck_assert_uint_eq(json_array_size(at(sheet, "likes")), 2);
    ck_assert_str_eq(text_at(sheet, "likes/0/id"), "cy");
    ck_assert_str_eq(text_at(sheet, "likes/1/id"), "bo");
    assert_near(number_at(sheet, "dislikes/0/regard"), -0.5);
}

TEST(a_sheet_lists_only_the_ten_strongest)
{
    World *world = circle();
    for (int i = 1; i <= 12; i++) {
        submit(world, "person", "{'id': 'p%d'}", i);
        submit(world, "relations.adjust", "{'a': 'di', 'b': 'p%d', 'by': %g}", i,
               (i * 5 % 13) / 20.0);
    }
    json_t *likes = at(view(world, "people/{id}", "{'id': 'di'}"), "likes");
    ck_assert_uint_eq(json_array_size(likes), 10);
    assert_near(number_at(likes, "0/regard"), 0.6);
    assert_near(number_at(likes, "9/regard"), 0.15);
}

TEST(the_weightiest_reasons_are_kept_and_sum_to_the_regard)
{
    World *world = circle();
    const char *adjust = "{'a': 'ann', 'b': 'bo', 'by': %g, 'why': '%s'}";
    submit(world, "relations.adjust", adjust, 0.05, "a nod");
    submit(world, "relations.adjust", adjust, 0.1, "a gift");
    submit(world, "relations.adjust", adjust, 0.1, "a gift");
    submit(world, "relations.adjust", adjust, 0.15, "a song");
    submit(world, "relations.adjust", adjust, -0.3, "a lie");
    submit(world, "relations.sentiment", "{'a': 'ann', 'b': 'bo', 'label': 'brave', 'by': 0.25}");
    json_t *tie = look(world, "relations.get", "{'a': 'ann', 'b': 'bo'}");
    assert_near(number_at(tie, "regard"), 0.55);
    assert_json(at(tie, "why"), "[{'why': 'brave', 'by': 0.25}, {'why': 'a gift', 'by': 0.2},"
                                " {'why': 'a lie', 'by': -0.3}, {'why': 'the past', 'by': 0.4}]");
}

TEST(the_graph_is_paged_by_node_with_each_edge_on_its_holders_page)
{
    World *world = circle();
    json_t *page = view(world, "relations", "{'limit': 2}");
    assert_json(at(page, "nodes/0"),
                "{'id': 'ann', 'name': 'Ann', 'household': null, 'partner': null}");
    ck_assert_uint_eq(json_array_size(at(page, "edges")), 4);
    page = view(world, "relations", "{'limit': 2, 'after': %g}", number_at(page, "next"));
    ck_assert_uint_eq(json_array_size(at(page, "nodes")), 2);
    ck_assert_str_eq(text_at(page, "edges/0/from"), "cy");
    ck_assert_str_eq(text_at(page, "edges/0/to"), "ann");
    assert_near(number_at(page, "edges/0/regard"), 0.3);
    ck_assert_ptr_null(at(page, "next"));
}

TEST(the_graph_is_filtered_by_person_and_by_strength)
{
    World *world = circle();
    ck_assert_uint_eq(json_array_size(at(view(world, "relations", "{'min': 0.5}"), "edges")), 2);
    json_t *around = view(world, "relations", "{'who': 'bo'}");
    ck_assert_uint_eq(json_array_size(at(around, "nodes")), 3);
    ck_assert_uint_eq(json_array_size(at(around, "edges")), 2);
}

TEST(a_grudge_alone_makes_an_edge_and_a_dislike_and_keeps_the_record)
{
    World *world =
        given("{'moduleConfig': {'bree': {'fade': 0}}, 'people': [{'id': 'ann'}, {'id': 'bo'}]}");
    submit(world, "bree.grudgeAgainst", "{'a': 'ann', 'b': 'bo', 'by': 0.4}");
    advance(world, 20 * 1440);
    assert_json(at(view(world, "relations", "{'min': 0.3}"), "edges"),
                "[{'from': 'ann', 'to': 'bo', 'regard': 0, 'attraction': 0, 'bond': 'stranger', "
                "'grudge': 0.4}]");
    assert_near(number_at(view(world, "people/{id}", "{'id': 'ann'}"), "dislikes/0/grudge"), 0.4);
}

TEST(opening_regard_keeps_its_label_after_a_meeting)
{
    World *world =
        given("{'places': [{'id': 'inn'}], 'actions': [{'id': 'sit', 'minutes': 30, 'base': 1}],"
              " 'people': [{'id': 'ann', 'home': 'inn', 'regard': {'bo': 0.9}}, {'id': 'bo', "
              "'home': 'inn'}]}");
    advance(world, 120);
    json_t *why = at(look(world, "relations.get", "{'a': 'ann', 'b': 'bo'}"), "why");
    assert_json(at(why, "0"), "{'why': 'the past', 'by': 0.9}");
    ck_assert_str_eq(text_at(why, "1/why"), "time together");
}
END_TEST
