/* Exchanges: what passes between people, from a greeting to a fight. `bree` on the wire.
 *
 * An exchange is of a kind, and runs in turns, each a timer. A turn is scored from the side of
 * whoever hears it, and the score falls on a scale of six outcomes. Each member keeps a running
 * score of what they heard, and at the end that decides what it leaves them: regard, a feeling, a
 * memory, perhaps a grudge. A turn that lands badly may be answered harder, which turns the
 * exchange into another kind, unless someone calms it or steps in. Grudges fade, deepen into
 * feuds, keep people apart and can be made up. An input picks the moves of a held member.
 * docs/modules/exchanges.md, grudges.md and conversations.md have the formulas.
 *
 * The code is in seven parts, each of which includes only those before it: definitions, state,
 * scoring, events, grudges, running and module. */
#pragma once
#include "core/lang/lang.h"

/* Best first. */
typedef enum {
    OUTCOME_NONE,
    OUTCOME_WARM,
    OUTCOME_GOOD,
    OUTCOME_FINE,
    OUTCOME_AWKWARD,
    OUTCOME_SOUR,
    OUTCOME_ROW,
    OUTCOME_COUNT,
} Outcome;

typedef enum {
    BOND_PARTNER,
    BOND_KIN,
    BOND_RIVAL,
    BOND_CLOSE,
    BOND_FRIEND,
    BOND_ACQUAINTANCE,
    BOND_STRANGER,
    BOND_SOUR,
    BOND_COUNT,
} Bond;

extern const char *const outcome_words[], *const bond_words[];

/* The tables `bree.kinds` and `bree.topics`. */
typedef struct Kind Kind;
typedef struct Topic Topic;
extern const Table kind_table, topic_table;

/* The table `bree.moves`. */
typedef struct MoveRule MoveRule;
extern const Table move_table;

/* Set by plots, which lets a move name a plot. */
typedef struct {
    bool (*is_promise)(const MoveRule *rule);
    /* Does nothing for a move that is no promise. */
    void (*make_promise)(World *world, const MoveRule *rule, PersonId by, PersonId to);
} ExchangeCallbacks;

static inline ExchangeCallbacks *exchange_callbacks(const World *world)
{
    return module_callbacks(world, MODULE_EXCHANGE);
}

/* NULL where it has none. */
Sym kind_label(const Kind *kind);
/* Ways to tell it in a story, each to follow the starter's name: "argued with {with}". */
const Syms *kind_tell(const Kind *kind);
bool kind_is_hostile(const Kind *kind);

/* docs/reference lists their fields. An exchange's events share its `id`, which is "x:<n>", but
 * for `witnessed`, which has it as `exchange`. What it leaves is emitted before its `end`. */
extern const EventType exchange_start_event, exchange_turn_event, exchange_joined_event,
    exchange_parted_event, exchange_escalated_event, exchange_witnessed_event, exchange_end_event,
    grudge_event, eased_event, feud_event, mended_event;

/* The number of the exchange that a living person is in, or 0. */
int64_t exchange_of(const World *world, PersonId person);

/* These are of two living people, and 0 where there is none. */
double grudge_of(const World *world, PersonId holder, PersonId other);
/* Its subject, in words: "what Osric said about the mill". NULL if it has none. */
Sym grudge_about(const World *world, PersonId holder, PersonId other);
double feud_between(const World *world, PersonId a, PersonId b);
/* The stronger of the two. */
double animosity(const World *world, PersonId holder, PersonId other);

/* How `a` stands with `b`. */
Bond bond_between(const World *world, PersonId a, PersonId b);
/* The bond as `a` sees it, without knowing of any grudge that `b` holds. */
Bond bond_felt(const World *world, PersonId a, PersonId b);
