/* The terms and effects of `relations`. */
#include "core/modules/relations/deed.h"
#include "core/modules/relations/internal.h"
#include "core/modules/town/action.h"
#include <string.h>

#define OTHER_PERSON .arg = {.kind = ARG_PERSON, .optional = true}
#define GROUP_AND_SUBJECT .arg = {.kind = ARG_TEXT, .bind = bind_standing}

static Value regard_term(const Ctx *ctx, const Arg *arg)
{
    return value_number(regard_of(ctx->world, ctx->person, arg_other(ctx, arg)));
}

static Value attraction_term(const Ctx *ctx, const Arg *arg)
{
    return value_number(attraction_of(ctx->world, ctx->person, arg_other(ctx, arg)));
}

static Value compat_term(const Ctx *ctx, const Arg *arg)
{
    return value_number(compat_of(ctx->world, ctx->person, arg_other(ctx, arg)));
}

static Value friend_term(const Ctx *ctx, const Arg *arg)
{
    PersonId other = arg_other(ctx, arg);
    return value_bool(other && regard_of(ctx->world, ctx->person, other) >=
                                   relations_settings(ctx->world)->friend_at);
}

static Value foe_term(const Ctx *ctx, const Arg *arg)
{
    PersonId other = arg_other(ctx, arg);
    return value_bool(other && regard_of(ctx->world, ctx->person, other) <=
                                   relations_settings(ctx->world)->foe_at);
}

static Value partner_term(const Ctx *ctx, const Arg *arg)
{
    return value_bool(are_partners(ctx->world, ctx->person, arg_other(ctx, arg)));
}

Value partnered_term(const Ctx *ctx, const Arg *arg)
{
    (void)arg;
    return value_bool(partner_of(ctx->world, ctx->person) != NOBODY);
}

static Value kin_term(const Ctx *ctx, const Arg *arg)
{
    return value_bool(are_kin(ctx->world, ctx->person, arg_other(ctx, arg)));
}

static Value met_term(const Ctx *ctx, const Arg *arg)
{
    const Relation *relation = relation_find(ctx->world, ctx->person, arg_other(ctx, arg));
    return value_number(relation ? relation->met : 0);
}

static Value member_term(const Ctx *ctx, const Arg *arg)
{
    return value_bool(is_member(ctx->world, ctx->person, arg->def));
}

/* "<group>" or "<group>.<subject>". An id may hold dots, so the longest group's id wins. */
static bool bind_standing(Reader *reader, Arg *arg, const Path *at)
{
    const World *world = reader->world;
    const char *text = arg->text->text;
    size_t size = arg->text->size;
    Sym group = arg->text;
    for (const char *dot;
         !def_find(world, &group_table, group) && (dot = strrchr(group->text, '.'));) {
        size = (size_t)(dot - group->text);
        group = sym_format(world, "%.*s", (int)size, text);
    }
    arg->def = resolve_def(reader, &group_table, group, at);
    if (!arg->def || group == arg->text)
        return arg->def != NULL;
    arg->person = resolve_person(reader, sym(world, text + size + 1), true, at);
    return arg->person != NOBODY;
}

static PersonId standing_subject(const Ctx *ctx, const Arg *arg)
{
    PersonId subject = arg->person ? arg->person : ctx->person;
    return person_lives(ctx->world, subject) ? subject : NOBODY;
}

static GroupStanding standing_named(const Ctx *ctx, const Arg *arg)
{
    PersonId subject = standing_subject(ctx, arg);
    return subject ? standing_of(ctx->world, subject, arg->def) : (GroupStanding){0};
}

static Value fame_term(const Ctx *ctx, const Arg *arg)
{
    return value_number(real(standing_named(ctx, arg).fame));
}

static Value infamy_term(const Ctx *ctx, const Arg *arg)
{
    return value_number(real(standing_named(ctx, arg).infamy));
}

const Term relations_terms[] = {
    {"regard", "regard[:<id>]", "Their regard for the target, or for that person, from -1 to 1.",
     OTHER_PERSON, .eval = regard_term},
    {"attraction", "attraction[:<id>]",
     "Their attraction to the other, from -1 to 1; 0 for two who cannot be a couple.", OTHER_PERSON,
     .eval = attraction_term},
    {"compat", "compat[:<id>]", "How well the two suit each other, from -1 to 1.", OTHER_PERSON,
     .eval = compat_term},
    {"friend", "friend[:<id>]", "Whether their regard for the other is `friendAt` or more.",
     OTHER_PERSON, .eval = friend_term},
    {"foe", "foe[:<id>]", "Whether their regard for the other is `foeAt` or less.", OTHER_PERSON,
     .eval = foe_term},
    {"partner", "partner[:<id>]", "Whether the other is their partner.", OTHER_PERSON,
     .eval = partner_term},
    {"partnered", "partnered", "Whether they have a partner.", .eval = partnered_term},
    {"kin", "kin[:<id>]", "Whether the two share a household, or are parent, child or sibling.",
     OTHER_PERSON, .eval = kin_term},
    {"met", "met[:<id>]", "How many meetings with the other they remember.", OTHER_PERSON,
     .eval = met_term},
    {"member", "member:<group>", "Whether they are in the group.",
     .arg = {.kind = ARG_DEF, .table = &group_table}, .eval = member_term},
    {"fame", "fame:<group>[.<subject>]",
     "The subject's fame with the group, from 0 to 1; by default, their own.", GROUP_AND_SUBJECT,
     .impersonal = true, .eval = fame_term},
    {"infamy", "infamy:<group>[.<subject>]",
     "The subject's infamy with the group, from 0 to 1; by default, their own.", GROUP_AND_SUBJECT,
     .impersonal = true, .eval = infamy_term},
    {0},
};

/* The kind of exchange, or else the action, that an effect belongs to. */
static Sym effect_reason(const Ctx *ctx)
{
    const RelationsState *state = relations_state(ctx->world);
    for (uint32_t i = 0; i < ctx->data_count; i++)
        if (ctx->data[i].key == state->words.kind && ctx->data[i].value.kind == VALUE_TEXT)
            return ctx->data[i].value.text;
    return ctx->action ? ctx->action->def.id : state->words.effect;
}

static void regard_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    PersonId other = arg_other(ctx, arg);
    if (assign == ASSIGN_SET)
        regard_set(world, ctx->person, other, as_number(value), effect_reason(ctx));
    else
        regard_change(world, ctx->person, other, assigned(0, assign, value), effect_reason(ctx),
                      (Cause){0});
}

/* What to add to `level` to carry out the assignment. */
static double change_for(Small level, Assign assign, Value value)
{
    return assigned(real(level), assign, value) - real(level);
}

static void fame_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    PersonId subject = standing_subject(ctx, arg);
    double change = change_for(standing_named(ctx, arg).fame, assign, value);
    if (subject)
        standing_change(world, subject, arg->def, change, 0);
}

static void infamy_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    PersonId subject = standing_subject(ctx, arg);
    double change = change_for(standing_named(ctx, arg).infamy, assign, value);
    if (subject)
        standing_change(world, subject, arg->def, 0, change);
}

static void attraction_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign,
                              Value value)
{
    PersonId other = arg_other(ctx, arg);
    double old = attraction_of(world, ctx->person, other);
    if (other && other != ctx->person)
        attraction_change(world, ctx->person, other, assigned(old, assign, value) - old);
}

static void sentiment_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign,
                             Value value)
{
    (void)assign;
    sentiment_give(world, ctx->person, ctx->target, arg->text, clamp(as_number(value), -2, 2), 0,
                   (Cause){0});
}

static void join_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign, (void)value;
    group_join(world, ctx->person, arg->def);
}

static void leave_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign, (void)value;
    group_leave(world, ctx->person, arg->def);
}

static void did_effect(World *world, const Ctx *ctx, const Arg *arg, Assign assign, Value value)
{
    (void)assign, (void)value;
    deed_do(world,
            &(DeedCall){arg->def, ctx->person, ctx->target == ctx->person ? NOBODY : ctx->target});
}

const Effect relations_effects[] = {
    {"attraction", "attraction[:<id>]+=n",
     "Changes their attraction to the other, if the two may be a couple.", OTHER_PERSON,
     .assigns = ASSIGN_ANY, .apply = attraction_effect},
    {"sentiment",
     "sentiment:<label>=n",
     "Gives them a lasting sentiment about the target.",
     {ARG_TEXT},
     .assigns = ASSIGN_SET,
     .apply = sentiment_effect},
    {"join",
     "join:<group>",
     "Puts them in the group.",
     {ARG_DEF, .table = &group_table},
     .apply = join_effect},
    {"leave",
     "leave:<group>",
     "Takes them out of the group.",
     {ARG_DEF, .table = &group_table},
     .apply = leave_effect},
    {"did",
     "did:<deed>",
     "They do the deed, for the target if there is one.",
     {ARG_DEF, .table = &deed_table},
     .apply = did_effect},
    {"regard", "regard[:<id>]+=n", "Moves or sets their regard for the target, or for that person.",
     OTHER_PERSON, .assigns = ASSIGN_SET | ASSIGN_ADD | ASSIGN_SUBTRACT, .apply = regard_effect},
    {"fame", "fame:<group>[.<subject>]+=n", "Changes the subject's fame with the group.",
     GROUP_AND_SUBJECT, .assigns = ASSIGN_ANY, .impersonal = true, .apply = fame_effect},
    {"infamy", "infamy:<group>[.<subject>]+=n", "Changes the subject's infamy with the group.",
     GROUP_AND_SUBJECT, .assigns = ASSIGN_ANY, .impersonal = true, .apply = infamy_effect},
    {0},
};
