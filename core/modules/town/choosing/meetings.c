/* Whoever starts an action meets a few of those who are acting there. In the game's space, two
 * who are acting also meet when they come near each other. */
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
           counts_as_at(world, other, place);
}

/* A fair sample of those who can be met. Only those who are drawn are looked at. */
static void pick_met(const World *world, PersonId id, const Place *place, uint32_t most, Met *met)
{
    if (!place->in_game_space && present_in_root(place)->count < 2)
        return;
    Company company = company_at(world, id, place, person_stream(world, id));
    int tries = 0;
    for (PersonId other;
         met->count < most && tries < MEETINGS_LIMIT && (other = company_next(&company));) {
        if (!acts_at(world, other, place))
            continue;
        tries++;
        person_prefetch(world, other);
        if (person_can(world, other, ABLE_TO_SEE) && are_together(world, id, other))
            met->at[met->count++] = other;
    }
}

/* It is noted so that two who hover at the edge of talking distance do not meet again and again. */
static inline void note_met(World *world, PersonId id, PersonId other)
{
    People *met = &person_at(world, id)->met_near;
    if (in_game_space(world, id) && met->count < MEETINGS_LIMIT && !people_have(met, other))
        vec_push(met, other);
}

/* Both are acting. They meet if enough of their two actions is left. */
static void meet(World *world, PersonId id, PersonId other)
{
    const Doing *doing = &person_at(world, id)->doing;
    Fixed their_end = person_at(world, other)->doing.end;
    double overlap = real((their_end < doing->end ? their_end : doing->end) - world->now);
    if (overlap < town_settings(world)->meet_minutes)
        return;
    note_met(world, id, other);
    note_met(world, other, id);
    hook_run(world, &meeting_hook, &(MeetingCall){id, other, doing->place, overlap});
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
        meet(world, id, other);
    }
}

static bool may_meet_another(const World *world, PersonId id, PersonId other)
{
    const Person *person = person_at(world, id);
    return person->doing.kind == DOING_ACT && person_can(world, id, ABLE_TO_SEE) &&
           person->met_near.count < (uint32_t)town_settings(world)->meet_max &&
           !people_have(&person->met_near, other);
}

static bool has_tie(const World *world, PersonId id, PersonId other)
{
    const TownCallbacks *callbacks = town_callbacks(world);
    for (uint32_t i = callbacks->tie_count(world, id); i-- > 0;)
        if (callbacks->tie_at(world, id, i) == other)
            return true;
    return false;
}

void meet_on_nearing(World *world, PersonId a, PersonId b)
{
    if (are_together(world, a, b) && (in_game_space(world, a) || in_game_space(world, b)) &&
        person_place(world, a) && may_meet_another(world, a, b) && may_meet_another(world, b, a) &&
        (!town_settings(world)->along_ties || has_tie(world, a, b) || has_tie(world, b, a)))
        meet(world, a, b);
}
