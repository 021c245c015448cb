/* An edited saved game cannot hold a genome that a birth would fail to read. */
#include "core/modules/genes/genome.h"
#include "tests/support/edited.h"

TEST(a_save_with_an_incomplete_genome_is_refused)
{
    World *sound = given("{'genes': {'genes': [{'id': 'eyes', 'alleles': ['brown', 'blue']}],"
                         " 'looks': [{'id': 'height'}]}, 'people': [{'id': 'ann'}]}");
    PersonId ann = world_person(sound, "ann");
    const char *pointer = "/state/mod/genes/genomes/ann";
    assert_edit_refused(sound, genome_of(world, ann)->genes.at->copies.count = 0, pointer);
    assert_edit_refused(sound, genome_of(world, ann)->genes.at->copies.at[0] = sym(world, "red"),
                        pointer);
    assert_edit_refused(sound, genome_of(world, ann)->blends[BLEND_LOOK].count = 0, pointer);
}
