/* Seeking, spawning, limits, and townspeople who use recipes unaided. */
#include "tests/core/modules/recipe/bench.h"

/* `first` seeks with an egg in hand. Each recipe says its name. */
static const char *sought(const char *leads)
{
    World *world = bench(
        "'egg': 1", "{'id': 'cook', 'verb': true}",
        text_of("{'id': 'first', 'module': 'm', 'req': {'start': 1},"
                " 'effects': [{'seek': %s}, {'say': 'none'}]},"
                "{'id': 'ham', 'module': 'm', 'req': {'ham': 1}, 'effects': [{'say': 'ham'}]},"
                "{'id': 'fry', 'module': 'm', 'req': {'cook': 1}, 'effects': [{'say': 'fry'}]},"
                "{'id': 'rich', 'module': 'm', 'if': 'money>0', 'effects': [{'say': 'rich'}]},"
                "{'id': 'egg', 'req': {'egg': 1, 'start': 1}, 'effects': [{'say': 'egg'}]},"
                "{'id': 'any', 'module': 'm', 'effects': [{'say': 'any'}]},"
                "{'id': 'late', 'module': 'm', 'req': {'egg': 1},"
                " 'effects': [{'say': 'early'}, {'wait': 9}, {'say': 'late'}]}",
                leads));
    begin(world, "'egg': 1");
    return told(world, "recipes:say", "text");
}

TEST(a_seek_takes_the_first_eligible_recipe_but_never_itself)
{
    ck_assert_str_eq(sought("['ham', 'any', 'egg']"), "any");
    ck_assert_str_eq(sought("['m']"), "any");
    ck_assert_str_eq(sought("[]"), "egg");
    ck_assert_str_eq(sought("['ham', 'rich']"), "none");
}

TEST(naming_a_recipe_excuses_its_verb)
{
    ck_assert_str_eq(sought("['fry']"), "fry");
}

TEST(a_lead_may_have_a_chance_or_enter_after_the_wait)
{
    ck_assert_str_eq(sought("[{'id': 'any', 'chance': 0}, 'late']"), "early");
    ck_assert_str_eq(sought("[{'id': 'late', 'afterWait': true}]"), "late");
}

TEST(each_lead_rolls_its_own_chance)
{
    World *world = bench("", "",
                         "{'id': 'r', 'req': {'start': 1}, 'effects': [{'seek':"
                         " [{'id': 'a', 'chance': 0.5}, {'id': 'b', 'chance': 0.5}]}]},"
                         "{'id': 'a'}, {'id': 'b'}");
    for (int i = 0; i < 1000; i++)
        begin(world, "");
    ck_assert_double_eq_tol(eval_number(world, "ann", NULL, "completed:a"), 500, 60);
    ck_assert_double_eq_tol(eval_number(world, "ann", NULL, "completed:b"), 250, 55);
}

TEST(a_recipe_that_names_itself_repeats_up_to_its_cap_for_each_person)
{
    World *world = bench("", "",
                         "{'id': 'r', 'req': {'start': 1}, 'maxCompletions': 3,"
                         " 'effects': [{'wait': 1}, {'give': {'egg': 1}}, {'seek': ['r']}]}");
    begin(world, "");
    advance(world, 10);
    assert_json(loose(world, "ann"), "{'egg': 3}");
    assert_contains(refusal(world, "recipes.start", "{'who': 'ann'}"), "as often as it may");
    submit(world, "recipes.start", "{'who': 'bo'}");
}

TEST(an_exhausted_recipe_is_no_near_miss_but_a_failing_condition_is)
{
    World *world = bench("'egg': 1", "",
                         "{'id': 'once', 'req': {'start': 1, 'egg': 1}, 'maxCompletions': 1},"
                         "{'id': 'rich', 'req': {'start': 1, 'egg': 1}, 'if': 'money>5'}");
    begin(world, "'egg': 1");
    const json_t *preview =
        look(world, "recipes.preview", "{'who': 'ann', 'elements': {'egg': 1}}");
    assert_json(at(preview, "nearMisses"),
                "[{'recipe': 'rich', 'preview': {'label': null, 'text': null},"
                "  'lacks': [{'in': 'if', 'why': 'needs the condition money>5'}]}]");
}

TEST(a_replaced_recipe_does_not_complete)
{
    World *world = bench("", "",
                         "{'id': 'r', 'req': {'start': 1},"
                         " 'effects': [{'seek': {'id': 'a', 'afterWait': true}}]}, {'id': 'a'}");
    begin(world, "");
    assert_near(eval_number(world, "ann", NULL, "completed:r"), 0);
    assert_near(eval_number(world, "ann", NULL, "completed:a"), 1);
}

TEST(a_loop_with_no_wait_is_cut_and_its_elements_go_back)
{
    World *world = bench("'egg': 1", "",
                         "{'id': 'a', 'req': {'start': 1}, 'effects': [{'seek': ['b']}]},"
                         "{'id': 'b', 'effects': [{'seek': ['a']}]}");
    begin(world, "'egg': 1");
    ck_assert_uint_eq(json_array_size(at(events_of(world, "runaway"), "0/data/definitions")), 2);
    ck_assert_str_eq(told(world, "recipes:end", "why"), "runaway");
    assert_json(loose(world, "ann"), "{'egg': 1}");
}

TEST(loops_through_spawns_effects_and_tiny_waits_are_cut_too)
{
    static const char *const loops[] = {
        "{'spawn': {'recipe': 'a'}}, {'spawn': {'recipe': 'a'}}",
        "{'then': ['recipe:a', 'recipe:a']}",
        "{'wait': 0.000001}, {'seek': 'a'}",
    };
    for (size_t i = 0; i < sizeof loops / sizeof *loops; i++) {
        World *world =
            bench("", "", text_of("{'id': 'a', 'req': {'start': 1}, 'effects': [%s]}", loops[i]));
        forget_events(world, false);
        begin(world, "");
        advance(world, 0.5);
        ck_assert_uint_eq(count_events(world, "runaway"), 1);
        assert_json(situations(world), "[]");
    }
}

TEST(steps_move_cards_by_aspect_and_mind_their_conditions)
{
    World *world =
        bench("'hen': 2, 'duck': 2",
              "{'id': 'hen', 'aspects': {'fowl': 5}}, {'id': 'duck', 'aspects': {'fowl': 1}}",
              "{'id': 'r', 'req': {'start': 1}, 'effects': [{'eject': {'fowl': 1}},"
              " {'take': {'fowl': 2, 'goat': 1}}, {'give': {'pie': 1}, 'if': 'has:duck'},"
              " {'give': {'gold': 1}, 'if': 'has:hen'}, {'wait': 1},"
              " {'end': 'Fed'}, {'say': 'Never.'}]}");
    assert_json(at(begin(world, "'hen': 2, 'duck': 2"), "elements"), "{'hen': 1, 'pie': 1}");
    assert_json(loose(world, "ann"), "{'duck': 1}");
    advance(world, 1);
    ck_assert_str_eq(told(world, "recipes:ending", "ending"), "Fed");
    assert_said(world, "");
}

TEST(table_and_extant_requirements_look_beyond_the_situation)
{
    World *world = bench("'egg': 3", "",
                         "{'id': 'spare', 'req': {'start': 1}, 'tableReq': {'egg': 2},"
                         " 'extantReq': {'egg': {'min': 3, 'max': 3}}, 'effects': [{'wait': 5}]}");
    assert_contains(refusal(world, "recipes.start", "{'who': 'ann', 'elements': {'egg': 2}}"),
                    "needs at least 2 egg on the table, and has 1");
    begin(world, "'egg': 1");
    begin(world, "");
    submit(world, "give", "{'id': 'ann', 'item': 'egg'}");
    assert_contains(refusal(world, "recipes.start", "{'who': 'ann'}"),
                    "allows at most 3 egg among all their cards, and has 4");
}

TEST(a_spawn_borrows_a_loose_verb_or_else_makes_do_with_a_passing_one)
{
    World *world = bench("'egg': 2, 'brood': 1", "",
                         "{'id': 'r', 'req': {'start': 1}, 'effects': ["
                         " {'spawn': {'recipe': 'sit', 'verb': 'brood', 'elements': {'egg': 1}}},"
                         " {'spawn': {'recipe': 'sit', 'verb': 'brood', 'elements': {'egg': 1}}},"
                         " {'spawn': {'recipe': 'sit'}}]},"
                         "{'id': 'sit', 'req': {'egg': 1}, 'effects': [{'wait': 5}]}");
    begin(world, "'egg': 2");
    ck_assert_uint_eq(json_array_size(situations(world)), 2);
    assert_json(at(situations(world), "1/elements"), "{'brood': 1, 'egg': 1}");
    assert_json(loose(world, "ann"), "{}");
    ck_assert_str_eq(text_at(events_of(world, "recipes:start"), "2/data/parent"), "s:1");
    advance(world, 5);
    assert_json(loose(world, "ann"), "{'brood': 1, 'egg': 2}");
}

static World *pupil_with(const char *inventory)
{
    World *world =
        given("{'places': [{'id': 'hut'}], 'people': [{'id': 'ann', 'home': 'hut', 'inv': {%s}}],"
              " 'actions': [{'id': 'learn', 'minutes': 10, 'base': 1, 'cooldown': 1000,"
              "              'then': ['recipe:lesson']}],"
              " 'items': [{'id': 'coin', 'aspects': {'value': 1}}, {'id': 'atlas', 'aspects':"
              "           {'book': 1, 'damp': 1}}, {'id': 'primer', 'aspects': {'book': 1}}],"
              " 'recipes': {'recipes': [{'id': 'lesson', 'req': {'book': 1, 'damp': 0}, 'effects':"
              "   [{'slot': {'id': 'fee', 'allowed': {'value': 1}}}, {'wait': 60}, {'seek': []},"
              "    {'say': 'No.'}]},"
              "  {'id': 'paid', 'req': {'value': 2}, 'effects': [{'take': {'value': 2}}, {'say': "
              "'Yes.'}]}]}}",
              inventory);
    advance(world, 20);
    return world;
}

TEST(a_townsperson_brings_what_is_needed_and_pays_just_enough)
{
    World *world = pupil_with("'atlas': 1, 'primer': 2, 'coin': 5");
    assert_json(at(situations(world), "0/elements"), "{'coin': 2, 'primer': 1}");
    assert_near(eval_number(world, "ann", NULL, "situations:lesson"), 1);
    assert_near(eval_number(world, "ann", NULL, "situations:paid"), 0);
    assert_near(eval_number(world, "ann", NULL, "aspect:book"), 2);
    assert_near(eval_number(world, "ann", NULL, "equipped:lesson"), 1);
    advance(world, 60);
    assert_said(world, "Yes.");
    assert_json(loose(world, "ann"), "{'atlas': 1, 'coin': 3, 'primer': 2}");
}

TEST(a_townsperson_without_the_means_begins_nothing_or_falls_through)
{
    World *world = pupil_with("'atlas': 1, 'coin': 5");
    ck_assert_uint_eq(count_events(world, "recipes:start"), 0);
    assert_near(eval_number(world, "ann", NULL, "equipped:lesson"), 0);
    world = pupil_with("'primer': 1, 'coin': 1");
    advance(world, 60);
    assert_said(world, "No.");
    assert_json(loose(world, "ann"), "{'coin': 1, 'primer': 1}");
}
