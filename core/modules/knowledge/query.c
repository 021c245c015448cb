/* The look `knowledge.query`. */
#include "core/modules/knowledge/internal.h"
#include <stdlib.h>

enum {
    PROOF_DEPTH = 24,       /* Which keeps an answer within 64 levels of JSON. */
    PROOF_NODES = 500,      /* Of one proof. */
    PROOFS_BYTES = 8 << 20, /* Past this much output, a proof is only its first step. */
    ANSWERS_BYTES = 32 << 20,
};

typedef struct {
    PersonId who;
    const Clause *goal;
    int32_t time;
    bool has_time, partial;
} Query;

static const Field query_fields[] = {
    {FIELD("who", Query, who, KIND_PERSON), .flags = REQUIRED, .doc = "Whose knowledge."},
    {FIELD("goal", Query, goal, PERSONAL_GOAL), .flags = REQUIRED,
     .doc = "What to prove: one atom, or several with commas between."},
    {FIELD("time", Query, time, KIND_INT), GIVEN(Query, has_time), .min = 0, .max = LAST_TIME,
     .doc = "The dance that `time-is` holds for; by default, the present one."},
    {FIELD("partial", Query, partial, KIND_BOOL),
     .doc = "Where a limit is reached, give what was found by then instead of an error."},
};
const Type query_type = {TYPE(Query, query_fields)};

void kept_model_free(KeptModel *kept)
{
    model_close(&kept->model);
    EACH (const Statement *const, statement, kept->statements)
        statement_drop(*statement);
    vec_free(&kept->statements);
    kept->person = NOBODY;
}

/* A model follows from its premises, in order, so it is made again only when those differ. */
static const KeptModel *model_for(const World *world, PersonId person, const Premises *premises,
                                  int32_t time, int64_t effort)
{
    Lore *all = lore(world);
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

/* Keeps as many as can be written within the limits. */
static void keep_affordable(Answers *answers)
{
    Model *model = answers->model;
    Syms sources = {0};
    size_t bytes = 0;
    uint32_t kept = 0;
    for (; kept < answers->count && bytes < ANSWERS_BYTES && model->effort >= 0; kept++) {
        const uint32_t *facts = answer_at(answers, kept);
        model_provenance(model, facts, answers->width, &sources);
        EACH (const Sym, source, sources)
            bytes += (*source)->size;
        for (uint32_t i = 0; i < answers->width; i++) {
            const Fact *fact = &model->facts.at[facts[i]];
            bytes += fact_atom(model, fact)->bytes;
        }
    }
    answers->whole &= kept == answers->count;
    answers->count = kept;
    vec_free(&sources);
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
        qsort_r(answers.facts.at, answers.count, answers.width * sizeof(uint32_t), by_facts,
                &answers.width);
    answers.model->effort = budget;
    keep_affordable(&answers);
    return answers;
}

bool query_check(const World *world, const void *params, Errors *errors)
{
    const Query *query = params;
    const Clause *goal = clause_about(world, query->goal, query->who, NOBODY);
    if (!goal)
        return refuse(errors, PATH_KEY(NULL, "goal"), "a query has no Target");
    Answers answers = query->partial ? (Answers){.whole = true} : answers_to(world, query, goal);
    vec_free(&answers.facts);
    clause_drop(goal);
    return answers.whole ||
           refuse(errors, PATH_KEY(NULL, "goal"),
                  "takes more than %d steps, %d facts or %d MiB to answer; narrow it, or pass "
                  "\"partial\": true for what was found",
                  knowledge_settings(world)->effort, FACT_LIMIT, ANSWERS_BYTES >> 20);
}

typedef struct {
    const Model *model;
    Writer *out, text;
    size_t start;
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
    if (fact && fact->by && out->size - prover->start < ANSWERS_BYTES)
        put_text(put_key(out, "by"), fact->by->text);
    if (count > 1)
        put_premises(prover, facts, count, depth);
    else if (fact && premise_count(fact))
        put_premises(prover, &prover->model->numbers.at[fact->premises], premise_count(fact),
                     depth);
    put_object_end(out);
}

void query_answer(const World *world, const void *params, Writer *out)
{
    const Query *query = params;
    const Clause *goal = clause_about(world, query->goal, query->who, NOBODY);
    Answers answers = answers_to(world, query, goal);
    Prover prover = {answers.model, out, .start = out->size};
    Syms sources = {0};
    put_array(out);
    for (uint32_t i = 0; i < answers.count; i++) {
        const uint32_t *facts = answer_at(&answers, i);
        put_object(out);
        put_facts(&prover, facts, answers.width);
        model_provenance(answers.model, facts, answers.width, &sources);
        put_array(put_key(out, "provenance"));
        EACH (const Sym, source, sources)
            put_sym(out, *source);
        put_array_end(out);
        prover.nodes = out->size - prover.start < PROOFS_BYTES ? PROOF_NODES : 0;
        put_key(out, "proof");
        put_proof(&prover, facts, answers.width, 0);
        put_object_end(out);
    }
    put_array_end(out);
    writer_free(&prover.text);
    vec_free(&sources);
    vec_free(&answers.facts);
    clause_drop(goal);
}

const Outline answers_shape = {
    "[{'fact': 'string', 'provenance': ['string'], 'proof': {'#': 'Proof',"
    " 'fact': 'string', 'by?': 'string', 'from?': ['Proof'], 'more?': 'boolean'}}]",
};
