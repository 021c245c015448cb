#include "tests/support/test.h"

static World *with_config(const char *config)
{
    return given(
        "{'moduleConfig': {%s}, 'facts': {'well': 'dry', 'mill': 'open'},"
        " 'people': [{'id': 'ann'}, {'id': 'bo', 'beliefs': {'well': 'full', 'ghost': false}}]}",
        config);
}

static void believe(World *world, const char *key, int value, const char *source, double strength)
{
    submit(world, "mind.believe", "{'id': 'ann', 'key': '%s', 'value': %d, 'src': '%s', 'str': %g}",
           key, value, source, strength);
}

static json_t *belief(const World *world, const char *key)
{
    return look(world, "mind.belief", "{'id': 'ann', 'key': '%s'}", key);
}

TEST(a_belief_may_be_false_and_stands_before_the_fact)
{
    World *world = with_config("");
    assert_json(eval(world, "bo", NULL, "thinks:well"), "'full'");
    assert_json(eval(world, "bo", NULL, "thinks:mill"), "'open'");
    assert_json(eval(world, "bo", NULL, "believes:mill"), "null");
    assert_json(eval(world, "bo", NULL, "knows:ghost"), "true");
    submit(world, "mind.forget", "{'id': 'bo', 'key': 'well'}");
    assert_json(eval(world, "bo", NULL, "thinks:well"), "'dry'");
    assert_json(look(world, "mind.beliefs", "{'id': 'bo'}"),
                "[{'key': 'ghost', 'v': false, 'src': 'knew', 't': 0, 'str': 1, 'hops': 0}]");
}

TEST(the_same_value_keeps_the_greater_strength_and_seeing_it_counts)
{
    World *world = with_config("");
    believe(world, "k", 1, "told", 0.7);
    submit(world, "mind.hush", "{'id': 'ann', 'key': 'k'}");
    advance(world, 10);
    believe(world, "k", 1, "saw", 0.4);
    assert_json(belief(world, "k"), "{'key': 'k', 'v': 1, 'src': 'saw', 't': 10, 'str': 0.7,"
                                    " 'hops': 0, 'silenced': true}");
    believe(world, "k", 1, "told", 0.9);
    ck_assert_str_eq(text_at(belief(world, "k"), "src"), "saw");
    assert_near(number_at(belief(world, "k"), "str"), 0.9);
}

TEST(another_value_replaces_unless_it_is_weaker_hearsay)
{
    static const struct {
        const char *held, *arriving;
        double strength;
        int kept;
    } cases[] = {{"knew", "told", 0.4, 1}, {"knew", "told", 0.5, 2},   {"saw", "told", 0.5, 1},
                 {"saw", "told", 0.6, 2},  {"saw", "assumed", 0.1, 2}, {"knew", "saw", 0.1, 2}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        World *world = with_config("");
        believe(world, "k", 1, cases[i].held, 0.5);
        believe(world, "k", 2, cases[i].arriving, cases[i].strength);
        assert_near(number_at(belief(world, "k"), "v"), cases[i].kept);
    }
}

TEST(beliefs_fade_each_midnight_and_what_was_seen_more_slowly)
{
    World *world = with_config("");
    believe(world, "heard", 1, "told", 1);
    believe(world, "seen", 1, "saw", 1);
    believe(world, "faint", 1, "told", 0.051);
    advance(world, 2 * 1440);
    assert_near(number_at(belief(world, "heard"), "str"), 0.9409);
    assert_near(number_at(belief(world, "seen"), "str"), 0.97);
    assert_json(belief(world, "faint"), "null");

    submit(world, "tune", "{'module': 'mind', 'values': {'sawDecay': 0.5, 'forgetting': 2}}");
    advance(world, 1440);
    assert_near(number_at(belief(world, "seen"), "str"), 0.97 / 4);
}

TEST(a_full_mind_gives_up_its_weakest_belief)
{
    World *world = with_config("'relations': {'beliefCap': 2}");
    believe(world, "a", 1, "knew", 0.9);
    believe(world, "b", 1, "knew", 0.3);
    believe(world, "c", 1, "knew", 0.5);
    believe(world, "d", 1, "knew", 0.4);
    assert_json(eval(world, "ann", NULL, "= knows:a and knows:c and not knows:b and not knows:d"),
                "true");
    submit(world, "tune", "{'module': 'relations', 'values': {'beliefCap': 1}}");
    assert_json(eval(world, "ann", NULL, "= knows:a and not knows:c"), "true");
}
