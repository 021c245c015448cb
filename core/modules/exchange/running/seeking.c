/* The effect `seek`: going to find someone, and starting an exchange with them. The search lives in
 * its timer, whose `ref` holds the tries so far, the kind and the target. */
#include "core/modules/exchange/running/begin.h"

/* A saved `ref` has 53 bits. */
enum { KIND_SHIFT = 28, TRIES_SHIFT = 47, TRIES_LIMIT = 48, RETRY_MINUTES = 30, STAY_MINUTES = 10 };

static PersonId sought_in(int64_t ref)
{
    return (PersonId)ref & ((1U << KIND_SHIFT) - 1);
}

static uint32_t kind_index(int64_t ref)
{
    return (uint32_t)(ref >> KIND_SHIFT) & ((1U << (TRIES_SHIFT - KIND_SHIFT)) - 1);
}

void seek_for_effect(World *world, const Kind *kind, PersonId person, PersonId target)
{
    if (person != target && person_lives(world, target) && chooses_freely(world, person))
        world_schedule(world, world->now, &seek_timer, person,
                       (int64_t)kind->def.index << KIND_SHIFT | target);
}

static bool can_talk_now(const World *world, PersonId person)
{
    return person_is_free(world, person) && !is_unavailable(world, person) &&
           !exchange_with(world, person);
}

/* Nobody leaves a shift or a directive to look for someone. */
static bool sets_out(World *world, PersonId seeker, PersonId sought)
{
    const Doing *doing = &person_at(world, seeker)->doing;
    bool on_duty =
        doing->kind == DOING_ACT && (doing->layer == LAYER_JOB || doing->layer == LAYER_STORY);
    return !on_duty && person_approach(world, seeker, sought) && person_lives(world, seeker) &&
           person_is_walking(world, seeker);
}

/* When to look whether their walk is over. The game may end one of its own at any time. */
static Fixed walk_over(const World *world, PersonId seeker)
{
    const Doing *walk = &person_at(world, seeker)->doing;
    return walk->awaits_report ? fixed_add(world->now, MINUTE / 2) : fixed_add(walk->end, 1);
}

/* The seeker is held on the way and for a while after, or they would turn round on arriving. */
static void look_again(World *world, PersonId seeker, int64_t ref, int64_t seq)
{
    (void)seq;
    PersonId sought = sought_in(ref);
    Sym seeking = sym(world, "seeking");
    const Person *self = person_at(world, seeker);
    if (self->doing.awaits_report && syms_have(&self->holds, seeking)) {
        world_schedule(world, walk_over(world, seeker), &seek_timer, seeker, ref);
        return;
    }
    person_release(world, seeker, seeking);
    if (ref >> TRIES_SHIFT >= TRIES_LIMIT || !person_lives(world, sought) ||
        !chooses_freely(world, seeker))
        return;
    Fixed next = minutes_on(world, RETRY_MINUTES);
    int64_t tries = 1;
    if (can_talk_now(world, seeker) && person_is_free(world, sought)) {
        if (are_together(world, seeker, sought) && can_talk_now(world, sought)) {
            open_for_effect(world, def_at(exchange_state(world)->kinds, kind_index(ref)), seeker,
                            sought);
            person_hold(world, seeker, seeking, false);
            next = minutes_on(world, STAY_MINUTES);
            tries = TRIES_LIMIT - (ref >> TRIES_SHIFT);
        } else if (!are_together(world, seeker, sought) && sets_out(world, seeker, sought)) {
            person_hold(world, seeker, seeking, false);
            next = walk_over(world, seeker);
        }
    }
    world_schedule(world, next, &seek_timer, seeker, ref + (tries << TRIES_SHIFT));
}

static bool names_a_search(const World *world, PersonId seeker, int64_t ref, int64_t seq)
{
    (void)seq;
    PersonId sought = sought_in(ref);
    return ref > 0 && kind_index(ref) < exchange_state(world)->kinds->all.count && sought &&
           sought != seeker && sought < names_of(world)->roster.count;
}

const Timer seek_timer = {"bree:seek", look_again, .accepts = names_a_search};
