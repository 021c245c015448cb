/* Beginning, filling, waiting and ending. */
#include "tests/core/modules/recipe/bench.h"

static World *tutoring(void)
{
    return bench(
        "'study': 1, 'tutor': 1, 'coin': 3, 'article': 1",
        "{'id': 'coin', 'aspects': {'value': 1}}",
        "{'id': 'lesson', 'req': {'study': 1, 'tutor': 1, 'article': 0, 'start': 1},"
        " 'preview': {'label': 'Greek', 'text': 'Pay up.'},"
        " 'effects': [{'slot': {'id': 'fee', 'label': 'Fee', 'allowed': {'value': 1}}},"
        "             {'wait': 60}, {'seek': ['paid']}, {'say': 'No.'}]},"
        "{'id': 'paid', 'req': {'value': 2},"
        " 'effects': [{'take': {'value': 2}}, {'then': ['var.greek+=4']}, {'say': 'Alpha.'}]}");
}

TEST(starting_gives_the_situation_and_takes_its_elements)
{
    World *world = tutoring();
    advance(world, 5);
    assert_json(begin(world, "'study': 1, 'tutor': 1"),
                "{'id': 's:1', 'who': 'ann', 'recipe': 'lesson', 'label': 'Greek',"
                " 'elements': {'study': 1, 'tutor': 1},"
                " 'slots': [{'id': 'fee', 'label': 'Fee', 'allowed': {'value': 1}, 'holds': {},"
                "            'fits': ['coin']}], 'since': 5, 'until': 65, 'said': []}");
    assert_json(loose(world, "ann"), "{'article': 1, 'coin': 3}");
}

TEST(a_filled_slot_leads_to_the_other_recipe_when_the_wait_ends)
{
    World *world = tutoring();
    begin(world, "'study': 1, 'tutor': 1");
    submit(world, "recipes.fill",
           "{'situation': 's:1', 'slot': 'fee', 'item': 'coin', 'count': 2}");
    submit(world, "recipes.fill", "{'situation': 's:1', 'slot': 'fee', 'item': 'coin'}");
    advance(world, 59.9);
    assert_said(world, "");
    world = restored(world);
    advance(world, 0.1);
    assert_said(world, "Alpha.");
    assert_json(at(events_of(world, "recipes:seek"), "0/data"),
                "{'id': 's:1', 'who': 'ann', 'from': 'lesson', 'to': 'paid'}");
    assert_json(at(events_of(world, "recipes:end"), "0/data"),
                "{'id': 's:1', 'who': 'ann', 'recipe': 'paid', 'why': 'done',"
                " 'elements': {'coin': 1, 'study': 1, 'tutor': 1}}");
    assert_json(loose(world, "ann"), "{'article': 1, 'coin': 1, 'study': 1, 'tutor': 1}");
    assert_near(eval_number(world, "ann", NULL, "var.greek"), 4);
}

TEST(a_seek_that_finds_nothing_falls_through_and_open_slots_close)
{
    World *world = tutoring();
    begin(world, "'study': 1, 'tutor': 1");
    submit(world, "recipes.fill", "{'situation': 's:1', 'slot': 'fee', 'item': 'coin'}");
    advance(world, 60);
    assert_said(world, "No.");
    ck_assert_str_eq(told(world, "recipes:slot", "change"), "opened filled closed");
    assert_json(situations(world), "[]");
    assert_near(number_at(loose(world, "ann"), "coin"), 3);
}

TEST(a_refused_start_says_which_requirement_fails)
{
    World *world = tutoring();
    const char *args = "{'who': 'ann', 'elements': {%s}%s}";
    assert_contains(refusal(world, "recipes.start", args, "'study': 1", ""),
                    "\"lesson\" needs at least 1 tutor, and has 0");
    assert_contains(refusal(world, "recipes.start", args, "'coin': 1", ""), "1 study");
    assert_contains(refusal(world, "recipes.start", args, "'study': 1, 'tutor': 1, 'article': 1",
                            ", 'recipe': 'lesson'"),
                    "allows no article, and has 1");
    assert_contains(refusal(world, "recipes.start", args, "'coin': 2", ", 'recipe': 'paid'"),
                    "/recipe: \"paid\" can only be sought");
    assert_contains(refusal(world, "recipes.start", args, "'coin': 4", ""),
                    "/elements/coin: ann has 3 coin to hand, not 4");
    assert_contains(refusal(world, "recipes.start", args, "'stduy': 1", ""), "mean \"study\"");
    submit(world, "away", "{'id': 'ann', 'until': 100}");
    assert_contains(refusal(world, "recipes.start", args, "'study': 1, 'tutor': 1", ""), "is away");
}

TEST(a_slot_takes_any_one_allowed_aspect_and_no_forbidden_one)
{
    World *world =
        bench("'gem': 3, 'paste': 1, 'loot': 1, 'bread': 1",
              "{'id': 'gem', 'aspects': {'value': 2}}, {'id': 'paste', 'aspects': {'value': 1}},"
              "{'id': 'loot', 'aspects': {'value': 9, 'stolen': 1}}",
              "{'id': 'r', 'req': {'start': 1}, 'effects': [{'slot': {'id': 'fee', 'max': 2,"
              "  'allowed': {'value': 2, 'bread': 1}, 'forbidden': {'stolen': 5}}},"
              " {'wait': 1}, {'finishslot': 'fee'}, {'wait': 1}]}");
    assert_json(at(begin(world, ""), "slots/0/fits"), "['bread', 'gem']");
    const char *args = "{'situation': '%s', 'slot': '%s', 'item': '%s', 'count': %d}";
    assert_contains(refusal(world, "recipes.fill", args, "s:1", "fee", "paste", 1),
                    "at least 1 bread or 2 value");
    assert_contains(refusal(world, "recipes.fill", args, "s:1", "fee", "loot", 1),
                    "forbids stolen");
    assert_contains(refusal(world, "recipes.fill", args, "s:1", "fe", "gem", 1), "mean \"fee\"");
    assert_contains(refusal(world, "recipes.fill", args, "s:2", "fee", "gem", 1), "never begun");
    assert_contains(refusal(world, "recipes.fill", args, "s:0", "fee", "gem", 1), "never begun");
    assert_contains(refusal(world, "recipes.fill", args, "one", "fee", "gem", 1), "such as");
    submit(world, "recipes.fill", args, "s:1", "fee", "bread", 1);
    assert_contains(refusal(world, "recipes.fill", args, "s:1", "fee", "gem", 2),
                    "room for 1 more");
    advance(world, 1);
    assert_contains(refusal(world, "recipes.fill", args, "s:1", "fee", "gem", 1), "no slot open");
    advance(world, 1);
    assert_contains(refusal(world, "recipes.fill", args, "s:1", "fee", "gem", 1), "has ended");
}

static World *furnace(void)
{
    return bench("'log': 3", "",
                 "{'id': 'r', 'req': {'start': 1}, 'effects': [{'slot': {'id': 'fire',"
                 "  'allowed': {'log': 1}, 'consumes': true, 'greedy': true}}, {'wait': 10},"
                 " {'eject': {'log': 1}}, {'seek': 'hot'}]},"
                 "{'id': 'hot', 'req': {'log': 1}, 'effects': [{'say': 'Hot.'}, {'wait': 10}]}");
}

TEST(a_consumed_card_counts_for_the_seek_and_is_then_gone)
{
    World *world = furnace();
    assert_json(at(begin(world, ""), "elements"), "{'log': 1}");
    advance(world, 10);
    assert_said(world, "Hot.");
    assert_json(at(situations(world), "0/elements"), "{}");
    advance(world, 10);
    assert_json(loose(world, "ann"), "{'log': 2}");
}

TEST(cancelling_gives_everything_back_and_runs_no_more_steps)
{
    World *world = furnace();
    begin(world, "");
    assert_json(at(submit(world, "recipes.cancel", "{'situation': 's:1'}"), "until"), "null");
    advance(world, 30);
    assert_said(world, "");
    assert_json(loose(world, "ann"), "{'log': 3}");
    ck_assert_str_eq(told(world, "recipes:end", "why"), "cancelled");
    assert_near(eval_number(world, "ann", NULL, "completed:r"), 0);
}

TEST(a_greedy_slot_takes_a_card_that_came_during_the_wait)
{
    World *world = furnace();
    submit(world, "recipes.start", "{'who': 'bo'}");
    submit(world, "give", "{'id': 'bo', 'item': 'log'}");
    advance(world, 10);
    assert_said(world, "Hot.");
}

TEST(a_situation_that_never_waits_answers_as_it_ended)
{
    World *world = bench("", "",
                         "{'id': 'r', 'req': {'start': 1}, 'effects': [{'give': {'egg': 2}},"
                         " {'wait': 0}, {'say': 'Two.'}]}");
    assert_json(begin(world, ""),
                "{'id': 's:1', 'who': 'ann', 'recipe': 'r', 'label': null, 'elements': {'egg': 2},"
                " 'slots': [], 'since': null, 'until': null, 'said': ['Two.']}");
}

TEST(a_departure_ends_their_situations)
{
    World *world = tutoring();
    begin(world, "'study': 1, 'tutor': 1");
    submit(world, "remove", "{'id': 'ann'}");
    advance(world, 100);
    ck_assert_str_eq(told(world, "recipes:end", "why"), "gone");
    assert_said(world, "");
    assert_json(look(world, "recipes.situations", "{'who': 'ann'}"), "[]");
}

TEST(situations_are_capped_for_each_person_and_listed_oldest_first)
{
    World *world = bench("", "", "{'id': 'r', 'req': {'start': 1}, 'effects': [{'wait': 5}]}");
    submit(world, "recipes.start", "{'who': 'bo'}");
    for (int i = 0; i < 64; i++)
        begin(world, "");
    assert_contains(refusal(world, "recipes.start", "{'who': 'ann'}"), "at most 64");
    ck_assert_str_eq(text_at(situations(world), "0/who"), "bo");
    ck_assert_uint_eq(json_array_size(look(world, "recipes.situations", "{'who': 'bo'}")), 1);
    const json_t *page = look(world, "recipes.situations", "{'after': 's:9', 'limit': 2}");
    ck_assert_uint_eq(json_array_size(page), 2);
    ck_assert_str_eq(text_at(page, "1/id"), "s:11");
}

TEST(a_recipe_that_is_redefined_goes_on_from_the_same_step)
{
    World *world = tutoring();
    begin(world, "'study': 1, 'tutor': 1");
    submit(world, "define",
           "{'recipes': {'recipes': [{'id': 'lesson', 'effects': [{'say': 'A.'},"
           " {'say': 'B.'}, {'say': 'C.'}]}]}}");
    submit(world, "recipes.fill", "{'situation': 's:1', 'slot': 'fee', 'item': 'coin'}");
    advance(world, 60);
    assert_said(world, "C.");
}

TEST(a_preview_lists_candidates_and_what_near_misses_lack)
{
    World *world = tutoring();
    const char *args = "{'who': 'ann', 'elements': {%s}}";
    assert_json(look(world, "recipes.preview", args, "'study': 1, 'tutor': 1, 'coin': 2"),
                "{'aspects': {'coin': 2, 'study': 1, 'tutor': 1, 'value': 2}, 'candidates':"
                " [{'recipe': 'lesson', 'preview': {'label': 'Greek', 'text': 'Pay up.'}}],"
                " 'nearMisses': []}");
    assert_json(
        at(look(world, "recipes.preview", args, "'study': 1, 'article': 1"), "nearMisses/0/lacks"),
        "[{'in': 'req', 'aspect': 'article', 'max': 0, 'has': 1,"
        "  'why': 'allows no article, and has 1'},"
        " {'in': 'req', 'aspect': 'tutor', 'min': 1, 'has': 0,"
        "  'why': 'needs at least 1 tutor, and has 0'}]");
}

TEST(a_start_that_depends_on_chance_agrees_with_its_preview)
{
    World *world =
        bench("", "", "{'id': 'r', 'req': {'start': 1}, 'if': ['chance:0.8', 'chance:0.6']}");
    int begun = 0;
    for (int i = 0; i < 40; i++, advance(world, 1)) {
        bool offered = at(look(world, "recipes.preview", "{'who': 'ann'}"), "candidates/0");
        if (offered)
            begin(world, "");
        else
            assert_contains(refusal(world, "recipes.start", "{'who': 'ann'}"), "condition chance");
        begun += offered;
    }
    ck_assert(begun > 8 && begun < 32);
}
