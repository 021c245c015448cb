#include "core/modules/exchange/state/pairs.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <string.h>

/* After this many cooldowns, a topic's freshness is within 1% of 1. */
enum { COOLDOWNS_REMEMBERED = 5 };

const Def row_mark = {.index = 0}, made_up_mark = {.index = 1}, again_mark = {.index = 2};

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

static inline void holder_first(const World *world, PersonId *a, PersonId *b)
{
    PersonId first = *a;
    if (sym_compare(identity(world, first)->key, identity(world, *b)->key) > 0) {
        *a = *b;
        *b = first;
    }
}

PairHistory *pair_find(const World *world, PersonId a, PersonId b)
{
    holder_first(world, &a, &b);
    return find_by_person(&talker(world, a)->pairs, b);
}

PairHistory *pair_make(World *world, PersonId a, PersonId b)
{
    PairHistory *pair = pair_find(world, a, b);
    if (pair)
        return pair;
    acquaint(world, a, b);
    acquaint(world, b, a);
    holder_first(world, &a, &b);
    named_by_add(world, a, b);
    exchange_state(world)->underway.made = true;
    pair = put_by_person(&talker(world, a)->pairs, b);
    pair->last = world->now;
    return pair;
}

void pair_forget(World *world, PersonId a, PersonId b)
{
    holder_first(world, &a, &b);
    Talker *holder = talker(world, a);
    PairHistory *pair = find_by_person(&holder->pairs, b);
    if (!pair)
        return;
    free(pair->marks);
    vec_remove(&holder->pairs, pair - holder->pairs.at);
    named_by_drop(world, a, b);
}

Fixed pair_when(const PairHistory *pair, const Def *what)
{
    for (uint32_t i = 0; pair && i < pair->mark_count; i++)
        if (pair->marks[i].what == what)
            return pair->marks[i].t;
    return NEVER;
}

static void unmark(PairHistory *pair, uint32_t i)
{
    memmove(&pair->marks[i], &pair->marks[i + 1], (--pair->mark_count - i) * sizeof(PairMark));
    if (pair->mark_count)
        return;
    free(pair->marks);
    pair->marks = NULL;
}

void pair_mark(PairHistory *pair, const Def *what, Fixed t)
{
    uint32_t i = 0;
    while (i < pair->mark_count && pair->marks[i].what != what)
        i++;
    if (t == NEVER) {
        if (i < pair->mark_count)
            unmark(pair, i);
        return;
    }
    if (i == pair->mark_count)
        pair->marks = mem_resize(pair->marks, ++pair->mark_count * sizeof(PairMark));
    for (; i + 1 < pair->mark_count; i++)
        pair->marks[i] = pair->marks[i + 1];
    pair->marks[i] = (PairMark){what, t};
}

/* Keeps the newest `kept` topics, except those raised earlier than `before`. */
static void forget_topics(PairHistory *pair, int32_t kept, Fixed before)
{
    for (uint32_t i = pair->mark_count; i-- > 0;)
        if (pair->marks[i].what->id && (--kept < 0 || pair->marks[i].t < before))
            unmark(pair, i);
}

void pair_note_topic(World *world, PersonId a, PersonId b, const Topic *topic)
{
    PairHistory *pair = pair_make(world, a, b);
    pair_mark(pair, &topic->def, world->now);
    if (pair->mark_count > exchange_settings(world)->topic_memory)
        forget_topics(pair, exchange_settings(world)->topic_memory, -FX_MAX);
}

/* 1 - e^(-minutes since / topicCooldown) */
double topic_freshness(const World *world, const PairHistory *pair, const Topic *topic)
{
    double cooldown = exchange_settings(world)->topic_cooldown;
    Fixed t = pair_when(pair, &topic->def);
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
    pair->n += pair->n < INT32_MAX;
    pair->last = world->now;
    pair->outcome = (uint8_t)outcome;
}

void pairs_age(World *world, PersonId holder)
{
    const ExchangeSettings *settings = exchange_settings(world);
    Fixed let_go = minutes_on(world, -settings->pair_days * 1440);
    Fixed stale = minutes_on(world, -settings->topic_cooldown * COOLDOWNS_REMEMBERED);
    Talker *own = talker(world, holder);
    for (uint32_t i = own->pairs.count; i-- > 0;) {
        PairHistory *pair = &own->pairs.at[i];
        Fixed again = pair_when(pair, &again_mark);
        if (pair->last <= let_go && (again == NEVER || again < world->now))
            pair_forget(world, holder, pair->other);
        else
            forget_topics(pair, TOPIC_MEMORY_LIMIT, stale);
    }
}
