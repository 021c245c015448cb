/* A conversation is a series of threads. In each, one member opens, the others reply, the opener
 * says more, and one of the others has the last word. Then the next member opens. */
#include "core/modules/exchange/running/turns.h"
#include "core/modules/exchange/grudges/grudges.h"
#include "core/modules/exchange/running/aftermath.h"
#include "core/modules/exchange/running/begin.h"
#include "core/modules/exchange/running/claims.h"
#include "core/modules/exchange/running/fights.h"
#include "core/modules/exchange/running/holds.h"
#include "core/modules/exchange/running/moves.h"
#include "core/modules/exchange/running/quarrels.h"
#include "core/modules/exchange/scoring/topics.h"

Remark remark_in(const Exchange *exchange, TurnStep step, PersonId speaker, PersonId listener)
{
    const ExchangeMember *member = member_of(exchange, speaker);
    return (Remark){
        exchange->kind,          speaker, listener, step, .manner = member ? member->manner : NULL,
        .place = exchange->place};
}

static bool is_due_to_reply(const Exchange *exchange, const ExchangeMember *member)
{
    return member->owes_reply && !member->waiting && member->person != exchange->opener;
}

static bool awaits_a_reply(const Exchange *exchange)
{
    EACH (const ExchangeMember, member, exchange->members)
        if (is_due_to_reply(exchange, member))
            return true;
    return false;
}

/* Only while the thread awaits a reply. */
static PersonId next_to_reply(const Exchange *exchange)
{
    PersonId person = member_after(exchange, exchange->opener);
    while (!is_due_to_reply(exchange, member_of(exchange, person)))
        person = member_after(exchange, person);
    return person;
}

/* The step that the present thread calls for, or none if it has been talked through. */
static TurnStep step_due(const Exchange *exchange)
{
    int32_t steps = exchange->theme.topic ? exchange->theme.topic->steps : 4;
    if (exchange->step == STEP_OPEN || exchange->step == STEP_REPLY)
        return awaits_a_reply(exchange) ? STEP_REPLY : steps >= 3 ? STEP_MORE : STEP_NONE;
    return exchange->step == STEP_MORE && steps >= 4 ? STEP_BACK : STEP_NONE;
}

void let_joiners_in(Exchange *exchange)
{
    EACH (ExchangeMember, member, exchange->members)
        member->waiting = false;
}

/* In a group the opener follows up with any of the others, who then has the last word. */
static PersonId someone_to_follow_up_with(const Exchange *exchange, Stream *stream)
{
    PersonId other = member_after(exchange, exchange->opener);
    for (uint32_t skips = draw_index(stream, exchange->who.count - 1); skips; skips--) {
        other = member_after(exchange, other);
        other = other == exchange->opener ? member_after(exchange, other) : other;
    }
    return other;
}

static Remark carry_on(const Exchange *exchange, TurnStep step, Stream *stream)
{
    PersonId opener = exchange->opener;
    Remark said =
        step == STEP_MORE
            ? remark_in(exchange, step, opener, someone_to_follow_up_with(exchange, stream))
            : remark_in(exchange, step,
                        step == STEP_REPLY ? next_to_reply(exchange) : exchange->listener, opener);
    said.theme = exchange->theme;
    return said;
}

static bool has_topics(const World *world, const Exchange *exchange)
{
    return topics_for(world, exchange->kind)->count > 0;
}

TurnStep step_next(const World *world, const Exchange *exchange)
{
    TurnStep step = step_due(exchange);
    if (step)
        return step;
    return exchange->step != STEP_BACK || exchange->theme.topic || has_topics(world, exchange) ||
                   (exchange->holding && is_conversation(exchange->kind))
               ? STEP_OPEN
               : STEP_MORE;
}

static PersonId next_to_open(const Exchange *exchange)
{
    return exchange->turn ? member_after(exchange, exchange->opener) : exchange->who.at[0];
}

PersonId speaker_next(const World *world, const Exchange *exchange)
{
    TurnStep step = step_next(world, exchange);
    return step == STEP_OPEN    ? next_to_open(exchange)
           : step == STEP_REPLY ? next_to_reply(exchange)
           : step == STEP_MORE  ? exchange->opener
                                : exchange->listener;
}

/* With a held member it is patience that ends a conversation, and a question is answered first. */
static bool is_time_to_go(const Exchange *exchange, TurnStep step)
{
    return exchange->holding ? step != STEP_REPLY && is_conversation(exchange->kind) &&
                                   is_out_of_patience(exchange)
                             : exchange->turn >= exchange->turns;
}

/* The first turn needs no topic. After it, an opener who has no topic left says goodbye. */
static Remark open_thread(World *world, Exchange *exchange, Stream *stream)
{
    PersonId opener = next_to_open(exchange);
    Remark said = remark_in(exchange, STEP_OPEN, opener, member_after(exchange, opener));
    if (!exchange->turn && exchange->theme.topic)
        said.theme = exchange->theme;
    else if (is_time_to_go(exchange, STEP_OPEN) || (!theme_draw(world, exchange, &said, stream) &&
                                                    exchange->turn && has_topics(world, exchange)))
        said.step = STEP_BYE;
    return said;
}

static Remark next_words(World *world, Exchange *exchange, Stream *stream)
{
    TurnStep step = step_due(exchange);
    if (!step) {
        let_joiners_in(exchange);
        step = step_next(world, exchange);
    }
    if (step == STEP_OPEN)
        return open_thread(world, exchange, stream);
    Remark said = carry_on(exchange, step, stream);
    if (is_time_to_go(exchange, step))
        said = remark_in(exchange, STEP_BYE, said.speaker, said.listener);
    return said;
}

static void note_step(Exchange *exchange, const Remark *said)
{
    exchange->theme = said->theme;
    if (said->step == STEP_BYE)
        return;
    exchange->step = said->step;
    exchange->listener = said->listener;
    if (said->step == STEP_OPEN)
        exchange->opener = said->speaker;
    EACH (ExchangeMember, member, exchange->members)
        member->owes_reply =
            member->person != said->speaker && (member->owes_reply || said->step == STEP_OPEN);
}

/* A running score starts at its first turn's, and each later one moves it `sway` of the way. */
static Fixed swayed(const World *world, bool started, Fixed running, Fixed score)
{
    return started ? fixed(real(running) + exchange_settings(world)->sway * real(score - running))
                   : score;
}

static void count_turn(Exchange *exchange)
{
    exchange->turn++;
    EACH (ExchangeMember, member, exchange->members)
        member->had += !member->waiting;
}

/* Adds luck to the parts, and updates the running scores. */
static TurnScore land_turn(World *world, Exchange *exchange, const Remark *said,
                           const ScoreParts *parts, Stream *stream)
{
    TurnScore turn_score = {*parts};
    double first = draw_unit(stream);
    double second = draw_unit(stream);
    turn_score.luck = fixed((first + second - 1) * exchange_settings(world)->spread);
    Fixed score = fixed_add(score_total(&turn_score.parts), turn_score.luck);
    turn_score.outcome = outcome_of(world, score);

    ExchangeMember *listener = member_of(exchange, said->listener);
    listener->score = swayed(world, listener->heard, listener->score, score);
    listener->heard = turn_score.outcome;
    if (!went_well(turn_score.outcome))
        listener->stung_by = said->speaker;
    if (turn_score.outcome > exchange->worst.landed && !went_well(turn_score.outcome))
        exchange->worst = (WorstTurn){said->speaker, said->listener, turn_score.outcome};
    if (turn_score.outcome >= OUTCOME_SOUR && !exchange->matter)
        world->because.about = exchange->matter = matter_of_remark(world, exchange, said->listener);
    exchange->score = swayed(world, exchange->landed, exchange->score, score);
    exchange->outcome = outcome_of(world, exchange->score);
    exchange->landed = turn_score.outcome;
    if (said->step != STEP_BYE)
        count_turn(exchange);
    return turn_score;
}

TurnScore score_turn(World *world, Exchange *exchange, const Remark *said, Stream *stream)
{
    ScoreParts parts;
    score_parts(world, said, real(exchange->room), stream, &parts);
    return land_turn(world, exchange, said, &parts, stream);
}

bool is_talked_out(const Exchange *exchange)
{
    return exchange->turn >= exchange->turns && !exchange->farewell && !exchange->reaction.step &&
           !exchange->resting;
}

/* Once a move has been answered, a held member who made it has the floor again. */
static void close_question(Exchange *exchange)
{
    exchange->question = (Question){0};
    if (!is_conversation(exchange->kind))
        return;
    exchange->step = STEP_BACK;
    PersonId asker = exchange->opener;
    if (is_held(exchange, asker))
        while (member_after(exchange, exchange->opener) != asker)
            exchange->opener = member_after(exchange, exchange->opener);
}

static void note_question(Exchange *exchange, const Remark *said)
{
    const Move *move = said->move;
    if (said->step == STEP_OPEN) {
        bool plain =
            !move || move->verb == VERB_KIND || move->verb == VERB_TOPIC || move->verb == VERB_GIVE;
        exchange->question =
            plain ? (Question){0} : (Question){move->verb, said->listener, move->about, move->deed};
        /* A question or an accusation is answered only by the one to whom it is put. */
        if (is_questioned(exchange, said->listener))
            EACH (ExchangeMember, member, exchange->members)
                member->owes_reply = member->person == said->listener;
    } else if (exchange->question.verb && said->step == STEP_REPLY && !awaits_a_reply(exchange)) {
        close_question(exchange);
    }
}

void say(World *world, Exchange *exchange, const Remark *said, const ScoreParts *parts,
         Stream *stream)
{
    note_step(exchange, said);
    if (said->move || exchange->question.verb)
        note_question(exchange, said);
    TurnScore turn_score = land_turn(world, exchange, said, parts, stream);
    bool bye = said->step == STEP_BYE, held = exchange->holding && is_held(exchange, said->speaker);
    if (held)
        try_patience(exchange, turn_score.outcome);
    bool escalates = !bye && react(world, exchange, said, &turn_score, stream);
    bool slips_away = bye && held && exchange->kind->stays && exchange->who.count > 2;
    tell_turn(world, exchange, said, &turn_score,
              bye ? !slips_away : !escalates && is_talked_out(exchange), NULL);

    if (said->move)
        move_made(world, exchange, said, turn_score.outcome, stream);
    if (said->theme.topic && said->step == STEP_OPEN)
        theme_opened(world, exchange, said, turn_score.outcome);
    if (said->theme.topic && !step_due(exchange))
        theme_talked_through(world, exchange, said, stream);
    if (exchange->close)
        return;
    if (slips_away)
        exchange_leave(world, exchange, said->speaker, CLOSE_DONE);
    else if (bye)
        exchange_finish(world, exchange, CLOSE_DONE);
    else if (escalates)
        escalate(world, exchange, said->listener, said->speaker, stream);
}

static void speak(World *world, Exchange *exchange, Stream *stream)
{
    Remark said = next_words(world, exchange, stream);
    /* Someone with nothing more to raise leaves the talking to a held member. */
    if (said.step == STEP_BYE && exchange->holding && !is_out_of_patience(exchange)) {
        await_move(world, exchange, first_member(exchange, true));
        return;
    }
    Move move;
    if (choose_move(world, exchange, &said, &move)) {
        said.move = &move;
        said.theme = (Theme){0};
        move_put_in_words(world, exchange, &said, &move);
    }
    ScoreParts parts;
    score_parts(world, &said, real(exchange->room), stream, &parts);
    say(world, exchange, &said, &parts, stream);
}

void end_turn(World *world, Exchange *exchange, Stream *stream)
{
    if (!exchange->close && exchange->resting && exchange->turn >= exchange->turns &&
        !exchange->reaction.step && !exchange->awaited)
        turn_talk(world, exchange, exchange->resting, exchange->who.at[0], stream);
    if (exchange->close || exchange->awaited)
        return;
    if (is_talked_out(exchange)) {
        exchange_finish(world, exchange, CLOSE_DONE);
        return;
    }
    Fixed due = minutes_on(world, draw_range(stream, turn_gap(world, exchange->kind)));
    world_schedule(world, due, &turn_timer, NOBODY, exchange->number);
}

/* If the next turn is a held member's, it waits for them, or the others have had enough. Each round
 * of a fight waits, for two held fighters in turn. */
static bool stops_for_held(World *world, Exchange *exchange)
{
    if (exchange->reaction.step || is_talked_out(exchange))
        return false;
    if (step_next(world, exchange) == STEP_OPEN)
        let_joiners_in(exchange);
    PersonId next =
        exchange->fight ? exchange->who.at[exchange->turn % 2] : speaker_next(world, exchange);
    if (exchange->fight && !is_held(exchange, next))
        next = other_than(exchange, next);
    if (!is_held(exchange, next))
        return false;
    PersonId other = first_member(exchange, false);
    if (!is_conversation(exchange->kind) || exchange->fight || !is_out_of_patience(exchange))
        await_move(world, exchange, next);
    else if (other)
        take_turn_with(world, exchange, other, &(Move){VERB_LEAVE});
    else
        exchange_finish(world, exchange, CLOSE_DONE);
    return true;
}

void take_turn(World *world, Exchange *exchange)
{
    if (exchange->holding && (exchange->awaited || stops_for_held(world, exchange)))
        return;
    Stream stream = exchange_stream(world, exchange);
    if (exchange->reaction.step)
        play_reaction(world, exchange);
    else if (exchange->fight)
        trade_blows(world, exchange, &stream);
    else if (!is_talked_out(exchange))
        speak(world, exchange, &stream);
    end_turn(world, exchange, &stream);
}

/* The member who is apart from the most others. A tie goes to the later in speaking
 * order. */
static PersonId odd_one_out(const World *world, const Exchange *exchange)
{
    uint32_t count = exchange->who.count, failures[MEMBER_LIMIT] = {0}, worst = 0;
    const PersonId *who = exchange->who.at;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            bool fails = !are_together(world, who[i], who[j]);
            failures[i] += fails;
            failures[j] += fails;
        }
    }
    for (uint32_t i = 0; i < count; i++)
        worst = failures[i] >= failures[worst] ? i : worst;
    return failures[worst] ? who[worst] : NOBODY;
}

/* Whether its members stay in it by being together, wherever they are. */
static bool is_unbound_by_place(const World *world, const Exchange *exchange)
{
    EACH (const PersonId, person, exchange->who)
        if (in_game_space(world, *person))
            return true;
    return exchange_declarations(world)->together;
}

static bool has_left(const World *world, const Exchange *exchange, PersonId person, bool unbound)
{
    if (is_unavailable(world, person))
        return true;
    const Place *root = exchange->place ? exchange->place->root : NULL;
    return !unbound && (person_is_walking(world, person) || person_root(world, person) != root);
}

static PersonId who_has_left(const World *world, const Exchange *exchange)
{
    bool unbound = is_unbound_by_place(world, exchange);
    EACH (const PersonId, person, exchange->who)
        if (has_left(world, exchange, *person, unbound))
            return *person;
    return unbound ? odd_one_out(world, exchange) : NOBODY;
}

void part_on_change(World *world, void *call)
{
    PersonId person = ((const ChangeCall *)call)->person;
    Exchange *exchange = person_lives(world, person) ? exchange_with(world, person) : NULL;
    if (exchange && has_left(world, exchange, person, is_unbound_by_place(world, exchange)))
        exchange_leave(world, exchange, person, CLOSE_PARTED);
}

static void part_leavers(World *world, Exchange *exchange)
{
    for (PersonId left; !exchange->close && (left = who_has_left(world, exchange));)
        exchange_leave(world, exchange, left, CLOSE_PARTED);
}

void part_on_drawing_apart(World *world, void *call)
{
    PersonId person = *(const PersonId *)call;
    Exchange *exchange = person_lives(world, person) ? exchange_with(world, person) : NULL;
    if (exchange)
        part_leavers(world, exchange);
}

/* A `define` or a `tune` may have changed what is romantic, or who is of age. */
static bool may_go_on(World *world, const Exchange *exchange)
{
    bool romantic =
        exchange->kind->romantic || (exchange->theme.topic && exchange->theme.topic->romantic);
    return (!romantic || all_may_be_couples(world, exchange->who.at, exchange->who.count)) &&
           chain_step(world, exchange->kind->def.id);
}

bool goes_on(World *world, Exchange *exchange)
{
    part_leavers(world, exchange);
    if (!exchange->close && !may_go_on(world, exchange))
        exchange_finish(world, exchange, CLOSE_INTERRUPTED);
    return !exchange->close;
}

static void run_turn(World *world, PersonId nobody, int64_t number, int64_t seq)
{
    (void)nobody, (void)seq;
    exchanges_recycle(world);
    Exchange *exchange = exchange_underway(world, number);
    if (!exchange)
        return;
    EACH (const PersonId, person, exchange->who)
        person_prefetch(world, *person);
    OuterCause was = exchange_cause_enter(world, exchange);
    if (goes_on(world, exchange))
        take_turn(world, exchange);
    exchange_cause_leave(world, was);
}

static void prefetch_for_turn(const World *world, PersonId nobody, int64_t number)
{
    (void)nobody;
    prefetch_bytes(exchange_underway(world, number), 0, sizeof(Exchange));
}

const Timer turn_timer = {"bree:turn", run_turn, .who_optional = true,
                          .prefetch = prefetch_for_turn};
