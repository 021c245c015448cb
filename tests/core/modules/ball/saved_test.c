/* An edited saved game cannot hold guests or masks that the ball could not have. */
#include "core/modules/ball/ball.h"
#include "tests/support/edited.h"

TEST(a_save_with_impossible_guests_or_masks_is_refused)
{
    World *sound = given_json(file_json("server/worlds/masquerade.json"));
    PersonId wren = world_person(sound, "Wren"), oriel = world_person(sound, "Oriel");
    assert_edit_refused(sound, vec_push(&ball_of(world)->guests, wren), "/ball/guests");
    assert_edit_refused(sound, ball_of(world)->guests.count--, "/ball/guests");
    assert_edit_refused(sound, ball_of(world)->dance = -1, "/ball/dance");
    assert_edit_refused(sound, guest_at(world, wren)->asked = -1, "/ball/asked/Wren");
    assert_edit_refused(sound, guest_at(world, wren)->mask = NULL, "/ball/masks");
    assert_edit_refused(sound, guest_at(world, wren)->mask = guest_at(world, oriel)->mask,
                        "/ball/mask/Wren");
}
