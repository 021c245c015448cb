/* The town's inputs and looks. */
#include "core/town/choosing.h"
#include "core/town/events.h"

/* The arguments of them all: each method's table lists those that it takes. */
typedef struct {
    PersonId id;
    Sym name, text, from, to;
    const Place *place;
    const Action *action;
    const Need *need;
    Fixed t;
    double amount;
    int32_t outcome;
    Value value;
    json_t *json;
    Directive directive;
    bool has_directive;
} Args;

/* clang-format off */
#define WHO {FIELD("id", Args, id, KIND_PERSON), .flags = REQUIRED, .doc = "The person."}
#define SKILL {FIELD("skill", Args, name, KIND_ID), .flags = REQUIRED, .doc = "The skill."}
#define ITEM_ID {FIELD("item", Args, name, KIND_ID), .flags = REQUIRED, .doc = "The item."}
/* clang-format on */
#define PARAMS(fields)                                                                             \
    .params = &(const Type)                                                                        \
    {                                                                                              \
        TYPE(Args, fields)                                                                         \
    }

static json_t *take_json(Args *args)
{
    json_t *json = args->json;
    args->json = NULL;
    return json;
}

static bool check_active(const World *world, const void *given, Errors *errors)
{
    const Args *args = given;
    return person_is_active(world, args->id) ||
           refuse(errors, PATH_KEY(NULL, "id"), "\"%s\" is away",
                  identity(world, args->id)->key->text);
}

/* Telling people what to do */

static const Field away_fields[] = {
    WHO,
    {FIELD("until", Args, t, KIND_FIXED), .flags = REQUIRED,
     .doc = "The minute at which they come back."},
    {FIELD("summary", Args, text, KIND_TEXT), .initial = "\"\"",
     .doc = "What the absence is about."},
    {FIELD("place", Args, place, PLACE), .doc = "Where they will appear; else at home."},
};

static void apply_away(World *world, void *given, Writer *result)
{
    (void)result;
    const Args *args = given;
    person_send_away(world, args->id, args->t, args->text, args->place);
}

static const Field direct_fields[] = {
    WHO,
    {FIELD("directive", Args, directive, KIND_STRUCT), .type = &directive_type,
     GIVEN(Args, has_directive), .doc = "What they are to do. Null clears it."},
};

static void apply_direct(World *world, void *given, Writer *result)
{
    (void)result;
    const Args *args = given;
    person_direct(world, args->id, args->has_directive ? &args->directive : NULL);
}

static bool may_choose(const World *world, PersonId id, const Action *action)
{
    EACH (const Action *const, free, town_of(world)->free_actions)
        if (*free == action)
            return !action->job || action->job == person_at(world, id)->job.id;
    return false;
}

static bool allow_direct(const World *world, const void *given, Errors *errors)
{
    const Args *args = given;
    const Directive *directive = &args->directive;
    const Path *at = PATH_KEY(NULL, "directive");
    if (args->has_directive && !may_choose(world, args->id, directive->action))
        return refuse_as(errors, ERROR_FORBIDDEN, PATH_KEY(at, "do"),
                         "must be one of those that the look `choices` lists");
    return allow_without(directive->at.count, PATH_KEY(at, "at"), errors) &&
           allow_without(directive->has_rank, PATH_KEY(at, "rank"), errors) &&
           (directive->target ? allow_in_reach(world, directive->target, "directive", errors)
                              : allow_if_able(world, args, errors));
}

static const Field go_fields[] = {
    WHO,
    {FIELD("to", Args, json, KIND_JSON), .flags = REQUIRED,
     .doc = "A place's id, or on a map a tile `[x, y]`."},
};

static bool check_go(const World *world, const void *given, Errors *errors)
{
    const Args *args = given;
    const Path *at = PATH_KEY(NULL, "to");
    if (!check_active(world, args, errors))
        return false;
    if (person_is_held(world, args->id))
        return refuse(errors, PATH_KEY(NULL, "id"), "\"%s\" cannot leave now: %s",
                      identity(world, args->id)->key->text,
                      person_at(world, args->id)->holds.at[0]->text);
    if (!json_is_string(args->json)) {
        size_t before = errors->total;
        GoCall call = {args->id, args->json, .checking = true, .errors = errors};
        hook_run(world, &go_hook, &call);
        return call.handled ? errors->total == before : refuse(errors, at, "must be a place's id");
    }
    Reader reader = {.world = world, .errors = errors};
    const Place *to =
        resolve_def(&reader, &place_table, sym(world, json_string_value(args->json)), at);
    const Place *from = person_origin(world, person_at(world, args->id));
    return to && (travel_time(world, args->id, from, to) != NEVER ||
                  refuse(errors, at, "there is no way from \"%s\" to \"%s\"", from->def.id->text,
                         to->def.id->text));
}

static void apply_go(World *world, void *given, Writer *result)
{
    (void)result;
    const Args *args = given;
    if (json_is_string(args->json))
        person_walk(world, args->id,
                    def_find(world, &place_table, sym(world, json_string_value(args->json))));
    else
        hook_run(world, &go_hook, &(GoCall){args->id, args->json});
}

enum { OUTCOME_FAILED, OUTCOME_DONE };
static const char *const outcome_words[] = {"failed", "done", NULL};

static const Field report_fields[] = {
    WHO,
    {FIELD("outcome", Args, outcome, KIND_ENUM), .words = outcome_words, .flags = REQUIRED,
     .doc = "How their doing went."},
    {FIELD("reason", Args, text, KIND_TEXT), .initial = "\"\"", .doc = "Why it failed."},
};

static void apply_report(World *world, void *given, Writer *result)
{
    (void)result;
    const Args *args = given;
    if (args->outcome == OUTCOME_DONE)
        complete_doing(world, args->id);
    else
        fail_doing(world, args->id,
                   args->text && args->text->size ? args->text : town_of(world)->words.failed);
}

/* Changing people */

static const Field set_var_fields[] = {
    WHO,
    {FIELD("name", Args, name, KIND_TEXT), .flags = REQUIRED, .doc = "The variable."},
    {FIELD("value", Args, value, KIND_VALUE),
     .doc = "Text, a number or a boolean. Null unsets it."},
};

static bool check_set_var(const World *world, const void *given, Errors *errors)
{
    const Args *args = given;
    return args->name != town_of(world)->words.money || args->value.kind == VALUE_NUMBER ||
           refuse(errors, PATH_KEY(NULL, "value"), "money must be a number");
}

static void apply_set_var(World *world, void *given, Writer *result)
{
    (void)result;
    const Args *args = given;
    var_set(world, args->id, args->name, args->value);
}

static const Field give_fields[] = {
    WHO,
    ITEM_ID,
    {FIELD("count", Args, amount, KIND_REAL), .initial = "1",
     .doc = "How many. A negative count takes."},
};

static void apply_give(World *world, void *given, Writer *result)
{
    (void)result;
    const Args *args = given;
    if (args->amount < 0)
        item_take(world, args->id, args->name, -args->amount);
    else
        item_give(world, args->id, args->name, args->amount);
}

static const Field transfer_fields[] = {
    {FIELD("from", Args, from, KIND_ID), .flags = REQUIRED,
     .doc = "The person, or else the place, that holds it."},
    {FIELD("to", Args, to, KIND_ID), .flags = REQUIRED,
     .doc = "The person, or else the place, that gets it."},
    ITEM_ID,
    {FIELD("count", Args, amount, KIND_REAL), .initial = "1", POSITIVE, .doc = "How many."},
};

static Holder holder_named(const World *world, Sym id)
{
    PersonId person = person_find(world, id);
    return person_lives(world, person) ? HELD_BY(person)
                                       : HELD_AT(def_find(world, &place_table, id));
}

static bool check_holder(const World *world, Sym id, const char *key, Errors *errors)
{
    Holder holder = holder_named(world, id);
    return holder.person || holder.place ||
           resolve_person(&(Reader){.world = world, .errors = errors}, id, false,
                          PATH_KEY(NULL, key));
}

static bool check_transfer(const World *world, const void *given, Errors *errors)
{
    const Args *args = given;
    bool known = check_holder(world, args->from, "from", errors);
    if (!check_holder(world, args->to, "to", errors) || !known)
        return false;
    if (args->from == args->to)
        return refuse(errors, PATH_KEY(NULL, "to"), "must differ from `from`");
    double held = holder_count(world, holder_named(world, args->from), args->name);
    return held >= args->amount ||
           refuse(errors, PATH_KEY(NULL, "count"), "\"%s\" holds only %g of \"%s\"",
                  args->from->text, held, args->name->text);
}

static bool allow_transfer(const World *world, const void *given, Errors *errors)
{
    const Args *args = given;
    Holder from = holder_named(world, args->from), to = holder_named(world, args->to);
    if (!allow_if_able(world, args, errors))
        return false;
    bool takes = to.person == world->asker && from.place && asker_sees_place(world, from.place) &&
                 place_within(from.place, person_at(world, world->asker)->home);
    if (from.person != world->asker)
        return takes || refuse_as(errors, ERROR_FORBIDDEN, PATH_KEY(NULL, "from"),
                                  "must be the player, or the home that they are at and take from");
    return (to.place && asker_sees_place(world, to.place)) ||
           allow_in_reach(world, to.person, "to", errors);
}

static void apply_transfer(World *world, void *given, Writer *result)
{
    (void)result;
    const Args *args = given;
    Holder from = holder_named(world, args->from), to = holder_named(world, args->to);
    const char *verb = !from.person ? "take" : to.person ? "give" : "leave";
    if (from.person || to.person)
        emit(world, &did_event,
             &(Report){.id = from.person ? from.person : to.person,
                       .name = sym(world, verb),
                       .other = from.person ? to.person : NOBODY,
                       .text = args->name,
                       .amount = fixed(args->amount)});
    holder_transfer(world, from, to, args->name, args->amount);
}

static const Field train_fields[] = {
    WHO,
    SKILL,
    {FIELD("hours", Args, amount, KIND_REAL), NOT_NEGATIVE, .flags = REQUIRED,
     .doc = "The hours of practice."},
};

static void apply_train(World *world, void *given, Writer *result)
{
    (void)result;
    const Args *args = given;
    skill_train(world, args->id, args->name, args->amount);
}

static const Field set_skill_fields[] = {
    WHO,
    SKILL,
    {FIELD("level", Args, amount, KIND_REAL), .flags = REQUIRED,
     .doc = "It is held between 0 and the skill's maximum."},
};

static void apply_set_skill(World *world, void *given, Writer *result)
{
    (void)result;
    const Args *args = given;
    skill_set(world, args->id, args->name, args->amount);
}

static const Field reward_fields[] = {
    WHO,
    {FIELD("action", Args, action, ACTION), .flags = REQUIRED, .doc = "The action."},
    {FIELD("amount", Args, amount, KIND_REAL), .flags = REQUIRED,
     .doc = "Added to the habit. A negative one puts them off."},
};

static void apply_reward(World *world, void *given, Writer *result)
{
    (void)result;
    const Args *args = given;
    habit_reward(world, args->id, args->action, args->amount);
}

/* Changing the world */

static const Field fact_fields[] = {
    {FIELD("key", Args, name, KIND_TEXT), .flags = REQUIRED, .doc = "The fact."},
    {FIELD("value", Args, value, KIND_VALUE), .initial = "true",
     .doc = "Text, a number or a boolean. Null unsets it."},
};

static void apply_fact(World *world, void *given, Writer *result)
{
    const Args *args = given;
    fact_set(world, args->name, args->value);
    put_value(result, args->value);
}

static const Field keep_fields[] = {
    {FIELD("key", Args, name, KIND_TEXT), .flags = REQUIRED, .doc = "What to keep it under."},
    {FIELD("value", Args, json, KIND_JSON), .doc = "Any JSON. Null drops the key."},
};

static void apply_keep(World *world, void *given, Writer *result)
{
    (void)result;
    Args *args = given;
    kept_set(world, args->name, take_json(args));
}

static const Field at_fields[] = {
    {FIELD("t", Args, t, KIND_FIXED), .flags = REQUIRED,
     .doc = "The minute at which it is due. One that has passed means now."},
    {FIELD("name", Args, name, KIND_TEXT), .flags = REQUIRED, .doc = "Passed back in the event."},
    {FIELD("data", Args, json, KIND_JSON), .initial = "{}", .doc = "Passed back too."},
};

static void apply_at(World *world, void *given, Writer *result)
{
    (void)result;
    Args *args = given;
    alarm_set(world, args->t, args->name, take_json(args));
}

static const Field log_fields[] = {
    {FIELD("kind", Args, name, KIND_TEXT), .flags = REQUIRED, .doc = "What kind of note it is."},
    {FIELD("who", Args, id, KIND_PERSON), .doc = "Whom it is about."},
    {FIELD("data", Args, json, KIND_JSON), .doc = "Passed back in the event."},
};

static void apply_log(World *world, void *given, Writer *result)
{
    (void)result;
    const Args *args = given;
    tell_note(world, args->id, args->name, args->json);
}

/* Looks */

static const Field why_fields[] = {WHO};

static void query_why(const World *world, const void *given, Writer *result)
{
    explain_decision(world, ((const Args *)given)->id, result);
}

static void query_choices(const World *world, const void *given, Writer *result)
{
    put_array(result);
    EACH (const Action *const, action, town_of(world)->free_actions) {
        if (!may_choose(world, ((const Args *)given)->id, *action))
            continue;
        put_object(result);
        put_def(put_key(result, "id"), *action);
        put_sym(put_key(result, "label"), action_label(*action));
        put_object_end(result);
    }
    put_array_end(result);
}

static const Field why_not_fields[] = {
    WHO,
    {FIELD("action", Args, name, KIND_TEXT), .flags = REQUIRED, .doc = "The action's id."},
};

static void query_why_not(const World *world, const void *given, Writer *result)
{
    const Args *args = given;
    explain_omission(world, args->id, args->name, result);
}

static void query_people(const World *world, const void *given, Writer *result)
{
    (void)given;
    put_array(result);
    EACH (const PersonId, id, world->living)
        if (person_is_active(world, *id) && asker_sees(world, *id))
            put_brief(world, *id, result);
    put_array_end(result);
}

static const Field need_of_fields[] = {
    WHO,
    {FIELD("need", Args, need, NEED), .flags = REQUIRED, .doc = "The need."},
};

static void query_need_of(const World *world, const void *given, Writer *result)
{
    const Args *args = given;
    put_real(result, need_level(world, args->id, args->need));
}

static const Field skill_of_fields[] = {WHO, SKILL};

static void query_skill_of(const World *world, const void *given, Writer *result)
{
    const Args *args = given;
    put_real(result, skill_level(world, args->id, args->name));
}

typedef struct {
    const Expr *expr;
} Mean;

static const Field mean_fields[] = {
    {FIELD("expr", Mean, expr, TERM), .flags = REQUIRED, .doc = "What to read of each person."},
};
static const Type mean_type = {TYPE(Mean, mean_fields)};

static void query_mean(const World *world, const void *args, Writer *result)
{
    double sum = 0;
    uint32_t count = 0;
    EACH (const PersonId, id, world->living) {
        if (!person_is_active(world, *id))
            continue;
        Ctx ctx = {world, *id, .place = person_place(world, *id)};
        sum += as_number(expr_value(((const Mean *)args)->expr, &ctx));
        count++;
    }
    if (count)
        put_real(result, sum / count);
}

const Method town_methods[] = {
    {"away", "Stops someone and takes them out of play until a given time.", PARAMS(away_fields),
     .apply = apply_away},
    {"direct", "Sets or clears someone's directive. They stop, and decide.", PARAMS(direct_fields),
     .apply = apply_direct,
     .access = {TO_PLAYERS, "id", allow_direct,
                "to one of their `choices`, without `at` or `rank`"}},
    {"go", "Stops someone and walks them to a place, where they decide.", PARAMS(go_fields),
     .check = check_go, .apply = apply_go, .access = {TO_PLAYERS, "id"}},
    {"report", "Fails what someone is doing, or completes it now and in full.",
     PARAMS(report_fields), .check = check_active, .apply = apply_report},
    {"setVar", "Sets someone's variable.", PARAMS(set_var_fields), .check = check_set_var,
     .apply = apply_set_var},
    {"give", "Gives someone an item, or takes it from them and then from their home.",
     PARAMS(give_fields), .apply = apply_give},
    {"transfer", "Moves items from one holder to another.", PARAMS(transfer_fields),
     .check = check_transfer, .apply = apply_transfer,
     .access = {TO_PLAYERS, NULL, allow_transfer,
                "to give or put down their own things where they are, or take from home"}},
    {"train", "Has someone practise a skill.", PARAMS(train_fields), .apply = apply_train},
    {"setSkill", "Sets the level of someone's skill.", PARAMS(set_skill_fields),
     .apply = apply_set_skill},
    {"reward", "Strengthens or weakens someone's habit for an action.", PARAMS(reward_fields),
     .apply = apply_reward},
    {"fact", "Sets a fact.", PARAMS(fact_fields), "The value.", .apply = apply_fact},
    {"keep", "Keeps a game's own JSON in the world, where the term `game:` reads it.",
     PARAMS(keep_fields), .apply = apply_keep},
    {"at", "Sets a timer, which emits `timer` when it is due.", PARAMS(at_fields),
     .apply = apply_at},
    {"log", "Emits a `note`.", PARAMS(log_fields), .apply = apply_log},

    {"why", "Someone's last decision, beside their options as they weigh now.", PARAMS(why_fields),
     "`{t, who, picked, candidates, reason}`, or null before their first.", .query = query_why,
     .access = {TO_VIEWERS}},
    {"whyNot", "Why someone is not doing an action.", PARAMS(why_not_fields), "Text.",
     .query = query_why_not, .access = {TO_VIEWERS}},
    {"choices", "The actions that someone may take up of their own accord, if conditions allow.",
     PARAMS(why_fields), "A list of `{id, label}`.", .query = query_choices,
     .access = {TO_ALL, "id"}},
    {"people", "Everyone who is active.", &(const Type){.name = "Args", .size = sizeof(Args)},
     "A list of `{id, name, status, place, doing}`.", .query = query_people,
     .access = {TO_ALL, .doc = "shown only those in sight"}},
    {"mean",
     "The mean of a term, condition or expression over everyone who is active. True counts as 1.",
     &mean_type, "A number, or null if nobody is.", .query = query_mean, .access = {TO_VIEWERS}},
    {"needOf", "The level of someone's need.", PARAMS(need_of_fields), "A number from 0 to 1.",
     .query = query_need_of, .access = {TO_ALL, "id"}},
    {"skillOf", "The level of someone's skill.", PARAMS(skill_of_fields), "A number.",
     .query = query_skill_of, .access = {TO_ALL, "id"}},
    {0},
};
