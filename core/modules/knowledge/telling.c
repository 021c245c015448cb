/* Passing statements on. */
#include "core/modules/knowledge/internal.h"
#include "core/modules/town/ability.h"

void knowledge_tell(World *world, PersonId teller, PersonId hearer, const Clause *clause)
{
    Authority guise = guise_of(world, teller);
    const Statement *statement = statement_new(clause, &guise, 1);
    knowledge_learn(world, hearer, statement, NOBODY);
    statement_drop(statement);
}

bool knowledge_can_say(const World *world, PersonId teller, const Statement *statement)
{
    return person_at(world, teller)->player ||
           (!statement->guessed && knowledge_vouches(world, teller, statement->clause));
}

static bool is_withheld(const Knower *teller, const Clause *clause)
{
    EACH (const Clause *const, secret, teller->withholds)
        if (goal_touches(*secret, clause->head))
            return true;
    return false;
}

static bool has_clause(const Statements *statements, const Clause *clause)
{
    EACH (const Statement *const, statement, *statements)
        if ((*statement)->clause->hash == clause->hash)
            return true;
    return false;
}

/* In the order told: undated statements, then those that the hearer holds for no date at all, then
 * those that they hold for another date. */
typedef enum { LASTING, UNHEARD_OF, REDATED, NO_NEWS } Interest;

static Interest interest_of(const World *world, PersonId hearer, const Clause *clause)
{
    const KnowerCache *cache = knower_cache(world, hearer);
    if (index_get(&cache->clauses, clause->hash) ||
        has_clause(&knower(world, hearer)->doubted, clause))
        return NO_NEWS;
    if (clause->date == UNDATED)
        return LASTING;
    return index_get(&cache->heads, clause->head_hash) ? REDATED : UNHEARD_OF;
}

/* The most interesting, and of those the latest learned. NULL if there is none. */
static const Clause *best_news(const World *world, PersonId teller, PersonId hearer,
                               ShareFilter filter)
{
    const Knower *self = knower(world, teller);
    const Clause *best = NULL;
    Interest most = NO_NEWS;
    uint32_t i = self->held.count;
    while (i && most != LASTING) {
        const Statement *statement = self->held.at[--i].statement;
        const Clause *clause = statement->clause;
        Interest interest = statement->guessed ? NO_NEWS : interest_of(world, hearer, clause);
        if (interest < most && !is_withheld(self, clause) &&
            (!filter.fits || filter.fits(filter.context, clause))) {
            most = interest;
            best = clause;
        }
    }
    world_spend(world, (self->held.count - i) / 8);
    return best;
}

uint32_t knowledge_share(World *world, PersonId teller, PersonId hearer, ShareFilter filter)
{
    const KnowledgeSettings *settings = knowledge_settings(world);
    if (!knower(world, teller)->held.count || !chooses_freely(world, teller) ||
        !person_can(world, teller, ABLE_TO_SPEAK) || !person_can(world, hearer, ABLE_TO_HEAR) ||
        opinion_of(world, teller, guise_of(world, hearer)) < settings->share_regard)
        return 0;
    uint32_t told = 0;
    for (; told < (uint32_t)settings->share_count; told++) {
        const Clause *news = best_news(world, teller, hearer, filter);
        if (!news)
            break;
        knowledge_tell(world, teller, hearer, news);
    }
    return told;
}

static inline bool has_own_knowledge(const World *world, PersonId person)
{
    return has_rare_state(world, person) && knower(world, person)->held.count;
}

void share_at_meeting(World *world, void *call)
{
    const MeetingCall *meeting = call;
    if (!person_lives(world, meeting->a) || !person_lives(world, meeting->b))
        return;
    if (has_own_knowledge(world, meeting->a))
        knowledge_share(world, meeting->a, meeting->b, (ShareFilter){0});
    if (has_own_knowledge(world, meeting->b))
        knowledge_share(world, meeting->b, meeting->a, (ShareFilter){0});
}
