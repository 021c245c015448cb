/* Whoever starts an action meets a few of those who are acting there. */
#include "core/modules/town/choosing/internal.h"

const Hook meeting_hook = {"meeting"};

/* From this size on, a crowd is sampled rather than listed. */
enum { LARGE_CROWD = 32, SAMPLES_PER_MEETING = 8 };

typedef struct {
    PersonId at[MEETINGS_LIMIT];
    uint32_t count;
} Met;

static bool acts_at(const World *world, PersonId other, const Place *place)
{
    const Person *person = person_at(world, other);
    return person->doing.kind == DOING_ACT && !person->doing.action->sleep &&
           place_within(person->place, place);
}

/* This costs more than acts_at, so it is asked only of those who were drawn. */
static bool can_meet(const World *world, PersonId id, PersonId other)
{
    return person_can(world, other, ABLE_TO_SEE) && are_together(world, id, other);
}

static bool is_met(const Met *met, PersonId other)
{
    for (uint32_t i = 0; i < met->count; i++)
        if (met->at[i] == other)
            return true;
    return false;
}

/* Draws from everyone in the root, and skips those who do not qualify. The odds are the same as in
 * pick_from_list, which runs afterwards if too few were found. */
static void pick_by_sampling(const World *world, PersonId id, const Place *place, uint32_t most,
                             Met *met)
{
    const People *present = present_in_root(place);
    Stream stream = person_stream(world, id);
    for (uint32_t tries = 0; met->count < most && tries < most * SAMPLES_PER_MEETING; tries++) {
        PersonId other = present->at[draw_index(&stream, present->count)];
        if (other != id && acts_at(world, other, place) && !is_met(met, other) &&
            can_meet(world, id, other))
            met->at[met->count++] = other;
    }
}

static void pick_from_list(const World *world, PersonId id, const Place *place, uint32_t most,
                           Met *met)
{
    People *crowd = &town_of(world)->scratch.crowd;
    crowd->count = 0;
    EACH (const PersonId, other, *present_in_root(place))
        if (*other != id && acts_at(world, *other, place) && !is_met(met, *other))
            vec_push(crowd, *other);
    if (!crowd->count)
        return;
    Stream stream = person_stream(world, id);
    for (int tries = 0; met->count < most && crowd->count && tries < MEETINGS_LIMIT; tries++) {
        uint32_t i = draw_index(&stream, crowd->count);
        if (can_meet(world, id, crowd->at[i]))
            met->at[met->count++] = crowd->at[i];
        crowd->at[i] = crowd->at[--crowd->count];
    }
}

void hold_meetings(World *world, PersonId id)
{
    const TownSettings *settings = town_settings(world);
    const Doing *doing = &person_at(world, id)->doing;
    const Place *place = doing->place;
    uint32_t most = (uint32_t)settings->meet_max;
    int64_t seq = doing->seq;
    if (!place || !most || !person_can(world, id, ABLE_TO_SEE))
        return;
    Met met;
    met.count = 0;
    if (present_in_root(place)->count >= LARGE_CROWD)
        pick_by_sampling(world, id, place, most, &met);
    if (met.count < most)
        pick_from_list(world, id, place, most, &met);

    for (uint32_t i = 0; i < met.count && person_lives(world, id) && doing->seq == seq; i++) {
        PersonId other = met.at[i];
        if (!person_lives(world, other) || !acts_at(world, other, place))
            continue;
        Fixed their_end = person_at(world, other)->doing.end;
        double overlap = real((their_end < doing->end ? their_end : doing->end) - world->now);
        if (overlap >= settings->meet_minutes)
            hook_run(world, &meeting_hook, &(MeetingCall){id, other, place, overlap});
    }
}
