/* Whoever starts an action meets a few of those who are acting there. */
#include "core/modules/town/choosing/company.h"
#include "core/modules/town/choosing/internal.h"

const Hook meeting_hook = {"meeting"};

typedef struct {
    PersonId at[MEETINGS_LIMIT];
    uint32_t count;
} Met;

static inline bool acts_at(const World *world, PersonId other, const Place *place)
{
    const Person *person = person_at(world, other);
    return person->doing.kind == DOING_ACT && !person->doing.action->sleep &&
           place_within(person->place, place);
}

/* A fair sample of those who can be met. Only those who are drawn are looked at. */
static void pick_met(const World *world, PersonId id, const Place *place, uint32_t most, Met *met)
{
    if (present_in_root(place)->count < 2)
        return;
    Company company = company_at(world, id, place, person_stream(world, id));
    int tries = 0;
    for (PersonId other;
         met->count < most && tries < MEETINGS_LIMIT && (other = company_next(&company));) {
        if (!acts_at(world, other, place))
            continue;
        tries++;
        if (person_can(world, other, ABLE_TO_SEE) && are_together(world, id, other))
            met->at[met->count++] = other;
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
    pick_met(world, id, place, most, &met);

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
