#include "core/modules/exchange/state/pairs.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <string.h>

/* After this many cooldowns, a topic's freshness is within 1% of 1. */
enum { COOLDOWNS_REMEMBERED = 5 };

void named_by_add(World *world, PersonId holder, PersonId named)
{
    vec_push(&talker(world, named)->named_by, holder);
}

void named_by_drop(World *world, PersonId holder, PersonId named)
{
    People *holders = &talker(world, named)->named_by;
    EACH (PersonId, listed, *holders) {
        if (*listed == holder) {
            *listed = holders->at[--holders->count];
            return;
        }
    }
}

/* It has no branch, since the processor could not predict one. */
static inline void holder_first(const World *world, PersonId *a, PersonId *b)
{
    bool swapped = sym_compare(identity(world, *a)->key, identity(world, *b)->key) > 0;
    PersonId difference = (*a ^ *b) * swapped;
    *a ^= difference;
    *b ^= difference;
}

/* Two bits of Talker.history_bits stand for each other person. */
enum { STORED_HERE = 1, STORED_THERE = 2, PEOPLE_A_WORD = 32 };

static inline uint64_t *history_word(Talker *own, PersonId other)
{
    return &own->history_bits[other / PEOPLE_A_WORD % COUNT_OF(own->history_bits)];
}

static inline unsigned history_shift(PersonId other)
{
    return other % PEOPLE_A_WORD * 2;
}

static inline uint64_t where_stored(Talker *own, PersonId other)
{
    return *history_word(own, other) >> history_shift(other);
}

static void note_both(const World *world, PersonId holder, PersonId other)
{
    *history_word(talker(world, holder), other) |= (uint64_t)STORED_HERE << history_shift(other);
    *history_word(talker(world, other), holder) |= (uint64_t)STORED_THERE << history_shift(holder);
}

PairHistory *pair_find(const World *world, PersonId a, PersonId b)
{
    Talker *own = talker(world, a);
    uint64_t stored = where_stored(own, b);
    PairHistory *pair = stored & STORED_HERE ? loose_find(&own->pairs, b) : NULL;
    return pair || !(stored & STORED_THERE) ? pair : loose_find(&talker(world, b)->pairs, a);
}

void pairs_prefetch(const World *world, const People *people)
{
    if (!outgrows_cache(world))
        return;
    EACH (const PersonId, person, *people) {
        Talker *own = talker(world, *person);
        EACH (const PersonId, other, *people)
            if (where_stored(own, *other) & STORED_HERE)
                loose_prefetch_entry(&own->pairs, *other);
        prefetch_bytes(own->pairs.entries.at, own->pairs.entries.count * sizeof(PairHistory), 1);
    }
}

void pair_index(World *world, PersonId holder, PairHistory *pair)
{
    note_both(world, holder, pair->other);
    pair->unacquainted =
        !relation_find(world, holder, pair->other) && !relation_find(world, pair->other, holder);
    if (pair->unacquainted)
        named_by_add(world, holder, pair->other);
}

PairHistory *pair_make(World *world, PersonId a, PersonId b)
{
    PairHistory *pair = pair_find(world, a, b);
    if (pair)
        return pair;
    bool known = acquaint(world, a, b);
    known |= acquaint(world, b, a);
    holder_first(world, &a, &b);
    exchange_state(world)->underway.made = true;
    pair = loose_add(&talker(world, a)->pairs, b);
    pair->last = world->now;
    if (known)
        note_both(world, a, b);
    else
        pair_index(world, a, pair);
    return pair;
}

void pair_free(PairHistory *pair)
{
    if (pair->mark_count > 1)
        free(pair->several);
}

static void drop(World *world, PersonId holder, PairHistory *pair)
{
    pair_free(pair);
    if (pair->unacquainted)
        named_by_drop(world, holder, pair->other);
    loose_remove(&talker(world, holder)->pairs, pair);
}

void pair_forget(World *world, PersonId a, PersonId b)
{
    PairHistory *pair = pair_find(world, a, b);
    if (pair)
        drop(world, pair->other == a ? b : a, pair);
}

static bool is_slight(const PairHistory *pair)
{
    for (uint32_t i = 0; i < pair->mark_count; i++)
        if (pair_marks(pair)[i].what < MARK_FIRST_TOPIC)
            return false;
    return pair->n <= 1;
}

void pair_fade(World *world, PersonId holder, PersonId other)
{
    PairHistory *pair = pair_find(world, holder, other);
    if (pair && (is_slight(pair) || !relation_find(world, other, holder)))
        drop(world, pair->other == holder ? other : holder, pair);
}

static void unmark(PairHistory *pair, uint32_t i)
{
    PairMark *marks = pair_marks(pair);
    memmove(&marks[i], &marks[i + 1], (--pair->mark_count - i) * sizeof(PairMark));
    if (pair->mark_count == 1) {
        pair->only = *marks;
        free(marks);
    }
}

static void add_mark(PairHistory *pair, PairMark mark)
{
    if (pair->mark_count) {
        PairMark first = *pair_marks(pair);
        pair->several = mem_resize(pair->mark_count > 1 ? pair->several : NULL,
                                   (pair->mark_count + 1U) * sizeof(PairMark));
        *pair->several = first;
    }
    pair->mark_count++;
    pair_marks(pair)[pair->mark_count - 1] = mark;
}

void pair_mark(PairHistory *pair, uint32_t what, Fixed t)
{
    for (uint32_t i = pair->mark_count; i-- > 0;)
        if (pair_marks(pair)[i].what == what)
            unmark(pair, i);
    if (t != NEVER && what < MARK_LIMIT)
        add_mark(pair, (PairMark){t, what});
}

/* Keeps the newest `kept` topics, except those raised earlier than `before`. */
static void forget_topics(PairHistory *pair, int32_t kept, Fixed before)
{
    for (uint32_t i = pair->mark_count; i-- > 0;) {
        PairMark mark = pair_marks(pair)[i];
        if (mark.what >= MARK_FIRST_TOPIC && (--kept < 0 || mark.t < before))
            unmark(pair, i);
    }
}

void pair_note_topic(World *world, PersonId a, PersonId b, const Topic *topic)
{
    PairHistory *pair = pair_make(world, a, b);
    pair_mark(pair, topic_mark(&topic->def), world->now);
    if (pair->mark_count > exchange_settings(world)->topic_memory)
        forget_topics(pair, exchange_settings(world)->topic_memory, -FX_MAX);
}

/* 1 - e^(-minutes since / topicCooldown) */
double topic_freshness(const World *world, const PairHistory *pair, const Topic *topic)
{
    double cooldown = exchange_settings(world)->topic_cooldown;
    Fixed t = pair_when(pair, topic_mark(&topic->def));
    return t == NEVER || cooldown <= 0 ? 1 : 1 - num_exp(-minutes_since(world, t) / cooldown);
}

/* Each counts e^(-minutes since / repeatMinutes). */
double pair_repeats(const World *world, const PairHistory *pair)
{
    double minutes = exchange_settings(world)->repeat_minutes;
    if (!pair || !pair->repeats || minutes <= 0)
        return 0;
    return pair->repeats / 1000.0 *
           num_exp(-greater(minutes_since(world, pair->last), 0) / minutes);
}

void pair_note_exchange(World *world, PairHistory *pair, Outcome outcome, double repeats)
{
    pair->repeats = (uint16_t)lesser(repeats * 1000 + 0.5, UINT16_MAX);
    pair->n += pair->n < MOST_TALKS;
    pair->last = world->now;
    pair->outcome = (uint8_t)outcome;
}

static void age_histories(World *world, PersonId holder)
{
    const ExchangeSettings *settings = exchange_settings(world);
    Fixed let_go = minutes_on(world, -settings->pair_days * 1440);
    Fixed stale = minutes_on(world, -settings->topic_cooldown * COOLDOWNS_REMEMBERED);
    Talker *own = talker(world, holder);
    vec_slim(&own->pairs.entries);
    for (uint32_t i = own->pairs.entries.count; i-- > 0;) {
        PairHistory *pair = &own->pairs.entries.at[i];
        Fixed again = pair_when(pair, MARK_AGAIN);
        if (pair->last <= let_go && (again == NEVER || again < world->now))
            drop(world, holder, pair);
        else
            forget_topics(pair, TOPIC_MEMORY_LIMIT, stale);
    }
}

void pairs_age(World *world)
{
    EACH (const PersonId, person, world->living) {
        age_histories(world, *person);
        memset(talker(world, *person)->history_bits, 0,
               sizeof talker(world, *person)->history_bits);
    }
    EACH (const PersonId, person, world->living)
        EACH (const PairHistory, pair, talker(world, *person)->pairs.entries)
            note_both(world, *person, pair->other);
}
