/* The inputs and looks of `bree`. */
#include "core/modules/exchange/grudges/grudges.h"
#include "core/modules/exchange/module/looks.h"
#include "core/modules/exchange/module/module.h"
#include "core/modules/exchange/module/talk.h"
#include "core/modules/exchange/running/aftermath.h"
#include "core/modules/exchange/running/begin.h"
#include "core/modules/exchange/running/witnesses.h"

typedef struct {
    const Kind *kind;
    PersonId a, b;
    People others;
    double minutes;
    bool timed, has_turns;
    int32_t turns;
    const Topic *topic;
    Sym item;
    People hold;
} StartArgs;

/* clang-format off */
#define LENGTH_FIELDS                                                                              \
    {FIELD("minutes", StartArgs, minutes, KIND_REAL), GIVEN(StartArgs, timed), NOT_NEGATIVE,       \
     .doc = "The time that they have."},                                                           \
    {FIELD("turns", StartArgs, turns, KIND_INT), GIVEN(StartArgs, has_turns), .min = 1,            \
     .max = TURN_LIMIT, .doc = "How many turns, in place of the kind's."}
/* clang-format on */

static const Field start_fields[] = {
    {FIELD("kind", StartArgs, kind, EXCHANGE_KIND), .flags = REQUIRED,
     .doc = "Its kind, whose `who`, `to` and `if` are ignored."},
    {FIELD("a", StartArgs, a, KIND_PERSON), .flags = REQUIRED, .doc = "Who starts it."},
    {FIELD("b", StartArgs, others, PERSON_LIST), .flags = REQUIRED | ONE_OR_MANY,
     .doc = "With whom: one person, or several."},
    LENGTH_FIELDS,
    {FIELD("topic", StartArgs, topic, TOPIC), .doc = "The topic to open with."},
    {FIELD("item", StartArgs, item, KIND_ID),
     .doc = "An item to give, in place of the kind's `gives`."},
    {FIELD("hold", StartArgs, hold, PERSON_LIST), .flags = ONE_OR_MANY,
     .doc = "Members whose turns wait for `bree.move`."},
};
static const Type start_type = {TYPE(StartArgs, start_fields)};

static ExchangeOpening opening_of(const StartArgs *start)
{
    ExchangeOpening opening = {start->kind,  {{start->a}, 1}, ORIGIN_GAME,
                               start->timed, start->minutes,  start->turns,
                               start->topic, start->item,     .hold = &start->hold};
    EACH (const PersonId, other, start->others)
        opening.who.at[opening.who.count++] = *other;
    return opening;
}

static bool check_gift(const World *world, const StartArgs *start, Errors *errors)
{
    ExchangeOpening opening = opening_of(start);
    Sym item = start->item ? start->item : start->kind->gives;
    if ((!item && !start->kind->gift) || opening_item(world, &opening))
        return true;
    return refuse(errors, PATH_KEY(NULL, "item"), "they have %s%s to give%s",
                  item ? "no " : "nothing", item ? item->text : "",
                  start->others.count > 1 ? " to each" : "");
}

static bool check_start(const World *world, const void *args, Errors *errors)
{
    const StartArgs *start = args;
    const Path *at = PATH_KEY(NULL, "b");
    if (!start->others.count || start->others.count >= MEMBER_LIMIT)
        return refuse(errors, at, "must name from 1 to %d people", MEMBER_LIMIT - 1);
    MemberList who = opening_of(start).who;
    bool romantic = start->kind->romantic || (start->topic && start->topic->romantic);
    for (uint32_t i = 1; i < who.count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            const char *why = NULL, *id = identity(world, who.at[i])->key->text;
            if (who.at[i] == who.at[j])
                return refuse(errors, at, "names \"%s\", who is in it already", id);
            if (romantic && !may_be_couple(world, who.at[j], who.at[i], &why))
                return refuse(errors, at, "nothing romantic may pass between \"%s\" and \"%s\": %s",
                              identity(world, who.at[j])->key->text, id, why);
        }
    }
    EACH (const PersonId, held, start->hold) {
        bool is_member = false;
        for (uint32_t i = 0; i < who.count; i++)
            is_member |= who.at[i] == *held;
        if (!is_member)
            return refuse(errors, PATH_KEY(NULL, "hold"), "\"%s\" is not in it",
                          identity(world, *held)->key->text);
    }
    return check_gift(world, start, errors);
}

static bool allow_approach(const World *world, PersonId other, const char *key, Errors *errors)
{
    return allow_in_reach(world, other, key, errors) &&
           (!is_unavailable(world, world->asker) ||
            refuse(errors, PATH_KEY(NULL, "a"), "cannot talk now")) &&
           ((!is_unavailable(world, other) && !person_is_held(world, other) &&
             are_together(world, world->asker, other)) ||
            refuse(errors, PATH_KEY(NULL, key), "\"%s\" cannot be spoken to now",
                   identity(world, other)->key->text));
}

static bool allow_length(const StartArgs *start, Errors *errors)
{
    return allow_without(start->timed, PATH_KEY(NULL, "minutes"), errors) &&
           allow_without(start->has_turns, PATH_KEY(NULL, "turns"), errors);
}

/* The kind's `to` and `if` are not checked, because a refusal would leak what they read about the
 * other person. */
static bool allow_start(const World *world, const void *args, Errors *errors)
{
    const StartArgs *start = args;
    if (!allow_length(start, errors))
        return false;
    EACH (const PersonId, held, start->hold)
        if (*held != start->a)
            return refuse_as(errors, ERROR_FORBIDDEN, PATH_KEY(NULL, "hold"),
                             "a player may hold only themselves");
    EACH (const PersonId, other, start->others) {
        if (!allow_approach(world, *other, "b", errors))
            return false;
        if (!is_with_all(world, *other, start->others.at, (uint32_t)(other - start->others.at)))
            return refuse(errors, PATH_KEY(NULL, "b"), "\"%s\" is not with the others",
                          identity(world, *other)->key->text);
        if (!conds_hold(start->kind->who,
                        &(Ctx){world, start->a, *other, person_place(world, start->a)}))
            return refuse(errors, PATH_KEY(NULL, "kind"), "is not for them: its `who` fails");
    }
    return true;
}

static void apply_start(World *world, void *args, Writer *result)
{
    ExchangeOpening opening = opening_of(args);
    opening.force = true;
    put_exchange_view(exchange_begin(world, &opening), result);
}

static const Field strike_fields[] = {
    {FIELD("a", StartArgs, a, KIND_PERSON), .flags = REQUIRED, .doc = "Who draws the kind."},
    {FIELD("b", StartArgs, b, KIND_PERSON), .flags = REQUIRED, .doc = "For whom."},
    LENGTH_FIELDS,
};
static const Type strike_type = {"StrikeArgs", sizeof(StartArgs), COUNT_OF(strike_fields),
                                 strike_fields};

static bool check_strike(const World *world, const void *args, Errors *errors)
{
    (void)world;
    const StartArgs *strike = args;
    return check_two(strike->a, strike->b, "b", "a", errors);
}

static bool allow_strike(const World *world, const void *args, Errors *errors)
{
    const StartArgs *strike = args;
    return allow_length(strike, errors) && allow_approach(world, strike->b, "b", errors);
}

static void apply_strike(World *world, void *args, Writer *result)
{
    const StartArgs *strike = args;
    ExchangeOpening opening = opening_of(strike);
    put_exchange_view(exchange_strike(world, strike->a, strike->b, &opening), result);
}

typedef struct {
    Sym exchange;
    PersonId person;
    People people;
} SeatArgs;

static const Field join_fields[] = {
    {FIELD("exchange", SeatArgs, exchange, KIND_TEXT), .flags = REQUIRED,
     .doc = "An exchange's id, or a member's."},
    {FIELD("id", SeatArgs, person, KIND_PERSON), .flags = REQUIRED, .doc = "Whom to seat."},
};
static const Type join_type = {"JoinArgs", sizeof(SeatArgs), COUNT_OF(join_fields), join_fields};

static bool check_join(const World *world, const void *args, Errors *errors)
{
    return check_exchange_name(world, ((const SeatArgs *)args)->exchange, ERROR_INVALID,
                               PATH_KEY(NULL, "exchange"), errors);
}

static bool allow_join(const World *world, const void *args, Errors *errors)
{
    Sym name = ((const SeatArgs *)args)->exchange;
    const Exchange *exchange = exchange_named(world, name);
    PersonId member = person_find(world, name);
    return allow_in_reach(world, member || !exchange ? member : exchange->who.at[0], "exchange",
                          errors);
}

static void apply_join(World *world, void *args, Writer *result)
{
    const SeatArgs *join = args;
    Exchange *exchange = exchange_named(world, join->exchange);
    put_bool(result, exchange && exchange_join(world, exchange, join->person));
}

static void apply_end(World *world, void *args, Writer *result)
{
    (void)result;
    Sym id = *(const Sym *)args;
    Exchange *exchange = exchange_named(world, id);
    PersonId person = person_find(world, id);
    if (exchange && person)
        exchange_leave(world, exchange, person, CLOSE_ENDED);
    else if (exchange)
        exchange_finish(world, exchange, CLOSE_ENDED);
}

static const Field witnessed_fields[] = {
    {FIELD("exchange", SeatArgs, exchange, KIND_TEXT), .flags = REQUIRED,
     .doc = "The id of an exchange under way or recent, or a member's."},
    {FIELD("ids", SeatArgs, people, PERSON_LIST), .flags = REQUIRED | ONE_OR_MANY,
     .doc = "Who saw it."},
};
static const Type witnessed_type = {"WitnessedArgs", sizeof(SeatArgs), COUNT_OF(witnessed_fields),
                                    witnessed_fields};

static Exchange *exchange_seen(const World *world, Sym id)
{
    return person_find(world, id) ? exchange_named(world, id)
                                  : exchange_known(world, exchange_number(id->text));
}

static bool check_witnessed(const World *world, const void *args, Errors *errors)
{
    Sym id = ((const SeatArgs *)args)->exchange;
    return check_join(world, args, errors) &&
           (exchange_seen(world, id) ||
            refuse(errors, PATH_KEY(NULL, "exchange"),
                   "\"%s\" names no exchange that is under way or among the recent", id->text));
}

static void apply_witnessed(World *world, void *args, Writer *result)
{
    (void)result;
    const SeatArgs *seen = args;
    Exchange *exchange = exchange_seen(world, seen->exchange);
    witness(world, exchange, &seen->people, exchange->outcome);
}

typedef struct {
    PersonId a, b;
    double by;
    Sym why;
    Sym about;
} GrudgeArgs;

static const Field grudge_fields[] = {
    {FIELD("a", GrudgeArgs, a, KIND_PERSON), .flags = REQUIRED, .doc = "Who holds it."},
    {FIELD("b", GrudgeArgs, b, KIND_PERSON), .flags = REQUIRED, .doc = "Against whom."},
    {FIELD("why", GrudgeArgs, why, KIND_TEXT), .doc = "The reason."},
    {FIELD("about", GrudgeArgs, about, KIND_TEXT), .flags = SPARSE,
     .doc = "Its subject, as a noun phrase: \"the stolen flour\". By default, `why` in words."},
    {FIELD("by", GrudgeArgs, by, KIND_REAL), .flags = REQUIRED,
     .doc = "How much to add; negative eases it. A grudge stays within 0 to 1."},
};
static const Type grudge_type = {TYPE(GrudgeArgs, grudge_fields)};

static const Field reconcile_fields[] = {
    {FIELD("a", GrudgeArgs, a, KIND_PERSON), .flags = REQUIRED, .doc = "One of the two."},
    {FIELD("b", GrudgeArgs, b, KIND_PERSON), .flags = REQUIRED, .doc = "The other."},
    {FIELD("why", GrudgeArgs, why, KIND_TEXT), .doc = "The reason."},
};
static const Type reconcile_type = {"ReconcileArgs", sizeof(GrudgeArgs), COUNT_OF(reconcile_fields),
                                    reconcile_fields};

static bool check_grudge(const World *world, const void *args, Errors *errors)
{
    (void)world;
    const GrudgeArgs *grudge = args;
    return check_two(grudge->a, grudge->b, "b", "a", errors);
}

static void apply_grudge(World *world, void *args, Writer *result)
{
    (void)result;
    const GrudgeArgs *grudge = args;
    grudge_change(world, grudge->a, grudge->b, grudge->by, (Offence){grudge->why, grudge->about});
}

static void apply_reconcile(World *world, void *args, Writer *result)
{
    (void)result;
    const GrudgeArgs *pair = args;
    reconcile(world, pair->a, pair->b, pair->why);
}

typedef struct {
    Sym a, b, why;
    double strength;
    bool has_strength;
} FeudArgs;

static const Field feud_fields[] = {
    {FIELD("a", FeudArgs, a, KIND_ID), .flags = REQUIRED, .doc = "A person or a group."},
    {FIELD("b", FeudArgs, b, KIND_ID), .flags = REQUIRED, .doc = "The other side."},
    {FIELD("strength", FeudArgs, strength, KIND_REAL), GIVEN(FeudArgs, has_strength), ZERO_TO_ONE,
     .doc = "Its strength. 0 or null ends it."},
    {FIELD("why", FeudArgs, why, KIND_TEXT), .doc = "The reason."},
};
static const Type feud_type = {TYPE(FeudArgs, feud_fields)};

static bool check_side(const World *world, Sym side, const Path *at, Errors *errors)
{
    PersonId person = person_find(world, side);
    if (person_lives(world, person) || def_find(world, &group_table, side))
        return true;
    if (person)
        return refuse(errors, at, "\"%s\" is gone for good", side->text);
    Nearest nearest = {.to = side->text};
    EACH (const PersonId, living, world->living)
        nearest_offer(&nearest, identity(world, *living)->key->text);
    EACH (Def *const, group, rows_of(world, &group_table)->all)
        nearest_offer(&nearest, (*group)->id->text);
    return refuse_unknown(errors, ERROR_INVALID, at, "person or group", &nearest);
}

static bool check_feud(const World *world, const void *args, Errors *errors)
{
    const FeudArgs *feud = args;
    bool sound = check_side(world, feud->a, PATH_KEY(NULL, "a"), errors);
    sound &= check_side(world, feud->b, PATH_KEY(NULL, "b"), errors);
    return sound &&
           (feud->a != feud->b || refuse(errors, PATH_KEY(NULL, "b"), "must differ from \"a\""));
}

static void apply_feud(World *world, void *args, Writer *result)
{
    (void)result;
    const FeudArgs *feud = args;
    feud_set(world, feud->a, feud->b, feud->strength, feud->why);
}

const Method exchange_methods[] = {
    {"bree.start", "Starts an exchange. Everyone named first leaves the one that they are in.",
     &start_type,
     "Its view after the first turn, with `forced` if they are asleep, apart or otherwise unfit to "
     "talk; null if one of them is away or down.",
     .shape = SHAPE("ExchangeView|null", &exchange_view_type), .check = check_start,
     .apply = apply_start,
     .access = {TO_PLAYERS, "a", allow_start,
                "with those in reach, if the kind's `who` holds, without `minutes` or `turns`"}},
    {"bree.strike", "Has `a` draw a kind for `b`, as on meeting but with no chance roll.",
     &strike_type,
     "Its view after the first turn; null if no kind fits, either is busy or they are apart.",
     .shape = SHAPE("ExchangeView|null", &exchange_view_type), .check = check_strike,
     .apply = apply_strike,
     .access = {TO_PLAYERS, "a", allow_strike,
                "with someone in reach, without `minutes` or `turns`"}},
    {"bree.join", "Seats someone in a group under way, from its next topic.", &join_type,
     "False if it is over, is no group, is full, or they are busy or elsewhere.",
     .shape = SHAPE("boolean"), .check = check_join, .apply = apply_join,
     .access = {TO_PLAYERS, "id", allow_join, "for one in reach"}},
    {"bree.end", "Ends an exchange. A person named leaves a group that stays.", &exchange_name_type,
     .check = check_exchange_id, .apply = apply_end,
     .access = {TO_PLAYERS, "id", allow_if_able, "unless it is a fight"}},
    {"bree.move", "Takes the turn of a held member, with one of their options.", &move_args_type,
     "The exchange's view after it; null if it is over.",
     .shape = SHAPE("ExchangeView|null", &exchange_view_type), .check = check_move,
     .apply = apply_move, .access = {TO_PLAYERS, "who"}},
    {"bree.voice",
     "Gives someone's next turn its words, and changes nothing else. They lapse when their "
     "exchange ends.",
     &voice_type, .check = check_voice, .apply = apply_voice, .access = {TO_PLAYERS, "who"}},
    {"bree.witnessed", "Says who saw an exchange.", &witnessed_type, .check = check_witnessed,
     .apply = apply_witnessed},
    {"bree.grudgeAgainst", "Changes a's grudge against b.", &grudge_type, .check = check_grudge,
     .apply = apply_grudge},
    {"bree.feud", "Declares or ends a feud between people or groups.", &feud_type,
     .check = check_feud, .apply = apply_feud},
    {"bree.reconcile", "Has two people make up their grudges, and ends a feud between them.",
     &reconcile_type, .check = check_grudge, .apply = apply_reconcile},

    {"bree.exchange", "An exchange under way.", &exchange_name_type, "Its view, or null.",
     .shape = SHAPE("ExchangeView|null", &exchange_view_type), .check = check_exchange_id,
     .query = look_exchange, .access = {TO_ALL, "id"}},
    {"bree.options", "What a held member could say now.", &options_type,
     "A list, which is empty unless their exchange waits for them.",
     .shape = SHAPE("['TalkOption']", &option_type), .query = look_options,
     .access = {TO_ALL, "who"}},
    {"bree.exchanges", "Every exchange under way.", NULL, "A list of their views, oldest first.",
     .shape = SHAPE("['ExchangeView']", &exchange_view_type), .query = look_exchanges,
     .access = {TO_VIEWERS}},
    {"bree.history", "The last `recent` finished exchanges: all, a person's or a pair's.",
     &history_type, "A list of them as `bree:end` has them, oldest first.",
     .shape = SHAPE("['Finished']", &finished_type), .query = look_history,
     .access = {TO_ALL, "a"}},
    {"bree.weigh", "How words would land, without luck.", &weigh_type,
     "The score, its outcome and its parts.", .shape = SHAPE("Weighed", &weighed_type),
     .check = check_weigh, .query = look_weigh, .access = {TO_VIEWERS}},
    {"bree.outcome", "Where a score falls on the scale.", &score_type, "An outcome.",
     .shape = SHAPE("string"), .query = look_outcome, .access = {TO_VIEWERS}},
    {"bree.grudge", "How much a holds against b.", &two_type, "From 0 to 1.",
     .shape = SHAPE("number"), .query = look_grudge, .access = {TO_ALL, "a"}},
    {"bree.grudges", "A person's grudges.", &holder_type,
     "A list of {against, name, strength, since, why}, strongest first.",
     .shape = SHAPE("['HeldGrudge']"), .query = look_grudges, .access = {TO_ALL, "a"}},
    {"bree.feudBetween", "The strongest feud between two people, through their groups too.",
     &two_type, "From 0 to 1.", .shape = SHAPE("number"), .query = look_feud_between,
     .access = {TO_VIEWERS}},
    {"bree.feuds", "Every feud.", NULL, "A list of {a, b, strength, since, why}.",
     .shape = SHAPE("['OpenFeud']"), .query = look_feuds, .access = {TO_VIEWERS}},
    {"bree.animosity", "The stronger of a's grudge and feud against b.", &two_type, "From 0 to 1.",
     .shape = SHAPE("number"), .query = look_animosity, .access = {TO_VIEWERS}},
    {"bree.bond", "How a stands with b.", &two_type,
     "partner, kin, rival, close, friend, acquaintance, stranger or sour.",
     .shape = SHAPE("string"), .query = look_bond, .access = {TO_VIEWERS}},
    {"bree.mannerOf", "Someone's manner: in their exchange, or else the one that fits them now.",
     &someone_type, "A manner's id, or null.", .shape = SHAPE("string|null"), .query = look_manner,
     .access = {TO_VIEWERS}},
    {"bree.nature", "Someone's nature in a role.", &nature_type, "A number, usually from 0 to 1.",
     .shape = SHAPE("number"), .query = look_nature, .access = {TO_VIEWERS}},
    {"bree.subject", "What a topic would be about now.", &subject_type,
     "Its subject; true for a topic that needs none; null if it cannot be raised.",
     .shape = SHAPE("string|boolean|null"), .check = check_weigh, .query = look_subject,
     .access = {TO_VIEWERS}},
    {"bree.knob", "A knob in force: the world's, times a person's own.", &knob_type,
     "A multiplier.", .shape = SHAPE("number"), .query = look_knob, .access = {TO_VIEWERS}},
    {"bree.kinds", "The declared kinds.", NULL, "A list of them.",
     .shape = SHAPE("['Kind']", &kind_type), .query = look_kinds, .access = {TO_ALL}},
    {"bree.topics", "The declared topics.", NULL, "A list of them.",
     .shape = SHAPE("['Topic']", &topic_type), .query = look_topics, .access = {TO_ALL}},
    {"bree.manners", "The declared manners.", NULL, "A list of them.",
     .shape = SHAPE("['Manner']", &manner_type), .query = look_manners, .access = {TO_VIEWERS}},
    {"bree.config", "The settings in force.", NULL, "Each by its name.",
     .shape = SHAPE("ExchangeSettings", &exchange_settings_type), .query = look_config,
     .access = {TO_VIEWERS}},
    {0},
};
