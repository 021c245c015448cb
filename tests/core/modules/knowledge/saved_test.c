/* An edited saved game cannot hold lists that reasoning would trip over. */
#include "core/modules/knowledge/knowledge.h"
#include "tests/support/edited.h"

static void hold_first_again(Knower *self)
{
    HeldStatement again = {statement_keep(self->held.at->statement)};
    vec_push(&self->held, again);
}

static void add_desires(Knower *self, int count)
{
    while (count--) {
        Desire again = {clause_keep(self->desires.at->goal), FX_ONE};
        vec_push(&self->desires, again);
    }
}

TEST(a_save_with_impossible_knowledge_is_refused)
{
    World *sound =
        given("{'people': [{'id': 'ann', 'knows': ['calm'], 'desires': [{'goal': 'rich'}]}]}");
    PersonId ann = world_person(sound, "ann");
    assert_edit_refused(sound, hold_first_again(knower(world, ann)), "/knows/ann");
    assert_edit_refused(sound, knower(world, ann)->held.at->heard = -1, "/knows/ann/0");
    assert_edit_refused(sound, vec_push(&knower(world, ann)->doubted, NULL), "/doubted/ann/0");
    assert_edit_refused(sound, vec_push(&knower(world, ann)->withholds, NULL), "/withholds/ann/0");
    assert_edit_refused(sound, vec_add(&knower(world, ann)->desires), "/desires/ann/1");
    assert_edit_refused(sound, add_desires(knower(world, ann), DESIRE_LIMIT), "/desires/ann");
}
