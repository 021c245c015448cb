#include "core/exchange/pairs.h"

/* After so many cooldowns a topic is within a millionth of fresh. */
enum { COOLDOWNS_REMEMBERED = 14 };

void naming_add(World *world, PersonId holder, PersonId named)
{
    vec_push(&talker(world, named)->named_by, holder);
}

void naming_drop(World *world, PersonId holder, PersonId named)
{
    People *holders = &talker(world, named)->named_by;
    EACH (PersonId, listed, *holders) {
        if (*listed == holder) {
            *listed = holders->at[--holders->count];
            return;
        }
    }
}

static void holder_first(const World *world, PersonId *a, PersonId *b)
{
    PersonId first = *a;
    if (sym_compare(identity(world, first)->key, identity(world, *b)->key) > 0) {
        *a = *b;
        *b = first;
    }
}

Pair *pair_find(const World *world, PersonId a, PersonId b)
{
    holder_first(world, &a, &b);
    return find_by_person(&talker(world, a)->pairs, b);
}

Pair *pair_make(World *world, PersonId a, PersonId b)
{
    Pair *pair = pair_find(world, a, b);
    if (pair)
        return pair;
    acquaint(world, a, b);
    acquaint(world, b, a);
    holder_first(world, &a, &b);
    naming_add(world, a, b);
    exchange_state(world)->underway.made = true;
    pair = put_by_person(&talker(world, a)->pairs, b);
    pair->last = world->now;
    return pair;
}

void pair_forget(World *world, PersonId a, PersonId b)
{
    holder_first(world, &a, &b);
    Talker *holder = talker(world, a);
    Pair *pair = find_by_person(&holder->pairs, b);
    if (!pair)
        return;
    vec_free(&pair->topics);
    vec_remove(&holder->pairs, pair - holder->pairs.at);
    naming_drop(world, a, b);
}

void pair_note_topic(World *world, PersonId a, PersonId b, const Topic *topic)
{
    Pair *pair = pair_make(world, a, b);
    for (uint32_t i = 0; i < pair->topics.count; i++)
        if (pair->topics.at[i].topic == topic)
            vec_remove(&pair->topics, i);
    vec_push(&pair->topics, (Talked){topic, world->now});
    while (pair->topics.count > (uint32_t)exchange_settings(world)->topic_memory)
        vec_remove(&pair->topics, 0);
}

/* 1 - e^(-minutes since / topicCooldown) */
double topic_freshness(const World *world, const Pair *pair, const Topic *topic)
{
    double cooldown = exchange_settings(world)->topic_cooldown;
    if (!pair || cooldown <= 0)
        return 1;
    EACH (const Talked, talked, pair->topics)
        if (talked->topic == topic)
            return 1 - num_exp(-minutes_since(world, talked->t) / cooldown);
    return 1;
}

static void forget_stale_topics(Pair *pair, Fixed before)
{
    while (pair->topics.count && pair->topics.at[0].t < before)
        vec_remove(&pair->topics, 0);
    vec_trim(&pair->topics);
}

void pairs_age(World *world, PersonId holder)
{
    const ExchangeSettings *settings = exchange_settings(world);
    Fixed let_go = minutes_on(world, -settings->pair_days * 1440);
    Fixed stale = minutes_on(world, -settings->topic_cooldown * COOLDOWNS_REMEMBERED);
    Talker *own = talker(world, holder);
    for (uint32_t i = own->pairs.count; i-- > 0;) {
        Pair *pair = &own->pairs.at[i];
        if (pair->last <= let_go && pair->again < world->now)
            pair_forget(world, holder, pair->other);
        else
            forget_stale_topics(pair, stale);
    }
}
