#include "tests/support/test.h"

static World *village(void)
{
    return given(
        "{'places': [{'id': 'inn'}, {'id': 'snug', 'in': 'inn'}, {'id': 'hut'}],"
        " 'actions': [{'id': 'nap', 'minutes': 600, 'base': 1, 'tags': ['sleep'], 'who': "
        "['is:tired']},"
        "   {'id': 'serve', 'minutes': 10, 'rank': -1, 'target': 'person', 'deed': 'helped',"
        "    'then': ['fame:guild+=0.25', 'infamy:st.ives.cy=0.5']}],"
        " 'relations': {'groups': [{'id': 'guild', 'members': ['bo']}, {'id': 'st.ives'},"
        "     {'id': 'mill', 'kind': 'household'}, {'id': 'farm', 'kind': 'household', 'members': "
        "['bo']}],"
        "   'deeds': [{'id': 'helped', 'regard': 0.2, 'fame': 0.1},"
        "     {'id': 'saved', 'regard': 0.3, 'sentiment': 'saved me'},"
        "     {'id': 'noticed', 'sentiment': 'noticed me', 'infamy': 0.7}]},"
        " 'people': [{'id': 'ann', 'home': 'inn'}, {'id': 'bo', 'home': 'inn', 'groups': ['mill']},"
        "   {'id': 'cy', 'home': 'snug'}, {'id': 'di', 'home': 'hut'},"
        "   {'id': 'ed', 'home': 'inn', 'tags': ['tired']}]}");
}

TEST(membership_is_declared_both_ways_and_the_first_household_counts)
{
    World *world = village();
    assert_json(look(world, "relations.groups", "{'id': 'bo'}"), "['mill', 'guild', 'farm']");
    assert_json(look(world, "relations.household", "{'id': 'bo'}"), "'mill'");
    submit(world, "relations.join", "{'group': 'mill', 'id': 'bo', 'on': false}");
    assert_json(look(world, "relations.household", "{'id': 'bo'}"), "'farm'");
    submit(world, "relations.join", "{'group': 'mill', 'id': 'di'}");
    submit(world, "relations.join", "{'group': 'mill', 'id': 'di'}");
    assert_json(look(world, "relations.members", "{'group': 'mill'}"), "['di']");
    assert_json(eval(world, "di", NULL, "= member:mill and not member:farm"), "true");
}

TEST(someone_in_many_groups_is_found_in_each)
{
    World *world = village();
    for (int i = 0; i < 30; i++)
        submit(world, "define", "{'relations': {'groups': [{'id': 'g%d'}]}}", i);
    for (int i = 29; i >= 0; i--)
        submit(world, "relations.join", "{'group': 'g%d', 'id': 'ann'}", i);
    for (int i = 0; i < 30; i++)
        assert_json(eval(world, "ann", NULL, text_of("member:g%d", i)), "true");
}

TEST(an_unknown_group_or_deed_is_refused_with_the_nearest)
{
    assert_contains(load_errors("{'relations': {'groups': [{'id': 'watch'}]},"
                                " 'people': [{'id': 'ann', 'groups': ['wach']}]}"),
                    "did you mean \"watch\"");
    assert_contains(refusal(village(), "relations.did", "{'actor': 'ann', 'verb': 'helpd'}"),
                    "did you mean \"helped\"");
    assert_contains(refusal(village(), "eval", "{'expr': 'fame:gild.ann'}"),
                    "did you mean \"guild\"");
}

TEST(fame_and_infamy_are_separate_and_held_to_their_range)
{
    World *world = village();
    submit(world, "relations.changeStanding",
           "{'group': 'guild', 'subject': 'ann', 'fame': 0.7, 'infamy': 0.2}");
    submit(world, "relations.changeStanding", "{'group': 'guild', 'subject': 'ann', 'fame': 0.7}");
    assert_json(look(world, "relations.standing", "{'group': 'guild', 'subject': 'ann'}"),
                "{'group': 'guild', 'fame': 1, 'infamy': 0.2}");
    assert_near(eval_number(world, NULL, NULL, "infamy:guild.ann"), 0.2);
    assert_near(eval_number(world, "ann", NULL, "fame:guild"), 1);
}

TEST(a_deed_moves_the_receiver_and_those_awake_at_the_place)
{
    World *world = village();
    submit(world, "relations.did",
           "{'actor': 'ann', 'verb': 'helped', 'for': 'bo', 'what': 'hay'}");
    assert_near(eval_number(world, "bo", "ann", "regard"), 0.2);
    assert_near(eval_number(world, "cy", "ann", "regard"), 0.08);
    assert_near(eval_number(world, "di", "ann", "regard"), 0);
    assert_near(eval_number(world, "ed", "ann", "regard"), 0);
    assert_near(eval_number(world, "ann", NULL, "= fame:guild + fame:mill + fame:farm"), 0.3);
    assert_json(at(events_of(world, "did"), "0/data"),
                "{'id': 'ann', 'verb': 'helped', 'target': 'bo', 'what': 'hay', 'because': null}");
    assert_json(at(events_of(world, "relations:regard"), "1/data/cause"), "{'input': 1}");
}

TEST(named_onlookers_replace_those_present_and_count_once)
{
    World *world = village();
    submit(world, "relations.did",
           "{'actor': 'ann', 'verb': 'helped', 'for': 'bo', 'seenBy': ['di', 'di', 'bo', 'ann']}");
    submit(world, "relations.did", "{'actor': 'ann', 'verb': 'helped', 'seenBy': []}");
    assert_near(eval_number(world, "di", "ann", "regard"), 0.08);
    assert_near(eval_number(world, "bo", "ann", "regard"), 0.2);
    assert_near(eval_number(world, "cy", "ann", "regard"), 0);
}

TEST(a_deeds_sentiment_is_worth_its_regard_or_else_the_setting)
{
    World *world = village();
    submit(world, "relations.did", "{'actor': 'ann', 'verb': 'saved', 'for': 'di'}");
    assert_near(eval_number(world, "di", "ann", "regard"), 0.6);
    submit(world, "relations.did", "{'actor': 'cy', 'verb': 'noticed', 'for': 'bo'}");
    assert_near(eval_number(world, "bo", "cy", "regard"), 0.1);
    assert_near(eval_number(world, "cy", NULL, "infamy:mill"), 0.7);
}

TEST(an_action_does_its_deed_only_when_finished)
{
    World *world = village();
    const char *order = "{'id': 'ann', 'directive': {'do': 'serve', 'target': 'bo'}}";
    submit(world, "direct", "%s", order);
    advance(world, 5);
    submit(world, "direct", "%s", order);
    ck_assert_uint_eq(count_events(world, "did"), 0);
    advance(world, 10);
    assert_near(eval_number(world, "bo", "ann", "regard"), 0.2);
    assert_near(eval_number(world, "ann", NULL, "fame:guild"), 0.35);
    assert_near(eval_number(world, NULL, NULL, "infamy:st.ives.cy"), 0.5);
}
