/* Drawing one option, and the checks that may later overturn it. */
#include "core/modules/town/choosing/internal.h"

enum { FAILURES_LIMIT = 10 };

static uint64_t lot_of(const World *world, const Option *option)
{
    uint64_t lot = tie_lot(town_of(world)->scratch.weighing.salt, option->action->def.id->hash);
    lot = option->place ? tie_lot(lot, option->place->def.id->hash) : lot;
    return option->target ? tie_lot(lot, identity(world, option->target)->luck) : lot;
}

bool option_before(const World *world, const Option *a, const Option *b)
{
    if (a->rank != b->rank)
        return a->rank > b->rank;
    if (a->weight != b->weight)
        return a->weight > b->weight;
    return lot_of(world, a) < lot_of(world, b);
}

const Option *best_option(const World *world, const Weighing *weighing)
{
    const Option *best = NULL;
    EACH (const Option, option, weighing->options)
        if (option_is_open(option) && (!best || option_before(world, option, best)))
            best = option;
    return best;
}

/* Fills TownScratch.finalists, best first: at most `top` options of the highest rank, less those
 * that weigh under `cut` times the best. */
static void shortlist(const World *world, const Weighing *weighing)
{
    const TownSettings *settings = town_settings(world);
    Finalists *finalists = &town_of(world)->scratch.finalists;
    uint32_t top = (uint32_t)settings->top;
    finalists->count = 0;
    EACH (const Option, option, weighing->options) {
        if (!option_is_open(option))
            continue;
        if (finalists->count < top)
            vec_push(finalists, option);
        else if (!option_before(world, option, finalists->at[top - 1]))
            continue;
        uint32_t i = finalists->count - 1;
        for (; i && option_before(world, option, finalists->at[i - 1]); i--)
            finalists->at[i] = finalists->at[i - 1];
        finalists->at[i] = option;
    }
    for (; finalists->count; finalists->count--) {
        const Option *best = finalists->at[0], *last = finalists->at[finalists->count - 1];
        if (last->rank == best->rank && last->weight >= best->weight * settings->cut)
            break;
    }
}

/* The weight that another option of their rank would need to join the finalists. */
static double weight_to_qualify(const World *world)
{
    const TownSettings *settings = town_settings(world);
    const Finalists *finalists = &town_of(world)->scratch.finalists;
    return finalists->count == (uint32_t)settings->top ? finalists->at[finalists->count - 1]->weight
                                                       : finalists->at[0]->weight * settings->cut;
}

/* Options below the cutoff are dropped unseen. If a module then lowers those that set the cutoff,
 * that was not safe, and they are weighed again against the finalists as these turned out. */
static void find_finalists(const World *world, PersonId id)
{
    const TownScratch *scratch = &town_of(world)->scratch;
    shortlist(world, weigh_options(world, id, ANY_RANK, KEEP_CONTENDERS));
    if (!scratch->finalists.count) {
        if (scratch->cutoff.best.count)
            shortlist(world, weigh_options(world, id, ANY_RANK, KEEP_OPEN));
        return;
    }
    double rank = scratch->finalists.at[0]->rank, weight = weight_to_qualify(world);
    if (rank < scratch->cutoff.rank ||
        (rank == scratch->cutoff.rank && weight < scratch->cutoff.weight))
        shortlist(world, weigh_against(world, id, rank, weight));
}

/* In proportion to weight^power. Dividing by the best weight first keeps the powers finite. */
static const Option *draw_finalist(const World *world, PersonId id)
{
    Town *town = town_of(world);
    double power = town_settings(world)->power, best = town->scratch.finalists.at[0]->weight;
    town->scratch.odds.count = 0;
    EACH (const Option *const, option, town->scratch.finalists) {
        double share = (*option)->weight / best;
        vec_push(&town->scratch.odds, power == 2 ? share * share : num_pow(share, power));
    }
    Stream stream = person_stream(world, id);
    return town->scratch.finalists
        .at[draw_weighted(&stream, town->scratch.odds.at, town->scratch.odds.count)];
}

static void record(const World *world, Decision *decision, const Option *option, Sym reason)
{
    *decision = (Decision){
        .t = world->now,
        .reason = reason,
        .action = option->action,
        .place = option->place,
        .target = option->target,
        .layer = option->layer,
        .rank = fixed(option->rank),
        .weight = fixed(option->weight),
        .until = option->until,
        .has_until = option->has_until,
        .parts = decision->parts,
    };
    option_parts(world, &town_of(world)->scratch.weighing, option, &decision->parts);
}

void decide(World *world, PersonId id)
{
    Town *town = town_of(world);
    Person *person = person_at(world, id);
    person->think_seq = person->think_at = 0;
    person->think_is_boundary = false;
    if (world->now >= FX_MAX)
        return;
    if (person->holds.count) {
        begin_waiting(world, id, town->caches.words.held);
        return;
    }
    if (person->failures > FAILURES_LIMIT && person->failed_at == world->now) {
        begin_waiting(world, id, town->caches.words.failing);
        return;
    }
    find_finalists(world, id);
    if (!town->scratch.finalists.count) {
        begin_waiting(world, id, town->caches.words.nothing);
        return;
    }
    bool drawn = town->scratch.finalists.count > 1;
    const Option *picked = drawn ? draw_finalist(world, id) : town->scratch.finalists.at[0];
    Option option = *picked;
    record(world, &person->decision, picked,
           drawn ? town->caches.words.drawn : town->caches.words.only);
    carry_out(world, id, &option);
}

/* Checks */

static void think_at(World *world, PersonId id, Fixed t, bool boundary)
{
    Person *person = person_at(world, id);
    if (t == NEVER)
        person->think_seq = 0;
    else if (!person->think_seq || person->think_at != t)
        person->think_seq = world_schedule(world, t, &think_timer, id, 0);
    person->think_at = t == NEVER ? 0 : t;
    person->think_is_boundary = t != NEVER && boundary;
}

void decide_soon(World *world, PersonId id)
{
    think_at(world, id, world->now, true);
}

void person_reconsider(World *world, PersonId person)
{
    if (person_is_active(world, person))
        decide_soon(world, person);
}

static bool awaits_change(const Doing *doing)
{
    return doing->kind == DOING_WAIT && !doing->seq;
}

void end_open_wait(World *world, PersonId id)
{
    if (person_lives(world, id) && awaits_change(&person_at(world, id)->doing))
        decide_soon(world, id);
}

/* When the first of these ends, if that is before `limit`. */
static Fixed first_release(const World *world, const Lockouts *lockouts, Fixed limit)
{
    EACH (const Lockout, lockout, *lockouts)
        if (lockout->until > world->now && lockout->until < limit)
            limit = lockout->until;
    return limit;
}

void plan_check(World *world, PersonId id)
{
    const Person *person = person_at(world, id);
    const Doing *doing = &person->doing;
    if (doing->kind == DOING_NONE || (person->think_seq && person->think_at <= world->now))
        return;
    Fixed boundary = next_boundary(world, id);
    if (awaits_change(doing)) {
        boundary = first_release(world, &person->cooldowns, boundary);
        boundary = first_release(world, &person->backoffs, boundary);
    }
    Fixed limit = boundary < doing->end ? boundary : doing->end;
    Fixed urge = doing->kind == DOING_TRAVEL || !chooses_freely(world, id)
                     ? NEVER
                     : needs_next_urge(world, id, limit);
    Fixed next = urge < boundary ? urge : boundary;
    think_at(world, id, next < doing->end ? next : NEVER, next == boundary);
}

/* If the winning option is what they are already doing, raises the rank of that doing instead of
 * restarting it, and returns true. A required action does restart, because it may have to fill the
 * time. */
static bool promote(Doing *doing, const Option *option)
{
    if (option->action != doing->action || option->place != doing->place ||
        option->target != doing->target ||
        (doing->kind == DOING_ACT && option->layer != LAYER_NEED))
        return false;
    doing->rank = fixed(option->rank);
    if (doing->kind == DOING_TRAVEL) {
        doing->layer = option->layer;
        doing->until = option->until;
        doing->has_until = option->has_until;
        doing->fills = option->fills;
    }
    return true;
}

/* Why they should switch, or NULL if they stay on. */
static Sym reason_to_switch(World *world, PersonId id, bool boundary)
{
    const Town *town = town_of(world);
    Person *person = person_at(world, id);
    if (person->holds.count)
        return NULL;
    if (boundary && source_expired(world, id))
        return town->caches.words.expired;
    const Option *best =
        best_option(world, weigh_options(world, id, real(person->doing.rank), KEEP_OPEN));
    return best && !promote(&person->doing, best) ? town->caches.words.outranked : NULL;
}

static void think(World *world, PersonId id, int64_t ref, int64_t seq)
{
    (void)ref;
    Person *person = person_at(world, id);
    if (person->think_seq != seq)
        return;
    bool boundary = person->think_is_boundary;
    think_at(world, id, NEVER, false);
    if (person->status != STATUS_ACTIVE)
        return;
    if (awaits_change(&person->doing))
        person->doing = (Doing){0};
    if (person->doing.kind == DOING_NONE) {
        decide(world, id);
        return;
    }
    Sym why = reason_to_switch(world, id, boundary);
    if (!why)
        plan_check(world, id);
    else if (halt(world, id, why))
        decide(world, id);
}

const Timer think_timer = {"think", think, .by_lot = true};
