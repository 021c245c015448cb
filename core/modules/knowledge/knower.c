/* The statements that one person holds. */
#include "core/modules/knowledge/internal.h"
#include <stdlib.h>

typedef struct {
    PersonId id;
    const Statement *statement;
} Learned;

static const Field learned_fields[] = {
    {FIELD("id", Learned, id, KIND_PERSON), .doc = "Who learned it."},
    {FIELD("statement", Learned, statement, STATEMENT),
     .doc = "What, and on whose word. A masked teller is named only by their mask."},
};
const EventType learned_event = {
    .name = "knowledge:learned",
    .doc = "Someone was told or taught something new to them.",
    .data = &(const Type){TYPE(Learned, learned_fields)},
    .sight = SEEN_BY_SUBJECT,
    .hears = "id",
};

static void tally(Index *counts, uint64_t hash, int change)
{
    uint64_t count = index_get(counts, hash) + (uint64_t)change;
    if (count)
        index_put(counts, hash, count);
    else
        index_remove(counts, hash);
}

static void cache_count(KnowerCache *cache, const Statement *statement, int change)
{
    tally(&cache->statements, statement->hash, change);
    tally(&cache->clauses, statement->clause->hash, change);
    tally(&cache->heads, statement->clause->head_hash, change);
    index_free(&cache->proven);
}

KnowerCache *knower_cache(const World *world, PersonId person)
{
    Knower *self = knower(world, person);
    if (!self->cache) {
        self->cache = mem_new(sizeof *self->cache);
        EACH (const HeldStatement, held, self->held)
            cache_count(self->cache, held->statement, 1);
    }
    return self->cache;
}

void knower_cache_free(void *person_state)
{
    KnowerCache *cache = ((Knower *)person_state)->cache;
    if (!cache)
        return;
    index_free(&cache->statements);
    index_free(&cache->clauses);
    index_free(&cache->heads);
    index_free(&cache->proven);
    free(cache);
}

bool knowledge_add(World *world, PersonId person, const Statement *statement)
{
    Knower *self = knower(world, person);
    KnowerCache *cache = knower_cache(world, person);
    if (self->held.count >= STATEMENT_LIMIT || index_get(&cache->statements, statement->hash))
        return false;
    vec_push(&self->held, (HeldStatement){statement_keep(statement), knowledge_time(world), true});
    cache_count(cache, statement, 1);
    return true;
}

void knowledge_learn(World *world, PersonId person, const Statement *statement, PersonId target)
{
    const Clause *clause = clause_about(world, statement->clause, person, target);
    if (!clause)
        return;
    const Statement *filled = statement_new(clause, statement->sources, statement->source_count);
    if (knowledge_add(world, person, filled)) {
        emit(world, &learned_event, &(Learned){person, filled});
        knowledge_settle(world, person);
    }
    statement_drop(filled);
    clause_drop(clause);
}

/* Lets go of a statement, which the caller takes out of `held`. */
static void release(World *world, PersonId person, const Statement *statement)
{
    cache_count(knower(world, person)->cache, statement, -1);
    catalog_remove(world, person, statement, true);
    statement_drop(statement);
}

void knowledge_forget(World *world, PersonId person,
                      bool (*unwanted)(const void *context, const Statement *statement),
                      const void *context)
{
    Knower *self = knower(world, person);
    knower_cache(world, person);
    uint32_t kept = 0;
    spend_on_statements(world, self->held.count);
    EACH (const HeldStatement, held, self->held) {
        if (unwanted(context, held->statement))
            release(world, person, held->statement);
        else
            self->held.at[kept++] = *held;
    }
    if (kept < self->held.count)
        screen_forget(world, person);
    self->held.count = kept;
}

static bool is_listed(const void *index, const Statement *statement)
{
    return index_find(index, statement) != NULL;
}

/* Much quicker than knowledge_forget, for one statement. False if they do not hold it. */
static bool forget_one(World *world, PersonId person, const Statement *statement)
{
    Knower *self = knower(world, person);
    knower_cache(world, person);
    for (uint32_t i = self->held.count; i--;) {
        if (self->held.at[i].statement != statement)
            continue;
        world_spend(world, (self->held.count - i) / 1024);
        release(world, person, statement);
        vec_remove(&self->held, i);
        return true;
    }
    return false;
}

void knowledge_reject(World *world, PersonId person, const Statements *losers)
{
    Knower *self = knower(world, person);
    Index listed = {0};
    EACH (const Statement *const, loser, *losers) {
        index_link(&listed, *loser, *loser);
        if (self->doubted.count >= DOUBTS_KEPT) {
            statement_drop(self->doubted.at[0]);
            vec_remove(&self->doubted, 0);
        }
        vec_push(&self->doubted, statement_keep(*loser));
    }
    if (losers->count > 1 || !forget_one(world, person, losers->at[0])) {
        EACH (const Statement *const, common, knowledge_declarations(world)->common) {
            if (!is_listed(&listed, *common))
                continue;
            vec_push(&self->disowned, statement_keep(*common));
            catalog_remove(world, person, *common, false);
        }
        knowledge_forget(world, person, is_listed, &listed);
    }
    index_free(&knower_cache(world, person)->proven);
    screen_forget(world, person);
    index_free(&listed);
}
