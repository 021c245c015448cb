/* The part of the guard on couples that blood does not show: who raised whom, and who grew up
 * together.
 *
 * Each person keeps their own stays, in homes and in households, and their own partners. Nobody
 * keeps a list of housemates, so a crowded house costs no more than a small one. Both lists have a
 * limit, past which they grow vaguer in a way that only ever bars more. */
#include "core/modules/life/cradle.h"

const char parents_partner[] = "one has been the partner of a parent of the other";

/* Asking */

static Fixed stay_end(const Stay *stay)
{
    return stay->ended ? stay->until : NEVER;
}

static bool is_everywhere(const Stay *stay)
{
    return !stay->home && !stay->household;
}

static bool share_roof(const Stay *a, const Stay *b)
{
    if (a->home && b->home)
        return place_within(a->home, b->home) || place_within(b->home, a->home);
    return (a->household && a->household == b->household) || is_everywhere(a) || is_everywhere(b);
}

static bool grew_up_with(const Life *young, const Life *other)
{
    EACH (const Stay, ours, young->stays) {
        if (!ours->minor)
            continue;
        EACH (const Stay, theirs, other->stays)
            if (ours->from < stay_end(theirs) && theirs->from < stay_end(ours) &&
                share_roof(ours, theirs))
                return true;
    }
    return false;
}

/* Two who had a child together count as partners. */
static bool was_partner_of_parent(const World *world, PersonId person, PersonId child)
{
    const Life *life = life_of(world, person);
    EACH_PARENT(parent, world, child)
    {
        if (life->countless_partners || people_have(&life->partners, parent))
            return true;
        EACH_CHILD(own, tree_of(world), person)
        if (tree_is_parent(tree_of(world), parent, own))
            return true;
    }
    return false;
}

const char *upbringing_bar(const World *world, PersonId a, PersonId b)
{
    const Life *of_a = life_of(world, a), *of_b = life_of(world, b);
    if (was_partner_of_parent(world, a, b) || was_partner_of_parent(world, b, a))
        return parents_partner;
    if (of_a->guardian == b || of_b->guardian == a)
        return "one took the other in as a child";
    return grew_up_with(of_a, of_b) || grew_up_with(of_b, of_a)
               ? "they shared a home or household while one was a child"
               : NULL;
}

/* Recording */

static bool is_alike(const Stay *a, const Stay *b)
{
    return a->home == b->home && a->household == b->household && a->minor == b->minor;
}

/* Replaces two ended stays with one that covers both: two alike if there are any, and otherwise the
 * oldest two of childhood or of adulthood. False if there are no two. */
static bool merge_stays(Life *life, bool only_alike)
{
    Stay *end = life->stays.at + life->stays.count;
    for (Stay *first = life->stays.at; first < end; first++) {
        for (Stay *second = first + 1; first->ended && second < end; second++) {
            if (!second->ended || first->minor != second->minor ||
                (only_alike && !is_alike(first, second)))
                continue;
            if (!is_alike(first, second))
                first->home = NULL, first->household = NULL;
            first->from = first->from < second->from ? first->from : second->from;
            first->until = first->until > second->until ? first->until : second->until;
            vec_remove(&life->stays, second - life->stays.at);
            return true;
        }
    }
    return only_alike && merge_stays(life, false);
}

/* False if they are there already. */
static bool stay_begin(Life *life, Stay begun)
{
    uint32_t ended = 0;
    EACH (const Stay, stay, life->stays) {
        if (!stay->ended && is_alike(stay, &begun))
            return false;
        ended += stay->ended;
    }
    while (ended > STAY_LIMIT && merge_stays(life, true))
        ended--;
    vec_push(&life->stays, begun);
    return true;
}

static bool stay_goes_on(const World *world, PersonId person, const Stay *stay)
{
    return stay->household ? is_member(world, person, stay->household)
                           : stay->home == person_at(world, person)->home;
}

bool stays_update(World *world, PersonId person, bool settled)
{
    Life *life = life_of(world, person);
    bool minor = !is_adult(world, person), changed = false;
    for (uint32_t i = life->stays.count; i-- > 0;) {
        Stay *stay = &life->stays.at[i];
        if (stay->ended || (stay->minor == minor && stay_goes_on(world, person, stay)))
            continue;
        changed = stay->ended = true;
        stay->until = world->now;
        if (stay->from >= stay->until)
            vec_remove(&life->stays, i);
    }
    Fixed from = world->now - settled;
    const Place *home = person_at(world, person)->home;
    if (home)
        changed |= stay_begin(life, (Stay){.home = home, .from = from, .minor = minor});
    EACH (const GroupRef, group, *groups_of(world, person))
        if (group_is_household(world, *group))
            changed |= stay_begin(life, (Stay){.household = *group, .from = from, .minor = minor});
    return changed;
}

void upbringing_note(World *world, PersonId person)
{
    const Newcomer *newcomer = newcomer_find(world, person);
    if (stays_update(world, person, newcomer && !newcomer->known))
        guard_enforce_around(world, person);
}

void partner_remember(World *world, PersonId person, PersonId partner)
{
    Life *life = life_of(world, person);
    if (people_have(&life->partners, partner))
        return;
    if (life->partners.count == PARTNER_LIMIT) {
        life->countless_partners = true;
        vec_remove(&life->partners, 0);
    }
    vec_push(&life->partners, partner);
}
