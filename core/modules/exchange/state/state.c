/* The tables that save the state, and those that show an exchange to clients. */
#include "core/modules/exchange/state/state.h"
#include "core/base/sort.h"
#include "core/modules/exchange/state/pairs.h"
#include <stdlib.h>
#include <string.h>

const char *const close_words[] = {"",           "done",  "parted",      "left",
                                   "stepped in", "ended", "interrupted", "gone",
                                   "yielded",    "down",  NULL};
static const char *const origin_words[] = {"game", "meeting", "again", "action", "effect", NULL};

int64_t exchange_number(const char *text)
{
    if (strncmp(text, "x:", 2) != 0 || text[2] == '0')
        return 0;
    size_t digits = strspn(text + 2, "0123456789");
    return digits <= 15 && !text[2 + digits] ? strtoll(text + 2, NULL, 10) : 0;
}

static bool read_exchange_id(Reader *reader, const Field *field, json_t *json, void *value,
                             const Path *at)
{
    (void)field;
    int64_t *number = value;
    *number = json_is_string(json) ? exchange_number(json_string_value(json)) : 0;
    return *number || refuse(reader->errors, at, "must be the id of an exchange, such as \"x:1\"");
}

enum { ID_ROOM = 24 };

/* Formats the id at the end of `room`, and returns its start. */
static const char *spell_id(char room[ID_ROOM], int64_t number)
{
    char *start = room + ID_ROOM - 1;
    for (*start = 0; number; number /= 10)
        *--start = (char)('0' + number % 10);
    *--start = ':';
    *--start = 'x';
    return start;
}

static void write_exchange_id(Writer *out, const Field *field, const void *value)
{
    (void)field;
    char room[ID_ROOM];
    put_text(out, spell_id(room, *(const int64_t *)value));
}

static uint64_t hash_exchange_id(const void *value)
{
    return *(const uint64_t *)value;
}

const Codec exchange_id_codec = {"exchange id",
                                 "{\"type\": \"string\", \"pattern\": \"^x:[1-9][0-9]*$\"}",
                                 read_exchange_id,
                                 write_exchange_id,
                                 .hash = hash_exchange_id,
                                 .numbers = true};

static bool read_side(Reader *reader, const Field *field, json_t *json, void *value, const Path *at)
{
    (void)field;
    return read_field(reader, ITEM(Sym, KIND_ID), json, value, at);
}

static void write_side(Writer *out, const Field *field, const void *value)
{
    (void)field;
    PersonId person = person_find(writer_world(out), *(const Sym *)value);
    if (person)
        put_person(out, person);
    else
        put_sym(out, *(const Sym *)value);
}

const Codec side_codec = {"id of a person or a group", "{\"type\": \"string\"}", read_side,
                          write_side};

#define OWN(name, member, ...) FIELD(name, Exchange, member, __VA_ARGS__)

static const Field member_fields[] = {
    {FIELD("id", ExchangeMember, person, KIND_PERSON)},
    {FIELD("manner", ExchangeMember, manner, MANNER)},
    {FIELD("score", ExchangeMember, score, KIND_FIXED)},
    {FIELD("heard", ExchangeMember, heard, OUTCOME)},
    {FIELD("stungBy", ExchangeMember, stung_by, KIND_PERSON)},
    {FIELD("had", ExchangeMember, had, KIND_INT), .flags = BOUNDED, NOT_NEGATIVE},
    {FIELD("relieved", ExchangeMember, relieved, KIND_INT), .flags = BOUNDED, NOT_NEGATIVE},
    {FIELD("waiting", ExchangeMember, waiting, KIND_BOOL)},
    {FIELD("owesReply", ExchangeMember, owes_reply, KIND_BOOL)},
    {FIELD("held", ExchangeMember, held, KIND_BOOL)},
    {FIELD("stance", ExchangeMember, stance, VERB)},
};
static const Type member_type = {TYPE(ExchangeMember, member_fields), .sparse = true};

static const Field manner_of_fields[] = {
    {FIELD("id", ExchangeMember, person, KIND_PERSON), .doc = "A member."},
    {FIELD("manner", ExchangeMember, manner, MANNER), .doc = "Their manner."},
};
static const Type manner_of_type = {"MannerOf", sizeof(ExchangeMember), COUNT_OF(manner_of_fields),
                                    manner_of_fields};

static const Field outcome_of_fields[] = {
    {FIELD("id", ExchangeMember, person, KIND_PERSON), .doc = "A member."},
    {FIELD("outcome", ExchangeMember, outcome, OUTCOME), .doc = "How it went for them."},
};
static const Type outcome_of_type = {"OutcomeOf", sizeof(ExchangeMember),
                                     COUNT_OF(outcome_of_fields), outcome_of_fields};

static const Field theme_fields[] = {
    {FIELD("id", Theme, topic, TOPIC), .doc = "The topic."},
    {FIELD("subject", Theme, subject, KIND_TEXT), .flags = SPARSE, .doc = "What it is about."},
    {FIELD("about", Theme, about, KIND_PERSON), .flags = SPARSE},
    {FIELD("value", Theme, value, KIND_VALUE), .flags = SPARSE},
};
static const Type theme_type = {TYPE(Theme, theme_fields)};
static const Type shown_theme_type = {"TopicNow", sizeof(Theme), 2, theme_fields};

static void write_shown_theme(Writer *out, const Field *field, const void *value)
{
    (void)field;
    put_struct(out, &shown_theme_type, value);
}

static void pack_shown_theme(Packer *packer, const void *value)
{
    pack_def(packer, ((const Theme *)value)->topic);
    pack_sym(packer, ((const Theme *)value)->subject);
}

static void unpack_shown_theme(Writer *out, const uint64_t **words)
{
    put_object(out);
    put_sym(put_key(out, "id"), unpack_def(words));
    const char *subject = unpack_text(words);
    if (subject)
        put_text(put_key(out, "subject"), subject);
    put_object_end(out);
}

static bool has_no_topic(const void *value)
{
    return !((const Theme *)value)->topic;
}

static const Codec shown_theme_codec = {
    "{id, subject?} or null",
    "{\"type\": [\"object\", \"null\"], \"properties\": {\"id\": {\"type\": \"string\"}, "
    "\"subject\": {\"type\": \"string\"}}}",
    .write = write_shown_theme,
    .is_empty = has_no_topic,
    .pack = pack_shown_theme,
    .unpack = unpack_shown_theme};

static const Field witness_fields[] = {
    {FIELD("id", Witness, person, KIND_PERSON)},
    {FIELD("kinds", Witness, kinds, KIND_INT)},
};
static const Type witness_type = {TYPE(Witness, witness_fields)};

static const Field reaction_fields[] = {
    {FIELD("step", Reaction, step, STEP)},
    {FIELD("who", Reaction, who, KIND_PERSON)},
    {FIELD("to", Reaction, to, KIND_PERSON)},
    {FIELD("against", Reaction, against, KIND_PERSON)},
    {FIELD("parts", Reaction, cause.parts.of, KIND_ARRAY), .item = ITEM(Fixed, KIND_FIXED)},
    {FIELD("luck", Reaction, cause.luck, KIND_FIXED)},
    {FIELD("landed", Reaction, cause.outcome, OUTCOME)},
};
static const Type reaction_type = {TYPE(Reaction, reaction_fields), .sparse = true};

static const Field question_fields[] = {
    {FIELD("verb", Question, verb, VERB)},
    {FIELD("to", Question, to, KIND_PERSON)},
    {FIELD("about", Question, about, KIND_PERSON)},
    {FIELD("deed", Question, deed, KIND_TEXT)},
};
static const Type question_type = {TYPE(Question, question_fields), .sparse = true};

static const Field worst_turn_fields[] = {
    {FIELD("who", WorstTurn, speaker, KIND_PERSON)},
    {FIELD("to", WorstTurn, listener, KIND_PERSON)},
    {FIELD("landed", WorstTurn, landed, OUTCOME)},
};
static const Type worst_turn_type = {TYPE(WorstTurn, worst_turn_fields), .sparse = true};

/* clang-format off */
#define HEADING_FIELDS                                                                             \
    {OWN("id", number, EXCHANGE_ID), .doc = "Its id."},                                            \
    {OWN("kind", kind, EXCHANGE_KIND), .doc = "The kind that it is, or ended as."},                \
    {OWN("first", first, EXCHANGE_KIND), .doc = "The kind that it began as."},                     \
    {OWN("who", who, PERSON_LIST), .flags = DISTINCT, .doc = "Its members, from whoever began or escalated it."},     \
    {OWN("place", place, PLACE), .doc = "Where it began."},                                        \
    {OWN("t", t, KIND_FIXED), .doc = "When it began."}
#define PROGRESS_FIELDS                                                                            \
    {OWN("why", origin, KIND_ENUM), .words = origin_words, .doc = "What began it."},                 \
    {OWN("turn", turn, KIND_INT), .flags = BOUNDED, NOT_NEGATIVE, \
     .doc = "The turns taken in its present kind."},                  \
    {OWN("turns", turns, KIND_INT), .flags = SECRET | BOUNDED, .min = 0, .max = TURN_LIMIT, \
     .doc = "The turns planned, without the `bye`."}, \
    {OWN("outcome", outcome, OUTCOME), .doc = "How it is going; null before the first turn."},     \
    {OWN("score", score, KIND_FIXED), .flags = SECRET, .doc = "Its running score."}
#define BY_FIELD                                                                                   \
    {OWN("by", by, KIND_PERSON), .flags = SPARSE, .doc = "Who began the trouble."}
#define MATTER_FIELD                                                                               \
    {OWN("about", matter, KIND_TEXT), .flags = SPARSE | SECRET, .doc = "What they fell out over."}
#define WAITING_FIELDS                                                                             \
    {OWN("waiting", awaited, KIND_PERSON), .flags = SPARSE, .doc = "Whose move it waits for."},    \
    {OWN("until", deadline, KIND_FIXED), .flags = SPARSE, .doc = "When the other will give up."},  \
    {OWN("patience", patience, KIND_INT), .flags = SPARSE | SECRET | BOUNDED, .min = 0,            \
     .max = TURN_LIMIT, .doc = "How many more of a held member's turns the others stay for."}
#define SEEN_FIELDS                                                                                \
    {OWN("worst", worst, KIND_STRUCT), .type = &worst_turn_type, .flags = SPARSE},                 \
    BECAUSE_FIELD(Exchange, because),                                                              \
    {OWN("starter", starter, KIND_PERSON)},                                                        \
    {OWN("kinds", kinds, KIND_LIST), .item = ITEM(const Kind *, EXCHANGE_KIND), \
     .cap = 1 + ESCALATION_LIMIT},                   \
    {OWN("seen", seen, KIND_MAP), .type = &witness_type, .flags = SPARSE}
/* clang-format on */

static const Field view_fields[] = {
    HEADING_FIELDS,
    PROGRESS_FIELDS,
    {OWN("topic", theme, KIND_CUSTOM), .flags = SECRET, .codec = &shown_theme_codec,
     .doc = "What they are talking about."},
    {OWN("manners", members, KIND_MAP), .type = &manner_of_type, .doc = "Each one's manner."},
    WAITING_FIELDS,
    BY_FIELD,
    FORCED_FIELD,
};
const Type exchange_view_type = {"ExchangeView", sizeof(Exchange), COUNT_OF(view_fields),
                                 view_fields};

static const Field underway_fields[] = {
    HEADING_FIELDS,
    PROGRESS_FIELDS,
    BY_FIELD,
    FORCED_FIELD,
    SEEN_FIELDS,
    {OWN("members", members, KIND_MAP), .flags = LIVING, .type = &member_type},
    {OWN("luck", luck, KIND_HEX)},
    MATTER_FIELD,
    {OWN("item", item, KIND_ID)},
    {OWN("room", room, KIND_FIXED)},
    {OWN("n", n, KIND_INT), .flags = BOUNDED, NOT_NEGATIVE},
    {OWN("mostTurns", most_turns, KIND_INT), .flags = BOUNDED, .min = 0, .max = TURN_LIMIT},
    {OWN("sour", sour, KIND_INT), .flags = BOUNDED, NOT_NEGATIVE},
    {OWN("escalations", escalations, KIND_INT), .flags = BOUNDED, .min = 0,
     .max = ESCALATION_LIMIT},
    {OWN("farewell", farewell, KIND_BOOL)},
    {OWN("fight", fight, KIND_BOOL)},
    {OWN("step", step, STEP)},
    {OWN("opener", opener, KIND_PERSON)},
    {OWN("listener", listener, KIND_PERSON)},
    {OWN("topic", theme, KIND_STRUCT), .type = &theme_type},
    {OWN("raised", raised, KIND_LIST), .item = ITEM(const Topic *, TOPIC)},
    {OWN("said", said, KIND_LIST), .item = ITEM(Sym, KIND_TEXT)},
    {OWN("opening", opening, KIND_TEXT), .flags = SPARSE},
    {OWN("reaction", reaction, KIND_STRUCT), .type = &reaction_type},
    {OWN("landed", landed, OUTCOME)},
    WAITING_FIELDS,
    {OWN("holding", holding, KIND_BOOL)},
    {OWN("resting", resting, EXCHANGE_KIND)},
    {OWN("question", question, KIND_STRUCT), .type = &question_type},
    {OWN("made", made, KIND_LIST), .item = ITEM(const MoveRule *, MOVE_RULE)},
};
const Type underway_type = {TYPE(Exchange, underway_fields), .sparse = true};

enum { SEEN_FIELD_COUNT = 5 };

static const Field finished_fields[] = {
    HEADING_FIELDS,
    {OWN("end", end, KIND_FIXED), .doc = "When it ended."},
    {OWN("outcome", outcome, OUTCOME), .doc = "How it went."},
    {OWN("outcomes", members, KIND_MAP), .flags = SECRET, .type = &outcome_of_type,
     .doc = "How it went for each of them."},
    {OWN("n", n, KIND_INT), .doc = "Every turn taken, the `bye` too."},
    {OWN("why", close, KIND_ENUM), .words = close_words, .doc = "What ended it."},
    BY_FIELD,
    {OWN("left", left, KIND_PERSON), .flags = SPARSE, .doc = "Who walked off."},
    {OWN("mediator", mediator, KIND_PERSON), .flags = SPARSE, .doc = "Who stepped in."},
    MATTER_FIELD,
    SEEN_FIELDS,
};
const Type finished_type = {"Finished", sizeof(Exchange),
                            COUNT_OF(finished_fields) - SEEN_FIELD_COUNT, finished_fields};
const Type recent_type = {TYPE(Exchange, finished_fields)};

/* Rules index `who` and `kinds`, and look each of `who` up among the members. */
static bool is_whole(const Exchange *exchange)
{
    bool whole = exchange->number && exchange->kind && exchange->first && exchange->kinds.count &&
                 exchange->who.count >= 2 && exchange->who.count <= MEMBER_LIMIT &&
                 exchange->who.count == exchange->members.count;
    EACH (const PersonId, person, exchange->who)
        whole &= member_of(exchange, *person) != NULL;
    return whole;
}

static bool read_exchange(Reader *reader, const Type *type, json_t *json, Exchange **into,
                          const Path *at)
{
    *into = mem_new(sizeof(Exchange));
    return read_struct(reader, type, json, *into, at) &&
           (is_whole(*into) || refuse(reader->errors, at, "is not a whole exchange"));
}

static bool read_recent(Reader *reader, const Field *field, json_t *json, void *value,
                        const Path *at)
{
    (void)field;
    return read_exchange(reader, &recent_type, json, value, at);
}

static void write_recent(Writer *out, const Field *field, const void *value)
{
    (void)field;
    put_struct(out, &recent_type, *(const Exchange *const *)value);
}

void exchange_free(Exchange *exchange)
{
    struct_free(&underway_type, exchange);
    free(exchange);
}

static void mark_recent(const Marker *marker, const void *value)
{
    struct_mark(marker, &recent_type, *(const Exchange *const *)value);
}

static void free_recent(void *value)
{
    exchange_free(*(Exchange **)value);
}

static const Codec recent_codec = {"finished exchange", "{\"type\": \"object\"}",
                                   read_recent,         write_recent,
                                   .free = free_recent, .mark = mark_recent};

static int by_number(const void *a, const void *b)
{
    int64_t first = (*(Exchange *const *)a)->number, second = (*(Exchange *const *)b)->number;
    return (first > second) - (first < second);
}

static bool read_underway(Reader *reader, const Field *field, json_t *json, void *value,
                          const Path *at)
{
    (void)field;
    if (!json_is_object(json) && !json_is_null(json))
        return refuse_type(reader, json, "an object", at);
    Underway *underway = value;
    underway->made = !json_is_null(json);
    VEC(Exchange *) all = {0};
    bool read = true;
    const char *id;
    json_t *one;
    json_object_foreach (json, id, one) {
        Exchange **exchange = vec_add(&all);
        read &= read_exchange(reader, &underway_type, one, exchange, PATH_KEY(at, id)) &&
                ((*exchange)->number == exchange_number(id) ||
                 refuse(reader->errors, PATH_KEY(PATH_KEY(at, id), "id"), "must match its key"));
    }
    if (all.count)
        stable_sort(all.at, all.count, sizeof *all.at, by_number);
    EACH (Exchange *const, exchange, all)
        if (read)
            underway_add(underway, *exchange);
        else
            exchange_free(*exchange);
    vec_free(&all);
    return read;
}

static void write_underway(Writer *out, const Field *field, const void *value)
{
    (void)field;
    char room[ID_ROOM];
    put_object(out);
    for (const Exchange *one = ((const Underway *)value)->first; one; one = one->later)
        put_struct(put_key(out, spell_id(room, one->number)), &underway_type, one);
    put_object_end(out);
}

static void mark_underway(const Marker *marker, const void *value)
{
    for (const Exchange *one = ((const Underway *)value)->first; one; one = one->later)
        struct_mark(marker, &underway_type, one);
}

static void free_underway(void *value)
{
    Underway *underway = value;
    exchanges_free(underway->first);
    index_free(&underway->by_number);
}

static const Codec underway_codec = {"exchanges by id",     "{\"type\": \"object\"}",
                                     read_underway,         write_underway,
                                     .free = free_underway, .mark = mark_underway};

static const Field feud_fields[] = {
    {FIELD("key", Feud, key, KIND_TEXT)},
    {FIELD("a", Feud, a, KIND_ID), .flags = NOT_EMPTY},
    {FIELD("b", Feud, b, KIND_ID), .flags = NOT_EMPTY},
    {FIELD("s", Feud, strength, KIND_SMALL), .flags = BOUNDED, ZERO_TO_ONE},
    {FIELD("t", Feud, t, KIND_FIXED)},
    {FIELD("why", Feud, why, KIND_TEXT)},
    BECAUSE_FIELD(Feud, because),
};
static const Type feud_type = {TYPE(Feud, feud_fields)};

static const Field state_fields[] = {
    {FIELD("n", ExchangeState, draws, KIND_LONG), COUNTER,
     .doc = "How many streams exchanges have opened."},
    {FIELD("ids", ExchangeState, ids, KIND_LONG), COUNTER, .doc = "How many exchanges have begun."},
    {FIELD("v", ExchangeState, changes, KIND_LONG), COUNTER,
     .doc = "How often a grudge or a feud has changed."},
    {FIELD("ex", ExchangeState, underway, KIND_CUSTOM), .codec = &underway_codec,
     .doc = "Exchanges under way, by id."},
    {FIELD("feuds", ExchangeState, feuds, KIND_MAP), .type = &feud_type, .doc = "Feuds, by `a|b`."},
    {FIELD("recent", ExchangeState, recent, KIND_LIST), .cap = RECENT_LIMIT,
     .item = ITEM(Exchange *, KIND_CUSTOM, .codec = &recent_codec),
     .doc = "The last finished exchanges, oldest first."},
};
const Type exchange_state_type = {TYPE(ExchangeState, state_fields)};

static const Field grudge_fields[] = {
    {FIELD("against", Grudge, against, KIND_PERSON)},
    {FIELD("strength", Grudge, strength, KIND_SMALL), .flags = BOUNDED, ZERO_TO_ONE},
    {FIELD("since", Grudge, since, KIND_FIXED)},
    {FIELD("why", Grudge, why, KIND_TEXT)},
    {FIELD("lasting", Grudge, lasting, KIND_BOOL), .flags = SPARSE},
    {FIELD("about", Grudge, about, KIND_TEXT), .flags = SPARSE},
    {FIELD("matter", Grudge, matter, KIND_TEXT), .flags = SPARSE},
    BECAUSE_FIELD(Grudge, because),
    {FIELD("event", Grudge, event, KIND_LONG), .flags = SPARSE | BOUNDED, .min = 0, .max = 0x1p53},
};
static const Type grudge_type = {TYPE(Grudge, grudge_fields), .tuple = true};

static const Field lie_fields[] = {
    {FIELD("liar", Lie, liar, KIND_PERSON), .flags = NOT_EMPTY},
    {FIELD("key", Lie, key, KIND_TEXT), .flags = NOT_EMPTY},
    {FIELD("truth", Lie, truth, KIND_TEXT), .flags = NOT_EMPTY},
    {FIELD("informant", Lie, informant, KIND_PERSON)},
    {FIELD("t", Lie, t, KIND_FIXED)},
};
static const Type lie_type = {TYPE(Lie, lie_fields)};

static const Field talker_fields[] = {
    {FIELD("of", Talker, of, EXCHANGE_ID), .doc = "The exchange that each is in."},
    {FIELD("g", Talker, grudges, KIND_MAP), .flags = LIVING, .cap = GRUDGE_LIMIT,
     .type = &grudge_type, .doc = "Grudges: holder, then other, then [strength, since, why, …]."},
    {FIELD("pairs", Talker, pairs.entries, KIND_MAP), .type = &pair_type, .flags = PAIRED | LIVING,
     .doc = "What two people remember of their exchanges, by `a|b`."},
    {FIELD("voice", Talker, voice, KIND_TEXT), .doc = "The words for their next turn."},
    {FIELD("lies", Talker, lies, KIND_LIST), .cap = LIE_LIMIT,
     .item = ITEM(Lie, KIND_STRUCT, .type = &lie_type),
     .doc = "The lies that they have been told, and may yet find out."},
    {FIELD("doubt", Talker, doubt, KIND_LONG), .doc = "The timer that weighs those."},
    {FIELD("leftAlone", Talker, left_alone, KIND_ARRAY), .item = ITEM(Fixed, KIND_FIXED),
     .doc = "Until when nobody sets out to accuse them, and to bring them news."},
};
const Type talker_type = {TYPE(Talker, talker_fields)};
