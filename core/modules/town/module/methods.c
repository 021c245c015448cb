/* The town's table of methods, and the inputs that only set something. */
#include "core/modules/town/module/methods.h"

#define PARAMS(fields)                                                                             \
    .params = &(const Type)                                                                        \
    {                                                                                              \
        TYPE(TownArgs, fields)                                                                     \
    }

static json_t *take_json(TownArgs *args)
{
    json_t *json = args->json;
    args->json = NULL;
    return json;
}

/* Changing people */

static const Field set_var_fields[] = {
    WHO,
    {FIELD("name", TownArgs, name, KIND_TEXT), .flags = REQUIRED, .doc = "The variable."},
    {FIELD("value", TownArgs, value, KIND_VALUE),
     .doc = "Text, a number or a boolean. Null unsets it."},
};

static bool check_set_var(const World *world, const void *given, Errors *errors)
{
    const TownArgs *args = given;
    return args->name != town_of(world)->caches.words.money || args->value.kind == VALUE_NUMBER ||
           refuse(errors, PATH_KEY(NULL, "value"), "money must be a number");
}

static void apply_set_var(World *world, void *given, Writer *result)
{
    (void)result;
    const TownArgs *args = given;
    var_set(world, args->id, args->name, args->value);
}

static const Field train_fields[] = {
    WHO,
    SKILL,
    {FIELD("hours", TownArgs, amount, KIND_REAL), NOT_NEGATIVE, .flags = REQUIRED,
     .doc = "The hours of practice."},
};

static void apply_train(World *world, void *given, Writer *result)
{
    (void)result;
    const TownArgs *args = given;
    skill_train(world, args->id, args->name, args->amount);
}

static const Field set_skill_fields[] = {
    WHO,
    SKILL,
    {FIELD("level", TownArgs, amount, KIND_REAL), .flags = REQUIRED,
     .doc = "It is held between 0 and the skill's maximum."},
};

static void apply_set_skill(World *world, void *given, Writer *result)
{
    (void)result;
    const TownArgs *args = given;
    skill_set(world, args->id, args->name, args->amount);
}

static const Field reward_fields[] = {
    WHO,
    {FIELD("action", TownArgs, action, ACTION), .flags = REQUIRED, .doc = "The action."},
    {FIELD("amount", TownArgs, amount, KIND_REAL), .flags = REQUIRED,
     .doc = "Added to the habit. A negative one puts them off."},
};

static void apply_reward(World *world, void *given, Writer *result)
{
    (void)result;
    const TownArgs *args = given;
    habit_reward(world, args->id, args->action, args->amount);
}

/* Changing the world */

static const Field fact_fields[] = {
    {FIELD("key", TownArgs, name, KIND_TEXT), .flags = REQUIRED, .doc = "The fact."},
    {FIELD("value", TownArgs, value, KIND_VALUE), .initial = "true",
     .doc = "Text, a number or a boolean. Null unsets it."},
};

static void apply_fact(World *world, void *given, Writer *result)
{
    const TownArgs *args = given;
    fact_set(world, args->name, args->value);
    put_value(result, args->value);
}

static const Field keep_fields[] = {
    {FIELD("key", TownArgs, name, KIND_TEXT), .flags = REQUIRED, .doc = "What to keep it under."},
    {FIELD("value", TownArgs, json, KIND_JSON), .doc = "Any JSON. Null drops the key."},
};

static void apply_keep(World *world, void *given, Writer *result)
{
    (void)result;
    TownArgs *args = given;
    kept_set(world, args->name, take_json(args));
}

static const Field at_fields[] = {
    {FIELD("t", TownArgs, t, KIND_FIXED), .flags = REQUIRED,
     .doc = "The minute at which it is due. One that has passed means now."},
    {FIELD("name", TownArgs, name, KIND_TEXT), .flags = REQUIRED,
     .doc = "Passed back in the event."},
    {FIELD("data", TownArgs, json, KIND_JSON), .initial = "{}", .doc = "Passed back too."},
};

static void apply_at(World *world, void *given, Writer *result)
{
    (void)result;
    TownArgs *args = given;
    alarm_set(world, args->t, args->name, take_json(args));
}

static const Field log_fields[] = {
    {FIELD("kind", TownArgs, name, KIND_TEXT), .flags = REQUIRED,
     .doc = "What kind of note it is."},
    {FIELD("who", TownArgs, id, KIND_PERSON), .doc = "Whom it is about."},
    {FIELD("data", TownArgs, json, KIND_JSON), .doc = "Passed back in the event."},
};

static void apply_log(World *world, void *given, Writer *result)
{
    (void)result;
    const TownArgs *args = given;
    tell_note(world, args->id, args->name, args->json);
}

const Method town_methods[] = {
    {"away", "Stops someone and takes them out of play until a given time.", .params = &away_args,
     .apply = apply_away},
    {"direct", "Sets or clears someone's directive. They stop, and decide.", .params = &direct_args,
     .apply = apply_direct,
     .access = {TO_PLAYERS, "id", allow_direct,
                "to one of their `choices`, without `at` or `rank`"}},
    {"go", "Stops someone and walks them to a place, where they decide.", .params = &go_args,
     .check = check_go, .apply = apply_go, .access = {TO_PLAYERS, "id"}},
    {"report", "Fails what someone is doing, or completes it now and in full.",
     .params = &report_args, .check = check_active, .apply = apply_report},
    {"observe",
     "Says where the game has people, and who is within talking distance. Only what it changes is "
     "logged. If that is nothing, its `seq` is null.",
     .params = &observe_args, .check = check_observe, .apply = apply_observe,
     .reduce = reduce_observe},
    {"setVar", "Sets someone's variable.", PARAMS(set_var_fields), .check = check_set_var,
     .apply = apply_set_var},
    {"give", "Gives someone an item, or takes it from them and then from their home.",
     .params = &give_args, .apply = apply_give},
    {"transfer", "Moves items from one holder to another.", .params = &transfer_args,
     .check = check_transfer, .apply = apply_transfer,
     .access = {TO_PLAYERS, NULL, allow_transfer,
                "to give or put down their own things where they are, or take from home"}},
    {"train", "Has someone practise a skill.", PARAMS(train_fields), .apply = apply_train},
    {"setSkill", "Sets the level of someone's skill.", PARAMS(set_skill_fields),
     .apply = apply_set_skill},
    {"reward", "Strengthens or weakens someone's habit for an action.", PARAMS(reward_fields),
     .apply = apply_reward},
    {"fact", "Sets a fact.", PARAMS(fact_fields), "The value.",
     .shape = SHAPE("string|number|boolean|null"), .apply = apply_fact},
    {"keep", "Keeps a game's own JSON in the world, where the term `game:` reads it.",
     PARAMS(keep_fields), .apply = apply_keep},
    {"at", "Sets a timer, which emits `timer` when it is due.", PARAMS(at_fields),
     .apply = apply_at},
    {"log", "Emits a `note`.", PARAMS(log_fields), .apply = apply_log},

    {"why", "Someone's last decision, beside their options as they weigh now.", .params = &why_args,
     "`{t, who, picked, candidates, reason}`, or null before their first.",
     .shape = &decision_shape, .query = query_why, .access = {TO_VIEWERS}},
    {"whyNot", "Why someone is not doing an action.", .params = &why_not_args, "Text.",
     .shape = SHAPE("string"), .query = query_why_not, .access = {TO_VIEWERS}},
    {"choices", "The actions that someone may take up of their own accord, if conditions allow.",
     .params = &why_args, "A list of `{id, label}`.",
     .shape = SHAPE("[{'id': 'string', 'label': 'string'}]"), .query = query_choices,
     .access = {TO_ALL, "id"}},
    {"people", "Everyone who is active.", &(const Type){.name = "Args", .size = sizeof(TownArgs)},
     "A list of `{id, name, status, place, doing}`.", .shape = SHAPE("['Brief']"),
     .query = query_people, .access = {TO_ALL, .doc = "shown only those in sight"}},
    {"mean",
     "The mean of a term, condition or expression over everyone who is active. True counts as 1.",
     &mean_type, "A number, or null if nobody is.", .shape = SHAPE("number|null"),
     .query = query_mean, .access = {TO_VIEWERS}},
    {"each", "The values of some terms, conditions or expressions for everyone who is active.",
     &each_type, "A list for each person: their id, and then the values.",
     .shape = SHAPE("[['string|number|boolean|null']]"), .check = check_each, .query = query_each,
     .access = {TO_VIEWERS}},
    {"needOf", "The level of someone's need.", .params = &need_of_args, "A number from 0 to 1.",
     .shape = SHAPE("number"), .query = query_need_of, .access = {TO_ALL, "id"}},
    {"skillOf", "The level of someone's skill.", .params = &skill_of_args, "A number.",
     .shape = SHAPE("number"), .query = query_skill_of, .access = {TO_ALL, "id"}},
    {0},
};
