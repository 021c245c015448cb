/* From what a person holds to the premises of one question, and its answer. */
#include "core/modules/knowledge/internal.h"
#include <stdlib.h>

int32_t knowledge_time(const World *world)
{
    return knowledge_callbacks(world)->dance_number(world);
}

bool is_wanted(const Index *wanted, const Pattern *atom)
{
    return index_get(wanted, atom_key(atom));
}

Index predicates_wanted(const Premises *premises, const Clauses *goals)
{
    /* The rules for each predicate form a linked list of indexes into `premises`, counted from
     * 1. */
    Index wanted = {0}, last_with = {0};
    Clauses needed = {0};
    uint32_t *before = mem_new((premises->count + 1) * sizeof *before);
    for (uint32_t place = 1; place <= premises->count; place++) {
        const Clause *rule = premises->at[place - 1].statement->clause;
        if (clause_is_fact(rule))
            continue;
        before[place] = (uint32_t)index_get(&last_with, atom_key(rule->head));
        index_put(&last_with, atom_key(rule->head), place);
    }
    EACH (const Clause *const, goal, *goals)
        vec_push(&needed, *goal);
    while (needed.count) {
        const Clause *clause = needed.at[--needed.count];
        for (uint32_t i = 0; i < clause->atom_count; i++) {
            uint64_t key = atom_key(&clause->patterns[clause->atoms[i]]);
            if (index_get(&wanted, key))
                continue;
            index_put(&wanted, key, 1);
            for (uint64_t place = index_get(&last_with, key); place; place = before[place])
                vec_push(&needed, premises->at[place - 1].statement->clause);
        }
    }
    free(before);
    vec_free(&needed);
    index_free(&last_with);
    return wanted;
}

static void keep_bearing(Premises *premises, const Clauses *goals)
{
    Index wanted = predicates_wanted(premises, goals);
    uint32_t kept = 0;
    EACH (const Premise, premise, *premises)
        if (is_wanted(&wanted, premise->statement->clause->head))
            premises->at[kept++] = *premise;
    premises->count = kept;
    index_free(&wanted);
}

static void offer(Premises *premises, const Statement *statement, int32_t heard, int32_t time)
{
    Premise premise = {.statement = statement, .heard = heard, .age = premises->count};
    if (holds_at(statement->clause, time))
        vec_push(premises, premise);
}

void premises_gather(const World *world, PersonId person, const Clauses *goals, int32_t time,
                     Premises *premises, int64_t *effort)
{
    const Knower *self = knower(world, person);
    const Statements *common = &knowledge_declarations(world)->common;
    Index disowned = {0};
    EACH (const Statement *const, statement, self->disowned)
        index_put(&disowned, (*statement)->hash, 1);
    premises->count = 0;
    EACH (const Statement *const, statement, *common)
        if (!index_get(&disowned, (*statement)->hash))
            offer(premises, *statement, 0, time);
    EACH (const HeldStatement, held, self->held)
        offer(premises, held->statement, held->heard, time);
    *effort -= (int64_t)2 * (common->count + self->held.count);
    spend_on_statements(world, common->count + self->held.count);
    if (goals)
        keep_bearing(premises, goals);
    index_free(&disowned);
}

void model_open_watching(Model *model, const World *world, int32_t time, int64_t effort)
{
    model_open(model, world, time, effort);
    EACH (const Clause *const, conflict, knowledge_declarations(world)->conflicts)
        model_watch(model, *conflict);
}

void premises_model(const World *world, const Premises *premises, int32_t time, int64_t effort,
                    Model *model)
{
    model_open(model, world, time, effort);
    EACH (const Premise, premise, *premises)
        model_add(model, premise->statement);
}

/* Trust does not affect whether a goal follows, so the premises are not ranked. If the effort runs
 * out, the facts derived so far decide. */
static bool follows(const World *world, PersonId person, const Clause *goal, int32_t time,
                    bool with_guesses)
{
    int64_t effort = knowledge_settings(world)->effort;
    Premises premises = {0};
    premises_gather(world, person, &(Clauses){&goal, 1}, time, &premises, &effort);
    Model model;
    model_open(&model, world, time, effort);
    EACH (const Premise, premise, premises)
        if (with_guesses || !premise->statement->guessed)
            model_add(&model, premise->statement);
    model.effort = knowledge_settings(world)->effort;
    bool proven = model_proves(&model, goal);
    model_close(&model);
    vec_free(&premises);
    return proven;
}

bool knowledge_proves(const World *world, PersonId person, const Clause *goal, PersonId target)
{
    enum { DISPROVEN = 1, PROVEN, ANSWERS_KEPT = 256 };
    KnowerCache *cache = knower_cache(world, person);
    int32_t time = knowledge_time(world);
    if (cache->proven_edition != knowledge_state(world)->edition || cache->proven_time != time ||
        cache->proven.count >= ANSWERS_KEPT)
        index_free(&cache->proven);
    cache->proven_edition = knowledge_state(world)->edition;
    cache->proven_time = time;

    uint64_t key = hash_step(goal->hash, goal->names_target ? target : NOBODY) | 1;
    if (!index_get(&cache->proven, key)) {
        const Clause *filled = clause_about(world, goal, person, target);
        bool proven = filled && follows(world, person, filled, time, true);
        index_put(&cache->proven, key, proven ? PROVEN : DISPROVEN);
        clause_drop(filled);
    }
    return index_get(&cache->proven, key) == PROVEN;
}

static bool states(const Statement *statement, const Clause *clause)
{
    return !statement->guessed && statement->clause->hash == clause->hash;
}

bool knowledge_vouches(const World *world, PersonId person, const Clause *clause)
{
    int64_t effort = knowledge_settings(world)->effort;
    Premises premises = {0};
    bool vouched = false;
    premises_gather(world, person, NULL, ANY_TIME, &premises, &effort);
    EACH (const Premise, premise, premises)
        vouched |= states(premise->statement, clause);
    vec_free(&premises);
    if (vouched || !clause_is_fact(clause))
        return vouched;
    const Clause *goal = clause_new(world, clause->head, clause->head->span, false);
    vouched = follows(world, person, goal,
                      clause->date == UNDATED ? knowledge_time(world) : clause->date, false);
    clause_drop(goal);
    return vouched;
}
