/* People of the bundled town are sent to random tiles, at random moments. */
#include "core/base/luck.h"
#include "core/base/memory.h"
#include "tests/core/modules/map/maps.h"

static const char *const wanderers[] = {"hob", "pip", "rafe", "sabine", "marek"};

static bool try_go(World *world, const char *args)
{
    Errors errors = {0};
    Writer result = {0};
    bool taken =
        world_input(world, input_named("go", &errors), parsed("%s", args), &result, &errors);
    errors_free(&errors);
    writer_free(&result);
    return taken;
}

TEST(a_watched_and_restored_world_wanders_as_an_undisturbed_one_does)
{
    World *straight = given_json(file_json("server/worlds/town.json"));
    World *watched = restored(straight);
    Stream stream = stream_open(1, 0);
    int taken = 0;
    for (int step = 0; step < 300; step++) {
        const char *who = wanderers[draw_index(&stream, COUNT_OF(wanderers))];
        const char *region = draw_chance(&stream, 0.8) ? "alderford" : "stonewick";
        uint32_t x = draw_index(&stream, 48);
        uint32_t y = draw_index(&stream, 32);
        const char *args = text_of("{'id': '%s', 'to': [%u, %u, '%s']}", who, x, y, region);
        bool went = try_go(straight, args);
        ck_assert_int_eq(try_go(watched, args), went);
        taken += went;

        double minutes = draw_index(&stream, 12);
        advance(straight, minutes);
        advance(watched, minutes);
        view(watched, "scene", "{'region': '%s'}", region);
        if (step % 30 == 0) {
            World *before = watched;
            watched = restored(before);
            discard(before);
        }
    }
    ck_assert_int_gt(taken, 100);
    ck_assert_str_eq(dumped(view(watched, "scene", "{}")), dumped(view(straight, "scene", "{}")));
    ck_assert_uint_eq(world_hash(watched).whole, world_hash(straight).whole);
    ck_assert_str_eq(health_over(watched, 0.2, FINDING_BROKEN), "");
}
END_TEST
