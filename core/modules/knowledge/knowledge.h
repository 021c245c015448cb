/* Knowledge: what each person has been told or has seen, on whose word, and what follows from it.
 *
 * A person's state is only their statements. What follows from them is worked out when it is
 * asked for (model.h), from just the statements that bear on the question. Whenever they learn
 * something, their statements are taken most trusted first, and one that completes a declared
 * conflict goes. docs/modules/knowledge.md has the rules.
 *
 * A function here that takes a person needs one who lives. */
#pragma once
#include "core/lang/lang.h"
#include "core/modules/knowledge/model.h"

enum { STATEMENT_LIMIT = 200000, DOUBTS_KEPT = 64, DESIRE_LIMIT = 16, ANY_TIME = -1 };

typedef struct {
    const Statement *statement;
    int32_t heard; /* The dance in which it was learned. */
    bool fresh;    /* Added, and not yet settled. */
} HeldStatement;

typedef struct {
    const Clause *goal;
    Fixed weight;
} Desire;
typedef VEC(Desire) Desires;

typedef struct {
    const Mask *mask;
    Small opinion;
} MaskOpinion;

typedef struct {
    VEC(HeldStatement) held; /* Oldest first. */
    Statements doubted;      /* The latest to lose a conflict. */
    Statements disowned;     /* The common statements that lost a conflict. */
    VEC(MaskOpinion) mask_regard;
    Desires desires;
    Clauses withholds;
    const Expr *trust;
    Fixed rests_until; /* See knowledge_settle. */
    bool weighed;      /* They know much, and it has all been weighed for the present conflicts. */
    struct KnowerCache *cache;
} Knower;

static inline Knower *knower(const World *world, PersonId person)
{
    return rare_state(world, person, MODULE_KNOWLEDGE);
}

/* Learning */

/* False if they have it already, or are at STATEMENT_LIMIT. It emits nothing. Follow any number of
 * these with knowledge_settle. */
bool knowledge_add(World *world, PersonId person, const Statement *statement);
/* Settles the conflicts that the statements added since it last ran may have brought. */
void knowledge_settle(World *world, PersonId person);
/* Fills in Self and Target, adds the statement, emits `knowledge:learned`, and settles
 * conflicts. */
void knowledge_learn(World *world, PersonId person, const Statement *statement, PersonId target);
/* Drops each statement that `unwanted` picks, and blames nobody. */
void knowledge_forget(World *world, PersonId person,
                      bool (*unwanted)(const void *context, const Statement *statement),
                      const void *context);

/* Telling */

/* The hearer learns it on the authority of the teller as they appear. */
void knowledge_tell(World *world, PersonId teller, PersonId hearer, const Clause *clause);

/* Which statements are worth saying. All zeros is any. */
typedef struct {
    bool (*fits)(const void *context, const Clause *clause);
    const void *context;
} ShareFilter;

/* The teller passes on a few statements that are news to the hearer. A player shares nothing, nor
 * does a teller who dislikes the hearer as they appear. Returns how many were told. */
uint32_t knowledge_share(World *world, PersonId teller, PersonId hearer, ShareFilter filter);

/* Opinions */

/* How someone appears: as their mask, or else as themselves. */
Authority guise_of(const World *world, PersonId person);
/* Who `holder` believes wore the mask at that time, other than themselves, or NOBODY. */
PersonId believed_wearer(const World *world, PersonId holder, Sym mask, int32_t time);
/* What `holder` makes of a character or a mask now, from -1 to 1. */
double opinion_of(const World *world, PersonId holder, Authority other);
/* Changes the holder's regard for whoever they believe `other` was at `time`. If they cannot tell
 * who wore the mask, it changes their opinion of the mask. */
void opinion_change(World *world, PersonId holder, Authority other, int32_t time, double by,
                    Sym why);

/* Reasoning */

typedef struct {
    const Statement *statement;
    const Authority *weakest; /* NULL for a statement with no source. */
    double trust;
    int32_t heard;
    uint32_t age; /* Common statements come first, and then a person's own, oldest first. */
} Premise;
typedef VEC(Premise) Premises;

/* Fills `premises`, oldest first, with what the person knows that bears on these goals, or with
 * everything if `goals` is NULL. Unless `time` is ANY_TIME, statements with another date are left
 * out. */
void premises_gather(const World *world, PersonId person, const Clauses *goals, int32_t time,
                     Premises *premises, int64_t *effort);
/* Sorts them most trusted first, and equals oldest first. */
void premises_rank(const World *world, PersonId person, Premises *premises, int64_t *effort);
/* Opens a model, and adds them in order: a fact's `stage` is the weakest premise that it needs. */
void premises_model(const World *world, const Premises *premises, int32_t time, int64_t effort,
                    Model *model);

/* The number of the present dance; 0 where there has been none. */
int32_t knowledge_time(const World *world);

/* Set by the ball. Both also run in looks. */
typedef struct {
    int32_t (*dance_number)(const World *world);
    /* NULL if they wear none. */
    const Mask *(*mask_worn)(const World *world, PersonId person);
} KnowledgeCallbacks;

static inline KnowledgeCallbacks *knowledge_callbacks(const World *world)
{
    return module_callbacks(world, MODULE_KNOWLEDGE);
}
