/* A player's moves, and the looks. A refusal tells only what the player can see, so others are
 * named as they appear, and whatever is elsewhere is simply "not here". */
#include "core/modules/ball/plan.h"
#include <string.h>

/* Every method's arguments are some of these. */
typedef struct {
    PersonId who;
    const Place *room;
    Sym item, asked, other, about;
    const Gadget *gadget;
    const Mask *mask;
    const Statement *statement;
} BallArgs;

/* clang-format off */
#define WHO {FIELD("who", BallArgs, who, KIND_PERSON), .flags = REQUIRED, .doc = "The player."}
#define OTHER(name, flags_)                                                                        \
    {FIELD(name, BallArgs, other, KIND_TEXT), .flags = (flags_),                                       \
     .doc = "A guest in the same room, as they appear: `Mask::Pig`, or `Character::Ada` if bare."}
#define PARAMS(fields) &(const Type){TYPE(BallArgs, fields)}
/* clang-format on */

static bool check_turn(const World *world, const void *params, Errors *errors)
{
    PersonId who = ((const BallArgs *)params)->who;
    const char *why = ball_of(world)->ending           ? "the ball is over"
                      : !is_guest(world, who)          ? "is not in the ball's order"
                      : !person_at(world, who)->player ? "is not a player, and acts alone"
                      : !is_awaited(world, who)        ? "must wait for the next dance"
                                                       : NULL;
    return !why || refuse(errors, PATH_KEY(NULL, "who"), "%s", why);
}

static bool check_placed(const World *world, const BallArgs *args, Errors *errors)
{
    return check_turn(world, args, errors) &&
           (person_root(world, args->who) ||
            refuse(errors, PATH_KEY(NULL, "who"), "is in no room"));
}

/* People outside the order may use masks and gadgets too, and need no turn. */
static bool check_turn_if_guest(const World *world, const BallArgs *args, Errors *errors)
{
    return !people_have(&ball_declarations(world)->order, args->who) ||
           check_turn(world, args, errors);
}

static PersonId other_named(const World *world, const BallArgs *args)
{
    EACH (const PersonId, guest, ball_of(world)->guests) {
        if (*guest == args->who || !people_together(world, *guest, args->who))
            continue;
        if (guise_of(world, *guest).text == args->other)
            return *guest;
    }
    return NOBODY;
}

static bool check_other(const World *world, const BallArgs *args, const char *key, Errors *errors)
{
    if (!check_placed(world, args, errors))
        return false;
    return !args->other || other_named(world, args) ||
           refuse(errors, PATH_KEY(NULL, key),
                  "nobody here appears as \"%s\"; write Mask::<id> or Character::<id>",
                  args->other->text);
}

static bool check_held(const World *world, const BallArgs *args, const char *key, Errors *errors)
{
    return !args->item || holder_count(world, HELD_BY(args->who), args->item) > 0 ||
           refuse(errors, PATH_KEY(NULL, key), "they hold no %s", args->item->text);
}

static const Field who_fields[] = {WHO};

static const Field move_fields[] = {
    WHO,
    {FIELD("to", BallArgs, room, PLACE), .flags = REQUIRED, .doc = "A room one link away."},
};

static bool check_move(const World *world, const void *params, Errors *errors)
{
    const BallArgs *args = params;
    const Path *at = PATH_KEY(NULL, "to");
    if (!check_placed(world, args, errors))
        return false;
    if (way_open(world, args->who, args->room))
        return true;
    EACH (const Way, way, *links_from(person_root(world, args->who))) {
        if (way->to != args->room)
            continue;
        Sym flag = way->door->closed;
        return flag && !as_truth(fact_value(world, flag))
                   ? refuse(errors, at, "the way is closed")
                   : refuse(errors, at, "the way is locked, and needs %s", way->door->locked->text);
    }
    return refuse(errors, at, "no link leads there from this room");
}

static void move(World *world, void *params, Writer *result)
{
    (void)result;
    const BallArgs *args = params;
    deed_move(world, args->who, args->room);
    ball_concludes(world);
}

static const Field item_fields[] = {
    WHO,
    {FIELD("item", BallArgs, item, KIND_ID), .flags = REQUIRED, .doc = "The item; one of it."},
};

static bool check_take(const World *world, const void *params, Errors *errors)
{
    const BallArgs *args = params;
    return check_placed(world, args, errors) &&
           (holder_count(world, HELD_AT(person_root(world, args->who)), args->item) > 0 ||
            refuse(errors, PATH_KEY(NULL, "item"), "there is no %s here", args->item->text));
}

static void take(World *world, void *params, Writer *result)
{
    (void)result;
    const BallArgs *args = params;
    deed_take(world, args->who, args->item);
    ball_concludes(world);
}

static bool check_drop(const World *world, const void *params, Errors *errors)
{
    return check_placed(world, params, errors) && check_held(world, params, "item", errors);
}

static void drop(World *world, void *params, Writer *result)
{
    (void)result;
    const BallArgs *args = params;
    deed_drop(world, args->who, args->item);
    ball_concludes(world);
}

static const Field use_fields[] = {
    WHO,
    {FIELD("gadget", BallArgs, gadget, GADGET), .flags = REQUIRED,
     .doc = "A gadget in their room."},
};

static bool check_use(const World *world, const void *params, Errors *errors)
{
    const BallArgs *args = params;
    const Path *at = PATH_KEY(NULL, "gadget");
    if (!check_turn_if_guest(world, args, errors))
        return false;
    if (!gadget_stands_in(world, args->gadget, person_root(world, args->who)))
        return refuse(errors, at, "is not here");
    Thing lacking = gadget_lacks(world, args->gadget, args->who);
    return !lacking.type ||
           refuse(errors, at, "needs %s::%s", lacking.type->text, lacking.name->text);
}

static void use(World *world, void *params, Writer *result)
{
    const BallArgs *args = params;
    deed_use(world, args->who, args->gadget);
    ball_concludes(world);
    put_sym(result, args->gadget->text);
}

static const Field wear_fields[] = {
    WHO,
    {FIELD("mask", BallArgs, mask, MASK),
     .doc = "A mask that is to hand; with none, they go bare."},
};

static bool check_wear(const World *world, const void *params, Errors *errors)
{
    const BallArgs *args = params;
    return check_turn_if_guest(world, args, errors) &&
           (!args->mask || mask_is_to_hand(world, args->mask, person_root(world, args->who)) ||
            refuse(errors, PATH_KEY(NULL, "mask"), "is not lying here"));
}

static void wear(World *world, void *params, Writer *result)
{
    (void)result;
    const BallArgs *args = params;
    deed_wear(world, args->who, args->mask);
    ball_concludes(world);
}

static const Field trade_fields[] = {
    WHO,
    OTHER("with", REQUIRED),
    {FIELD("give", BallArgs, item, KIND_ID), .doc = "An item that they offer."},
    {FIELD("take", BallArgs, asked, KIND_ID), .doc = "An item that they ask for."},
};

static bool check_trade(const World *world, const void *params, Errors *errors)
{
    const BallArgs *args = params;
    return check_other(world, args, "with", errors) && check_held(world, args, "give", errors) &&
           (args->item != args->asked ||
            refuse(errors, NULL, "needs `give` or `take`, or one of each that differ"));
}

static void trade(World *world, void *params, Writer *result)
{
    const BallArgs *args = params;
    PersonId other = other_named(world, args);
    bool accepted = would_trade(world, other, args->who, args->item, args->asked);
    if (accepted)
        trade_items(world, args->who, other, args->item, args->asked);
    ball_concludes(world);
    put_bool(result, accepted);
}

static const Field invite_fields[] = {WHO, OTHER("with", 0)};

static bool check_with(const World *world, const void *params, Errors *errors)
{
    return check_other(world, params, "with", errors);
}

static bool accepts(const World *world, PersonId other, PersonId player)
{
    if (person_at(world, other)->player)
        return guest_at(world, other)->invited.person == player;
    EACH (const PersonId, rival, ball_of(world)->guests)
        if (*rival != player && guest_at(world, *rival)->invited.person == other)
            return false;
    return would_dance(world, other, player);
}

static void invite(World *world, void *params, Writer *result)
{
    const BallArgs *args = params;
    PersonId other = other_named(world, args);
    bool accepted = other && accepts(world, other, args->who);
    if (!other || accepted || person_at(world, other)->player)
        guest_at(world, args->who)->invited = (SeenGuest){other, args->other};
    put_bool(result, accepted);
}

static const Field tell_fields[] = {
    WHO,
    OTHER("to", REQUIRED),
    {FIELD("statement", BallArgs, statement, STATEMENT), .flags = REQUIRED,
     .doc = "Anything, true or not."},
};

static bool check_to(const World *world, const void *params, Errors *errors)
{
    return check_other(world, params, "to", errors);
}

static void tell(World *world, void *params, Writer *result)
{
    (void)result;
    const BallArgs *args = params;
    knowledge_tell(world, args->who, other_named(world, args), args->statement->clause);
    ball_concludes(world);
}

static const Field ask_fields[] = {
    WHO,
    OTHER("to", REQUIRED),
    {FIELD("about", BallArgs, about, KIND_TEXT),
     .doc = "A term, such as `Item::Key`, that the answers must name. By default, any news."},
};

static bool check_ask(const World *world, const void *params, Errors *errors)
{
    const BallArgs *args = params;
    if (!check_to(world, args, errors))
        return false;
    if (args->about && !strstr(args->about->text, "::"))
        return refuse(errors, PATH_KEY(NULL, "about"), "must be written Type::name");
    return guest_at(world, args->who)->asked < ball_settings(world)->questions ||
           refuse(errors, PATH_KEY(NULL, "who"), "has no questions left in this dance");
}

static bool is_about(const void *thing, const Clause *clause)
{
    return clause_mentions(clause, *(const Thing *)thing);
}

static void ask(World *world, void *params, Writer *result)
{
    const BallArgs *args = params;
    Thing thing = {0};
    if (args->about) {
        const char *text = args->about->text, *colons = strstr(text, "::");
        thing.type = sym_format(world, "%.*s", (int)(colons - text), text);
        thing.name = sym(world, colons + 2);
    }
    guest_at(world, args->who)->asked++;
    put_int(result, knowledge_share(world, other_named(world, args), args->who,
                                    (ShareFilter){args->about ? is_about : NULL, &thing}));
    ball_concludes(world);
}

static void done(World *world, void *params, Writer *result)
{
    (void)result;
    guest_at(world, ((const BallArgs *)params)->who)->playing = false;
    dance_when_ready(world);
}

static void look_scene(const World *world, const void *params, Writer *out)
{
    put_scene(world, ((const BallArgs *)params)->who, out);
}

static const Field plan_fields[] = {
    {FIELD("who", BallArgs, who, KIND_PERSON), .flags = REQUIRED, .doc = "Whose plan."},
};

static void look_plan(const World *world, const void *params, Writer *out)
{
    put_plan(world, ((const BallArgs *)params)->who, out);
}

const Method ball_methods[] = {
    {"ball.move", "Takes a player through a link, in no game time.", PARAMS(move_fields),
     .check = check_move, .apply = move, .access = {TO_PLAYERS, "who"}},
    {"ball.take", "Has a player pick up an item.", PARAMS(item_fields), .check = check_take,
     .apply = take, .access = {TO_PLAYERS, "who"}},
    {"ball.drop", "Has a player put down an item.", PARAMS(item_fields), .check = check_drop,
     .apply = drop, .access = {TO_PLAYERS, "who"}},
    {"ball.use", "Has a player, or someone outside the order, work a gadget.", PARAMS(use_fields),
     .returns = "The gadget's `text`.", .shape = SHAPE("string|null"), .check = check_use,
     .apply = use, .access = {TO_PLAYERS, "who"}},
    {"ball.wear",
     "Has a player, or someone outside the order, change masks. Those in the room see their face.",
     PARAMS(wear_fields), .check = check_wear, .apply = wear, .access = {TO_PLAYERS, "who"}},
    {"ball.trade", "Has a player give an item, ask for one, or offer one for another.",
     PARAMS(trade_fields), .returns = "Whether the other agreed.", .shape = SHAPE("boolean"),
     .check = check_trade, .apply = trade, .access = {TO_PLAYERS, "who"}},
    {"ball.invite", "Has a player ask someone for the next dance, or with no `with` sit it out.",
     PARAMS(invite_fields), .returns = "Whether the other agreed.", .shape = SHAPE("boolean"),
     .check = check_with, .apply = invite, .access = {TO_PLAYERS, "who"}},
    {"ball.tell", "Has a player tell a guest something.", PARAMS(tell_fields), .check = check_to,
     .apply = tell, .access = {TO_PLAYERS, "who"}},
    {"ball.ask", "Has a player ask a guest, who answers only those they like.", PARAMS(ask_fields),
     .returns = "How many statements the player was told.", .shape = SHAPE("integer"),
     .check = check_ask, .apply = ask, .access = {TO_PLAYERS, "who"}},
    {"ball.done", "Ends a player's turn.", PARAMS(who_fields), .check = check_turn, .apply = done,
     .access = {TO_PLAYERS, "who"}},

    {"ball.scene", "All that a player's screen shows, and nothing that they could not know.",
     PARAMS(who_fields),
     .returns = "{dance, ends, turn, ending, you, room, partner, invited, questions, notes, knows, "
                "concludes, doubts, house, names, phrases, intro}.",
     .shape = &ball_scene_shape, .query = look_scene, .access = {TO_ALL, "who"}},
    {"ball.plan", "What a guest means to do, and on whose word.", PARAMS(plan_fields),
     .returns =
         "{purpose, goal, steps: [{do, what, because?}], desires: [{goal, weight, outlook}]}.",
     .shape = &plan_shape, .query = look_plan, .access = {TO_VIEWERS}},
    {0},
};
