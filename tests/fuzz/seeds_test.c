#include "core/base/memory.h"
#include "tests/fuzz/targets.h"
#include "tests/support/test.h"
#include <stdlib.h>

static bool accepts_cut(const Target *target, const Writer *seed, size_t size)
{
    return target->run(memcpy(at_test_end(free, mem_new(size + 1)), seed->at, size), size);
}

TEST(each_target_accepts_its_seeds_and_survives_them_cut_short)
{
    enum { CUTS = 40 };
    for (const Target *target = targets; target->name; target++) {
        Seeds seeds = seeds_of(target);
        ck_assert_int_gt(seeds.count, 0);
        int refused = 0;
        EACH (Writer, seed, seeds) {
            ck_assert_msg(target->run(writer_text(seed), seed->size), "%s refuses %.200s",
                          target->name, seed->at);
            for (size_t size = seed->size / CUTS + 1; size < seed->size;
                 size += seed->size / CUTS + 1)
                refused += !accepts_cut(target, seed, size);
            writer_free(seed);
        }
        ck_assert_msg(refused, "%s refuses nothing", target->name);
        vec_free(&seeds);
    }
}
END_TEST
