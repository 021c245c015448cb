/* Imported content plays by Fucine's rules. */
#include "tests/server/fucine/imports.h"

static const char *said(const World *world)
{
    const char *all = "";
    const json_t *events = events_of(world, "recipes:say");
    for (size_t i = 0; i < json_array_size(events); i++)
        all = text_of("%s%s|", all, text_at(json_array_get(events, i), "data/text"));
    return all;
}

static json_t *hand(const World *world)
{
    return at(view(world, "people/{id}", "{'id': 'player'}"), "inv");
}

static World *lesson_in_vak(void)
{
    return given(
        "{'people': [{'id': 'player', 'player': true, 'inv': {'study': 1, 'tutorgreek': 1, "
        "'florin': 1, 'spintria': 3}}],"
        " 'items': [{'id': 'study'}, {'id': 'tutorgreek'}, {'id': 'florin', 'aspects': "
        "{'compensationvalue': 2}},"
        "           {'id': 'spintria', 'aspects': {'compensationvalue': 1}}],"
        " 'recipes': {'recipes': [{'id': 'studygreektutoring', 'module': 'studygreek',"
        "   'req': {'study': 1, 'tutorgreek': 1, 'commission': 0, 'article': 0, 'start': 1},"
        "   'effects': [{'slot': {'id': 'fee', 'label': 'Fee', 'allowed': {'compensationvalue': "
        "1}}},"
        "     {'wait': 60}, {'seek': ['studygreektutoringpaid']}, {'say': 'No fee, no lesson.'}]},"
        "  {'id': 'studygreektutoringpaid', 'module': 'studygreek', 'req': {'compensationvalue': "
        "2},"
        "   'effects': [{'take': {'compensationvalue': 2}}, {'give': {'greek': 1}},"
        "               {'say': 'Paid.'}, {'say': 'The alphabet, at last.'}]}]}}");
}

static World *lesson_in_fucine(void)
{
    return import(
               "{recipes: [{ id: 'studygreektutoring', label: 'Greek lessons', actionId: 'study',"
               " requirements: {tutorgreek:1,commission:-1,article:-1},"
               " slots:[ {id:'Fee',label:'Fee',required: {compensationvalue: 1}}],"
               " alternativerecipes: [{id:'studygreektutoringpaid',chance:100}],"
               " description: 'No fee, no lesson.', warmup: 60, craftable: true },"
               "{ id: 'studygreektutoringpaid', actionId: 'study', requirements: "
               "{compensationvalue:2},"
               " startdescription: 'Paid.', label: 'A lesson', warmup: 999, effects: "
               "{compensationvalue: -2, "
               "greek: 1},"
               " description: 'The alphabet, at last.', }]}",
               "{elements: [{id: 'spintria', aspects: {compensationvalue: 1}}, {id: 'florin', "
               "aspects: {compensationvalue: 2}}], verbs: [{id: "
               "'study'}],"
               " legacies: [{id: 'pupil', effects: {tutorgreek: 1, florin: 1, spintria: 3}}]}")
        .world;
}

static void assert_lesson(World *world, const char *fee, const char *line, const char *left)
{
    submit(world, "recipes.start", "{'who': 'player', 'elements': {'study': 1, 'tutorgreek': 1}}");
    if (fee)
        submit(world, "recipes.fill", "{'situation': 's:1', 'slot': 'fee', 'item': '%s'}", fee);
    advance(world, 100);
    assert_near(number_at(events_of(world, "recipes:end"), "0/t"), 60);
    ck_assert_str_eq(said(world), line);
    assert_json(hand(world), "{%s, 'study': 1, 'tutorgreek': 1}", left);
}

TEST(the_greek_lesson_ends_the_same_in_both_dialects)
{
    World *(*const dialects[])(void) = {lesson_in_vak, lesson_in_fucine};
    for (int i = 0; i < 2; i++) {
        assert_lesson(dialects[i](), NULL, "No fee, no lesson.|", "'florin': 1, 'spintria': 3");
        assert_lesson(dialects[i](), "spintria", "No fee, no lesson.|",
                      "'florin': 1, 'spintria': 3");
        assert_lesson(dialects[i](), "florin", "Paid.|The alphabet, at last.|",
                      "'greek': 1, 'spintria': 3");
    }
}

TEST(a_link_ignores_the_verb_and_sees_the_new_totals_up_to_an_ending)
{
    World *world =
        import(
            "{recipes: [{id: 'dig', actionid: 'work', craftable: true, warmup: 10,"
            "  effects: {ore: 1}, linked: [{id: 'smelt'}, {id: 'dig'}]},"
            " {id: 'smelt', actionid: 'forge', craftable: true, requirements: {ore: 2}, warmup: 5,"
            "  startdescription: 'Hot.', ending: 'rich'}],"
            " endings: [{id: 'rich', label: 'Rich', description: 'Gold.'}]}")
            .world;
    submit(world, "recipes.start", "{'who': 'player', 'elements': {'work': 1}}");
    advance(world, 100);
    ck_assert_str_eq(said(world), "Hot.|Gold.|");
    assert_near(number_at(events_of(world, "recipes:ending"), "0/t"), 25);
    assert_json(hand(world), "{'forge': 1, 'ore': 2, 'work': 1}");
}

TEST(a_replacement_cancels_the_additional_recipes)
{
    World *world =
        import("{recipes: [{id: 'r', actionid: 'work', craftable: true, description: 'Own.',"
               "  alt: [{id: 'more', additional: true}, {id: 'once'}]},"
               " {id: 'once', maxexecutions: 1, description: 'Once.'},"
               " {id: 'more', actionid: 'echo', description: 'More.'}]}")
            .world;
    for (int i = 0; i < 2; i++)
        submit(world, "recipes.start", "{'who': 'player', 'elements': {'work': 1}}");
    ck_assert_str_eq(said(world), "Once.|Own.|More.|");
    assert_json(hand(world), "{'work': 1}");
}

TEST(a_slot_takes_one_card_and_an_alt_is_named)
{
    World *world = lesson_in_fucine();
    submit(world, "recipes.start", "{'who': 'player', 'elements': {'study': 1, 'tutorgreek': 1}}");
    submit(world, "recipes.fill", "{'situation': 's:1', 'slot': 'fee', 'item': 'florin'}");
    refusal(world, "recipes.fill", "{'situation': 's:1', 'slot': 'fee', 'item': 'spintria'}");
    advance(world, 100);
    ck_assert_str_eq(text_at(events_of(world, "recipes:seek"), "0/data/label"), "A lesson");
}
