#include "tests/support/test.h"

/* Ann and Bo keep a purse; Cy's household keeps none. */
static World *street(void)
{
    return given(
        "{'places': [{'id': 'inn'}],"
        " 'actions': [{'id': 'dine', 'at': 'inn', 'minutes': 10, 'then': ['pay:till=3', 'pay=1', "
        "'money+=0.5']},"
        "             {'id': 'work', 'at': 'inn', 'minutes': 10, 'then': ['pay:till=-2']},"
        "             {'id': 'tip', 'at': 'inn', 'minutes': 10, 'target': 'person', 'then': "
        "['pay:target=4']}],"
        " 'relations': {'groups': [{'id': 'mill', 'kind': 'household', 'purse': true, 'members': "
        "['ann', 'bo']},"
        "                          {'id': 'loft', 'kind': 'household', 'members': ['cy']}]},"
        " 'people': [{'id': 'ann', 'home': 'inn', 'vars': {'money': 7}}, {'id': 'bo', 'home': "
        "'inn'},"
        "            {'id': 'cy', 'home': 'inn', 'vars': {'money': 10}}, {'id': 'di', 'home': "
        "'inn'}]}");
}

static double holds(const World *world, const char *id)
{
    return json_number_value(look(world, "money.purse", "{'id': '%s'}", id));
}

TEST(a_payment_moves_own_money_and_may_overdraw)
{
    World *world = street();
    submit(world, "money.pay", "{'from': 'cy', 'to': 'di', 'amount': 12.5}");
    assert_near(eval_number(world, "cy", NULL, "money"), -2.5);
    assert_near(eval_number(world, "di", NULL, "money"), 12.5);
    assert_contains(health_over(world, 0, FINDING_NOTE), "in debt: 1");
    assert_json(look(world, "money.ledger", "{}"),
                "[{'from': 'cy', 'to': 'di', 'amount': 12.5, 'why': 'paid', 't': 0}]");
}
END_TEST

TEST(a_household_with_a_purse_earns_and_spends_through_it)
{
    World *world = street();
    submit(world, "money.pay", "{'from': 'world', 'to': 'ann', 'amount': 20, 'why': 'wages'}");
    submit(world, "money.pay", "{'from': 'bo', 'to': 'cy', 'amount': 5}");
    assert_near(holds(world, "mill"), 15);
    assert_near(eval_number(world, "bo", NULL, "purse"), 15);
    assert_near(eval_number(world, "ann", NULL, "money"), 7);
    assert_near(eval_number(world, "cy", NULL, "purse"), 15);
    assert_near(holds(world, "world"), 0);
    assert_near(eval_number(world, "ann", NULL, "afford:15"), 1);
    assert_near(eval_number(world, "ann", NULL, "afford:15.01"), 0);
    ck_assert_uint_eq(json_array_size(look(world, "money.ledger", "{'id': 'cy'}")), 1);
}
END_TEST

TEST(effects_pay_a_purse_the_world_or_the_target)
{
    World *world = street();
    submit(world, "direct", "{'id': 'cy', 'directive': {'do': 'dine'}}");
    advance(world, 11);
    assert_near(holds(world, "cy"), 10 - 3 - 1 + 0.5);
    assert_near(holds(world, "till"), 3);
    ck_assert_str_eq(text_at(look(world, "money.ledger", "{}"), "0/why"), "dine");

    submit(world, "direct", "{'id': 'di', 'directive': {'do': 'work'}}");
    submit(world, "direct", "{'id': 'cy', 'directive': {'do': 'tip', 'target': 'bo'}}");
    advance(world, 11);
    assert_near(holds(world, "di"), 2);
    assert_near(holds(world, "till"), 1);
    assert_near(holds(world, "mill"), 4);
}
END_TEST

TEST(the_ledger_keeps_the_last_two_hundred)
{
    World *world = street();
    for (int amount = 1; amount <= 205; amount++)
        submit(world, "money.pay", "{'from': 'world', 'to': 'fund', 'amount': %d}", amount);
    json_t *ledger = look(restored(world), "money.ledger", "{}");
    ck_assert_uint_eq(json_array_size(ledger), 200);
    assert_near(number_at(ledger, "0/amount"), 6);
    assert_near(holds(world, "fund"), 205.0 * 206 / 2);
}
END_TEST

TEST(a_balance_saturates)
{
    World *world = street();
    submit(world, "money.pay", "{'from': 'di', 'to': 'fund', 'amount': 1e9}");
    submit(world, "money.pay", "{'from': 'di', 'to': 'fund', 'amount': 1e9}");
    assert_near(holds(world, "fund"), 1e9);
    assert_near(holds(world, "di"), -1e9);
}
END_TEST

TEST(a_payment_below_zero_or_with_the_departed_is_refused)
{
    World *world = street();
    submit(world, "remove", "{'id': 'di'}");
    assert_contains(refusal(world, "money.pay", "{'from': 'cy', 'to': 'di', 'amount': 1}"),
                    "/to: \"di\" is gone for good");
    assert_contains(refusal(world, "money.pay", "{'from': 'cy', 'to': 'bo', 'amount': -1}"),
                    "/amount");
}
END_TEST
