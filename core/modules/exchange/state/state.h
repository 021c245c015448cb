/* The state of `bree`: exchanges under way and lately finished, grudges, feuds, and what each
 * pair remembers of their exchanges. */
#pragma once
#include "core/modules/exchange/definitions/kinds.h"
#include "core/modules/town/ability.h"
#include "core/schema/bits.h"
#include "core/schema/loose_map.h"

typedef enum {
    ORIGIN_GAME,
    ORIGIN_MEETING,
    ORIGIN_AGAIN,
    ORIGIN_ACTION,
    ORIGIN_EFFECT
} ExchangeOrigin;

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
} CloseReason;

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
    PART_REPEAT,
    PART_COUNT,
} ScorePart;

typedef struct {
    Fixed of[PART_COUNT];
} ScoreParts;

/* How well a turn went with its listener: the parts of its score, its luck and its outcome. */
typedef struct {
    ScoreParts parts;
    Fixed luck;
    Outcome outcome;
} TurnScore;

/* A topic, with the subject that it was raised about. */
typedef struct {
    const Topic *topic;
    Sym subject;
    /* For putting the subject in words: whom a memory is about, and a belief's value. */
    PersonId about;
    Value value;
} Theme;

/* A topic that may be drawn. Its subject is found only once it is `weighed`. */
typedef struct {
    Theme theme;
    bool weighed;
} Candidate;

typedef struct {
    PersonId person;
    const Manner *manner;
    Fixed score;     /* The running score of the turns addressed to them. */
    Outcome heard;   /* The outcome of the last turn addressed to them, if any. */
    Outcome outcome; /* Set at the end. */
    PersonId stung_by;
    int32_t had;      /* The turns that they were part of. */
    int32_t relieved; /* How many of those turns have already relieved their needs. */
    bool waiting;     /* They joined, and take part from the next topic. */
    bool owes_reply;
    bool held;   /* An input picks their moves. */
    Verb stance; /* Whether a held member has agreed or disagreed, in a quick kind. */
} ExchangeMember;

typedef struct {
    PersonId person;
    int32_t kinds; /* A bit for each of Exchange.kinds that they saw. */
} Witness;

/* A response to a bad turn, which takes up the next turn: calming, stepping in or leaving. */
typedef struct {
    TurnStep step;
    PersonId who, to;
    TurnScore cause;
    PersonId against; /* When someone steps in: the second of the two who quarrel. */
} Reaction;

/* The turn that has landed worst. */
typedef struct {
    PersonId speaker, listener;
    Outcome landed;
} WorstTurn;

/* The move that opened the present thread, if it calls for more than an ordinary reply. */
typedef struct {
    Verb verb;
    PersonId to, about;
    Sym deed;
} Question;

typedef struct Exchange {
    int64_t number;
    const Kind *kind, *first;
    VEC(const Kind *) kinds; /* Every kind that it has had, without repeats. */
    ExchangeOrigin origin;
    PersonId starter;
    People who; /* In speaking order, from whoever leads the present kind. */
    VEC(ExchangeMember) members;
    const Place *place;
    Fixed t;
    uint64_t luck;
    Sym item;
    Syms forced; /* Why it could not have begun by itself. */
    Fixed room;

    int32_t n;           /* Every turn taken. */
    int32_t turn, turns; /* Turns taken and turns planned, in the present kind. */
    int32_t most_turns;  /* What joiners may raise `turns` to. */
    int32_t sour, escalations;
    bool farewell; /* It closes with a `bye`. */
    bool fight;    /* Each turn is a blow, and neither fighter can do anything else. */
    TurnStep step; /* The latest step of the thread: open, reply, more or back. */
    PersonId opener, listener;
    Theme theme;
    VEC(const Topic *) raised;
    Syms said;
    Sym opening; /* The key of the line that opened the thread. */
    Reaction reaction;
    Question question;
    VEC(const MoveRule *) made;

    bool holding; /* A member is held. */
    PersonId awaited;
    Fixed deadline;      /* When the wait for them is given up. */
    int32_t patience;    /* How many more of a held member's turns the others stay for. */
    const Kind *resting; /* The conversation that goes on after the present quick kind. */

    Fixed score;
    Outcome outcome, landed;
    PersonId by;
    WorstTurn worst;
    int64_t because; /* The event of its start, or of its last escalation. */
    Sym matter;      /* What they fell out over, if they have: "the mill". */
    VEC(Witness) seen;

    CloseReason close; /* Set once it is over. */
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
    bool lasting;    /* Time alone does not ease it. */
    Sym about;       /* Its subject: "what Osric said about the mill". It may be NULL. */
    Sym matter;      /* What a quarrel over it is over: "the mill". */
    int64_t because; /* The event that last deepened it, */
    int64_t event;   /* and the `bree:grudge` that told of that. */
} Grudge;

typedef VEC(Grudge) Grudges;

/* A side is the id of a person or of a group. */
typedef struct {
    Sym key; /* "<a>|<b>" */
    Sym a, b;
    Small strength;
    Fixed t;
    Sym why;
    int64_t because;
} Feud;

/* The time of something in a pair's history: see pairs.h. */
typedef struct {
    int64_t t : TIME_BITS;
    uint64_t what : 13;
} PairMark;

enum { TALKS_BITS = 18, MOST_TALKS = (1 << TALKS_BITS) - 1 };

/* What two people remember of their exchanges. The one with the lesser id stores it. */
typedef struct PACKED(8) {
    PersonId other;
    unsigned mark_count : 7;
    bool unacquainted : 1; /* A cache: neither knew the other, so it is in Talker.named_by. */
    unsigned n : TALKS_BITS;
    unsigned outcome : 3;  /* An Outcome. */
    unsigned repeats : 16; /* In thousandths, as of `last`. See pair_repeats. */
    Fixed last : TIME_BITS;
    union { /* In the order made. Most pairs have one at most. See pair_marks. */
        PairMark only, *several;
    };
} PairHistory;

typedef VEC(PairHistory) PairHistories;

/* A lie that someone has been told, and may yet find out. */
typedef struct {
    PersonId liar;
    Sym key, truth;     /* The belief that they were told of, and the one that exposes it. */
    PersonId informant; /* Who had told them otherwise, until they have asked again. */
    Fixed t;
} Lie;

typedef struct {
    int64_t of;
    Grudges grudges;
    LOOSE_MAP(PairHistories) pairs;
    /* A cache: bits for everyone with whom they have a history, which say who stores it. People
     * share bits, and those of histories that have gone stay until midnight. */
    uint64_t history_bits[16];
    Sym voice; /* The words for their next turn. */
    VEC(Lie) lies;
    int64_t doubt;       /* The `seq` of the timer that weighs those. */
    Fixed left_alone[2]; /* Until when nobody sets out to accuse them, and to bring them news. */
    /* A cache, in no order: the holder of each grudge that names this person, and of each history
     * that their relations do not lead to. */
    People named_by;
    /* A cache: how far they lean to each manner, and a hash of what that was worked out from. */
    VEC(double) leanings;
    uint64_t leanings_source;
    bool leaving; /* Only while their departure is being handled. */
} Talker;

typedef struct {
    Sym lines[STEP_COUNT]; /* "bree.<step>" */
    Sym steps[STEP_COUNT], outcomes[OUTCOME_COUNT], bonds[BOND_COUNT];
    Sym kind, step, topic, subject, exchange, first, who, turns, outcome, left, worth;
    Sym fight, grudge, made_up, stepped_in, walked_off, faded, talking, lied_to;
} ExchangeWords;

typedef struct {
    int64_t draws, ids, changes;
    Underway underway;
    VEC(Feud) feuds;
    VEC(Exchange *) recent;

    /* Caches. */
    const Rows *kinds, *topics, *manners;
    VEC(Topics) fitting; /* By kind. */
    ExchangeWords words;
    Sym role_traits[ROLE_COUNT]; /* The trait that each role reads, or NULL for any other term. */
    uint32_t role_guesses[ROLE_COUNT];
    bool roles_are_traits; /* None of `role_traits` is NULL. */
    uint64_t rebuilds;
    bool indexed;
    Index feuds_by_side;
    /* Finished exchanges, kept for reuse. A caller may still be reading a retired one, but never a
     * spare one. */
    Exchange *retired, *spare;
    /* A term may lead back to the rule that reads it. These two limit that recursion. */
    int nature_depth;
    bool choosing_manner;
    /* Scratch. */
    VEC(double) weights;
    VEC(Candidate) candidates;
    Writer text, subject;
} ExchangeState;

extern const Type exchange_state_type, talker_type;
/* An Exchange as it is saved: under way, and finished. */
extern const Type underway_type, recent_type;
/* An Exchange as clients see it: under way, and finished. */
extern const Type exchange_view_type, finished_type;

/* clang-format off */
#define FORCED_FIELD                                                                               \
    {FIELD("forced", Exchange, forced, KIND_LIST), .item = ITEM(Sym, KIND_TEXT),                   \
     .flags = SPARSE | SECRET,                                                                     \
     .doc = "What `bree.start` overruled to begin it, such as \"bo is asleep\"."}
/* clang-format on */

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

static inline const ExchangeWords *exchange_words(const World *world)
{
    return &exchange_state(world)->words;
}

static inline Talker *talker(const World *world, PersonId person)
{
    return person_state(world, person, MODULE_EXCHANGE);
}

/* Whether the person is leaving the world, or has left it. */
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

/* An exchange that is under way or in `recent`. */
Exchange *exchange_known(const World *world, int64_t number);

static inline ExchangeMember *member_of(const Exchange *exchange, PersonId person)
{
    EACH (ExchangeMember, member, exchange->members)
        if (member->person == person)
            return member;
    return NULL;
}

static inline bool is_held(const Exchange *exchange, PersonId person)
{
    const ExchangeMember *member = member_of(exchange, person);
    return member && member->held;
}

/* The index of a kind in `kinds`, or their count if the exchange never had that kind. */
static inline uint32_t kind_position(const Exchange *exchange, const Kind *kind)
{
    uint32_t position = 0;
    while (position < exchange->kinds.count && exchange->kinds.at[position] != kind)
        position++;
    return position;
}

/* For the leading member, the second member. For anyone else, the leading member. */
static inline PersonId other_than(const Exchange *exchange, PersonId person)
{
    return exchange->who.at[exchange->who.at[0] == person];
}

/* Starts a blank exchange with the next number. */
Exchange *exchange_new(World *world);
/* Moves a finished exchange to `recent`. It stays readable until the present queue item or input
 * ends. */
void exchange_retire(World *world, Exchange *exchange);
void exchanges_trim(World *world);
/* Lets retired exchanges be used again. Only for the start of a queue item. */
void exchanges_recycle(World *world);
void exchanges_close(World *world);

void underway_add(Underway *underway, Exchange *exchange);
void exchange_free(Exchange *exchange);
/* This one, and every later one. */
void exchanges_free(Exchange *first);

/* What was the cause before an exchange became it. */
typedef struct {
    Cause cause;
    Because because;
} OuterCause;

/* Makes the exchange the cause of all that follows, until exchange_cause_leave. */
static inline OuterCause exchange_cause_enter(World *world, const Exchange *exchange)
{
    Cause cause = cause_enter(world, (Cause){.exchange = exchange->number});
    return (OuterCause){cause,
                        because_enter(world, (Because){exchange->because, exchange->matter})};
}

static inline void exchange_cause_leave(World *world, OuterCause outer)
{
    cause_enter(world, outer.cause);
    because_enter(world, outer.because);
}

/* A fresh stream from the exchange's own luck. */
static inline Stream exchange_stream(World *world, Exchange *exchange)
{
    exchange_state(world)->draws++;
    Stream own = {exchange->luck};
    Stream fresh = {draw_bits(&own)};
    exchange->luck = own.state;
    return fresh;
}

/* A copy of an exchange's members, for a loop in which effects may change them. */
typedef struct {
    PersonId at[MEMBER_LIMIT];
    uint32_t count;
} MemberList;

MemberList copy_members(const Exchange *exchange);
/* The next member in speaking order who is not waiting for a new topic, or NOBODY. */
PersonId member_after(const Exchange *exchange, PersonId person);
