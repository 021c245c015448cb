#include "tests/core/modules/life/years.h"

#define HOUSE                                                                                      \
    "'places': [{'id': 'hut'}], 'relations': {'groups': [{'id': 'house', 'kind': 'household'}]},"

static double loss_of(const World *world, const char *id)
{
    json_t *recalled = submit((World *)world, "mind.recall", "{'id': '%s', 'k': 'loss'}", id);
    return json_array_size(recalled) ? number_at(recalled, "0/imp") : 0;
}

TEST(those_who_were_fond_of_them_grieve)
{
    World *world = village(HOUSE, STILL,
                           "{'id': 'tomas', 'name': 'Tomas', 'born': -5}, {'id': 'ann', 'regard': "
                           "{'tomas': 1}}, {'id': 'bo', 'regard': {'tomas': 0.35}},"
                           "{'id': 'cy', 'regard': {'tomas': 0.34}}, {'id': 'di', 'home': 'hut', "
                           "'regard': {'tomas': 1}}");
    submit(world, "away", "{'id': 'di', 'until': 100}");
    advance(world, 10);
    submit(world, "cradle.depart", "{'id': 'tomas', 'why': 'died'}");
    assert_near(term(world, "bo", "felt:grief"), 1);
    assert_near(term(world, "cy", "felt:grief"), 0);
    assert_near(term(world, "di", "felt:grief"), 0);
    assert_near(loss_of(world, "ann"), 10);
    assert_near(loss_of(world, "bo"), 7); /* round(5 + 1.75) */
    assert_near(loss_of(world, "cy"), 0);
    assert_json(at(events_of(world, "gone"), "0/data"),
                "{'id': 'tomas', 'why': 'died', 'because': null}");
    assert_json(
        look(world, "cradle.departed", "{}"),
        "{'tomas': {'name': 'Tomas', 'born': -5, 'left': 10, 'why': 'died', 'minor': true}}");
}
END_TEST

TEST(an_estate_that_does_not_divide_evenly_loses_nothing)
{
    World *world = village(HOUSE, STILL,
                           "{'id': 'old', 'vars': {'money': 100}, 'partner': 'ann'}, {'id': 'ann', "
                           "'vars': {'money': 1}},"
                           "{'id': 'bo', 'parents': ['old']}, {'id': 'cy', 'parents': ['old']}, "
                           "{'id': 'di', 'home': 'hut', 'parents': ['old']}");
    submit(world, "away", "{'id': 'di', 'until': 100}");
    submit(world, "cradle.depart", "{'id': 'old'}");
    Fixed shares[] = {fixed(term(world, "ann", "money") - 1), fixed(term(world, "bo", "money")),
                      fixed(term(world, "cy", "money"))};
    ck_assert_int_eq(shares[0] + shares[1] + shares[2], 100 * FX_ONE);
    for (int i = 0; i < 3; i++)
        ck_assert(shares[i] == 33333333 || shares[i] == 33333334);
    assert_near(term(world, "di", "money"), 0);
    assert_near(term(world, "ann", "married"), 0);
    ck_assert_str_eq(text_at(events_of(world, "gone"), "0/data/why"), "left");
}
END_TEST

TEST(heirs_inherit_into_their_own_money_and_a_purse_only_without_heirs)
{
    World *world = village("'relations': {'groups': [{'id': 'house', 'kind': 'household', 'purse': "
                           "true, 'members': ['old', 'ann']}]},",
                           STILL,
                           "{'id': 'old', 'vars': {'money': 40}, 'partner': 'ann'}, {'id': 'ann', "
                           "'vars': {'money': 2}}");
    submit(world, "cradle.depart", "{'id': 'old'}");
    assert_near(term(world, "ann", "money"), 42);
    assert_near(term(world, "ann", "purse"), 0);
    submit(world, "cradle.depart", "{'id': 'ann'}");
    assert_json(look(world, "money.purse", "{'id': 'house'}"), "42");
}
END_TEST

TEST(debts_are_not_inherited)
{
    World *world = village(
        "", STILL, "{'id': 'old', 'vars': {'money': -40}, 'partner': 'ann'}, {'id': 'ann'}");
    submit(world, "cradle.depart", "{'id': 'old'}");
    assert_near(term(world, "ann", "money"), 0);
}
END_TEST

TEST(remove_leaves_a_record_but_no_grief_or_inheritance)
{
    World *world = village("", STILL,
                           "{'id': 'old', 'vars': {'money': 40}, 'partner': 'ann'}, {'id': 'ann', "
                           "'regard': {'old': 1}}");
    submit(world, "remove", "{'id': 'old'}");
    assert_near(term(world, "ann", "= money + felt:grief + married"), 0);
    assert_json(at(state_of(world), "mod/cradle/departed"),
                "{'old': {'name': 'old', 'left': 0, 'why': 'left', 'partner': 'ann'}}");
    assert_contains(refusal(world, "cradle.depart", "{'id': 'old'}"), "\"old\" is gone for good");
    assert_contains(refusal(world, "cradle.pair", "{'a': 'ann', 'b': 'old'}"),
                    "/b: \"old\" is gone for good");
}
END_TEST

TEST(only_the_old_with_a_born_die_and_the_knob_can_spare_them)
{
    World *world = village("", "'pastLifespan': 1, 'ageUnknown': 200",
                           "{'id': 'old', 'born': -52560000}, {'id': 'spared', 'born': -52560000, "
                           "'tune': {'cradle': {'deaths': 0}}},"
                           "{'id': 'ageless'}, {'id': 'hale', 'born': -37000000}");
    advance(world, 30 * 1440);
    ck_assert_uint_eq(count_events(world, "gone"), 1);
    assert_json(at(events_of(world, "gone"), "0/data"),
                "{'id': 'old', 'why': 'died', 'because': null}");
    assert_near(number_at(events_of(world, "gone"), "0/t"), 1440);
}
END_TEST

TEST(midnight_runs_deaths_then_pairing_then_births)
{
    World *world =
        village("", DAY_YEARS ", 'fertility': 1, 'pastLifespan': 1, 'mourning': 0",
                "{'id': 'old', 'born': -144000, 'partner': 'ann'}, {'id': 'ann', 'regard': {'bo': "
                "1}, 'attraction': {'bo': 1}},"
                "{'id': 'bo', 'born': -28800, 'regard': {'ann': 1}, 'attraction': {'ann': 1}}");
    advance(world, 1440);
    ck_assert(number_at(events_of(world, "gone"), "0/seq") <
              number_at(events_of(world, "paired"), "0/seq"));
    ck_assert(number_at(events_of(world, "paired"), "0/seq") <
              number_at(events_of(world, "born"), "0/seq"));
}
END_TEST

static const char *ids(const json_t *list)
{
    const char *text = "";
    for (size_t i = 0; i < json_array_size(list); i++)
        text = text_of("%s %s", text, text_at(json_array_get(list, i), "id"));
    return text;
}

TEST(the_family_view_includes_the_departed)
{
    World *world = village("", DAY_YEARS "," STILL,
                           "{'id': 'gran', 'born': -115200}, {'id': 'ma', 'parents': ['gran'], "
                           "'partner': 'pa'}, {'id': 'pa'}, {'id': 'ex'}, {'id': 'new'},"
                           "{'id': 'unc', 'parents': ['gran']}, {'id': 'ann', 'parents': ['ma', "
                           "'ex']}, {'id': 'kid', 'parents': ['ann']}");
    submit(world, "cradle.depart", "{'id': 'gran', 'why': 'died'}");
    submit(world, "cradle.depart", "{'id': 'pa'}");
    submit(world, "cradle.pair", "{'a': 'ma', 'b': 'new'}");
    advance(world, 1440);
    json_t *family = view(world, "people/{id}/family", "{'id': 'ma'}");
    assert_json(at(family, "ancestors"),
                "[{'id': 'gran', 'name': 'gran', 'gone': true, 'parents': [], 'born': -115200, "
                "'age': 80, 'left': 0, 'why': 'died', 'generation': 1}]");
    ck_assert_str_eq(ids(at(family, "siblings")), " unc");
    ck_assert_str_eq(ids(at(family, "partners")), " pa ex new");
    ck_assert(json_is_false(at(family, "partners/0/current")) &&
              json_is_true(at(family, "partners/2/current")));
    ck_assert_str_eq(ids(at(family, "descendants")), " ann kid");
    ck_assert_str_eq(ids(at(view(world, "people/{id}/family", "{'id': 'gran', 'generations': 2}"),
                            "descendants")),
                     " ma unc ann");
    ck_assert_ptr_null(view(world, "people/{id}/family", "{'id': 'nobody'}"));
}
END_TEST
