/* An edited saved game cannot misfile a situation. */
#include "core/modules/recipe/internal.h"
#include "tests/support/edited.h"

static Situation *first_of(const World *world, const char *id)
{
    return recipes_of(world, world_person(world, id))->situations.at;
}

TEST(a_save_with_a_misfiled_situation_is_refused)
{
    World *sound = given("{'recipes': {'recipes': [{'id': 'brew', 'req': {'start': 1},"
                         " 'effects': [{'slot': {'id': 'pot'}}, {'wait': 10}]}]},"
                         " 'people': [{'id': 'ann'}, {'id': 'bo'}]}");
    submit(sound, "recipes.start", "{'who': 'ann'}");
    submit(sound, "recipes.start", "{'who': 'bo'}");
    assert_edit_refused(sound, first_of(world, "bo")->number = 1, "s:1 must have an id of its own");
    assert_edit_refused(sound, recipe_state(world)->begun = 1, "s:2 must have an id of its own");
    assert_edit_refused(sound, first_of(world, "bo")->who = world_person(world, "ann"),
                        "s:2 must belong to");
    assert_edit_refused(sound, first_of(world, "bo")->step = -1, "/situations/bo/0/step");
    assert_edit_refused(sound, first_of(world, "bo")->seq = 0, "/situations/bo/0/seq");
    assert_edit_refused(sound, first_of(world, "bo")->slots.at->rule.id = NULL,
                        "s:2 must give each slot");
}
