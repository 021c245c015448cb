#include "core/modules/exchange/running/moves.h"
#include "core/modules/exchange/running/aftermath.h"
#include "core/modules/exchange/running/begin.h"
#include "core/modules/exchange/running/claims.h"
#include "core/modules/exchange/running/fights.h"
#include "core/modules/exchange/running/holds.h"
#include "core/modules/exchange/running/options.h"
#include "core/modules/exchange/running/turns.h"
#include "core/modules/exchange/state/pairs.h"

static bool is_plain_talk(const Kind *kind)
{
    return is_conversation(kind) && !kind->hostile && !kind->romantic && !kind->gift &&
           !kind->crime && kind->mends <= 0;
}

/* Where the talk comes back to after a quick kind. NULL if the world has no kind for that. */
static const Kind *resting_kind(const World *world, const Exchange *exchange, PersonId speaker)
{
    if (is_plain_talk(exchange->kind))
        return exchange->kind;
    if (exchange->resting)
        return exchange->resting;
    Stream throwaway = stream_open(exchange->t, 0);
    Ctx ctx = {world, speaker, other_than(exchange, speaker), exchange->place,
               .stream = &throwaway};
    EACH (Def *const, row, exchange_state(world)->kinds->all) {
        const Kind *kind = (const Kind *)*row;
        if (is_plain_talk(kind) && conds_hold(kind->who, &ctx))
            return kind;
    }
    return NULL;
}

const Kind *kind_to_talk_in(const World *world, const Exchange *exchange, PersonId speaker)
{
    const Kind *resting =
        is_conversation(exchange->kind) ? NULL : resting_kind(world, exchange, speaker);
    return resting ? resting : exchange->kind;
}

Remark remark_for(const World *world, const Exchange *exchange, PersonId speaker, const Move *move)
{
    bool to_opener = move->answers && speaker != exchange->opener;
    Remark said = remark_in(exchange, STEP_OPEN, speaker,
                            to_opener ? exchange->opener : member_after(exchange, speaker));
    said.move = move;
    if (move->answers) {
        said.step = step_next(world, exchange);
        said.theme = exchange->theme;
    } else if (move->verb == VERB_LEAVE) {
        said.step = STEP_BYE;
    } else {
        said.kind = move->kind ? move->kind : kind_to_talk_in(world, exchange, speaker);
        said.theme = move->theme;
    }
    return said;
}

/* Keeps the speaking order, but starts it with this member. */
static void put_first(Exchange *exchange, PersonId person)
{
    while (exchange->who.at[0] != person) {
        PersonId first = exchange->who.at[0];
        vec_remove(&exchange->who, 0);
        vec_push(&exchange->who, first);
    }
}

bool turn_talk(World *world, Exchange *exchange, const Kind *to, PersonId by, Stream *stream)
{
    KindChange change = {exchange->number, by, other_than(exchange, by),
                         exchange->kind,   to, exchange->turn ? exchange->outcome : OUTCOME_NONE};
    exchange_settle(world, exchange);
    if (exchange->close || !member_of(exchange, by))
        return false;
    let_joiners_in(exchange);
    put_first(exchange, by);
    exchange->kind = to;
    exchange->kinds.count = exchange->seen.count = 0;
    vec_push(&exchange->kinds, to);
    exchange->starter = by;
    exchange->by = to->hostile || exchange->escalations ? by : NOBODY;
    exchange->matter = to->hostile ? exchange->matter : NULL;
    exchange->landed = OUTCOME_NONE;
    /* An option's odds were worked out with the room as it was. */
    Fixed room = exchange->room;
    exchange_begin_kind(world, exchange, stream);
    exchange->room = room;
    emit(world, &exchange_turned_event, &change);
    break_out(world, exchange);
    return !exchange->close;
}

static void yield(World *world, Exchange *exchange, const Remark *said)
{
    tell_turn(world, exchange, said, &(TurnScore){.outcome = exchange->landed}, true, NULL);
    exchange->left = said->speaker;
    exchange_finish(world, exchange, CLOSE_YIELDED);
}

/* Turns the talk to the remark's kind, unless that is how it stands. False if that ended it. */
static bool make_way_for(World *world, Exchange *exchange, const Remark *said, Stream *stream)
{
    const Move *move = said->move;
    const Kind *resting = resting_kind(world, exchange, said->speaker);
    bool afresh = move->kind && (exchange->turn || exchange->who.at[0] != said->speaker);
    let_joiners_in(exchange);
    if ((said->kind != exchange->kind || afresh) &&
        !(turn_talk(world, exchange, said->kind, said->speaker, stream) &&
          member_of(exchange, said->listener)))
        return false;
    if (move->kind) {
        exchange->item = move->item ? move->item : move->kind->gives;
        bool quick = !is_conversation(move->kind) && !is_fight_kind(world, move->kind);
        exchange->resting = quick && exchange->holding ? resting : NULL;
    }
    return true;
}

/* It is scored before the talk is turned, so that it lands as its option foretold. */
static void make_move(World *world, Exchange *exchange, Remark *said, Move *move, Stream *stream)
{
    ScoreParts parts;
    move_put_in_words(world, exchange, said, move);
    score_parts(world, said, real(exchange->room), stream, &parts);
    if (said->step == STEP_OPEN && !make_way_for(world, exchange, said, stream))
        return;
    if (exchange->fight)
        trade_blows(world, exchange, stream);
    else
        say(world, exchange, said, &parts, stream);
}

void take_turn_with(World *world, Exchange *exchange, PersonId speaker, Move *move)
{
    Stream stream = exchange_stream(world, exchange);
    Remark said = remark_for(world, exchange, speaker, move);
    exchange->awaited = NOBODY;
    exchange->deadline = 0;
    if (move->verb == VERB_LEAVE && is_fight_kind(world, exchange->kind)) {
        said.step = STEP_LEAVE;
        said.move = NULL;
        yield(world, exchange, &said);
    } else if (exchange->fight) {
        trade_blows(world, exchange, &stream);
    } else {
        make_move(world, exchange, &said, move, &stream);
    }
    end_turn(world, exchange, &stream);
}

/* A question about a crime whose doer they do not know, or one of the world's moves. Raising a
 * topic as usual has the weight 1. */
static bool draw_move(World *world, const Exchange *exchange, const Remark *said, Stream *stream,
                      Move *move)
{
    double total = 1;
    bool drawn = false;
    Ctx ctx = {world, said->speaker, said->listener, said->place, .stream = stream};
    EACH (Def *const, crime, rows_of(world, &crime_table)->all) {
        const Belief *belief = strongest_belief(world, said->speaker, (*crime)->id, NOBODY);
        if (belief && !person_find(world, belief_subject(world, belief)) &&
            draw_chance(stream, 1 / ++total)) {
            *move = (Move){VERB_ASK, .deed = (*crime)->id};
            drawn = true;
        }
    }
    EACH (Def *const, row, rows_of(world, &move_table)->all) {
        Move own;
        double weight = weight_of(((const MoveRule *)*row)->weight, &ctx);
        if (weight <= 0 || !rule_offered(exchange, (const MoveRule *)*row, &ctx, &own) ||
            own.blocked)
            continue;
        total += weight;
        if (draw_chance(stream, weight / total)) {
            *move = own;
            drawn = true;
        }
    }
    return drawn;
}

bool choose_move(World *world, const Exchange *exchange, const Remark *said, Move *move)
{
    if (said->step == STEP_REPLY && exchange->question.verb)
        return choose_answer(world, exchange, said->speaker, move);
    if (said->step != STEP_OPEN)
        return false;
    if (!exchange->turn)
        return exchange->kind->opens && choose_opening(world, exchange, said, move);
    Stream aside = stream_open(exchange->luck, 1);
    return draw_chance(&aside, exchange_settings(world)->move_chance) &&
           is_plain_talk(exchange->kind) && draw_move(world, exchange, said, &aside, move);
}

static void rule_made(World *world, Exchange *exchange, const Remark *said, Outcome landed,
                      Stream *stream)
{
    const MoveRule *rule = said->move->rule;
    vec_push(&exchange->made, rule);
    exchange_callbacks(world)->make_promise(world, rule, said->speaker, said->listener);
    const Effects *effects = went_well(landed) ? rule->then : rule->otherwise;
    double repeats = pair_repeats(world, pair_find(world, said->speaker, said->listener));
    Datum worth = {exchange_words(world)->worth, value_number(novelty(repeats))};
    if (effects)
        effects_run(world, effects,
                    &(Ctx){world, said->speaker, said->listener, said->place, .data = &worth,
                           .data_count = 1, .stream = stream},
                    rule->def.id);
}

void move_made(World *world, Exchange *exchange, const Remark *said, Outcome landed, Stream *stream)
{
    Verb verb = said->move->verb;
    ExchangeMember *speaker = member_of(exchange, said->speaker);
    if (speaker->held && (verb == VERB_AGREE || verb == VERB_DISAGREE) &&
        !is_conversation(exchange->kind))
        speaker->stance = verb;
    if (verb == VERB_OWN)
        rule_made(world, exchange, said, landed, stream);
    else
        claim_made(world, exchange, said, landed);
}
