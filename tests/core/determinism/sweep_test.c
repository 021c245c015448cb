/* Text that nothing refers to is let go, and that changes nothing. */
#include "core/kernel/internal.h"
#include "tests/support/scenes.h"
#include "tests/support/test.h"

enum { MEGABYTE = 1 << 20 };

static uint64_t text_bytes(const World *world)
{
    return world->kernel->symbols.bytes;
}

static const char *snapshot_of(const World *world)
{
    Writer out = {0};
    world_write_snapshot(world, &out);
    const char *text = text_of("%s", writer_text(&out));
    writer_free(&out);
    return text;
}

TEST(notes_leave_a_bounded_amount_of_text)
{
    World *world = given("{}");
    forget_events(world, false);
    uint64_t most = 0;
    for (int i = 0; i < 1000; i++) {
        submit(world, "log", "{'kind': '%08000d'}", i);
        most = text_bytes(world) > most ? text_bytes(world) : most;
    }
    ck_assert_uint_lt(most, (uint64_t)2 * MEGABYTE); /* Of 8 that were sent. */
}
END_TEST

static void replace_everything(World *world, int n)
{
    submit(world, "fact", "{'key': 'f%d'}", n);
    submit(world, "fact", "{'key': 'f%d', 'value': null}", n);
    submit(world, "fact", "{'key': 'news', 'value': 'v%d'}", n);
    submit(world, "setVar", "{'id': 'ann', 'name': 'motto', 'value': 'm%d'}", n);
    submit(world, "direct", "{'id': 'ann', 'directive': {'do': 'nap', 'at': 'tag:t%d'}}", n);
    submit(world, "define", "{'terms': {'busy': 'fact:b%d'}}", n);
    submit(world, "mind.believe", "{'id': 'ann', 'key': 'did:s%d:d%d', 'value': true}", n, n);
}

TEST(text_that_was_replaced_is_let_go_and_the_rest_is_kept)
{
    World *world = given("{'people': [{'id': 'ann'}], "
                         " 'actions': [{'id': 'nap', 'minutes': 10}]}");
    submit(world, "tune", "{'module': 'relations', 'values': {'beliefCap': 1}}");
    replace_everything(world, 100);
    sweep_text(world);
    uint64_t before = text_bytes(world);
    for (int n = 101; n < 110; n++)
        replace_everything(world, n);
    ck_assert_uint_gt(text_bytes(world), before);
    const char *snapshot = snapshot_of(world);
    sweep_text(world);
    ck_assert_uint_eq(text_bytes(world), before);
    ck_assert(strcmp(snapshot_of(world), snapshot) == 0);
    submit(world, "fact", "{'key': 'b109'}");
    assert_near(eval_number(world, "ann", NULL, "busy"), 1);
}
END_TEST

static const char *play(const json_t *scene, bool sweeping)
{
    enum { LATER_SWEEPS = 6, MINUTES_BETWEEN = 120 };
    World *world = given_json(file_json(text_at(scene, "world")));
    forget_events(world, false);
    const json_t *inputs = scene_inputs(scene);
    for (size_t i = 0; i < json_array_size(inputs) + LATER_SWEEPS; i++) {
        if (sweeping)
            sweep_text(world);
        if (i < json_array_size(inputs))
            scene_apply(world, json_array_get(inputs, i));
        else
            advance(world, MINUTES_BETWEEN);
    }
    const char *snapshot = snapshot_of(world);
    discard(world);
    return snapshot;
}

TEST(a_sweep_before_every_input_changes_no_scene)
{
    const char *name;
    json_t *scenes = file_json(SCENES), *scene;
    json_object_foreach (scenes, name, scene)
        ck_assert_msg(strcmp(play(scene, true), play(scene, false)) == 0, "%s differs", name);
}
END_TEST
