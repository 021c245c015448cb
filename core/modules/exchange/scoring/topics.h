/* Topics: what two people have to talk about, and what comes of raising it. */
#pragma once
#include "core/modules/exchange/scoring/score.h"

/* The guard on a romantic kind or topic: every two of these people must pass may_be_couple. */
bool all_may_be_couples(const World *world, const PersonId *people, uint32_t count);

/* Fills in the subject of `theme->topic` from what is true of the two. False if there is none. */
bool theme_find(const World *world, PersonId speaker, PersonId listener, Theme *theme);
/* The same for `said->theme`, and the topic's conditions must hold too. */
bool theme_can_be_raised(const World *world, Remark *said, Stream *stream);
/* The same for a held speaker, from what they know alone. News is never a topic of theirs, since
 * they choose what to tell. */
bool theme_is_in_mind(const World *world, Remark *said);
bool was_raised(const Exchange *exchange, const Topic *topic);
/* How well a theme suits the context's person. */
double topic_fit(const Theme *theme, const Ctx *ctx);

/* Draws the speaker's next topic into `said->theme`. False if they have none. */
bool theme_draw(World *world, const Exchange *exchange, Remark *said, Stream *stream);
/* After its opening words: the pairs remember it, memories come to mind and news is passed on. */
void theme_opened(World *world, Exchange *exchange, const Remark *said, Outcome landed);
/* Runs the topic's effects for each of them. */
void theme_talked_through(World *world, Exchange *exchange, const Remark *said, Stream *stream);
