#include "core/modules/exchange/running/quarrels.h"
#include "core/modules/exchange/grudges/grudges.h"
#include "core/modules/exchange/running/aftermath.h"
#include "core/modules/exchange/running/begin.h"
#include "core/modules/exchange/running/fights.h"
#include "core/modules/exchange/running/turns.h"
#include "core/modules/exchange/running/witnesses.h"
#include "core/modules/exchange/scoring/nature.h"

/* In a larger crowd, only so many get the chance to step in. */
enum { MEDIATORS_ASKED = 64 };

static bool can_escalate(const World *world, const Exchange *exchange, PersonId hurt,
                         PersonId speaker)
{
    const Kind *next = exchange->kind->escalates;
    return next && exchange->escalations < ESCALATION_LIMIT &&
           (!next->romantic || may_be_couple(world, hurt, speaker, NULL));
}

static double escalate_chance(const World *world, const Remark *said, Stream *stream)
{
    const ExchangeSettings *settings = exchange_settings(world);
    PersonId hurt = said->listener;
    double chance = settings->escalate_base +
                    settings->escalate_temper * from_middle(nature_of(world, hurt, ROLE_TEMPER)) +
                    settings->escalate_stress * stress_of(world, hurt) +
                    settings->escalate_grudge * grudge_of(world, hurt, said->speaker) -
                    settings->escalate_regard * regard_of(world, hurt, said->speaker);
    RemarkData data;
    Ctx hearing = from_other_side(remark_ctx(world, said, &data, stream));
    return greater(chance, 0) * knob(world, hurt, &settings->escalation) *
           weight_of(said->kind->escalation, &hearing);
}

static double calm_chance(const World *world, PersonId speaker, PersonId hurt)
{
    const ExchangeSettings *settings = exchange_settings(world);
    return settings->calm_base +
           settings->calm_patience * nature_of(world, speaker, ROLE_PATIENCE) +
           settings->calm_regard * regard_of(world, speaker, hurt);
}

static double leave_chance(const World *world, PersonId hurt, PersonId speaker, int32_t sour_before)
{
    const ExchangeSettings *settings = exchange_settings(world);
    return settings->leave_base + settings->leave_temper * nature_of(world, hurt, ROLE_TEMPER) -
           settings->leave_regard * regard_of(world, hurt, speaker) +
           settings->leave_sour * sour_before;
}

static double step_in_chance(const World *world, PersonId person, double regard)
{
    const ExchangeSettings *settings = exchange_settings(world);
    return settings->step_in_base + settings->step_in_regard * regard +
           settings->step_in_courage * from_middle(nature_of(world, person, ROLE_COURAGE));
}

static bool can_step_in(const World *world, PersonId person)
{
    return chooses_freely(world, person) && person_can(world, person, ABLE_TO_ACT) &&
           !person_is_held(world, person);
}

PersonId find_mediator(const World *world, const Exchange *exchange, PersonId a, PersonId b,
                       Stream *stream)
{
    People about = {0};
    find_onlookers(world, exchange, exchange->by == b ? (Quarrel){b, a} : (Quarrel){a, b},
                   MEDIATORS_ASKED, &about);
    EACH (const PersonId, member, exchange->who)
        if (*member != a && *member != b)
            vec_push(&about, *member);
    PersonId fondest = NOBODY;
    double most = exchange_settings(world)->step_in_from;
    uint32_t equals = 0;
    EACH (const PersonId, person, about) {
        double regard = greater(regard_of(world, *person, a), regard_of(world, *person, b));
        if (regard < most || !can_step_in(world, *person) || is_held(exchange, *person))
            continue;
        equals = regard > most ? 1 : equals + 1;
        most = regard;
        if (equals == 1 || draw_index(stream, equals) == 0)
            fondest = *person;
    }
    vec_free(&about);
    return fondest && draw_chance(stream, step_in_chance(world, fondest, most)) ? fondest : NOBODY;
}

bool react(World *world, Exchange *exchange, const Remark *said, const TurnScore *turn_score,
           Stream *stream)
{
    if (turn_score->outcome < threshold(exchange_settings(world)->escalate_at))
        return false;
    PersonId hurt = said->listener, speaker = said->speaker;
    int32_t sour_before = exchange->sour++;
    if (!chooses_freely(world, hurt) || is_held(exchange, hurt))
        return false;
    double chance =
        can_escalate(world, exchange, hurt, speaker) ? escalate_chance(world, said, stream) : 0;
    if (!draw_chance(stream, chance)) {
        if (exchange->who.count == 2 &&
            draw_chance(stream, leave_chance(world, hurt, speaker, sour_before)))
            exchange->reaction = (Reaction){STEP_LEAVE, hurt, speaker, *turn_score};
        return false;
    }
    if (chooses_freely(world, speaker) && !is_held(exchange, speaker) &&
        draw_chance(stream, calm_chance(world, speaker, hurt))) {
        exchange->reaction = (Reaction){STEP_CALM, speaker, hurt, *turn_score};
        return false;
    }
    PersonId mediator = find_mediator(world, exchange, hurt, speaker, stream);
    if (mediator)
        exchange->reaction = (Reaction){STEP_STEP_IN, mediator, hurt, *turn_score, speaker};
    return !mediator;
}

static void thank_mediator(World *world, PersonId mediator, PersonId person, PersonId other)
{
    const ExchangeSettings *settings = exchange_settings(world);
    Sym why = exchange_words(world)->stepped_in;
    regard_change(world, person, mediator, settings->mediate_regard, why, (Cause){0});
    if (chooses_freely(world, person))
        grudge_mend(world, person, other, settings->mediate_mends * forgiving(world, person), why);
}

/* Minutes have passed since they decided to. */
static bool can_still_step_in(const World *world, const Exchange *exchange,
                              const Reaction *reaction)
{
    return can_step_in(world, reaction->who) &&
           is_in_sight(world, exchange, (Quarrel){reaction->to, reaction->against}, reaction->who);
}

void play_reaction(World *world, Exchange *exchange)
{
    Reaction reaction = exchange->reaction;
    exchange->reaction = (Reaction){0};
    if (reaction.step == STEP_STEP_IN ? !can_still_step_in(world, exchange, &reaction)
                                      : !person_is_active(world, reaction.who))
        return;
    Remark said = remark_in(exchange, reaction.step, reaction.who, reaction.to);
    if (reaction.step == STEP_STEP_IN)
        said.manner = manner_of(world, reaction.who);
    tell_turn(world, exchange, &said, &reaction.cause,
              reaction.step != STEP_CALM || is_talked_out(exchange), NULL);
    if (reaction.step == STEP_LEAVE) {
        exchange->left = reaction.who;
        exchange_finish(world, exchange, CLOSE_LEFT);
    } else if (reaction.step == STEP_STEP_IN) {
        exchange->mediator = reaction.who;
        thank_mediator(world, reaction.who, reaction.to, reaction.against);
        thank_mediator(world, reaction.who, reaction.against, reaction.to);
        exchange_finish(world, exchange, CLOSE_STEPPED_IN);
    }
}

/* Removes every member but these two. False if the effects of that removed one of the two as
 * well. */
static bool narrow(World *world, Exchange *exchange, PersonId by, PersonId against)
{
    MemberList members = copy_members(exchange);
    for (uint32_t i = 0; i < members.count; i++) {
        if (exchange->close || !member_of(exchange, by) || !member_of(exchange, against))
            return false;
        if (members.at[i] != by && members.at[i] != against && member_of(exchange, members.at[i]))
            exchange_remove_member(world, exchange, members.at[i]);
    }
    if (exchange->close || !member_of(exchange, by) || !member_of(exchange, against))
        return false;
    exchange->who.at[0] = by;
    exchange->who.at[1] = against;
    return true;
}

void escalate(World *world, Exchange *exchange, PersonId by, PersonId against, Stream *stream)
{
    const Kind *from = exchange->kind, *to = from->escalates;
    /* Since the turn was heard, a topic's effects or a leaver's may have put one of them down. */
    if (!narrow(world, exchange, by, against) || is_unavailable(world, by) ||
        is_unavailable(world, against))
        return;
    EACH (ExchangeMember, member, exchange->members)
        relieve_needs(world, exchange, member);
    exchange->kind = to;
    if (kind_position(exchange, to) == exchange->kinds.count)
        vec_push(&exchange->kinds, to);
    exchange->by = by;
    exchange->escalations++;
    exchange_begin_kind(world, exchange, stream);
    world->because.seq = exchange->because =
        emit(world, &exchange_escalated_event,
             &(Escalation){exchange->number, from, to, by, against, exchange->matter});
    if (!to->crime)
        show_to_onlookers(world, exchange,
                          exchange->landed > exchange->outcome ? exchange->landed
                                                               : exchange->outcome);
    break_out(world, exchange);
}
