/* Lifetimes, unique cards, xtriggers and decks. */
#include "tests/core/modules/recipe/bench.h"

#define MILK "{'id': 'milk', 'lifetime': 10, 'decayTo': 'curds'}, {'id': 'curds', 'lifetime': 100}"
#define HOLD "{'id': 'hold', 'req': {'start': 1}, 'effects': [{'wait': 50}]}"

TEST(each_card_decays_on_its_own_clock_whoever_holds_it)
{
    World *world = bench("'milk': 2", MILK, "");
    advance(world, 4);
    submit(world, "give", "{'id': 'ann', 'item': 'milk'}");
    submit(world, "transfer", "{'from': 'ann', 'to': 'bo', 'item': 'milk'}");
    advance(world, 6);
    assert_json(loose(world, "ann"), "{'curds': 1, 'milk': 1}");
    assert_json(loose(world, "bo"), "{'curds': 1}");
    assert_json(at(events_of(world, "recipes:decay"), "0/data"),
                "{'who': 'ann', 'item': 'milk', 'count': 1, 'into': 'curds'}");
    assert_near(number_at(look(world, "recipes.cards", "{'who': 'ann'}"), "1/expires"), 14);
    world = restored(world);
    advance(world, 100);
    assert_json(loose(world, "ann"), "{'curds': 1}");
    advance(world, 4);
    assert_json(loose(world, "ann"), "{}");
}

TEST(cards_decay_in_a_situation_before_a_wait_that_ends_with_them)
{
    World *world = bench("", MILK,
                         "{'id': 'r', 'req': {'start': 1}, 'effects': [{'give': {'milk': 1}},"
                         " {'wait': 10}, {'seek': []}]},"
                         "{'id': 'cheese', 'req': {'curds': 1}, 'effects': [{'say': 'Cheese.'}]}");
    begin(world, "");
    advance(world, 10);
    assert_said(world, "Cheese.");
    advance(world, 100);
    assert_json(loose(world, "ann"), "{}");
}

TEST(cards_decay_in_a_pantry)
{
    World *world = given("{'places': [{'id': 'hut', 'inv': {'milk': 2}}], 'items': [" MILK "],"
                         " 'people': [{'id': 'ann', 'home': 'hut'}]}");
    advance(world, 10);
    assert_near(eval_number(world, "ann", NULL, "has:milk"), 0);
    assert_near(eval_number(world, "ann", NULL, "has:curds"), 2);
}

TEST(a_gift_keeps_its_age)
{
    World *world = given("{'places': [{'id': 'hut'}], 'items': [" MILK "], 'bree': {'kinds':"
                         " [{'id': 'gift', 'base': 1, 'turns': 1, 'gives': 'milk'}]}, 'people':"
                         " [{'id': 'ann', 'home': 'hut', 'player': true, 'inv': {'milk': 1}},"
                         "  {'id': 'bo', 'home': 'hut', 'player': true}]}");
    advance(world, 2);
    submit(world, "bree.start", "{'kind': 'gift', 'a': 'ann', 'b': 'bo'}");
    advance(world, 8);
    assert_json(loose(world, "bo"), "{'curds': 1}");
}

TEST(new_item_rules_apply_to_what_is_already_held)
{
    World *world = bench("'milk': 2, 'crown': 3", "", HOLD);
    begin(world, "'milk': 1, 'crown': 1");
    advance(world, 20);
    submit(world, "define", "{'items': [" MILK ", {'id': 'crown', 'unique': true}]}");
    advance(world, 10);
    assert_json(loose(world, "ann"), "{'crown': 1, 'curds': 1}");
    assert_json(at(situations(world), "0/elements"), "{'curds': 1}");
}

TEST(a_card_that_decays_to_itself_too_fast_is_cut)
{
    World *world = bench("'spark': 1", "{'id': 'spark', 'lifetime': 1e-6, 'decayTo': 'spark'}", "");
    forget_events(world, false);
    advance(world, 5);
    ck_assert_uint_eq(count_events(world, "runaway"), 1);
    assert_json(loose(world, "ann"), "{}");
}

TEST(a_new_unique_card_removes_the_older_wherever_it_is)
{
    World *world = bench("'crown': 2", "{'id': 'crown', 'unique': true}",
                         HOLD ", {'id': 'forge', 'req': {'start': 1},"
                              " 'effects': [{'give': {'crown': 5}}, {'wait': 1}]}");
    assert_json(loose(world, "ann"), "{'crown': 1}");
    begin(world, "'crown': 1");
    submit(world, "give", "{'id': 'ann', 'item': 'crown'}");
    assert_json(at(situations(world), "0/elements"), "{}");
    submit(world, "give", "{'id': 'bo', 'item': 'crown'}");
    submit(world, "recipes.start", "{'who': 'ann', 'recipe': 'forge'}");
    assert_json(loose(world, "ann"), "{}");
    advance(world, 50);
    assert_json(loose(world, "ann"), "{'crown': 1}");
    assert_json(loose(world, "bo"), "{'crown': 1}");
}

TEST(a_trigger_changes_each_card_once_and_its_own_aspects_come_first)
{
    World *world = bench(
        "'ice': 2, 'clay': 1, 'oak': 1, 'stone': 1, 'torch': 1",
        "{'id': 'torch', 'aspects': {'heat': 1}}, {'id': 'ice', 'xtriggers': {'heat': 'water'}},"
        "{'id': 'water', 'xtriggers': {'heat': 'steam'}},"
        "{'id': 'clay', 'xtriggers': {'heat': 'brick', 'spin': 'pot'}},"
        "{'id': 'oak', 'aspects': {'wood': 1}}, {'id': 'wood', 'xtriggers': {'heat': 'ash'}},"
        "{'id': 'stone', 'xtriggers': {'frost': 'sand'}}",
        "{'id': 'r', 'req': {'start': 1}, 'effects': [{'trigger': {'spin': 1}}]}");
    begin(world, "'ice': 2, 'clay': 1, 'oak': 1, 'stone': 1, 'torch': 1");
    assert_json(loose(world, "ann"), "{'ash': 1, 'pot': 1, 'stone': 1, 'torch': 1, 'water': 2}");
}

static World *dealing(const char *deck, int count)
{
    return given(
        "{'people': [{'id': 'ann'}, {'id': 'bo'}], 'items': [{'id': 'crown', 'unique': true}],"
        " 'recipes': {'decks': [{'id': 'd', %s}], 'recipes': [{'id': 'r',"
        "  'req': {'start': 1}, 'effects': [{'draw': {'d': %d}}]}]}}",
        deck, count);
}

TEST(a_deck_deals_without_replacement_and_then_gives_its_default)
{
    World *world = dealing("'cards': ['a', 'b', 'a'], 'default': 'z'", 2);
    begin(world, "");
    world = restored(world);
    begin(world, "");
    assert_json(loose(world, "ann"), "{'a': 2, 'b': 1, 'z': 1}");
    submit(world, "recipes.start", "{'who': 'bo'}");
    ck_assert(at(loose(world, "bo"), "a") && !at(loose(world, "bo"), "z"));
}

TEST(a_deck_refills_but_deals_a_unique_card_only_once)
{
    World *world = dealing("'cards': ['a', 'crown', 'b'], 'refill': true", 7);
    begin(world, "");
    assert_json(loose(world, "ann"), "{'a': 3, 'b': 3, 'crown': 1}");
}

TEST(every_card_of_a_deck_is_as_likely_to_come_first)
{
    World *world = dealing("'cards': ['a', 'a', 'a', 'b'], 'refill': true", 1);
    int first_was_b = 0;
    for (int round = 0; round < 200; round++)
        for (int i = 0; i < 4; i++)
            first_was_b += at(begin(world, ""), "elements/b") && i == 0;
    ck_assert(first_was_b > 28 && first_was_b < 72);
}

TEST(the_list_of_cards_comes_in_slices)
{
    World *world = given("{'people': [{'id': 'ann', 'inv': {'awl': 1, 'bell': 1, 'cup': 1}}]}");
    json_t *cards = look(world, "recipes.cards", "{'who': 'ann', 'offset': 1, 'limit': 1}");
    ck_assert_int_eq(json_array_size(cards), 1);
    ck_assert_str_eq(text_at(cards, "0/item"), "bell");
}
