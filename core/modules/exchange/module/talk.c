#include "core/modules/exchange/module/talk.h"
#include "core/modules/exchange/running/fights.h"
#include "core/modules/exchange/running/moves.h"
#include "core/modules/exchange/running/options.h"
#include "core/modules/exchange/running/turns.h"
#include "core/modules/exchange/state/pairs.h"
#include "core/modules/speech/grammar.h"

enum { TEXT_LIMIT = 1000 }; /* In characters. */

typedef struct {
    PersonId who;
    int32_t most;
    Sym option, text;
} TalkArgs;

#define WHO(doc_) FIELD("who", TalkArgs, who, KIND_PERSON), .flags = REQUIRED, .doc = doc_

static const Field options_fields[] = {
    {WHO("Whose options.")},
    {FIELD("most", TalkArgs, most, KIND_INT), .initial = "8", .min = 1, .max = 1000,
     .doc = "The most to list of each sort of `ask`, `tell`, `lie` and `give`. `bree.move` takes "
            "the others too."},
};
const Type options_type = {TYPE_NAMED("OptionsArgs", TalkArgs, options_fields)};

static const Field move_fields[] = {
    {WHO("Whose turn it is.")},
    {FIELD("option", TalkArgs, option, KIND_TEXT), .flags = REQUIRED,
     .doc = "An `option` from `bree.options`."},
    {FIELD("text", TalkArgs, text, KIND_TEXT),
     .doc = "Their own words for it, of at most 1,000 characters. They change nothing else."},
};
const Type move_args_type = {TYPE_NAMED("MoveArgs", TalkArgs, move_fields)};

static const Field voice_fields[] = {
    {WHO("The speaker.")},
    {FIELD("text", TalkArgs, text, KIND_TEXT),
     .doc = "The words, of at most 1,000 characters. Without this, any that are waiting are "
            "dropped."},
};
const Type voice_type = {TYPE_NAMED("VoiceArgs", TalkArgs, voice_fields)};

typedef struct {
    Fixed of[OUTCOME_COUNT];
} Odds;

typedef enum { HINT_WELCOME, HINT_SAFE, HINT_RISKY, HINT_OFFENSIVE } Hint;
static const char *const hint_words[] = {"likely to please", "safe enough", "risky",
                                         "likely to offend", NULL};

typedef struct {
    const char *option, *text, *blocked;
    Sym move, subject, about;
    const Kind *kind;
    const Topic *topic;
    Hint hint;
    Odds odds;
    ScoreParts parts;
    bool scored;
} TalkOption;

#define ODDS(name, outcome)                                                                        \
    FIELD(name, Odds, of[outcome], KIND_FIXED), .doc = "The chance that it lands so."
static const Field odds_fields[] = {
    {ODDS("warm", OUTCOME_WARM)},       {ODDS("good", OUTCOME_GOOD)}, {ODDS("fine", OUTCOME_FINE)},
    {ODDS("awkward", OUTCOME_AWKWARD)}, {ODDS("sour", OUTCOME_SOUR)}, {ODDS("row", OUTCOME_ROW)},
};
static const Type odds_type = {TYPE(Odds, odds_fields)};

static const Field option_fields[] = {
    {FIELD("option", TalkOption, option, WORDS), .doc = "Its id, for `bree.move`."},
    {FIELD("move", TalkOption, move, KIND_TEXT),
     .doc =
         "kind, topic, ask, tell, lie, give, promise, reply, leave, or the id of a world's move."},
    {FIELD("kind", TalkOption, kind, EXCHANGE_KIND), .flags = SPARSE,
     .doc = "The kind that it turns the talk to."},
    {FIELD("topic", TalkOption, topic, TOPIC), .flags = SPARSE, .doc = "The topic that it raises."},
    {FIELD("subject", TalkOption, subject, KIND_TEXT), .flags = SPARSE,
     .doc = "What it is about: a person, a deed, an item, a belief's key or a topic's subject."},
    {FIELD("about", TalkOption, about, KIND_TEXT), .flags = SPARSE, .doc = "The same, in words."},
    {FIELD("text", TalkOption, text, WORDS),
     .doc = "What they would say; a label if no line fits."},
    {FIELD("hint", TalkOption, hint, KIND_ENUM), .words = hint_words,
     .doc = "How they would guess it to land."},
    {FIELD("blocked", TalkOption, blocked, WORDS), .flags = SPARSE,
     .doc = "What is lacking, if it cannot be taken."},
    {FIELD("odds", TalkOption, odds, KIND_STRUCT), .type = &odds_type, GIVEN(TalkOption, scored),
     .flags = SPARSE | SECRET, .doc = "The chance of each outcome. A blow has none."},
    {FIELD("parts", TalkOption, parts, SCORE_PARTS), GIVEN(TalkOption, scored),
     .flags = SPARSE | SECRET, .doc = "The parts of its score."},
};
const Type option_type = {TYPE(TalkOption, option_fields)};

/* Luck is (two draws - 1) × spread, so its density is a triangle. */
static double chance_of_reaching(double threshold, double score, double spread)
{
    if (spread <= 0)
        return score >= threshold;
    double x = clamp((threshold - score) / spread, -1, 1);
    return x > 0 ? (1 - x) * (1 - x) / 2 : 1 - (1 + x) * (1 + x) / 2;
}

static Odds odds_of_score(const World *world, Fixed score)
{
    const ExchangeSettings *settings = exchange_settings(world);
    Odds odds = {0};
    Fixed better = 0;
    for (Outcome outcome = OUTCOME_WARM; outcome < OUTCOME_ROW; outcome++) {
        Fixed reached = fixed(chance_of_reaching(settings->scale[outcome - OUTCOME_WARM],
                                                 real(score), settings->spread));
        odds.of[outcome] = reached > better ? reached - better : 0;
        better += odds.of[outcome];
    }
    odds.of[OUTCOME_ROW] = FX_ONE - better;
    return odds;
}

/* The speaker's guess at the score: the kind's base, the move's, their own regard in place of the
 * listener's, and how the listener took their last words. A lie is never better than risky. */
static Hint hint_for(const World *world, const Exchange *exchange, const Remark *said)
{
    static const double last_words[OUTCOME_COUNT] = {0, 1, 0.5, 0, -0.75, -1.5, -2};
    double guess =
        said->kind->base + verb_fit(world, said->move->verb) +
        exchange_settings(world)->regard_weight * regard_of(world, said->speaker, said->listener) +
        last_words[member_of(exchange, said->listener)->heard];
    Outcome outcome = outcome_of(world, fixed(guess));
    return outcome >= OUTCOME_SOUR                         ? HINT_OFFENSIVE
           : outcome == OUTCOME_AWKWARD || said->move->lie ? HINT_RISKY
           : outcome == OUTCOME_FINE                       ? HINT_SAFE
                                                           : HINT_WELCOME;
}

static const char *label_for(const Remark *said, Writer *out)
{
    const Move *move = said->move;
    const Def *row = move->rule                 ? &move->rule->def
                     : move->verb == VERB_TOPIC ? &move->theme.topic->def
                     : move->kind               ? &move->kind->def
                                                : NULL;
    writer_clear(out);
    put_words(out, move->kind && move->kind->label
                       ? move->kind->label->text
                       : id_words(row ? row->id->text : verb_words[move->verb]).text);
    if (move->subject_words && !move->answers)
        put_format(out, ": %s", move->subject_words->text);
    capitalize(out, 0);
    return writer_text(out);
}

static void put_option(const World *world, const Exchange *exchange, Move *move, Writer *out)
{
    Remark said = remark_for(world, exchange, exchange->awaited, move);
    move_put_in_words(world, exchange, &said, move);
    Writer id = {0}, label = {0};
    put_option_id(world, move, &id);
    bool echoes = move->answers && !move->deed && !move->key;
    TalkOption option = {.option = writer_text(&id),
                         .text = move->text ? move->text->text : label_for(&said, &label),
                         .blocked = move->blocked,
                         .move = move_name(world, move, false),
                         .subject = echoes ? NULL : move->subject,
                         .about = echoes ? NULL : move->subject_words,
                         .kind = move->kind,
                         .topic = move->theme.topic,
                         .hint = hint_for(world, exchange, &said)};
    option.scored = !world->asker && !fought_by_numbers(world, said.kind->def.id);
    if (option.scored) {
        score_parts(world, &said, real(exchange->room), NULL, &option.parts);
        option.odds = odds_of_score(world, score_total(&option.parts));
    }
    put_struct(out, &option_type, &option);
    world_spend(world, 4);
    writer_free(&id);
    writer_free(&label);
}

static bool comes_in_numbers(Verb verb)
{
    return verb == VERB_ASK || verb == VERB_ASK_AFTER || verb == VERB_TELL || verb == VERB_BLAME ||
           verb == VERB_GIVE;
}

void look_options(const World *world, const void *args, Writer *result)
{
    const TalkArgs *talk = args;
    const Exchange *exchange = exchange_with(world, talk->who);
    put_array(result);
    if (exchange && exchange->awaited == talk->who) {
        Moves moves = options_of(world, exchange);
        int32_t listed[VERB_COUNT] = {0};
        EACH (Move, move, moves)
            if (!comes_in_numbers(move->verb) || listed[move->verb]++ < talk->most)
                put_option(world, exchange, move, result);
        vec_free(&moves);
    }
    put_array_end(result);
}

bool check_voice(const World *world, const void *args, Errors *errors)
{
    (void)world;
    Sym text = ((const TalkArgs *)args)->text;
    size_t characters = 0;
    for (size_t i = 0; text && i < text->size; i++)
        characters += ((unsigned char)text->text[i] & 0xc0) != 0x80;
    return !text || (characters && characters <= TEXT_LIMIT) ||
           refuse(errors, PATH_KEY(NULL, "text"), "must have from 1 to %d characters", TEXT_LIMIT);
}

void apply_voice(World *world, void *args, Writer *result)
{
    (void)result;
    const TalkArgs *talk = args;
    talker(world, talk->who)->voice = talk->text;
}

bool check_move(const World *world, const void *args, Errors *errors)
{
    const TalkArgs *talk = args;
    const Exchange *exchange = exchange_with(world, talk->who);
    const char *id = identity(world, talk->who)->key->text;
    if (!exchange || exchange->awaited != talk->who)
        return refuse(errors, PATH_KEY(NULL, "who"),
                      !exchange                      ? "\"%s\" is in no exchange"
                      : is_held(exchange, talk->who) ? "it is not the turn of \"%s\""
                                                     : "\"%s\" is not held in their exchange",
                      id);
    Move move;
    if (!option_find(world, exchange, talk->option, &move))
        return refuse(errors, PATH_KEY(NULL, "option"),
                      "is not among their options now: see `bree.options`");
    if (move.blocked)
        return refuse(errors, PATH_KEY(NULL, "option"), "is blocked: %s", move.blocked);
    return check_voice(world, args, errors);
}

void apply_move(World *world, void *args, Writer *result)
{
    const TalkArgs *talk = args;
    Exchange *exchange = exchange_with(world, talk->who);
    OuterCause was = exchange_cause_enter(world, exchange);
    Move move;
    /* One that was forced has its first turn wherever they are. */
    if ((!exchange->n || goes_on(world, exchange)) && exchange->awaited == talk->who &&
        option_find(world, exchange, talk->option, &move)) {
        if (talk->text)
            talker(world, talk->who)->voice = talk->text;
        take_turn_with(world, exchange, talk->who, &move);
    }
    exchange_cause_leave(world, was);
    put_exchange_view(exchange->close ? NULL : exchange, result);
}
