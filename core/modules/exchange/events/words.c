/* The words of a turn. They draw on no stream that a rule uses, so they change nothing. */
#include "core/modules/exchange/events/events.h"
#include <string.h>

/* Tries <topic>.<step>, <kind>.<step> and bree.<step> in turn, for a line that has not been said
 * yet. */
static Utterance choose_line(const Exchange *exchange, const Remark *said, const Ctx *ctx,
                             Sym *line)
{
    const Topic *topic = said->theme.topic;
    Sym topics[] = {topic ? topic->lines[said->step] : NULL, said->kind->lines[said->step],
                    exchange_words(ctx->world)->lines[said->step]};
    Utterance repeat = {0};
    *line = topics[!topic];
    for (size_t i = !topic; i < COUNT_OF(topics); i++) {
        Utterance chosen = speech_choose(
            &(LineRequest){ctx, topics[i], true, &exchange->said, (uint64_t)exchange->n});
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

static void put_subject(const World *world, const Remark *said, Writer *out)
{
    const Theme *theme = &said->theme;
    Talk talk = {world, said->speaker, said->listener};
    TopicSource from = theme->topic->from;
    const Action *action = from == FROM_LIKES || from == FROM_DOING
                               ? def_find(world, &action_table, theme->subject)
                               : NULL;
    const Place *place = from == FROM_PLACE ? def_find(world, &place_table, theme->subject) : NULL;
    if (action)
        action_words(action, out);
    else if (place)
        place_words(place, out);
    else if (from == FROM_BELIEFS)
        belief_words(&talk, theme->subject, theme->value, out);
    else if (from == FROM_GRUDGE)
        grievance_words(
            &talk, theme->subject == exchange_words(world)->grudge ? NULL : theme->subject, out);
    else
        memory_words(&talk, theme->subject, theme->about, out);
}

/* With no subject, the topic's label is used. */
static const char *subject_in_words(World *world, const Remark *said)
{
    const Topic *topic = said->theme.topic;
    if (!said->theme.subject)
        return topic && topic->label ? topic->label->text : NULL;
    Writer *out = &exchange_state(world)->subject;
    writer_clear(out);
    put_subject(world, said, out);
    return writer_text(out);
}

static void find_words(World *world, Exchange *exchange, const Remark *said, Turn *turn)
{
    RemarkData data;
    Ctx ctx = remark_ctx(world, said, &data, NULL);
    Utterance line = choose_line(exchange, said, &ctx, &turn->line);
    bool opens_subject = said->step == STEP_OPEN && said->theme.subject;
    bool names_subject = line.text && strstr(line.text->text, "{subject}");
    const char *subject = opens_subject || names_subject ? subject_in_words(world, said) : NULL;
    turn->about = opens_subject ? subject : NULL;
    turn->key = line.key;
    turn->text = speech_fill(&ctx, line.text, subject, &exchange_state(world)->text);
    if (line.key && !line.again && !syms_have(&exchange->said, line.key))
        vec_push(&exchange->said, line.key);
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
    find_words(world, exchange, said, &turn);
    emit(world, &exchange_turn_event, &turn);
}
