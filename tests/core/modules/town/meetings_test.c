/* Meetings show in whom a person has met. */
#include "tests/core/modules/town/town_test.h"

/* So many players at the inn's bar, each told to sit for 30 minutes. Ann, who has met nobody, then
 * joins them from `from` and sits too. */
static int met_by_ann(const char *config, int sitters, const char *from, double wait)
{
    json_t *definition = parsed("{'config': {'meetMax': 0}, 'places': [{'id': 'inn'}, {'id': "
                                "'bar', 'in': 'inn'}, {'id': 'loft', 'in': 'inn'}],"
                                " 'actions': [{'id': 'sit', 'minutes': 30, 'base': 1}], 'people': "
                                "[{'id': 'idler', 'home': 'bar', 'player': true}]}");
    for (int i = 0; i < sitters; i++)
        json_array_append(at(definition, "people"), parsed("{'id': 'p%d', 'home': 'bar'}", i));
    World *world = given_json(definition);
    advance(world, wait);
    submit(world, "define", "{'config': %s}", config);
    submit(world, "person", "{'id': 'ann', 'def': {'home': '%s'}}", from);
    int met = (int)eval_number(world, "ann", "idler", "met") * 100;
    for (int i = 0; i < sitters; i++)
        met += (int)eval_number(world, "ann", text_of("p%d", i), "met");
    return met;
}

TEST(starting_an_action_meets_a_few_who_act_there_or_inside)
{
    ck_assert_int_eq(met_by_ann("{'meetMax': 3}", 2, "inn", 0), 2);
    ck_assert_int_eq(met_by_ann("{'meetMax': 3}", 9, "bar", 0), 3);
    ck_assert_int_eq(met_by_ann("{'meetMax': 3}", 200, "bar", 0), 3);
    ck_assert_int_eq(met_by_ann("{'meetMax': 3}", 200, "loft", 0), 0);
}

TEST(a_meeting_needs_three_minutes_of_overlap)
{
    ck_assert_int_eq(met_by_ann("{'meetMax': 3}", 1, "bar", 27), 1);
    ck_assert_int_eq(met_by_ann("{'meetMax': 3}", 1, "bar", 27.1), 0);
}
