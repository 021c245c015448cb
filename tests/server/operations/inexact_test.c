/* `kith check` must report a restore that is not exact. kith has no such bug to show it with, so
 * this program is linked with one: see docker/package.mk. */
#include "server/cli/commands.h"
#include "tests/support/process.h"
#include <stdio.h>

World *real_restore(JsonText text, const SharedContent *content, Sink sink,
                    Errors *errors) __asm__("__real_world_restore_sharing");
World *faulty_restore(JsonText text, const SharedContent *content, Sink sink,
                      Errors *errors) __asm__("__wrap_world_restore_sharing");

static bool restores_wrongly;

World *faulty_restore(JsonText text, const SharedContent *content, Sink sink, Errors *errors)
{
    World *world = real_restore(text, content, sink, errors);
    if (restores_wrongly)
        submit(world, "give", "{'id': 'ann', 'item': 'egg'}");
    return world;
}

TEST(check_names_the_modules_that_a_restore_gets_wrong)
{
    write_file("w.json", "{'people': [{'id': 'ann'}]}");
    ck_assert_ptr_nonnull(freopen(scratch("report"), "w", stdout));
    restores_wrongly = true;
    char *words[] = {"check", (char *)scratch("w.json"), "--days", "1", NULL};
    ck_assert_int_eq(command_main(&check_command, 4, words), 1);
    fflush(stdout);
    const char *report = read_file("report");
    assert_contains(report, "Not exact");
    assert_contains(report, "halfway ends with another hash. These modules differ: kernel, core\n");
    ck_assert_ptr_null(strstr(report, "A rerun"));
}
