/* The inputs and looks of `relations`. */
#include "core/modules/relations/internal.h"

/* Every method's arguments are some of these. */
typedef struct {
    PersonId a, b;
    double by, minutes, fame, infamy;
    Sym text;
    const Group *group;
    const Deed *deed;
    const Place *place;
    People seen_by;
    bool on, has_seen_by;
} Args;

#define PERSON(name, member, doc_)                                                                 \
    FIELD(name, Args, member, KIND_PERSON), .flags = REQUIRED, .doc = doc_
#define HOLDER PERSON("a", a, "Whose view it is.")
#define OTHER PERSON("b", b, "Whom it is of.")
#define BY FIELD("by", Args, by, KIND_REAL), .flags = REQUIRED, .doc = "How much to add."
#define THE_GROUP FIELD("group", Args, group, GROUP), .flags = REQUIRED, .doc = "The group."
#define PARAMS(fields)                                                                             \
    .params = &(const Type)                                                                        \
    {                                                                                              \
        TYPE(Args, fields)                                                                         \
    }

static const Field pair_fields[] = {{HOLDER}, {OTHER}};
static const Field person_fields[] = {{PERSON("id", a, "The person.")}};
static const Field group_fields[] = {{THE_GROUP}};
static const Field standing_fields[] = {{THE_GROUP}, {PERSON("subject", a, "Whose name it is.")}};

static bool check_two(const World *world, const void *params, Errors *errors)
{
    (void)world;
    const Args *args = params;
    return args->a != args->b ||
           refuse(errors, PATH_KEY(NULL, "b"), "must be someone other than \"a\"");
}

static bool check_couple(const World *world, const void *params, Errors *errors)
{
    const Args *args = params;
    const char *why = NULL;
    return !args->b || may_be_couple(world, args->a, args->b, &why) ||
           refuse(errors, PATH_KEY(NULL, "b"), "\"%s\" and \"%s\" cannot be a couple: %s",
                  identity(world, args->a)->key->text, identity(world, args->b)->key->text, why);
}

static const Field adjust_fields[] = {
    {HOLDER},
    {OTHER},
    {BY},
    {FIELD("why", Args, text, KIND_TEXT),
     .doc = "The reason. With one, the change is an event, and may show on the sheet."},
};

static void adjust(World *world, void *params, Writer *result)
{
    (void)result;
    const Args *args = params;
    regard_change(world, args->a, args->b, args->by, args->text, (Cause){0});
}

static const Field attract_fields[] = {{HOLDER}, {OTHER}, {BY}};

static void attract(World *world, void *params, Writer *result)
{
    (void)result;
    const Args *args = params;
    attraction_change(world, args->a, args->b, args->by);
}

static const Field sentiment_fields[] = {
    {HOLDER},
    {OTHER},
    {FIELD("label", Args, text, KIND_TEXT), .flags = REQUIRED,
     .doc = "What it is about. It replaces one with the same label."},
    {BY, .min = -2, .max = 2},
    {FIELD("minutes", Args, minutes, KIND_REAL), NOT_NEGATIVE,
     .doc = "How long it lasts; for good if absent or 0."},
};

static void sentiment(World *world, void *params, Writer *result)
{
    (void)result;
    const Args *args = params;
    sentiment_give(world, args->a, args->b, args->text, args->by, args->minutes, (Cause){0});
}

static const Field partner_fields[] = {
    {PERSON("a", a, "One of them.")},
    {FIELD("b", Args, b, KIND_PERSON), .doc = "The other; null leaves `a` single."},
};

static void set_partner(World *world, void *params, Writer *result)
{
    (void)result;
    const Args *args = params;
    if (args->b)
        partner_set(world, args->a, args->b);
    else
        couple_part(world, args->a, PARTED_CHOICE);
}

static const Field join_fields[] = {
    {THE_GROUP},
    {PERSON("id", a, "The person.")},
    {FIELD("on", Args, on, KIND_BOOL), .initial = "true", .doc = "False to leave it."},
};

static void join(World *world, void *params, Writer *result)
{
    (void)result;
    const Args *args = params;
    if (args->on)
        group_join(world, args->a, args->group);
    else
        group_leave(world, args->a, args->group);
}

static const Field change_standing_fields[] = {
    {THE_GROUP},
    {PERSON("subject", a, "Whose name it is.")},
    {FIELD("fame", Args, fame, KIND_REAL), .doc = "Added to their fame."},
    {FIELD("infamy", Args, infamy, KIND_REAL), .doc = "Added to their infamy."},
};

static void change_standing(World *world, void *params, Writer *result)
{
    (void)result;
    const Args *args = params;
    standing_change(world, args->a, args->group, args->fame, args->infamy);
}

static const Field did_fields[] = {
    {PERSON("actor", a, "Who did it.")},
    {FIELD("verb", Args, deed, DEED), .flags = REQUIRED, .doc = "The deed."},
    {FIELD("for", Args, b, KIND_PERSON), .doc = "Who received it."},
    {FIELD("what", Args, text, KIND_TEXT), .doc = "What it was about."},
    {FIELD("place", Args, place, PLACE), .doc = "Where; by default, where the actor is."},
    {FIELD("seenBy", Args, seen_by, PERSON_LIST), GIVEN(Args, has_seen_by),
     .doc = "The onlookers; by default, whoever is awake at the place."},
};

static bool check_did(const World *world, const void *params, Errors *errors)
{
    (void)world;
    const Args *args = params;
    return args->a != args->b ||
           refuse(errors, PATH_KEY(NULL, "for"), "must be someone other than the actor");
}

static void did(World *world, void *params, Writer *result)
{
    (void)result;
    const Args *args = params;
    deed_do(world, &(DeedCall){.deed = args->deed,
                               .actor = args->a,
                               .receiver = args->b,
                               .what = args->text,
                               .place = args->place,
                               .seen_by = args->has_seen_by ? &args->seen_by : NULL});
}

static void look_regard(const World *world, const void *params, Writer *out)
{
    const Args *args = params;
    put_real(out, regard_of(world, args->a, args->b));
}

static void look_attraction(const World *world, const void *params, Writer *out)
{
    const Args *args = params;
    put_real(out, attraction_of(world, args->a, args->b));
}

static void look_compat(const World *world, const void *params, Writer *out)
{
    const Args *args = params;
    put_real(out, compat_of(world, args->a, args->b));
}

static void look_get(const World *world, const void *params, Writer *out)
{
    const Args *args = params;
    put_tie(world, args->a, args->b, out);
}

static void look_known(const World *world, const void *params, Writer *out)
{
    const Args *args = params;
    put_array(out);
    EACH (const Relation, relation, *relations_of(world, args->a))
        put_tie(world, args->a, relation->other, out);
    put_array_end(out);
}

static void look_partner(const World *world, const void *params, Writer *out)
{
    const Args *args = params;
    put_person(out, partner_of(world, args->a));
}

static void look_household(const World *world, const void *params, Writer *out)
{
    const Args *args = params;
    put_def(out, household_of(world, args->a));
}

static void look_groups(const World *world, const void *params, Writer *out)
{
    const Args *args = params;
    put_groups(world, args->a, out);
}

static void look_members(const World *world, const void *params, Writer *out)
{
    const Args *args = params;
    put_array(out);
    EACH (const PersonId, member, *group_members(world, args->group))
        put_person(out, *member);
    put_array_end(out);
}

static void look_standing(const World *world, const void *params, Writer *out)
{
    const Args *args = params;
    GroupStanding standing = standing_of(world, args->a, args->group);
    put_struct(out, &standing_type, &standing);
}

const Method relations_methods[] = {
    {"relations.adjust", "Moves one person's regard for another.", PARAMS(adjust_fields),
     .check = check_two, .apply = adjust},
    {"relations.attract",
     "Moves one person's attraction to another. They must be a possible couple.",
     PARAMS(attract_fields), .check = check_couple, .apply = attract},
    {"relations.sentiment", "Gives one person a sentiment about another, which adds to regard.",
     PARAMS(sentiment_fields), .check = check_two, .apply = sentiment},
    {"relations.setPartner", "Makes two people partners, and frees their former ones.",
     PARAMS(partner_fields), .check = check_couple, .apply = set_partner},
    {"relations.join", "Puts someone in a group, or takes them out.", PARAMS(join_fields),
     .apply = join},
    {"relations.changeStanding", "Adds to someone's fame and infamy with a group.",
     PARAMS(change_standing_fields), .apply = change_standing},
    {"relations.did", "Someone does a deed.", PARAMS(did_fields), .check = check_did, .apply = did},

    {"relations.regard", "One person's regard for another.", PARAMS(pair_fields),
     .returns = "A number from -1 to 1.", .shape = SHAPE("number"), .query = look_regard,
     .access = {TO_ALL, "a"}},
    {"relations.attraction", "One person's attraction to another.", PARAMS(pair_fields),
     .returns = "A number from -1 to 1.", .shape = SHAPE("number"), .query = look_attraction,
     .access = {TO_VIEWERS}},
    {"relations.compat", "How well two people suit each other.", PARAMS(pair_fields),
     .returns = "A number from -1 to 1.", .shape = SHAPE("number"), .query = look_compat,
     .access = {TO_VIEWERS}},
    {"relations.get", "All that one person makes of another, and why.", PARAMS(pair_fields),
     .returns = "{id, name, regard, attraction, compat, kin, met, last, why: [{why, by, until?}], "
                "bond, grudge}.",
     .shape = SHAPE("Tie"), .check = check_two, .query = look_get, .access = {TO_ALL, "a"}},
    {"relations.known", "Everyone that a person knows.", PARAMS(person_fields),
     .returns = "A list of what `relations.get` gives.", .shape = SHAPE("['Tie']"),
     .query = look_known, .access = {TO_ALL, "id"}},
    {"relations.partner", "Someone's partner.", PARAMS(person_fields), .returns = "An id, or null.",
     .shape = SHAPE("string|null"), .query = look_partner, .access = {TO_ALL, "id"}},
    {"relations.household", "Someone's household.", PARAMS(person_fields),
     .returns = "A group's id, or null.", .shape = SHAPE("string|null"), .query = look_household,
     .access = {TO_ALL, "id"}},
    {"relations.groups", "The groups that someone is in.", PARAMS(person_fields),
     .returns = "Their ids, in the order joined.", .shape = SHAPE("['string']"),
     .query = look_groups, .access = {TO_ALL, "id"}},
    {"relations.members", "Who is in a group.", PARAMS(group_fields), .returns = "Their ids.",
     .shape = SHAPE("['string']"), .query = look_members, .access = {TO_VIEWERS}},
    {"relations.standing", "Someone's fame and infamy with a group.", PARAMS(standing_fields),
     .returns = "{group, fame, infamy}.", .shape = SHAPE("Standing", &standing_type),
     .query = look_standing, .access = {TO_VIEWERS}},
    {0},
};
