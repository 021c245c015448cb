/* kith init, kith generate and the manual. */
#include "tests/support/process.h"
#include <stdlib.h>

TEST(init_writes_a_healthy_world_and_overwrites_nothing)
{
    output_of("kith init && kith check world.json --days 7 && kith init - | cmp - world.json");
    write_file("mine.json", "{}");
    assert_contains(failure_of(2, "kith init mine.json"), "File exists");
    ck_assert_str_eq(read_file("mine.json"), "{}");
}

TEST(a_generated_town_has_as_many_people_as_were_asked_for)
{
    for (const int *people = (const int[]){1, 2, 3, 7, 110, 111, 1000, 0}; *people; people++)
        ck_assert_str_eq(
            output_of(
                "kith generate --people %d --seed %d | kith run - --minutes 0 --json | jq .people",
                *people, *people),
            text_of("%d\n", *people));
    failure_of(2, "kith generate --people 0");
    failure_of(2, "kith generate --people 2.5");
    failure_of(2, "kith generate --people 400001");
}

TEST(a_seed_gives_one_town_and_may_be_any_text)
{
    output_of("kith generate --seed a >a; kith generate --seed a | cmp - a");
    failure_of(1, "cmp <(jq .people a) <(kith generate --seed b | jq .people)");
    ck_assert_str_eq(output_of("kith generate --seed '\"é\\%%s' | jq -r .seed"), "\"é\\%s\n");
    failure_of(2, "kith generate --seed $'\\xff'");
}

TEST(a_generated_town_is_healthy)
{
    output_of("kith generate --people 40 | kith check - --days 2");
}

static double share(const char *condition)
{
    return strtod(
        output_of(
            "jq '.people | (map((-.born / 525600) as $age | select(%s)) | length) / length' town",
            condition),
        NULL);
}

TEST(a_generated_town_has_families_trades_and_districts)
{
    output_of("kith generate --people 2000 >town");
    ck_assert_double_eq_tol(share("$age < 18"), 0.27, 0.1);
    ck_assert_double_eq_tol(share("$age >= 65"), 0.12, 0.08);
    ck_assert_double_eq_tol(share(".job"), 0.5, 0.1);
    ck_assert_double_gt(share(".partner"), 0.15);
    ck_assert_double_gt(share(".grudges"), 0.05);
    ck_assert_double_eq(
        share("$age < 18 and (.job or .partner or .attraction or (.parents | not))"), 0);
    /* 2000 / 110, rounded up; and four trades everywhere, with ten more here and there. */
    ck_assert_str_eq(output_of("jq '[.places[] | select(.tags == [\"square\"])] | length' town"),
                     "19\n");
    ck_assert_str_eq(output_of("jq '[.people[].job.id // empty] | unique | length' town"), "14\n");
}

TEST(the_manual_has_every_command_and_its_options)
{
    const char *manual = output_of("kith --manual");
    ck_assert_str_eq(output_of("kith --help | sed -n '/^Commands:/,/^$/p' | grep -c '^  '"),
                     output_of("kith --manual | grep -c '^.SS kith '"));
    assert_contains(manual, "\\-\\-\\&listen\\fR");
    assert_contains(manual, "Default: 127.0.0.1:8080. [KITH_LISTEN]");
}
