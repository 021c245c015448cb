#include "core/modules/exchange/running/aftermath.h"
#include "core/modules/exchange/events/events.h"
#include "core/modules/exchange/grudges/grudges.h"
#include "core/modules/exchange/running/begin.h"
#include "core/modules/exchange/running/fights.h"
#include "core/modules/exchange/running/gifts.h"
#include "core/modules/exchange/running/holds.h"
#include "core/modules/exchange/running/witnesses.h"
#include "core/modules/exchange/scoring/nature.h"
#include "core/modules/exchange/state/pairs.h"

/* The members who took part and are still in the world, copied when the exchange ended or someone
 * left it. */
typedef struct {
    World *world;
    const Exchange *exchange;
    const Kind *kind;
    PersonId lead; /* Who began the present kind. */
    double share;  /* The share of the change in regard that each pair gets. */
    Sym item;      /* What the lead gives to each of the others, if they still have it. */
    ExchangeMember members[MEMBER_LIMIT];
    /* Each member's pair_repeats with their host, until now, if the kind `reads_worth`. */
    double repeats[MEMBER_LIMIT];
    uint32_t count;
} Participants;

#define EACH_OF(participants, member)                                                              \
    for (const ExchangeMember *member = (participants)->members;                                   \
         member < (participants)->members + (participants)->count; member++)

/* A member who was never spoken to gets the outcome of the exchange as a whole. One
 * who has agreed or disagreed has settled on which side of `fine` it falls. */
static Outcome own_outcome(const World *world, const Exchange *exchange,
                           const ExchangeMember *member)
{
    Outcome outcome = member->heard ? outcome_of(world, member->score) : exchange->outcome;
    if (member->stance == VERB_AGREE && !went_well(outcome))
        return OUTCOME_FINE;
    return member->stance == VERB_DISAGREE && went_well(outcome) ? OUTCOME_AWKWARD : outcome;
}

/* Whether a romantic kind has members who may not be a couple, which a `define`, a `tune` or a
 * change of life stage can bring about. */
static bool is_barred(const Participants *participants)
{
    if (participants->kind->romantic)
        EACH_OF(participants, a)
    for (const ExchangeMember *b = participants->members; b < a; b++)
        if (!may_be_couple(participants->world, a->person, b->person, NULL))
            return true;
    return false;
}

/* The lead, or for the lead themselves the first of the others. */
static PersonId host_of(const Participants *participants, PersonId person)
{
    return person == participants->lead ? other_than(participants->exchange, person)
                                        : participants->lead;
}

static void gather_participants(Participants *participants, World *world, Exchange *exchange)
{
    participants->world = world;
    participants->exchange = exchange;
    participants->kind = exchange->kind;
    participants->lead = exchange->escalations ? exchange->by : exchange->starter;
    participants->count = 0;
    pairs_prefetch(world, &exchange->who);
    EACH (const PersonId, person, exchange->who) {
        ExchangeMember *member = member_of(exchange, *person);
        member->outcome = own_outcome(world, exchange, member);
        if (member->had && !is_leaving(world, *person))
            participants->members[participants->count++] = *member;
    }
    if (is_barred(participants))
        participants->count = 0;
    participants->share = participants->count > 2 ? exchange_settings(world)->group_share : 1;
    participants->item = NULL;
    if (participants->count && !is_leaving(world, participants->lead))
        participants->item = item_to_give(world, participants->lead, exchange->kind, exchange->item,
                                          participants->count - 1);
    for (uint32_t i = 0; i < participants->count; i++) {
        PersonId person = participants->members[i].person, host = host_of(participants, person);
        participants->repeats[i] = exchange->kind->reads_worth && person_lives(world, host)
                                       ? pair_repeats(world, pair_find(world, person, host))
                                       : 0;
    }
}

/* How much of the exchange a member had, from 0 to 1. A gift that was not given counts for nothing.
 */
static double share_had(const Participants *participants, const ExchangeMember *member)
{
    const Exchange *exchange = participants->exchange;
    if (participants->kind->gift && !participants->item)
        return 0;
    return exchange->close == CLOSE_DONE && !exchange->holding
               ? 1
               : lesser(member->had / greater(exchange->turns, 1), 1);
}

double novelty(double repeats)
{
    return repeats > 0 ? num_exp(-0.6931471805599453 * repeats) : 1;
}

/* Multiplies whatever a member gains, so that kindness cannot be farmed. Losses are taken in full.
 * worth = the share that they had * novelty */
static double worth_to(const Participants *participants, const ExchangeMember *member,
                       double pair_novelty)
{
    return share_had(participants, member) * pair_novelty;
}

/* The worth of what passed between a member and their host. */
static double own_worth(const Participants *participants, const ExchangeMember *member)
{
    return worth_to(participants, member,
                    novelty(participants->repeats[member - participants->members]));
}

static const ExchangeMember *find_participant(const Participants *participants, PersonId person)
{
    EACH_OF(participants, member)
    if (member->person == person)
        return member;
    return NULL;
}

/* The person whom a member associates with the exchange: whoever hurt them if it went badly, or
 * else the first other member. */
static PersonId counterpart(const Participants *participants, const ExchangeMember *member)
{
    if (!went_well(member->outcome) && find_participant(participants, member->stung_by))
        return member->stung_by;
    EACH_OF(participants, other)
    if (other->person != member->person)
        return other->person;
    return NOBODY;
}

static bool had_a_row(const Participants *participants, const ExchangeMember *member,
                      PersonId other)
{
    return member->outcome == OUTCOME_ROW && counterpart(participants, member) == other;
}

/* Returns their pair_repeats before this exchange. */
static double note_history(const Participants *participants, const ExchangeMember *a,
                           const ExchangeMember *b)
{
    const Exchange *exchange = participants->exchange;
    PairHistory *pair = pair_make(participants->world, a->person, b->person);
    double repeats = pair_repeats(participants->world, pair);
    double enjoyed = greater(went_well(a->outcome) ? share_had(participants, a) : 0,
                             went_well(b->outcome) ? share_had(participants, b) : 0);
    pair_note_exchange(participants->world, pair, exchange->outcome, repeats + enjoyed);
    if (had_a_row(participants, a, b->person) || had_a_row(participants, b, a->person) ||
        (participants->count == 2 && exchange->outcome == OUTCOME_ROW)) {
        pair_mark(pair, MARK_ROW, participants->world->now);
        pair_mark(pair, MARK_ROW_BY, exchange->by ? exchange->by : participants->lead);
    }
    return repeats;
}

/* `worth` and the holder's `warmth` scale a gain, and their `quarrels` a loss. */
static inline double felt(const World *world, PersonId holder, double change, double worth)
{
    const ExchangeSettings *settings = exchange_settings(world);
    return change > 0 ? change * worth * knob(world, holder, &settings->warmth)
                      : change * knob(world, holder, &settings->quarrels);
}

/* A group of five makes twenty changes of regard, so a group emits events only for the extreme
 * outcomes. */
static bool is_worth_an_event(const Participants *participants, Outcome outcome)
{
    return participants->count == 2 || outcome == OUTCOME_WARM || outcome >= OUTCOME_SOUR;
}

static void move_regard(const Participants *participants, const ExchangeMember *holder,
                        PersonId other, double pair_novelty)
{
    World *world = participants->world;
    const ExchangeSettings *settings = exchange_settings(world);
    const Kind *kind = participants->kind;
    double worth = worth_to(participants, holder, pair_novelty);
    double regard =
        felt(world, holder->person,
             settings->regard.of[holder->outcome] * kind->regard * participants->share, worth);
    if (fixed(regard))
        regard_change(world, holder->person, other, regard,
                      is_worth_an_event(participants, holder->outcome) ? kind->def.id : NULL,
                      (Cause){0});
    double attraction = settings->attraction.of[holder->outcome] * kind->attraction;
    if (kind->romantic && attraction != 0)
        attraction_change(world, holder->person, other,
                          felt(world, holder->person, attraction, worth));
}

/* m = kind.mends * mends[the other's outcome] * worth * F, with the F of whoever holds the grudge.
 * A player forgives only by an exchange that they began, or by agreeing. */
static void mend(const Participants *participants, const ExchangeMember *other)
{
    World *world = participants->world;
    const Kind *kind = participants->kind;
    double mends = kind->mends * exchange_settings(world)->mends.of[other->outcome];
    if (mends <= 0)
        return;
    mends *= own_worth(participants, other);
    double eased = mends * forgiving(world, other->person);
    bool forgives = chooses_freely(world, other->person) || other->stance == VERB_AGREE;
    if (forgives)
        grudge_mend(world, other->person, participants->lead, eased, kind->def.id);
    if (kind->mutual)
        grudge_mend(world, participants->lead, other->person,
                    mends * forgiving(world, participants->lead), kind->def.id);
    if (forgives)
        feuds_mend(world, participants->lead, other->person, eased, kind->def.id);
}

static void settle_pair(const Participants *participants, const ExchangeMember *a,
                        const ExchangeMember *b)
{
    double pair_novelty = novelty(note_history(participants, a, b));
    move_regard(participants, a, b->person, pair_novelty);
    move_regard(participants, b, a->person, pair_novelty);
    if (a->person == participants->lead || b->person == participants->lead)
        mend(participants, a->person == participants->lead ? b : a);
}

static void take_offence(const Participants *participants, const ExchangeMember *member)
{
    World *world = participants->world;
    const ExchangeSettings *settings = exchange_settings(world);
    PersonId person = member->person;
    double grudge = settings->grudge.of[member->outcome] * participants->kind->grudge;
    if (!member->heard || grudge <= 0)
        return;
    grudge *= knob(world, person, &settings->grudges);
    grudge *= greater(
        1 + from_middle(nature_of(world, person, ROLE_TEMPER)) * settings->grudge_temper, 0);
    grudge *= greater(
        1 - from_middle(nature_of(world, person, ROLE_FORGIVENESS)) * settings->grudge_forgive, 0);
    PersonId other = counterpart(participants, member);
    if (other)
        grudge_change(world, person, other, grudge,
                      offence_in(world, participants->exchange, person, other));
}

void relieve_needs(World *world, const Exchange *exchange, ExchangeMember *member)
{
    double share =
        lesser((double)(member->had - member->relieved) / greater(exchange->turns, 1), 1);
    member->relieved = member->had;
    if (share > 0)
        EACH (const NeedRelief, relief, exchange->kind->relieves)
            need_relieve(world, member->person, relief->need, relief->amount * share);
}

/* A sentiment replaces the last one with its label, so repeats cannot add to it. */
static void keep_sentiment(const Participants *participants, const ExchangeMember *member,
                           const SentimentRule *sentiment)
{
    PersonId holder = member->person;
    double by = sentiment->by * (sentiment->by > 0 ? share_had(participants, member) : 1);
    if (by == 0 && sentiment->by != 0)
        return;
    EACH_OF(participants, other)
    if (other->person != holder &&
        (other->person == participants->lead || (holder == participants->lead && sentiment->both)))
        sentiment_give(participants->world, holder, other->person, sentiment->label, by,
                       sentiment->minutes, (Cause){0});
}

/* Effects take their data as values, so `who` is the members' ids with spaces between. */
static Sym members_in_words(World *world, const Participants *participants)
{
    Writer *text = &exchange_state(world)->text;
    writer_clear(text);
    EACH_OF(participants, member)
    put_format(text, "%s%s", member == participants->members ? "" : " ",
               identity(world, member->person)->key->text);
    return sym(world, writer_text(text));
}

static void run_effects(const Participants *participants, const ExchangeMember *member,
                        PersonId other, const Effects *effects)
{
    World *world = participants->world;
    const Exchange *exchange = participants->exchange;
    const ExchangeWords *words = exchange_words(world);
    /* Interned text lasts as long as the world, so these two are made only if they are read. */
    Sym id = effects_read(effects, words->exchange)
                 ? sym_format(world, "x:%lld", (long long)exchange->number)
                 : NULL;
    Sym who = effects_read(effects, words->who) ? members_in_words(world, participants) : NULL;
    const Datum data[] = {
        {words->exchange, value_text(id)},
        {words->kind, value_text(participants->kind->def.id)},
        {words->first, value_text(exchange->first->def.id)},
        {words->who, value_text(who)},
        {words->turns, value_number(exchange->n)},
        {words->outcome, value_text(words->outcomes[member->outcome])},
        {words->left, value_text(identity(world, exchange->left)->key)},
        {words->worth, value_number(own_worth(participants, member))},
    };
    Ctx ctx = {world,           member->person, other,
               exchange->place, .data = data,   .data_count = COUNT_OF(data)};
    effects_run(world, effects, &ctx, participants->kind->def.id);
}

/* Applies the kind's `on` for one ending. The settings give whatever it leaves out. */
static void apply_aftermath(const Participants *participants, const ExchangeMember *member,
                            int ending)
{
    World *world = participants->world;
    const ExchangeSettings *settings = exchange_settings(world);
    const Aftermath *on = &participants->kind->on.of[ending];
    PersonId person = member->person;
    const Feel *feel = on->feel.given ? &on->feel : &settings->feel.of[ending];
    const Feeling *feeling = person == participants->lead ? feel->starter : feel->other;
    double importance = on->has_memory ? on->memory : settings->memory.of[ending];
    if (!feeling && importance < 1 && !on->has_sentiment && !on->then)
        return;
    PersonId other = counterpart(participants, member);
    mind_feel(world, person, feeling, participants->kind->def.id, other);
    if (importance >= 1)
        mind_remember(world, person,
                      &(Experience){participants->kind->memories[ending], importance, other,
                                    participants->exchange->place, participants->kind->label});
    if (on->has_sentiment)
        keep_sentiment(participants, member, &on->sentiment);
    if (on->then && other)
        run_effects(participants, member, other, on->then);
}

/* Gives the kind's gift, favor, deed and lesson to a member with whom it went well. */
static void grant_benefits(const Participants *participants, const ExchangeMember *member)
{
    World *world = participants->world;
    const Kind *kind = participants->kind;
    PersonId lead = participants->lead, other = member->person;
    Sym item = participants->item;
    double worth = kind->reads_worth ? own_worth(participants, member) : 0;
    if (!person_lives(world, lead) || !person_lives(world, other))
        return;
    if (item && item_count(world, lead, item) >= 1)
        item_pass(world, lead, other, item, 1);
    if (kind->owes)
        favor_owe(world, lead, other, kind->owes);
    /* A deed cannot be done in part. */
    if (kind->deed && worth > 0.5)
        deed_do(world, &(DeedCall){kind->deed, lead, other, item, participants->exchange->place});
    Sym skill = kind->teaches > 0 && person_lives(world, lead) && person_lives(world, other)
                    ? skill_to_teach(world, lead, other)
                    : NULL;
    if (skill)
        skill_train(world, other, skill, kind->teaches * worth);
}

static void settle_member(const Participants *participants, const ExchangeMember *member)
{
    World *world = participants->world;
    const ExchangeSettings *settings = exchange_settings(world);
    PersonId person = member->person;
    if (!person_lives(world, person))
        return;
    take_offence(participants, member);
    apply_aftermath(participants, member, member->outcome);
    if (went_well(member->outcome) && member->had >= settings->long_turns)
        apply_aftermath(participants, member, ENDING_LONG);
    if (person == participants->exchange->left) {
        if (fixed(settings->left_regard))
            regard_change(world, person, counterpart(participants, member), settings->left_regard,
                          exchange_words(world)->walked_off, (Cause){0});
        apply_aftermath(participants, member, ENDING_LEFT);
    }
    apply_aftermath(participants, member, ENDING_ANY);
    if (went_well(member->outcome) && person != participants->lead &&
        find_participant(participants, participants->lead))
        grant_benefits(participants, member);
}

static void settle_all(const Participants *participants, Exchange *exchange)
{
    World *world = participants->world;
    EACH_OF(participants, a)
    for (const ExchangeMember *b = a + 1; b < participants->members + participants->count; b++)
        settle_pair(participants, a, b);
    if (!exchange->kind->crime && participants->count > 1 &&
        exchange->outcome >= threshold(exchange_settings(world)->seen_at))
        show_to_onlookers(world, exchange, exchange->outcome);
    EACH_OF(participants, member)
    settle_member(participants, member);
}

void exchange_settle(World *world, Exchange *exchange)
{
    Participants participants;
    gather_participants(&participants, world, exchange);
    /* Effects may finish the exchange, which must not settle the same turns again. */
    EACH (ExchangeMember, member, exchange->members) {
        relieve_needs(world, exchange, member);
        *member = (ExchangeMember){member->person, member->manner, .waiting = member->waiting,
                                   .held = member->held};
    }
    settle_all(&participants, exchange);
}

void exchange_finish(World *world, Exchange *exchange, CloseReason why)
{
    if (exchange->close)
        return;
    OuterCause was = exchange_cause_enter(world, exchange);
    exchange->close = why;
    exchange->end = world->now;
    exchange_retire(world, exchange);
    Participants participants;
    gather_participants(&participants, world, exchange);
    EACH (ExchangeMember, member, exchange->members) {
        talker(world, member->person)->of = 0;
        /* Words that were given for the exchange that interrupts this one are kept for it. */
        if (why != CLOSE_INTERRUPTED)
            talker(world, member->person)->voice = NULL;
        relieve_needs(world, exchange, member);
    }
    release_fighters(world, exchange);
    if (exchange->holding)
        EACH (const PersonId, person, exchange->who)
            holds_release(world, *person);

    settle_all(&participants, exchange);
    if (participants.count > 1)
        wait_to_talk_again(world, participants.members[0].person, participants.members[1].person);
    emit(world, &exchange_end_event, exchange);
    exchange_cause_leave(world, was);
}

/* Removes a member from the speaking order. The present thread ends if they opened it, were due to
 * close it, or leave nobody to reply. */
static void take_out_of_turns(Exchange *exchange, PersonId person)
{
    uint32_t seat = 0, count = exchange->who.count;
    while (exchange->who.at[seat] != person)
        seat++;
    bool dropped =
        exchange->opener == person || (exchange->step == STEP_MORE && exchange->listener == person);
    if (exchange->opener == person)
        exchange->opener = exchange->who.at[(seat + count - 1) % count];
    vec_remove(&exchange->who, seat);
    vec_remove(&exchange->members, member_of(exchange, person) - exchange->members.at);
    if (exchange->step && (dropped || !member_after(exchange, exchange->opener))) {
        exchange->step = STEP_BACK;
        exchange->question = (Question){0};
        exchange->theme = (Theme){0};
    }
    const Reaction *reaction = &exchange->reaction;
    if (reaction->who == person || reaction->to == person || reaction->against == person)
        exchange->reaction = (Reaction){0};
}

void exchange_remove_member(World *world, Exchange *exchange, PersonId person)
{
    OuterCause was = exchange_cause_enter(world, exchange);
    Participants participants;
    gather_participants(&participants, world, exchange);
    relieve_needs(world, exchange, member_of(exchange, person));
    take_out_of_turns(exchange, person);
    talker(world, person)->of = 0;
    if (exchange->holding)
        holds_member_left(world, exchange, person);
    emit(world, &exchange_parted_event, &(MemberChange){exchange->number, person});

    const ExchangeMember *leaver = find_participant(&participants, person);
    if (leaver) {
        EACH_OF(&participants, other)
        if (other != leaver)
            settle_pair(&participants, leaver, other);
        settle_member(&participants, leaver);
    }
    exchange_cause_leave(world, was);
}

void exchange_leave(World *world, Exchange *exchange, PersonId person, CloseReason why)
{
    if (exchange->kind->stays && exchange->who.count > 2)
        exchange_remove_member(world, exchange, person);
    else
        exchange_finish(world, exchange, why);
}
