/* A slice is the part of someone's knowledge that one question can touch. It is found in their
 * catalog, by following rules with the arguments that are known, and deriving nothing. Forwards
 * from a new statement lie the conflicts that it may complete. Backwards from a goal lie the
 * statements that may prove it.
 *
 * A slice may have statements to spare, since types, tests and nested variables are ignored, but it
 * never lacks one. Its steps depend on the statements alone, so it gives up at the same point after
 * any restore. */
#include "core/base/sort.h"
#include "core/modules/knowledge/catalog.h"

/* A search may take LEAST_STEPS, and one more for every STATEMENTS_A_STEP that the person knows.
 * Past that, taking them all is as quick. */
enum { LEAST_STEPS = 1024, STATEMENTS_A_STEP = 4, STEPS_A_UNIT = 16 };

typedef struct {
    VEC(Probe) waiting;
    Index met;
} Agenda;

typedef struct {
    const World *world;
    Catalog *catalog;
    int32_t time; /* Statements with another date are left out, unless it is ANY_TIME. */
    int64_t steps, most_steps;
    Agenda changed, needed; /* Atoms to follow forwards, and backwards. */
    Index taken;            /* By age, plus 1. */
    Premises *premises;
} Slicer;

typedef struct {
    uint64_t of[VARIABLE_LIMIT];
} Bindings;

typedef enum { FORWARDS, BACKWARDS } Direction;

static bool step(Slicer *slicer)
{
    return ++slicer->steps <= slicer->most_steps;
}

static void agenda_add(Agenda *agenda, Probe probe)
{
    uint64_t key = probe.predicate;
    for (uint32_t i = 0; i < probe.arity; i++)
        key = hash_step(key, probe.arguments[i]);
    if (index_get(&agenda->met, key | 1))
        return;
    index_put(&agenda->met, key | 1, 1);
    vec_push(&agenda->waiting, probe);
}

static void take(Slicer *slicer, const Premise *premise)
{
    if (index_get(&slicer->taken, premise->age + UINT64_C(1)))
        return;
    index_put(&slicer->taken, premise->age + UINT64_C(1), 1);
    vec_push(slicer->premises, *premise);
}

/* The next premise of the list that holds at the slice's time. NULL once the steps run out. */
static const Premise *next_premise(Slicer *slicer, CatalogList *list)
{
    for (const Premise *premise; (premise = catalog_next(slicer->catalog, list)) && step(slicer);)
        if (holds_at(premise->statement->clause, slicer->time))
            return premise;
    return NULL;
}

static bool agree(const Probe *a, const Probe *b)
{
    for (uint32_t i = 0; i < a->arity; i++)
        if (a->arguments[i] && b->arguments[i] && a->arguments[i] != b->arguments[i])
            return false;
    return a->predicate == b->predicate;
}

/* False if the atom cannot be the probe. Otherwise binds the variables that the probe knows. */
static bool match(const Pattern *atom, const Probe *probe, Bindings *bindings)
{
    Probe own = probe_of(atom, bindings->of);
    if (!agree(&own, probe))
        return false;
    const Pattern *argument = atom + 1;
    for (uint32_t i = 0; i < atom->arity; i++, argument = pattern_next(argument))
        if (argument->kind == PATTERN_VARIABLE && probe->arguments[i])
            bindings->of[argument->variable] = probe->arguments[i];
    return true;
}

static const Pattern *atom_at(const Clause *clause, uint32_t i)
{
    return &clause->patterns[clause->atoms[i]];
}

/* Whether only stated facts can make the atom true. */
static bool is_stated(const Slicer *slicer, const Pattern *atom)
{
    return atom->name != vocabulary(slicer->world)->time_is &&
           !catalog_rules_for(slicer->catalog, atom_key(atom)).length;
}

/* Matches the stated atoms of a body with facts, the rarest first. `left` has a bit for each atom
 * that is not yet matched. Forwards, the head may then have changed. Backwards, those facts are
 * taken, and the other atoms are needed. */
static void follow_body(Slicer *slicer, const Clause *clause, uint32_t left,
                        const Bindings *bindings, Direction direction)
{
    CatalogList rarest = {0, UINT32_MAX};
    uint32_t chosen = BODY_LIMIT;
    for (uint32_t i = 0; i < clause->atom_count; i++) {
        if (!(left >> i & 1) || !is_stated(slicer, atom_at(clause, i)))
            continue;
        Probe probe = probe_of(atom_at(clause, i), bindings->of);
        CatalogList facts = catalog_facts(slicer->catalog, &probe);
        chosen = facts.length < rarest.length ? i : chosen;
        rarest = facts.length < rarest.length ? facts : rarest;
    }
    if (chosen == BODY_LIMIT) {
        if (direction == FORWARDS)
            agenda_add(&slicer->changed, probe_of(clause->head, bindings->of));
        for (uint32_t i = 0; direction == BACKWARDS && i < clause->atom_count; i++)
            if (left >> i & 1)
                agenda_add(&slicer->needed, probe_of(atom_at(clause, i), bindings->of));
        return;
    }
    for (const Premise *fact; (fact = next_premise(slicer, &rarest));) {
        Bindings more = *bindings;
        Probe stated = probe_of(fact->statement->clause->head, NULL);
        if (!match(atom_at(clause, chosen), &stated, &more))
            continue;
        if (direction == BACKWARDS)
            take(slicer, fact);
        follow_body(slicer, clause, left & ~(1U << chosen), &more, direction);
    }
}

static void follow_clause(Slicer *slicer, const Clause *clause, const Bindings *bindings,
                          Direction direction)
{
    follow_body(slicer, clause, (1U << clause->atom_count) - 1, bindings, direction);
}

/* Follows the clause once for each atom of its body that could be the probe. */
static void follow_uses(Slicer *slicer, const Clause *clause, const Probe *probe,
                        Direction direction)
{
    for (uint32_t i = 0; i < clause->atom_count; i++) {
        Bindings bindings = {0};
        if (match(atom_at(clause, i), probe, &bindings))
            follow_clause(slicer, clause, &bindings, direction);
    }
}

static void follow_change(Slicer *slicer, const Probe *probe)
{
    EACH (const Clause *const, conflict, knowledge_declarations(slicer->world)->conflicts)
        follow_uses(slicer, *conflict, probe, BACKWARDS);
    CatalogList rules = catalog_rules_on(slicer->catalog, probe->predicate);
    for (const Premise *rule; (rule = next_premise(slicer, &rules));)
        if (catalog_bears(slicer->catalog, rule->statement->clause->head))
            follow_uses(slicer, rule->statement->clause, probe, FORWARDS);
}

static void follow_need(Slicer *slicer, const Probe *probe)
{
    CatalogList facts = catalog_facts(slicer->catalog, probe);
    for (const Premise *fact; (fact = next_premise(slicer, &facts));) {
        Probe stated = probe_of(fact->statement->clause->head, NULL);
        if (agree(&stated, probe))
            take(slicer, fact);
    }
    CatalogList rules = catalog_rules_for(slicer->catalog, probe->predicate);
    for (const Premise *rule; (rule = next_premise(slicer, &rules));) {
        Bindings bindings = {0};
        if (!match(rule->statement->clause->head, probe, &bindings))
            continue;
        take(slicer, rule);
        follow_clause(slicer, rule->statement->clause, &bindings, BACKWARDS);
    }
}

static void work_off(Slicer *slicer, Agenda *agenda, void (*follow)(Slicer *, const Probe *))
{
    while (agenda->waiting.count && step(slicer)) {
        Probe probe = agenda->waiting.at[--agenda->waiting.count];
        follow(slicer, &probe);
    }
    vec_free(&agenda->waiting);
    index_free(&agenda->met);
}

static Slicer slicer_open(const World *world, PersonId person, int32_t time, Premises *premises)
{
    return (Slicer){world, catalog_of(world, person), time,
                    .most_steps = LEAST_STEPS + statements_known(world, person) / STATEMENTS_A_STEP,
                    .premises = premises};
}

static int oldest_first(const void *first, const void *second)
{
    const Premise *a = first, *b = second;
    return (a->age > b->age) - (a->age < b->age);
}

static bool slicer_finish(Slicer *slicer)
{
    Premises *premises = slicer->premises;
    work_off(slicer, &slicer->changed, follow_change);
    work_off(slicer, &slicer->needed, follow_need);
    index_free(&slicer->taken);
    world_spend(slicer->world, slicer->steps / STEPS_A_UNIT);
    if (slicer->steps > slicer->most_steps)
        premises->count = 0;
    if (premises->count > 1)
        stable_sort(premises->at, premises->count, sizeof *premises->at, oldest_first);
    return slicer->steps <= slicer->most_steps;
}

bool slice_for_conflicts(const World *world, PersonId person, uint32_t fresh, int32_t time,
                         Premises *premises)
{
    Slicer slicer = slicer_open(world, person, time, premises);
    const Knower *self = knower(world, person);
    for (uint32_t i = self->held.count - fresh; i < self->held.count && step(&slicer); i++) {
        const Statement *statement = self->held.at[i].statement;
        if (!catalog_bears(slicer.catalog, statement->clause->head))
            continue;
        take(&slicer, catalog_find(slicer.catalog, statement));
        follow_clause(&slicer, statement->clause, &(Bindings){0}, FORWARDS);
    }
    return slicer_finish(&slicer);
}

bool slice_for_goal(const World *world, PersonId person, const Clause *goal, Premises *premises)
{
    Slicer slicer = slicer_open(world, person, ANY_TIME, premises);
    follow_clause(&slicer, goal, &(Bindings){0}, BACKWARDS);
    return slicer_finish(&slicer);
}
