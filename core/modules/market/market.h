/* The market: passing talk between people who happen to be near each other.
 *
 * At each tick of the day, a few pairs of neighbours in each region chat. A chat is one line,
 * chosen by their professions, and a short meeting at which regard grows and news is passed on.
 * Each pair counts its chats, and those who have had enough of them get warmer lines. It is on
 * only in a world that declares it. docs/modules/market.md has the rules. */
#pragma once
#include "core/kernel/kernel.h"

/* A living person's profession, else their job's id, else NULL. */
Sym profession_of(const World *world, PersonId person);

/* How many times two people have chatted. Accepts any PersonId. */
int64_t familiarity_of(const World *world, PersonId a, PersonId b);

extern const EventType market_chat_event, market_phase_event;
