/* Room mood, approaches, and the module's tables. */
#include "core/kernel/health.h"
#include "core/modules/speech/internal.h"
#include "core/modules/town/person.h"

typedef struct {
    double room_empty;
    int32_t room_sample;
} SpeechSettings;

static const Field settings_fields[] = {
    {FIELD("roomEmpty", SpeechSettings, room_empty, KIND_REAL), .initial = "0.5", ZERO_TO_ONE,
     .doc = "The mood of a room with nobody in it."},
    {FIELD("roomSample", SpeechSettings, room_sample, KIND_INT), .initial = "128", .min = 1,
     .max = PEOPLE_LIMIT,
     .doc = "The most people whose moods are read for a room's. In a larger crowd, so many are "
            "drawn by luck."},
};

double room_mood(const World *world, const Place *place, int32_t most)
{
    const SpeechSettings *settings = module_settings(world, MODULE_SPEECH);
    const People *present = place ? present_in_root(place) : NULL;
    if (!present || !present->count)
        return settings->room_empty;
    uint64_t crowd = present->count, read = (uint64_t)lesser(most, settings->room_sample);
    if (read > crowd)
        read = crowd;
    double sum = 0;
    if (read == crowd) {
        EACH (const PersonId, person, *present)
            sum += mood_of(world, *person);
    } else {
        Stream throwaway = keyed_stream(world, place->root->def.id->hash, (uint64_t)world->now);
        Shuffle shuffle = shuffle_open(&throwaway, present->count);
        for (uint32_t i; shuffle.dealt < read && shuffle_next(&shuffle, &i);)
            sum += mood_of(world, present->at[i]);
    }
    return sum / (double)read;
}

struct Approach {
    Def def;
    Sym label;
    double base;
    const Rules *lands;
};

static const Field approach_fields[] = {
    {FIELD("id", Approach, def.id, KIND_ID), .flags = REQUIRED, .doc = "Its id."},
    {FIELD("label", Approach, label, KIND_TEXT), .doc = "Words for it."},
    {FIELD("base", Approach, base, KIND_REAL), .doc = "How it lands with anyone."},
    {FIELD("lands", Approach, lands, RULES),
     .doc = "What adds to that, with the listener as the person and the speaker as the target."},
};

const Table approach_table = {
    .name = "approaches",
    .noun = "approach",
    .doc = "Ways of putting things, which a kind of exchange may add to its score.",
    .type = &(const Type){TYPE(Approach, approach_fields)},
    .reach = REACH_CONTENT,
};

double approach_worth(const Approach *approach, const Ctx *ctx)
{
    return approach ? approach->base + rules_sum(approach->lands, ctx) : 0;
}

static Value room_term(const Ctx *ctx, const Arg *arg)
{
    (void)arg;
    const Place *place = ctx->place ? ctx->place : person_place(ctx->world, ctx->person);
    return value_number(room_mood(ctx->world, place, PEOPLE_LIMIT));
}

static Value said_term(const Ctx *ctx, const Arg *arg)
{
    const Said *said = find_by_def(&voice_of(ctx->world, ctx->person)->said, arg->def);
    return value_number(said ? said->count : 0);
}

static const Term terms[] = {
    {"room", "room", "The mean mood of those in the outermost place.", {ARG_NONE}, true, room_term},
    {"said",
     "said:<key>",
     "How many times the person has said that line through `say`.",
     {ARG_DEF, .table = &line_table},
     false,
     said_term},
    {0},
};

static const Field said_fields[] = {
    {FIELD("key", Said, line, KIND_DEF), .table = &line_table, .doc = "The line."},
    {FIELD("n", Said, count, KIND_INT), .flags = BOUNDED, .min = 0, .max = INT32_MAX,
     .doc = "How many times."},
    {FIELD("t", Said, last, KIND_FIXED), .doc = "When they last said it."},
};
static const Type said_type = {TYPE(Said, said_fields)};

static const Field voice_fields[] = {
    {FIELD("said", Voice, said, KIND_MAP), .type = &said_type,
     .doc = "The lines that they have said through `say`."},
};

static void inspect_actions(const World *world, Health *health)
{
    const Rows *actions = rows_of(world, &action_table);
    for (uint32_t i = 0; i < actions->all.count; i++) {
        const Action *action = def_at(actions, i);
        Sym topic = action_says(action);
        if (topic && !speech_has_topic(world, topic))
            health_find(health, FINDING_NOTE, "\"%s\" says \"%s\", a topic that has no lines",
                        action->def.id->text, topic->text);
    }
}

const Module speech_module = {
    .name = "speech",
    .doc = "Lines, the mood of a room, and approaches.",
    .settings = &(const Type){TYPE(SpeechSettings, settings_fields)},
    .tables = (const Table *const[]){&line_table, &approach_table, NULL},
    .extensions = (const Extension[]){{&action_table, &action_says_type}, {0}},
    .state = &(const Type){.name = "Speech", .size = sizeof(Speech)},
    .person_state = &(const Type){TYPE(Voice, voice_fields)},
    .callbacks_size = sizeof(SpeechCallbacks),
    .methods = speech_methods,
    .terms = terms,
    .events = (const EventType *const[]){&say_event, NULL},
    .listeners = (const Listener[]){{&action_started_hook, say_on_starting}, {0}},
    .health = (const HealthCheck[]){{"lines", "Each topic that an action says has lines.",
                                     .inspect = inspect_actions},
                                    {0}},
    .validate = lines_validate,
    .rebuild = lines_index,
    .close = lines_free_index,
};
