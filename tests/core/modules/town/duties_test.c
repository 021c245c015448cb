#include "tests/core/modules/town/town_test.h"
#include <string.h>

static World *day_of(double start_hour, const char *ann)
{
    return given(
        "{'start': %g, 'needs': [{'id': 'hunger', 'rise': 0.1, 'start': 0}],"
        " 'places': [{'id': 'hut'}, {'id': 'mill'}, {'id': 'park', 'tags': ['green'], 'offers': "
        "['grind']},"
        "            {'id': 'lawn', 'in': 'park'}],"
        " 'links': [['hut', 'mill', 10], ['hut', 'park', 10]],"
        " 'actions': [{'id': 'sleep', 'at': 'home', 'minutes': 60, 'rank': -1, 'tags': ['sleep']},"
        "  {'id': 'grind', 'at': 'hut', 'minutes': 60, 'rank': -1}, {'id': 'kick', 'at': "
        "'tag:green', 'minutes': 30, 'rank': -1},"
        "  {'id': 'eat', 'minutes': 10, 'relieves': {'hunger': 0.9}, 'if': 'need.hunger>0.5'},"
        "  {'id': 'hum', 'minutes': 45, 'base': 0.001}],"
        " 'people': [{'id': 'ann', 'home': 'hut', %s}]}",
        start_hour * 60, ann);
}

#define MILLER "'job': {'id': 'miller', 'place': 'mill', 'action': 'grind', 'shifts': "

TEST(a_shift_breaks_in_and_is_filled_at_the_place_of_work)
{
    World *world = day_of(7.5, MILLER "[[8, 12]]}");
    advance(world, 20);
    assert_json(
        last_event(world, "stopped"),
        "{'id': 'ann', 'action': 'hum', 'place': 'hut', 'frac': 0.444444, 'why': 'outranked'}");
    advance(world, 10);
    assert_json(last_event(world, "started"),
                "{'id': 'ann', 'action': 'grind', 'place': 'mill', 'layer': 'job', 'end': 720}");
    assert_near(term(world, "ann", "= at:work and job:miller and doing:grind and place:mill"), 1);
}

TEST(a_night_shift_belongs_to_the_day_that_it_begins)
{
    assert_doing(day_of(25, MILLER "[[22, 6]], 'days': [0]}"), "ann", "grind");
    assert_doing(day_of(1, MILLER "[[22, 6]], 'days': [0]}"), "ann", "hum");
    assert_doing(day_of(47, MILLER "[[22, 6]], 'days': [0]}"), "ann", "hum");
    assert_doing(day_of(7 * 24 + 22, MILLER "[[22, 6]], 'days': [0]}"), "ann", "grind");
}

TEST(an_urgent_need_breaks_a_routine_at_the_moment_it_becomes_so)
{
    World *world = day_of(0, "'routine': [[0, 'home', 'sleep'], [12, 'here', '*']]");
    advance(world, 509.999);
    assert_doing(world, "ann", "sleep");
    advance(world, 0.001);
    assert_doing(world, "ann", "eat");
    advance(world, 10);
    assert_near(number_at(last_event(world, "started"), "end"), 720);
}

TEST(only_a_desperate_need_breaks_a_shift)
{
    World *world = day_of(0, MILLER "[[0, 20]]}");
    advance(world, 581.999);
    assert_doing(world, "ann", "grind");
    advance(world, 0.001);
    assert_doing(world, "ann", "eat");
}

TEST(an_urge_never_cuts_a_walk_but_a_boundary_does)
{
    World *world =
        day_of(0, "'needs': {'hunger': 0.84}, 'routine': [[0, 'park', 'kick'], [9, 'here', '*']]");
    advance(world, 9);
    assert_doing(world, "ann", "kick");
    world = day_of(0, "'routine': [[0, 'park', 'kick'], [0.05, 'here', '*']]");
    advance(world, 3);
    assert_doing(world, "ann", "hum");
    assert_place(world, "ann", "hut");
}

TEST(the_last_entry_wraps_round_to_the_first)
{
    World *world = day_of(2, "'routine': [[22, 'home', 'sleep'], [6, null, 'free']]");
    assert_near(number_at(last_event(world, "started"), "end"), 360);
}

TEST(anything_at_a_place_covers_what_is_done_or_offered_there)
{
    json_t *candidates =
        at(look(day_of(0, "'routine': [[0, 'lawn', '*']]"), "why", "{'id': 'ann'}"), "candidates");
    assert_contains(dumped(candidates), "kick");
    ck_assert_ptr_null(strstr(dumped(candidates), "grind"));
    World *world = day_of(
        0, "'place': 'park', 'instincts': {'kick': 0, 'hum': 0}, 'routine': [[0, 'park', '*']]");
    assert_json(last_event(world, "started"),
                "{'id': 'ann', 'action': 'grind', 'place': 'park', 'layer': 'routine', 'end': 60}");
}

#define VARIANTS                                                                                   \
    "'routine': [{'when': 'fact:fair', 'plan': [[0, 'park', 'kick']]}, {'days': [0], 'plan': "     \
    "[[9, null, '*'], [22, 'home', 'sleep']]},"                                                    \
    " {'days': [1], 'plan': [[6, null, '*'], [22, 'home', 'sleep']]}]"

TEST(the_first_variant_that_fits_is_the_routine)
{
    assert_doing(day_of(7, VARIANTS), "ann", "sleep");
    assert_doing(day_of(24 + 7, VARIANTS), "ann", "hum");
    assert_doing(day_of(48 + 3, VARIANTS), "ann", "hum");
    assert_near(number_at(last_event(day_of(23, VARIANTS), "started"), "end"), (24 + 6) * 60);

    World *world = day_of(12, VARIANTS);
    submit(world, "fact", "{'key': 'fair', 'value': true}");
    assert_doing(world, "ann", "hum");
    advance(world, 45);
    assert_doing(world, "ann", "kick");
}

TEST(defining_someone_again_replaces_only_what_is_given)
{
    World *world = day_of(9, "'traits': {'wit': 0.9}, 'vars': {'money': 5}, " MILLER "[[8, 12]]}");
    advance(world, 30);
    submit(world, "define",
           "{'needs': [{'id': 'fun', 'rise': 0.6}],"
           " 'people': [{'id': 'ann', 'job': null, 'home': 'park', 'vars': {'money': 0}}]}");
    assert_doing(world, "ann", "hum");
    assert_near(term(world, "ann", "= trait.wit + money"), 5.9);
    assert_json(eval(world, "ann", NULL, "home"), "'park'");
    assert_near(term(world, "ann", "need.fun"), 0.2);
}

TEST(a_restored_world_goes_on_as_the_first_does)
{
    World *world =
        day_of(7, VARIANTS ", " MILLER "[[8, 12]]}, 'inv': {'egg': 2}, 'vars': {'a': 'b'}");
    submit(world, "direct",
           "{'id': 'ann', 'directive': {'do': 'hum', 'at': ['mill', 'tag:green', 'person:ann'], "
           "'until': 500}}");
    submit(world, "at", "{'t': 900, 'name': 'bell'}");
    World *copy = restored(world);
    advance(world, 3000);
    advance(copy, 3000);
    ck_assert_uint_eq(world_hash(world).whole, world_hash(copy).whole);
}
