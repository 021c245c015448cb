/* The words of a turn. They draw on no stream that a rule uses, so they change nothing. */
#include "core/modules/exchange/events/events.h"
#include "core/modules/exchange/grudges/grudges.h"
#include "core/modules/exchange/state/pairs.h"
#include "core/modules/speech/grammar.h"
#include <string.h>

/* A goodbye follows the opening only if it takes the place of the answer. */
static Sym opening_followed(const Exchange *exchange, TurnStep step)
{
    bool answered = step == STEP_BYE && exchange->step != STEP_OPEN;
    return step == STEP_OPEN || answered ? NULL : exchange->opening;
}

/* This rises with each turn, and with each exchange of the two who lead it, so they go through a
 * line's variants before they hear one again. */
static uint64_t round_of(const World *world, const Exchange *exchange)
{
    PersonId a = exchange->who.at[0], b = exchange->who.at[1];
    const PairHistory *pair = pair_find(world, a, b);
    uint64_t start = (uint32_t)(identity(world, a)->luck + identity(world, b)->luck);
    return start + (uint64_t)(pair ? pair->n : 0) + (uint64_t)exchange->n;
}

/* Tries <topic>.<step>, <kind>.<step> and bree.<step> in turn, for a line that has not been said
 * yet. */
static Utterance choose_line(const Exchange *exchange, const Remark *said, const Ctx *ctx,
                             Sym *line)
{
    const Topic *topic = said->theme.topic;
    Sym topics[] = {topic ? topic->lines[said->step] : NULL, said->kind->lines[said->step],
                    exchange_words(ctx->world)->lines[said->step]};
    LineRequest request = {ctx,
                           NULL,
                           true,
                           &exchange->said,
                           (uint64_t)exchange->n,
                           opening_followed(exchange, said->step),
                           round_of(ctx->world, exchange)};
    Utterance repeat = {0};
    *line = topics[!topic];
    for (size_t i = !topic; i < COUNT_OF(topics); i++) {
        request.topic = topics[i];
        Utterance chosen = speech_choose(&request);
        bool fresh = chosen.key && !syms_have(&exchange->said, chosen.key);
        if (fresh || (chosen.key && !repeat.key)) {
            *line = topics[i];
            repeat = chosen;
        }
        if (fresh)
            break;
    }
    return repeat;
}

static void put_news(const Talk *talk, PersonId teller, const Theme *theme, Writer *out)
{
    const Belief *belief = belief_find(talk->world, teller, theme->subject);
    Talk telling = *talk;
    telling.quarrel = belief ? numbered_text(talk->world, belief->about) : NULL;
    belief_words(&telling, theme->subject, theme->value, out);
}

static void put_grievance(const Talk *talk, PersonId holder, Sym why, Writer *out)
{
    PersonId other = talk->speaker == holder ? talk->listener : talk->speaker;
    if (!grudge_words(talk, holder, other, out))
        grievance_words(talk, why == exchange_words(talk->world)->grudge ? NULL : why, out);
}

void put_theme_subject(const Talk *talk, PersonId opener, const Theme *theme, Writer *out)
{
    const World *world = talk->world;
    TopicSource from = theme->topic->from;
    const Action *action = from == FROM_LIKES || from == FROM_DOING
                               ? def_find(world, &action_table, theme->subject)
                               : NULL;
    const Place *place = from == FROM_PLACE ? def_find(world, &place_table, theme->subject) : NULL;
    if (action)
        action_words(action, out);
    else if (place)
        place_words(place, out);
    else if (from == FROM_BELIEFS || from == FROM_COMMON)
        put_news(talk, opener, theme, out);
    else if (from == FROM_GRUDGE)
        put_grievance(talk, opener, theme->subject, out);
    else
        memory_words(talk, theme->subject, theme->about, out);
}

/* What an exchange with no topic is over: the grudge that it would mend, or the quarrel's matter.
 */
static void put_matter(World *world, const Exchange *exchange, const Talk *talk, Writer *out)
{
    PersonId leader = exchange->who.at[0], other = exchange->who.at[1];
    if (exchange->kind->mends > 0 && grudge_words(talk, other, leader, out))
        return;
    Sym matter = exchange->matter || !exchange->kind->hostile
                     ? exchange->matter
                     : matter_of_remark(world, exchange, other);
    if (matter)
        phrase_words(talk, matter->text, out);
}

/* For a topic with no subject, its label is used. */
static const char *subject_in_words(World *world, const Exchange *exchange, const Remark *said)
{
    const Topic *topic = said->theme.topic;
    if (topic && !said->theme.subject)
        return topic->label ? topic->label->text : NULL;
    Talk talk = {world, said->speaker, said->listener};
    Writer *out = &exchange_state(world)->subject;
    writer_clear(out);
    if (topic)
        put_theme_subject(&talk, exchange->opener, &said->theme, out);
    else
        put_matter(world, exchange, &talk, out);
    return out->size ? writer_text(out) : NULL;
}

static void find_words(World *world, Exchange *exchange, const Remark *said, Turn *turn)
{
    RemarkData data;
    Ctx ctx = remark_ctx(world, said, &data, NULL);
    Utterance line = choose_line(exchange, said, &ctx, &turn->line);
    bool opens_subject = said->step == STEP_OPEN && said->theme.subject;
    bool names_subject = line.text && speech_names_subject(world, line.text);
    const char *subject =
        opens_subject || names_subject ? subject_in_words(world, exchange, said) : NULL;
    turn->about = opens_subject ? subject : NULL;
    turn->key = line.key;
    if (said->step == STEP_OPEN)
        exchange->opening = line.key;
    turn->text = speech_fill(&ctx, line.text, subject, &exchange_state(world)->text);
    if (line.key && !line.again && !syms_have(&exchange->said, line.key))
        vec_push(&exchange->said, line.key);
}

/* A move that only raises a kind or a topic falls back on the ordinary words. */
static void take_words_of_move(World *world, Exchange *exchange, const Remark *said, Turn *turn)
{
    const Move *move = said->move;
    turn->move = move_name(world, move, true);
    turn->lie = move->lie;
    if (!move->text && (move->verb == VERB_KIND || move->verb == VERB_TOPIC)) {
        find_words(world, exchange, said, turn);
        return;
    }
    turn->subject = move->subject;
    turn->about = move->subject && move->subject_words ? move->subject_words->text : NULL;
    turn->line = move->line;
    turn->key = move->line_key;
    if (said->step == STEP_OPEN)
        exchange->opening = turn->key;
    turn->text = move->text ? move->text->text : NULL;
    if (turn->key && !syms_have(&exchange->said, turn->key))
        vec_push(&exchange->said, turn->key);
}

void tell_turn(World *world, Exchange *exchange, const Remark *said, const TurnScore *turn_score,
               bool last, const Blow *blow)
{
    Turn turn = {
        .exchange = exchange->number,
        .kind = exchange->kind,
        .n = ++exchange->n,
        .who = said->speaker,
        .to = said->listener,
        .step = said->step,
        .topic = said->theme.topic,
        .subject = said->theme.subject,
        .manner = said->manner,
        .turn_score = *turn_score,
        .outcome = exchange->outcome,
        .end = last,
    };
    if (exchange->who.count > 2 || said->step == STEP_STEP_IN)
        turn.among = exchange->who;
    if (blow)
        turn.harm = *blow;
    if (said->move)
        take_words_of_move(world, exchange, said, &turn);
    else
        find_words(world, exchange, said, &turn);
    Talker *speaker = talker(world, said->speaker);
    if (speaker->voice) {
        turn.text = speaker->voice->text;
        turn.key = speaker->voice = NULL;
    }
    emit(world, &exchange_turn_event, &turn);
}
