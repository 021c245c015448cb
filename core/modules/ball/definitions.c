/* What a world file says of a ball. */
#include "core/modules/ball/ball.h"

#define SETTING(name, member, kind, value)                                                         \
    FIELD(name, BallSettings, member, kind), .initial = #value

static const Field settings_fields[] = {
    {SETTING("steps", steps, KIND_INT, 3), .min = 0, .max = 32,
     .doc = "How many things a guest who is no player does in one turn."},
    {SETTING("explore", explore, KIND_BOOL, true),
     .doc = "Whether a guest who sees no way to a desire searches the rooms that they have not "
            "seen."},
    {SETTING("danceRegard", dance_regard, KIND_REAL, 0), .min = -1, .max = 2,
     .doc = "The least opinion of someone at which a guest will dance with them."},
    {SETTING("danceWarmth", dance_warmth, KIND_REAL, 0.1), .min = -2, .max = 2,
     .doc = "What a dance adds to each partner's opinion of the other."},
    {SETTING("giveRegard", give_regard, KIND_REAL, 0.5), .min = -1, .max = 2,
     .doc = "The least opinion of someone at which a guest gives them an item for nothing."},
    {SETTING("giftWarmth", gift_warmth, KIND_REAL, 0.4), .min = -2, .max = 2,
     .doc = "What getting an item that they want adds to a guest's opinion of the giver."},
    {SETTING("questions", questions, KIND_INT, 3), .min = 0, .max = 1000,
     .doc = "How many times a player may use `ball.ask` in one dance."},
    {SETTING("recall", recall, KIND_INT, 30), .min = 1, .max = 200,
     .doc = "For how many dances a guest remembers who and what was where."},
};
const Type ball_settings_type = {TYPE(BallSettings, settings_fields)};

#define IDS ID_LIST, .flags = SPARSE | ONE_OR_MANY

static const Field needs_fields[] = {
    {FIELD("fact", struct Needs, facts, IDS), .doc = "World flags: facts that must be set."},
    {FIELD("var", struct Needs, vars, IDS), .doc = "Character flags: the user's variables."},
    {FIELD("item", struct Needs, items, IDS), .doc = "Items that the user must hold."},
};
static const Type needs_type = {.name = "GadgetNeeds",
                                .size = sizeof(struct Needs),
                                .count = COUNT_OF(needs_fields),
                                .fields = needs_fields};

static const Field placing_fields[] = {
    {FIELD("item", Placing, item, KIND_ID), .flags = REQUIRED, .doc = "The item."},
    {FIELD("at", Placing, place, PLACE), .flags = REQUIRED, .doc = "The room."},
};
static const Type placing_type = {TYPE(Placing, placing_fields)};

static const Field does_fields[] = {
    {FIELD("fact", struct Workings, facts, IDS), .doc = "Facts that it sets to true."},
    {FIELD("var", struct Workings, vars, IDS), .doc = "Variables of the user's that it sets."},
    {FIELD("place", struct Workings, placings, KIND_LIST), .flags = SPARSE | ONE_OR_MANY,
     .item = ITEM(Placing, KIND_STRUCT, .type = &placing_type),
     .doc = "New items that it puts in rooms."},
    {FIELD("give", struct Workings, items, IDS), .doc = "New items that it gives the user."},
    {FIELD("teach", struct Workings, lessons, KIND_LIST), .flags = SPARSE | ONE_OR_MANY,
     .item = ITEM(const Statement *, PERSONAL_STATEMENT),
     .doc = "Statements that the user learns. `Self` stands for them."},
};
static const Type does_type = {.name = "GadgetEffects",
                               .size = sizeof(struct Workings),
                               .count = COUNT_OF(does_fields),
                               .fields = does_fields};

static const Field gadget_fields[] = {
    {FIELD("id", Gadget, def.id, KIND_ID), .flags = REQUIRED, .doc = "Names the gadget."},
    {FIELD("label", Gadget, label, KIND_TEXT), .flags = SPARSE, .doc = "Words for it."},
    {FIELD("place", Gadget, place, PLACE), .flags = REQUIRED, .doc = "Where it stands."},
    {FIELD("needs", Gadget, needs, KIND_STRUCT), .type = &needs_type, .doc = "Its conditions."},
    {FIELD("does", Gadget, does, KIND_STRUCT), .type = &does_type,
     .doc = "Its effects, which guests can plan by."},
    {FIELD("then", Gadget, then, EFFECTS), .flags = SPARSE,
     .doc = "Further effects on the user, which no plan foresees."},
    {FIELD("once", Gadget, once, KIND_BOOL), .flags = SPARSE, .doc = "It is gone after one use."},
    {FIELD("text", Gadget, text, KIND_TEXT), .flags = SPARSE, .doc = "What its user is shown."},
    {FIELD("warning", Gadget, warning, KIND_TEXT), .flags = SPARSE,
     .doc = "What a player is told, and asked to confirm, before a use that cannot be undone."},
};

static bool check_gadget(Reader *reader, void *value, const Path *at)
{
    const Gadget *gadget = value;
    const uint32_t counts[] = {gadget->needs.facts.count,   gadget->needs.vars.count,
                               gadget->needs.items.count,   gadget->does.facts.count,
                               gadget->does.vars.count,     gadget->does.items.count,
                               gadget->does.placings.count, gadget->does.lessons.count};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (counts[i] > GADGET_LIST_LIMIT)
            return refuse(reader->errors, at, "each list in `needs` and `does` has at most %d",
                          GADGET_LIST_LIMIT);
    EACH (const Statement *const, lesson, gadget->does.lessons)
        if ((*lesson)->clause->names_target)
            return refuse(reader->errors, PATH_KEY(PATH_KEY(at, "does"), "teach"),
                          "a gadget has no Target");
    return true;
}

const Table gadget_table = {"gadgets", "gadget", "Machines that stand in rooms.",
                            &(const Type){TYPE(Gadget, gadget_fields), .check = check_gadget}};

static const Field ending_fields[] = {
    {FIELD("id", Ending, def.id, KIND_ID), .flags = REQUIRED, .doc = "Names the ending."},
    {FIELD("if", Ending, when, CONDS), .flags = REQUIRED,
     .doc = "The ball ends once these hold for any guest."},
    {FIELD("won", Ending, won, KIND_BOOL), .doc = "Whether the players have won."},
    {FIELD("text", Ending, text, KIND_TEXT), .flags = SPARSE, .doc = "What they are shown."},
};
const Table ending_table = {"endings", "ending",
                            "Ways for the ball to end. The first to hold does.",
                            &(const Type){TYPE(Ending, ending_fields)}};

static const Field phrase_fields[] = {
    {FIELD("predicate", PredicateWording, predicate, KIND_ID), .doc = "A predicate."},
    {FIELD("words", PredicateWording, words, KIND_TEXT), .flags = REQUIRED, .doc = "Its wording."},
};
static const Type phrase_type = {TYPE(PredicateWording, phrase_fields)};

static const Field declaration_fields[] = {
    {FIELD("order", BallDeclarations, order, PERSON_LIST), .flags = GONE_TOO,
     .doc = "The guests, in the order of their turns. Players act after all the others."},
    {FIELD("minutes", BallDeclarations, minutes, KIND_REAL), .min = 1, .max = 1e6,
     .doc = "The length of a dance; 10 if absent."},
    {FIELD("floor", BallDeclarations, floor, PLACE),
     .doc = "The room that a guest with nothing to do goes back to."},
    {FIELD("intro", BallDeclarations, intro, KIND_TEXT), .doc = "What a player is told at first."},
    {FIELD("phrases", BallDeclarations, phrases, KIND_MAP), .type = &phrase_type, .flags = MERGED,
     .doc = "For clients: how to word each predicate, with each argument's type in braces, as in "
            "`{Character} came as {Mask}`."},
};

static bool check_declarations(Reader *reader, void *value, const Path *at)
{
    const People *order = &((const BallDeclarations *)value)->order;
    if (order->count > GUEST_LIMIT)
        return refuse(reader->errors, PATH_KEY(at, "order"), "a ball has at most %d guests",
                      GUEST_LIMIT);
    for (uint32_t i = 1; i < order->count; i++)
        if (people_have(&(People){order->at, i}, order->at[i]))
            return refuse(reader->errors, PATH_INDEX(PATH_KEY(at, "order"), i),
                          "\"%s\" is in the order twice",
                          identity(reader->world, order->at[i])->key->text);
    return true;
}

const Type ball_declarations_type = {TYPE(BallDeclarations, declaration_fields),
                                     .check = check_declarations};
