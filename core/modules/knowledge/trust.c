/* How far a person trusts a statement, and what they make of a mask. */
#include "core/base/sort.h"
#include "core/modules/knowledge/internal.h"
#include "core/modules/relations/relations.h"
#include <stdlib.h>

/* Trust in LOGIC and in GUESS. A trust expression's value always lies between the two. */
#define CERTAIN 2e9
#define GUESSED (-2e9)
enum { EXPRESSION_STEPS = 100 };

Authority guise_of(const World *world, PersonId person)
{
    const Mask *mask = knowledge_callbacks(world)->mask_worn(world, person);
    return mask ? authority(world, BY_MASK, mask->def.id)
                : authority(world, BY_CHARACTER, identity(world, person)->key);
}

/* One person, weighing sources. */
typedef struct {
    const World *world;
    PersonId holder;
    int64_t *effort;
    const Clause *who_wears; /* wears-mask(C: Character, M: Mask), once it is needed. */
    Premises about_masks;
    Index wearers; /* By mask and time: the PersonId, plus 1. */
} Judge;

static void judge_close(Judge *judge)
{
    clause_drop(judge->who_wears);
    vec_free(&judge->about_masks);
    index_free(&judge->wearers);
}

static void gather_masks(Judge *judge)
{
    const World *world = judge->world;
    const Vocabulary *words = vocabulary(world);
    const Pattern goal[] = {
        {.name = words->wears_mask, .span = 3, .arity = 2},
        {words->character, words->character, .span = 1, .kind = PATTERN_VARIABLE},
        {words->mask, words->mask, .span = 1, .kind = PATTERN_VARIABLE, .variable = 1}};
    judge->who_wears = clause_new(world, goal, COUNT_OF(goal), false);
    if (!knows_much(world, judge->holder) ||
        !slice_for_goal(world, judge->holder, judge->who_wears, &judge->about_masks))
        premises_gather(world, judge->holder, &(Clauses){&judge->who_wears, 1}, ANY_TIME,
                        &judge->about_masks, judge->effort);
}

static PersonId other_named(const Judge *judge, Sym id)
{
    PersonId person = person_find(judge->world, id);
    return person == judge->holder ? NOBODY : person;
}

/* Who the holder can prove wore the mask at that time. If several, the one they like least. */
static PersonId wearer_at(Judge *judge, Sym mask, int32_t time)
{
    const World *world = judge->world;
    Model model;
    Numbers found = {0};
    premises_model(world, &judge->about_masks, time, *judge->effort, &model);
    model_match(&model, judge->who_wears, FACT_LIMIT, &found);
    PersonId wearer = NOBODY;
    EACH (const uint32_t, number, found) {
        const Ground *atom = fact_atom(&model, &model.facts.at[*number]);
        PersonId person = other_named(judge, ground_argument(&model, atom, 0)->name);
        if (person && ground_argument(&model, atom, 1)->name == mask &&
            (!wearer ||
             regard_of(world, judge->holder, person) < regard_of(world, judge->holder, wearer)))
            wearer = person;
    }
    *judge->effort = model.effort - judge->about_masks.count;
    vec_free(&found);
    model_close(&model);
    return wearer;
}

static bool is_dated_wearing(const Judge *judge, const Clause *clause)
{
    return clause->date != UNDATED && clause_is_fact(clause) &&
           goal_touches(judge->who_wears, clause->head) && clause->head->span == 3;
}

/* Whoever the holder knows to have worn the mask closest to that time. NOBODY if that person is
 * known to have worn another mask closer still. */
static PersonId nearest_wearer(const Judge *judge, Sym mask, int32_t time)
{
    const Clause *nearest = NULL;
    EACH (const Premise, premise, judge->about_masks) {
        const Clause *clause = premise->statement->clause;
        if (is_dated_wearing(judge, clause) && clause->head[2].name == mask &&
            (!nearest || abs(clause->date - time) < abs(nearest->date - time)))
            nearest = clause;
    }
    if (!nearest)
        return NOBODY;
    EACH (const Premise, premise, judge->about_masks) {
        const Clause *clause = premise->statement->clause;
        if (is_dated_wearing(judge, clause) && clause->head[1].name == nearest->head[1].name &&
            abs(clause->date - time) < abs(nearest->date - time))
            return NOBODY;
    }
    return other_named(judge, nearest->head[1].name);
}

/* The person behind a character or a mask, as far as the holder knows. */
static PersonId person_behind(Judge *judge, const Authority *source, int32_t time)
{
    if (source->kind == BY_CHARACTER)
        return person_find(judge->world, source->id);
    uint64_t key = hash_step(source->id->hash, (uint64_t)time) | 1;
    if (!index_get(&judge->wearers, key) && *judge->effort >= 0) {
        if (!judge->who_wears)
            gather_masks(judge);
        PersonId wearer = wearer_at(judge, source->id, time);
        wearer = wearer ? wearer : nearest_wearer(judge, source->id, time);
        index_put(&judge->wearers, key, (uint64_t)wearer + 1);
    }
    uint64_t found = index_get(&judge->wearers, key);
    return found ? (PersonId)(found - 1) : NOBODY;
}

static double regard_behind(const World *world, PersonId holder, const Authority *source,
                            PersonId person)
{
    if (person || source->kind != BY_MASK)
        return person == holder ? 1 : regard_of(world, holder, person);
    const Mask *mask = def_find(world, &mask_table, source->id);
    const MaskOpinion *held = mask ? find_by_def(&knower(world, holder)->mask_regard, mask) : NULL;
    return held ? real(held->opinion) : 0;
}

static PersonId identify(const World *world, PersonId holder, Authority other, int32_t time)
{
    int64_t effort = knowledge_settings(world)->effort;
    Judge judge = {world, holder, &effort};
    PersonId person = person_behind(&judge, &other, time);
    judge_close(&judge);
    return person;
}

PersonId believed_wearer(const World *world, PersonId holder, Sym mask, int32_t time)
{
    return identify(world, holder, (Authority){BY_MASK, mask}, time);
}

double opinion_of(const World *world, PersonId holder, Authority other)
{
    PersonId person = identify(world, holder, other, knowledge_time(world));
    return regard_behind(world, holder, &other, person);
}

void opinion_change(World *world, PersonId holder, Authority other, int32_t time, double by,
                    Sym why)
{
    PersonId person = identify(world, holder, other, time);
    const Mask *mask = other.kind == BY_MASK ? def_find(world, &mask_table, other.id) : NULL;
    if (person || !mask) {
        regard_change(world, holder, person, by, why, (Cause){0});
        return;
    }
    MaskOpinion *held = put_by_def(&knower(world, holder)->mask_regard, mask);
    held->opinion = small(clamp(real(held->opinion) + by, -1, 1));
}

/* The weight of the strongest desire that the statement speaks to. */
static double desire_behind(const Judge *judge, const Clause *clause)
{
    double most = 0;
    EACH (const Desire, desire, knower(judge->world, judge->holder)->desires)
        if (goal_touches(desire->goal, clause->head))
            most = greater(most, real(desire->weight));
    return most;
}

/* Evaluates the holder's trust expression. Its random stream is keyed by the statement, so the
 * holder trusts a statement equally whenever they are asked. */
static double bent_trust(const Judge *judge, const Statement *statement, const Authority *source,
                         PersonId person, double regard)
{
    const World *world = judge->world;
    const Clause *clause = statement->clause;
    const Datum data[] = {{sym(world, "source"), value_text(source->text)},
                          {sym(world, "predicate"), value_text(clause->head->name)},
                          {sym(world, "desire"), value_number(desire_behind(judge, clause))}};
    Stream luck = keyed_stream(world, identity(world, judge->holder)->luck, statement->hash);
    Ctx ctx = {.world = world,
               .person = judge->holder,
               .target = person,
               .data = data,
               .data_count = COUNT_OF(data),
               .stream = &luck,
               .x = regard};
    return real(fixed(as_number(expr_value(knower(world, judge->holder)->trust, &ctx))));
}

static double trust_in(Judge *judge, const Premise *premise, const Authority *source)
{
    if (!source->id)
        return source->kind == BY_GUESS ? GUESSED : CERTAIN;
    PersonId person = person_behind(judge, source, premise->heard);
    double regard = regard_behind(judge->world, judge->holder, source, person);
    if (!knower(judge->world, judge->holder)->trust || *judge->effort < 0)
        return regard;
    *judge->effort -= EXPRESSION_STEPS;
    world_spend(judge->world, 1);
    return bent_trust(judge, premise->statement, source, person, regard);
}

static int by_trust(const void *first, const void *second)
{
    const Premise *a = first, *b = second;
    if (a->trust != b->trust)
        return a->trust > b->trust ? -1 : 1;
    return (a->age > b->age) - (a->age < b->age);
}

void premises_rank(const World *world, PersonId person, Premises *premises, int64_t *effort)
{
    Judge judge = {world, person, effort};
    EACH (Premise, premise, *premises) {
        const Statement *statement = premise->statement;
        premise->trust = CERTAIN;
        for (uint32_t i = 0; i < statement->source_count; i++) {
            double trust = trust_in(&judge, premise, &statement->sources[i]);
            if (!i || trust < premise->trust) {
                premise->trust = trust;
                premise->weakest = &statement->sources[i];
            }
        }
    }
    *effort -= (int64_t)10 * premises->count;
    world_spend(world, premises->count / 32);
    if (premises->count > 1)
        stable_sort(premises->at, premises->count, sizeof *premises->at, by_trust);
    judge_close(&judge);
}
