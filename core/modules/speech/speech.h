/* Speech: what people say, and how a room and a way of putting things colour it.
 *
 * A line belongs to a topic, and has conditions on the speaker, the listener and the moment. Of
 * the lines that fit, the most specific is said. Choosing one changes nothing, so a world behaves
 * the same with its lines as without; only the input `say` counts a line and runs its effects.
 * docs/modules/speech.md has the rules. */
#pragma once
#include "core/modules/speech/subject.h"

/* Lines */

extern const Table line_table;

typedef struct {
    const Ctx *ctx;    /* The speaker as person, the listener as target. Its stream is not used. */
    Sym topic;         /* NULL for any line without one. */
    bool exact;        /* Lines without a topic do not match. */
    const Syms *avoid; /* Keys that are said only when nothing else fits. May be NULL. */
    uint64_t salt;     /* Tells apart two requests by one speaker at one moment. */
    Sym opening;       /* The key of the line that this one may follow, or NULL. */
    uint64_t round; /* Successive numbers give a line's variants in turn. With 0, one is drawn. */
    bool timeless;  /* The same salt gives the same line at any moment. */
} LineRequest;

/* All zeros if no line fits. */
typedef struct {
    Sym key;
    Sym text;   /* The variant drawn, with its braces; NULL for a line that has no text. */
    bool again; /* The line may come up more than once in an exchange. */
} Utterance;

bool speech_has_topic(const World *world, Sym topic);
/* For a later module's `rebuild`: the lines on this topic count as tagged `romantic`. */
void speech_mark_romantic(World *world, Sym topic);
/* It advances no stream, and changes nothing. */
Utterance speech_choose(const LineRequest *request);

/* Whether filling in this text of a definition may need a subject. */
bool speech_names_subject(const World *world, Sym text);

/* Replaces what `out` holds with `text`, and returns it. Alternatives are drawn, and names come
 * from `ctx`; `subject` may be NULL. NULL for no text. `text` must belong to a definition, since it
 * is cached until the definitions change. */
const char *speech_fill(const Ctx *ctx, Sym text, const char *subject, Writer *out);
/* The same, but the alternatives go by `salt`, so they are the same at any moment. */
const char *speech_fill_by(const Ctx *ctx, Sym text, const char *subject, uint64_t salt,
                           Writer *out);

/* A `const char *` that an event or a result borrows: {FIELD("text", Turn, text, WORDS)}. */
extern const Codec words_codec;
#define WORDS KIND_CUSTOM, .codec = &words_codec

/* The mean mood of those in this place's root; `roomEmpty` for nobody, or for NULL. In a crowd
 * of over `most`, or over `roomSample`, it is the mean of that many, drawn by luck. */
double room_mood(const World *world, const Place *place, int32_t most);

/* Approaches */

typedef struct Approach Approach;
extern const Table approach_table;
#define APPROACH KIND_DEF, .table = &approach_table

/* `ctx` has the listener as person and the speaker as target. 0 for NULL. */
double approach_worth(const Approach *approach, const Ctx *ctx);

/* `speech:say` {who, key, text?, to?, topic?, reply?} */
extern const EventType say_event;
