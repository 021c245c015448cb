/* Setting out in time, and ways that shut. */
#include "tests/core/modules/town/town_test.h"

static World *commuter(const char *nia)
{
    return given("{'start': 300, 'places': [{'id': 'hut'}, {'id': 'shop'}, {'id': 'lake'}],"
                 " 'links': [['hut', 'shop', 50], ['hut', 'lake', 40]],"
                 " 'actions': [{'id': 'work', 'minutes': 60, 'rank': -1},"
                 "  {'id': 'sleep', 'minutes': 60, 'rank': -1, 'then': 'var.slept+=1'},"
                 "  {'id': 'rest', 'at': 'home', 'minutes': 100, 'base': 0.01},"
                 "  {'id': 'swim', 'at': 'lake', 'minutes': 10, 'base': 1, 'hours': [7, 8]}],"
                 " 'people': [{'id': 'nia', 'home': 'hut', %s}]}",
                 nia);
}

#define BAKER "'job': {'id': 'baker', 'place': 'shop', 'action': 'work', 'shifts': [[8, 12]]}"

static void assert_begins_work_at_eight(World *world)
{
    advance(world, 180);
    assert_doing(world, "nia", "work");
    assert_near(number_at(sheet(world, "nia"), "doing/start"), 480);
    assert_place(world, "nia", "shop");
}

TEST(a_worker_sets_out_in_time_and_starts_no_walk_that_would_make_them_late)
{
    World *world = commuter(BAKER);
    advance(world, 100);
    assert_contains(why_not(world, "nia", "swim"), "would make them late");
    assert_begins_work_at_eight(commuter(BAKER));
    ck_assert_str_eq(health_over(commuter(BAKER), 4, FINDING_FAULT), "");
}

TEST(a_routine_finishes_one_entry_in_time_to_walk_to_the_next)
{
    World *world = commuter("'routine': [[8, 'shop', 'work'], [22, 'home', 'sleep']]");
    assert_begins_work_at_eight(world);
    assert_near(term(world, "nia", "var.slept"), 1);
}

TEST(someone_who_has_set_out_early_does_not_turn_back)
{
    World *world = commuter("'routine': [[8, 'shop', 'work'], [22, 'home', 'sleep']]");
    advance(world, 170);
    submit(world, "define", "{'people': [{'id': 'nia', 'label': 'baker'}]}");
    advance(world, 10);
    ck_assert_uint_eq(count_events(world, "set-out"), 1);
    assert_near(number_at(sheet(world, "nia"), "doing/start"), 480);
}

/* The farther field is the better, so it would weigh more. */
static World *field_hand(const char *near_hours)
{
    return given(
        "{'start': 300, 'needs': [{'id': 'pride', 'rise': 0, 'start': 0.5}],"
        " 'places': [{'id': 'hut'}, {'id': 'near', 'tags': ['field'], 'hours': %s},"
        "  {'id': 'far', 'tags': ['field'], 'quality': 2}],"
        " 'links': [['hut', 'near', 10], ['hut', 'far', 20]],"
        " 'config': {'top': 1, 'travelScale': 1000000},"
        " 'actions': [{'id': 'work', 'at': 'tag:field', 'minutes': 60, 'rank': -1,"
        "   'relieves': {'pride': 0.1}}, {'id': 'rest', 'at': 'home', 'minutes': 600, 'base': 1}],"
        " 'people': [{'id': 'nia', 'home': 'hut',"
        "  'job': {'id': 'hand', 'action': 'work', 'shifts': [[8, 12]]}}]}",
        near_hours);
}

TEST(a_worker_who_sets_out_for_the_nearest_workplace_picks_no_farther_one)
{
    World *world = field_hand("[6, 18]");
    advance(world, 180);
    assert_doing(world, "nia", "work");
    assert_place(world, "nia", "near");
}

TEST(a_worker_whose_nearest_workplace_is_shut_goes_to_the_next_at_once)
{
    World *world = field_hand("[13, 18]");
    advance(world, 190);
    assert_doing(world, "nia", "work");
    assert_place(world, "nia", "far");
}

TEST(the_check_names_someone_who_is_always_late)
{
    World *world =
        commuter(BAKER ", 'routine': [[0, 'home', 'sleep', {'rank': 9}], [8, 'here', '*']]");
    assert_contains(health_over(world, 3, FINDING_FAULT), "nia is always late: by 50 minutes");
}

/* Ann has just set out on a - b - c - d, ten minutes each, with a door between b and c. */
static World *walker(const char *door, const char *more_links)
{
    World *world = given(
        "{'start': 0, 'facts': {'gate': true}, 'places': [{'id': 'a'}, {'id': 'b'}, {'id': 'c'}, "
        "{'id': 'd'}],"
        " 'links': [['a', 'b', 10], {'from': 'b', 'to': 'c', 'minutes': 10%s}, ['c', 'd', 10]%s],"
        " 'people': [{'id': 'ann', 'home': 'a', 'player': true, 'inv': {'key': 1}}]}",
        door, more_links);
    submit(world, "go", "{'id': 'ann', 'to': 'd'}");
    return world;
}

#define GATE ", 'closed': 'gate'"

static World *shut_after(World *world, double minutes)
{
    advance(world, minutes);
    submit(world, "fact", "{'key': 'gate', 'value': false}");
    return world;
}

static void assert_stopped_at_b(World *world)
{
    advance(world, 60);
    assert_place(world, "ann", "b");
    ck_assert_str_eq(text_at(last_event(world, "failed"), "why"), "the way is shut");
}

TEST(a_walk_stops_when_a_gate_shuts_a_key_is_lost_or_a_door_is_defined)
{
    assert_stopped_at_b(shut_after(walker(GATE, ""), 18));
    World *world = walker(", 'locked': 'key'", "");
    advance(world, 12);
    submit(world, "give", "{'id': 'ann', 'item': 'key', 'count': -1}");
    assert_stopped_at_b(world);
    world = walker("", "");
    advance(world, 12);
    submit(world, "define",
           "{'links': [{'from': 'b', 'to': 'c', 'minutes': 10, 'closed': 'new'}]}");
    assert_stopped_at_b(world);
}

TEST(a_walk_takes_another_way_and_ignores_a_gate_that_shuts_behind_it)
{
    World *world = shut_after(walker(GATE, ", ['b', 'd', 45]"), 12);
    assert_near(number_at(sheet(world, "ann"), "doing/end"), 12 + 45);
    world = shut_after(walker(GATE, ""), 21);
    assert_near(number_at(sheet(world, "ann"), "doing/end"), 30);
}
