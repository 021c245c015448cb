#include "tests/core/modules/knowledge/asking.h"

#define IN_PIG "wears-mask(Character::di, Mask::Pig)"
#define IN_FOX "wears-mask(Character::di, Mask::Fox)"
#define DI_WEARS "wears-mask(Character::di, M)"

/* `ann` is the rest of her definition. */
static World *hearing(const char *ann)
{
    return given("{'ball': {'masks': [{'id': 'Pig'}, {'id': 'Fox'}, {'id': 'Owl'}]},"
                 " 'knowledge': {'common': ['snorts(C) :- wears-mask(C, Mask::Pig)'], 'conflicts':"
                 "  ['wears-mask(C: Character, M: Mask), wears-mask(C: Character, N: Mask), M != "
                 "N']},"
                 " 'people': [{'id': 'bo', 'knows': ['LOGIC: " IN_PIG "']},"
                 "            {'id': 'cy', 'knows': ['LOGIC: " IN_FOX "']},"
                 "            {'id': 'di', 'player': true}, {'id': 'ann', %s}]}",
                 ann);
}

static World *told_both(const char *ann)
{
    World *world = hearing(ann);
    tell(world, "bo", "ann", IN_PIG);
    tell(world, "cy", "ann", IN_FOX);
    return world;
}

TEST(the_better_liked_teller_is_believed)
{
    World *world = told_both("'regard': {'bo': 0.6, 'cy': 0.1}");
    assert_facts(ask(world, "ann", DI_WEARS), IN_PIG);
    assert_json(at(ask(world, "ann", "snorts(C)"), "0/provenance"), "['Character::bo']");
    assert_json(at(events_of(world, "knowledge:conflict"), "0/data"),
                "{'id': 'ann', 'kept': 'Character::bo: " IN_PIG
                "', 'dropped': 'Character::cy: " IN_FOX "', 'time': 0, 'because': null}");
    assert_near(eval_number(world, "ann", "cy", "regard"), -0.1);
    assert_near(eval_number(world, "ann", "bo", "regard"), 0.6);
    json_t *liars = ask(world, "ann", "liar(X)");
    assert_facts(liars, "liar(Character::cy)");
    assert_json(at(liars, "0/provenance"), "['GUESS']");
}

TEST(with_the_regard_swapped_the_other_is_and_what_rested_on_the_loser_goes)
{
    World *world = told_both("'regard': {'bo': 0.1, 'cy': 0.6}");
    assert_facts(ask(world, "ann", DI_WEARS), IN_FOX);
    assert_facts(ask(world, "ann", "snorts(C)"), "");
    assert_near(eval_number(world, "ann", "bo", "regard"), -0.1);
}

TEST(on_a_tie_the_newer_goes)
{
    assert_facts(ask(told_both("'regard': {'bo': 0.3, 'cy': 0.3}"), "ann", DI_WEARS), IN_PIG);
}

TEST(what_was_witnessed_beats_both)
{
    World *world = told_both("'regard': {'bo': 1, 'cy': 0.9}");
    teach(world, "ann", "LOGIC: wears-mask(Character::di, Mask::Owl)");
    tell(world, "cy", "ann", IN_FOX);
    assert_facts(ask(world, "ann", DI_WEARS), "wears-mask(Character::di, Mask::Owl)");
    assert_near(eval_number(world, "ann", "bo", "regard"), 0.8);
    assert_near(eval_number(world, "ann", "cy", "regard"), 0.5);
}

TEST(a_guess_loses_even_to_an_enemy_and_blames_nobody)
{
    World *world = hearing("'regard': {'cy': -1}, 'knows': ['GUESS: " IN_PIG "']");
    tell(world, "cy", "ann", IN_FOX);
    assert_facts(ask(world, "ann", DI_WEARS), IN_FOX);
    assert_facts(ask(world, "ann", "liar(X)"), "");
}

TEST(a_statement_is_as_trusted_as_its_weakest_entry)
{
    World *world = hearing("'regard': {'bo': 0.9, 'cy': 0.4, 'di': 0.1},"
                           " 'knows': ['LOGIC, bo, di: " IN_PIG "', 'cy: " IN_FOX "']");
    assert_facts(ask(world, "ann", DI_WEARS), IN_FOX);
    assert_facts(ask(world, "ann", "liar(X)"), "liar(Character::di)");
}

TEST(what_has_other_grounds_outlives_the_loser)
{
    World *world = told_both("'regard': {'cy': 0.6}, 'knows': ['GUESS: snorts(Character::di)']");
    assert_json(at(ask(world, "ann", "snorts(C)"), "0/provenance"), "['GUESS']");
}

TEST(a_conflict_is_found_through_rules_and_may_cost_a_rule)
{
    World *world = hearing("'regard': {'bo': 0.5, 'cy': 0.2}, 'knows': ['LOGIC: "
                           "sly(Character::di)', 'cy: wears-mask(C, Mask::Fox) :- sly(C)']");
    tell(world, "bo", "ann", IN_PIG);
    assert_contains(text_at(events_of(world, "knowledge:conflict"), "0/data/dropped"), ":- sly(C)");
    assert_facts(ask(world, "ann", "sly(C)"), "sly(Character::di)");
}

TEST(conflicts_are_settled_for_each_time)
{
    World *world = hearing("'regard': {'bo': 0.5}, 'knows': ['bo: " IN_PIG " :- time-is(Time::2)',"
                           " 'cy: " IN_FOX " :- time-is(Time::3)']");
    ck_assert_int_eq(count_events(world, "knowledge:conflict"), 0);
    teach(world, "ann", "cy: " IN_FOX " :- time-is(Time::2)");
    assert_facts(ask_at(world, "ann", DI_WEARS, 2), IN_PIG);
    assert_facts(ask_at(world, "ann", DI_WEARS, 3), IN_FOX);
    teach(world, "ann", "LOGIC: wears-mask(Character::di, Mask::Owl)");
    ck_assert_int_eq(count_events(world, "knowledge:conflict"), 3);
}

TEST(a_mask_is_trusted_as_its_believed_wearer_or_else_as_itself)
{
    const char *ann = "'regard': {'bo': 0.8, 'cy': 0.4}, 'maskRegard': {'Owl': 0.3}, 'knows': [%s"
                      " 'OWL: " IN_PIG "', 'cy: " IN_FOX "']";
    World *world = hearing(text_of(ann, ""));
    assert_facts(ask(world, "ann", DI_WEARS), IN_FOX);
    assert_facts(ask(world, "ann", "liar(X)"), "liar(Mask::Owl)");
    assert_near(number_at(state_of(world), "mod/knowledge/maskRegard/ann/Owl"), 0.1);

    world = hearing(text_of(ann, "'wears-mask(Character::bo, Mask::Owl) :- time-is(Time::1)',"));
    assert_facts(ask(world, "ann", DI_WEARS), IN_PIG);
    teach(world, "ann", "LOGIC: " IN_FOX);
    assert_near(eval_number(world, "ann", "bo", "regard"), 0.6);
}

TEST(a_trust_expression_bends_belief_toward_a_desire)
{
    World *world = told_both("'regard': {'bo': 0.6, 'cy': 0.3}, 'trust': '= x + 0.2 * data.desire',"
                             " 'desires': [{'goal': 'wears-mask(C, Mask::Fox)', 'weight': 2}]");
    assert_facts(ask(restored(world), "ann", DI_WEARS), IN_FOX);
    assert_near(number_at(look(world, "knowledge.statements", "{'who': 'ann'}"), "1/trust"), 0.7);
}

TEST(one_person_may_give_up_what_is_common)
{
    World *world = given("{'knowledge': {'common': ['GUESS: flat'], 'conflicts': ['flat, round']},"
                         " 'people': [{'id': 'ann'}, {'id': 'bo'}]}");
    assert_facts(ask(world, "ann", "flat"), "flat");
    teach(world, "ann", "LOGIC: round");
    assert_facts(ask(restored(world), "ann", "flat"), "");
    assert_facts(ask(world, "bo", "flat"), "flat");
}

TEST(only_a_player_can_say_what_they_do_not_know)
{
    World *world = hearing("'knows': ['GUESS: hunch', 'sign :- hunch', 'LOGIC: seen', "
                           "'sure :- seen']");
    const char *unsayable[] = {"hunch", "sign", "unheard", "GUESS: seen", "seen :- hunch"};
    for (size_t i = 0; i < 5; i++)
        assert_contains(refusal(world, "knowledge.tell",
                                "{'from': 'ann', 'to': 'bo', 'statement': '%s'}", unsayable[i]),
                        "only a player can lie");
    tell(world, "ann", "bo", "sure");
    tell(world, "di", "bo", "LOGIC: unheard");
    assert_json(at(ask(world, "bo", "sure"), "0/provenance"), "['Character::ann']");
    assert_json(at(ask(world, "bo", "unheard"), "0/provenance"), "['Character::di']");
}

static World *inn(const char *people)
{
    return given("{'places': [{'id': 'inn'}], 'actions': [{'id': 'sit', 'minutes': 30, 'base': 1}],"
                 " 'knowledge': {'conflicts': ['dry, wet']}, 'people': [%s]}",
                 people);
}

TEST(people_share_at_meetings_with_those_they_like_and_a_guess_never_spreads)
{
    World *world = inn("{'id': 'ann', 'home': 'inn', 'regard': {'bo': 0.9, 'cy': -0.9},"
                       " 'withholds': ['owes(X)'], 'knows': ['LOGIC: flood', 'GUESS: hunch',"
                       "   'sign :- hunch', 'LOGIC: owes(Sum::ten)']},"
                       "{'id': 'bo', 'home': 'inn', 'regard': {'cy': -0.9}},"
                       "{'id': 'cy', 'home': 'inn'}");
    advance(world, 180);
    assert_json(at(ask(world, "bo", "flood"), "0/provenance"), "['Character::ann']");
    assert_facts(ask(world, "bo", "hunch"), "");
    assert_facts(ask(world, "bo", "sign"), "");
    assert_facts(ask(world, "bo", "owes(X)"), "");
    assert_facts(ask(world, "cy", "flood"), "");
}

TEST(what_was_turned_down_is_not_pressed_again)
{
    World *world = inn("{'id': 'ann', 'home': 'inn', 'regard': {'bo': 0.9}, 'knows': ['wet']},"
                       "{'id': 'bo', 'home': 'inn', 'regard': {'ann': -0.5}, 'knows': ['dry']}");
    advance(world, 300);
    ck_assert_int_eq(count_events(world, "knowledge:conflict"), 1);
}
