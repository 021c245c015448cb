/* The looks `knowledge.query` and `knowledge.statements`. The size of an answer is known only once
 * it is written, so each look's check writes it aside, and send_answer passes that on. */
#include "core/base/sort.h"
#include "core/modules/knowledge/internal.h"
#include "core/schema/slice.h"
#include <stdlib.h>

enum {
    PROOF_DEPTH = 24,  /* Keeps an answer within 64 levels of JSON. */
    PROOF_NODES = 500, /* Of one proof. */
    ANSWER_BYTES = 4 << 20,
};

typedef struct {
    PersonId who;
    const Clause *goal;
    int32_t time;
    bool has_time, partial;
    Slice slice;
} Query;

static const Field query_fields[] = {
    {FIELD("who", Query, who, KIND_PERSON), .flags = REQUIRED, .doc = "Whose knowledge."},
    {FIELD("goal", Query, goal, PERSONAL_GOAL), .flags = REQUIRED,
     .doc = "What to prove: one atom, or several with commas between."},
    {FIELD("time", Query, time, KIND_INT), GIVEN(Query, has_time), .min = 0, .max = LAST_TIME,
     .doc = "The dance that `time-is` holds for; by default, the present one."},
    {FIELD("partial", Query, partial, KIND_BOOL),
     .doc = "Where a limit is reached, give what was found by then instead of an error."},
    SLICE_FIELDS(Query),
};
const Type query_type = {TYPE(Query, query_fields)};

static Writer *begin_answer(const World *world)
{
    Writer *answer = &knowledge_state(world)->answer;
    writer_clear(answer);
    return answer;
}

void send_answer(const World *world, const void *params, Writer *out)
{
    (void)params;
    Writer *answer = &knowledge_state(world)->answer;
    put_raw(out, answer->at, answer->size);
    writer_free(answer);
}

/* The kernel counts the bytes of answers that are sent, but never sees this one. */
static void discard_answer(const World *world)
{
    world_spend(world, (int64_t)(knowledge_state(world)->answer.size / 256));
    writer_free(&knowledge_state(world)->answer);
}

static bool refuse_too_long(const World *world, uint32_t count, uint32_t fitting, Errors *errors)
{
    discard_answer(world);
    return refuse(errors, PATH_KEY(NULL, "limit"),
                  "the list has %u items, and only %u from this offset fit in one answer of %d "
                  "MiB; page it with "
                  "\"limit\" and \"offset\"",
                  count, fitting, ANSWER_BYTES >> 20);
}

/* knowledge.query */

void kept_model_free(KeptModel *kept)
{
    model_close(&kept->model);
    EACH (const Statement *const, statement, kept->statements)
        statement_drop(*statement);
    vec_free(&kept->statements);
    kept->person = NOBODY;
}

/* A model depends only on its premises and their order, so a kept one is reused if those match. */
static const KeptModel *model_for(const World *world, PersonId person, const Premises *premises,
                                  int32_t time, int64_t effort)
{
    KnowledgeState *all = knowledge_state(world);
    uint64_t question = hash_step((uint64_t)effort, (uint64_t)time);
    EACH (const Premise, premise, *premises)
        question = hash_step(question, premise->statement->hash);
    for (const KeptModel *kept = all->models; kept < all->models + MODELS_KEPT; kept++)
        if (kept->person == person && kept->question == question)
            return kept;
    KeptModel *kept = &all->models[all->next_model++ % MODELS_KEPT];
    kept_model_free(kept);
    EACH (const Premise, premise, *premises)
        vec_push(&kept->statements, statement_keep(premise->statement));
    premises_model(world, premises, time, effort, &kept->model);
    kept->person = person;
    kept->question = question;
    kept->effort = kept->model.effort;
    return kept;
}

typedef struct {
    Model *model;
    Numbers facts; /* `width` for each answer. */
    uint32_t width, count;
    bool whole;
} Answers;

static int by_facts(const void *a, const void *b, void *width)
{
    const uint32_t *first = a, *second = b;
    for (uint32_t i = 0; i < *(const uint32_t *)width; i++)
        if (first[i] != second[i])
            return first[i] < second[i] ? -1 : 1;
    return 0;
}

static const uint32_t *answer_at(const Answers *answers, uint32_t index)
{
    return answers->width ? answers->facts.at + (size_t)index * answers->width : NULL;
}

static Answers answers_to(const World *world, const Query *query, const Clause *goal)
{
    int64_t budget = knowledge_settings(world)->effort, effort = budget;
    int32_t time = query->has_time ? query->time : knowledge_time(world);
    Premises premises = {0};
    premises_gather(world, query->who, &(Clauses){&goal, 1}, time, &premises, &effort);
    premises_rank(world, query->who, &premises, &effort);
    const KeptModel *kept = model_for(world, query->who, &premises, time, effort);
    vec_free(&premises);

    Answers answers = {(Model *)&kept->model, .width = goal->atom_count};
    answers.model->effort = budget;
    answers.count = model_match(answers.model, goal, FACT_LIMIT + 1, &answers.facts);
    answers.whole = kept->effort >= 0 && answers.model->effort >= 0 && answers.count <= FACT_LIMIT;
    if (answers.facts.count)
        stable_sort_with(answers.facts.at, answers.count, answers.width * sizeof(uint32_t),
                         by_facts, &answers.width);
    world_spend(world, answers.count / 4);
    answers.model->effort = budget;
    return answers;
}

typedef struct {
    Model *model;
    Writer *out, text;
    Syms sources;
    int32_t nodes; /* Left for this proof. */
} Prover;

static void put_facts(Prover *prover, const uint32_t *facts, uint32_t count)
{
    const Model *model = prover->model;
    writer_clear(&prover->text);
    for (uint32_t i = 0; i < count; i++) {
        if (i)
            put_bytes(&prover->text, ", ", 2);
        spell_ground(&prover->text, model, fact_atom(model, &model->facts.at[facts[i]]));
    }
    put_text(put_key(prover->out, "fact"), writer_text(&prover->text));
}

static void put_proof(Prover *prover, const uint32_t *facts, uint32_t count, int depth);

static void put_premises(Prover *prover, const uint32_t *facts, uint32_t count, int depth)
{
    Writer *out = prover->out;
    prover->nodes -= (int32_t)count;
    if (depth == PROOF_DEPTH || prover->nodes < 0) {
        put_bool(put_key(out, "more"), true);
        return;
    }
    put_array(put_key(out, "from"));
    for (uint32_t i = 0; i < count; i++)
        put_proof(prover, &facts[i], 1, depth + 1);
    put_array_end(out);
}

static void put_proof(Prover *prover, const uint32_t *facts, uint32_t count, int depth)
{
    const Fact *fact = count == 1 ? &prover->model->facts.at[*facts] : NULL;
    Writer *out = prover->out;
    put_object(out);
    put_facts(prover, facts, count);
    if (fact && fact->by)
        put_text(put_key(out, "by"), fact->by->text);
    if (count > 1)
        put_premises(prover, facts, count, depth);
    else if (fact && premise_count(fact))
        put_premises(prover, &prover->model->numbers.at[fact->premises], premise_count(fact),
                     depth);
    put_object_end(out);
}

/* Writes one answer with a proof of at most `nodes`. False, with nothing written, if it does not
 * fit. */
static bool put_if_fits(Prover *prover, const uint32_t *facts, uint32_t width, int32_t nodes)
{
    Writer *out = prover->out;
    size_t size = out->size;
    bool comma = out->comma;
    put_object(out);
    put_facts(prover, facts, width);
    put_array(put_key(out, "provenance"));
    EACH (const Sym, source, prover->sources)
        put_sym(out, *source);
    put_array_end(out);
    prover->nodes = nodes;
    put_key(out, "proof");
    put_proof(prover, facts, width, 0);
    put_object_end(out);
    if (out->size < ANSWER_BYTES)
        return true;
    out->size = size;
    out->comma = comma;
    return false;
}

/* Writes answers from `begin` until `end` or a limit, and gives the index that it reached. If even
 * the first is too long, its proof is cut to one step, so that paging can get past it. */
static uint32_t put_answers(const Answers *answers, uint32_t begin, uint32_t end, Writer *out)
{
    Prover prover = {answers->model, out};
    uint32_t i = begin;
    put_array(out);
    for (; i < end && answers->model->effort >= 0; i++) {
        const uint32_t *facts = answer_at(answers, i);
        model_provenance(answers->model, facts, answers->width, &prover.sources);
        if (!put_if_fits(&prover, facts, answers->width, PROOF_NODES) &&
            !(i == begin && put_if_fits(&prover, facts, answers->width, 0)))
            break;
    }
    put_array_end(out);
    writer_free(&prover.text);
    vec_free(&prover.sources);
    return i;
}

static bool refuse_too_costly(const World *world, Errors *errors)
{
    discard_answer(world);
    return refuse(errors, PATH_KEY(NULL, "goal"),
                  "takes more than %d steps or %d facts to answer; narrow it, or pass "
                  "\"partial\": true for what was found",
                  knowledge_settings(world)->effort, FACT_LIMIT);
}

static bool write_answers(const World *world, const Query *query, const Answers *answers,
                          Errors *errors)
{
    if (!answers->whole && !query->partial)
        return refuse_too_costly(world, errors);
    uint32_t begin = slice_begin(query->slice, answers->count);
    uint32_t end = slice_end(query->slice, answers->count);
    uint32_t reached = put_answers(answers, begin, end, begin_answer(world));
    if (reached == end || query->partial)
        return true;
    return answers->model->effort < 0
               ? refuse_too_costly(world, errors)
               : refuse_too_long(world, answers->count, reached - begin, errors);
}

bool query_check(const World *world, const void *params, Errors *errors)
{
    const Query *query = params;
    const Clause *goal = clause_about(world, query->goal, query->who, NOBODY);
    if (!goal)
        return refuse(errors, PATH_KEY(NULL, "goal"), "a query has no Target");
    Answers answers = answers_to(world, query, goal);
    bool written = write_answers(world, query, &answers, errors);
    vec_free(&answers.facts);
    clause_drop(goal);
    return written;
}

const Outline answers_shape = {
    "[{'fact': 'string', 'provenance': ['string'], 'proof': {'#': 'Proof',"
    " 'fact': 'string', 'by?': 'string', 'from?': ['Proof'], 'more?': 'boolean'}}]",
};

/* knowledge.statements */

static const Field statements_fields[] = {
    {FIELD("who", Query, who, KIND_PERSON), .flags = REQUIRED, .doc = "Whose they are."},
    SLICE_FIELDS(Query),
};
const Type statements_type = {TYPE(Query, statements_fields)};

static void put_premise(const Premise *premise, Writer *out)
{
    put_object(out);
    put_text(put_key(out, "statement"), premise->statement->text);
    put_int(put_key(out, "heard"), premise->heard);
    if (premise->weakest && premise->weakest->id)
        put_real(put_key(out, "trust"), premise->trust);
    put_object_end(out);
}

bool statements_check(const World *world, const void *params, Errors *errors)
{
    const Query *query = params;
    int64_t effort = knowledge_settings(world)->effort;
    Premises premises = {0};
    premises_gather(world, query->who, NULL, ANY_TIME, &premises, &effort);
    premises_rank(world, query->who, &premises, &effort);
    uint32_t count = premises.count, begin = slice_begin(query->slice, count), next = begin;
    Writer *out = begin_answer(world);
    put_array(out);
    while (next < slice_end(query->slice, count) && out->size < ANSWER_BYTES)
        put_premise(&premises.at[next++], out);
    put_array_end(out);
    vec_free(&premises);
    return out->size <= ANSWER_BYTES || refuse_too_long(world, count, next - 1 - begin, errors);
}
