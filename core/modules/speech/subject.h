/* Puts what people talk about into words. Each function adds bare text to `out`.
 * Ids are read as words where a definition gives none: `old_mill` is "old mill". */
#pragma once
#include "core/modules/mind/mind.h"

/* Who is talking, so that they are "I" and "you". Either may be NOBODY. */
typedef struct {
    const World *world;
    PersonId speaker, listener;
    Sym quarrel; /* For belief_words: what the quarrel that is told of was over. Optional. */
} Talk;

/* A clause: "Ada argued with Dov". */
void belief_words(const Talk *talk, Sym key, Value value, Writer *out);
/* A noun phrase: "that argument with Dov". `about` may be NOBODY. */
void memory_words(const Talk *talk, Sym kind, PersonId about, Writer *out);
/* A noun phrase, for why the speaker holds a grudge: "that insult". `why` may be NULL. */
void grievance_words(const Talk *talk, Sym why, Writer *out);
/* A phrase in the third person, with "I" and "you" for the names of those who talk. */
void phrase_words(const Talk *talk, const char *phrase, Writer *out);
/* A kind of exchange, a crime or any other id, after "the" or "that": "the argument". */
void kind_words(const World *world, const char *determiner, const char *kind, Writer *out);
/* Its label: "fishing". An id could be any part of speech, so it is put in quotes. */
void action_words(const struct Action *action, Writer *out);
/* "the inn", "Mill Lane". */
void place_words(const Place *place, Writer *out);

/* What a kind of exchange is called. */
typedef struct {
    Sym label; /* A noun phrase: "an argument". */
    /* What those who saw it would say, after the doer's name: "argued with {with}". */
    const char *tell;
    bool friendly; /* It is seen, and resented, only when it goes wrong. */
    bool talk;     /* It is a conversation, and so not itself what people fall out over. */
} Wording;

/* Set by story. */
typedef struct {
    /* All zeros if the id is not a kind of exchange. */
    Wording (*wording)(const World *world, Sym id);
} SpeechCallbacks;

static inline SpeechCallbacks *speech_callbacks(const World *world)
{
    return module_callbacks(world, MODULE_SPEECH);
}
