/* Settling conflicts. For one time, a person's statements are added to a model most trusted first,
 * and each that completes a conflict is taken back: it is the least trusted in that conflict, and
 * of equals the newest. */
#include "core/base/sort.h"
#include "core/modules/knowledge/catalog.h"
#include <stdlib.h>

typedef struct {
    PersonId id;
    const Statement *kept, *dropped;
    int32_t time;
    Authority source; /* The weakest of `dropped`. */
    int32_t heard;
} Conflict;
typedef VEC(Conflict) Conflicts;

static const Field conflict_fields[] = {
    {FIELD("id", Conflict, id, KIND_PERSON), .doc = "Whose knowledge it is."},
    {FIELD("kept", Conflict, kept, STATEMENT),
     .doc = "The least trusted statement on the side that won; null if there was no other."},
    {FIELD("dropped", Conflict, dropped, STATEMENT), .doc = "The statement that went."},
    {FIELD("time", Conflict, time, KIND_INT), .doc = "The dance at which both could not be true."},
};
const EventType conflict_event = {
    .name = "knowledge:conflict",
    .doc = "Someone found that two things could not both be true, and gave one up.",
    .data = &(const Type){TYPE(Conflict, conflict_fields)},
    .sight = SEEN_BY_SUBJECT,
    .weight = 0.4,
    .tell = "{id} found that two stories did not agree|{id} stopped believing a story",
};
const EventType overwhelmed_event = {
    .name = "knowledge:overwhelmed",
    .doc = "Someone's rules took more than `effort` to check. Their conflicts wait for a day.",
    .data = &(const Type){"Overwhelmed", sizeof(Conflict), 1, conflict_fields},
    .sight = SEEN_BY_SUBJECT,
};

/* The weakest other statement that the model's conflict rests on. */
static const Statement *winner(Model *model, const Premises *premises, const Statement *loser)
{
    Numbers support = {0};
    const Fact *weakest = NULL;
    const Statement *other = NULL;
    model_support(model, model->conflict.at, model->conflict.count, &support);
    EACH (const uint32_t, number, support) {
        const Fact *fact = &model->facts.at[*number];
        if (!fact->by || fact->by == loser)
            continue;
        other = fact->by;
        if (fact->stage + 1 < model->stages && (!weakest || fact->stage > weakest->stage))
            weakest = fact;
    }
    vec_free(&support);
    return weakest ? premises->at[weakest->stage].statement : other;
}

/* Takes the losers out of `premises`. */
static void judge_time(const World *world, PersonId person, Premises *premises, int32_t time,
                       Conflicts *verdicts, int64_t *effort)
{
    Model model;
    model_open_watching(&model, world, time, *effort);
    EACH (Premise, premise, *premises) {
        ModelMark mark = model_mark(&model);
        if (model_add(&model, premise->statement))
            continue;
        vec_push(verdicts,
                 (Conflict){person, statement_keep(winner(&model, premises, premise->statement)),
                            statement_keep(premise->statement), time,
                            premise->weakest ? *premise->weakest : (Authority){0}, premise->heard});
        model_undo(&model, mark);
        premise->statement = NULL;
    }
    uint32_t kept = 0;
    EACH (const Premise, premise, *premises)
        if (premise->statement)
            premises->at[kept++] = *premise;
    premises->count = kept;
    *effort = model.effort;
    model_close(&model);
}

static int ascending(const void *a, const void *b)
{
    int32_t first = *(const int32_t *)a, second = *(const int32_t *)b;
    return (first > second) - (first < second);
}

static void add_times_named(Times *times, const Clause *clause)
{
    for (const Pattern *at = clause->patterns; at < clause->patterns + clause->count; at++)
        if (pattern_is_time(at))
            vec_push(times, at->time);
}

/* The times at which to look for conflicts: the dates of the fresh premises. If any of them is
 * undated, the present and every time that a premise or a conflict names. With `sliced`, the
 * premises are a slice of that catalog. The times that only the rest of it names are all alike to
 * them, so the earliest stands for the others. */
static Times times_to_judge(const World *world, const Premises *premises, const Index *fresh,
                            const Catalog *sliced)
{
    Times times = {0};
    bool all = !fresh;
    EACH (const Premise, premise, *premises) {
        if (!fresh || !index_find(fresh, premise->statement))
            continue;
        all |= premise->statement->clause->date == UNDATED;
        vec_push(&times, premise->statement->clause->date);
    }
    if (all) {
        times.count = 0;
        vec_push(&times, knowledge_time(world));
        EACH (const Premise, premise, *premises)
            add_times_named(&times, premise->statement->clause);
        EACH (const Clause *const, conflict, knowledge_declarations(world)->conflicts)
            add_times_named(&times, *conflict);
        int32_t other = sliced ? catalog_earliest_time(world, sliced, &times) : ANY_TIME;
        if (other != ANY_TIME)
            vec_push(&times, other);
    }
    if (times.count > 1)
        stable_sort(times.at, times.count, sizeof *times.at, ascending);
    return times;
}

/* Moves the fresh statements into `fresh`. Returns their date if they all share one, else
 * ANY_TIME. */
static int32_t take_fresh(Knower *self, Index *fresh)
{
    int32_t shared = ANY_TIME;
    for (uint32_t i = self->held.count; i-- && self->held.at[i].fresh;) {
        const Statement *statement = self->held.at[i].statement;
        int32_t date = statement->clause->date;
        shared = date != UNDATED && (!fresh->count || date == shared) ? date : ANY_TIME;
        self->held.at[i].fresh = false;
        index_link(fresh, statement, statement);
    }
    return shared;
}

static void verdicts_free(Conflicts *verdicts)
{
    EACH (const Conflict, verdict, *verdicts) {
        statement_drop(verdict->kept);
        statement_drop(verdict->dropped);
    }
    vec_free(verdicts);
}

/* Frees the premises and the times. False if the effort ran out. */
static bool judge_times(const World *world, PersonId person, Premises *premises, Times times,
                        int64_t effort, Conflicts *verdicts)
{
    if (times.count)
        premises_rank(world, person, premises, &effort);
    for (uint32_t i = 0; i < times.count && effort >= 0; i++)
        if (!i || times.at[i] != times.at[i - 1])
            judge_time(world, person, premises, times.at[i], verdicts, &effort);
    vec_free(&times);
    vec_free(premises);
    return effort >= 0;
}

/* Weighs all that bears on any conflict. With no `fresh`, it does so at every time. False if the
 * effort ran out. */
static bool judge_all(const World *world, PersonId person, const Index *fresh, int32_t only,
                      Conflicts *verdicts)
{
    if (screen_clears(world, person, fresh ? fresh->count : 0, only))
        return true;
    int64_t effort = knowledge_settings(world)->effort;
    Premises premises = {0};
    premises_gather(world, person, &knowledge_declarations(world)->conflicts, only, &premises,
                    &effort);
    return judge_times(world, person, &premises, times_to_judge(world, &premises, fresh, NULL),
                       effort, verdicts);
}

/* Weighs only what the fresh statements touch. False, with no verdicts, if that is too much. */
static bool judge_slice(const World *world, PersonId person, const Index *fresh, int32_t only,
                        Conflicts *verdicts)
{
    Premises premises = {0};
    bool judged = slice_for_conflicts(world, person, fresh->count, only, &premises) &&
                  judge_times(world, person, &premises,
                              times_to_judge(world, &premises, fresh, catalog_of(world, person)),
                              knowledge_settings(world)->effort, verdicts);
    if (!judged)
        verdicts_free(verdicts);
    vec_free(&premises);
    return judged;
}

static bool any_bears(const World *world, PersonId person, uint32_t fresh)
{
    const Knower *self = knower(world, person);
    const Catalog *catalog = catalog_of(world, person);
    for (uint32_t i = self->held.count - fresh; i < self->held.count; i++)
        if (catalog_bears(catalog, self->held.at[i].statement->clause->head))
            return true;
    return false;
}

/* Once all of someone's statements have been weighed, any new conflict must rest on a fresh one,
 * so a slice gives the same verdicts. A kept screen is only a short cut: where it finds no
 * conflict, neither judge would. False if the effort ran out. */
static bool judge(World *world, PersonId person, const Index *fresh, int32_t only,
                  Conflicts *verdicts)
{
    Knower *self = knower(world, person);
    if (!fresh || !knows_much(world, person))
        return judge_all(world, person, fresh, only, verdicts);
    if (!self->weighed) {
        self->weighed = any_bears(world, person, fresh->count);
        return judge_all(world, person, fresh, only, verdicts);
    }
    return (screen_is_kept(world, person) && screen_clears(world, person, fresh->count, only)) ||
           judge_slice(world, person, fresh, only, verdicts) ||
           judge_all(world, person, fresh, only, verdicts);
}

static void guess_liar(World *world, PersonId person, Authority source)
{
    const Vocabulary *words = vocabulary(world);
    Thing liar = {source.kind == BY_MASK ? words->mask : words->character, source.id};
    const Clause *clause = clause_of_fact(world, words->liar, liar, (Thing){0}, UNDATED);
    Authority guess = authority(world, BY_GUESS, NULL);
    const Statement *statement = statement_new(clause, &guess, 1);
    knowledge_add(world, person, statement);
    statement_drop(statement);
    clause_drop(clause);
}

/* A source that loses several statements at once is blamed once. */
static void carry_out(World *world, PersonId person, const Conflicts *verdicts)
{
    Statements losers = {0};
    Index blamed = {0};
    EACH (const Conflict, verdict, *verdicts)
        vec_push(&losers, verdict->dropped);
    knowledge_reject(world, person, &losers);
    EACH (const Conflict, verdict, *verdicts) {
        Authority source = verdict->source;
        emit(world, &conflict_event, verdict);
        bool own = source.kind == BY_CHARACTER && source.id == identity(world, person)->key;
        if (source.id && !own && !index_find(&blamed, source.text)) {
            index_link(&blamed, source.text, source.text);
            opinion_change(world, person, source, verdict->heard,
                           -knowledge_settings(world)->liar_regard, vocabulary(world)->liar);
            guess_liar(world, person, source);
        }
    }
    index_free(&blamed);
    vec_free(&losers);
}

/* Blaming a source adds a guess that it lies, which must be settled in turn. The loop ends because
 * dropping a guess blames nobody. If the effort runs out, the person settles nothing for a day and
 * then judges everything afresh, so that a costly rule is not paid for at every meeting. */
void knowledge_settle(World *world, PersonId person)
{
    Knower *self = knower(world, person);
    while (self->held.count && self->held.at[self->held.count - 1].fresh) {
        Index fresh = {0};
        Conflicts verdicts = {0};
        int32_t only = take_fresh(self, &fresh);
        if (knowledge_declarations(world)->conflicts.count && self->rests_until <= world->now) {
            bool behind = self->rests_until != 0;
            bool whole =
                judge(world, person, behind ? NULL : &fresh, behind ? ANY_TIME : only, &verdicts);
            self->rests_until = whole ? 0 : fixed_add(world->now, DAY);
            if (!whole)
                emit(world, &overwhelmed_event, &(Conflict){person});
        }
        if (verdicts.count)
            carry_out(world, person, &verdicts);
        verdicts_free(&verdicts);
        index_free(&fresh);
    }
}
