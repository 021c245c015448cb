#include "tests/support/test.h"

static World *two_people(void)
{
    return given("{'people': [{'id': 'ann'}, {'id': 'mary-jane'}], 'terms': {'twice': '= 2 * "
                 "three', 'three': 3}}");
}

static double value_of(const char *expr)
{
    return eval_number(two_people(), "ann", "mary-jane", expr);
}

static const char *mistake_in(const char *expr)
{
    return refusal(two_people(), "eval", "{'expr': '%s'}", expr);
}

TEST(operators_bind_as_in_arithmetic)
{
    assert_near(value_of("= 2 + 3 * 4"), 14);
    assert_near(value_of("= (2 + 3) * 4"), 20);
    assert_near(value_of("= 10 - 4 - 3"), 3);
    assert_near(value_of("= -2 * -3 % 4"), 2);
    assert_near(value_of("= 1 + 1 == 2 and not 3 < 2"), 1);
    assert_near(value_of("= true or false and false"), 1);
    assert_near(value_of("= 1.5e2 / .5"), 300);
}

TEST(dividing_by_zero_gives_zero)
{
    assert_near(value_of("= 5 / 0"), 0);
    assert_near(value_of("= 5 % 0"), 0);
}

TEST(each_function_gives_its_value)
{
    assert_near(value_of("= if(1 > 2, 10, 20)"), 20);
    assert_near(value_of("= min(3, 1, 2) + max(3, 7, 2)"), 8);
    assert_near(value_of("= clamp(5, 0, 2) + clamp(-5, -1, 2) + clamp(7)"), 2);
    assert_near(value_of("= abs(-2.5) + floor(-1.5) + round(2.5)"), 3.5);
    assert_near(value_of("= sqrt(16) + sqrt(-1)"), 4);
    assert_near(value_of("= exp(1)"), 2.718282);
    assert_near(value_of("= pow(2, 10) + pow(4, -0.5) + pow(-2, 3)"), 1016.5);
    assert_near(value_of("= random(4, 4) + pick(6, 6)"), 10);
}

TEST(huge_results_saturate)
{
    assert_near(value_of("= exp(9999) * exp(9999) * exp(9999)"), 1e9);
    assert_near(value_of("= -pow(1e300, 64)"), -1e9);
}

TEST(equality_never_converts_and_ordering_counts_null_as_zero)
{
    assert_near(value_of("= '1' == 1"), 0);
    assert_near(value_of("= true == 1"), 0);
    assert_near(value_of("= data.missing == null"), 1);
    assert_near(value_of("data.missing<1"), 1);
    assert_near(value_of("person>0"), 0);
    assert_near(value_of("= 0.1 + 0.2 == 0.3"), 1);
}

TEST(negation_covers_the_whole_comparison)
{
    assert_near(value_of("!three>5"), 1);
    assert_near(value_of("not three >= 3"), 0);
}

TEST(target_changes_the_two_over)
{
    assert_near(value_of("target.person==mary-jane"), 1);
    assert_near(value_of("target.target=='ann'"), 1);
    assert_near(value_of("= [target:mary-jane] + 1"), 2);
}

TEST(a_named_term_follows_its_redefinition)
{
    World *world = two_people();
    assert_near(eval_number(world, NULL, NULL, "twice"), 6);
    submit(world, "define", "{'terms': {'three': '= 4'}}");
    assert_near(eval_number(world, NULL, NULL, "twice"), 8);
    assert_near(eval_number(restored(world), NULL, NULL, "twice"), 8);
}

TEST(terms_that_loop_or_explode_are_refused)
{
    assert_contains(load_errors("{'terms': {'a': '= b', 'b': '= a + 1'}}"),
                    "/terms/a: leads back to itself");
    assert_contains(refusal(two_people(), "define", "{'terms': {'three': '= twice'}}"),
                    "leads back");
    /* Ten times the one before: 100,000 leaves. */
    const char *terms = "'t0': 1";
    for (int i = 1; i <= 5; i++) {
        const char *ten = text_of("t%d", i - 1);
        for (int j = 1; j < 10; j++)
            ten = text_of("%s + t%d", ten, i - 1);
        terms = text_of("%s, 't%d': '= %s'", terms, i, ten);
    }
    assert_contains(load_errors("{'terms': {%s}}", terms), "/terms/t5: has over 10000 parts");
    assert_contains(load_errors("{'terms': {'chance': 1}}"), "built-in");
}

TEST(mistakes_name_the_column_or_the_nearest_word)
{
    assert_contains(mistake_in("= 1 + * 2"), "expected a value at column 7");
    assert_contains(mistake_in("= (1 + 2"), "expected \")\"");
    assert_contains(mistake_in("= 1 < 2 < 3"), "do not chain");
    assert_contains(mistake_in("= twise"), "did you mean \"twice\"");
    assert_contains(mistake_in("!drought"), "\"fact:drought\" or \"var.drought\"");
    assert_contains(load_errors("{'actions': [{'id': 'a', 'minutes': 1, 'then': ['sips+=1']}]}"),
                    "\"fact:sips\" or \"var.sips\"");
    assert_contains(mistake_in("= flor(1)"), "did you mean \"floor\"");
    assert_contains(mistake_in("= pow(1)"), "pow() takes 2 values, not 1");
    assert_contains(mistake_in("target:anne"), "did you mean \"ann\"");
    assert_contains(mistake_in("three>twice"), "write an expression");
    assert_contains(mistake_in("three>1 and three<5"), "more than one operator");
}

TEST(depth_is_bounded)
{
    char deep[4002] = "=";
    memset(deep + 1, '(', 4000);
    assert_contains(mistake_in(deep), "too deep");
    for (int i = 1; i < 4000; i += 2)
        memcpy(deep + i, "1+", 2);
    assert_contains(mistake_in(deep), "too deep");
}

TEST(a_look_draws_nothing)
{
    World *world = two_people();
    uint64_t before = world_hash(world).whole;
    double first = eval_number(world, "ann", NULL, "= random(0, 1)");
    ck_assert(first >= 0 && first < 1);
    assert_near(eval_number(world, "ann", NULL, "= random(0, 1)"), first);
    eval(world, NULL, NULL, "chance:0.5");
    ck_assert_uint_eq(world_hash(world).whole, before);
}
