/* An edited saved game cannot break the family tree or the guard on couples. */
#include "core/modules/life/cradle.h"
#include "tests/support/edited.h"

static World *family(void)
{
    World *world = given("{'people': [{'id': 'ann'}, {'id': 'bo', 'parents': ['ann']},"
                         " {'id': 'cy', 'parents': ['ann']}, {'id': 'di', 'partner': 'bo'},"
                         " {'id': 'ed', 'attraction': {'cy': 0.5}}, {'id': 'kid', 'born': 0},"
                         " {'id': 'old'}]}");
    submit(world, "cradle.depart", "{'id': 'old'}");
    return world;
}

static void add_parent(World *world, const char *child, const char *parent)
{
    Parentage *parentage = put_by_person(&cradle_of(world)->parents, world_person(world, child));
    vec_push(&parentage->parents, world_person(world, parent));
}

static void make_newborn(World *world, const char *id)
{
    person_at(world, world_person(world, id))->has_born = true;
}

TEST(a_save_with_impossible_parents_is_refused)
{
    World *sound = family();
    assert_edit_refused(sound, add_parent(world, "ann", "bo"), "their own ancestor");
    assert_edit_refused(sound, add_parent(world, "ed", "ed"), "/cradle/parents/ed");
    assert_edit_refused(sound, add_parent(world, "bo", "ann"), "/cradle/parents/bo");
    assert_edit_refused(sound, (add_parent(world, "bo", "ed"), add_parent(world, "bo", "old")),
                        "/cradle/parents/bo");
}

TEST(a_save_cannot_put_a_child_or_close_kin_in_a_couple)
{
    World *sound = family();
    assert_edit_refused(sound, add_parent(world, "di", "ann"), "share a parent");
    assert_edit_refused(sound, add_parent(world, "di", "bo"), "one descends from the other");
    assert_edit_refused(sound, make_newborn(world, "di"), "/relations/partner/di");
    assert_edit_refused(sound, make_newborn(world, "cy"), "/relations/pairs");
}

TEST(a_save_must_record_departures_and_minors_soundly)
{
    World *sound = family();
    assert_edit_refused(sound, cradle_of(world)->departed.count = 0, "/cradle/departed/old");
    assert_edit_refused(sound, life_of(world, world_person(world, "kid"))->minority.year = 0,
                        "/cradle/minors/kid");
    assert_edit_refused(sound, cradle_of(world)->next = -1, "/cradle/next");
}
