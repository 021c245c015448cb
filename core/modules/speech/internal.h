/* For speech's own files. */
#pragma once
#include "core/modules/relations/group.h"
#include "core/modules/speech/speech.h"

typedef enum { SPEAKER_ANY, SPEAKER_PERSON, SPEAKER_TAG, SPEAKER_JOB, SPEAKER_GROUP } SpeakerKind;

/* A line's `who`: a string, or conditions. */
typedef struct {
    Sym source;
    SpeakerKind kind;
    PersonId person;
    Sym name;
    const Group *group;
    const Conds *conds;
} Speaker;

typedef struct {
    Def def;
    Syms text, tags;
    Sym topic, reply, follows;
    Speaker who;
    const Conds *when, *to;
    double weight, pri, cooldown;
    bool once, again;
    const Effects *then;
    bool romantic, follows_any; /* Caches. */
} Line;

typedef struct {
    const Line *line;
    double specificity;
    WordGate gate; /* Of its `when`. */
} Ranked;

/* The lines of one topic: the most specific first, then as declared. */
typedef VEC(Ranked) TopicLines;

typedef enum {
    PIECE_ADDRESS,
    PIECE_SUBJECT,
    PIECE_NAME,
    PIECE_TARGET,
    PIECE_SHORT_NAME,
    PIECE_SHORT_TARGET,
    PIECE_PLACE,
    PIECE_WORDS,
    PIECE_DRAW, /* Draws one of the `size` alternatives that follow. */
    PIECE_END,
} PieceKind;

/* Part of a line's text. */
typedef struct {
    PieceKind kind;
    uint32_t alternative; /* Which one it belongs to, from 1. With 0 it is always said. */
    uint32_t size;
    const char *text;
} Piece;

typedef VEC(Piece) Pieces;

/* All of this is a cache. */
typedef struct {
    VEC(TopicLines) topics; /* The first holds the lines that have no topic. */
    Index by_topic;         /* Sym -> index in `topics` */
    Pieces pieces;
    Index pieces_by_text; /* Sym -> 1 + the index of its first piece */
} Speech;

typedef struct {
    const Line *line;
    int32_t count;
    Fixed last;
} Said;

typedef struct {
    VEC(Said) said;
} Voice;

static inline Voice *voice_of(const World *world, PersonId person)
{
    return person_state(world, person, MODULE_SPEECH);
}

/* lines.c */
void lines_validate(Reader *reader);
void lines_index(World *world);
void lines_free_index(World *world);

/* pieces.c: up to a PIECE_END, and valid until the next call. */
const Piece *pieces_of(const World *world, Sym text);

/* choose.c */
typedef struct {
    const Line *line;
    Sym text;
} Choice;

/* `only`, if it is not NULL, is the one line to consider. */
Choice line_choose(const LineRequest *request, const Line *only);

/* say.c */
extern const Method speech_methods[];
extern const Type action_says_type;
Sym action_says(const struct Action *action);
void say_on_starting(World *world, void *call);
