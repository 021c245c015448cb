#include "core/modules/exchange/scoring/topics.h"
#include "core/modules/exchange/scoring/nature.h"
#include "core/modules/exchange/state/pairs.h"
#include <stdlib.h>

/* The other's memory of the same thing, or NULL. */
static const Memory *counterpart(const World *world, const Memory *memory, PersonId other)
{
    Fixed window = fixed(exchange_settings(world)->share_window);
    EACH (const Memory, theirs, *memories_of(world, other))
        if (theirs->kind == memory->kind && llabs((Fixed)theirs->t - memory->t) <= window)
            return theirs;
    return NULL;
}

static const Memory *memory_to_tell(const World *world, PersonId speaker, PersonId listener,
                                    TopicSource from)
{
    Fixed lately = minutes_on(world, -exchange_settings(world)->recent_minutes);
    const Memory *strongest = NULL;
    double most = 0;
    const Memories *memories = memories_of(world, speaker);
    for (uint32_t i = memories->count; i-- > 0;) {
        const Memory *memory = &memories->at[i];
        /* A memory is never stronger than its importance. */
        if ((from == FROM_EVENTS && (memory->t < lately || memory->about == listener)) ||
            (strongest && real(memory->importance) <= most))
            continue;
        double strength = memory_strength(world, speaker, memory);
        if ((!strongest || strength > most) && (from == FROM_EVENTS || memory->about == listener ||
                                                counterpart(world, memory, listener))) {
            strongest = memory;
            most = strength;
        }
    }
    return strongest;
}

/* Their strongest that is about the other. */
static const Memory *memory_of(const World *world, PersonId person, PersonId other)
{
    const Memory *strongest = NULL;
    EACH (const Memory, memory, *memories_of(world, person))
        if (memory->about == other && (!strongest || memory_strength(world, person, memory) >=
                                                         memory_strength(world, person, strongest)))
            strongest = memory;
    return strongest;
}

typedef struct {
    const Action *action;
    double strength;
} Liking;

static void offer_liking(const World *world, PersonId person, Liking *best, Liking liking)
{
    if (liking.strength > best->strength ||
        (liking.strength == best->strength && best->action &&
         wins_lot(world, person, liking.action->def.id->hash, best->action->def.id->hash)))
        *best = liking;
}

static const Action *favorite_action(const World *world, PersonId person)
{
    const Person *own = person_at(world, person);
    Liking best = {NULL, exchange_settings(world)->like_above};
    EACH (const Amount, instinct, own->instincts) {
        const Action *action = def_find(world, &action_table, instinct->name);
        if (action)
            offer_liking(world, person, &best, (Liking){action, real(instinct->amount)});
    }
    EACH (const Habit, habit, own->habits)
        offer_liking(world, person, &best,
                     (Liking){habit->action, real(habit->fast + habit->slow) / 2});
    return best.action;
}

/* An action whose purpose is talking does not count as a subject. */
static const Action *action_at_hand(const World *world, PersonId person)
{
    const Action *action = person_action(world, person);
    return action && action->target == TARGET_PERSON && interaction_of(action)->kind ? NULL
                                                                                     : action;
}

static bool about_def(Theme *theme, const void *def)
{
    theme->subject = def ? ((const Def *)def)->id : NULL;
    return def != NULL;
}

static bool about_belief(const World *world, Theme *theme, const Belief *belief)
{
    if (belief)
        *theme = (Theme){theme->topic, belief->key, .value = belief_value(world, belief)};
    return belief != NULL;
}

static bool about_memory(const World *world, Theme *theme, const Memory *memory)
{
    if (memory)
        *theme = (Theme){theme->topic, memory_kind(world, memory), memory->about};
    return memory != NULL;
}

static bool about_grudge(const World *world, Theme *theme, PersonId speaker, PersonId listener)
{
    if (grudge_of(world, speaker, listener) <= 0)
        return false;
    const Grudge *grudge = find_by_person(&talker(world, speaker)->grudges, listener);
    theme->subject = grudge->why ? grudge->why : exchange_words(world)->grudge;
    return true;
}

bool theme_find(const World *world, PersonId speaker, PersonId listener, Theme *theme)
{
    *theme = (Theme){theme->topic};
    switch (theme->topic->from) {
    case FROM_BELIEFS:
        return about_belief(world, theme, gossip_pick(world, speaker, listener));
    case FROM_COMMON:
        return about_belief(world, theme, gossip_in_common(world, speaker, listener));
    case FROM_MEMORIES:
    case FROM_EVENTS:
        return about_memory(world, theme,
                            memory_to_tell(world, speaker, listener, theme->topic->from));
    case FROM_LIKES:
        return about_def(theme, favorite_action(world, speaker));
    case FROM_DOING:
        return about_def(theme, action_at_hand(world, speaker));
    case FROM_PLACE:
        return about_def(theme, person_place(world, speaker));
    case FROM_GRUDGE:
        return about_grudge(world, theme, speaker, listener);
    default:
        return true;
    }
}

bool all_may_be_couples(const World *world, const PersonId *people, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < i; j++)
            if (!may_be_couple(world, people[j], people[i], NULL))
                return false;
    return true;
}

bool theme_can_be_raised(const World *world, Remark *said, Stream *stream)
{
    const Topic *topic = said->theme.topic;
    if (topic->romantic && !may_be_couple(world, said->speaker, said->listener, NULL))
        return false;
    if (!theme_find(world, said->speaker, said->listener, &said->theme))
        return false;
    RemarkData data;
    Ctx ctx = remark_ctx(world, said, &data, stream);
    return conds_hold(topic->when, &ctx);
}

bool theme_is_in_mind(const World *world, Remark *said)
{
    Theme *theme = &said->theme;
    TopicSource from = theme->topic->from;
    bool found = from == FROM_MEMORIES
                     ? about_memory(world, theme, memory_of(world, said->speaker, said->listener))
                     : from != FROM_BELIEFS && from != FROM_COMMON &&
                           theme_find(world, said->speaker, said->listener, theme);
    RemarkData data;
    Stream throwaway =
        stream_open(theme->topic->def.id->hash, identity(world, said->speaker)->luck);
    Ctx ctx = remark_ctx(world, said, &data, &throwaway);
    return found && conds_hold(theme->topic->when, &ctx);
}

double topic_fit(const Theme *theme, const Ctx *ctx)
{
    const World *world = ctx->world;
    TopicSource from = theme->topic->from;
    double fit = rules_sum(theme->topic->fit, ctx);
    if ((from != FROM_LIKES && from != FROM_DOING) || !theme->subject)
        return fit;
    const Action *action = def_find(world, &action_table, theme->subject);
    if (action && from == FROM_LIKES)
        fit += clamp(
            instinct_of(world, ctx->person, action) * habit_of(world, ctx->person, action) - 1, -1,
            1);
    else if (action && person_action(world, ctx->person) == action &&
             person_action(world, ctx->target) == action)
        fit += exchange_settings(world)->share_fit;
    return fit;
}

bool was_raised(const Exchange *exchange, const Topic *topic)
{
    EACH (const Topic *const, raised, exchange->raised)
        if (*raised == topic)
            return true;
    return false;
}

/* weight * (1 + min(the speaker's fit, topicFitMax) * topicPull) * freshness */
static double appeal(const World *world, const Remark *said, const PairHistory *pair, double weight,
                     double fit)
{
    const ExchangeSettings *settings = exchange_settings(world);
    const Topic *topic = said->theme.topic;
    double pull = greater(1 + lesser(fit, settings->topic_fit_max) * settings->topic_pull, 0);
    if (topic->from == FROM_BELIEFS)
        weight *= gossip_knob(world, said->speaker);
    return greater(weight, 0) * pull * topic_freshness(world, pair, topic);
}

/* Finds a candidate's subject, and returns its appeal: 0 if it cannot be raised. */
static double weigh(const World *world, Candidate *candidate, Remark *said, const PairHistory *pair,
                    Stream *stream)
{
    const Topic *topic = said->theme.topic = candidate->theme.topic;
    candidate->weighed = true;
    if (!theme_can_be_raised(world, said, stream))
        return 0;
    candidate->theme = said->theme;
    RemarkData data;
    Ctx ctx = remark_ctx(world, said, &data, stream);
    double weight = topic->fixed_weight < 0 ? weight_of(topic->weight, &ctx) : topic->fixed_weight;
    return appeal(world, said, pair, weight, topic_fit(&said->theme, &ctx));
}

/* Lists the topics that are left, each with the most appeal that it could have. */
static void list_candidates(World *world, const Exchange *exchange, Remark *said,
                            const PairHistory *pair, Stream *stream)
{
    ExchangeState *state = exchange_state(world);
    state->weights.count = state->candidates.count = 0;
    EACH (const Topic *const, row, *topics_for(world, exchange->kind)) {
        const Topic *topic = said->theme.topic = *row;
        if (was_raised(exchange, topic) ||
            (topic->romantic && !all_may_be_couples(world, exchange->who.at, exchange->who.count)))
            continue;
        Candidate candidate = {{topic}};
        double most = topic->fixed_weight < 0 ? weigh(world, &candidate, said, pair, stream)
                                              : appeal(world, said, pair, topic->fixed_weight,
                                                       exchange_settings(world)->topic_fit_max);
        vec_push(&state->weights, most);
        vec_push(&state->candidates, candidate);
    }
}

/* Finding a subject is costly, so this is adaptive rejection sampling. A topic is drawn by the most
 * appeal that it could have, and only then weighed. It is kept with the chance appeal / most, and
 * otherwise goes back with its true appeal. So each is chosen in proportion to its appeal. */
bool theme_draw(World *world, const Exchange *exchange, Remark *said, Stream *stream)
{
    ExchangeState *state = exchange_state(world);
    const PairHistory *pair = pair_find(world, said->speaker, said->listener);
    list_candidates(world, exchange, said, pair, stream);
    double *weights = state->weights.at;
    for (int drawn; (drawn = draw_weighted(stream, weights, state->weights.count)) >= 0;) {
        Candidate *candidate = &state->candidates.at[drawn];
        if (!candidate->weighed) {
            double most = weights[drawn];
            weights[drawn] = weigh(world, candidate, said, pair, stream);
            if (!draw_chance(stream, weights[drawn] / most))
                continue;
        }
        said->theme = candidate->theme;
        return true;
    }
    said->theme = (Theme){0};
    return false;
}

static void recall_together(World *world, PersonId speaker, PersonId listener)
{
    const Memory *memory = memory_to_tell(world, speaker, listener, FROM_MEMORIES);
    if (!memory)
        return;
    const Memory *theirs = counterpart(world, memory, listener);
    mind_recall(world, speaker, memory);
    if (theirs)
        mind_recall(world, listener, theirs);
}

void theme_opened(World *world, Exchange *exchange, const Remark *said, Outcome landed)
{
    const Topic *topic = said->theme.topic;
    bool told = topic->from == FROM_BELIEFS && said->theme.subject &&
                landed <= threshold(exchange_settings(world)->tell_at);
    vec_push(&exchange->raised, topic);
    if (topic->from == FROM_MEMORIES)
        recall_together(world, said->speaker, said->listener);
    EACH (const PersonId, other, exchange->who) {
        if (*other == said->speaker)
            continue;
        pair_note_topic(world, said->speaker, *other, topic);
        if (told)
            gossip_tell(world, said->speaker, *other, said->theme.subject);
    }
}

void theme_talked_through(World *world, Exchange *exchange, const Remark *said, Stream *stream)
{
    const Topic *topic = said->theme.topic;
    if (!topic->then)
        return;
    RemarkData data;
    Ctx ctx = remark_ctx(world, said, &data, stream);
    PersonId opener = exchange->opener, first_other = member_after(exchange, opener);
    MemberList members = copy_members(exchange);
    for (uint32_t i = 0; i < members.count; i++) {
        const ExchangeMember *member = member_of(exchange, members.at[i]);
        if (!member || member->waiting)
            continue;
        ctx.person = member->person;
        ctx.target = ctx.person == opener ? first_other : opener;
        effects_run(world, topic->then, &ctx, topic->def.id);
    }
}
