/* The guard on couples covers those who raised someone, and those who grew up with them. */
#include "core/modules/life/cradle.h"
#include "tests/core/modules/life/years.h"

#define HOUSES                                                                                     \
    "'places': [{'id': 'mill'}, {'id': 'attic', 'in': 'mill'}, {'id': 'loft'}],"                   \
    "'relations': {'groups': [{'id': 'millers', 'kind': 'household'}]},"

static bool may_pair(const World *world, const char *a, const char *b)
{
    return json_is_true(
        at(look(world, "cradle.mayPair", "{'a': '%s', 'b': '%s'}", a, b), "allowed"));
}

TEST(a_former_partner_of_a_parent_is_barred_for_good)
{
    World *world = village("", STILL,
                           "{'id': 'ma'}, {'id': 'kid', 'parents': ['ma']}, {'id': 'step', "
                           "'attraction': {'kid': 0.5}}");
    submit(world, "relations.setPartner", "{'a': 'step', 'b': 'ma'}");
    submit(world, "cradle.part", "{'id': 'ma'}");
    submit(world, "remove", "{'id': 'ma'}");
    ck_assert(!may_pair(restored(world), "kid", "step"));
    assert_contains(load_errors("{'people': [{'id': 'ma', 'partner': 'step'}, {'id': 'step'},"
                                " {'id': 'kid', 'parents': ['ma'], 'attraction': {'step': 0.5}}]}"),
                    "/people/2/attraction/step");
}
END_TEST

TEST(the_other_parent_of_a_half_sibling_and_a_great_aunt_are_barred)
{
    World *world = village(
        "", STILL,
        "{'id': 'root'}, {'id': 'gran', 'parents': ['root']}, {'id': 'aunt', 'parents': ['root']},"
        "{'id': 'ma', 'parents': ['gran']}, {'id': 'kid', 'parents': ['ma']}, {'id': 'ex'},"
        "{'id': 'half', 'parents': ['ma', 'ex']}, {'id': 'cuz', 'parents': ['aunt']}");
    ck_assert(!may_pair(world, "kid", "aunt") && !may_pair(world, "aunt", "kid"));
    ck_assert(!may_pair(world, "kid", "ex"));
    ck_assert(may_pair(world, "kid", "cuz"));
}
END_TEST

TEST(all_who_lived_with_a_child_are_barred_and_nobody_else)
{
    World *world = village(
        HOUSES, DAY_YEARS "," STILL,
        "{'id': 'pip', 'born': -23040, 'home': 'attic', 'groups': ['millers']},"
        "{'id': 'foster', 'born': -23040, 'home': 'attic'}, {'id': 'owner', 'home': 'mill'},"
        "{'id': 'member', 'groups': ['millers']}, {'id': 'lodger'}, {'id': 'late'},"
        "{'id': 'next_door', 'home': 'loft'}");
    submit(world, "define",
           "{'people': [{'id': 'owner', 'home': 'loft'}, {'id': 'lodger', 'home': 'attic'}]}");
    advance(world, 60);
    submit(world, "define", "{'people': [{'id': 'lodger', 'home': 'loft'}]}");
    submit(world, "relations.join", "{'group': 'millers', 'id': 'member', 'on': false}");
    advance(world, 3 * 1440);
    submit(world, "relations.join", "{'group': 'millers', 'id': 'late'}");
    world = restored(world);
    const char *barred[] = {"foster", "owner", "member", "lodger"};
    for (size_t i = 0; i < COUNT_OF(barred); i++)
        ck_assert_msg(!may_pair(world, "pip", barred[i]), "%s", barred[i]);
    ck_assert(may_pair(world, "pip", "late") && may_pair(world, "pip", "next_door"));
    ck_assert(may_pair(world, "owner", "lodger"));
}
END_TEST

TEST(many_moves_and_partners_stay_bounded_and_forget_no_bar)
{
    World *world =
        village(HOUSES, DAY_YEARS "," STILL,
                "{'id': 'pip', 'born': -24480, 'home': 'mill'}, {'id': 'rover', 'home': 'mill'},"
                "{'id': 'ma'}, {'id': 'kid', 'parents': ['ma']}, {'id': 'rake', 'partner': 'ma'}");
    submit(world, "define", "{'people': [{'id': 'rover', 'home': 'loft'}]}");
    advance(world, 1440);
    for (int i = 0; i < 80; i++) {
        submit(world, "define",
               "{'places': [{'id': 'h%d'}], 'people': [{'id': 'rover', 'home': 'h%d'},"
               " {'id': 'p%d', 'partner': 'rake'}]}",
               i, i, i);
        advance(world, 1);
    }
    world = restored(world);
    ck_assert(!may_pair(world, "pip", "rover") && !may_pair(world, "kid", "rake"));
    ck_assert(may_pair(world, "ma", "rover"));
    ck_assert_uint_le(life_of(world, world_person(world, "rover"))->stays.count, STAY_LIMIT + 1);
}
END_TEST

TEST(a_couple_of_rules_1_that_the_guard_bars_loads_and_is_parted)
{
    World *old = village("", STILL, "{'id': 'ma'}, {'id': 'kid'}, {'id': 'step', 'partner': 'ma'}");
    submit(old, "cradle.depart", "{'id': 'ma'}");
    submit(old, "relations.setPartner", "{'a': 'kid', 'b': 'step'}");
    submit(old, "relations.attract", "{'a': 'kid', 'b': 'step', 'by': 0.5}");
    Parentage *parentage = put_by_person(&cradle_of(old)->parents, world_person(old, "kid"));
    vec_push(&parentage->parents, cradle_of(old)->departed.at[0].person);
    EACH (const PersonId, person, old->living)
        life_of(old, *person)->partners.count = 0;
    Writer text = {0};
    world_write_snapshot(old, &text);
    json_t *save = kept(json_loadb(text.at, text.size, 0, NULL));
    writer_free(&text);
    json_object_set_new(save, "rules", json_integer(1));

    World *world = restored_from(dumped(save));
    ck_assert(!may_pair(restored(world), "kid", "step"));
    advance(world, 1);
    assert_json(at(events_of(world, "parted"), "0/data"),
                "{'a': 'kid', 'b': 'step', 'why': 'barred', 'because': null}");
    assert_near(eval_number(world, "kid", "step", "= married + regard + attraction"), 0);
}
END_TEST

TEST(a_define_that_puts_someone_in_a_childs_household_bars_them)
{
    World *world =
        village("'relations': {'groups': [{'id': 'club', 'members': ['pip', 'old']}]},",
                DAY_YEARS "," STILL,
                "{'id': 'pip', 'born': -23040}, {'id': 'old'}, {'id': 'new'}, {'id': 'no'}");
    submit(world, "define", "{'relations': {'groups': [{'id': 'club', 'kind': 'household'}]}}");
    advance(world, 60);
    submit(world, "relations.join", "{'group': 'club', 'id': 'old', 'on': false}");
    submit(world, "define",
           "{'relations': {'groups': [{'id': 'flat', 'kind': 'household', 'members': ['pip', "
           "'new']}]}}");
    advance(world, 60);
    submit(world, "relations.join", "{'group': 'flat', 'id': 'new', 'on': false}");
    advance(world, 3 * 1440);
    ck_assert(!may_pair(world, "pip", "old") && !may_pair(world, "pip", "new"));
    ck_assert(may_pair(world, "pip", "no"));
}
END_TEST
