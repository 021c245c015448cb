#include "core/modules/exchange/running/fights.h"
#include "core/modules/exchange/grudges/grudges.h"
#include "core/modules/exchange/running/aftermath.h"
#include "core/modules/exchange/running/quarrels.h"
#include "core/modules/exchange/running/turns.h"
#include "core/modules/exchange/running/witnesses.h"

bool is_fight_kind(const World *world, const Kind *kind)
{
    return kind->crime || kind->def.id == exchange_words(world)->fight ||
           fought_by_numbers(world, kind->def.id);
}

static void spread_feud(World *world, const Exchange *exchange)
{
    double spread = exchange_settings(world)->feud_spread;
    const Group *ours = household_of(world, exchange->who.at[0]),
                *theirs = household_of(world, exchange->who.at[1]);
    if (spread > 0 && ours && theirs)
        feud_set(world, ours->def.id, theirs->def.id,
                 feud_of(world, ours->def.id, theirs->def.id) + spread, exchange->kind->def.id);
}

void break_out(World *world, Exchange *exchange)
{
    if (exchange->kind->crime)
        show_to_onlookers(world, exchange, OUTCOME_ROW);
    if (is_fight_kind(world, exchange->kind))
        spread_feud(world, exchange);
    for (uint32_t i = 0; exchange->fight && !exchange->close && i < 2; i++)
        person_hold(world, exchange->who.at[i], exchange_words(world)->fight, true);
}

void release_fighters(World *world, const Exchange *exchange)
{
    if (exchange->fight)
        EACH (const PersonId, fighter, exchange->who)
            person_release(world, *fighter, exchange_words(world)->fight);
}

static TurnStep blow_step(int32_t turn)
{
    return turn == 0 ? STEP_OPEN : turn == 1 ? STEP_REPLY : turn % 2 ? STEP_BACK : STEP_MORE;
}

void trade_blows(World *world, Exchange *exchange, Stream *stream)
{
    static const CloseReason closes[] = {
        [FIGHT_DOWN] = CLOSE_DOWN, [FIGHT_YIELDED] = CLOSE_YIELDED, [FIGHT_LEFT] = CLOSE_LEFT};
    Blow blow = fight_blow(world, exchange->who.at[0], exchange->who.at[1], stream);
    if (exchange->close)
        return;
    if (blow.end != FIGHT_DOWN && is_held(exchange, blow.to) && person_is_active(world, blow.to))
        blow.end = FIGHT_GOES_ON;
    Remark said = remark_in(exchange, blow_step(exchange->turn), blow.by, blow.to);
    TurnScore turn_score = score_turn(world, exchange, &said, stream);
    PersonId mediator =
        blow.end ? NOBODY : find_mediator(world, exchange, blow.by, blow.to, stream);
    if (mediator)
        exchange->reaction = (Reaction){STEP_STEP_IN, mediator, blow.by, turn_score, blow.to};
    tell_turn(world, exchange, &said, &turn_score, blow.end || is_talked_out(exchange), &blow);
    if (blow.end == FIGHT_LEFT)
        exchange->left = blow.to;
    if (blow.end)
        exchange_finish(world, exchange, closes[blow.end]);
}

void remove_downed_member(World *world, PersonId person)
{
    Exchange *exchange = person_lives(world, person) ? exchange_with(world, person) : NULL;
    if (exchange)
        exchange_leave(world, exchange, person, exchange->fight ? CLOSE_DOWN : CLOSE_PARTED);
}

void resent_harm(World *world, PersonId holder, PersonId against, double by, Sym why)
{
    by *= knob(world, holder, &exchange_settings(world)->grudges);
    grudge_change(world, holder, against, by, (Offence){why});
}
