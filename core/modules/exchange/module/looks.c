#include "core/modules/exchange/module/looks.h"
#include "core/modules/exchange/module/module.h"
#include "core/modules/exchange/scoring/nature.h"
#include "core/modules/exchange/scoring/topics.h"

void put_exchange_view(const Exchange *exchange, Writer *out)
{
    if (exchange)
        put_struct(out, &exchange_view_type, exchange);
    else
        put_null(out);
}

bool check_two(PersonId first, PersonId second, const char *key, const char *first_key,
               Errors *errors)
{
    return first != second ||
           refuse(errors, PATH_KEY(NULL, key), "must be someone other than \"%s\"", first_key);
}

Exchange *exchange_named(const World *world, Sym id)
{
    PersonId person = person_find(world, id);
    return person_lives(world, person) ? exchange_with(world, person)
                                       : exchange_underway(world, exchange_number(id->text));
}

bool check_exchange_name(const World *world, Sym id, ErrorKind kind, const Path *at, Errors *errors)
{
    int64_t number = exchange_number(id->text);
    PersonId person = person_find(world, id);
    if (number)
        return number <= exchange_state(world)->ids ||
               refuse_as(errors, kind, at, "there has been no exchange \"%s\"", id->text);
    if (person)
        return person_lives(world, person) ||
               refuse_as(errors, kind, at, "\"%s\" is gone for good", id->text);
    Nearest nearest = {.to = id->text};
    EACH (const PersonId, living, world->living)
        nearest_offer(&nearest, identity(world, *living)->key->text);
    return refuse_unknown(errors, kind, at, "exchange or person", &nearest);
}

typedef struct {
    Sym id;
} ExchangeName;

static const Field exchange_name_fields[] = {
    {FIELD("id", ExchangeName, id, KIND_TEXT), .flags = REQUIRED,
     .doc = "An exchange's id, or a member's."},
};
const Type exchange_name_type = {TYPE(ExchangeName, exchange_name_fields)};

bool check_exchange_id(const World *world, const void *args, Errors *errors)
{
    return check_exchange_name(world, *(const Sym *)args, ERROR_INVALID, PATH_KEY(NULL, "id"),
                               errors);
}

void look_exchange(const World *world, const void *args, Writer *result)
{
    put_exchange_view(exchange_named(world, *(const Sym *)args), result);
}

void look_exchanges(const World *world, const void *args, Writer *result)
{
    (void)args;
    put_array(result);
    for (const Exchange *one = exchange_state(world)->underway.first; one; one = one->later)
        put_exchange_view(one, result);
    put_array_end(result);
}

typedef struct {
    PersonId a, b;
} TwoPeople;

static const Field history_fields[] = {
    {FIELD("a", TwoPeople, a, KIND_PERSON), .flags = GONE_TOO,
     .doc = "Only those that they were in."},
    {FIELD("b", TwoPeople, b, KIND_PERSON), .flags = GONE_TOO, .doc = "And they too."},
};
const Type history_type = {"HistoryArgs", sizeof(TwoPeople), COUNT_OF(history_fields),
                           history_fields};

void look_history(const World *world, const void *args, Writer *result)
{
    const TwoPeople *two = args;
    put_array(result);
    EACH (Exchange *const, finished, exchange_state(world)->recent)
        if ((!two->a || member_of(*finished, two->a)) && (!two->b || member_of(*finished, two->b)))
            put_struct(result, &finished_type, *finished);
    put_array_end(result);
}

/* clang-format off */
#define SPEAKING_FIELDS                                                                            \
    {FIELD("speaker", Remark, speaker, KIND_PERSON), .flags = REQUIRED, .doc = "Who speaks."},     \
    {FIELD("listener", Remark, listener, KIND_PERSON), .flags = REQUIRED, .doc = "Who hears it."}
/* clang-format on */

static const Field weigh_fields[] = {
    {FIELD("kind", Remark, kind, EXCHANGE_KIND), .flags = REQUIRED, .doc = "The kind of exchange."},
    SPEAKING_FIELDS,
    {FIELD("topic", Remark, theme.topic, TOPIC), .doc = "The topic."},
    {FIELD("subject", Remark, theme.subject, KIND_TEXT),
     .doc = "Its subject, if not what it would be now."},
    {FIELD("manner", Remark, manner, MANNER), .doc = "The speaker's manner, if not their own."},
    {FIELD("place", Remark, place, PLACE), .doc = "Where, if not where the speaker is."},
    {FIELD("step", Remark, step, STEP), .doc = "The step, if not `open`."},
};
const Type weigh_type = {"WeighArgs", sizeof(Remark), COUNT_OF(weigh_fields), weigh_fields};

typedef struct {
    Fixed score;
    Outcome outcome;
    ScoreParts parts;
} ScorePreview;

static const Field weighed_fields[] = {
    {FIELD("score", ScorePreview, score, KIND_FIXED), .doc = "The sum of the parts."},
    {FIELD("outcome", ScorePreview, outcome, OUTCOME), .doc = "Where it falls."},
    {FIELD("parts", ScorePreview, parts, SCORE_PARTS),
     .doc = "In the formula's order, but for those that are 0."},
};
const Type weighed_type = {TYPE_NAMED("Weighed", ScorePreview, weighed_fields)};

bool check_weigh(const World *world, const void *args, Errors *errors)
{
    (void)world;
    const Remark *said = args;
    return check_two(said->speaker, said->listener, "listener", "speaker", errors);
}

void look_weigh(const World *world, const void *args, Writer *result)
{
    Remark said = *(const Remark *)args;
    said.step = said.step ? said.step : STEP_OPEN;
    said.manner = said.manner ? said.manner : manner_of(world, said.speaker);
    said.place = said.place ? said.place : person_place(world, said.speaker);
    if (said.theme.topic && !said.theme.subject)
        theme_find(world, said.speaker, said.listener, &said.theme);
    ScorePreview weighed;
    score_parts(world, &said, real(room_felt(world, said.place)), NULL, &weighed.parts);
    weighed.score = score_total(&weighed.parts);
    weighed.outcome = outcome_of(world, weighed.score);
    put_struct(result, &weighed_type, &weighed);
}

static const Field subject_fields[] = {
    {FIELD("topic", Remark, theme.topic, TOPIC), .flags = REQUIRED, .doc = "The topic."},
    SPEAKING_FIELDS,
};
const Type subject_type = {"SubjectArgs", sizeof(Remark), COUNT_OF(subject_fields), subject_fields};

void look_subject(const World *world, const void *args, Writer *result)
{
    Remark said = *(const Remark *)args;
    said.step = STEP_OPEN;
    said.place = person_place(world, said.speaker);
    if (theme_can_be_raised(world, &said, NULL))
        put_value(result, said.theme.subject ? value_text(said.theme.subject) : value_bool(true));
    else
        put_null(result);
}

static const Field score_fields[] = {
    {FIELD("score", ScorePreview, score, KIND_FIXED), .flags = REQUIRED, .doc = "A score."},
};
const Type score_type = {"ScoreArgs", sizeof(ScorePreview), COUNT_OF(score_fields), score_fields};

void look_outcome(const World *world, const void *args, Writer *result)
{
    put_text(result, outcome_words[outcome_of(world, ((const ScorePreview *)args)->score)]);
}

static const Field two_fields[] = {
    {FIELD("a", TwoPeople, a, KIND_PERSON), .flags = REQUIRED, .doc = "From whose side."},
    {FIELD("b", TwoPeople, b, KIND_PERSON), .flags = REQUIRED, .doc = "The other."},
};
const Type two_type = {TYPE(TwoPeople, two_fields)};
const Type holder_type = {"HolderArgs", sizeof(TwoPeople), 1, two_fields};

void look_grudge(const World *world, const void *args, Writer *result)
{
    const TwoPeople *two = args;
    put_real(result, grudge_of(world, two->a, two->b));
}

void look_grudges(const World *world, const void *args, Writer *result)
{
    put_grudges(world, ((const TwoPeople *)args)->a, result);
}

void look_feud_between(const World *world, const void *args, Writer *result)
{
    const TwoPeople *two = args;
    put_real(result, feud_between(world, two->a, two->b));
}

void look_feuds(const World *world, const void *args, Writer *result)
{
    (void)args;
    put_feuds(world, NOBODY, result);
}

void look_animosity(const World *world, const void *args, Writer *result)
{
    const TwoPeople *two = args;
    put_real(result, animosity(world, two->a, two->b));
}

void look_bond(const World *world, const void *args, Writer *result)
{
    const TwoPeople *two = args;
    put_text(result, bond_words[bond_between(world, two->a, two->b)]);
}

typedef struct {
    PersonId person;
    int32_t which;
} PersonChoice;

static const Field someone_fields[] = {
    {FIELD("id", PersonChoice, person, KIND_PERSON), .flags = REQUIRED, .doc = "Whose."},
};
const Type someone_type = {TYPE(PersonChoice, someone_fields)};

void look_manner(const World *world, const void *args, Writer *result)
{
    put_def(result, manner_of(world, ((const PersonChoice *)args)->person));
}

static const Field nature_fields[] = {
    {FIELD("person", PersonChoice, person, KIND_PERSON), .flags = REQUIRED, .doc = "Whose."},
    {FIELD("role", PersonChoice, which, KIND_ENUM), .words = role_words, .flags = REQUIRED,
     .doc = "Which role."},
};
const Type nature_type = {"NatureArgs", sizeof(PersonChoice), COUNT_OF(nature_fields),
                          nature_fields};

void look_nature(const World *world, const void *args, Writer *result)
{
    const PersonChoice *someone = args;
    put_real(result, nature_of(world, someone->person, (NatureRole)someone->which));
}

static const char *const knob_words[] = {"warmth",      "quarrels", "escalation", "grudges",
                                         "forgiveness", "talk",     NULL};

static const Field knob_fields[] = {
    {FIELD("name", PersonChoice, which, KIND_ENUM), .words = knob_words, .flags = REQUIRED,
     .doc = "Which knob."},
    {FIELD("id", PersonChoice, person, KIND_PERSON), .doc = "For whom. Without this, the world's."},
};
const Type knob_type = {"KnobArgs", sizeof(PersonChoice), COUNT_OF(knob_fields), knob_fields};

void look_knob(const World *world, const void *args, Writer *result)
{
    const PersonChoice *someone = args;
    const Field *field = type_field(&exchange_settings_type, knob_words[someone->which]);
    put_real(result,
             knob(world, someone->person,
                  (const double *)((const char *)exchange_settings(world) + field->offset)));
}

static void put_rows(const Rows *rows, Writer *out)
{
    put_array(out);
    EACH (Def *const, row, rows->all)
        put_struct(out, rows->table->type, *row);
    put_array_end(out);
}

void look_kinds(const World *world, const void *args, Writer *result)
{
    (void)args;
    put_rows(exchange_state(world)->kinds, result);
}

void look_topics(const World *world, const void *args, Writer *result)
{
    (void)args;
    put_rows(exchange_state(world)->topics, result);
}

void look_manners(const World *world, const void *args, Writer *result)
{
    (void)args;
    put_rows(exchange_state(world)->manners, result);
}

void look_config(const World *world, const void *args, Writer *result)
{
    (void)args;
    put_struct(result, &exchange_settings_type, exchange_settings(world));
}
