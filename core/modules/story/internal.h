/* For story's own files. */
#pragma once
#include "core/modules/story/story.h"
#include "core/modules/town/place.h"

extern const EventType gone_event;

/* options.c */

typedef struct {
    Sym kind;
    double weight;
} KindWeight;

typedef struct {
    Sym kind;
    const Expr *words;
} KindWords;

/* The settings. A reading may give its own, which come first. */
typedef struct {
    VEC(KindWeight) weights;
    VEC(KindWords) words;
} Style;

typedef struct {
    PersonId person;
    double factor;
} Focus;

typedef enum { READ_BEATS, READ_TELL, READ_DAY, READ_RECAP, READ_RECOUNT, READ_THREADS } Read;
typedef enum { VOICE_THIRD, VOICE_FIRST } Narration;

/* Where a page of a reading ends. Each is a `seq`, or 0 on the first page. */
typedef struct {
    int64_t below;   /* Its beats begin before this event. */
    int64_t through; /* The last event that it reads, to learn how they ended. */
} PageEnd;

typedef struct {
    Read read;
    Fixed since, until;
    double min;
    int32_t limit;
    bool has_since, has_until, has_min, has_limit, vary;
    PersonId who, as;
    Narration voice;
    VEC(Focus) focus;
    Style style;
    Sym before;
    PageEnd page; /* From `before`. */
} StoryOptions;

extern const Type story_settings_type, story_options_type;

/* A shallow copy, with every default of its read filled in. */
StoryOptions story_options(const World *world, const StoryOptions *given);
bool story_span(const World *world, const void *args, EventSpan *span, Errors *errors);

/* kinds.c */

/* What `weights` and `words` may call an event, the most particular first. */
typedef struct {
    char own[ID_LIMIT + 16]; /* "exchange:argue" or "action:cook"; else empty. */
    const char *type, *brief;
} KindNames;

/* `id` is that of its action or its kind of exchange, and may be NULL. */
KindNames kind_names(const EventType *type, const char *id);
/* Refuses a name that no event goes by. */
bool kind_name_check(Reader *reader, Sym name, const Path *at);
/* Whether it is told, or folded into what is, without any `words`. */
bool is_tellable(const EventType *type);
/* The most that it weighs, unless it is given a weight. */
double weight_at_most(const EventType *type);
/* What an exchange that is hostile, or went sour, weighs. */
#define TROUBLED_WEIGHT 0.5
/* What events of a type weigh, unless one's own data says otherwise. */
double usual_weight(const EventType *type);
/* `own`, unless `weights` overrides it. `reading` may be NULL. */
double kind_weight(const World *world, const Style *reading, const KindNames *names, double own);
/* NULL if nothing overrides its wording. */
const Expr *words_for(const World *world, const Style *reading, const KindNames *names);

/* fold.c */

typedef struct {
    const EventType *type;
    const json_t *data, *who;
    int64_t seq;
    Fixed t;
    PersonId subject; /* The first that it names. */
    Sym sort;         /* Its most particular name, by which rarity is counted. */
    double weight;
    const Expr *words;
    uint32_t beat; /* From 1. */
} Happening;

typedef const Happening *HappeningRef;

typedef enum { BEAT_MINUTE, BEAT_ACTION, BEAT_EXCHANGE, BEAT_RUMOR } BeatShape;

typedef struct {
    BeatShape shape;
    VEC(HappeningRef) entries;
    uint32_t own; /* Entries past so many are the same thing for other people. */
    People who, with;
    Fixed t, end;
    bool has_end;
    const Place *place;
    HappeningRef lead; /* The entry that gives it its score. */
    double rank;       /* The score, before it is held to 1. */
} Beat;

typedef const Beat *BeatRef;
typedef VEC(BeatRef) BeatList;

/* Who has been named so far in one telling. */
typedef struct {
    Index people;
    Index short_names; /* Sym -> how many of them go by it. */
} Introduced;

typedef struct {
    const World *world;
    StoryOptions options;
    bool unfolded;          /* Every event is told, as a beat of its own. */
    Introduced *introduced; /* While its beats are being told as one serial. */
    VEC(Happening) happenings;
    VEC(Beat) beats;
    BeatList told; /* Those that pass `who`, `as` and (but for threads) `min`, oldest first. */
} Tale;

void tale_fold(Tale *tale, const json_t *events);
void tale_free(Tale *tale);
void beats_sort_by_time(BeatList *beats);

static inline double beat_score(const Beat *beat)
{
    return real(fixed(clamp01(beat->rank)));
}

/* The beat's last own entry of this type, or NULL. */
HappeningRef beat_find(const Beat *beat, const EventType *type);

/* ties.c */

extern const Type ties_args_type;
extern const Outline ties_shape;
bool ties_span(const World *world, const void *args, EventSpan *span, Errors *errors);
bool ties_render(const World *world, const void *args, const json_t *events, Writer *out,
                 Errors *errors);

/* causes.c */

extern const Type causes_args_type;
extern const Outline causes_shape;
bool causes_span(const World *world, const void *args, EventSpan *span, Errors *errors);
bool causes_render(const World *world, const void *args, const json_t *events, Writer *out,
                   Errors *errors);

/* paging.c */

/* False unless the text is a `before`. */
bool page_end_read(const char *text, PageEnd *end);
/* Leaves in `told` only this page's beats, and writes `cut` and the next page's `before`. */
void put_page(Writer *out, Tale *tale, const json_t *events, uint32_t most_events);

/* happening.c */

/* Reads those that can be told, and that `as` could know of, into `happenings`. */
void tale_read(Tale *tale, const json_t *events);
/* Members of an event's data: NULL, 0 or NOBODY where it has none, and for a NULL event. */
const char *happening_text(HappeningRef happening, const char *key);
bool happening_says(HappeningRef happening, const char *key, const char *text);
double happening_number(HappeningRef happening, const char *key);
PersonId happening_person(const World *world, HappeningRef happening, const char *key);
const void *happening_def(const World *world, HappeningRef happening, const char *key,
                          const Table *table);
PersonId person_named(const World *world, const json_t *id);
/* The actor of a belief's key "did:<actor>:<kind>". */
PersonId doer_in_key(const World *world, const char *key);
bool happening_involves(const World *world, HappeningRef happening, PersonId person);
/* The `seq` of its cause, or 0. */
int64_t happening_because(HappeningRef happening);
/* NULL if the tale does not have that event. */
HappeningRef happening_at(const Tale *tale, int64_t seq);
/* The id of the exchange that it is part of or was caused by, or NULL. */
const char *happening_exchange(HappeningRef happening);

/* prose.c */

typedef struct {
    size_t start, end;
    PersonId person;
    const Place *place;
} Mention;

typedef struct {
    const Tale *tale;
    Writer text;
    VEC(Mention) mentions;
    Introduced introduced; /* Unless the tale has its own. */
    size_t sentence;       /* Where the present one starts. */
    bool subject;          /* The last person named was a subject, not an object. */
} Prose;

void prose_begin(Prose *prose);
/* Gives the sentence its capital and its full stop. */
void prose_end(Prose *prose);
void prose_add(Prose *prose, const char *words);
/* In this sentence, and after its last name. */
bool prose_ends_with(const Prose *prose, const char *words);
/* Who is "I", or NOBODY. */
PersonId tale_narrator(const Tale *tale);
void introduced_free(Introduced *introduced);
/* By their short name, if they have been named before and nobody else here shares it. */
void prose_person(Prose *prose, PersonId person);
/* "Ada's" */
void prose_owner(Prose *prose, PersonId person);
void prose_people(Prose *prose, const People *people);
void prose_place_name(Prose *prose, const Place *place);
/* " at the inn", unless the sentence says so already. */
void prose_place(Prose *prose, const Place *place, const Beat *beat);
/* Tags the person's name where it first stands after `from`, in text that was added bare. */
void prose_notice(Prose *prose, size_t from, PersonId person);
/* The same for all whom an event names, wherever they stand in the present sentence. */
void prose_notice_all(Prose *prose, HappeningRef happening);
/* Writes its text under `key`, and `parts`. */
void put_prose(Writer *out, const char *key, Prose *prose);
void prose_free(Prose *prose);

/* template.c */

/* What a {name} stands for, ahead of the event's own fields. */
typedef struct {
    const char *name;
    const char *text;
    const People *people;
} Blank;

typedef struct {
    HappeningRef happening;
    const People *subjects; /* Stand for its subject, if set. */
    const Blank *blanks;    /* They end with {0}. May be NULL. */
} Scope;

/* Which of so many variants tells this event. */
uint32_t variant_for(const Tale *tale, HappeningRef happening, uint64_t salt, uint32_t count);
/* Adds one of the variants that "|" parts: of those whose blanks can all be filled, one with the
 * most. False if there is none. */
bool prose_fill(Prose *prose, const char *variants, const Scope *scope);
/* The same, as a whole sentence. */
void prose_sentence(Prose *prose, const char *variants, const Scope *scope);
/* The same for words that follow a name: "argued with {with}". */
void prose_doing(Prose *prose, const People *doers, const char *variants, const Scope *scope);

/* wording.c, exchanges.c */

void tell_beat(Prose *prose, const Beat *beat);
void tell_happening(Prose *prose, const Beat *beat, const Scope *scope);
/* True if `words` has dealt with it. */
bool tell_as_worded(Prose *prose, const Scope *scope);
/* "a black eye" */
void tell_wound(Prose *prose, HappeningRef hurt);
void tell_exchange(Prose *prose, const Beat *beat);

/* chronicle.c, threads.c */

void put_beats(Writer *out, const Tale *tale, const BeatList *beats);
/* The same, to be read in order: a name is given in full only once. */
void put_serial(Writer *out, const Tale *tale, const BeatList *beats);
/* `factor` to the power of how often this key has come up before. */
double staleness(Index *seen, uint64_t key, double factor);
/* Leaves the best so many, oldest first. */
void keep_best_beats(BeatList *beats, uint32_t count);
void put_threads(Writer *out, const Tale *tale);
