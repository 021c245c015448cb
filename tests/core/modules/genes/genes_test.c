#include "tests/support/test.h"

#define EARS "{'id': 'ears', 'alleles': ['round', 'pointed']}"

/* Two founders, each with the given keys, and their child `kid`. */
static World *family(const char *genes, const char *settings, const char *ann, const char *bo)
{
    World *world = given("{'genes': {%s}, 'moduleConfig': {'genes': {%s}}, 'people': [{'id': "
                         "'ann', %s}, {'id': 'bo', %s}]}",
                         genes, settings, ann, bo);
    submit(world, "cradle.birth", "{'parents': ['ann', 'bo'], 'id': 'kid'}");
    return world;
}

static const char *another_child(World *world)
{
    return json_string_value(submit(world, "cradle.birth", "{'parents': ['ann', 'bo']}"));
}

static json_t *genome(const World *world, const char *id)
{
    return look(world, "genes.genome", "{'id': '%s'}", id);
}

TEST(a_child_takes_a_copy_from_each_parent_and_shows_the_dominant)
{
    World *world = family("'genes': [" EARS "]", "", "'genome': {'genes': {'ears': 'pointed'}}",
                          "'genome': {'genes': {'ears': ['round', 'round']}}");
    assert_json(at(genome(world, "kid"), "genes/ears"), "['pointed', 'round']");
    assert_json(eval(world, "kid", NULL, "gene:ears"), "'round'");
    assert_json(eval(world, "ann", NULL, "gene:ears"), "'pointed'");
    assert_near(eval_number(world, "kid", NULL, "carries:ears.pointed"), 1);
    assert_near(eval_number(world, "bo", NULL, "carries:ears.pointed"), 0);
}
END_TEST

TEST(a_single_copy_comes_from_either_parent)
{
    World *world =
        family("'genes': [{'id': 'crest', 'alleles': ['oak', 'elm'], 'copies': 1}]", "",
               "'genome': {'genes': {'crest': 'oak'}}", "'genome': {'genes': {'crest': 'elm'}}");
    double elms = 0;
    for (int i = 0; i < 200; i++)
        elms += eval_number(world, another_child(world), NULL, "gene:crest==elm");
    ck_assert_double_eq_tol(elms, 100, 25);
    ck_assert_uint_eq(json_array_size(at(genome(world, "kid"), "genes/crest")), 1);
}
END_TEST

TEST(a_blend_is_part_one_parent_and_part_their_mean)
{
    /* The mean is 0.5. 0.65 * 0.2 + 0.35 * 0.5 = 0.305, and 0.65 * 0.8 + 0.35 * 0.5 = 0.695. */
    World *world = family("'traits': [{'id': 'wit'}]", "'variation': 0, 'mutation': 0",
                          "'traits': {'wit': 0.2}", "'traits': {'wit': 0.8}");
    int low = 0;
    for (int i = 0; i < 40; i++) {
        double wit = eval_number(world, another_child(world), NULL, "trait.wit");
        low += wit < 0.5;
        assert_near(wit, wit < 0.5 ? 0.305 : 0.695);
    }
    ck_assert(low > 8 && low < 32);
}
END_TEST

TEST(noise_is_scaled_by_variation_and_held_to_bounds)
{
    World *world =
        family("'looks': [{'id': 'height', 'bounds': [0, 0.6]}]", "'variation': 2",
               "'genome': {'looks': {'height': 0.5}}", "'genome': {'looks': {'height': 0.5}}");
    double least = 1, most = 0;
    for (int i = 0; i < 100; i++) {
        double height = eval_number(world, another_child(world), NULL, "gene:height");
        least = lesser(least, height);
        most = greater(most, height);
    }
    ck_assert(least >= 0.3 && least < 0.33);
    assert_near(most, 0.6);
}
END_TEST

TEST(talents_and_instincts_are_written_to_the_person_and_other_traits_still_blend)
{
    World *world = given(
        "{'actions': [{'id': 'fish', 'minutes': 5}],"
        " 'genes': {'talents': [{'id': 'cook', 'founders': 1.25}], 'instincts': [{'id': 'fish', "
        "'founders': 0.9}]},"
        " 'moduleConfig': {'genes': {'variation': 0, 'mutation': 0}, 'cradle': {'traitSpread': 0}},"
        " 'people': [{'id': 'ann', 'instincts': {'fish': 1.3}, 'traits': {'wit': 0.9}}, {'id': "
        "'bo'}]}");
    const char *kid = another_child(world);
    assert_near(eval_number(world, "bo", NULL, "instinct.fish"), 0.9);
    assert_near(eval_number(world, kid, NULL, "instinct.fish"), 1.1);
    assert_near(eval_number(world, kid, NULL, "talent.cook"), 1.25);
    assert_near(eval_number(world, kid, NULL, "trait.wit"), 0.7);
}
END_TEST

TEST(founders_draw_by_weight_and_range_on_their_own_luck)
{
    const char *genes = "'genes': [{'id': 'eyes', 'alleles': ['brown', 'blue'], 'weights': [0, "
                        "1]}], 'traits': [{'id': 'wit', 'round': 0.1}]";
    World *alone = given("{'genes': {%s}, 'people': [{'id': 'ann'}]}", genes);
    World *crowded = given(
        "{'genes': {%s, 'looks': [{'id': 'height'}]}, 'people': [{'id': 'bo'}, {'id': 'ann'}]}",
        genes);
    double wit = eval_number(alone, "ann", NULL, "trait.wit");
    ck_assert(wit >= 0.1 && wit <= 0.9);
    ck_assert_int_eq(fixed(wit) % 100000, 0);
    assert_near(eval_number(crowded, "ann", NULL, "trait.wit"), wit);
    assert_json(at(genome(alone, "ann"), "genes/eyes"), "['blue', 'blue']");
}
END_TEST

TEST(express_maps_what_is_stored_to_what_is_shown)
{
    World *world = given("{'genes': {'genes': [{'id': 'petal', 'alleles': ['red', 'white'], "
                         "'express': '= if(x == 1, `pink`, data.value)'}],"
                         "           'looks': [{'id': 'height', 'express': '= 150 + 40 * x'}], "
                         "'traits': [{'id': 'wit', 'express': '= x * x'}]},"
                         " 'people': [{'id': 'ann', 'genome': {'genes': {'petal': ['white', "
                         "'red']}, 'looks': {'height': 0.25}, 'traits': {'wit': 0.5}}}]}");
    assert_json(look(world, "genes.appearance", "{'id': 'ann'}"),
                "{'genes': {'petal': 'pink'}, 'looks': {'height': 160}}");
    assert_near(eval_number(world, "ann", NULL, "trait.wit"), 0.25);
    submit(world, "genes.set",
           "{'id': 'ann', 'genome': {'genes': {'petal': 'white'}, 'traits': {'wit': 0.9}}}");
    assert_json(eval(world, "ann", NULL, "gene:petal"), "'white'");
    assert_near(eval_number(world, "ann", NULL, "trait.wit"), 0.81);
    assert_near(eval_number(world, "ann", NULL, "gene:height"), 160);
}
END_TEST

TEST(each_kind_of_mutation_is_recorded_and_announced_after_the_birth)
{
    const char *parent =
        "'genome': {'genes': {'ears': 'round'}, 'traits': {'wit': 0.5}, 'talents': {'cook': 1}}";
    World *world = family("'genes': [{'id': 'ears', 'alleles': ['round', 'pointed'], 'mutate': "
                          "0.5}], 'traits': [{'id': 'wit'}], 'talents': [{'id': 'cook'}]",
                          "'variation': 0, 'mutation': 10", parent, parent);
    json_t *events = events_of(world, "genes:mutated");
    assert_json(at(events, "0/data"),
                "{'id': 'kid', 'kind': 'gene', 'what': 'ears', 'to': 'pointed'}");
    assert_json(at(events, "2/data"), "{'id': 'kid', 'kind': 'talent', 'what': 'cook', 'by': 0.4}");
    double jump = number_at(events, "1/data/by");
    assert_near(jump, jump < 0 ? -0.35 : 0.35);
    assert_near(eval_number(world, "kid", NULL, "trait.wit"), 0.5 + jump);
    assert_near(eval_number(world, "kid", NULL, "talent.cook"), 1.4);
    ck_assert(number_at(events, "0/seq") > number_at(events_of(world, "born"), "0/seq"));
    ck_assert_uint_eq(json_array_size(at(genome(restored(world), "kid"), "mut")), 3);

    submit(world, "tune", "{'module': 'genes', 'values': {'mutation': 0}}");
    another_child(world);
    ck_assert_uint_eq(count_events(world, "genes:mutated"), 3);
}
END_TEST

TEST(a_trait_given_at_birth_is_kept)
{
    World *world =
        family("'traits': [{'id': 'wit'}]", "'mutation': 100", "'name': 'Ann'", "'name': 'Bo'");
    submit(world, "cradle.birth",
           "{'parents': ['ann', 'bo'], 'id': 'sage', 'def': {'traits': {'wit': 0.99}}}");
    assert_near(eval_number(world, "sage", NULL, "trait.wit"), 0.99);
    assert_near(number_at(genome(world, "sage"), "traits/wit"), 0.99);
}
END_TEST

TEST(declared_children_inherit_whatever_the_order_of_the_file)
{
    World *world = given(
        "{'genes': {'genes': [{'id': 'ears', 'alleles': ['round', 'pointed'], 'weights': [1, 0]}]},"
        " 'people': [{'id': 'cy', 'parents': ['bo']}, {'id': 'bo', 'parents': ['ann']}, {'id': "
        "'ann', 'genome': {'genes': {'ears': 'pointed'}}}]}");
    assert_json(eval(world, "cy", NULL, "gene:ears"), "'pointed'");
}
END_TEST

TEST(a_gene_defined_later_reaches_everyone)
{
    World *world = family("", "", "'name': 'Ann'", "'name': 'Bo'");
    submit(world, "define", "{'genes': {'genes': [{'id': 'ears', 'alleles': ['round']}]}}");
    assert_json(eval(world, "kid", NULL, "gene:ears"), "'round'");
    submit(world, "define",
           "{'genes': {'genes': [{'id': 'ears', 'alleles': ['long'], 'copies': 1}]}}");
    assert_json(at(genome(world, "kid"), "genes/ears"), "['long']");
    ck_assert_str_eq(health_over(world, 0.1, FINDING_BROKEN), "");
}
END_TEST

TEST(mistakes_are_refused_with_the_nearest_word)
{
    assert_contains(
        load_errors("{'genes': {'genes': [" EARS
                    "]}, 'people': [{'id': 'ann', 'genome': {'genes': {'ears': 'pointy'}}}]}"),
        "/people/0/genome/genes/ears: unknown allele \"pointy\"; did you mean \"pointed\"?");
    assert_contains(
        load_errors(
            "{'genes': {'genes': [{'id': 'ears', 'alleles': ['a', 'b'], 'weights': [1]}]}}"),
        "/genes/genes/0/weights");
    assert_contains(load_errors("{'genes': {'genes': [{'id': 'ears', 'alleles': []}]}}"),
                    "/genes/genes/0/alleles");
    World *world = given("{'genes': {'genes': [" EARS "]}, 'people': [{'id': 'ann'}]}");
    assert_contains(refusal(world, "eval", "{'expr': 'gene:eras', 'person': 'ann'}"),
                    "did you mean \"ears\"");
    assert_contains(refusal(world, "eval", "{'expr': 'carries:ears.rond', 'person': 'ann'}"),
                    "did you mean \"round\"");
    assert_contains(refusal(world, "genes.set", "{'id': 'ann', 'genome': {'genes': {'ears': []}}}"),
                    "/genome/genes/ears");
}
END_TEST
