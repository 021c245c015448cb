#include "tests/support/test.h"

#define FOUR                                                                                       \
    "{'people': [{'id': 'ann', 'partner': 'bo'}, {'id': 'bo'}, {'id': 'cy', 'partner': 'di'}, "    \
    "{'id': 'di'}]}"

static json_t *partner(const World *world, const char *id)
{
    return look(world, "relations.partner", "{'id': '%s'}", id);
}

TEST(pairing_again_frees_both_former_partners)
{
    World *world = given(FOUR);
    assert_json(partner(world, "bo"), "'ann'");
    submit(world, "relations.setPartner", "{'a': 'ann', 'b': 'cy'}");
    assert_json(eval(world, "cy", "ann", "= partner and partnered and not partner:di"), "true");
    assert_json(partner(world, "bo"), "null");
    assert_json(partner(world, "di"), "null");
    submit(world, "relations.setPartner", "{'a': 'cy', 'b': null}");
    assert_json(partner(world, "ann"), "null");
}

TEST(two_cannot_be_declared_with_one_partner)
{
    assert_contains(load_errors("{'people': [{'id': 'ann', 'partner': 'bo'}, {'id': 'bo'},"
                                " {'id': 'cy', 'partner': 'bo'}]}"),
                    "/people/2/partner: \"bo\" is already the partner of \"ann\"");
}

TEST(attraction_is_one_way_and_held_to_its_range)
{
    World *world = given("{'people': [{'id': 'ann', 'attraction': {'bo': 0.3}}, {'id': 'bo'}]}");
    assert_near(eval_number(world, "ann", "bo", "attraction"), 0.3);
    submit(world, "relations.attract", "{'a': 'ann', 'b': 'bo', 'by': 0.9}");
    assert_json(look(world, "relations.attraction", "{'a': 'ann', 'b': 'bo'}"), "1");
    assert_near(eval_number(world, "bo", "ann", "attraction"), 0);
}

TEST(the_guard_refuses_children_close_kin_and_oneself)
{
    World *world = given("{'people': [{'id': 'ann'}, {'id': 'kid', 'tags': ['child']},"
                         " {'id': 'teen', 'born': %d}, {'id': 'heir', 'parents': ['ann']}]}",
                         -17 * 525600);
    const char *barred[] = {"kid", "teen", "heir", "ann"};
    for (int i = 0; i < 4; i++) {
        assert_contains(
            refusal(world, "relations.setPartner", "{'a': 'ann', 'b': '%s'}", barred[i]),
            "cannot be a couple");
        assert_contains(
            refusal(world, "relations.attract", "{'a': '%s', 'b': 'ann', 'by': 0.1}", barred[i]),
            "cannot be a couple");
    }
}

TEST(kin_are_a_household_or_blood)
{
    World *world =
        given("{'relations': {'groups': [{'id': 'h', 'kind': 'household'}, {'id': 'club'}]},"
              " 'people': [{'id': 'ann', 'groups': ['club', 'h']}, {'id': 'bo', 'groups': ['h']},"
              " {'id': 'cy', 'groups': ['club']}, {'id': 'di', 'parents': ['ann']}]}");
    assert_json(eval(world, "ann", NULL, "= kin:bo and kin:di and not kin:cy"), "true");
}
