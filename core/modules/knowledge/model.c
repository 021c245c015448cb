#include "core/modules/knowledge/model.h"
#include <stdlib.h>
#include <string.h>

/* A chain lists the facts with one predicate, or with one argument of it, or the triggers that
 * wait for a predicate. Model.chains holds its length and its newest entry. */
typedef struct ChainEntry {
    uint64_t key;
    uint32_t item, next; /* `next` counts from 1. */
} ChainEntry;

typedef struct {
    uint32_t newest, length;
} FactChain;

/* An atom of a rule's body, waiting for facts that match it. For a conflict's atom, `rule` is
 * NULL. */
typedef struct Trigger {
    const Statement *rule;
    const Clause *clause;
    uint32_t atom;
} Trigger;

enum { ABSENT = 0, ALL_FACTS = ARITY_LIMIT, ALL_TRIGGERS, NEW_FACT_STEPS = 20 };
#define UNBOUND UINT32_MAX

static bool spend(Model *model, int64_t steps)
{
    model->effort -= steps;
    return model->effort >= 0;
}

void model_bill(Model *model, int64_t before)
{
    model->unbilled += before - model->effort;
    world_spend(model->world, model->unbilled / STEPS_PER_WORK);
    model->unbilled %= STEPS_PER_WORK;
}

/* Ground terms */

static uint64_t ground_hash(const Pattern *shape, const uint32_t *arguments)
{
    uint64_t hash = hash_step(shape->type ? shape->type->hash : 0,
                              shape->name ? shape->name->hash : (uint64_t)shape->time);
    for (uint32_t i = 0; i < shape->arity; i++)
        hash = hash_step(hash, arguments[i]);
    return hash | 1;
}

static bool same_shape(const Ground *ground, const Pattern *shape)
{
    return ground->name == shape->name && ground->type == shape->type &&
           ground->time == shape->time && ground->arity == shape->arity;
}

static uint32_t ground_lookup(const Model *model, const Pattern *shape, const uint32_t *arguments)
{
    uint32_t number = (uint32_t)index_get(&model->by_hash, ground_hash(shape, arguments));
    for (; number; number = model->grounds.at[number].twin) {
        const Ground *known = &model->grounds.at[number];
        uint32_t i = 0;
        if (!same_shape(known, shape))
            continue;
        while (i < shape->arity && model->numbers.at[known->arguments + i] == arguments[i])
            i++;
        if (i == shape->arity)
            break;
    }
    return number;
}

/* The pattern under these bindings: its number, ABSENT, or UNBOUND if a variable is. */
static uint32_t ground_find(const Model *model, const Pattern *pattern, const uint32_t *bindings)
{
    if (pattern->kind == PATTERN_VARIABLE)
        return bindings[pattern->variable] ? bindings[pattern->variable] : UNBOUND;
    uint32_t arguments[ARITY_LIMIT];
    const Pattern *argument = pattern + 1;
    for (uint32_t i = 0; i < pattern->arity; i++, argument = pattern_next(argument)) {
        arguments[i] = ground_find(model, argument, bindings);
        if (arguments[i] == ABSENT || arguments[i] == UNBOUND)
            return arguments[i];
    }
    return ground_lookup(model, pattern, arguments);
}

static uint32_t ground_add(Model *model, const Pattern *shape, const uint32_t *arguments)
{
    Ground ground = {shape->type, shape->name, shape->time, model->numbers.count,
                     .arity = shape->arity};
    ground.bytes =
        (shape->type ? shape->type->size : 0) + (shape->name ? shape->name->size : 4) + 4;
    for (uint32_t i = 0; i < shape->arity; i++) {
        const Ground *argument = &model->grounds.at[arguments[i]];
        ground.bytes += argument->bytes;
        ground.depth = argument->depth < ground.depth ? ground.depth : argument->depth + 1;
    }
    if (ground.depth > NESTING_DEPTH || ground.bytes > FACT_BYTES)
        return ABSENT;
    for (uint32_t i = 0; i < shape->arity; i++)
        vec_push(&model->numbers, arguments[i]);
    uint64_t hash = ground_hash(shape, arguments);
    ground.twin = (uint32_t)index_get(&model->by_hash, hash);
    index_put(&model->by_hash, hash, model->grounds.count);
    vec_push(&model->grounds, ground);
    spend(model, model->grounds.count > GROUND_LIMIT ? model->effort + 1 : NEW_FACT_STEPS);
    return model->grounds.count - 1;
}

/* Like ground_find, but adds the term if it is new. ABSENT if it would be too deep or too long. */
static uint32_t ground_make(Model *model, const Pattern *pattern, const uint32_t *bindings)
{
    if (pattern->kind == PATTERN_VARIABLE)
        return bindings[pattern->variable];
    uint32_t arguments[ARITY_LIMIT];
    const Pattern *argument = pattern + 1;
    for (uint32_t i = 0; i < pattern->arity; i++, argument = pattern_next(argument)) {
        arguments[i] = ground_make(model, argument, bindings);
        if (arguments[i] == ABSENT)
            return ABSENT;
    }
    uint32_t known = ground_lookup(model, pattern, arguments);
    return known ? known : ground_add(model, pattern, arguments);
}

/* Chains. If two keys collide, their chains merge, which is harmless: unify checks each entry. */

static uint64_t chain_key(uint64_t predicate, uint32_t position, uint32_t argument)
{
    return hash_step(predicate, (uint64_t)position << 32 | argument) | 1;
}

static FactChain chain_at(const Model *model, uint64_t key)
{
    uint64_t packed = index_get(&model->chains, key);
    return (FactChain){(uint32_t)packed, (uint32_t)(packed >> 32)};
}

static void chain_set(Model *model, uint64_t key, FactChain chain)
{
    if (chain.length)
        index_put(&model->chains, key, (uint64_t)chain.length << 32 | chain.newest);
    else
        index_remove(&model->chains, key);
}

static void chain_add(Model *model, uint64_t key, uint32_t item)
{
    FactChain chain = chain_at(model, key);
    vec_push(&model->entries, (ChainEntry){key, item, chain.newest});
    chain_set(model, key, (FactChain){model->entries.count, chain.length + 1});
}

/* Joining */

/* Branches of a join that were searched and gave nothing new. The rest of a join reads only the
 * variables that it names, so a later branch that agrees on those will give nothing either, in as
 * many steps. It is skipped, but its steps are still spent, so no result depends on the skipping.
 * Sets of variables have one bit for each. */
typedef struct {
    uint32_t in_atom[BODY_LIMIT], in_head_or_tests;
    Index steps; /* By branch_key. */
} DeadEnds;

enum { DEAD_END_MIN_STEPS = 200, DEAD_END_LOOKUP_STEPS = 10, DEAD_ENDS_KEPT = 1 << 16 };

typedef struct {
    Model *model;
    const Statement *rule; /* NULL for a goal, whose matches go to `found`. */
    const Clause *clause;
    Numbers *found;
    uint32_t matches, most;
    uint32_t bindings[VARIABLE_LIMIT], premises[BODY_LIMIT];
    uint8_t trail[VARIABLE_LIMIT]; /* The variables that are bound, in order. */
    uint32_t bound;
    DeadEnds *dead_ends; /* NULL until one is found. */
} Join;

static void join_close(Join *join)
{
    if (!join->dead_ends)
        return;
    index_free(&join->dead_ends->steps);
    free(join->dead_ends);
}

static bool unify(Join *join, const Pattern *pattern, uint32_t number)
{
    const Model *model = join->model;
    const Ground *ground = &model->grounds.at[number];
    if (pattern->kind == PATTERN_VARIABLE) {
        if (join->bindings[pattern->variable])
            return join->bindings[pattern->variable] == number;
        join->bindings[pattern->variable] = number;
        join->trail[join->bound++] = pattern->variable;
        return !pattern->type || pattern->type == ground->type;
    }
    if (!same_shape(ground, pattern))
        return false;
    const Pattern *argument = pattern + 1;
    for (uint32_t i = 0; i < pattern->arity; i++, argument = pattern_next(argument))
        if (!unify(join, argument, model->numbers.at[ground->arguments + i]))
            return false;
    return true;
}

/* For two terms whose variables are all bound. */
static bool are_equal(Join *join, const Pattern *a, const Pattern *b)
{
    if (a->kind == PATTERN_VARIABLE)
        return unify(join, b, join->bindings[a->variable]);
    if (b->kind == PATTERN_VARIABLE)
        return unify(join, a, join->bindings[b->variable]);
    if (a->type != b->type || a->name != b->name || a->time != b->time || a->arity != b->arity)
        return false;
    const Pattern *end = pattern_next(a);
    for (a++, b++; a < end; a = pattern_next(a), b = pattern_next(b))
        if (!are_equal(join, a, b))
            return false;
    return true;
}

static void derive(Join *join)
{
    Model *model = join->model;
    const Clause *clause = join->clause;
    spend(model, clause->head->span);
    uint32_t atom = ground_make(model, clause->head, join->bindings);
    if (atom == ABSENT || model->grounds.at[atom].fact)
        return;
    Fact fact = {join->rule, atom, model->numbers.count, model->stages - 1,
                 .sourced = join->rule->source_count > 0};
    for (uint32_t i = 0; i < clause->atom_count; i++) {
        vec_push(&model->numbers, join->premises[i]);
        fact.sourced |= model->facts.at[join->premises[i]].sourced;
    }
    vec_push(&model->facts, fact);
    model->grounds.at[atom].fact = model->facts.count;
    spend(model, model->facts.count > FACT_LIMIT ? model->effort + 1
                                                 : NEW_FACT_STEPS * (1 + clause->head->arity));
}

static void conclude(Join *join)
{
    const Clause *clause = join->clause;
    for (uint32_t i = 0; i < clause->test_count; i++) {
        const Pattern *test = &clause->patterns[clause->tests[i]];
        if (!spend(join->model, test->span) || are_equal(join, test + 1, pattern_next(test + 1)))
            return;
    }
    if (join->rule) {
        derive(join);
        return;
    }
    join->matches++;
    for (uint32_t i = 0; join->found && i < clause->atom_count; i++)
        vec_push(join->found, join->premises[i]);
}

/* The shortest chain that has every fact that could match. */
static FactChain candidates(Join *join, const Pattern *atom)
{
    Model *model = join->model;
    uint64_t predicate = predicate_key(atom->name, atom->arity);
    FactChain best = chain_at(model, chain_key(predicate, ALL_FACTS, 0));
    spend(model, (int64_t)2 * atom->span);
    const Pattern *argument = atom + 1;
    for (uint32_t i = 0; best.length && i < atom->arity; i++, argument = pattern_next(argument)) {
        uint32_t number = ground_find(model, argument, join->bindings);
        FactChain chain =
            number == UNBOUND ? best : chain_at(model, chain_key(predicate, i, number));
        best = chain.length < best.length ? chain : best;
    }
    return best;
}

static void join_rest(Join *join, uint32_t left);

static void join_with(Join *join, uint32_t left, uint32_t atom, uint32_t fact)
{
    const Pattern *pattern = &join->clause->patterns[join->clause->atoms[atom]];
    uint32_t bound = join->bound;
    join->premises[atom] = fact;
    if (spend(join->model, pattern->span) && unify(join, pattern, join->model->facts.at[fact].atom))
        join_rest(join, left & ~(1U << atom));
    while (join->bound > bound)
        join->bindings[join->trail[--join->bound]] = 0;
}

/* Tries each candidate for the atom that has the fewest. */
static void join_next_atom(Join *join, uint32_t left)
{
    const Model *model = join->model;
    FactChain best = {0, UINT32_MAX};
    uint32_t atom = 0;
    for (uint32_t i = 0; best.length && i < join->clause->atom_count; i++) {
        if (!(left & 1U << i))
            continue;
        FactChain chain = candidates(join, &join->clause->patterns[join->clause->atoms[i]]);
        atom = chain.length < best.length ? i : atom;
        best = chain.length < best.length ? chain : best;
    }
    for (uint32_t entry = best.newest; entry && model->effort >= 0 && join->matches < join->most;
         entry = model->entries.at[entry - 1].next)
        join_with(join, left, atom, model->entries.at[entry - 1].item);
}

static uint32_t variables_in(const Pattern *pattern)
{
    uint32_t variables = 0;
    for (const Pattern *part = pattern; part < pattern_next(pattern); part++)
        variables |= part->kind == PATTERN_VARIABLE ? 1U << part->variable : 0;
    return variables;
}

static DeadEnds *dead_ends_new(const Clause *clause)
{
    DeadEnds *ends = mem_new(sizeof *ends);
    for (uint32_t i = 0; i < clause->atom_count; i++)
        ends->in_atom[i] = variables_in(&clause->patterns[clause->atoms[i]]);
    for (uint32_t i = 0; i < clause->test_count; i++)
        ends->in_head_or_tests |= variables_in(&clause->patterns[clause->tests[i]]);
    ends->in_head_or_tests |= clause->head ? variables_in(clause->head) : 0;
    return ends;
}

/* Identifies the present branch by the atoms that are left and the bindings that are still needed.
 * 0 if every binding is still needed, because then the branch cannot come up again. */
static uint64_t branch_key(const Join *join, uint32_t left)
{
    const DeadEnds *ends = join->dead_ends;
    uint32_t needed = ends->in_head_or_tests, bound = 0;
    for (uint32_t i = 0; i < join->clause->atom_count; i++)
        *(left & 1U << i ? &needed : &bound) |= ends->in_atom[i];
    if (!(bound & ~needed))
        return 0;
    uint64_t key = luck_mix(0, left);
    for (uint32_t rest = bound & needed; rest; rest &= rest - 1)
        key = luck_mix(key, join->bindings[__builtin_ctz(rest)]);
    return key | 1;
}

/* A branch in which the effort would run out is searched, to stop at exactly the same step. */
static bool skip_dead_end(Join *join, uint32_t left)
{
    uint64_t key = join->dead_ends ? branch_key(join, left) : 0;
    int64_t steps = key ? (int64_t)index_get(&join->dead_ends->steps, key) : 0;
    if (!steps || steps > join->model->effort)
        return false;
    join->model->effort -= steps;
    join->model->unbilled -= steps - DEAD_END_LOOKUP_STEPS;
    return true;
}

static void note_dead_end(Join *join, uint32_t left, int64_t steps)
{
    if (!join->dead_ends)
        join->dead_ends = dead_ends_new(join->clause);
    uint64_t key = branch_key(join, left);
    if (key && join->dead_ends->steps.count < DEAD_ENDS_KEPT)
        index_put(&join->dead_ends->steps, key, (uint64_t)steps);
}

/* Rises whenever the join finds or makes anything. */
static uint32_t join_yield(const Join *join)
{
    return join->matches + join->model->grounds.count + join->model->facts.count;
}

/* `left` has a bit for each atom not yet matched. */
static void join_rest(Join *join, uint32_t left)
{
    if (!left) {
        conclude(join);
        return;
    }
    if (skip_dead_end(join, left))
        return;
    const Model *model = join->model;
    int64_t effort = model->effort;
    uint32_t yield = join_yield(join);
    join_next_atom(join, left);
    if (effort - model->effort >= DEAD_END_MIN_STEPS && model->effort >= 0 &&
        join_yield(join) == yield)
        note_dead_end(join, left, effort - model->effort);
}

static uint32_t all_atoms(const Clause *clause)
{
    return (1U << clause->atom_count) - 1;
}

static void join_fact(Model *model, uint32_t fact)
{
    const Ground *atom = fact_atom(model, &model->facts.at[fact]);
    uint64_t predicate = predicate_key(atom->name, atom->arity);
    chain_add(model, chain_key(predicate, ALL_FACTS, 0), fact);
    for (uint32_t i = 0; i < atom->arity; i++)
        chain_add(model, chain_key(predicate, i, model->numbers.at[atom->arguments + i]), fact);

    for (uint32_t entry = chain_at(model, chain_key(predicate, ALL_TRIGGERS, 0)).newest;
         entry && spend(model, 2) && !model->conflict.count;
         entry = model->entries.at[entry - 1].next) {
        const Trigger *trigger = &model->triggers.at[model->entries.at[entry - 1].item];
        Join join = {model, trigger->rule, trigger->clause, &model->conflict, .most = 1};
        join_with(&join, all_atoms(trigger->clause), trigger->atom, fact);
        join_close(&join);
    }
}

static void add_triggers(Model *model, const Statement *rule, const Clause *clause)
{
    for (uint32_t i = 0; i < clause->atom_count; i++) {
        const Pattern *atom = &clause->patterns[clause->atoms[i]];
        chain_add(model, chain_key(predicate_key(atom->name, atom->arity), ALL_TRIGGERS, 0),
                  model->triggers.count);
        vec_push(&model->triggers, (Trigger){rule, clause, i});
        spend(model, NEW_FACT_STEPS);
    }
}

/* The model */

void model_open(Model *model, const World *world, int32_t time, int64_t effort)
{
    const Vocabulary *words = vocabulary(world);
    const Pattern now[] = {{.name = words->time_is, .span = 2, .arity = 1},
                           {words->time, .time = time, .span = 1, .kind = PATTERN_TERM}};
    const uint32_t unbound[VARIABLE_LIMIT] = {0};
    *model = (Model){.effort = effort, .time = time, .world = world};
    world_spend(world, 1);
    vec_add(&model->grounds);
    uint32_t atom = ground_make(model, now, unbound);
    vec_push(&model->facts, (Fact){.atom = atom});
    model->grounds.at[atom].fact = 1;
    join_fact(model, model->joined++);
}

void model_close(Model *model)
{
    vec_free(&model->grounds);
    vec_free(&model->facts);
    vec_free(&model->numbers);
    vec_free(&model->conflict);
    vec_free(&model->entries);
    vec_free(&model->triggers);
    index_free(&model->by_hash);
    index_free(&model->chains);
    *model = (Model){0};
}

void model_watch(Model *model, const Clause *goal)
{
    int64_t before = model->effort;
    add_triggers(model, NULL, goal);
    model_bill(model, before);
}

static void add_to_fixpoint(Model *model, const Statement *statement)
{
    const Clause *clause = statement->clause;
    Join join = {model, statement, clause, .most = 1};
    join_rest(&join, all_atoms(clause));
    join_close(&join);
    if (!clause_is_fact(clause))
        add_triggers(model, statement, clause);
    while (model->joined < model->facts.count && model->effort >= 0 && !model->conflict.count)
        join_fact(model, model->joined++);
}

bool model_add(Model *model, const Statement *statement)
{
    int32_t date = statement->clause->date;
    int64_t before = model->effort;
    model->stages++;
    bool applies = spend(model, 1) && (date == UNDATED || date == model->time);
    if (applies)
        add_to_fixpoint(model, statement);
    model_bill(model, before);
    return !applies || !model->conflict.count;
}

ModelMark model_mark(const Model *model)
{
    return (ModelMark){model->facts.count, model->entries.count, model->triggers.count};
}

void model_undo(Model *model, ModelMark mark)
{
    while (model->entries.count > mark.entries) {
        const ChainEntry *entry = &model->entries.at[--model->entries.count];
        chain_set(model, entry->key,
                  (FactChain){entry->next, chain_at(model, entry->key).length - 1});
    }
    while (model->facts.count > mark.facts)
        model->grounds.at[model->facts.at[--model->facts.count].atom].fact = 0;
    model->joined = mark.facts;
    model->triggers.count = mark.triggers;
    model->conflict.count = 0;
}

uint32_t model_match(Model *model, const Clause *goal, uint32_t most, Numbers *found)
{
    Join join = {model, NULL, goal, found, .most = most};
    int64_t before = model->effort;
    join_rest(&join, all_atoms(goal));
    join_close(&join);
    model_bill(model, before);
    return join.matches;
}

bool model_proves(Model *model, const Clause *goal)
{
    return model_match(model, goal, 1, NULL) > 0;
}
