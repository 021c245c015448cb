/* Saying a line outside any exchange: by the input, or on starting an action. */
#include "core/modules/speech/internal.h"
#include "core/modules/town/sight.h"

typedef struct {
    PersonId who, to;
    Sym key, topic, reply;
    const char *text;
} Saying;

static const Field saying_fields[] = {
    {FIELD("who", Saying, who, KIND_PERSON), .doc = "The speaker."},
    {FIELD("key", Saying, key, KIND_ID), .doc = "The line."},
    {FIELD("text", Saying, text, WORDS), .flags = SPARSE, .doc = "Its words, filled in."},
    {FIELD("to", Saying, to, KIND_PERSON), .flags = SPARSE, .doc = "The listener."},
    {FIELD("topic", Saying, topic, KIND_TEXT), .flags = SPARSE, .doc = "The topic asked for."},
    {FIELD("reply", Saying, reply, KIND_TEXT), .flags = SPARSE,
     .doc = "What answers it: a line's key, or `topic:<x>`."},
};
static const Type saying_type = {TYPE(Saying, saying_fields)};

const EventType say_event = {
    .name = "speech:say",
    .doc = "Someone said a line, outside any exchange.",
    .data = &saying_type,
    .sight = SEEN_BY_PRESENT,
    .weight = 0.1,
    .tell = "{who} said, \"{text}\"",
};

typedef struct {
    PersonId who, to;
    Sym topic, subject;
    const Line *line;
    bool exact;
} Asking;

static const Field asking_fields[] = {
    {FIELD("who", Asking, who, KIND_PERSON), .flags = REQUIRED, .doc = "The speaker."},
    {FIELD("to", Asking, to, KIND_PERSON), .doc = "The listener."},
    {FIELD("topic", Asking, topic, KIND_TEXT),
     .doc = "The topic. Lines that have none match any, unless `exact`."},
    {FIELD("exact", Asking, exact, KIND_BOOL), .doc = "Only lines on this topic."},
    {FIELD("key", Asking, line, KIND_DEF), .table = &line_table,
     .doc = "Only this line, such as another's `reply`. Its conditions must still hold."},
    {FIELD("subject", Asking, subject, KIND_TEXT), .doc = "What {subject} stands for."},
};
static const Type asking_type = {TYPE(Asking, asking_fields)};

static Ctx ctx_of(const World *world, const Asking *asking)
{
    return (Ctx){world,
                 asking->who,
                 asking->to,
                 person_place(world, asking->who),
                 person_action(world, asking->who),
                 asking->topic};
}

static uint64_t lines_said(const World *world, PersonId person)
{
    uint64_t count = 0;
    EACH (const Said, said, voice_of(world, person)->said)
        count += (uint64_t)said->count;
    return count;
}

/* The line, or NULL. `saying` borrows from `words`. */
static const Line *prepare(const Ctx *ctx, const Asking *asking, Saying *saying, Writer *words)
{
    LineRequest request = {ctx, asking->topic, asking->exact,
                           .salt = lines_said(ctx->world, asking->who)};
    Choice choice = line_choose(&request, asking->line);
    const char *subject = asking->subject ? asking->subject->text : NULL;
    if (choice.line)
        *saying = (Saying){asking->who,         asking->to,
                           choice.line->def.id, asking->topic,
                           choice.line->reply,  speech_fill(ctx, choice.text, subject, words)};
    return choice.line;
}

/* `result` may be NULL. */
static void say(World *world, const Asking *asking, Writer *result)
{
    Ctx ctx = ctx_of(world, asking);
    Saying saying;
    Writer words = {0};
    const Line *line = prepare(&ctx, asking, &saying, &words);
    if (line) {
        Said *said = put_by_def(&voice_of(world, asking->who)->said, line);
        said->count += said->count < INT32_MAX;
        said->last = world->now;
        emit(world, &say_event, &saying);
        if (result)
            put_struct(result, &saying_type, &saying);
        effects_run(world, line->then, &ctx, line->def.id);
    }
    writer_free(&words);
}

static bool allow_saying(const World *world, const void *args, Errors *errors)
{
    PersonId to = ((const Asking *)args)->to;
    return to ? allow_in_reach(world, to, "to", errors) : allow_if_able(world, args, errors);
}

static void say_apply(World *world, void *args, Writer *result)
{
    say(world, args, result);
}

static void choose_query(const World *world, const void *args, Writer *result)
{
    Ctx ctx = ctx_of(world, args);
    Saying saying;
    Writer words = {0};
    if (prepare(&ctx, args, &saying, &words))
        put_struct(result, &saying_type, &saying);
    writer_free(&words);
}

const Method speech_methods[] = {
    {"speech.say", "Has someone say the most specific line that fits, and runs its effects.",
     &asking_type, "What was said, or null if no line fits.",
     .shape = SHAPE("Saying|null", &saying_type), .apply = say_apply,
     .access = {TO_PLAYERS, "who", allow_saying, "to nobody or someone in reach"}},
    {"speech.choose", "What `speech.say` would say now.", &asking_type,
     "What would be said, or null if no line fits.", .shape = SHAPE("Saying|null", &saying_type),
     .query = choose_query, .access = {TO_VIEWERS}},
    {0},
};

typedef struct {
    Sym topic;
} Says;

static const Field says_fields[] = {
    {FIELD("says", Says, topic, KIND_TEXT),
     .doc = "A topic, on which they say a line to its target as it starts."},
};
const Type action_says_type = {TYPE(Says, says_fields)};

Sym action_says(const Action *action)
{
    return ((const Says *)def_extension(action, MODULE_SPEECH))->topic;
}

void say_on_starting(World *world, void *call)
{
    const ActionCall *started = call;
    Sym topic = action_says(started->action);
    if (!topic || !person_lives(world, started->person))
        return;
    PersonId to = person_lives(world, started->target) ? started->target : NOBODY;
    say(world, &(Asking){started->person, to, topic}, NULL);
}
