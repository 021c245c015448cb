/* The words of a move. They are chosen before it is scored, so that an option can show them. */
#include "core/modules/exchange/events/events.h"
#include "core/modules/exchange/grudges/grudges.h"
#include "core/modules/speech/grammar.h"

static void put_deed_words(const World *world, Sym deed, Writer *out)
{
    const Crime *crime = crime_named(world, deed);
    if (crime && crime->label)
        put_noun(out, "the", crime->label->text);
    else
        kind_words(world, "the", deed == exchange_words(world)->lied_to ? "lie" : deed->text, out);
}

/* Writes the subject in words, and returns it as an id or a key. Whoever hears a lie must not be
 * able to tell it by either. */
static Sym put_move_subject(const World *world, const Exchange *exchange, const Remark *said,
                            Writer *out)
{
    const Move *move = said->move;
    Talk talk = {world, said->speaker, said->listener};
    if (move->verb == VERB_TELL || move->verb == VERB_BLAME) {
        Sym key = move->verb == VERB_TELL ? move->key : deed_key(world, move->about, move->deed);
        belief_words(&talk, key, move->value, out);
        return key;
    }
    if (move->deed) {
        put_deed_words(world, move->deed, out);
        return move->deed;
    }
    if (move->about) {
        put_words(out, identity(world, move->about)->name->text);
        return identity(world, move->about)->key;
    }
    if (move->item) {
        put_noun(out, "this", id_words(move->item->text).text);
        return move->item;
    }
    if (said->theme.subject)
        put_theme_subject(&talk, move->answers ? exchange->opener : said->speaker, &said->theme,
                          out);
    else if (said->theme.topic && said->theme.topic->label)
        put_words(out, said->theme.topic->label->text);
    else if (said->kind->opens && exchange->matter && !is_held(exchange, said->speaker))
        phrase_words(&talk, exchange->matter->text, out);
    else if (said->kind->hostile)
        grudge_words(&talk, said->speaker, said->listener, out);
    return said->theme.subject;
}

/* People say whether they have a thing only by hearsay. A liar says it of the truth that they hide.
 */
static const char *telling_verb(const World *world, const Remark *said)
{
    const Belief *belief = belief_find(world, said->speaker, said->move->key);
    return belief && belief->source == SOURCE_TOLD ? "heard" : "tell";
}

enum { LINE_TOPICS = 2 };

/* The line topics to try, the most specific first. */
static void list_line_topics(const World *world, const Remark *said, Sym topics[LINE_TOPICS])
{
    const Move *move = said->move;
    const Topic *topic = said->theme.topic;
    if (move->kind || move->verb == VERB_TOPIC) {
        topics[0] = topic ? topic->lines[said->step] : NULL;
        topics[1] = topic ? NULL : said->kind->lines[said->step];
        return;
    }
    const char *verb = move->rule  ? move->rule->def.id->text
                       : move->key ? telling_verb(world, said)
                                   : verb_words[move->verb];
    topics[0] =
        sym_format(world, "%s.%s", (topic ? topic->def.id : said->kind->def.id)->text, verb);
    topics[1] = sym_format(world, "move.%s", verb);
}

void move_put_in_words(const World *world, const Exchange *exchange, const Remark *said, Move *move)
{
    Writer words = {0};
    move->subject = put_move_subject(world, exchange, said, &words);
    move->subject_words = words.size ? sym(world, writer_text(&words)) : NULL;

    RemarkData data;
    Ctx ctx = remark_ctx(world, said, &data, NULL), choosing = ctx;
    /* A line's conditions could give away what a held speaker cannot know of the listener. */
    if (is_held(exchange, said->speaker))
        choosing.target = NOBODY;
    uint64_t salt = luck_mix((uint64_t)exchange->t, (uint64_t)exchange->n) ^
                    (move->subject ? move->subject->hash : 0);
    Sym topics[LINE_TOPICS];
    list_line_topics(world, said, topics);
    move->line = topics[1] ? topics[1] : topics[0];
    for (size_t i = 0; i < LINE_TOPICS && !move->text; i++) {
        if (!topics[i])
            continue;
        Utterance line = speech_choose(
            &(LineRequest){&choosing, topics[i], true, &exchange->said, salt, .timeless = true});
        if (!line.text)
            continue;
        move->line = topics[i];
        move->line_key = line.key;
        move->text = sym(
            world, speech_fill_by(&ctx, line.text,
                                  move->subject_words ? move->subject_words->text : "what happened",
                                  salt, &words));
    }
    if (!move->text && move->rule)
        move->text = move->rule->label;
    writer_free(&words);
}
