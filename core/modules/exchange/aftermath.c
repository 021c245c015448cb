#include "core/modules/exchange/aftermath.h"
#include "core/modules/exchange/begin.h"
#include "core/modules/exchange/events.h"
#include "core/modules/exchange/fights.h"
#include "core/modules/exchange/grudges.h"
#include "core/modules/exchange/nature.h"
#include "core/modules/exchange/pairs.h"
#include "core/modules/exchange/witnesses.h"

/* Those who took part and are still in the world, as they stood when it ended or someone left. */
typedef struct {
    World *world;
    const Exchange *exchange;
    const Kind *kind;
    PersonId lead; /* Whose kind it is. */
    double share;  /* Of the regard, for each pair. */
    Member members[MEMBER_LIMIT];
    uint32_t count;
} Party;

#define EACH_OF(party, member)                                                                     \
    for (const Member *member = (party)->members; member < (party)->members + (party)->count;      \
         member++)

/* Someone who was never spoken to takes the exchange's. */
static Outcome own_outcome(const World *world, const Exchange *exchange, const Member *member)
{
    return member->heard ? outcome_of(world, member->score) : exchange->outcome;
}

/* A `define`, a `tune` or a stage may have put them on the wrong side of the guard on couples. */
static bool is_barred(const Party *party)
{
    if (party->kind->romantic)
        EACH_OF(party, a)
    for (const Member *b = party->members; b < a; b++)
        if (!may_be_couple(party->world, a->person, b->person, NULL))
            return true;
    return false;
}

static void party_gather(Party *party, World *world, Exchange *exchange)
{
    party->world = world;
    party->exchange = exchange;
    party->kind = exchange->kind;
    party->lead = exchange->escalations ? exchange->by : exchange->starter;
    party->count = 0;
    EACH (const PersonId, person, exchange->who) {
        Member *member = member_of(exchange, *person);
        member->outcome = own_outcome(world, exchange, member);
        if (member->had && !is_leaving(world, *person))
            party->members[party->count++] = *member;
    }
    if (is_barred(party))
        party->count = 0;
    party->share = party->count > 2 ? exchange_settings(world)->group_share : 1;
}

static const Member *party_member(const Party *party, PersonId person)
{
    EACH_OF(party, member)
    if (member->person == person)
        return member;
    return NULL;
}

/* Whom it was with, for one of them: whoever stung them if it went badly, else the first other. */
static PersonId counterpart(const Party *party, const Member *member)
{
    if (!went_well(member->outcome) && party_member(party, member->stung_by))
        return member->stung_by;
    EACH_OF(party, other)
    if (other->person != member->person)
        return other->person;
    return NOBODY;
}

static bool had_a_row(const Party *party, const Member *member, PersonId other)
{
    return member->outcome == OUTCOME_ROW && counterpart(party, member) == other;
}

static void note_history(const Party *party, const Member *a, const Member *b)
{
    const Exchange *exchange = party->exchange;
    Pair *pair = pair_make(party->world, a->person, b->person);
    pair->n += pair->n < INT32_MAX;
    pair->last = party->world->now;
    pair->outcome = (uint8_t)exchange->outcome;
    if (had_a_row(party, a, b->person) || had_a_row(party, b, a->person) ||
        (party->count == 2 && exchange->outcome == OUTCOME_ROW)) {
        pair_mark(pair, &row_mark, party->world->now);
        pair->row_by = exchange->by ? exchange->by : party->lead;
    }
}

/* The holder's `warmth` scales a gain, and their `quarrels` a loss. */
static double felt(const World *world, PersonId holder, double change)
{
    const ExchangeSettings *settings = exchange_settings(world);
    return change * knob(world, holder, change > 0 ? &settings->warmth : &settings->quarrels);
}

/* A table of five makes twenty changes of regard, so there the middling ones go untold. */
static bool is_news(const Party *party, Outcome outcome)
{
    return party->count == 2 || outcome == OUTCOME_WARM || outcome >= OUTCOME_SOUR;
}

static void move_regard(const Party *party, const Member *holder, PersonId other)
{
    World *world = party->world;
    const ExchangeSettings *settings = exchange_settings(world);
    const Kind *kind = party->kind;
    double regard = felt(world, holder->person,
                         settings->regard.of[holder->outcome] * kind->regard * party->share);
    if (fixed(regard))
        regard_change(world, holder->person, other, regard,
                      is_news(party, holder->outcome) ? kind->def.id : NULL, (Cause){0});
    double attraction = settings->attraction.of[holder->outcome] * kind->attraction;
    if (kind->romantic && attraction != 0)
        attraction_change(world, holder->person, other, felt(world, holder->person, attraction));
}

/* m = kind.mends * mends[the other's outcome] * F, with the F of whoever holds the grudge. */
static void mend(const Party *party, const Member *other)
{
    World *world = party->world;
    const Kind *kind = party->kind;
    double mends = kind->mends * exchange_settings(world)->mends.of[other->outcome];
    if (mends <= 0)
        return;
    double eased = mends * forgiving(world, other->person);
    grudge_mend(world, other->person, party->lead, eased, kind->def.id);
    if (kind->mutual)
        grudge_mend(world, party->lead, other->person, mends * forgiving(world, party->lead),
                    kind->def.id);
    feuds_mend(world, party->lead, other->person, eased, kind->def.id);
}

static void settle_pair(const Party *party, const Member *a, const Member *b)
{
    note_history(party, a, b);
    move_regard(party, a, b->person);
    move_regard(party, b, a->person);
    if (a->person == party->lead || b->person == party->lead)
        mend(party, a->person == party->lead ? b : a);
}

static void take_offence(const Party *party, const Member *member)
{
    World *world = party->world;
    const ExchangeSettings *settings = exchange_settings(world);
    PersonId person = member->person;
    double grudge = settings->grudge.of[member->outcome] * party->kind->grudge;
    if (!member->heard || grudge <= 0)
        return;
    grudge *= knob(world, person, &settings->grudges);
    grudge *= greater(
        1 + from_middle(nature_of(world, person, ROLE_TEMPER)) * settings->grudge_temper, 0);
    grudge *= greater(
        1 - from_middle(nature_of(world, person, ROLE_FORGIVENESS)) * settings->grudge_forgive, 0);
    grudge_change(world, person, counterpart(party, member), grudge, party->kind->def.id);
}

void relieve_needs(World *world, const Exchange *exchange, Member *member)
{
    double share =
        lesser((double)(member->had - member->relieved) / greater(exchange->turns, 1), 1);
    member->relieved = member->had;
    if (share > 0)
        EACH (const Easing, easing, exchange->kind->relieves)
            need_relieve(world, member->person, easing->need, easing->amount * share);
}

static void keep_sentiment(const Party *party, PersonId holder, const Keepsake *sentiment)
{
    EACH_OF(party, other)
    if (other->person != holder &&
        (other->person == party->lead || (holder == party->lead && sentiment->both)))
        sentiment_give(party->world, holder, other->person, sentiment->label, sentiment->by,
                       sentiment->minutes, (Cause){0});
}

/* Effects take their data as values, so `who` is the members' ids with spaces between. */
static Sym members_in_words(World *world, const Party *party)
{
    Writer *text = &exchange_state(world)->text;
    writer_clear(text);
    EACH_OF(party, member)
    put_format(text, "%s%s", member == party->members ? "" : " ",
               identity(world, member->person)->key->text);
    return sym(world, writer_text(text));
}

static void run_effects(const Party *party, const Member *member, PersonId other,
                        const Effects *effects)
{
    World *world = party->world;
    const Exchange *exchange = party->exchange;
    const Words *words = exchange_words(world);
    /* Interned text lasts as long as the world, so these two are made only if they are read. */
    Sym id = effects_read(effects, words->exchange)
                 ? sym_format(world, "x:%lld", (long long)exchange->number)
                 : NULL;
    Sym who = effects_read(effects, words->who) ? members_in_words(world, party) : NULL;
    const Datum data[] = {
        {words->exchange, value_text(id)},
        {words->kind, value_text(party->kind->def.id)},
        {words->first, value_text(exchange->first->def.id)},
        {words->who, value_text(who)},
        {words->turns, value_number(exchange->n)},
        {words->outcome, value_text(words->outcomes[member->outcome])},
        {words->left, value_text(identity(world, exchange->left)->key)},
    };
    Ctx ctx = {world,           member->person, other,
               exchange->place, .data = data,   .data_count = COUNT_OF(data)};
    effects_run(world, effects, &ctx, party->kind->def.id);
}

/* The kind's `on` for one ending, and else the settings'. */
static void leave_mark(const Party *party, const Member *member, int ending)
{
    World *world = party->world;
    const ExchangeSettings *settings = exchange_settings(world);
    const Legacy *on = &party->kind->on.of[ending];
    PersonId person = member->person, other = counterpart(party, member);
    const Feel *feel = on->feel.given ? &on->feel : &settings->feel.of[ending];
    mind_feel(world, person, person == party->lead ? feel->starter : feel->other,
              party->kind->def.id, other);
    double importance = on->has_memory ? on->memory : settings->memory.of[ending];
    if (importance >= 1)
        mind_remember(world, person,
                      &(Experience){party->kind->memories[ending], importance, other,
                                    party->exchange->place, party->kind->label});
    if (on->has_sentiment)
        keep_sentiment(party, person, &on->sentiment);
    if (on->then && other)
        run_effects(party, member, other, on->then);
}

typedef struct {
    PersonId teacher, pupil;
    Sym skill;
    Fixed lead;
} Lesson;

static void offer_lesson(const World *world, Lesson *best, Sym skill)
{
    Fixed lead =
        fixed(skill_level(world, best->teacher, skill) - skill_level(world, best->pupil, skill));
    if (lead > best->lead) {
        best->skill = skill;
        best->lead = lead;
    }
}

/* One that the teacher never practised stands at its `start`, and the pupil's may be lower. */
Sym skill_to_teach(const World *world, PersonId teacher, PersonId pupil)
{
    Lesson best = {teacher, pupil,
                   .lead = fixed(greater(exchange_settings(world)->teach_over, 1e-6)) - 1};
    const Person *own = person_at(world, teacher);
    EACH (const Practice, practice, own->skills)
        offer_lesson(world, &best, practice->skill);
    EACH (const Practice, practice, person_at(world, pupil)->skills)
        if (!find_by_sym(&own->skills, practice->skill))
            offer_lesson(world, &best, practice->skill);
    return best.skill;
}

/* What the starter does for one with whom it went well. */
static void make_good(const Party *party, PersonId other)
{
    World *world = party->world;
    const Kind *kind = party->kind;
    PersonId lead = party->lead;
    Sym item = party->exchange->item ? party->exchange->item : kind->gives;
    if (!person_lives(world, lead) || !person_lives(world, other))
        return;
    if (item && item_count(world, lead, item) >= 1)
        item_pass(world, lead, other, item, 1);
    if (kind->owes)
        favor_owe(world, lead, other, kind->owes);
    if (kind->deed)
        deed_do(world, &(DeedCall){kind->deed, lead, other, item, party->exchange->place});
    Sym skill = kind->teaches > 0 && person_lives(world, lead) && person_lives(world, other)
                    ? skill_to_teach(world, lead, other)
                    : NULL;
    if (skill)
        skill_train(world, other, skill, kind->teaches);
}

static void settle_member(const Party *party, const Member *member)
{
    World *world = party->world;
    const ExchangeSettings *settings = exchange_settings(world);
    PersonId person = member->person;
    if (!person_lives(world, person))
        return;
    take_offence(party, member);
    leave_mark(party, member, member->outcome);
    if (went_well(member->outcome) && member->had >= settings->long_turns)
        leave_mark(party, member, ENDING_LONG);
    if (person == party->exchange->left) {
        if (fixed(settings->left_regard))
            regard_change(world, person, counterpart(party, member), settings->left_regard,
                          exchange_words(world)->walked_off, (Cause){0});
        leave_mark(party, member, ENDING_LEFT);
    }
    leave_mark(party, member, ENDING_ANY);
    if (went_well(member->outcome) && person != party->lead && party_member(party, party->lead))
        make_good(party, person);
}

void exchange_finish(World *world, Exchange *exchange, Close why)
{
    if (exchange->close)
        return;
    Cause was = cause_enter(world, (Cause){.exchange = exchange->number});
    exchange->close = why;
    exchange->end = world->now;
    exchange_retire(world, exchange);
    Party party;
    party_gather(&party, world, exchange);
    EACH (Member, member, exchange->members) {
        talker(world, member->person)->of = 0;
        relieve_needs(world, exchange, member);
    }
    release_fighters(world, exchange);

    EACH_OF(&party, a)
    for (const Member *b = a + 1; b < party.members + party.count; b++)
        settle_pair(&party, a, b);
    if (!exchange->kind->crime && party.count > 1 &&
        exchange->outcome >= threshold(exchange_settings(world)->seen_at))
        be_seen(world, exchange, exchange->outcome);
    EACH_OF(&party, member)
    settle_member(&party, member);
    if (party.count > 1)
        wait_to_talk_again(world, party.members[0].person, party.members[1].person);
    emit(world, &exchange_end_event, exchange);
    cause_enter(world, was);
}

/* Their thread is dropped if they led it, were due to close it, or leave nobody to answer. */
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
        exchange->theme = (Theme){0};
    }
    const Reaction *reaction = &exchange->reaction;
    if (reaction->who == person || reaction->to == person || reaction->against == person)
        exchange->reaction = (Reaction){0};
}

void exchange_unseat(World *world, Exchange *exchange, PersonId person)
{
    Cause was = cause_enter(world, (Cause){.exchange = exchange->number});
    Party party;
    party_gather(&party, world, exchange);
    relieve_needs(world, exchange, member_of(exchange, person));
    take_out_of_turns(exchange, person);
    talker(world, person)->of = 0;
    emit(world, &exchange_parted_event, &(Seating){exchange->number, person});

    const Member *leaver = party_member(&party, person);
    if (leaver) {
        EACH_OF(&party, other)
        if (other != leaver)
            settle_pair(&party, leaver, other);
        settle_member(&party, leaver);
    }
    cause_enter(world, was);
}

void exchange_leave(World *world, Exchange *exchange, PersonId person, Close why)
{
    if (exchange->kind->stays && exchange->who.count > 2)
        exchange_unseat(world, exchange, person);
    else
        exchange_finish(world, exchange, why);
}
