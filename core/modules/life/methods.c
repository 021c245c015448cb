/* The inputs, looks and terms of `cradle`. */
#include "core/modules/life/cradle.h"
#include "core/schema/slice.h"

/* Inputs */

typedef struct {
    PersonId a, b;
} CoupleArgs;

static const Field pair_fields[] = {
    {FIELD("a", CoupleArgs, a, KIND_PERSON), .flags = REQUIRED, .doc = "One of them."},
    {FIELD("b", CoupleArgs, b, KIND_PERSON), .flags = REQUIRED, .doc = "The other."},
};
static const Type pair_type = {TYPE(CoupleArgs, pair_fields)};

static bool check_pair(const World *world, const void *args, Errors *errors)
{
    const CoupleArgs *pair = args;
    const char *why = couple_bar(world, pair->a, pair->b);
    return !why || refuse_couple(world, pair->a, pair->b, why, PATH_KEY(NULL, "b"), errors);
}

static void apply_pair(World *world, void *args, Writer *result)
{
    (void)result;
    const CoupleArgs *pair = args;
    pair_up(world, pair->a, pair->b);
}

static const Field birth_fields[] = {
    {FIELD("parents", Birth, parents, PERSON_LIST), .flags = REQUIRED,
     .doc = "One or two adults. They need not be partners, or fertile."},
    {FIELD("def", Birth, def, KIND_JSON), .initial = "{}",
     .doc = "Part of the child's definition, over what it would otherwise get."},
    {FIELD("id", Birth, id, KIND_ID), .doc = "The child's id; else `born1`, `born2` and so on."},
};
static const Type birth_type = {TYPE(Birth, birth_fields)};

static bool check_birth(const World *world, const void *args, Errors *errors)
{
    return birth_check(world, args, errors);
}

static void apply_birth(World *world, void *args, Writer *result)
{
    put_person(result, give_birth(world, args));
}

typedef struct {
    PersonId id;
    Sym why;
} Departure;

static const Field departure_fields[] = {
    {FIELD("id", Departure, id, KIND_PERSON), .flags = REQUIRED, .doc = "Who."},
    {FIELD("why", Departure, why, KIND_TEXT), .initial = "\"left\"",
     .doc = "As it would follow their name: \"died\"."},
};
static const Type departure_type = {TYPE(Departure, departure_fields)};

static void apply_depart(World *world, void *args, Writer *result)
{
    (void)result;
    const Departure *departure = args;
    life_depart(world, departure->id,
                departure->why ? departure->why : cradle_of(world)->words.left);
}

/* Looks */

typedef struct {
    PersonId id;
    Slice slice;
} Someone;

static const Field living_fields[] = {
    {FIELD("id", Someone, id, KIND_PERSON), .flags = REQUIRED, .doc = "Who."},
};
static const Type living_type = {
    .name = "SomeoneLiving", .size = sizeof(Someone), .count = 1, .fields = living_fields};

static const Field anyone_fields[] = {
    {FIELD("id", Someone, id, KIND_PERSON), .flags = REQUIRED | GONE_TOO,
     .doc = "Who. They may have left."},
    SLICE_FIELDS(Someone),
};
static const Type anyone_type = {
    .name = "AnyoneEver", .size = sizeof(Someone), .count = 1, .fields = anyone_fields};

static const Type children_type = {TYPE(Someone, anyone_fields)};

static const Field departed_fields[] = {SLICE_FIELDS(Someone)};
static const Type departed_type = {TYPE(Someone, departed_fields)};

static Slice slice_asked(const void *args)
{
    return ((const Someone *)args)->slice;
}

static PersonId asked_about(const void *args)
{
    return ((const Someone *)args)->id;
}

static void query_age(const World *world, const void *args, Writer *result)
{
    put_real(result, life_age(world, asked_about(args)));
}

static void query_stage(const World *world, const void *args, Writer *result)
{
    put_sym(result, life_stage(world, asked_about(args)));
}

static void query_parents(const World *world, const void *args, Writer *result)
{
    put_parents(world, asked_about(args), result);
}

static bool check_children(const World *world, const void *args, Errors *errors)
{
    People children = children_of(world, asked_about(args));
    bool fits = slice_check(slice_asked(args), children.count, errors);
    vec_free(&children);
    return fits;
}

static void query_children(const World *world, const void *args, Writer *result)
{
    People children = children_of(world, asked_about(args));
    uint32_t end = slice_end(slice_asked(args), children.count);
    put_array(result);
    for (uint32_t i = slice_begin(slice_asked(args), children.count); i < end; i++)
        put_person(result, children.at[i]);
    put_array_end(result);
    vec_free(&children);
}

static bool check_departed(const World *world, const void *args, Errors *errors)
{
    return slice_check(slice_asked(args), cradle_of(world)->departed.count, errors);
}

static void query_departed(const World *world, const void *args, Writer *result)
{
    const Cradle *cradle = cradle_of(world);
    uint32_t begin = slice_begin(slice_asked(args), cradle->departed.count);
    uint32_t count = slice_end(slice_asked(args), cradle->departed.count) - begin;
    VEC(Departed) part = {count ? cradle->departed.at + begin : NULL, count};
    put_field(result, type_field(&cradle_type, "departed"), &part);
}

static void query_may_pair(const World *world, const void *args, Writer *result)
{
    const CoupleArgs *pair = args;
    const char *why = couple_bar(world, pair->a, pair->b);
    put_object(result);
    put_bool(put_key(result, "allowed"), !why);
    put_text(put_key(result, "why"), why);
    put_object_end(result);
}

const Method life_methods[] = {
    {.name = "cradle.pair",
     .doc = "Makes two adults partners. `b` moves into the home and household of `a`.",
     .params = &pair_type,
     .check = check_pair,
     .apply = apply_pair},
    {.name = "cradle.propose",
     .doc = "Has someone ask another to be their partner. A player accepts by proposing in turn.",
     .params = &proposal_type,
     .returns = "Whether they are now a couple.",
     .shape = SHAPE("boolean"),
     .check = check_proposal,
     .apply = apply_proposal,
     .access = {TO_PLAYERS, "id", allow_proposal, "to someone in reach"}},
    {.name = "cradle.part",
     .doc = "Has someone leave their partner, and withdraw any proposal. Nobody moves.",
     .params = &parting_type,
     .apply = apply_parting,
     .access = {TO_PLAYERS, "id"}},
    {.name = "cradle.wantChild",
     .doc = "Lets a player have one child with their partner, by the usual chance and conditions.",
     .params = &wish_type,
     .check = check_partnered,
     .apply = apply_wish,
     .access = {TO_PLAYERS, "id"}},
    {.name = "cradle.birth",
     .doc = "A child is born now.",
     .params = &birth_type,
     .returns = "The child's id.",
     .shape = SHAPE("string"),
     .check = check_birth,
     .apply = apply_birth},
    {.name = "cradle.depart",
     .doc = "Takes someone out for good, with grief and inheritance.",
     .params = &departure_type,
     .apply = apply_depart},
    {.name = "cradle.age",
     .doc = "How old someone is.",
     .params = &living_type,
     .returns = "Years, with a fraction.",
     .shape = SHAPE("number"),
     .query = query_age,
     .access = {TO_ALL, "id"}},
    {.name = "cradle.stage",
     .doc = "Someone's stage of life.",
     .params = &living_type,
     .returns = "Its name, or null before the first stage.",
     .shape = SHAPE("string|null"),
     .query = query_stage,
     .access = {TO_ALL, "id"}},
    {.name = "cradle.parents",
     .doc = "Someone's parents, living or not.",
     .params = &anyone_type,
     .returns = "Their ids.",
     .shape = SHAPE("['string']"),
     .query = query_parents,
     .access = {TO_ALL, "id"}},
    {.name = "cradle.children",
     .doc = "Someone's children, living or not.",
     .params = &children_type,
     .returns = "Their ids, in joining order.",
     .shape = SHAPE("['string']"),
     .check = check_children,
     .query = query_children,
     .access = {TO_ALL, "id"}},
    {.name = "cradle.departed",
     .doc = "All who have left, in joining order.",
     .params = &departed_type,
     .returns = "By id, `{name, born?, left, why, partner?, minor?}`.",
     .shape = SHAPE("{'*': {'name': 'string', 'born?': 'number', 'left': 'number', 'why': 'string',"
                    " 'partner?': 'string', 'minor?': 'boolean'}}"),
     .check = check_departed,
     .query = query_departed,
     .access = {TO_VIEWERS}},
    {.name = "cradle.mayPair",
     .doc = "Whether two people pass the guard on couples.",
     .params = &pair_type,
     .returns = "`{allowed, why}`, with the reason if they do not.",
     .shape = SHAPE("{'allowed': 'boolean', 'why': 'string|null'}"),
     .query = query_may_pair,
     .access = {TO_VIEWERS}},
    {0},
};

/* Terms */

static Value age_term(const Ctx *ctx, const Arg *arg)
{
    (void)arg;
    return value_number(life_age(ctx->world, ctx->person));
}

/* A stage name cannot be checked before the settings are read. One in a snapshot is not checked,
 * since the stages may have changed. */
static bool bind_stage(Reader *reader, Arg *arg, const Path *at)
{
    const LifeSettings *settings = life_settings(reader->world);
    return reader->stored || !settings->stages.count ||
           check_stage_word(settings, arg->text, at, reader->errors);
}

static Value stage_term(const Ctx *ctx, const Arg *arg)
{
    Sym stage = life_stage(ctx->world, ctx->person);
    return arg->text ? value_bool(stage == arg->text) : value_text(stage);
}

static Value children_term(const Ctx *ctx, const Arg *arg)
{
    (void)arg;
    double count = 0;
    EACH_CHILD(child, tree_of(ctx->world), ctx->person)
    count += person_lives(ctx->world, child);
    return value_number(count);
}

static Value population_term(const Ctx *ctx, const Arg *arg)
{
    const World *world = ctx->world;
    const Place *home = ctx->person ? person_at(world, ctx->person)->home : NULL;
    Sym region = arg->text ? arg->text : home ? home->region : NULL;
    return value_number(region ? region_residents(world, region) : world->living.count);
}

static Value eligible_term(const Ctx *ctx, const Arg *arg)
{
    return value_bool(are_eligible(ctx->world, ctx->person, arg_other(ctx, arg)));
}

static Value parent_term(const Ctx *ctx, const Arg *arg)
{
    PersonId other = arg_other(ctx, arg);
    return value_bool(other && tree_is_parent(tree_of(ctx->world), other, ctx->person));
}

const Term life_terms[] = {
    {.name = "eligible",
     .usage = "eligible[:<id>]",
     .doc = "Whether they and the other are both single and out of mourning, and pass the guard on "
            "couples and `pairIf`.",
     .arg = {ARG_PERSON, true},
     .eval = eligible_term},
    {.name = "childOf",
     .usage = "childOf[:<id>]",
     .doc = "Whether the other is their parent.",
     .arg = {ARG_PERSON, true},
     .eval = parent_term},
    {.name = "age",
     .usage = "age",
     .doc = "Their age in years, with a fraction.",
     .eval = age_term},
    {.name = "stage",
     .usage = "stage[:<name>]",
     .doc = "Their stage of life, or whether it is that one.",
     .arg = {.kind = ARG_TEXT, .optional = true, .bind = bind_stage},
     .eval = stage_term},
    {.name = "married",
     .usage = "married",
     .doc = "Whether they have a partner.",
     .eval = partnered_term},
    {.name = "children",
     .usage = "children",
     .doc = "How many living children they have.",
     .eval = children_term},
    {.name = "population",
     .usage = "population[:<region>]",
     .doc = "How many have their home in that region, or in the region of this person's home. With "
            "neither, all the living.",
     .arg = {.kind = ARG_TEXT, .optional = true},
     .impersonal = true,
     .eval = population_term},
    {0},
};
