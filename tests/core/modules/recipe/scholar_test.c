/* The bundled story can be played to each of its endings. */
#include "tests/core/modules/recipe/bench.h"

/* Begins a recipe, fills its slot if there is a `card`, and waits until it is over. */
static void play(World *world, const char *recipe, const char *elements, const char *card,
                 int count)
{
    const json_t *situation =
        submit(world, "recipes.start", "{'who': 'isolde', 'recipe': '%s', 'elements': {%s}}",
               recipe, elements);
    if (card)
        submit(world, "recipes.fill",
               "{'situation': '%s', 'slot': '%s', 'item': '%s', 'count': %d}",
               text_at(situation, "id"), text_at(situation, "slots/0/id"), card, count);
    advance(world, number_at(situation, "until") - real(world_now(world)));
}

static void translate(World *world, const char *light)
{
    advance(world, 90);
    play(world, "translate", "'study': 1, 'daybook': 1, 'grammar': 2, 'wits': 1", light, 1);
}

static World *up_to_the_forecast(void)
{
    World *world = given_json(file_json("server/worlds/scholar.json"));
    play(world, "read_letter", "'study': 1, 'letter': 1", NULL, 0);
    play(world, "open_loft", "'walk': 1, 'key': 1", NULL, 0);
    play(world, "ask_around", "'talk': 1, 'daybook': 1", NULL, 0);
    play(world, "lesson", "'study': 1, 'tutor': 1", "penny", 2);
    play(world, "copy_deeds", "'work': 1, 'wits': 1", NULL, 0);
    play(world, "copy_deeds", "'work': 1, 'wits': 1", NULL, 0);
    play(world, "buy_bread", "'talk': 1, 'penny': 1", NULL, 0);
    play(world, "lesson", "'study': 1, 'tutor': 1", "bread", 1);
    play(world, "buy_candle", "'talk': 1, 'penny': 1", NULL, 0);
    translate(world, "candle");
    translate(world, "candle_end");
    play(world, "buy_candle", "'talk': 1, 'penny': 1", NULL, 0);
    translate(world, "candle");
    play(world, "reckon", "'study': 1, 'moon_leaf': 1, 'wind_leaf': 1, 'wall_leaf': 1", NULL, 0);
    return world;
}

TEST(a_warning_with_proof_sets_the_town_to_work)
{
    World *world = up_to_the_forecast();
    play(world, "warn", "'talk': 1, 'forecast': 1", NULL, 0);
    ck_assert_uint_eq(count_events(world, "recipes:ending"), 0);
    play(world, "find_tide_stone", "'walk': 1, 'forecast': 1", NULL, 0);
    play(world, "warn", "'talk': 1, 'forecast': 1", "rubbing", 1);
    ck_assert_str_eq(told(world, "recipes:ending", "ending"), "The Wall Held");
    advance(world, 1440);
    ck_assert_double_ge(eval_number(world, NULL, NULL, "fact:sandbags"), 12);
}

TEST(the_forecast_can_be_sold_or_left_too_long)
{
    World *world = up_to_the_forecast(), *other = restored(world);
    play(world, "sell_forecast", "'work': 1, 'forecast': 1", NULL, 0);
    ck_assert_str_eq(told(world, "recipes:ending", "ending"), "A Dry Room");
    advance(other, 1440);
    play(other, "wade_out", "'walk': 1, 'flood': 1", NULL, 0);
    ck_assert_str_eq(told(other, "recipes:ending", "ending"), "The Fourth Line");
}

TEST(the_baker_and_the_chandler_keep_the_shops_stocked)
{
    World *world = given_json(file_json("server/worlds/scholar.json"));
    const char *notes = health_over(world, 2, FINDING_NOTE);
    ck_assert_msg(!strstr(notes, "recipe"), "%s", notes);
    ck_assert_double_ge(eval_number(world, "tamsin", NULL, "completed:bake_well"), 2);
    ck_assert_double_ge(eval_number(world, "jory", NULL, "completed:dip_candles"), 1);
}
