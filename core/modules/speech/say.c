/* Saying a line outside any exchange: by the input, or on starting an action. */
#include "core/modules/speech/internal.h"
#include "core/modules/town/ability.h"
#include "core/modules/town/sight.h"

typedef struct {
    PersonId who, to;
    Sym key, topic, reply;
    const char *text;
} SpokenLine;

static const Field spoken_fields[] = {
    {FIELD("who", SpokenLine, who, KIND_PERSON), .doc = "The speaker."},
    {FIELD("key", SpokenLine, key, KIND_ID), .doc = "The line."},
    {FIELD("text", SpokenLine, text, WORDS), .flags = SPARSE, .doc = "Its words, filled in."},
    {FIELD("to", SpokenLine, to, KIND_PERSON), .flags = SPARSE, .doc = "The listener."},
    {FIELD("topic", SpokenLine, topic, KIND_TEXT), .flags = SPARSE, .doc = "The topic asked for."},
    {FIELD("reply", SpokenLine, reply, KIND_TEXT), .flags = SPARSE,
     .doc = "What answers it: a line's key, or `topic:<x>`."},
};
static const Type spoken_type = {TYPE_NAMED("Saying", SpokenLine, spoken_fields)};

const EventType say_event = {
    .name = "speech:say",
    .doc = "Someone said a line, outside any exchange.",
    .data = &spoken_type,
    .sight = SEEN_BY_PRESENT,
    .weight = 0.1,
    .tell = "{who} said, \"{text}\"",
    .speaks = "who",
};

typedef struct {
    PersonId who, to;
    Sym topic, subject;
    const Line *line;
    bool exact;
} SayArgs;

static const Field say_args_fields[] = {
    {FIELD("who", SayArgs, who, KIND_PERSON), .flags = REQUIRED, .doc = "The speaker."},
    {FIELD("to", SayArgs, to, KIND_PERSON), .doc = "The listener."},
    {FIELD("topic", SayArgs, topic, KIND_TEXT),
     .doc = "The topic. Lines that have none match any, unless `exact`."},
    {FIELD("exact", SayArgs, exact, KIND_BOOL), .doc = "Only lines on this topic."},
    {FIELD("key", SayArgs, line, KIND_DEF), .table = &line_table,
     .doc = "Only this line, such as another's `reply`. Its conditions must still hold."},
    {FIELD("subject", SayArgs, subject, KIND_TEXT), .doc = "What {subject} stands for."},
};
static const Type say_args_type = {TYPE(SayArgs, say_args_fields)};

static Ctx ctx_of(const World *world, const SayArgs *say_args)
{
    return (Ctx){world,
                 say_args->who,
                 say_args->to,
                 person_place(world, say_args->who),
                 person_action(world, say_args->who),
                 say_args->topic};
}

static uint64_t lines_said(const World *world, PersonId person)
{
    uint64_t count = 0;
    EACH (const Said, said, voice_of(world, person)->said)
        count += (uint64_t)said->count;
    return count;
}

/* The line, or NULL. `saying` borrows from `words`. */
static const Line *prepare(const Ctx *ctx, const SayArgs *say_args, SpokenLine *spoken,
                           Writer *words)
{
    if (!person_can(ctx->world, say_args->who, ABLE_TO_SPEAK))
        return NULL;
    LineRequest request = {ctx, say_args->topic, say_args->exact,
                           .salt = lines_said(ctx->world, say_args->who)};
    Choice choice = line_choose(&request, say_args->line);
    const char *subject = say_args->subject ? say_args->subject->text : NULL;
    if (choice.line)
        *spoken = (SpokenLine){say_args->who,       say_args->to,
                               choice.line->def.id, say_args->topic,
                               choice.line->reply,  speech_fill(ctx, choice.text, subject, words)};
    return choice.line;
}

/* `result` may be NULL. */
static void say(World *world, const SayArgs *say_args, Writer *result)
{
    Ctx ctx = ctx_of(world, say_args);
    SpokenLine spoken;
    Writer words = {0};
    const Line *line = prepare(&ctx, say_args, &spoken, &words);
    if (line) {
        Said *said = put_by_def(&voice_of(world, say_args->who)->said, line);
        said->count += said->count < INT32_MAX;
        said->last = world->now;
        emit(world, &say_event, &spoken);
        if (result)
            put_struct(result, &spoken_type, &spoken);
        effects_run(world, line->then, &ctx, line->def.id);
    }
    writer_free(&words);
}

static bool allow_saying(const World *world, const void *args, Errors *errors)
{
    PersonId to = ((const SayArgs *)args)->to;
    return to ? allow_in_reach(world, to, "to", errors) : allow_if_able(world, args, errors);
}

static void say_apply(World *world, void *args, Writer *result)
{
    say(world, args, result);
}

static void choose_query(const World *world, const void *args, Writer *result)
{
    Ctx ctx = ctx_of(world, args);
    SpokenLine spoken;
    Writer words = {0};
    if (prepare(&ctx, args, &spoken, &words))
        put_struct(result, &spoken_type, &spoken);
    writer_free(&words);
}

const Method speech_methods[] = {
    {"speech.say", "Has someone say the most specific line that fits, and runs its effects.",
     &say_args_type, "What was said, or null if no line fits or they cannot speak.",
     .shape = SHAPE("Saying|null", &spoken_type), .apply = say_apply,
     .access = {TO_PLAYERS, "who", allow_saying, "to nobody or someone in reach"}},
    {"speech.choose", "What `speech.say` would say now.", &say_args_type,
     "What would be said, or null if no line fits or they cannot speak.",
     .shape = SHAPE("Saying|null", &spoken_type), .query = choose_query, .access = {TO_VIEWERS}},
    {0},
};

typedef struct {
    Sym topic;
} ActionSays;

static const Field says_fields[] = {
    {FIELD("says", ActionSays, topic, KIND_TEXT),
     .doc = "A topic, on which they say a line to its target as it starts."},
};
const Type action_says_type = {TYPE(ActionSays, says_fields)};

Sym action_says(const Action *action)
{
    return ((const ActionSays *)def_extension(action, MODULE_SPEECH))->topic;
}

void say_on_starting(World *world, void *call)
{
    const ActionCall *started = call;
    Sym topic = action_says(started->action);
    if (!topic || !person_lives(world, started->person))
        return;
    PersonId to = person_can(world, started->target, ABLE_TO_HEAR) &&
                          are_together(world, started->person, started->target)
                      ? started->target
                      : NOBODY;
    say(world, &(SayArgs){started->person, to, topic}, NULL);
}
