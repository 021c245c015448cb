/* Checks a restored state: the guests against the order, and the masks against their wearers. */
#include "core/modules/ball/ball.h"

static bool guests_match_order(const World *world)
{
    const Ball *ball = ball_of(world);
    uint32_t count = 0;
    EACH (const PersonId, person, ball_declarations(world)->order) {
        if (ball->ending || !person_lives(world, *person))
            continue;
        if (count == ball->guests.count || ball->guests.at[count++] != *person)
            return false;
    }
    return count == ball->guests.count;
}

static void validate_guests(Reader *reader)
{
    const World *world = reader->world;
    const Ball *ball = ball_of(world);
    if (!guests_match_order(world)) {
        refuse_state(reader, MODULE_BALL, "guests", NOBODY,
                     "must be the living people of the order, or nobody once the ball is over");
        return;
    }
    EACH (const PersonId, guest, ball->guests)
        if (!syms_have(&person_at(world, *guest)->holds, ball->words.ball))
            refuse_state(reader, MODULE_BALL, "guests", NOBODY, "\"%s\" is not held by the ball",
                         identity(world, *guest)->key->text);
}

static void validate_masks(Reader *reader)
{
    const World *world = reader->world;
    EACH (const MaskSpot, spot, ball_of(world)->masks)
        if (spot->wearer && guest_at(world, spot->wearer)->mask != spot->mask)
            refuse_state(reader, MODULE_BALL, "masks", NOBODY,
                         "\"%s\" has a wearer who does not wear it", spot->mask->def.id->text);
    EACH (const PersonId, person, world->living) {
        const Mask *mask = guest_at(world, *person)->mask;
        const MaskSpot *spot = mask ? find_by_def(&ball_of(world)->masks, mask) : NULL;
        if (mask && (!spot || spot->wearer != *person))
            refuse_state(reader, MODULE_BALL, "mask", *person,
                         "must have them as its wearer in `masks`");
    }
}

void validate_ball(Reader *reader)
{
    validate_guests(reader);
    validate_masks(reader);
}
