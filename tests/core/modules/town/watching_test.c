/* The views and the health checks. */
#include "tests/core/modules/town/town_test.h"
#include "tests/support/workload.h"

TEST(a_search_finds_the_living_and_the_departed)
{
    World *world = given("{'people': [{'id': 'a', 'name': 'Old Hob'},"
                         " {'id': 'b', 'name': 'Hob'}, {'id': 'c', 'name': 'Maud'}]}");
    submit(world, "remove", "{'id': 'b'}");
    json_t *found = at(view(world, "people", "{'q': 'hOB'}"), "people");
    ck_assert_uint_eq(json_array_size(found), 1);
    ck_assert_str_eq(text_at(found, "0/region"), "world");
    found = at(view(world, "people", "{'q': 'hob', 'gone': true}"), "people");
    ck_assert_uint_eq(json_array_size(found), 2);
    ck_assert_str_eq(text_at(found, "1/status"), "gone");
    ck_assert_str_eq(text_at(view(world, "people", "{'id': 'c'}"), "people/0/name"), "Maud");
}

TEST(lists_are_paged_and_the_departed_keep_a_name)
{
    World *world = given("{'places': [{'id': 'inn', 'slots': {'seat': 2}}, {'id': 'bar', 'in': "
                         "'inn'}, {'id': 'far'}],"
                         " 'people': [{'id': 'a', 'home': 'bar'}, {'id': 'b', 'name': 'Bo'}, "
                         "{'id': 'c'}, {'id': 'd', 'home': 'far'}]}");
    submit(world, "remove", "{'id': 'b'}");
    json_t *page = view(world, "people", "{'limit': 2}");
    ck_assert_str_eq(text_at(page, "people/1/id"), "c");
    page = view(world, "people", "{'limit': 2, 'after': %g}", number_at(page, "next"));
    ck_assert_str_eq(text_at(page, "people/0/place"), "far");
    ck_assert_ptr_null(at(page, "next"));
    ck_assert_uint_eq(json_array_size(at(view(world, "people", "{'place': 'inn'}"), "people")), 1);
    assert_json(sheet(world, "b"),
                "{'id': 'b', 'name': 'Bo', 'status': 'gone', 'place': null, 'doing': null}");
    ck_assert_ptr_null(sheet(world, "z"));
    ck_assert_str_eq(text_at(sheet(world, "a"), "id"), "a");
    ck_assert_str_eq(text_at(sheet(world, "a"), "name"), "a");

    page = view(world, "places", "{'limit': 1}");
    assert_json(at(page, "places/0/people"), "['a']");
    assert_json(at(page, "places/0/slots"), "{'seat': {'count': 2, 'taken': 0}}");
    ck_assert_str_eq(
        text_at(view(world, "places", "{'after': %g}", number_at(page, "next")), "places/0/id"),
        "bar");
}

#define FAMINE                                                                                     \
    "{'needs': [{'id': 'hunger', 'rise': 0.5}], 'people': [{'id': 'ann'}],"                        \
    " 'actions': [{'id': 'eat', 'minutes': 9, 'relieves': {'hunger': 1}, 'if': 'money>0'}]}"

TEST(the_check_names_who_starved_and_who_was_stuck)
{
    const char *faults = health_over(given(FAMINE), 2, FINDING_FAULT);
    assert_contains(faults, "ann starved: hunger");
    assert_contains(faults, "ann was stuck");
    assert_contains(health_over(given(FAMINE), 1, FINDING_NOTE), "\"eat\" never happened");
}

TEST(the_check_names_a_slot_over_its_capacity)
{
    World *world = given("{'places': [{'id': 'inn', 'slots': {'bed': 2}}], 'people': [{'id': 'a', "
                         "'home': 'inn'}, {'id': 'b', 'home': 'inn'}],"
                         " 'actions': [{'id': 'nap', 'slot': 'bed', 'minutes': 300, 'base': 1}]}");
    submit(world, "define", "{'places': [{'id': 'inn', 'slots': {'bed': 1}}]}");
    assert_contains(health_over(world, 0.1, FINDING_FAULT), "\"bed\" at inn");
}

TEST(the_reference_town_keeps_busy_and_well)
{
    json_t *definition = town_definition(100);
    json_object_del(definition, "bree");
    json_object_del(at(definition, "actions/8"), "interact");
    World *world = given_json(definition);
    forget_events(world, false);
    ck_assert_str_eq(health_over(world, 4, FINDING_FAULT), "");
    ck_assert_uint_ge(count_events(world, "started"), 12 * 100 * 4);
    ck_assert_str_eq(health_over(world, 1, FINDING_BROKEN), "");
}
