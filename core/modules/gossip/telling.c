/* What someone would tell, and what the telling does. */
#include "core/modules/gossip/internal.h"
#include <math.h>
#include <string.h>

typedef struct {
    PersonId from, to;
    Sym key;
    Value value;
    Small strength;
    int32_t hops;
    bool lie, accepted;
    Sym about;
} Told;

static const Field told_fields[] = {
    {FIELD("from", Told, from, KIND_PERSON), .doc = "The teller."},
    {FIELD("to", Told, to, KIND_PERSON), .doc = "The listener."},
    {FIELD("key", Told, key, KIND_TEXT), .doc = "The belief's key, as told."},
    {FIELD("v", Told, value, KIND_VALUE), .doc = "Its value."},
    {FIELD("about", Told, about, KIND_TEXT), .flags = SPARSE,
     .doc = "For a quarrel, what it was over."},
    {FIELD("lie", Told, lie, KIND_BOOL), .flags = PRIVATE,
     .doc = "Whether the teller blamed someone else."},
    {FIELD("hops", Told, hops, KIND_INT), .flags = PRIVATE,
     .doc = "How many tellings it has taken, with this one."},
    {FIELD("str", Told, strength, KIND_SMALL), .flags = SECRET,
     .doc = "The strength that it arrived with."},
    {FIELD("accepted", Told, accepted, KIND_BOOL), .flags = SECRET,
     .doc = "Whether the listener now believes it."},
};

static bool told_in_vain(const void *told)
{
    return !((const Told *)told)->accepted;
}

const EventType told_event = {
    .name = "gossip:told",
    .doc = "Someone passed a belief on.",
    .data = &(const Type){TYPE(Told, told_fields)},
    .sight = SEEN_BY_INVOLVED,
    .weight = 0.3,
    .tell = "{from} passed some news on to {to}|{from} had something to tell {to}",
    .hears = "to",
    .speaks = "from",
    .uneventful = told_in_vain,
};

static KeyFacts *fill_facts(const World *world, const Belief *belief)
{
    const GossipSettings *settings = gossip_settings(world);
    GossipState *gossip = gossip_state(world);
    while (gossip->keys.count < belief_key_count(world))
        vec_add(&gossip->keys);
    KeyFacts *facts = &gossip->keys.at[belief_parts(world, belief)->number];
    Sym deed = belief_deed(world, belief);
    facts->filled = true;
    facts->secret = index_find(&gossip->secret_by_key, belief->key);
    facts->crime = deed ? crime_named(world, deed) : NULL;
    double juice = facts->crime ? settings->juicy_crime : deed ? settings->juicy_deed : 1;
    bool plain = !facts->secret && !find_by_sym(&settings->juice, belief->key);
    facts->tiff = plain && deed && !facts->crime && gossip_callbacks(world)->is_tiff(world, deed);
    facts->idle =
        plain && belief_subject(world, belief) && !(deed && hearsay_regard(world, deed) != 0);
    if (facts->tiff)
        juice *= settings->tiff_weight;
    double recency = facts->tiff ? settings->tiff_recency : settings->gossip_recency;
    facts->staling[false] = -num_log(recency);
    facts->staling[true] =
        -num_log(facts->idle ? lesser(recency, settings->crowd_recency) : recency);
    facts->juice = amount_or(&settings->juice, belief->key, juice);
    return facts;
}

/* The result is valid until the next call. */
static inline KeyFacts *facts_of(const World *world, const Belief *belief)
{
    const GossipState *gossip = gossip_state(world);
    uint32_t number = belief_parts(world, belief)->number;
    return number < gossip->keys.count && gossip->keys.at[number].filled
               ? &gossip->keys.at[number]
               : fill_facts(world, belief);
}

bool is_of_tiff(const World *world, const Belief *belief)
{
    return facts_of(world, belief)->tiff;
}

static bool will_pass_on(const World *world, const Belief *belief)
{
    return !belief->silenced && belief->hops < gossip_settings(world)->max_hops &&
           belief->hops < MOST_HOPS && !belief_parts(world, belief)->private;
}

/* A belief is about its subject. A belief in a deed is also about the person that its value
 * names. */
static bool is_about(const World *world, const Belief *belief, Sym id)
{
    return belief_subject(world, belief) == id ||
           (belief_deed(world, belief) && belief_text(world, belief) == id);
}

static bool keeps_secret(const World *world, PersonId teller, PersonId listener,
                         const Secret *secret)
{
    return secret->about == teller || secret->about == listener ||
           regard_of(world, teller, secret->about) >= gossip_settings(world)->secret_spite;
}

/* `heard` is the listener's belief with the same key, if any. */
static inline bool is_shared(const Belief *belief, const Belief *heard)
{
    return heard && heard->packed_value == belief->packed_value;
}

static bool is_fit_for(const World *world, PersonId teller, PersonId listener, const Belief *belief,
                       const Secret *secret)
{
    return !is_about(world, belief, identity(world, listener)->key) &&
           !(secret && keeps_secret(world, teller, listener, secret));
}

static bool may_tell(const World *world, PersonId teller, PersonId listener)
{
    return teller != listener && chooses_freely(world, teller) &&
           person_can(world, teller, ABLE_TO_SPEAK) && person_can(world, listener, ABLE_TO_HEAR);
}

/* The share of its strength that a belief keeps on the way: trust × toldKeep. */
static double share_kept(const World *world, PersonId teller, PersonId listener)
{
    const GossipSettings *settings = gossip_settings(world);
    double trust =
        settings->trust_base + settings->trust_regard * regard_of(world, listener, teller);
    return clamp(trust, settings->trust_min, settings->trust_max) * settings->told_keep;
}

/* Whether the listener would reject the belief. Skipping those keeps a stubborn listener from
 * hearing the same thing at every meeting. `threshold` is their belief_threshold. */
static bool is_wasted_on(const Belief *heard, Small threshold, Small strength)
{
    return heard ? heard->defended && belief_withstands(heard, strength) : strength < threshold;
}

/* worth = juice × str × recency^(hours since t), before a tiff is weighed by concern. */
static double worth_of(const World *world, const Belief *belief, const KeyFacts *facts,
                       bool crowded)
{
    double hours = minutes_since(world, belief->t) / 60;
    return facts->juice * real(belief->strength) * num_exp(-facts->staling[crowded] * hours);
}

static double least_worth(const World *world, const KeyFacts *facts)
{
    return facts->secret ? 0 : gossip_settings(world)->news_floor;
}

/* How much the two in a tiff matter to the teller: the stronger regard, for or against. */
static double concern_for(const World *world, PersonId teller, const Belief *belief)
{
    PersonId actor = person_find(world, belief_subject(world, belief));
    PersonId other = person_find(world, belief_text(world, belief));
    return greater(fabs(regard_of(world, teller, actor)), fabs(regard_of(world, teller, other)));
}

static bool lives_in_crowd(const World *world, PersonId person)
{
    return relations_unsorted(world, person)->count >= (uint32_t)gossip_settings(world)->crowd_size;
}

/* The beliefs that may be worth telling. A change of settings, definitions or secrets can make news
 * of any, and so can leaving a crowd, so all are listed again after one. */
static inline BeliefSlots *news_of(const World *world, PersonId teller)
{
    BeliefSlots *news = fresh_beliefs(world, teller);
    Gossiper *state = gossiper(world, teller);
    if (state->revision != gossip_state(world)->revision ||
        (state->was_crowded && !lives_in_crowd(world, teller))) {
        state->was_crowded = false;
        state->revision = gossip_state(world)->revision;
        news->count = 0;
        while (news->count < beliefs_of(world, teller)->count) {
            uint16_t slot = (uint16_t)news->count;
            vec_push(news, slot);
        }
    }
    return news;
}

/* One teller's search for something to tell one listener. */
typedef struct {
    PersonId teller, listener;
    bool teller_crowded, listener_crowded;
    const Belief *best;
    double best_worth;
} Pick;

/* Someone who lives in a crowd hears idle news only of those they care about, for or against.
 * Those whose business a crime is hear of it all the same. */
static bool is_of_no_interest(const World *world, const Pick *pick, const Belief *belief,
                              KeyFacts *facts)
{
    if (!pick->listener_crowded || !facts->idle)
        return false;
    if (!facts->subject)
        facts->subject = person_find(world, belief_subject(world, belief));
    if (!person_lives(world, facts->subject) ||
        fabs(regard_of(world, pick->listener, facts->subject)) >=
            gossip_settings(world)->crowd_regard)
        return false;
    const Group *authority = facts->crime ? crime_authority(world, facts->crime) : NULL;
    return !authority || !is_member(world, pick->listener, authority);
}

static bool is_news_to(const World *world, const Pick *pick, const Belief *belief,
                       const Belief *heard, KeyFacts *facts)
{
    if (is_of_no_interest(world, pick, belief, facts) ||
        !is_fit_for(world, pick->teller, pick->listener, belief, facts->secret))
        return false;
    double strength = real(belief->strength) * share_kept(world, pick->teller, pick->listener);
    return !is_wasted_on(heard, belief_threshold(world, pick->listener), small(clamp01(strength)));
}

/* Of equals, one is drawn by lot. */
static bool beats_best(const World *world, const Pick *pick, const Belief *belief, double worth)
{
    if (!pick->best || worth != pick->best_worth)
        return worth > pick->best_worth;
    uint64_t salt = moment_salt(world, pick->teller) ^ identity(world, pick->listener)->luck;
    return tie_lot(salt, belief->key->hash) < tie_lot(salt, pick->best->key->hash);
}

/* Whether it cannot be news to anyone until it is learned again. The margin allows for rounding, by
 * which a later worth could be a hair greater. */
static bool is_stale(const World *world, const KeyFacts *facts, double worth)
{
    return worth < least_worth(world, facts) * (1 - 1e-9);
}

/* False if the belief need not be considered again until it is learned again. In a village most
 * news is known to all, so that is asked first. */
static bool consider(const World *world, Pick *pick, const Belief *belief)
{
    if (!will_pass_on(world, belief))
        return belief->silenced;
    const Belief *heard = belief_find(world, pick->listener, belief->key);
    if (is_shared(belief, heard))
        return true;
    KeyFacts *facts = facts_of(world, belief);
    double worth = worth_of(world, belief, facts, pick->teller_crowded);
    if (is_stale(world, facts, worth))
        return false;
    if (facts->tiff)
        worth *= concern_for(world, pick->teller, belief);
    if (worth >= least_worth(world, facts) && beats_best(world, pick, belief, worth) &&
        is_news_to(world, pick, belief, heard, facts)) {
        pick->best = belief;
        pick->best_worth = worth;
    }
    return true;
}

void news_prune(const World *world, PersonId teller)
{
    BeliefSlots *news = news_of(world, teller);
    for (uint32_t i = news->count; i-- > 0;) {
        const Belief *belief = &beliefs_of(world, teller)->at[news->at[i]];
        const KeyFacts *facts = facts_of(world, belief);
        if (is_stale(world, facts, worth_of(world, belief, facts, false)))
            news->at[i] = news->at[--news->count];
    }
}

const Belief *gossip_pick(const World *world, PersonId teller, PersonId listener)
{
    if (!person_lives(world, teller) || !person_lives(world, listener))
        return NULL;
    BeliefSlots *news = news_of(world, teller);
    const Belief *beliefs = beliefs_of(world, teller)->at;
    Pick pick = {teller, listener, lives_in_crowd(world, teller), lives_in_crowd(world, listener)};
    gossiper(world, teller)->was_crowded |= pick.teller_crowded;
    for (uint32_t i = news->count; i-- > 0;)
        if (!consider(world, &pick, &beliefs[news->at[i]]))
            news->at[i] = news->at[--news->count];
    return pick.best && may_tell(world, teller, listener) ? pick.best : NULL;
}

bool will_answer_with(const World *world, PersonId teller, PersonId listener, const Belief *belief)
{
    const Secret *secret = facts_of(world, belief)->secret;
    Sym subject = belief_subject(world, belief);
    return will_pass_on(world, belief) && subject != identity(world, listener)->key &&
           subject != identity(world, teller)->key &&
           !(secret && keeps_secret(world, teller, listener, secret));
}

PersonId find_scapegoat(const World *world, PersonId teller, PersonId listener,
                        const Belief *belief)
{
    PersonId scapegoat = NOBODY;
    double least = gossip_settings(world)->scapegoat;
    EACH (const Relation, relation, *relations_unsorted(world, teller)) {
        PersonId other = relation->other;
        double regard = relation_regard(world, teller, relation);
        bool less =
            regard < least || (scapegoat && regard == least &&
                               lot_before(world, moment_salt(world, teller), other, scapegoat));
        if (less && other != listener && !is_about(world, belief, identity(world, other)->key)) {
            scapegoat = other;
            least = regard;
        }
    }
    return scapegoat;
}

/* Whom the teller blames for a deed instead of its actor; NOBODY if they tell it truly. */
static PersonId draw_lie(World *world, PersonId teller, PersonId listener, const Belief *belief)
{
    const GossipSettings *settings = gossip_settings(world);
    if (!belief_deed(world, belief) || belief_denies(world, belief) ||
        trait_of(world, teller, gossip_state(world)->words.honesty) >= settings->liar_below ||
        is_child(world, teller) ||
        regard_of(world, teller, person_find(world, belief_subject(world, belief))) >=
            settings->lie_spite)
        return NOBODY;
    Stream luck = person_stream(world, teller);
    return draw_chance(&luck, settings->lie_chance * knob(world, teller, &settings->lies))
               ? find_scapegoat(world, teller, listener, belief)
               : NOBODY;
}

/* News of a crime that reaches a member of its authority is a report. */
static void report_hearsay(World *world, const Told *told, const Crime *crime, PersonId actor)
{
    const Group *authority = crime_authority(world, crime);
    if (authority && is_member(world, told->to, authority) && !is_denial(told->value))
        report_crime(
            world, told->from,
            &(Accusation){.actor = actor, .crime = crime, .severity = small(crime->severity)},
            told->value);
}

bool tell_belief(World *world, PersonId teller, PersonId listener, const Belief *belief,
                 PersonId scapegoat)
{
    KeyFacts facts = *facts_of(world, belief);
    double strength = real(belief->strength) * share_kept(world, teller, listener);
    Told told = {
        .from = teller,
        .to = listener,
        .key = scapegoat ? deed_key(world, scapegoat, belief_deed(world, belief)) : belief->key,
        .value = belief_value(world, belief),
        .strength = small(clamp01(strength)),
        .hops = belief->hops + 1,
        .lie = scapegoat != NOBODY,
        .about = scapegoat ? NULL : numbered_text(world, belief->about),
    };
    News news = {told.key, told.value, SOURCE_TOLD, teller, strength, told.hops, told.about};
    told.accepted = mind_would_believe(world, listener, &news);
    Because before = because_enter(world, (Because){belief->because});
    emit_as_cause(world, &told_event, &told);
    mind_believe(world, listener, &news);
    if (facts.secret && !told.lie)
        secret_heard(world, facts.secret, listener);
    if (facts.crime && told.accepted)
        report_hearsay(world, &told, facts.crime,
                       scapegoat ? scapegoat : person_find(world, belief_subject(world, belief)));
    if (told.accepted)
        gossip_callbacks(world)->learned(world, listener, told.key);
    because_enter(world, before);
    return told.accepted;
}

static bool tell(World *world, PersonId teller, PersonId listener, const Belief *belief)
{
    return tell_belief(world, teller, listener, belief, draw_lie(world, teller, listener, belief));
}

bool gossip_tell(World *world, PersonId teller, PersonId listener, Sym key)
{
    const Belief *belief =
        may_tell(world, teller, listener) ? belief_find(world, teller, key) : NULL;
    return belief && will_pass_on(world, belief) &&
           !is_shared(belief, belief_find(world, listener, key)) &&
           is_fit_for(world, teller, listener, belief, facts_of(world, belief)->secret) &&
           tell(world, teller, listener, belief);
}

double gossip_knob(const World *world, PersonId teller)
{
    return knob(world, teller, &gossip_settings(world)->gossip);
}

/* chance = gossipChance × (0.5 + talkative) × gossip
 * The draw is fixed by the two and the moment, so skipping it changes no other. */
static void maybe_tell(World *world, PersonId teller, PersonId listener)
{
    if (!person_lives(world, teller) || !news_of(world, teller)->count)
        return;
    double talkative = trait_at_guess(world, teller, gossip_state(world)->words.talkative,
                                      &gossip_state(world)->talkative_guess);
    double chance =
        gossip_settings(world)->gossip_chance * (0.5 + talkative) * gossip_knob(world, teller);
    Stream luck = {moment_salt(world, teller) + identity(world, listener)->luck};
    const Belief *belief = draw_chance(&luck, chance) ? gossip_pick(world, teller, listener) : NULL;
    if (belief)
        tell(world, teller, listener, belief);
}

void gossip_meet(World *world, PersonId a, PersonId b)
{
    maybe_tell(world, a, b);
    maybe_tell(world, b, a);
}

/* Whether a belief is about the person, or its key ends with their id. */
static bool names(const World *world, const Belief *belief, PersonId person)
{
    Sym id = identity(world, person)->key;
    return is_about(world, belief, id) ||
           strcmp(strrchr(belief->key->text, ':') + 1, id->text) == 0;
}

enum { COMMON_NEWS_DAYS = 5 };

const Belief *gossip_in_common(const World *world, PersonId teller, PersonId listener)
{
    Fixed lately = world->now - COMMON_NEWS_DAYS * DAY;
    uint64_t salt = moment_salt(world, teller), best_lot = 0;
    const Belief *best = NULL;
    EACH (const Belief, belief, *beliefs_of(world, teller)) {
        if (belief->t < lately || belief->silenced || belief_parts(world, belief)->private)
            continue;
        uint64_t lot = luck_mix(salt, belief->key->hash);
        const KeyFacts *facts = facts_of(world, belief);
        if (lot < best_lot || facts->tiff || facts->secret || !belief_subject(world, belief) ||
            !person_find(world, belief_subject(world, belief)) || names(world, belief, teller) ||
            names(world, belief, listener) ||
            !is_shared(belief, belief_find(world, listener, belief->key)))
            continue;
        best = belief;
        best_lot = lot;
    }
    return best;
}
