#include "core/modules/exchange/scoring/nature.h"

/* A role may be read from a term that reads a role, but no deeper. */
enum { NATURE_DEPTH_LIMIT = 2 };

void natures_rebuild(World *world)
{
    ExchangeState *state = exchange_state(world);
    state->rebuilds++;
    state->roles_are_traits = true;
    for (NatureRole role = 0; role < ROLE_COUNT; role++) {
        state->role_traits[role] =
            expr_term_arg(exchange_settings(world)->traits.of[role], "trait");
        state->roles_are_traits &= state->role_traits[role] != NULL;
    }
}

double nature_by_term(const World *world, PersonId person, NatureRole role)
{
    ExchangeState *state = exchange_state(world);
    Value value = value_null();
    if (state->nature_depth < NATURE_DEPTH_LIMIT) {
        Stream lasting = {identity(world, person)->luck + role};
        state->nature_depth++;
        value = expr_value(exchange_settings(world)->traits.of[role],
                           &(Ctx){world, person, .stream = &lasting});
        state->nature_depth--;
    }
    return value.kind == VALUE_NULL ? town_settings(world)->trait_default : as_number(value);
}

double trait_weights_sum(const World *world, PersonId person, const TraitWeights *trait_weights)
{
    double sum = 0;
    EACH (const TraitWeight, trait_weight, *trait_weights)
        sum += trait_weight->by * from_middle(nature_of(world, person, trait_weight->role));
    return sum;
}

/* The part of a manner's fit that lasts: base + traits + a bent of their own. */
static double leaning_to(const World *world, PersonId person, const Manner *manner)
{
    Stream bent = stream_open(identity(world, person)->luck, manner->def.id->hash);
    return draw_unit(&bent) * exchange_settings(world)->manner_jitter + manner->base +
           trait_weights_sum(world, person, &manner->traits);
}

/* By manner. They are kept until the person's traits, a definition or a setting changes. */
static const double *leanings_of(const World *world, PersonId person)
{
    const ExchangeState *state = exchange_state(world);
    Talker *own = talker(world, person);
    uint64_t source = hash_step(0, state->rebuilds);
    EACH (const Amount, trait, person_at(world, person)->traits)
        source = hash_step(source, trait->name->hash + (uint64_t)trait->amount);
    if (source == own->leanings_source && state->roles_are_traits)
        return own->leanings.at;
    own->leanings_source = source;
    own->leanings.count = 0;
    EACH (Def *const, manner, state->manners->all) {
        double leaning = leaning_to(world, person, (const Manner *)*manner);
        vec_push(&own->leanings, leaning);
    }
    return own->leanings.at;
}

const Manner *fitting_manner(const World *world, PersonId person)
{
    ExchangeState *state = exchange_state(world);
    if (state->choosing_manner)
        return NULL;
    state->choosing_manner = true;
    const double *leanings = leanings_of(world, person);
    Stream lasting;
    Ctx ctx = {world, person, .place = person_place(world, person), .stream = &lasting};
    const Manner *best = NULL;
    double best_fit = 0;
    EACH (Def *const, row, state->manners->all) {
        const Manner *manner = (const Manner *)*row;
        lasting.state = identity(world, person)->luck ^ manner->def.id->hash;
        if (!conds_hold(manner->when, &ctx))
            continue;
        double fit =
            leanings[manner->def.index] + (manner->fits ? rules_sum(manner->fits, &ctx) : 0);
        if (!best || fit > best_fit ||
            (fit == best_fit &&
             wins_lot(world, person, manner->def.id->hash, best->def.id->hash))) {
            best = manner;
            best_fit = fit;
        }
    }
    state->choosing_manner = false;
    return best;
}

const Manner *manner_of(const World *world, PersonId person)
{
    const Exchange *exchange = exchange_with(world, person);
    const ExchangeMember *member = exchange ? member_of(exchange, person) : NULL;
    return member ? member->manner : fitting_manner(world, person);
}

static bool resents(const World *world, PersonId a, PersonId b)
{
    return animosity(world, a, b) >= greater(exchange_settings(world)->rival_at, 1e-6);
}

static Bond bond_of(const World *world, PersonId a, PersonId b, bool both_sides)
{
    if (are_partners(world, a, b))
        return BOND_PARTNER;
    if (are_kin(world, a, b))
        return BOND_KIN;
    if (resents(world, a, b) && (!both_sides || resents(world, b, a)))
        return BOND_RIVAL;
    double regard = regard_of(world, a, b);
    Bond bond = BOND_CLOSE;
    while (bond < BOND_SOUR && regard < exchange_settings(world)->bonds[bond - BOND_CLOSE])
        bond++;
    return bond;
}

Bond bond_between(const World *world, PersonId a, PersonId b)
{
    return bond_of(world, a, b, true);
}

Bond bond_felt(const World *world, PersonId a, PersonId b)
{
    return bond_of(world, a, b, false);
}
