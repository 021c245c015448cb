/* Edited saves that the town must refuse. */
#include "core/modules/town/state.h"
#include "tests/support/edited.h"

/* Ann is at work in the mill, and bo is away. */
static World *working_day(void)
{
    World *world = given(
        "{'start': 600, 'places': [{'id': 'mill'}, {'id': 'inn'}],"
        " 'needs': [{'id': 'rest', 'rise': 0.1}], 'actions': [{'id': 'grind', 'minutes': 60}],"
        " 'people': [{'id': 'ann', 'home': 'mill',"
        "  'job': {'id': 'miller', 'action': 'grind', 'shifts': [[8, 17]]}}, {'id': 'bo'}]}");
    submit(world, "away", "{'id': 'bo', 'until': 900}");
    submit(world, "at", "{'t': 700, 'name': 'first'}");
    submit(world, "at", "{'t': 800, 'name': 'second'}");
    return world;
}

static Person *named(const World *world, const char *id)
{
    return person_at(world, person_find(world, sym(world, id)));
}

TEST(a_person_is_either_away_or_in_play)
{
    World *sound = working_day();
    assert_edit_refused(sound, named(world, "bo")->status = STATUS_ACTIVE, "/state/people/bo/away");
    assert_edit_refused(sound, named(world, "bo")->place = named(world, "ann")->place,
                        "/state/people/bo/status");
}
END_TEST

TEST(nearness_must_be_mutual)
{
    World *sound = working_day();
    submit(sound, "observe", "{'people': [{'id': 'ann', 'near': ['bo']}]}");
    assert_edit_refused(sound, named(world, "bo")->near.count = 0, "/state/people/ann/near");
}
END_TEST

TEST(a_doing_must_fit_the_time_and_the_place)
{
    World *sound = working_day();
    assert_edit_refused(sound, named(world, "ann")->doing.start += HOUR,
                        "/state/people/ann/doing/start");
    assert_edit_refused(sound, named(world, "ann")->doing.end = 0, "/state/people/ann/doing");
    assert_edit_refused(sound, named(world, "ann")->doing.kind = DOING_NONE,
                        "/state/people/ann/doing");
    assert_edit_refused(sound, named(world, "ann")->place = NULL, "/state/people/ann/place");
}
END_TEST

TEST(needs_shifts_and_timers_must_be_in_order)
{
    World *sound = working_day();
    assert_edit_refused(sound, named(world, "ann")->needs.at[0].level = 2 * FX_ONE,
                        "/state/people/ann/needs/rest/level");
    assert_edit_refused(sound, named(world, "ann")->job.shifts.at[0].to = 25 * FX_ONE,
                        "/state/people/ann/job");
    assert_edit_refused(
        sound, town_of(world)->state.alarms.at[1].seq = town_of(world)->state.alarms.at[0].seq,
        "/state/timers");
}
END_TEST

TEST(a_mean_is_charged_for_each_person)
{
    World *world = given("{}");
    for (int i = 0; i < 160; i++)
        submit(world, "person", "{'id': 'p%d'}", i);
    int64_t before = world->work;
    look(world, "mean", "{'expr': '= money + 1'}");
    ck_assert_int_ge(world->work - before, 160 * 3 / ITEMS_SCANNED_A_UNIT);
}
END_TEST
