/* For testing `validate_state`. A test restores a copy of a sound world, changes the copy's state
 * in memory, and saves it. That gives an edited save whose hash is right. */
#pragma once
#include "tests/support/test.h"

/* The errors of restoring this world's save, which must be refused. */
static inline const char *restore_errors(const World *world)
{
    Errors errors = {0};
    Writer save = {0}, text = {0};
    world_write_snapshot(world, &save);
    ck_assert_msg(!world_restore(save.at, save.size, (Sink){0}, &errors), "the save was accepted");
    errors_describe(&errors, NULL, &text);
    const char *described = text_of("%s", writer_text(&text));
    errors_free(&errors);
    writer_free(&save);
    writer_free(&text);
    return described;
}

/* Runs `edit`, in which `world` is a copy of `sound`, and expects an error at `pointer`. */
#define assert_edit_refused(sound, edit, pointer)                                                  \
    do {                                                                                           \
        World *world = restored(sound);                                                            \
        edit;                                                                                      \
        assert_contains(restore_errors(world), pointer);                                           \
    } while (0)
