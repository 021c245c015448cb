/* Lies that are found out, and people who go to take up what they have learned. Whoever is lied to
 * keeps a note of it that they cannot read, and it is held against what they come to believe. */
#include "core/modules/exchange/events/events.h"
#include "core/modules/exchange/grudges/grudges.h"
#include "core/modules/exchange/running/begin.h"
#include "core/modules/exchange/running/claims.h"
#include "core/modules/exchange/scoring/nature.h"

enum { DOUBT_MINUTES = 60 };

static const Kind *kind_that_opens(const World *world, Opening opens, PersonId a, PersonId b)
{
    EACH (Def *const, row, exchange_state(world)->kinds->all) {
        const Kind *kind = (const Kind *)*row;
        if (kind->opens == opens &&
            conds_hold(kind->who, &(Ctx){world, a, b, person_place(world, a)}))
            return kind;
    }
    return NULL;
}

/* With some chance, `a` goes to find `b`. A player is not sought again for a while, or the whole
 * town would queue up. */
static void may_seek(World *world, Opening opens, PersonId a, PersonId b, double chance)
{
    const ExchangeSettings *settings = exchange_settings(world);
    if (!chooses_freely(world, a) || !person_lives(world, b) || a == b ||
        (!chooses_freely(world, b) && !settings->approach_players))
        return;
    Fixed *left_alone = &talker(world, b)->left_alone[opens == OPENS_NEWS];
    const Kind *kind = *left_alone <= world->now ? kind_that_opens(world, opens, a, b) : NULL;
    Stream stream = keyed_stream(world, moment_salt(world, a), identity(world, b)->luck);
    if (!kind || !draw_chance(&stream, chance))
        return;
    *left_alone = minutes_on(world, settings->seek_gap);
    seek_for_effect(world, kind, a, b);
}

static void may_confront(World *world, PersonId accuser, PersonId accused)
{
    may_seek(world, OPENS_ACCUSATION, accuser, accused,
             exchange_settings(world)->confront * (0.5 + nature_of(world, accuser, ROLE_COURAGE)));
}

void act_on_news(World *world, PersonId hearer, Sym key)
{
    const ExchangeSettings *settings = exchange_settings(world);
    const Belief *belief = settings->approach_players ? belief_find(world, hearer, key) : NULL;
    if (!belief || mind_callbacks(world)->is_of_tiff(world, belief))
        return;
    PersonId subject = person_find(world, belief_subject(world, belief));
    if (person_lives(world, subject) && !chooses_freely(world, subject) &&
        is_grounds_against(world, belief, subject))
        may_confront(world, hearer, subject);
    PersonId dearest = NOBODY;
    double most = settings->news_regard;
    EACH (const Relation, relation, *relations_of(world, hearer)) {
        PersonId other = relation->other;
        double regard =
            chooses_freely(world, other) ? -2 : relation_regard(world, hearer, relation);
        bool dearer = regard > most || (regard == most &&
                                        (!dearest || lot_before(world, key->hash, other, dearest)));
        if (dearer && other != subject && !belief_find(world, other, key)) {
            dearest = other;
            most = regard;
        }
    }
    if (dearest && gossip_pick(world, hearer, dearest))
        may_seek(world, OPENS_NEWS, hearer, dearest, settings->bring_news);
}

void lie_note(World *world, PersonId hearer, Lie lie)
{
    Talker *own = talker(world, hearer);
    const Belief *held = belief_find(world, hearer, lie.truth);
    lie.t = world->now;
    lie.informant = held && !belief_denies(world, held) ? held->from : NOBODY;
    for (uint32_t i = own->lies.count; i-- > 0;)
        if (own->lies.at[i].liar == lie.liar && own->lies.at[i].key == lie.key)
            vec_remove(&own->lies, i);
    if (own->lies.count >= LIE_LIMIT)
        vec_remove(&own->lies, 0);
    vec_push(&own->lies, lie);
    if (!own->doubt)
        own->doubt =
            world_schedule(world, minutes_on(world, DOUBT_MINUTES), &doubt_timer, hearer, 0);
}

/* What they saw or had confessed to them exposes it. So does later hearsay, but not for a player,
 * who must weigh one person's word against another's for themselves. */
static bool is_exposed(const World *world, PersonId hearer, const Lie *lie)
{
    const Belief *truth = belief_find(world, hearer, lie->truth);
    return truth && !belief_denies(world, truth) &&
           person_find(world, belief_subject(world, truth)) &&
           (truth->source == SOURCE_SAW || truth->source == SOURCE_KNEW ||
            (truth->t > lie->t && chooses_freely(world, hearer)));
}

static void find_out(World *world, PersonId hearer, const Lie *lie)
{
    const ExchangeSettings *settings = exchange_settings(world);
    Sym lied_to = exchange_words(world)->lied_to;
    Because before =
        because_enter(world, (Because){belief_find(world, hearer, lie->truth)->because});
    emit_as_cause(world, &caught_event, &(Caught){hearer, lie->liar, lie->key});
    const Belief *false_belief =
        lie->key != lie->truth ? belief_find(world, hearer, lie->key) : NULL;
    if (false_belief && false_belief->from == lie->liar)
        mind_forget(world, hearer, lie->key);
    mind_believe(world, hearer,
                 &(News){deed_key(world, lie->liar, lied_to),
                         value_text(identity(world, hearer)->key), SOURCE_SAW, .strength = 1});
    regard_change(world, hearer, lie->liar, settings->lie_regard, lied_to, (Cause){0});
    Sym about = sym_format(world, "the lie %s told", person_short_name(world, lie->liar)->text);
    grudge_change(world, hearer, lie->liar,
                  settings->lie_grudge * knob(world, hearer, &settings->grudges),
                  (Offence){lied_to, about});
    /* A lie is taken up however lately someone else has come. */
    talker(world, lie->liar)->left_alone[0] = 0;
    may_confront(world, hearer, lie->liar);
    because_enter(world, before);
}

void lies_weigh(World *world, PersonId hearer)
{
    Talker *own = talker(world, hearer);
    for (uint32_t i = own->lies.count; i-- > 0;) {
        Lie lie = own->lies.at[i];
        bool lapsed = !person_lives(world, lie.liar) ||
                      minutes_since(world, lie.t) > exchange_settings(world)->lie_days * 1440;
        bool exposed = !lapsed && is_exposed(world, hearer, &lie);
        if (lapsed || exposed)
            vec_remove(&own->lies, i);
        if (exposed)
            find_out(world, hearer, &lie);
    }
}

/* Someone who had heard otherwise asks their informant again, when they are next together. */
static void check_with_informants(World *world, PersonId hearer)
{
    EACH (Lie, lie, talker(world, hearer)->lies) {
        PersonId informant = lie->informant;
        if (!person_can(world, informant, ABLE_TO_SPEAK) || !chooses_freely(world, informant) ||
            informant == hearer || !are_together(world, hearer, informant))
            continue;
        lie->informant = NOBODY;
        const Belief *belief = belief_find(world, informant, lie->truth);
        if (belief && !belief->silenced && !belief_denies(world, belief))
            gossip_say(world, informant, hearer,
                       &(Statement){belief->key, belief_value(world, belief)});
    }
}

static void doubt(World *world, PersonId hearer, int64_t ref, int64_t seq)
{
    (void)ref;
    Talker *own = talker(world, hearer);
    if (seq != own->doubt)
        return;
    if (person_can(world, hearer, ABLE_TO_SPEAK)) {
        if (chooses_freely(world, hearer))
            check_with_informants(world, hearer);
        lies_weigh(world, hearer);
    }
    own->doubt = own->lies.count ? world_schedule(world, minutes_on(world, DOUBT_MINUTES),
                                                  &doubt_timer, hearer, 0)
                                 : 0;
}

const Timer doubt_timer = {"bree:doubt", doubt};
