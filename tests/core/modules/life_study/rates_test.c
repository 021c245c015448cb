/* Chances, over many seeds. Each tolerance is about four standard deviations. */
#include "tests/support/test.h"

/* Years of 12 days, and people who have nothing to decide. */
static World *crowd(int seed, json_t *people, const char *rest)
{
    json_t *definition = parsed("{%s 'seed': 's%d', 'config': {'idle': 14400}, 'moduleConfig': "
                                "{'cradle': {'year': 17280}}}",
                                rest, seed);
    json_object_set_new(definition, "people", people);
    return given_json(definition);
}

static json_t *someone(const char *prefix, int number)
{
    return json_pack("{s:o}", "id", json_sprintf("%s%d", prefix, number));
}

TEST(a_fertile_couple_has_a_quarter_of_a_child_a_year)
{
    enum { SEEDS = 40, COUPLES = 25, YEARS = 10 };
    double births = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        json_t *people = json_array();
        for (int i = 0; i < COUPLES; i++) {
            json_t *one = someone("a", i);
            json_object_set_new(one, "partner", json_sprintf("b%d", i));
            json_array_append_new(people, one);
            json_array_append_new(people, someone("b", i));
        }
        World *world = crowd(seed, people, "");
        forget_events(world, false);
        advance(world, YEARS * 17280);
        births += (double)count_events(world, "born");
        discard(world);
    }
    ck_assert_double_eq_tol(births / (SEEDS * COUPLES * YEARS), 0.25, 0.02);
}
END_TEST

TEST(a_quarter_of_two_carriers_children_show_a_recessive_gene)
{
    enum { SEEDS = 40, CHILDREN = 100 };
    double showing = 0, carrying = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        const char *carrier = "'genome': {'genes': {'ears': ['round', 'pointed']}}";
        json_t *people =
            json_incref(parsed("[{'id': 'ann', %s}, {'id': 'bo', %s}]", carrier, carrier));
        World *world = crowd(
            seed, people, "'genes': {'genes': [{'id': 'ears', 'alleles': ['round', 'pointed']}]},");
        for (int i = 0; i < CHILDREN; i++) {
            const char *child =
                json_string_value(submit(world, "cradle.birth", "{'parents': ['ann', 'bo']}"));
            showing += eval_number(world, child, NULL, "gene:ears==pointed");
            carrying += eval_number(world, child, NULL, "carries:ears.pointed");
        }
        discard(world);
    }
    ck_assert_double_eq_tol(showing / (SEEDS * CHILDREN), 0.25, 0.028);
    ck_assert_double_eq_tol(carrying / (SEEDS * CHILDREN), 0.75, 0.028);
}
END_TEST

/* The daily chance sums to 4x^3 over the years, so 1 - exp(-4x^3) are gone by x = (age - 72) / 24.
 */
TEST(the_age_at_death_follows_the_curve)
{
    enum { SEEDS = 40, PEOPLE = 100 };
    static const struct {
        double age, gone, within;
    } curve[] = {{72, 0, 1e-9},      {78, 0.061, 0.016}, {85.4, 0.5, 0.032},
                 {90, 0.815, 0.025}, {96, 0.982, 0.009}, {102, 1, 1e-9}};
    double gone[sizeof curve / sizeof *curve] = {0};
    for (int seed = 0; seed < SEEDS; seed++) {
        json_t *people = json_array();
        for (int i = 0; i < PEOPLE; i++) {
            json_t *elder = someone("e", i);
            json_object_set_new(elder, "born", json_integer(-70 * 17280));
            json_array_append_new(people, elder);
        }
        World *world = crowd(seed, people, "");
        forget_events(world, false);
        for (size_t i = 0; i < sizeof curve / sizeof *curve; i++) {
            advance(world, (curve[i].age - 70) * 17280 - real(world_now(world)));
            gone[i] += PEOPLE - world_population(world);
        }
        discard(world);
    }
    for (size_t i = 0; i < sizeof curve / sizeof *curve; i++)
        ck_assert_double_eq_tol(gone[i] / (SEEDS * PEOPLE), curve[i].gone, curve[i].within);
}
END_TEST
