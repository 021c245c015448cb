/* Taking turns. Each but the first is a timer, and they must stay together between. */
#pragma once
#include "core/modules/exchange/events.h"

/* Takes the next turn now, and queues the one after unless it is over. */
void take_turn(World *world, Exchange *exchange);
/* Its turns are all taken, and it has no `bye` or reaction to come. */
bool is_talked_out(const Exchange *exchange);

static inline Range turn_gap(const World *world, const Kind *kind)
{
    return kind->has_gap ? kind->gap : exchange_settings(world)->turn_gap;
}

/* Without a topic. */
Remark remark_in(const Exchange *exchange, Step step, PersonId speaker, PersonId listener);
/* Scores words with their luck, and moves the running scores. */
Landing land_words(World *world, Exchange *exchange, const Remark *said, Stream *stream);

/* Takes out whoever has left the others. The call is a ChangeCall. */
void part_on_change(World *world, void *call);

extern const Timer turn_timer;
