#include "core/modules/mind/mind.h"
#include "tests/support/test.h"

static World *with_settings(const char *settings)
{
    return given("{'moduleConfig': {'mind': {%s}}, 'places': [{'id': 'inn'}],"
                 " 'mind': {'memories': [{'id': 'saw:fire', 'importance': 8,"
                 "   'shifts': {'courage': -0.1, 'caution': 0.7}}]},"
                 " 'people': [{'id': 'ann'}, {'id': 'bo'}]}",
                 settings);
}

static void remember(World *world, const char *members)
{
    submit(world, "mind.remember", "{'id': 'ann', %s}", members);
}

static json_t *memories(const World *world)
{
    return look(world, "mind.memories", "{'id': 'ann'}");
}

TEST(importance_falls_back_to_the_kind_and_then_the_setting)
{
    World *world = with_settings("");
    remember(world, "'k': 'supper'");
    remember(world, "'k': 'saw:fire'");
    remember(world, "'k': 'saw:fire', 'imp': 2");
    assert_near(number_at(memories(world), "0/imp"), 8);
    assert_near(number_at(memories(world), "1/imp"), 5);
    assert_near(number_at(memories(world), "2/imp"), 2);
    assert_near(eval_number(world, "ann", NULL, "memories:saw:fire"), 2);
    assert_contains(refusal(world, "mind.remember", "{'id': 'ann', 'k': 'x', 'imp': 11}"), "/imp");
}

TEST(a_memory_fades_by_the_hour_and_goes_at_midnight_when_weak)
{
    World *world = with_settings("'memoryDecay': 0.5, 'forgetting': 0.5");
    remember(world, "'k': 'supper', 'imp': 8");
    advance(world, 240);
    assert_near(number_at(memories(world), "0/strength"), 2);
    advance(world, 1199);
    assert_near(eval_number(world, "ann", NULL, "memories"), 1);
    advance(world, 1);
    assert_near(eval_number(world, "ann", NULL, "memories"), 0);
}

TEST(past_the_cap_the_weakest_goes)
{
    World *world = with_settings("'memoryCap': 2, 'memoryDecay': 0.5");
    remember(world, "'k': 'old', 'imp': 10");
    advance(world, 120); /* 2.5 */
    remember(world, "'k': 'small', 'imp': 3");
    remember(world, "'k': 'big', 'imp': 4");
    remember(world, "'k': 'trifle', 'imp': 1");
    assert_json(eval(world, "ann", NULL, "= memories == 2 and memories:small and memories:big"),
                "true");
    submit(world, "define", "{'moduleConfig': {'mind': {'memoryCap': 1}}}");
    assert_json(eval(world, "ann", NULL, "= memories == 1 and memories:big"), "true");
}

TEST(recalling_gives_the_strongest_matches_and_counts_them)
{
    World *world = with_settings("");
    remember(world, "'k': 'a', 'imp': 2, 'about': 'bo'");
    remember(world, "'k': 'b', 'imp': 6, 'about': 'bo', 'place': 'inn', 'text': 'the toast'");
    remember(world, "'k': 'c', 'imp': 9");
    remember(world, "'k': 'd', 'imp': 1");
    assert_json(submit(world, "mind.recall", "{'id': 'ann', 'about': 'bo', 'n': 1}"),
                "[{'k': 'b', 't': 0, 'imp': 6, 'recalls': 1, 'about': 'bo', 'place': 'inn',"
                " 'text': 'the toast', 'strength': 6}]");
    ck_assert_uint_eq(json_array_size(submit(world, "mind.recall", "{'id': 'ann'}")), 3);
    assert_near(
        number_at(submit(world, "mind.recall", "{'id': 'ann', 'place': 'inn'}"), "0/recalls"), 3);
    assert_near(number_at(submit(world, "mind.recall", "{'id': 'ann', 'k': 'd'}"), "0/recalls"), 1);
}

TEST(a_core_memory_shifts_traits_once_and_lasts_outside_the_cap)
{
    World *world = with_settings("'coreChance': 1, 'memoryCap': 2");
    remember(world, "'k': 'saw:fire'");
    remember(world, "'k': 'slight', 'imp': 6.9");
    for (size_t recalls = 1; recalls <= 4; recalls++) {
        submit(world, "mind.recall", "{'id': 'ann'}");
        ck_assert_uint_eq(count_events(world, "mind:changed"), recalls >= 3);
    }
    assert_json(at(events_of(world, "mind:changed"), "0/data"),
                "{'id': 'ann', 'memory': 'saw:fire', 'shifts': {'caution': 0.7, 'courage': -0.1}, "
                "'because': null}");
    assert_near(eval_number(world, "ann", NULL, "trait.courage"), 0.4);
    assert_near(eval_number(world, "ann", NULL, "trait.caution"), 1);
    remember(world, "'k': 'supper'");
    assert_near(eval_number(world, "ann", NULL, "memories"), 3);
    advance(world, 60 * 1440);
    ck_assert_uint_eq(json_array_size(memories(world)), 1);
    assert_near(number_at(memories(world), "0/strength"), 8);
}

TEST(a_memory_is_ripe_once_its_recalls_can_no_longer_be_counted)
{
    World *world = with_settings("'coreChance': 1, 'coreRecalls': 100000");
    remember(world, "'k': 'saw:fire'");
    memories_of(world, person_find(world, sym(world, "ann")))->at[0].recalls = 65533;
    for (size_t changes = 0; changes <= 1; changes++) {
        submit(world, "mind.recall", "{'id': 'ann'}");
        ck_assert_uint_eq(count_events(world, "mind:changed"), changes);
    }
}

TEST(a_third_of_ripe_recalls_make_a_memory_core_up_to_the_cap)
{
    World *world = with_settings("'coreRecalls': 1, 'memoryCap': 900, 'coreCap': 900");
    for (int i = 0; i < 900; i++)
        remember(world, "'k': 'x', 'imp': 7");
    submit(world, "mind.recall", "{'id': 'ann', 'n': 900}");
    ck_assert_double_eq_tol((double)count_events(world, "mind:changed"), 300, 50);
    submit(world, "tune", "{'module': 'mind', 'values': {'coreCap': 400, 'coreChance': 1}}");
    submit(world, "mind.recall", "{'id': 'ann', 'n': 900}");
    ck_assert_uint_eq(count_events(world, "mind:changed"), 400);
}
