/* The town's effects. */
#include "core/modules/town/module/internal.h"
#include <math.h>

/* `=` and a bare effect set any value; the other operators work on numbers. */
static Value combined(Value old, Assign assign, Value value)
{
    if (assign == ASSIGN_SET || assign == ASSIGN_NONE)
        return value;
    return value_number(assigned(as_number(old), assign, value));
}

static void var_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    var_set(world, ctx->person, arg->text,
            combined(var_of(world, ctx->person, arg->text), assign, value));
}

static void money_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)arg;
    Person *person = person_at(world, ctx->person);
    person->money = fixed(assigned(real(person->money), assign, value));
}

static void need_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    need_set(world, ctx->person, arg->def,
             assigned(need_level(world, ctx->person, arg->def), assign, value));
}

static void skill_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    skill_set(world, ctx->person, arg->text,
              assigned(skill_level(world, ctx->person, arg->text), assign, value));
}

static void fact_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)ctx;
    fact_set(world, arg->text, combined(fact_value(world, arg->text), assign, value));
}

static json_t *json_of(Value value)
{
    switch (value.kind) {
    case VALUE_BOOL:
        return json_boolean(value.number != 0);
    case VALUE_NUMBER:
        return value.number == floor(value.number) ? json_integer((json_int_t)value.number)
                                                   : json_real(value.number);
    case VALUE_TEXT:
        return json_stringn(value.text->text, value.text->size);
    default:
        return NULL;
    }
}

static void game_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)ctx;
    const json_t *kept = kept_value(world, arg->text);
    Value old = value_number(json_is_true(kept) ? 1 : json_number_value(kept));
    kept_set(world, arg->text, json_of(value_stored(combined(old, assign, value))));
}

/* A bare effect's value is true, which counts as 1. */

static void give_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign;
    item_give(world, ctx->person, arg->text, as_number(value));
}

static void take_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign;
    item_take(world, ctx->person, arg->text, as_number(value));
}

static void train_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign;
    skill_train(world, ctx->person, arg->text, as_number(value));
}

static void log_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign, (void)value;
    tell_note(world, ctx->person, arg->text, NULL);
}

static bool bind_id(Reader *reader, Arg *arg, const Path *at)
{
    return is_id(arg->text->text, arg->text->size) ||
           refuse(reader->errors, at, "\"%s\" is not an id", arg->text->text);
}

#define AN_ID .arg = {ARG_TEXT, .bind = bind_id}

const Effect town_effects[] = {
    {"var",
     "var.<name>=<value>",
     "Changes the person's variable. Bare, it sets it to true.",
     {ARG_TEXT},
     ASSIGN_ANY | ASSIGN_NONE,
     .any_value = true,
     .apply = var_effect},
    {"money", "money+=<amount>", "Changes their own money.", .assigns = ASSIGN_ANY,
     .apply = money_effect},
    {"need",
     "need.<need>-=<amount>",
     "Changes their need, within 0 to 1.",
     {ARG_DEF, .table = &need_table},
     ASSIGN_ANY,
     .apply = need_effect},
    {"skill", "skill.<skill>+=<amount>", "Changes their skill, within 0 to its maximum.", AN_ID,
     ASSIGN_ANY, .apply = skill_effect},
    {"fact",
     "fact:<key>[=<value>]",
     "Changes a fact. Bare, it sets it to true.",
     {ARG_TEXT},
     ASSIGN_ANY | ASSIGN_NONE,
     .any_value = true,
     .impersonal = true,
     .apply = fact_effect},
    {"game",
     "game:<key>[=<value>]",
     "Changes a kept value. Bare, it sets it to true.",
     {ARG_TEXT},
     ASSIGN_ANY | ASSIGN_NONE,
     .any_value = true,
     .impersonal = true,
     .apply = game_effect},
    {"give", "give:<item>[*<count>]", "Gives them one of an item, or so many.", AN_ID,
     ASSIGN_NONE | ASSIGN_COUNT, .apply = give_effect},
    {"take", "take:<item>[*<count>]", "Takes from what they carry, and then from their home.",
     AN_ID, ASSIGN_NONE | ASSIGN_COUNT, .apply = take_effect},
    {"train", "train:<skill>[=<hours>]", "Practises a skill for an hour, or so many.", AN_ID,
     ASSIGN_NONE | ASSIGN_SET, .apply = train_effect},
    {"log",
     "log:<kind>",
     "Emits a `note` about them.",
     {ARG_TEXT},
     .impersonal = true,
     .apply = log_effect},
    {0},
};
