#include "core/modules/knowledge/catalog.h"
#include <stdlib.h>

/* A fact is listed under its predicate, and under each argument's position. */
enum { ALL_FACTS = ARITY_LIMIT, RULES_FOR, RULES_ON };

typedef struct {
    uint32_t premise, next; /* `next` counts from 1. */
} ListEntry;

typedef struct {
    uint64_t predicate;
    int32_t time, count;
} TimeNamed;

struct Catalog {
    uint32_t seen;     /* How many of the statements that they hold it has read. */
    Premises premises; /* Oldest first. The statements are borrowed, and NULL once they are lost. */
    uint32_t lost;
    Index ages;  /* By statement: its place in `premises`, plus 1. */
    Index lists; /* By list_key: a packed CatalogList. */
    VEC(ListEntry) entries;
    VEC(TimeNamed) times; /* How often the statements with each head name each time. */
    Index time_places;    /* By predicate and time: its place there, plus 1. */
    Index bearing;        /* The predicates that conflicts need. */
    bool bearing_known;
};

static uint64_t term_hash(const Pattern *term)
{
    uint64_t hash = 0;
    for (const Pattern *part = term; part < pattern_next(term); part++) {
        if (part->kind == PATTERN_VARIABLE)
            return 0;
        hash = hash_step(hash_step(hash, part->type ? part->type->hash : 0),
                         part->name ? part->name->hash : (uint64_t)part->time);
    }
    return hash | 1;
}

Probe probe_of(const Pattern *atom, const uint64_t *bindings)
{
    Probe probe = {atom_key(atom), atom->arity};
    const Pattern *argument = atom + 1;
    for (uint32_t i = 0; i < atom->arity; i++, argument = pattern_next(argument))
        probe.arguments[i] = bindings && argument->kind == PATTERN_VARIABLE
                                 ? bindings[argument->variable]
                                 : term_hash(argument);
    return probe;
}

/* Lists */

static uint64_t list_key(uint64_t predicate, uint32_t position, uint64_t argument)
{
    return hash_step(hash_step(predicate, position), argument) | 1;
}

static CatalogList list_at(const Catalog *catalog, uint64_t key)
{
    uint64_t packed = index_get(&catalog->lists, key);
    return (CatalogList){(uint32_t)packed, (uint32_t)(packed >> 32)};
}

/* The first entry from this one on whose statement is not lost. */
static uint32_t skip_lost(const Catalog *catalog, uint32_t entry)
{
    while (entry && !catalog->premises.at[catalog->entries.at[entry - 1].premise].statement)
        entry = catalog->entries.at[entry - 1].next;
    return entry;
}

/* `change` is 1 for a new premise and -1 for a lost one. A lost one stays linked until a reader
 * passes it, but the length never counts it. */
static void list_change(Catalog *catalog, uint64_t key, uint32_t age, int change)
{
    CatalogList list = list_at(catalog, key);
    list.newest = skip_lost(catalog, list.newest);
    list.length += (uint32_t)change;
    if (change > 0) {
        vec_push(&catalog->entries, (ListEntry){age, list.newest});
        list.newest = catalog->entries.count;
    }
    if (list.length)
        index_put(&catalog->lists, key, (uint64_t)list.length << 32 | list.newest);
    else
        index_remove(&catalog->lists, key);
}

const Premise *catalog_next(Catalog *catalog, CatalogList *list)
{
    list->newest = skip_lost(catalog, list->newest);
    if (!list->newest)
        return NULL;
    ListEntry *entry = &catalog->entries.at[list->newest - 1];
    list->newest = entry->next = skip_lost(catalog, entry->next);
    return &catalog->premises.at[entry->premise];
}

CatalogList catalog_facts(const Catalog *catalog, const Probe *probe)
{
    CatalogList best = list_at(catalog, list_key(probe->predicate, ALL_FACTS, 0));
    for (uint32_t i = 0; best.length && i < probe->arity; i++) {
        if (!probe->arguments[i])
            continue;
        CatalogList list = list_at(catalog, list_key(probe->predicate, i, probe->arguments[i]));
        best = list.length < best.length ? list : best;
    }
    return best;
}

CatalogList catalog_rules_for(const Catalog *catalog, uint64_t predicate)
{
    return list_at(catalog, list_key(predicate, RULES_FOR, 0));
}

CatalogList catalog_rules_on(const Catalog *catalog, uint64_t predicate)
{
    return list_at(catalog, list_key(predicate, RULES_ON, 0));
}

/* What bears on conflicts */

bool catalog_bears(const Catalog *catalog, const Pattern *atom)
{
    return is_wanted(&catalog->bearing, atom);
}

/* Marks the predicates of the clause's body, and all that those follow from. */
static void mark_bearing(Catalog *catalog, const Clause *first)
{
    Clauses needed = {0};
    vec_push(&needed, first);
    while (needed.count) {
        const Clause *clause = needed.at[--needed.count];
        for (uint32_t i = 0; i < clause->atom_count; i++) {
            const Pattern *atom = &clause->patterns[clause->atoms[i]];
            if (catalog_bears(catalog, atom))
                continue;
            index_put(&catalog->bearing, atom_key(atom), 1);
            CatalogList rules = catalog_rules_for(catalog, atom_key(atom));
            for (const Premise *rule; (rule = catalog_next(catalog, &rules));)
                vec_push(&needed, rule->statement->clause);
        }
    }
    vec_free(&needed);
}

static void count_time(Catalog *catalog, uint64_t predicate, int32_t time, int change)
{
    uint64_t key = hash_step(predicate, (uint64_t)time) | 1;
    if (!index_get(&catalog->time_places, key)) {
        vec_push(&catalog->times, (TimeNamed){predicate, time});
        index_put(&catalog->time_places, key, catalog->times.count);
    }
    catalog->times.at[index_get(&catalog->time_places, key) - 1].count += change;
}

int32_t catalog_earliest_time(const World *world, const Catalog *catalog, const Times *known)
{
    Index left_out = {0};
    EACH (const int32_t, time, *known)
        index_put(&left_out, time_key(*time), 1);
    int32_t earliest = ANY_TIME;
    EACH (const TimeNamed, named, catalog->times)
        if (named->count && (earliest == ANY_TIME || named->time < earliest) &&
            index_get(&catalog->bearing, named->predicate) &&
            !index_get(&left_out, time_key(named->time)))
            earliest = named->time;
    spend_on_statements(world, catalog->times.count);
    index_free(&left_out);
    return earliest;
}

/* Keeping up */

static void file_clause(Catalog *catalog, const Clause *clause, uint32_t age, int change)
{
    Probe head = probe_of(clause->head, NULL);
    for (const Pattern *at = clause->patterns; at < clause->patterns + clause->count; at++)
        if (pattern_is_time(at))
            count_time(catalog, head.predicate, at->time, change);
    if (clause_is_fact(clause)) {
        list_change(catalog, list_key(head.predicate, ALL_FACTS, 0), age, change);
        for (uint32_t i = 0; i < head.arity; i++)
            list_change(catalog, list_key(head.predicate, i, head.arguments[i]), age, change);
        return;
    }
    list_change(catalog, list_key(head.predicate, RULES_FOR, 0), age, change);
    for (uint32_t i = 0; i < clause->atom_count; i++)
        list_change(catalog, list_key(atom_key(&clause->patterns[clause->atoms[i]]), RULES_ON, 0),
                    age, change);
    if (!catalog_bears(catalog, clause->head))
        return;
    if (change > 0)
        mark_bearing(catalog, clause);
    else
        catalog->bearing_known = false;
}

static void catalog_add(Catalog *catalog, const Statement *statement, int32_t heard)
{
    uint32_t age = catalog->premises.count;
    vec_push(&catalog->premises, (Premise){.statement = statement, .heard = heard, .age = age});
    index_put(&catalog->ages, (uintptr_t)statement, age + 1);
    file_clause(catalog, statement->clause, age, 1);
}

const Premise *catalog_find(const Catalog *catalog, const Statement *statement)
{
    uint64_t place = index_get(&catalog->ages, (uintptr_t)statement);
    return place ? &catalog->premises.at[place - 1] : NULL;
}

static void catalog_free(void *object)
{
    Catalog *catalog = object;
    vec_free(&catalog->premises);
    vec_free(&catalog->entries);
    vec_free(&catalog->times);
    index_free(&catalog->ages);
    index_free(&catalog->lists);
    index_free(&catalog->time_places);
    index_free(&catalog->bearing);
    free(catalog);
}

void catalogs_forget(const World *world)
{
    recent_cache_drop(&knowledge_state(world)->catalogs, NOBODY);
}

void catalog_remove(const World *world, PersonId person, const Statement *statement, bool held)
{
    RecentCache *kept = &knowledge_state(world)->catalogs;
    Catalog *catalog = recent_cache_find(kept, person);
    const Premise *premise = catalog ? catalog_find(catalog, statement) : NULL;
    if (!premise)
        return;
    catalog->premises.at[premise->age].statement = NULL;
    file_clause(catalog, statement->clause, premise->age, -1);
    index_remove(&catalog->ages, (uintptr_t)statement);
    catalog->seen -= held;
    if (++catalog->lost > catalog->premises.count / 2)
        recent_cache_drop(kept, person);
}

static Catalog *catalog_new(const World *world, PersonId person)
{
    Catalog *catalog = mem_new(sizeof *catalog);
    Premises all = {0};
    premises_gather(world, person, NULL, ANY_TIME, &all, &(int64_t){0});
    catalog->seen = knower(world, person)->held.count;
    EACH (const Premise, premise, all)
        catalog_add(catalog, premise->statement, premise->heard);
    world_spend(world, all.count / 4);
    vec_free(&all);
    return catalog;
}

Catalog *catalog_of(const World *world, PersonId person)
{
    RecentCache *kept = &knowledge_state(world)->catalogs;
    Catalog *catalog = recent_cache_find(kept, person);
    if (!catalog)
        catalog = recent_cache_put(kept, person, catalog_new(world, person), catalog_free);
    const Knower *self = knower(world, person);
    for (; catalog->seen < self->held.count; catalog->seen++)
        catalog_add(catalog, self->held.at[catalog->seen].statement,
                    self->held.at[catalog->seen].heard);
    if (!catalog->bearing_known) {
        index_free(&catalog->bearing);
        EACH (const Clause *const, conflict, knowledge_declarations(world)->conflicts)
            mark_bearing(catalog, *conflict);
        catalog->bearing_known = true;
    }
    return catalog;
}
