/* The town's effects. */
#include "core/modules/town/module/internal.h"
#include "core/modules/town/module/summons.h"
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

/* Jobs are not declared apart from people, so the terms of one are copied from someone who has it.
 */
static const Job *job_as_held(const World *world, Sym id, PersonId target)
{
    if (target && (!id || person_at(world, target)->job.id == id))
        return &person_at(world, target)->job;
    if (!id)
        return NULL;
    world_spend(world, world->living.count / 16);
    EACH (const PersonId, person, world->living)
        if (person_at(world, *person)->job.id == id)
            return &person_at(world, *person)->job;
    return NULL;
}

static void job_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign, (void)value;
    const Job *held = job_as_held(world, arg->text, ctx->target), bare = {arg->text};
    const Job *job = held ? held : &bare;
    if (job->id)
        person_set_job(world, ctx->person, job);
}

static void quit_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)arg, (void)assign, (void)value;
    person_set_job(world, ctx->person, NULL);
}

static void reward_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign;
    habit_reward(world, ctx->person, arg->def, as_number(value));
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
    {"job",
     "job[:<id>]",
     "Gives them that job, with the place and shifts of the target or else the first person who "
     "has it. Bare, it gives them the target's.",
     {ARG_TEXT, true, .bind = bind_id},
     .apply = job_effect},
    {"quit", "quit", "They give up their job.", .apply = quit_effect},
    {"reward",
     "reward:<action>=<amount>",
     "Strengthens or weakens their habit for an action.",
     {ARG_DEF, .table = &action_table},
     ASSIGN_SET,
     .apply = reward_effect},
    {"go",
     "go:<place>",
     "They stop, and walk there.",
     {ARG_DEF, .table = &place_table},
     .apply = go_effect},
    {"direct",
     "direct:<action>",
     "Directs them to do it once, with the target if there is one.",
     {ARG_DEF, .table = &action_table},
     .apply = direct_effect},
    {"away", "away*<minutes>", "Takes them out of play for so long.", .assigns = ASSIGN_COUNT,
     .apply = away_effect},
    {"confine",
     "confine[:<place>]*<minutes>",
     "Puts them there, or else at home, where they do nothing for so long. They come out with "
     "needs as after an absence.",
     {ARG_DEF, true, &place_table},
     ASSIGN_COUNT,
     .apply = confine_effect},
    {0},
};
