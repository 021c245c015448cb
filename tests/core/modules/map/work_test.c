#include "core/kernel/kernel.h"
#include "tests/support/test.h"

static int64_t work_to_go(int x)
{
    World *world =
        given("{'map': {'legend': {'0': {}}, 'regions': [{'id': 'road', 'tiles': ['%01000d']}]},"
              " 'places': [{'id': 'inn', 'position': [0, 0]}],"
              " 'people': [{'id': 'ann', 'home': 'inn', 'player': true}]}",
              0);
    int64_t before = world->work;
    submit(world, "go", "{'id': 'ann', 'to': [%d, 0]}", x);
    return world->work - before;
}

/* The search expands every tile of the road, at eight tiles to a unit. */
TEST(a_long_path_is_charged_as_more_work)
{
    ck_assert_int_ge(work_to_go(801) - work_to_go(1), 800 / 8);
}
END_TEST
