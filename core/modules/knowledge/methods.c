/* The inputs, looks, terms and effects of `knowledge`. */
#include "core/modules/knowledge/internal.h"
#include "core/modules/town/ability.h"
#include "core/modules/town/sight.h"

typedef struct {
    PersonId teller, hearer;
    const Statement *statement;
} KnowledgeArgs;

static const Field learn_fields[] = {
    {FIELD("who", KnowledgeArgs, hearer, KIND_PERSON), .flags = REQUIRED, .doc = "Who learns it."},
    {FIELD("statement", KnowledgeArgs, statement, STATEMENT), .flags = REQUIRED,
     .doc = "A fact or a rule, with its provenance."},
};

static bool check_room(const World *world, const void *params, Errors *errors)
{
    return knower(world, ((const KnowledgeArgs *)params)->hearer)->held.count < STATEMENT_LIMIT ||
           refuse(errors, PATH_KEY(NULL, "statement"), "a person holds at most %d statements",
                  STATEMENT_LIMIT);
}

static void learn(World *world, void *params, Writer *result)
{
    (void)result;
    const KnowledgeArgs *args = params;
    knowledge_learn(world, args->hearer, args->statement, NOBODY);
}

static const Field tell_fields[] = {
    {FIELD("from", KnowledgeArgs, teller, KIND_PERSON), .flags = REQUIRED, .doc = "The teller."},
    {FIELD("to", KnowledgeArgs, hearer, KIND_PERSON), .flags = REQUIRED, .doc = "The hearer."},
    {FIELD("statement", KnowledgeArgs, statement, STATEMENT), .flags = REQUIRED,
     .doc = "A fact or a rule. The teller, or their mask, takes the place of its provenance."},
};

static bool check_tell(const World *world, const void *params, Errors *errors)
{
    const KnowledgeArgs *args = params;
    if (args->teller == args->hearer)
        return refuse(errors, PATH_KEY(NULL, "to"), "must be someone other than the teller");
    if (!knowledge_can_say(world, args->teller, args->statement))
        return refuse(errors, PATH_KEY(NULL, "statement"),
                      "\"%s\" does not know this, or only guesses it; only a player can lie",
                      identity(world, args->teller)->key->text);
    return check_room(world, params, errors);
}

static bool allow_telling(const World *world, const void *params, Errors *errors)
{
    return allow_speaking_to(world, ((const KnowledgeArgs *)params)->hearer, "to", errors);
}

static void tell(World *world, void *params, Writer *result)
{
    (void)result;
    const KnowledgeArgs *args = params;
    knowledge_tell(world, args->teller, args->hearer, args->statement->clause);
}

const Method knowledge_methods[] = {
    {"knowledge.learn", "Gives someone a statement, and settles any conflict that it brings.",
     &(const Type){TYPE(KnowledgeArgs, learn_fields)}, .check = check_room, .apply = learn},
    {"knowledge.tell",
     "Has one person tell another something: anything for a player, and for anyone else only what "
     "they know without guessing.",
     &(const Type){TYPE(KnowledgeArgs, tell_fields)}, .check = check_tell, .apply = tell,
     .access = {TO_PLAYERS, "from", allow_telling, "to someone in reach"}},

    {"knowledge.query", "Every way in which someone can prove a goal, most trusted first.",
     &query_type,
     .returns = "A list of {fact, provenance, proof}. A proof is {fact, by?, from?, more?}.",
     .shape = &answers_shape, .check = query_check, .query = send_answer,
     .access = {TO_ALL, "who"}},
    {"knowledge.statements", "The statements that someone holds, common ones included.",
     &statements_type, .returns = "A list of {statement, heard, trust?}, most trusted first.",
     .shape = SHAPE("[{'statement': 'string', 'heard': 'integer', 'trust?': 'number'}]"),
     .check = statements_check, .query = send_answer, .access = {TO_ALL, "who"}},
    {0},
};

static Value proves_term(const Ctx *ctx, const Arg *arg)
{
    const NamedGoal *named = arg->def;
    return value_bool(knowledge_proves(ctx->world, ctx->person, named->goal, ctx->target));
}

const Term knowledge_terms[] = {
    {"proves",
     "proves:<goal>",
     "Whether they can prove one of `knowledge.goals`, for the present dance.",
     {ARG_DEF, .table = &goal_table},
     .eval = proves_term},
    {0},
};

static void learn_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign, (void)value;
    knowledge_learn(world, ctx->person, ((const NamedStatement *)arg->def)->statement, ctx->target);
}

static void tell_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign, (void)value;
    const Statement *named = ((const NamedStatement *)arg->def)->statement;
    const Clause *clause = clause_about(world, named->clause, ctx->person, ctx->target);
    if (!clause)
        return;
    const Statement *filled = statement_new(clause, named->sources, named->source_count);
    if (ctx->target != ctx->person && person_can(world, ctx->person, ABLE_TO_SPEAK) &&
        person_can(world, ctx->target, ABLE_TO_HEAR) &&
        knowledge_can_say(world, ctx->person, filled))
        knowledge_tell(world, ctx->person, ctx->target, clause);
    statement_drop(filled);
    clause_drop(clause);
}

const Effect knowledge_effects[] = {
    {"learn",
     "learn:<statement>",
     "They learn one of `knowledge.statements`.",
     {ARG_DEF, .table = &statement_table},
     .apply = learn_effect},
    {"tell",
     "tell:<statement>",
     "They tell the target one of `knowledge.statements`, if `knowledge.tell` would let them.",
     {ARG_DEF, .table = &statement_table},
     .apply = tell_effect},
    {0},
};
