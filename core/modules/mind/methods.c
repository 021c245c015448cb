/* The inputs and looks of `mind`. */
#include "core/modules/mind/internal.h"

/* Every method's arguments are some of these. */
typedef struct {
    PersonId id;
    const Feeling *feeling;
    Sym cause;
    Experience experience;
    Cue cue;
    int32_t most;
    News news;
    bool on;
} Args;

#define ID FIELD("id", Args, id, KIND_PERSON), .flags = REQUIRED, .doc = "The person."
#define KEY FIELD("key", Args, news.key, KIND_TEXT), .flags = REQUIRED, .doc = "The belief's key."
#define CUE_ABOUT                                                                                  \
    FIELD("about", Args, cue.about, KIND_PERSON), .flags = GONE_TOO,                               \
                                                  .doc = "Only those about this person."
#define CUE_KIND FIELD("k", Args, cue.kind, KIND_TEXT), .doc = "Only those of this kind."
#define CUE_PLACE FIELD("place", Args, cue.place, PLACE), .doc = "Only those from this place."
#define PARAMS(fields)                                                                             \
    .params = &(const Type)                                                                        \
    {                                                                                              \
        TYPE(Args, fields)                                                                         \
    }

static const Field person_fields[] = {{ID}};
static const Field key_fields[] = {{ID}, {KEY}};
static const Field cue_fields[] = {{ID}, {CUE_ABOUT}, {CUE_KIND}, {CUE_PLACE}};

static const Field feel_fields[] = {
    {ID},
    {FIELD("feeling", Args, feeling, FEELING), .flags = REQUIRED, .doc = "What they feel."},
    {FIELD("cause", Args, cause, KIND_TEXT), .doc = "What brought it on, for their sheet."},
};

static void feel(World *world, void *params, Writer *result)
{
    (void)result;
    const Args *args = params;
    mind_feel(world, args->id, args->feeling, args->cause, NOBODY);
}

static const Field remember_fields[] = {
    {ID},
    {FIELD("k", Args, experience.kind, KIND_TEXT), .flags = REQUIRED, .doc = "Its kind."},
    {FIELD("imp", Args, experience.importance, KIND_REAL), .min = 1, .max = 10,
     .doc = "Its importance; by default its kind's, else `memoryImportance`."},
    {FIELD("about", Args, experience.about, KIND_PERSON), .flags = GONE_TOO,
     .doc = "Whom it is about."},
    {FIELD("place", Args, experience.place, PLACE), .doc = "Where it happened."},
    {FIELD("text", Args, experience.text, KIND_TEXT), .doc = "Words for it."},
};

static void remember(World *world, void *params, Writer *result)
{
    (void)result;
    const Args *args = params;
    mind_remember(world, args->id, &args->experience);
}

static const Field recall_fields[] = {
    {ID},
    {CUE_ABOUT},
    {CUE_KIND},
    {CUE_PLACE},
    {FIELD("n", Args, most, KIND_INT), .initial = "3", NOT_NEGATIVE, .doc = "The most to recall."},
};

static void recall(World *world, void *params, Writer *result)
{
    const Args *args = params;
    put_memories(world, args->id, &args->cue, (uint32_t)args->most, world, result);
}

static const Field believe_fields[] = {
    {ID},
    {KEY},
    {FIELD("value", Args, news.value, KIND_VALUE), .initial = "true",
     .doc = "What they take to be so."},
    {FIELD("src", Args, news.source, KIND_ENUM), .words = source_words, .initial = "\"knew\"",
     .doc = "How they came by it. What is `told` may lose to what they already believe."},
    {FIELD("from", Args, news.from, KIND_PERSON), .doc = "Who told them."},
    {FIELD("str", Args, news.strength, KIND_REAL), .initial = "1", ZERO_TO_ONE,
     .doc = "How firmly they hold it."},
};

static void believe(World *world, void *params, Writer *result)
{
    (void)result;
    const Args *args = params;
    mind_believe(world, args->id, &args->news);
}

static void forget(World *world, void *params, Writer *result)
{
    (void)result;
    const Args *args = params;
    mind_forget(world, args->id, args->news.key);
}

static const Field hush_fields[] = {
    {ID},
    {KEY},
    {FIELD("on", Args, on, KIND_BOOL), .initial = "true",
     .doc = "False to let them tell it again."},
};

static void hush(World *world, void *params, Writer *result)
{
    (void)result;
    const Args *args = params;
    mind_hush(world, args->id, args->news.key, args->on);
}

static void look_mood(const World *world, const void *params, Writer *out)
{
    put_real(out, mood_of(world, ((const Args *)params)->id));
}

static void look_causes(const World *world, const void *params, Writer *out)
{
    put_mood_causes(world, ((const Args *)params)->id, out);
}

static void look_stress(const World *world, const void *params, Writer *out)
{
    put_real(out, stress_of(world, ((const Args *)params)->id));
}

static void look_emotion(const World *world, const void *params, Writer *out)
{
    put_sym(out, emotion_of(world, ((const Args *)params)->id));
}

static void look_memories(const World *world, const void *params, Writer *out)
{
    const Args *args = params;
    put_memories(world, args->id, &args->cue, UINT32_MAX, NULL, out);
}

static void look_beliefs(const World *world, const void *params, Writer *out)
{
    put_beliefs(world, ((const Args *)params)->id, out);
}

static void look_belief(const World *world, const void *params, Writer *out)
{
    const Args *args = params;
    const Belief *belief = belief_find(world, args->id, args->news.key);
    if (belief)
        put_struct(out, &belief_type, belief);
}

#define MEMORIES "A list of {k, t, imp, recalls, about?, place?, text?, core?, label?, strength}"
#define BELIEF "{key, v, src, from?, t, str, hops, silenced?, defended?}"

const Method mind_methods[] = {
    {"mind.feel", "Gives someone a feeling.", PARAMS(feel_fields), .apply = feel},
    {"mind.remember", "Gives someone a memory.", PARAMS(remember_fields), .apply = remember},
    {"mind.recall",
     "Brings someone's strongest matching memories to mind, which may make them core.",
     PARAMS(recall_fields), .returns = MEMORIES ", strongest first.",
     .shape = SHAPE("['HeldMemory']"), .apply = recall},
    {"mind.believe", "Has someone believe something.", PARAMS(believe_fields), .apply = believe},
    {"mind.forget", "Takes a belief away.", PARAMS(key_fields), .apply = forget},
    {"mind.hush", "Has someone keep a belief to themselves.", PARAMS(hush_fields), .apply = hush},

    {"mind.mood", "Someone's mood.", PARAMS(person_fields), .returns = "A number from 0 to 1.",
     .shape = SHAPE("number"), .query = look_mood, .access = {TO_ALL, "id"}},
    {"mind.causes", "What someone's mood is made of: the base, each feeling held and each need.",
     PARAMS(person_fields),
     .returns = "A list of {why, by, feeling?, until?, cause?, about?, need?}.",
     .shape = SHAPE("['MoodCause']"), .query = look_causes, .access = {TO_ALL, "id"}},
    {"mind.stress", "Someone's stress.", PARAMS(person_fields), .returns = "A number from 0 to 1.",
     .shape = SHAPE("number"), .query = look_stress, .access = {TO_ALL, "id"}},
    {"mind.emotion", "The emotion that someone shows.", PARAMS(person_fields),
     .returns = "Its name, or \"fine\".", .shape = SHAPE("string"), .query = look_emotion,
     .access = {TO_ALL, "id"}},
    {"mind.memories", "Someone's memories, without recalling them.", PARAMS(cue_fields),
     .returns = MEMORIES ", strongest first.", .shape = SHAPE("['HeldMemory']"),
     .query = look_memories, .access = {TO_ALL, "id"}},
    {"mind.beliefs", "All that someone believes.", PARAMS(person_fields),
     .returns = "A list of " BELIEF ", by key.", .shape = SHAPE("['Belief']", &belief_type),
     .query = look_beliefs, .access = {TO_ALL, "id"}},
    {"mind.belief", "One of someone's beliefs.", PARAMS(key_fields), .returns = BELIEF ", or null.",
     .shape = SHAPE("Belief|null", &belief_type), .query = look_belief, .access = {TO_ALL, "id"}},
    {0},
};
