#include "core/modules/town/town.h"
#include "tests/core/modules/town/town_test.h"

static json_t *picked(const World *world)
{
    return at(look(world, "why", "{'id': 'ann'}"), "picked");
}

TEST(a_weight_is_the_product_of_its_parts)
{
    /* 0.64^1.5 * 0.5 = 0.256; 0.5 is compensated to 0.625; 10 minutes give 0.75. */
    World *world = given(
        "{'needs': [{'id': 'thirst', 'rise': 0.06}], 'places': [{'id': 'hut'}, {'id': 'well'}],"
        " 'links': [['hut', 'well', 10]],"
        " 'actions': [{'id': 'sip', 'at': 'well', 'minutes': 5, 'relieves': {'thirst': 0.5},"
        "   'considerations': [{'input': 'trait.a', 'name': 'half'},"
        "                      {'input': 'trait.a', 'name': 'more', 'out': [1.2, 1.2]}]}],"
        " 'people': [{'id': 'ann', 'home': 'hut', 'needs': {'thirst': 0.63}}]}");
    assert_near(number_at(picked(world), "weight"), 0.144);
    assert_json(at(picked(world), "parts"),
                "[['base', 0.256], ['half', 0.625], ['more', 1.2], ['travel', 0.75]]");
}

/* How many of 2,000 people start each of a, b and c, whose bases are 0.4, 0.2 and 0.09. */
static void count_draws(const char *config, double counts[3])
{
    json_t *definition =
        parsed("{'config': %s, 'people': [], 'actions': [{'id': 'c', 'minutes': 9, 'base': 0.09},"
               " {'id': 'a', 'minutes': 9, 'base': 0.4}, {'id': 'b', 'minutes': 9, 'base': 0.2}]}",
               config);
    for (int i = 0; i < 2000; i++)
        json_array_append_new(at(definition, "people"), json_pack("{ss}", "id", text_of("p%d", i)));
    json_t *started = events_of(given_json(definition), "started");
    for (size_t i = 0; i < json_array_size(started); i++)
        counts[*text_at(json_array_get(started, i), "data/action") - 'a']++;
}

TEST(the_draw_cuts_the_weak_and_squares_the_rest)
{
    double counts[3] = {0};
    count_draws("{}", counts);
    ck_assert_double_eq_tol(counts[0], 1600, 60);
    ck_assert_double_eq_tol(counts[1], 400, 60);
    ck_assert_double_eq(counts[2], 0);
}

TEST(top_and_power_shape_the_draw)
{
    double counts[3] = {0};
    count_draws("{'cut': 0, 'top': 2, 'power': 0}", counts);
    ck_assert_double_eq_tol(counts[0], 1000, 70);
    ck_assert_double_eq(counts[2], 0);
}

TEST(a_higher_rank_beats_any_weight)
{
    World *world = given(
        "{'actions': [{'id': 'big', 'minutes': 9, 'base': 100},"
        " {'id': 'high', 'minutes': 9, 'base': 0.01, 'rank': 0.5},"
        " {'id': 'never', 'minutes': 9, 'base': 100, 'rank': -1}], 'people': [{'id': 'ann'}]}");
    assert_doing(world, "ann", "high");
    assert_contains(why_not(world, "ann", "big"), "outranked by high");
    assert_contains(why_not(world, "ann", "never"), "only when required");
    assert_contains(why_not(world, "ann", "high"), "already doing");
    assert_contains(why_not(world, "ann", "fly"), "not a declared action");
}

TEST(an_urgent_need_lifts_what_relieves_it_enough)
{
    static const struct {
        double level, relief, urgent, rank;
    } cases[] = {{0.84, 0.3, 0.85, 0},   {0.85, 0.3, 0.85, 1.5}, {0.9, 0.29, 0.85, 0},
                 {0.99, 0.3, 0.85, 2.7}, {0.98, 0.3, 0.99, 0},   {1, 0.3, 1.1, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        World *world = given("{'needs': [{'id': 'n', 'rise': 0, 'start': %g, 'urgent': %g}], "
                             "'people': [{'id': 'ann'}],"
                             " 'actions': [{'id': 'eat', 'minutes': 9, 'relieves': {'n': %g}}]}",
                             cases[i].level, cases[i].urgent, cases[i].relief);
        assert_near(number_at(picked(world), "rank"), cases[i].rank);
    }
}

TEST(relief_counts_no_more_than_the_level_nor_less_than_its_floor)
{
    const char *file = "{'needs': [{'id': 'n', 'rise': 0, 'start': %g, 'curve': 'linear'}], "
                       "'people': [{'id': 'ann'}],"
                       " 'actions': [{'id': 'eat', 'minutes': 9, 'relieves': {'n': [0.4, 0.6]}}]}";
    assert_near(number_at(picked(given(file, 0.8)), "weight"), 0.8 * 0.5);
    assert_near(number_at(picked(given(file, 0.2)), "weight"), 0.2 * 0.2);
    assert_near(number_at(picked(given(file, 0.01)), "weight"), 0.01 * 0.05);
    assert_doing(given(file, 0.0), "ann", "wait");
}

TEST(habit_instinct_and_repeating_scale_a_weight)
{
    World *world = given("{'actions': [{'id': 'hum', 'minutes': 10, 'base': 0.5}],"
                         " 'people': [{'id': 'ann', 'instincts': {'hum': 2}}]}");
    submit(world, "reward", "{'id': 'ann', 'action': 'hum', 'amount': 0.8}");
    advance(world, 10);
    /* Fast 1.8 and slow 1.2. */
    assert_json(at(picked(world), "parts"),
                "[['base', 0.5], ['habit', 1.5], ['instinct', 2], ['did it last', 0.75]]");
    assert_near(number_at(picked(world), "weight"), 1.125);
}

TEST(each_block_is_named)
{
    static const char *const cases[][2] = {
        {"'job': 'smith'", "needs the job smith"},
        {"'who': 'is:noble', 'at': 'isle'", "not for them: is:noble"},
        {"'at': 'isle'", "unreachable"},
        {"'at': 'tag:none'", "unreachable"},
        {"'at': 'shop', 'hours': [0, 0.1]", "outside its hours"},
        {"'at': 'shop'", "closed"},
        {"'at': 'stall'", "closed"},
        {"'at': 'crypt'", "closed"},
        {"'slot': 'throne'", "not for them: is:noble"},
        {"'if': ['hour<1', 'money>=2']", "needs money>=2"},
        {"'target': 'person'", "target absent"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        World *world = given("{'places': [{'id': 'hut', 'slots': {'throne': {'count': 1, 'who': "
                             "'is:noble'}}}, {'id': 'isle'},"
                             "  {'id': 'shop', 'hours': [23, 0.1]}, {'id': 'stall', 'in': 'shop'}, "
                             "{'id': 'crypt', 'in': 'hut'}],"
                             " 'links': [['hut', 'shop', 10]], 'facts': {'closed:crypt': true},"
                             " 'actions': [{'id': 'x', 'minutes': 9, 'base': 1, %s}], 'people': "
                             "[{'id': 'ann', 'home': 'hut'}]}",
                             cases[i][0]);
        assert_doing(world, "ann", "wait");
        assert_contains(why_not(world, "ann", "x"), cases[i][1]);
    }
}

TEST(a_closed_place_admits_those_who_work_there)
{
    World *world =
        given("{'places': [{'id': 'shop', 'hours': [9, 17]}],"
              " 'actions': [{'id': 'sweep', 'minutes': 9, 'base': 1, 'job': 'clerk'}],"
              " 'people': [{'id': 'ann', 'home': 'shop', 'job': {'id': 'clerk', 'place': 'shop'}},"
              "            {'id': 'bo', 'home': 'shop', 'job': {'id': 'clerk'}}]}");
    assert_doing(world, "ann", "sweep");
    assert_doing(world, "bo", "wait");
}

TEST(a_cooldown_runs_from_the_end)
{
    World *world = given("{'config': {'idle': 5}, 'people': [{'id': 'ann'}],"
                         " 'actions': [{'id': 'hum', 'minutes': 10, 'base': 1, 'cooldown': 30}]}");
    advance(world, 39);
    assert_contains(why_not(world, "ann", "hum"), "cooldown");
    advance(world, 1);
    assert_doing(world, "ann", "hum");
}

TEST(a_targeted_action_has_an_option_for_each_of_a_few_people_there)
{
    World *world = given(
        "{'config': {'targets': 2}, 'places': [{'id': 'inn'}, {'id': 'bar', 'in': 'inn'}, {'id': "
        "'far'}],"
        " 'actions': [{'id': 'wave', 'minutes': 9, 'base': 1, 'target': 'person', 'targetIf': "
        "'target.is:ok'}],"
        " 'people': [{'id': 'ann', 'home': 'inn', 'tags': ['ok']}, {'id': 'no', 'home': 'inn'},"
        "  {'id': 'nor', 'home': 'far', 'tags': ['ok']}, {'id': 'y1', 'home': 'bar', 'tags': "
        "['ok']},"
        "  {'id': 'y2', 'home': 'bar', 'tags': ['ok']}, {'id': 'y3', 'home': 'bar', 'tags': "
        "['ok']}]}");
    json_t *candidates = at(look(world, "why", "{'id': 'ann'}"), "candidates");
    ck_assert_uint_eq(json_array_size(candidates), 2);
    ck_assert(*text_at(candidates, "0/target") == 'y' && *text_at(candidates, "1/target") == 'y');
}

TEST(why_lists_the_best_sixteen_and_all_that_are_required)
{
    json_t *definition =
        parsed("{'actions': [{'id': 'low', 'minutes': 9}], 'people': [{'id': 'ann',"
               " 'routine': [[0, null, 'low', {'rank': -0.5}]]}]}");
    for (int i = 1; i <= 20; i++)
        json_array_append(at(definition, "actions"),
                          parsed("{'id': 'a%d', 'minutes': 9, 'base': %d}", i, i));
    json_t *candidates = at(look(given_json(definition), "why", "{'id': 'ann'}"), "candidates");
    ck_assert_uint_eq(json_array_size(candidates), 17);
    ck_assert_str_eq(text_at(candidates, "15/id"), "a5");
    ck_assert_str_eq(text_at(candidates, "16/layer"), "routine");
}

TEST(a_player_does_only_what_they_are_told)
{
    World *world =
        given("{'actions': [{'id': 'hum', 'minutes': 9, 'base': 1}],"
              " 'people': [{'id': 'ann', 'player': true, 'routine': [[0, null, 'hum']]}]}");
    assert_doing(world, "ann", "wait");
    submit(world, "direct", "{'id': 'ann', 'directive': {'do': 'hum'}}");
    assert_doing(world, "ann", "hum");
    advance(world, 9);
    assert_doing(world, "ann", "wait");
}

TEST(a_heavy_option_is_found_behind_many_light_ones)
{
    /* With `top` 1 the draw is certain, so leaving out an option that could win would show. The
     * far pool wins by its quality, though the need is weighed there last. */
    World *world = given(
        "{'config': {'top': 1}, 'needs': [{'id': 'n', 'rise': 0, 'start': 0.8, 'curve': 'linear'}],"
        " 'places': [{'id': 'hut'}, {'id': 'pond', 'tags': ['wet']}, {'id': 'pool', 'tags': "
        "['wet'], 'quality': 3}],"
        " 'links': [['hut', 'pond', 1], ['hut', 'pool', 10]],"
        " 'actions': [{'id': 'hum', 'minutes': 9, 'base': 0.5},"
        "  {'id': 'swim', 'at': 'tag:wet', 'minutes': 9, 'relieves': {'n': 0.2},"
        "   'considerations': [{'input': 'trait.a', 'out': [1, 2]}]}],"
        " 'people': [{'id': 'ann', 'home': 'hut'}]}");
    ck_assert_str_eq(text_at(picked(world), "place"), "pool");
    assert_near(number_at(picked(world), "weight"), 0.8 * 0.6 * 1.5 * 0.75);
}

TEST(when_a_module_vetoes_the_best_a_far_lighter_option_is_taken)
{
    /* A baby may not leave home. */
    World *world = given("{'places': [{'id': 'hut'}, {'id': 'inn'}], 'links': [['hut', 'inn', 1]],"
                         " 'actions': [{'id': 'dance', 'at': 'inn', 'minutes': 9, 'base': 100}, "
                         "{'id': 'coo', 'minutes': 9, 'base': 0.01}],"
                         " 'people': [{'id': 'ann', 'home': 'hut', 'born': 0}]}");
    assert_doing(world, "ann", "coo");
    assert_contains(why_not(world, "ann", "dance"), "too young");
}
