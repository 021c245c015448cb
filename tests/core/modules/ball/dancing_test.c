#include "tests/core/modules/ball/playing.h"

/* `ann` and `bo` are the rest of their definitions. */
static World *ball(const char *ann, const char *bo)
{
    return given(
        "{'places': [{'id': 'hall', 'inv': {'key': 1}}, {'id': 'yard'}, {'id': 'vault'},"
        "            {'id': 'crypt'}],"
        " 'links': [['hall', 'yard', 5], {'from': 'hall', 'to': 'vault', 'minutes': 5, 'locked':"
        "           'key'}, {'from': 'hall', 'to': 'crypt', 'minutes': 5, 'closed': 'open'}],"
        " 'items': [{'id': 'key'}, {'id': 'fan'}, {'id': 'pin'}],"
        " 'actions': [{'id': 'roam', 'at': 'yard', 'minutes': 5, 'base': 1}],"
        " 'knowledge': {'conflicts': ['wears-mask(C, M), wears-mask(C, N), M != N',"
        "                             'lies-in(T, L), missing-from(T, L)']},"
        " 'moduleConfig': {'ball': {'explore': false, 'questions': 2, 'recall': 3}},"
        " 'ball': {'order': ['me', 'ann', 'bo'], 'minutes': 10,"
        "  'masks': [{'id': 'Pig'}, {'id': 'Fox'}, {'id': 'Owl', 'place': 'yard'}],"
        "  'gadgets': [{'id': 'organ', 'place': 'hall', 'once': true, 'text': 'Boom.',"
        "    'needs': {'fact': 'wind', 'var': 'taught', 'item': 'key'}, 'then': 'take:key',"
        "    'does': {'fact': 'open', 'var': 'deaf', 'give': 'pin', 'teach': 'LOGIC: loud(Self)',"
        "             'place': {'item': 'fan', 'at': 'yard'}}}]},"
        " 'people': [{'id': 'me', 'place': 'hall', 'player': true},"
        "            {'id': 'ann', 'place': 'hall', %s}, {'id': 'bo', 'place': 'hall', %s}]}",
        ann, bo);
}

#define PLAIN "'data': null"
#define WANTS(item) "'desires': [{'goal': 'has-item(Self, Item::" item ")'}]"

static double dance(const World *world)
{
    return eval_number(world, NULL, NULL, "dance");
}

TEST(the_next_dance_begins_at_the_later_of_its_end_and_the_last_done)
{
    World *world = ball(PLAIN, "'player': true");
    submit(world, "ball.done", "{'who': 'me'}");
    submit(world, "ball.done", "{'who': 'bo'}");
    assert_contains(refusal(world, "ball.take", "{'who': 'me', 'item': 'key'}"), "must wait");
    advance(world, 9);
    assert_near(dance(world), 1);
    advance(world, 1);
    assert_near(dance(world), 2);
    submit(world, "ball.done", "{'who': 'me'}");
    advance(world, 35);
    assert_near(dance(world), 2);
    submit(world, "ball.done", "{'who': 'bo'}");
    assert_json(at(events_of(world, "ball:dance"), "-1/data"), "{'dance': 3, 'ends': 55}");
}

TEST(the_ball_does_not_wait_for_a_player_who_has_gone)
{
    World *world = ball(PLAIN, PLAIN);
    advance(world, 15);
    submit(world, "away", "{'id': 'me', 'until': 1000}");
    assert_near(dance(world), 2);
    ck_assert_str_eq(health_over(world, 0.1, FINDING_BROKEN), "");
}

TEST(guests_make_none_of_the_towns_choices_and_with_no_order_there_are_no_dances)
{
    World *world = ball(PLAIN, PLAIN);
    advance(world, 100);
    ck_assert_int_eq(count_events(world, "set-out"), 0);
    submit(world, "define", "{'ball': {'order': []}}");
    advance(world, 100);
    ck_assert_str_eq(room_of(world, "ann"), "yard");
    assert_near(dance(world), 1);
    assert_contains(refusal(world, "ball.move", "{'who': 'me', 'to': 'yard'}"), "not in the ball");
    submit(world, "ball.wear", "{'who': 'me', 'mask': 'Pig'}");
    tell(world, "me", "ann", "oink");
    assert_json(at(ask(world, "ann", "oink"), "0/provenance"), "['Mask::Pig']");
}

TEST(nobody_passes_a_locked_or_closed_link)
{
    World *world = ball(PLAIN, PLAIN);
    assert_contains(refusal(world, "ball.move", "{'who': 'me', 'to': 'vault'}"), "needs key");
    assert_contains(refusal(world, "ball.move", "{'who': 'ann', 'to': 'yard'}"), "not a player");
    submit(world, "ball.take", "{'who': 'me', 'item': 'key'}");
    assert_contains(refusal(world, "ball.move", "{'who': 'me', 'to': 'crypt'}"), "closed");
    walk(world, "me", "vault");
    assert_contains(refusal(world, "ball.move", "{'who': 'me', 'to': 'yard'}"), "no link");
    walk(world, "me", "hall");
    submit(world, "ball.drop", "{'who': 'me', 'item': 'key'}");
    assert_contains(refusal(world, "ball.move", "{'who': 'me', 'to': 'vault'}"), "locked");
    submit(world, "fact", "{'key': 'open', 'value': true}");
    walk(world, "me", "crypt");
    ck_assert_int_eq(world_now(world), 0);
}

TEST(a_gadget_has_three_kinds_of_condition_and_five_of_effect)
{
    World *world = ball(PLAIN, PLAIN);
    const char *use = "{'who': 'me', 'gadget': 'organ'}";
    assert_contains(refusal(world, "ball.use", "%s", use), "needs Item::key");
    submit(world, "ball.take", "{'who': 'me', 'item': 'key'}");
    assert_contains(refusal(world, "ball.use", "%s", use), "needs Flag::wind");
    submit(world, "fact", "{'key': 'wind', 'value': true}");
    assert_contains(refusal(world, "ball.use", "%s", use), "needs Flag::taught");
    submit(world, "setVar", "{'id': 'me', 'name': 'taught', 'value': true}");
    assert_json(submit(world, "ball.use", "%s", use), "'Boom.'");
    assert_near(eval_number(world, "me", NULL, "= fact:open and var.deaf and used:organ == 1"), 1);
    assert_json(at(scene(world, "me"), "you/items"), "['pin']");
    assert_facts(ask(world, "me", "loud(X)"), "loud(Character::me)");
    assert_facts(ask(world, "ann", "loud(X)"), "");
    assert_facts(ask(world, "ann", "used(X, G), flag-set(F)"),
                 "used(Character::me, Gadget::organ), flag-set(Flag::open)");
    assert_contains(refusal(world, "ball.use", "%s", use), "is not here");
    walk(world, "me", "yard");
    assert_json(at(scene(world, "me"), "room/items"), "['fan']");
}

TEST(guests_witness_only_their_room_and_others_as_they_appear)
{
    World *world = ball("'mask': 'Pig'", PLAIN);
    walk(world, "me", "yard");
    submit(world, "ball.wear", "{'who': 'me', 'mask': 'Owl'}");
    walk(world, "me", "hall");
    submit(world, "ball.take", "{'who': 'me', 'item': 'key'}");
    json_t *holder = ask(world, "bo", "has-item(X, Item::key)");
    assert_facts(holder, "has-item(Mask::Owl, Item::key)");
    assert_json(at(holder, "0/provenance"), "['LOGIC']");
    assert_facts(ask(world, "bo", "wears-mask(C, M)"), "");
    assert_facts(ask(world, "bo", "lies-in(Item::key, L)"), "");
    assert_json(at(scene(world, "me"), "room/guests"),
                "[{'as': 'Character::bo', 'opinion': 0},"
                " {'as': 'Mask::Pig', 'believed': null, 'opinion': 0}]");
    assert_contains(refusal(world, "ball.invite", "{'who': 'me', 'with': 'Character::ann'}"),
                    "nobody here appears as");

    assert_contains(refusal(world, "ball.wear", "{'who': 'me', 'mask': 'Pig'}"), "not lying here");
    submit(world, "ball.wear", "{'who': 'me', 'mask': 'Fox'}");
    assert_facts(ask(world, "bo", "wears-mask(C, M)"), "wears-mask(Character::me, Mask::Fox)");
    assert_json(at(scene(world, "me"), "room/masks"), "['Owl']");
    ck_assert_int_eq(count_events(world, "knowledge:conflict"), 0);
}

TEST(old_sights_are_forgotten)
{
    World *world = ball(PLAIN, PLAIN);
    for (int i = 0; i < 4; i++)
        next_dance(world, "me");
    assert_facts(ask_at(world, "bo", "is-in(Character::me, L)", 1), "");
    ck_assert_int_eq(json_array_size(ask_at(world, "bo", "is-in(Character::me, L)", 2)), 1);
}

TEST(guests_pair_off_only_if_both_wish)
{
    ck_assert_str_eq(text_at(scene(ball(PLAIN, "'mask': 'Fox'"), "ann"), "partner"), "Mask::Fox");
    World *world = ball("'regard': {'bo': 0.9}", "'regard': {'ann': -0.1}");
    ck_assert_int_eq(count_events(world, "ball:paired"), 0);
}

TEST(partners_share_and_give_by_their_opinion_of_each_other)
{
    const char *ann = "'regard': {'bo': %g}, 'inv': {'fan': 1}, 'knows': ['LOGIC: news']";
    World *cool = ball(text_of(ann, 0.0), WANTS("fan")),
          *warm = ball(text_of(ann, 0.2), WANTS("fan")),
          *fond = ball(text_of(ann, 0.5), WANTS("fan"));
    assert_facts(ask(cool, "bo", "news"), "");
    assert_facts(ask(warm, "bo", "news"), "news");
    assert_near(eval_number(warm, "bo", NULL, "has:fan"), 0);
    assert_near(eval_number(fond, "bo", NULL, "has:fan"), 1);
    assert_near(eval_number(fond, "bo", "ann", "regard"), 0.1 + 0.4);
}

TEST(partners_swap_what_each_wants_and_keep_what_they_need)
{
    World *world = ball("'inv': {'fan': 1}, " WANTS("pin"), "'inv': {'pin': 1}, " WANTS("fan"));
    assert_json(at(scene(world, "ann"), "you/items"), "['pin']");
    world = ball("'regard': {'bo': 1}, 'inv': {'fan': 1}, " WANTS("fan"), WANTS("fan"));
    assert_json(at(scene(world, "ann"), "you/items"), "['fan']");
}

TEST(a_player_trades_what_is_wanted)
{
    World *world = ball("'regard': {'bo': -1}, 'inv': {'pin': 1, 'fan': 1}, 'desires': [{'goal':"
                        " 'is-in(Self, Location::hall)', 'weight': 2},"
                        " {'goal': 'is-in(Self, Location::vault)'}]",
                        PLAIN);
    const char *trade = "{'who': 'me', 'with': 'Character::ann', %s}";
    assert_json(submit(world, "ball.trade", trade, "'take': 'pin'"), "false");
    assert_contains(refusal(world, "ball.trade", trade, "'give': 'key'"), "hold no key");
    submit(world, "ball.take", "{'who': 'me', 'item': 'key'}");
    assert_json(submit(world, "ball.trade", trade, "'give': 'key', 'take': 'pin'"), "true");
    submit(world, "relations.adjust", "{'a': 'ann', 'b': 'me', 'by': 0.1}");
    assert_json(submit(world, "ball.trade", trade, "'take': 'fan'"), "true");
    assert_json(submit(world, "ball.trade", trade, "'take': 'key'"), "false");
    assert_json(at(scene(world, "me"), "you/items"), "['fan', 'pin']");
}

TEST(a_player_dances_by_invitation_and_asks_only_so_much)
{
    World *world = ball("'mask': 'Pig', 'regard': {'me': 0.3}, 'knows': ['a(T::x)', 'b(T::y)']",
                        "'regard': {'me': -0.5, 'ann': -0.5}, 'knows': ['c(T::x)']");
    const char *question = "{'who': 'me', 'to': '%s', 'about': 'T::x'}";
    assert_json(submit(world, "ball.ask", question, "Character::bo"), "0");
    assert_json(submit(world, "ball.ask", question, "Mask::Pig"), "1");
    assert_contains(refusal(world, "ball.ask", question, "Mask::Pig"), "no questions left");
    assert_facts(ask(world, "me", "b(X)"), "");
    assert_json(submit(world, "ball.invite", "{'who': 'me', 'with': 'Mask::Pig'}"), "true");
    assert_json(submit(world, "ball.invite", "{'who': 'me', 'with': 'Character::bo'}"), "false");
    next_dance(world, "me");
    ck_assert_str_eq(text_at(scene(world, "me"), "partner"), "Mask::Pig");
    assert_json(at(ask(world, "me", "b(X)"), "0/provenance"), "['Mask::Pig']");
    next_dance(world, "me");
    assert_json(at(scene(world, "me"), "partner"), "null");
}

TEST(two_players_dance_if_each_invites_the_other)
{
    World *world = ball("'regard': {'bo': -1}", "'player': true");
    assert_json(submit(world, "ball.invite", "{'who': 'me', 'with': 'Character::bo'}"), "false");
    assert_json(submit(world, "ball.invite", "{'who': 'bo', 'with': 'Character::me'}"), "true");
    submit(world, "ball.done", "{'who': 'bo'}");
    next_dance(world, "me");
    ck_assert_str_eq(text_at(scene(world, "bo"), "partner"), "Character::me");
}

TEST(a_wrong_ball_is_refused)
{
    assert_contains(load_errors("{'people': [{'id': 'a'}], 'ball': {'order': ['a', 'a']}}"),
                    "/ball/order/1: \"a\" is in the order twice");
    assert_contains(load_errors("{'ball': {'masks': [{'id': 'Pig'}]}, 'people': [{'id': 'a', "
                                "'mask': 'Pig'}, {'id': 'b', 'mask': 'Pig'}]}"),
                    "/people/1/mask: \"Pig\" is worn by another");
}
