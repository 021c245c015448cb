/* A feud runs both ways between two sides, each a person or a group. A person's sides are
 * themselves and their groups. */
#include "core/modules/exchange/events/events.h"
#include "core/modules/exchange/grudges/grudges.h"
#include <stdlib.h>

static Feud *feud_find(const World *world, Sym a, Sym b)
{
    const FeudLinks *links = feud_links(world, a);
    if (links)
        EACH (const FeudLink, link, *links)
            if (link->opponent == b)
                return find_by_sym(&exchange_state(world)->feuds, link->key);
    return NULL;
}

double feud_strength(const World *world, const Feud *feud)
{
    const ExchangeSettings *settings = exchange_settings(world);
    double faded =
        settings->feud_fade * settings->forgiveness * minutes_since(world, feud->t) / 1440;
    return real(fixed(clamp01(real(feud->strength) - faded)));
}

double feud_of(const World *world, Sym a, Sym b)
{
    const Feud *feud = feud_find(world, a, b);
    return feud ? feud_strength(world, feud) : 0;
}

static double feud_with(const World *world, Sym side, PersonId other)
{
    if (!feud_links(world, side))
        return 0;
    double strongest = feud_of(world, side, identity(world, other)->key);
    EACH (const Group *const, group, *groups_of(world, other))
        strongest = greater(strongest, feud_of(world, side, (*group)->def.id));
    return strongest;
}

double feud_between(const World *world, PersonId a, PersonId b)
{
    if (!exchange_state(world)->feuds.count || a == b)
        return 0;
    double strongest = feud_with(world, identity(world, a)->key, b);
    EACH (const Group *const, group, *groups_of(world, a))
        strongest = greater(strongest, feud_with(world, (*group)->def.id, b));
    return strongest;
}

static void link_add(Index *by_side, Sym side, FeudLink link)
{
    FeudLinks *links = index_find(by_side, side);
    if (!links) {
        links = mem_new(sizeof *links);
        index_link(by_side, side, links);
    }
    vec_push(links, link);
}

static void link_drop(Index *by_side, Sym side, Sym opponent)
{
    FeudLinks *links = index_find(by_side, side);
    if (!links)
        return;
    for (uint32_t i = 0; i < links->count; i++)
        if (links->at[i].opponent == opponent)
            vec_remove(links, i);
    if (links->count)
        return;
    vec_free(links);
    free(links);
    index_remove(by_side, (uintptr_t)side);
}

static void index_feud(Index *by_side, const Feud *feud)
{
    link_add(by_side, feud->a, (FeudLink){feud->b, feud->key});
    link_add(by_side, feud->b, (FeudLink){feud->a, feud->key});
}

static void unindex_feud(Index *by_side, const Feud *feud)
{
    link_drop(by_side, feud->a, feud->b);
    link_drop(by_side, feud->b, feud->a);
}

static Feud *feud_add(World *world, Sym a, Sym b)
{
    ExchangeState *state = exchange_state(world);
    Sym first = sym_compare(a, b) < 0 ? a : b, second = first == a ? b : a;
    Feud *feud = put_by_sym(&state->feuds, sym_format(world, "%s|%s", first->text, second->text));
    feud->a = first;
    feud->b = second;
    index_feud(&state->feuds_by_side, feud);
    state->underway.made = true;
    return feud;
}

static void feud_store(World *world, Feud *feud, double strength)
{
    ExchangeState *state = exchange_state(world);
    state->changes++;
    feud->strength = small(clamp01(strength));
    feud->t = world->now;
    if (feud->strength)
        return;
    unindex_feud(&state->feuds_by_side, feud);
    vec_remove(&state->feuds, feud - state->feuds.at);
}

void feud_set(World *world, Sym a, Sym b, double strength, Sym why)
{
    Feud *feud = feud_find(world, a, b);
    Fixed stored = fixed(clamp01(strength));
    if (a == b || (!feud && !stored))
        return;
    feud = feud ? feud : feud_add(world, a, b);
    feud->why = why ? why : feud->why;
    Because before = because_enter(world, stored || world->because.seq ? world->because
                                                                       : (Because){feud->because});
    feud->because = world->because.seq;
    FeudChange news = {
        a, b, stored, stored ? feud->why : why, cause_now(world), world->because.about};
    feud_store(world, feud, strength);
    emit(world, &feud_event, &news);
    because_enter(world, before);
}

/* Emits an event only if the feud is new. */
void feud_feed(World *world, Sym a, Sym b, double strength, Sym why)
{
    Feud *feud = feud_find(world, a, b);
    if (!feud)
        feud_set(world, a, b, strength, why);
    else if (strength > feud_strength(world, feud))
        feud_store(world, feud, strength);
}

/* Emits an event only if the feud ends. */
static void feud_ease(World *world, Sym a, Sym b, double by, Sym why)
{
    Feud *feud = feud_find(world, a, b);
    if (!feud || fixed(by) <= 0)
        return;
    double strength = feud_strength(world, feud) - by;
    if (fixed(strength) > 0)
        feud_store(world, feud, strength);
    else
        feud_set(world, a, b, 0, why);
}

void feuds_mend(World *world, PersonId a, PersonId b, double by, Sym why)
{
    if (!exchange_state(world)->feuds.count)
        return;
    Sym first = identity(world, a)->key, second = identity(world, b)->key;
    double share = by * exchange_settings(world)->feud_mends;
    feud_ease(world, first, second, by, why);
    EACH (const Group *const, theirs, *groups_of(world, b))
        feud_ease(world, first, (*theirs)->def.id, share, why);
    EACH (const Group *const, ours, *groups_of(world, a)) {
        feud_ease(world, (*ours)->def.id, second, share, why);
        EACH (const Group *const, theirs, *groups_of(world, b))
            feud_ease(world, (*ours)->def.id, (*theirs)->def.id, share, why);
    }
}

void feuds_end(World *world, PersonId person, Sym why)
{
    Sym side = identity(world, person)->key;
    for (const FeudLinks *links; (links = feud_links(world, side));) {
        Sym first = links->at[0].opponent;
        EACH (const FeudLink, link, *links)
            first = sym_compare(link->opponent, first) < 0 ? link->opponent : first;
        feud_set(world, side, first, 0, why);
    }
}

void feuds_age(World *world)
{
    ExchangeState *state = exchange_state(world);
    for (uint32_t i = state->feuds.count; i-- > 0;) {
        const Feud *feud = &state->feuds.at[i];
        double strength = feud_strength(world, feud);
        if (strength <= 0 || strength < exchange_settings(world)->grudge_floor)
            feud_set(world, feud->a, feud->b, 0, state->words.faded);
    }
}

void feuds_index(World *world)
{
    ExchangeState *state = exchange_state(world);
    EACH (const Feud, feud, state->feuds)
        index_feud(&state->feuds_by_side, feud);
}

void feuds_close(World *world)
{
    ExchangeState *state = exchange_state(world);
    EACH (const Feud, feud, state->feuds)
        unindex_feud(&state->feuds_by_side, feud);
    index_free(&state->feuds_by_side);
}
