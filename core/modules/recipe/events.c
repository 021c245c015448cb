/* The events of `recipes`. */
#include "core/modules/recipe/internal.h"

#define ID FIELD("id", RecipeEvent, id, SITUATION_ID), .doc = "The situation."
#define WHO FIELD("who", RecipeEvent, who, KIND_PERSON), .doc = "Whose it is."
#define RECIPE(name, member) FIELD(name, RecipeEvent, member, KIND_DEF), .table = &recipe_table
#define RUNNING RECIPE("recipe", recipe), .doc = "The recipe that it runs."
#define DATA(name_, fields_)                                                                       \
    &(const Type)                                                                                  \
    {                                                                                              \
        .name = (name_), .size = sizeof(RecipeEvent), .count = COUNT_OF(fields_),                  \
        .fields = (fields_)                                                                        \
    }

static const Field start_fields[] = {
    {ID},
    {WHO},
    {RUNNING},
    {FIELD("elements", RecipeEvent, elements, COUNTS), .doc = "What it begins with."},
    {FIELD("parent", RecipeEvent, parent, SITUATION_ID), .flags = SPARSE,
     .doc = "The situation that spawned it."},
};
const EventType recipe_start_event = {"recipes:start", "A situation began.",
                                      DATA("SituationStart", start_fields), SEEN_BY_SUBJECT};

static const Field slot_fields[] = {
    {ID},
    {WHO},
    {FIELD("slot", RecipeEvent, slot, KIND_ID), .doc = "The slot's id."},
    {FIELD("change", RecipeEvent, change, KIND_ENUM),
     .words = (const char *const[]){"opened", "filled", "closed", NULL}, .doc = "What happened."},
    {FIELD("label", RecipeEvent, text, KIND_TEXT), .flags = SPARSE,
     .doc = "On opening, its label."},
    {FIELD("item", RecipeEvent, item, KIND_ID), .flags = SPARSE, .doc = "What was put in."},
    {FIELD("count", RecipeEvent, count, KIND_FIXED), .flags = SPARSE, .doc = "How many."},
};
const EventType recipe_slot_event = {"recipes:slot", "A slot opened, was filled, or closed.",
                                     DATA("SlotChange", slot_fields), SEEN_BY_SUBJECT};

static const Field say_fields[] = {
    {ID},
    {WHO},
    {RUNNING},
    {FIELD("text", RecipeEvent, text, KIND_TEXT), .doc = "What it says."},
};
const EventType recipe_say_event = {"recipes:say", "A recipe told its person something.",
                                    DATA("SituationSay", say_fields), SEEN_BY_SUBJECT};

static const Field seek_fields[] = {
    {ID},
    {WHO},
    {RECIPE("from", recipe), .doc = "The recipe that sought."},
    {RECIPE("to", to), .doc = "The recipe that runs now."},
    {FIELD("label", RecipeEvent, text, KIND_TEXT), .flags = SPARSE, .doc = "Its title."},
};
const EventType recipe_seek_event = {"recipes:seek", "One recipe handed over to another.",
                                     DATA("SituationSeek", seek_fields), SEEN_BY_SUBJECT};

static const Field end_fields[] = {
    {ID},
    {WHO},
    {RUNNING},
    {FIELD("why", RecipeEvent, why, KIND_ENUM),
     .words = (const char *const[]){"done", "cancelled", "gone", "runaway", NULL},
     .doc = "Its steps ran out, it was cancelled, its person left, or it looped and was cut."},
    {FIELD("elements", RecipeEvent, elements, COUNTS), .doc = "What went back to the person."},
};
const EventType recipe_end_event = {"recipes:end", "A situation ended.",
                                    DATA("SituationEnd", end_fields), SEEN_BY_SUBJECT};

static const Field ending_fields[] = {
    {ID},
    {WHO},
    {RUNNING},
    {FIELD("ending", RecipeEvent, text, KIND_TEXT), .doc = "The ending's name."},
};
const EventType recipe_ending_event = {"recipes:ending",
                                       "A recipe reached an `end` step. The world goes on.",
                                       DATA("SituationEnding", ending_fields),
                                       SEEN_BY_SUBJECT,
                                       0.8,
                                       "{who} came to the end of a story: {ending}"};

static const Field decay_fields[] = {
    {FIELD("who", RecipeEvent, who, KIND_PERSON), .flags = SPARSE, .doc = "Who held it."},
    {FIELD("place", RecipeEvent, place, PLACE), .flags = SPARSE, .doc = "Or else, where it lay."},
    {FIELD("item", RecipeEvent, item, KIND_ID), .doc = "What ran out."},
    {FIELD("count", RecipeEvent, count, KIND_FIXED), .doc = "How many."},
    {FIELD("into", RecipeEvent, into, KIND_ID), .flags = SPARSE, .doc = "What they became."},
};
const EventType recipe_decay_event = {"recipes:decay", "An item's lifetime ran out.",
                                      DATA("Decay", decay_fields), SEEN_BY_SUBJECT};

void situation_tell(World *world, const Situation *situation, const EventType *type,
                    RecipeEvent data)
{
    data.id = situation->number;
    data.who = situation->who;
    data.recipe = situation->recipe;
    emit(world, type, &data);
}
