/* Two games that bring their own talk, with data and expressions in place of code. */
#include "tests/core/modules/exchange/lab.h"

static World *game(const char *name)
{
    return given_json(file_json(text_of("tests/core/modules/exchange/games/%s.json", name)));
}

static json_t *strike(World *world, const char *a, const char *b)
{
    return submit(world, "bree.strike", "{'a': '%s', 'b': '%s'}", a, b);
}

static void set(World *world, const char *person, const char *name, int value)
{
    submit(world, "setVar", "{'id': '%s', 'name': '%s', 'value': %d}", person, name, value);
}

TEST(a_village_natter_leaves_only_what_the_game_says)
{
    World *world = game("village");
    assert_json(at(strike(world, "ann", "bo"), "manners"), "{'ann': 'cheerful', 'bo': 'ornery'}");
    advance(world, 10);
    ck_assert_str_eq(turns_by(world, "step"), "open reply more back bye");
    assert_near(regard(world, "ann", "bo"), 0.1);
    ck_assert_uint_eq(count_events(world, "mind:felt"), 2);
    assert_json(at(last(world, "mind:felt"), "feeling"), "'good_chat'");
}
END_TEST

TEST(a_village_grump_answers_curtly_in_the_rain_and_is_walked_away_from)
{
    World *world = game("village");
    submit(world, "fact", "{'key': 'raining', 'value': true}");
    assert_json(at(strike(world, "ann", "bo"), "turns"), "2");
    advance(world, 10);
    ck_assert_str_eq(turns_by(world, "key"), "wet curt -");
    assert_json(at(last(world, "bree:end"), "left"), "'ann'");
    assert_near(term(world, "ann", NULL, "felt:snubbed"), 1);
    assert_near(regard(world, "ann", "bo"), 0);
    assert_json(at(strike(world, "bo", "ann"), "kind"), "'sorry'");
    advance(world, 10);
    assert_json(at(last(world, "bree:mended"), "id"), "'ann'");
}
END_TEST

TEST(the_village_decides_who_is_near_and_who_hears_a_squabble)
{
    World *world = game("village");
    ck_assert(json_is_null(strike(world, "cy", "dee")));
    set(world, "cy", "spot", 5);
    assert_json(at(strike(world, "cy", "dee"), "topic/id"), "'courting'");
    set(world, "cy", "spot", 2);
    advance(world, 1);
    assert_json(at(last(world, "bree:end"), "why"), "'parted'");
    assert_json(at(strike(world, "dee", "tot"), "kind"), "'coo'");
    play(world, "squabble");
    ck_assert_uint_eq(count_events(world, "bree:witnessed"), 1);
    assert_json(at(last(world, "bree:witnessed"), "id"), "'cy'");
    assert_near(term(world, "bo", NULL, "felt:quarrel"), 1);
}
END_TEST

TEST(village_table_talk_is_of_the_food_and_goes_on_as_people_get_up)
{
    World *world = game("village");
    set(world, "cy", "spot", 1);
    direct(world, "ann", "stew");
    submit(world, "bree.start", "{'kind': 'table', 'a': 'ann', 'b': ['bo', 'cy']}");
    advance(world, 5);
    set(world, "bo", "spot", 3);
    advance(world, 60);
    assert_json(last(world, "bree:parted"), "{'id': 'x:1', 'who': 'bo'}");
    ck_assert_str_eq(turns_by(world, "who"), "ann bo cy ann cy cy");
    ck_assert_str_eq(turns_by(world, "subject"), "stew stew stew stew stew -");
    assert_json(at(last(world, "bree:end"), "end"), "505");
}
END_TEST

TEST(neighbours_on_the_block_talk_side_by_side_and_again_while_they_stay)
{
    World *world = game("block");
    direct(world, "cy", "settle");
    direct(world, "bo", "settle");
    ck_assert_uint_eq(count_events(world, "bree:start"), 0);
    direct(world, "ann", "settle");
    advance(world, 10);
    assert_json(at(last(world, "bree:end"), "outcomes"), "{'ann': 'fine', 'bo': 'fine'}");
    assert_contains(turns_by(world, "key"), "damp damp_yes");
    submit(world, "fact", "{'key': 'sign_up', 'value': true}");
    forget_events(world, true);
    advance(world, 10);
    assert_json(at(last(world, "bree:start"), "why"), "'again'");
    assert_json(at(events_of(world, "bree:turn"), "0/data/text"), "'Seen the new sign?'");
}
END_TEST

TEST(on_the_block_paying_has_a_word_with_whoever_is_serving)
{
    World *world = game("block");
    direct(world, "lin", "work");
    direct(world, "cy", "pay");
    advance(world, 2);
    ck_assert_str_eq(turns_by(world, "who"), "cy lin");
    ck_assert_str_eq(turns_by(world, "key"), "- change");
}
END_TEST

TEST(the_block_quarrels_with_words_and_then_gives_the_cold_shoulder)
{
    World *world = game("block");
    set(world, "bo", "heat", 15);
    tune(world, NULL, "'again': 0");
    assert_json(look(world, "bree.nature", "{'person': 'bo', 'role': 'temper'}"), "1.5");
    assert_json(at(play(world, "chat"), "kind"), "'argue'");
    assert_json(at(events_of(world, "bree:turn"), "0/data/text"),
                "'Your cat was on my sill again, bo.'");
    ck_assert_uint_eq(count_events(world, "bree:escalated"), 1);
    set(world, "bo", "seat", 4);
    advance(world, 1441);
    json_t *snub = NULL;
    submit(world, "bree.grudgeAgainst", "{'a': 'bo', 'b': 'ann', 'by': -1}");
    for (int tries = 0; tries < 50 && !json_is_object(snub); tries++)
        snub = strike(world, "ann", "bo");
    assert_json(at(snub, "kind"), "'avoid'");
    assert_near(term(world, "bo", NULL, "felt:snubbed"), 1);
}
END_TEST
