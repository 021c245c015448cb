#include "tests/core/modules/ball/playing.h"

/*   attic - hall - cellar      `ann` is the rest of her definition, and `me` is the player.
 *            |  \
 *   (key)  vault  crypt (open)  */
static World *house(int steps, const char *ann)
{
    return given(
        "{'places': [{'id': 'hall'}, {'id': 'attic', 'inv': {'key': 1}}, {'id': 'cellar'},"
        "            {'id': 'vault'}, {'id': 'crypt', 'inv': {'gem': 1}}],"
        " 'links': [['hall', 'cellar', 5], ['hall', 'attic', 5],"
        "           {'from': 'hall', 'to': 'vault', 'minutes': 5, 'locked': 'key'},"
        "           {'from': 'hall', 'to': 'crypt', 'minutes': 5, 'closed': 'open'}],"
        " 'items': [{'id': 'key'}, {'id': 'gem'}, {'id': 'cake'}],"
        " 'knowledge': {'common': ['rich(C) :- has-item(C, Item::gem)'],"
        "               'conflicts': ['lies-in(T, L), missing-from(T, L)']},"
        " 'moduleConfig': {'ball': {'steps': %d}},"
        " 'ball': {'order': ['me', 'ann'], 'masks': [{'id': 'Fox', 'place': 'cellar'}],"
        "  'gadgets': [{'id': 'lever', 'place': 'vault', 'does': {'fact': 'open'}},"
        "   {'id': 'oven', 'place': 'cellar', 'does': {'place': {'item': 'cake', 'at': 'attic'}}},"
        "   {'id': 'book', 'place': 'attic', 'does': {'teach': 'LOGIC: wise(Self)'}}]},"
        " 'people': [{'id': 'me', 'place': 'hall', 'player': true},"
        "            {'id': 'ann', 'place': 'hall', %s}]}",
        steps, ann);
}

#define WANTS(goal) "'desires': [{'goal': '" goal "'}]"
#define KEY_IN_ATTIC "'lies-in(Item::key, Location::attic) :- time-is(Time::0)'"

static void allow_steps(World *world, int steps)
{
    submit(world, "tune", "{'module': 'ball', 'values': {'steps': %d}}", steps);
}

TEST(a_guest_gets_the_key_opens_the_door_and_works_the_gadget)
{
    World *world = house(
        0, WANTS("rich(Self)") ", 'knows': [" KEY_IN_ATTIC ","
                               "'lies-in(Gadget::lever, Location::vault)',"
                               "'me: lies-in(Item::gem, Location::crypt) :- time-is(Time::0)']");
    ck_assert_str_eq(plan_text(world, "ann"), "move attic, take key, move hall, move vault, "
                                              "use lever, move hall, move crypt, take gem");
    json_t *plan = look(world, "ball.plan", "{'who': 'ann'}");
    assert_contains(text_at(plan, "steps/7/because"), "Character::me: lies-in(Item::gem");
    assert_json(at(plan, "desires"),
                "[{'goal': 'rich(Character::ann)', 'weight': 1, 'outlook': 'planned'}]");
    allow_steps(world, 3);
    next_dance(world, "me");
    next_dance(world, "me");
    ck_assert_str_eq(plan_text(world, "ann"), "move crypt, take gem");
    next_dance(world, "me");
    assert_near(eval_number(world, "ann", NULL, "has:gem"), 1);
    ck_assert_str_eq(text_at(look(world, "ball.plan", "{'who': 'ann'}"), "desires/0/outlook"),
                     "met");
}

TEST(a_lie_sends_a_guest_to_the_wrong_room_and_is_found_out_there)
{
    World *world = house(0, WANTS("has-item(Self, Item::key)") ", 'knows': [" KEY_IN_ATTIC "]");
    ck_assert_str_eq(plan_text(world, "ann"), "move attic, take key");
    submit(world, "ball.tell",
           "{'who': 'me', 'to': 'Character::ann', 'statement': "
           "'lies-in(Item::key, Location::cellar)'}");
    allow_steps(world, 1);
    next_dance(world, "me");
    ck_assert_str_eq(room_of(world, "ann"), "cellar");
    assert_facts(ask(world, "ann", "liar(X)"), "liar(Character::me)");
    assert_near(eval_number(world, "ann", "me", "regard"), -0.2);
    ck_assert_str_eq(plan_text(world, "ann"), "move hall, move attic, take key");
}

TEST(a_guest_does_not_know_that_a_thing_was_moved_until_they_look)
{
    World *world = house(0, WANTS("has-item(Self, Item::key)") ", 'knows': [" KEY_IN_ATTIC "]");
    walk(world, "me", "attic");
    submit(world, "ball.take", "{'who': 'me', 'item': 'key'}");
    ck_assert_str_eq(plan_text(world, "ann"), "move attic, take key");
    allow_steps(world, 1);
    next_dance(world, "me");
    ck_assert_str_eq(plan_text(world, "ann"), "move hall, move cellar");
    ck_assert_str_eq(text_at(look(world, "ball.plan", "{'who': 'ann'}"), "purpose"), "search");
}

TEST(a_guest_who_knows_nothing_searches_the_house)
{
    World *world = house(4, WANTS("rich(Self)"));
    for (int i = 0; i < 3; i++)
        next_dance(world, "me");
    assert_near(eval_number(world, "ann", NULL, "has:gem"), 1);
}

TEST(a_false_belief_opens_no_door)
{
    World *world = house(
        0, WANTS("is-in(Self, Location::crypt)") ", 'knows': ["
                                                 "'flag-set(Flag::open) :- time-is(Time::0)']");
    submit(world, "define",
           "{'people': [{'id': 'bo', 'place': 'cellar', 'desires': [{'goal':"
           " 'is-in(Self, Location::crypt)'}], 'knows': ['flag-set(Flag::open)']}],"
           " 'ball': {'order': ['me', 'ann', 'bo']},"
           " 'moduleConfig': {'ball': {'steps': 5, 'explore': false}}}");
    ck_assert_str_eq(plan_text(world, "bo"), "move hall, move crypt");
    next_dance(world, "me");
    ck_assert_str_eq(room_of(world, "bo"), "hall");
    ck_assert_str_eq(room_of(world, "ann"), "hall");
    ck_assert_str_eq(plan_text(world, "bo"), "");
}

TEST(plans_reach_masks_lessons_and_what_a_gadget_leaves_elsewhere)
{
    const char *knows = "'knows': ['lies-in(Mask::Fox, Location::cellar)', 'lies-in(Gadget::oven,"
                        " Location::cellar)', 'lies-in(Gadget::book, Location::attic)']";
    static const char *const cases[][2] = {
        {"wears-mask(Self, Mask::Fox), is-in(Self, Location::hall)",
         "move cellar, wear Fox, move hall"},
        {"wise(Self)", "move attic, use book"},
        {"has-item(Self, Item::cake)", "move cellar, use oven, move hall, move attic, take cake"},
    };
    for (size_t i = 0; i < 3; i++) {
        const char *ann = text_of("%s, 'desires': [{'goal': '%s'}]", knows, cases[i][0]);
        ck_assert_str_eq(plan_text(house(0, ann), "ann"), cases[i][1]);
        ck_assert_str_eq(
            text_at(look(house(9, ann), "ball.plan", "{'who': 'ann'}"), "desires/0/outlook"),
            "met");
    }
}

TEST(the_stronger_desire_is_pursued_and_is_not_undone_for_a_weaker)
{
    const char *ann = "'knows': [" KEY_IN_ATTIC "], 'desires': [{'goal': 'has-item(Self, "
                      "Item::key)'}, {'goal': 'is-in(Self, Location::cellar)', 'weight': 2}]";
    ck_assert_str_eq(plan_text(house(0, ann), "ann"), "move cellar");
    World *world = house(4, ann);
    ck_assert_str_eq(room_of(world, "ann"), "cellar");
    ck_assert_str_eq(text_at(look(world, "ball.plan", "{'who': 'ann'}"), "desires/0/outlook"),
                     "held back");
}

TEST(a_guest_with_nothing_to_do_goes_back_to_the_floor)
{
    World *world = house(2, WANTS("has-item(Self, Item::key)") ", 'knows': [" KEY_IN_ATTIC "]");
    submit(world, "define", "{'ball': {'floor': 'cellar'}}");
    next_dance(world, "me");
    ck_assert_str_eq(room_of(world, "ann"), "cellar");
}
