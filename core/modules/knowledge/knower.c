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
};

static void tally(Index *counts, uint64_t hash, int change)
{
    uintptr_t count = index_get(counts, hash) + (uintptr_t)change;
    if (count)
        index_put(counts, hash, count);
    else
        index_remove(counts, hash);
}

static void recall_count(Recall *recall, const Statement *statement, int change)
{
    tally(&recall->statements, statement->hash, change);
    tally(&recall->clauses, statement->clause->hash, change);
    tally(&recall->heads, statement->clause->head_hash, change);
    index_free(&recall->proven);
}

Recall *recall_of(const World *world, PersonId person)
{
    Knower *self = knower(world, person);
    if (!self->recall) {
        self->recall = mem_new(sizeof *self->recall);
        EACH (const Held, held, self->held)
            recall_count(self->recall, held->statement, 1);
    }
    return self->recall;
}

void recall_free(void *person_state)
{
    Recall *recall = ((Knower *)person_state)->recall;
    if (!recall)
        return;
    index_free(&recall->statements);
    index_free(&recall->clauses);
    index_free(&recall->heads);
    index_free(&recall->proven);
    free(recall);
}

bool knowledge_add(World *world, PersonId person, const Statement *statement)
{
    Knower *self = knower(world, person);
    Recall *recall = recall_of(world, person);
    if (self->held.count >= STATEMENT_LIMIT || index_get(&recall->statements, statement->hash))
        return false;
    vec_push(&self->held, (Held){statement_keep(statement), knowledge_time(world), true});
    recall_count(recall, statement, 1);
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

void knowledge_forget(World *world, PersonId person,
                      bool (*unwanted)(const void *context, const Statement *statement),
                      const void *context)
{
    Knower *self = knower(world, person);
    Recall *recall = recall_of(world, person);
    uint32_t kept = 0;
    EACH (const Held, held, self->held) {
        if (!unwanted(context, held->statement)) {
            self->held.at[kept++] = *held;
            continue;
        }
        recall_count(recall, held->statement, -1);
        statement_drop(held->statement);
    }
    if (kept < self->held.count)
        screen_forget(world, person);
    self->held.count = kept;
}

static bool is_listed(const void *index, const Statement *statement)
{
    return index_find(index, statement) != NULL;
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
    EACH (const Statement *const, common, knowledge_declarations(world)->common)
        if (is_listed(&listed, *common))
            vec_push(&self->disowned, statement_keep(*common));
    knowledge_forget(world, person, is_listed, &listed);
    index_free(&recall_of(world, person)->proven);
    screen_forget(world, person);
    index_free(&listed);
}
