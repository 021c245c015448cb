/* Where a guest believes that things are. The latest word on each counts, and of two as late the
 * more trusted. What has no date is taken as of the dance in which it was heard. */
#include "core/modules/ball/ball.h"
#include <stdlib.h>

typedef struct {
    const World *world;
    Picture claims, denials;
    Index denied; /* By thing and place: the strongest denial's index, plus 1. */
} Sketch;

static int by_strength(const Claim *a, const Claim *b)
{
    if (a->date != b->date)
        return a->date > b->date ? -1 : 1;
    return (a->trust < b->trust) - (a->trust > b->trust);
}

static uint64_t claim_key(const Claim *claim)
{
    return hash_step(thing_key(claim->thing), claim->place ? claim->place->def.index + 1 : 0) | 1;
}

static bool can_lie_about(const World *world, Sym type)
{
    return type == vocabulary(world)->item || type == vocabulary(world)->mask ||
           type == ball_of(world)->words.gadget;
}

static void sketch_add(Sketch *sketch, Sym predicate, Claim claim, Thing where)
{
    const World *world = sketch->world;
    const BallWords *words = &ball_of(world)->words;
    bool placed = predicate == words->lies_in || predicate == words->missing_from;
    bool flagged = predicate == words->flag_set || predicate == words->flag_unset;
    const Place *place = where.type == vocabulary(world)->location
                             ? def_find(world, &place_table, where.name)
                             : NULL;
    claim.place = place ? place->root : NULL;
    if (placed ? !place || !can_lie_about(world, claim.thing.type)
               : !flagged || where.type || claim.thing.type != words->flag)
        return;
    if (predicate == words->lies_in || predicate == words->flag_set) {
        vec_push(&sketch->claims, claim);
        return;
    }
    uintptr_t rival = index_get(&sketch->denied, claim_key(&claim));
    if (rival && by_strength(&sketch->denials.at[rival - 1], &claim) <= 0)
        return;
    vec_push(&sketch->denials, claim);
    index_put(&sketch->denied, claim_key(&claim), sketch->denials.count);
}

static void add_earlier(Sketch *sketch, const Premises *premises, int32_t now)
{
    EACH (const Premise, premise, *premises) {
        const Clause *clause = premise->statement->clause;
        const Pattern *head = clause->head;
        if (clause->date == UNDATED || clause->date > now || !clause_is_fact(clause) ||
            head->span != head->arity + 1 || !head->arity || head->arity > 2)
            continue;
        Claim claim = {
            {head[1].type, head[1].name}, NULL, clause->date, premise->trust, premise->statement};
        sketch_add(sketch, head->name, claim,
                   head->arity == 2 ? (Thing){head[2].type, head[2].name} : (Thing){0});
    }
}

static Thing thing_of(const Model *model, const Ground *atom, uint32_t position)
{
    const Ground *term = position < atom->arity ? ground_argument(model, atom, position) : NULL;
    return term ? (Thing){term->type, term->name} : (Thing){0};
}

static void add_present(Sketch *sketch, const Premises *premises, const Model *model)
{
    EACH (const Fact, fact, model->facts) {
        const Ground *atom = fact_atom(model, fact);
        if (!fact->by || atom->arity > 2)
            continue;
        const Premise *weakest = &premises->at[fact->stage];
        bool dated = fact->by->clause->date != UNDATED;
        Claim claim = {thing_of(model, atom, 0), NULL, dated ? model->time : weakest->heard,
                       weakest->trust, weakest->statement};
        sketch_add(sketch, atom->name, claim, thing_of(model, atom, 1));
    }
}

static int by_strength_and_name(const void *first, const void *second)
{
    const Claim *a = first, *b = second;
    if (by_strength(a, b))
        return by_strength(a, b);
    if (claim_key(a) != claim_key(b))
        return claim_key(a) < claim_key(b) ? -1 : 1;
    return (a->because->hash > b->because->hash) - (a->because->hash < b->because->hash);
}

Picture picture_of(const World *world, PersonId person)
{
    const Ball *ball = ball_of(world);
    int64_t effort = THINKING_EFFORT;
    Premises premises = {0};
    Model model;
    Sketch sketch = {world};
    premises_gather(world, person, &(Clauses){&ball_of(world)->whereabouts, 1}, ANY_TIME, &premises,
                    &effort);
    premises_rank(world, person, &premises, &effort);
    premises_model(world, &premises, ball->dance, effort, &model);
    add_earlier(&sketch, &premises, ball->dance);
    add_present(&sketch, &premises, &model);
    model_close(&model);
    vec_free(&premises);

    Picture picture = sketch.claims;
    Index listed = {0};
    if (picture.count)
        qsort(picture.at, picture.count, sizeof *picture.at, by_strength_and_name);
    picture.count = 0;
    EACH (const Claim, claim, sketch.claims) {
        uint64_t key = claim_key(claim);
        uintptr_t denial = index_get(&sketch.denied, key);
        if (index_get(&listed, key) ||
            (denial && by_strength(&sketch.denials.at[denial - 1], claim) <= 0))
            continue;
        index_put(&listed, key, 1);
        picture.at[picture.count++] = *claim;
    }
    index_free(&listed);
    index_free(&sketch.denied);
    vec_free(&sketch.denials);
    return picture;
}
