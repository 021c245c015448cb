/* Where a guest believes that things are. The latest statement about each thing wins, and between
 * two of one date the more trusted. An undated statement counts as of the dance in which it was
 * heard. */
#include "core/base/sort.h"
#include "core/modules/ball/ball.h"
#include <stdlib.h>

typedef struct {
    const World *world;
    Picture beliefs, denials;
    Index denied; /* By thing and place: the strongest denial's index, plus 1. */
} PictureDraft;

static int by_strength(const PlaceBelief *a, const PlaceBelief *b)
{
    if (a->date != b->date)
        return a->date > b->date ? -1 : 1;
    return (a->trust < b->trust) - (a->trust > b->trust);
}

static uint64_t belief_key(const PlaceBelief *belief)
{
    return hash_step(thing_key(belief->thing), belief->place ? belief->place->def.index + 1 : 0) |
           1;
}

static bool can_lie_about(const World *world, Sym type)
{
    return type == vocabulary(world)->item || type == vocabulary(world)->mask ||
           type == ball_of(world)->words.gadget;
}

static void draft_add(PictureDraft *draft, Sym predicate, PlaceBelief belief, Thing where)
{
    const World *world = draft->world;
    const BallWords *words = &ball_of(world)->words;
    bool placed = predicate == words->lies_in || predicate == words->missing_from;
    bool flagged = predicate == words->flag_set || predicate == words->flag_unset;
    const Place *place = where.type == vocabulary(world)->location
                             ? def_find(world, &place_table, where.name)
                             : NULL;
    belief.place = place ? place->root : NULL;
    if (placed ? !place || !can_lie_about(world, belief.thing.type)
               : !flagged || where.type || belief.thing.type != words->flag)
        return;
    if (predicate == words->lies_in || predicate == words->flag_set) {
        vec_push(&draft->beliefs, belief);
        return;
    }
    uint64_t rival = index_get(&draft->denied, belief_key(&belief));
    if (rival && by_strength(&draft->denials.at[rival - 1], &belief) <= 0)
        return;
    vec_push(&draft->denials, belief);
    index_put(&draft->denied, belief_key(&belief), draft->denials.count);
}

static void add_earlier(PictureDraft *draft, const Premises *premises, int32_t now)
{
    EACH (const Premise, premise, *premises) {
        const Clause *clause = premise->statement->clause;
        const Pattern *head = clause->head;
        if (clause->date == UNDATED || clause->date > now || !clause_is_fact(clause) ||
            head->span != head->arity + 1 || !head->arity || head->arity > 2)
            continue;
        PlaceBelief belief = {
            {head[1].type, head[1].name}, NULL, clause->date, premise->trust, premise->statement};
        draft_add(draft, head->name, belief,
                  head->arity == 2 ? (Thing){head[2].type, head[2].name} : (Thing){0});
    }
}

static Thing thing_of(const Model *model, const Ground *atom, uint32_t position)
{
    const Ground *term = position < atom->arity ? ground_argument(model, atom, position) : NULL;
    return term ? (Thing){term->type, term->name} : (Thing){0};
}

static void add_present(PictureDraft *draft, const Premises *premises, const Model *model)
{
    EACH (const Fact, fact, model->facts) {
        const Ground *atom = fact_atom(model, fact);
        if (!fact->by || atom->arity > 2)
            continue;
        const Premise *weakest = &premises->at[fact->stage];
        bool dated = fact->by->clause->date != UNDATED;
        PlaceBelief belief = {thing_of(model, atom, 0), NULL, dated ? model->time : weakest->heard,
                              weakest->trust, weakest->statement};
        draft_add(draft, atom->name, belief, thing_of(model, atom, 1));
    }
}

static int by_strength_and_name(const void *first, const void *second)
{
    const PlaceBelief *a = first, *b = second;
    if (by_strength(a, b))
        return by_strength(a, b);
    if (belief_key(a) != belief_key(b))
        return belief_key(a) < belief_key(b) ? -1 : 1;
    return (a->because->hash > b->because->hash) - (a->because->hash < b->because->hash);
}

Picture picture_of(const World *world, PersonId person)
{
    const Ball *ball = ball_of(world);
    int64_t effort = THINKING_EFFORT;
    Premises premises = {0};
    Model model;
    PictureDraft draft = {world};
    premises_gather(world, person, &(Clauses){&ball_of(world)->whereabouts, 1}, ANY_TIME, &premises,
                    &effort);
    premises_rank(world, person, &premises, &effort);
    premises_model(world, &premises, ball->dance, effort, &model);
    add_earlier(&draft, &premises, ball->dance);
    add_present(&draft, &premises, &model);
    model_close(&model);
    vec_free(&premises);

    Picture picture = draft.beliefs;
    Index listed = {0};
    world_spend(world, picture.count / 4);
    if (picture.count)
        stable_sort(picture.at, picture.count, sizeof *picture.at, by_strength_and_name);
    picture.count = 0;
    EACH (const PlaceBelief, belief, draft.beliefs) {
        uint64_t key = belief_key(belief);
        uint64_t denial = index_get(&draft.denied, key);
        if (index_get(&listed, key) ||
            (denial && by_strength(&draft.denials.at[denial - 1], belief) <= 0))
            continue;
        index_put(&listed, key, 1);
        picture.at[picture.count++] = *belief;
    }
    index_free(&listed);
    index_free(&draft.denied);
    vec_free(&draft.denials);
    return picture;
}
