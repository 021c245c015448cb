#include "core/modules/ball/prospects.h"

static uint64_t gain_key(GainKind kind, Sym id)
{
    return hash_step(id->hash, kind) | 1;
}

int32_t gain_find(const Prospects *prospects, GainKind kind, Sym id)
{
    return (int32_t)index_get(&prospects->by_name, gain_key(kind, id)) - 1;
}

/* What one step would need, gathered before it is known to be possible. */
typedef struct {
    Prospects *prospects;
    int32_t round;
    bool blocked;
    uint32_t count, needs[3 * GADGET_LIST_LIMIT + 2];
} Attempt;

static void need(Attempt *attempt, GainKind kind, Sym id)
{
    int32_t index = gain_find(attempt->prospects, kind, id);
    if (index == NO_GAIN || attempt->prospects->gains.at[index].round >= attempt->round)
        attempt->blocked = true;
    else
        attempt->needs[attempt->count++] = (uint32_t)index;
}

static void need_all(Attempt *attempt, GainKind kind, const Syms *ids)
{
    EACH (const Sym, id, *ids)
        need(attempt, kind, *id);
}

/* False if it is not new, or cannot be had yet. */
static bool gain(const Attempt *attempt, Gain made)
{
    Prospects *prospects = attempt->prospects;
    if (attempt->blocked || prospects->gains.count == GAIN_LIMIT ||
        gain_find(prospects, made.kind, made.id) != NO_GAIN)
        return false;
    made.round = attempt->round;
    for (uint32_t i = 0; i < attempt->count; i++)
        vec_push(&made.needs, attempt->needs[i]);
    vec_push(&prospects->gains, made);
    index_put(&prospects->by_name, gain_key(made.kind, made.id), prospects->gains.count);
    return true;
}

static void gain_all(const Attempt *attempt, GainKind kind, const Syms *ids)
{
    EACH (const Sym, id, *ids)
        gain(attempt, (Gain){kind, *id});
}

static void start_from(Prospects *prospects, const Picture *picture, Sym supposed)
{
    const World *world = prospects->world;
    const Person *person = person_at(world, prospects->person);
    const Mask *mask = guest_at(world, prospects->person)->mask;
    const Place *room = person->place->root;
    Attempt had = {prospects};
    gain(&had, (Gain){GAIN_ROOM, room->def.id, .place = room});
    if (mask)
        gain(&had, (Gain){GAIN_MASK, mask->def.id});
    if (supposed)
        gain(&had, (Gain){GAIN_ITEM, supposed});
    EACH_STACK (stack, person->inv)
        if (holder_count(world, HELD_BY(prospects->person), stack->item) > 0)
            gain(&had, (Gain){GAIN_ITEM, stack->item});
    EACH_ENTRY (const Named, var, person->vars)
        if (as_truth(var->value))
            gain(&had, (Gain){GAIN_VAR, var->name});
    EACH (const PlaceBelief, belief, *picture)
        if (!belief->place)
            gain(&had, (Gain){GAIN_FACT, belief->thing.name, .because = belief->because});
}

/* Every guest knows the house: its links, and what each needs. */
static void try_doors(Prospects *prospects, int32_t round, const Place *room)
{
    world_spend(prospects->world, links_from(room)->count / 16);
    EACH (const Way, way, *links_from(room)) {
        Attempt attempt = {prospects, round};
        need(&attempt, GAIN_ROOM, room->def.id);
        if (way->door && way->door->locked)
            need(&attempt, GAIN_ITEM, way->door->locked);
        if (way->door && way->door->closed)
            need(&attempt, GAIN_FACT, way->door->closed);
        gain(&attempt, (Gain){GAIN_ROOM, way->to->def.id, .place = way->to});
    }
}

/* Whoever knows of a gadget knows how it works. */
static void try_gadget(Attempt *attempt, const PlaceBelief *belief)
{
    Prospects *prospects = attempt->prospects;
    const Gadget *gadget = def_find(prospects->world, &gadget_table, belief->thing.name);
    if (!gadget)
        return;
    need_all(attempt, GAIN_ITEM, &gadget->needs.items);
    need_all(attempt, GAIN_FACT, &gadget->needs.facts);
    need_all(attempt, GAIN_VAR, &gadget->needs.vars);
    if (!gain(attempt, (Gain){GAIN_USE, gadget->def.id, 0, belief->place, belief->because}))
        return;
    Attempt used = {prospects, attempt->round, .count = 1, .needs = {prospects->gains.count - 1}};
    gain_all(&used, GAIN_FACT, &gadget->does.facts);
    gain_all(&used, GAIN_VAR, &gadget->does.vars);
    gain_all(&used, GAIN_ITEM, &gadget->does.items);
}

static void try_belief(Prospects *prospects, int32_t round, const PlaceBelief *belief)
{
    const Vocabulary *words = vocabulary(prospects->world);
    Attempt attempt = {prospects, round};
    need(&attempt, GAIN_ROOM, belief->place->def.id);
    if (belief->thing.type != words->item && belief->thing.type != words->mask)
        try_gadget(&attempt, belief);
    else
        gain(&attempt, (Gain){belief->thing.type == words->item ? GAIN_ITEM : GAIN_MASK,
                              belief->thing.name, 0, belief->place, belief->because});
}

static void try_placings(Prospects *prospects, int32_t round, const Gadget *gadget)
{
    EACH (const Placing, placing, gadget->does.placings) {
        Attempt attempt = {prospects, round};
        need(&attempt, GAIN_USE, gadget->def.id);
        need(&attempt, GAIN_ROOM, placing->place->root->def.id);
        gain(&attempt, (Gain){GAIN_ITEM, placing->item, .place = placing->place->root});
    }
}

/* A mask with no place can be put on in any room. */
static void try_loose_masks(Prospects *prospects)
{
    const World *world = prospects->world;
    EACH (Def *const, def, rows_of(world, &mask_table)->all)
        if (mask_is_to_hand(world, (const Mask *)*def, NULL))
            gain(&(Attempt){prospects, 1},
                 (Gain){GAIN_MASK, (*def)->id, .place = prospects->gains.at->place});
}

/* Keeps only the strongest belief about each thing. */
static void keep_strongest(Picture *picture)
{
    Index listed = {0};
    uint32_t kept = 0;
    EACH (const PlaceBelief, belief, *picture) {
        if (kept == GAIN_LIMIT || index_get(&listed, thing_key(belief->thing)))
            continue;
        index_put(&listed, thing_key(belief->thing), 1);
        picture->at[kept++] = *belief;
    }
    picture->count = kept;
    index_free(&listed);
}

Prospects prospects_of(const World *world, PersonId person, Sym supposed)
{
    enum { ROUND_LIMIT = 100 };
    Prospects prospects = {world, person};
    Picture picture = picture_of(world, person);
    keep_strongest(&picture);
    start_from(&prospects, &picture, supposed);
    uint32_t known = 0;
    for (int32_t round = 1; known < prospects.gains.count && round <= ROUND_LIMIT; round++) {
        known = prospects.gains.count;
        world_spend(world, 1 + (picture.count + known) / 16);
        if (round == 1)
            try_loose_masks(&prospects);
        EACH (const PlaceBelief, belief, picture)
            if (belief->place)
                try_belief(&prospects, round, belief);
        for (uint32_t i = 0; i < known; i++) {
            Gain earlier = prospects.gains.at[i];
            if (earlier.kind == GAIN_ROOM)
                try_doors(&prospects, round, earlier.place);
            else if (earlier.kind == GAIN_USE)
                try_placings(&prospects, round, def_find(world, &gadget_table, earlier.id));
        }
    }
    vec_free(&picture);
    return prospects;
}

void prospects_free(Prospects *prospects)
{
    EACH (Gain, each, prospects->gains)
        vec_free(&each->needs);
    vec_free(&prospects->gains);
    index_free(&prospects->by_name);
}
