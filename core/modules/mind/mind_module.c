/* How `mind` joins a world: its state, what it adds to people, actions and deeds, and upkeep. */
#include "core/modules/mind/internal.h"
#include "core/modules/relations/relations.h"
#include "core/modules/town/doing.h"
#include "core/modules/town/person.h"

static const Field mind_fields[] = {
    {FIELD("feelings", Mind, held, KIND_LIST),
     .item = ITEM(HeldFeeling, KIND_STRUCT, .type = &held_type),
     .doc = "The copies of feelings that they hold."},
    {FIELD("stress", Mind, stress, KIND_STRUCT), .type = &stress_type, .doc = "Their stress."},
    {FIELD("memories", Mind, memories, KIND_LIST),
     .item = ITEM(Memory, KIND_STRUCT, .type = &memory_type),
     .doc = "Their memories, oldest first."},
    {FIELD("beliefs", Mind, beliefs, KIND_MAP), .type = &belief_type, .doc = "Their beliefs."},
};

typedef struct {
    NamedValues beliefs;
    VEC(Experience) memories;
} MindDef;

static const Field opening_memory_fields[] = {
    {FIELD("k", Experience, kind, KIND_TEXT), .flags = REQUIRED, .doc = "Its kind."},
    {FIELD("imp", Experience, importance, KIND_REAL), .flags = SPARSE, .min = 1, .max = 10,
     .doc = "Its importance."},
    {FIELD("about", Experience, about, KIND_PERSON), .flags = GONE_TOO, .doc = "Whom it is about."},
    {FIELD("place", Experience, place, PLACE), .doc = "Where it happened."},
    {FIELD("text", Experience, text, KIND_TEXT), .doc = "Words for it."},
};
static const Type opening_memory_type = {TYPE(Experience, opening_memory_fields)};

static const Field opening_belief_fields[] = {
    {FIELD("key", Named, name, KIND_TEXT), .doc = "What it is about."},
    {FIELD("value", Named, value, KIND_VALUE), .doc = "What they take to be so."},
};
static const Type opening_belief_type = {TYPE(Named, opening_belief_fields)};

static const Field def_fields[] = {
    {FIELD("beliefs", MindDef, beliefs, KIND_MAP), .type = &opening_belief_type,
     .doc = "What they believe from the start, by key."},
    {FIELD("memories", MindDef, memories, KIND_LIST), .flags = SPARSE,
     .item = ITEM(Experience, KIND_STRUCT, .type = &opening_memory_type),
     .doc = "What they remember from the start, as `mind.remember` takes it."},
};

static void admit(World *world, const Newcomer *newcomer)
{
    const MindDef *def = newcomer->parts[MODULE_MIND];
    if (!newcomer->known)
        EACH (const Named, belief, def->beliefs)
            mind_believe(world, newcomer->id,
                         &(News){.key = belief->name, .value = belief->value, .strength = 1});
}

static void settle(World *world, const Newcomer *newcomer)
{
    const MindDef *def = newcomer->parts[MODULE_MIND];
    if (!newcomer->known)
        EACH (const Experience, memory, def->memories)
            mind_remember(world, newcomer->id, memory);
}

typedef struct {
    VEC(const Feeling *) feels;
} ActionFeels;

static const Field action_fields[] = {
    {FIELD("feels", ActionFeels, feels, KIND_LIST), .item = ITEM(const Feeling *, FEELING),
     .flags = ONE_OR_MANY, .doc = "A feeling, or a list of them, that finishing it gives."},
};
static const Type action_feels_type = {TYPE(ActionFeels, action_fields)};

static void on_action_ended(World *world, void *call)
{
    const ActionCall *ended = call;
    const ActionFeels *extension = def_extension(ended->action, MODULE_MIND);
    for (uint32_t i = 0; ended->finished && i < extension->feels.count; i++)
        mind_feel(world, ended->person, extension->feels.at[i], action_label(ended->action),
                  ended->target);
}

typedef struct {
    const Feeling *feeling, *witness_feeling;
    double memory;
} DeedMark;

static const Field deed_fields[] = {
    {FIELD("feeling", DeedMark, feeling, FEELING), .doc = "What the receiver feels."},
    {FIELD("witnessFeeling", DeedMark, witness_feeling, FEELING), .doc = "What onlookers feel."},
    {FIELD("memory", DeedMark, memory, KIND_REAL), .min = 0, .max = 10,
     .doc = "The importance of the receiver's memory of it; 0 for none."},
};
static const Type deed_mark_type = {TYPE(DeedMark, deed_fields)};

static void on_deed(World *world, void *call)
{
    const DeedCall *done = call;
    const DeedMark *mark = def_extension(done->deed, MODULE_MIND);
    Sym verb = done->deed->def.id, cause = done->deed->label ? done->deed->label : verb;
    mind_feel(world, done->receiver, mark->feeling, cause, done->actor);
    if (mark->memory > 0)
        mind_remember(world, done->receiver,
                      &(Experience){verb, mark->memory, done->actor, done->place, done->what});
    EACH (const PersonId, onlooker, *done->seen_by)
        mind_feel(world, *onlooker, mark->witness_feeling, cause, done->actor);
}

static void open_module(World *world)
{
    minds_of(world)->fine = sym(world, "fine");
    relations_callbacks(world)->mood = mood_of;
}

static void rebuild(World *world)
{
    Minds *minds = minds_of(world);
    minds->revision++;
    minds->log_memory_decay = num_log(mind_settings(world)->memory_decay);
    if (!minds->indexed)
        EACH (const PersonId, person, world->living)
            beliefs_index(world, *person);
    minds->indexed = true;
}

static void retuned(World *world, PersonId person)
{
    if (person)
        return;
    EACH (const PersonId, each, world->living) {
        memories_trim(world, *each);
        beliefs_trim(world, *each);
    }
}

static void daily(World *world)
{
    EACH (const PersonId, person, world->living) {
        Mind *mind = mind_of(world, *person);
        vec_slim(&mind->held);
        vec_slim(&mind->memories);
        vec_slim(&mind->beliefs);
        feelings_prune(world, *person);
        memories_fade(world, *person);
        beliefs_fade(world, *person);
    }
}

static void sheet(const World *world, PersonId person, Writer *out)
{
    put_real(put_key(out, "mood"), mood_of(world, person));
    put_mood_causes(world, person, put_key(out, "moodCauses"));
    put_sym(put_key(out, "emotion"), emotion_of(world, person));
    put_real(put_key(out, "stress"), stress_of(world, person));
    put_memories(world, person, &(Cue){0}, UINT32_MAX, NULL, put_key(out, "memories"));
    put_beliefs(world, person, put_key(out, "beliefs"));
}

static void close_person(void *state)
{
    vec_free(&((Mind *)state)->fresh);
    vec_free(&((Mind *)state)->tags);
}

static void close_module(World *world)
{
    vec_free(&minds_of(world)->parts);
    minds_of(world)->key_count = 0;
}

/* Keys stay parsed after the last belief in them has gone. `rebuild` parses the rest again. */
static void forget_keys(World *world)
{
    close_module(world);
    minds_of(world)->indexed = false;
    minds_of(world)->last_deed.kind = NULL;
}

static double mean_mood(const World *world)
{
    double sum = 0;
    EACH (const PersonId, person, world->living)
        sum += person_is_active(world, *person) ? mood_of(world, *person) : 0;
    return sum / greater(1, world_population(world));
}

static const Gauge gauges[] = {
    {"mood", "The mean mood of the active.", mean_mood},
    {0},
};

static const Outline sheet_shape = {
    "{'mood': 'number', 'emotion': 'string|null', 'stress': 'number',"
    " 'moodCauses': [{'#': 'MoodCause', 'why': 'string', 'by': 'number',"
    " 'need?': 'string', '...': 'Held'}], 'memories': [{'#': 'HeldMemory',"
    " '...': 'Memory', 'label?': 'string', 'strength': 'number'}],"
    " 'beliefs': ['Belief']}",
    (const Type *const[]){&held_type, &memory_type, &belief_type, NULL},
};

const Module mind_module = {
    .name = "mind",
    .doc = "Mood, feelings, emotion, stress, memories and beliefs.",
    .settings = &mind_settings_type,
    .tables = (const Table *const[]){&feeling_table, &memory_kind_table, NULL},
    .extensions = (const Extension[]){{&action_table, &action_feels_type},
                                      {&deed_table, &deed_mark_type},
                                      {0}},
    .person_def = &(const Type){TYPE(MindDef, def_fields)},
    .state = &(const Type){.name = "Minds", .size = sizeof(Minds)},
    .person_state = &(const Type){TYPE(Mind, mind_fields)},
    .callbacks_size = sizeof(MindCallbacks),
    .methods = mind_methods,
    .terms = mind_terms,
    .effects = mind_effects,
    .gauges = gauges,
    .events = (const EventType *const[]){&felt_event, &changed_event, NULL},
    .listeners =
        (const Listener[]){{&action_ended_hook, on_action_ended}, {&deed_hook, on_deed}, {0}},
    .health = mind_health,
    .open = open_module,
    .expand = feelings_expand,
    .validate_state = minds_validate,
    .rebuild = rebuild,
    .admit = admit,
    .settle = settle,
    .retuned = retuned,
    .daily = daily,
    .sheet = sheet,
    .sheet_shape = &sheet_shape,
    .forget_text = forget_keys,
    .close_person = close_person,
    .close = close_module,
};
