/* The state of `bree`: exchanges under way and lately finished, grudges, feuds, and what each
 * pair remembers of their exchanges. */
#pragma once
#include "core/modules/exchange/kinds.h"

typedef enum { ROUTE_GAME, ROUTE_MEETING, ROUTE_AGAIN, ROUTE_ACTION, ROUTE_EFFECT } Route;

typedef enum {
    CLOSE_NONE,
    CLOSE_DONE,
    CLOSE_PARTED,
    CLOSE_LEFT,
    CLOSE_STEPPED_IN,
    CLOSE_ENDED,
    CLOSE_INTERRUPTED,
    CLOSE_GONE,
    CLOSE_YIELDED,
    CLOSE_DOWN,
    CLOSE_COUNT,
} Close;

extern const char *const close_words[];

/* The parts of a turn's score, in the formula's order. */
typedef enum {
    PART_BASE,
    PART_LANDS,
    PART_APPROACH,
    PART_KNACK,
    PART_TRAITS,
    PART_SKILL,
    PART_REGARD,
    PART_COMPAT,
    PART_ATTRACTION,
    PART_MOOD,
    PART_STRESS,
    PART_NEED,
    PART_GRUDGE,
    PART_ROW,
    PART_ROOM,
    PART_TOPIC,
    PART_MANNER,
    PART_COUNT,
} ScorePart;

typedef struct {
    Fixed of[PART_COUNT];
} ScoreParts;

/* How one turn landed, and why. */
typedef struct {
    ScoreParts parts;
    Fixed luck;
    Outcome outcome;
} Landing;

/* What is being talked about. */
typedef struct {
    const Topic *topic;
    Sym subject;
    /* For putting the subject in words: whom a memory is about, and a belief's value. */
    PersonId about;
    Value value;
} Theme;

typedef struct {
    PersonId person;
    const Manner *manner;
    Fixed score;     /* Running, of what they heard. */
    Outcome heard;   /* How the last words to them landed; none if there were none. */
    Outcome outcome; /* Set at the end. */
    PersonId stung_by;
    int32_t had;      /* The turns that they were part of. */
    int32_t relieved; /* Those of them that needs were already relieved for. */
    bool waiting;     /* They joined, and take part from the next topic. */
    bool owes_reply;
} Member;

typedef struct {
    PersonId person;
    int32_t kinds; /* A bit for each of Exchange.kinds that they saw. */
} Witness;

/* A calm word, a stepping in or a walking off, which takes the next turn. */
typedef struct {
    Step step;
    PersonId who, to;
    Landing cause;
    PersonId against; /* For a stepping in: the other of the two. */
} Reaction;

typedef struct Exchange {
    int64_t number;
    const Kind *kind, *first;
    VEC(const Kind *) kinds; /* Each that it has been, once. */
    Route route;
    PersonId starter;
    People who; /* In speaking order, from whoever leads the present kind. */
    VEC(Member) members;
    const Place *place;
    Fixed t;
    uint64_t luck;
    Sym item;
    Fixed room;

    int32_t n;           /* Every turn taken. */
    int32_t turn, turns; /* Of the present kind: taken and planned. */
    int32_t most_turns;  /* What joiners may raise `turns` to. */
    int32_t sour, escalations;
    bool farewell; /* It closes with a `bye`. */
    bool fight;    /* It goes blow by blow, and both are held. */
    Step step;     /* The last of open, reply, more and back. */
    PersonId opener, listener;
    Theme theme;
    VEC(const Topic *) raised;
    Syms said;
    Reaction reaction;

    Fixed score;
    Outcome outcome, landed;
    PersonId by;
    VEC(Witness) seen;

    Close close; /* Set once it is over. */
    Fixed end;
    PersonId left, mediator;

    /* Caches. */
    struct Exchange *earlier, *later;
} Exchange;

/* By number. */
typedef struct {
    Exchange *first, *last;
    Index by_number;
    bool made; /* The module has been used. */
} Underway;

typedef struct {
    PersonId against;
    Small strength;
    Fixed since;
    Sym why;
} Grudge;

typedef VEC(Grudge) Grudges;

/* A side is the id of a person or of a group. */
typedef struct {
    Sym key; /* "<a>|<b>" */
    Sym a, b;
    Small strength;
    Fixed t;
    Sym why;
} Feud;

/* When a topic came up, or one of the marks of pairs.h, which have no id. */
typedef struct {
    const Def *what;
    Fixed t;
} Marked;

/* Held by whichever of the two has the lesser id. */
typedef struct {
    PersonId other;
    int32_t n;
    PersonId row_by;
    uint8_t outcome; /* An Outcome. */
    uint8_t mark_count;
    Fixed last;
    Marked *marks; /* In the order made. */
} Pair;

typedef struct {
    int64_t of;
    Grudges grudges;
    VEC(Pair) pairs;
    /* A cache, in no order: who holds a grudge or a pair that names them, once for each. */
    People named_by;
    bool leaving; /* Only while their departure is being handled. */
} Talker;

typedef struct {
    Sym lines[STEP_COUNT]; /* "bree.<step>" */
    Sym steps[STEP_COUNT], outcomes[OUTCOME_COUNT], bonds[BOND_COUNT];
    Sym kind, step, topic, subject, exchange, first, who, turns, outcome, left;
    Sym fight, grudge, made_up, stepped_in, walked_off, faded;
} Words;

typedef struct {
    int64_t draws, ids, changes;
    Underway underway;
    VEC(Feud) feuds;
    VEC(Exchange *) recent;

    /* Caches. */
    const Rows *kinds, *topics, *manners;
    VEC(Topics) fitting; /* By kind. */
    Words words;
    bool indexed;
    Index feuds_by_side;
    /* Finished exchanges that nothing lists. A caller may still be reading a retired one. */
    Exchange *retired, *spare;
    /* Terms can lead back to the rule that is reading them. These bound that. */
    int nature_depth;
    bool choosing_manner;
    /* Scratch. */
    VEC(double) weights;
    VEC(Theme) themes;
    Writer text, subject;
} ExchangeState;

extern const Type exchange_state_type, talker_type;
/* An Exchange as it is saved: under way, and finished. */
extern const Type underway_type, recent_type;
/* An Exchange as clients see it: under way, and finished. */
extern const Type exchange_view_type, finished_type;

/* An int64_t, as "x:<n>". */
extern const Codec exchange_id_codec;
#define EXCHANGE_ID KIND_CUSTOM, .codec = &exchange_id_codec
/* A Sym that is a feud's side. It counts among an event's people if it names one. */
extern const Codec side_codec;
#define SIDE KIND_CUSTOM, .codec = &side_codec

static inline ExchangeState *exchange_state(const World *world)
{
    return module_state(world, MODULE_EXCHANGE);
}

static inline const Words *exchange_words(const World *world)
{
    return &exchange_state(world)->words;
}

static inline Talker *talker(const World *world, PersonId person)
{
    return person_state(world, person, MODULE_EXCHANGE);
}

/* True of someone who has left, too. */
static inline bool is_leaving(const World *world, PersonId person)
{
    return !person_lives(world, person) || talker(world, person)->leaving;
}

/* 0 unless the text is "x:<n>". */
int64_t exchange_number(const char *text);

/* These give NULL where there is none. */

static inline Exchange *exchange_underway(const World *world, int64_t number)
{
    return number ? index_pointer(&exchange_state(world)->underway.by_number, (uint64_t)number)
                  : NULL;
}

/* Of a living person. */
static inline Exchange *exchange_with(const World *world, PersonId person)
{
    return exchange_underway(world, talker(world, person)->of);
}

/* Under way, or among the recent. */
Exchange *exchange_known(const World *world, int64_t number);

static inline Member *member_of(const Exchange *exchange, PersonId person)
{
    return find_by_person(&exchange->members, person);
}

/* Its place in `kinds`, or their count if it has not been that kind. */
static inline uint32_t kind_position(const Exchange *exchange, const Kind *kind)
{
    uint32_t position = 0;
    while (position < exchange->kinds.count && exchange->kinds.at[position] != kind)
        position++;
    return position;
}

/* The starter's other is the next; everyone else's is the starter. */
static inline PersonId other_than(const Exchange *exchange, PersonId person)
{
    return exchange->who.at[exchange->who.at[0] == person];
}

/* A blank one with the next number, under way. */
Exchange *exchange_new(World *world);
/* Moves it among the recent. It stays readable until the present queue item or input ends. */
void exchange_retire(World *world, Exchange *exchange);
void exchanges_trim(World *world);
/* Lets retired exchanges be used again. Only for the start of a queue item. */
void exchanges_recycle(World *world);
void exchanges_close(World *world);

void underway_add(Underway *underway, Exchange *exchange);
void exchange_free(Exchange *exchange);
/* This one, and every later one. */
void exchanges_free(Exchange *first);

/* A fresh stream from the exchange's own luck. */
static inline Stream exchange_stream(World *world, Exchange *exchange)
{
    exchange_state(world)->draws++;
    Stream own = {exchange->luck};
    Stream fresh = {draw_bits(&own)};
    exchange->luck = own.state;
    return fresh;
}

/* A copy of some members, to walk while effects come between. */
typedef struct {
    PersonId at[MEMBER_LIMIT];
    uint32_t count;
} Company;

Company company_of(const Exchange *exchange);
/* The next one round who is not waiting for a new topic; NOBODY if there is no other. */
PersonId member_after(const Exchange *exchange, PersonId person);
