/* A promise is a move of a conversation that begins a plot, which then waits for it to be kept. */
#pragma once
#include "core/modules/exchange/exchange.h"

/* What this module adds to a move. */
extern const Type promise_type;

void promises_validate(Reader *reader);

/* The callbacks of exchange. */
bool is_promise(const MoveRule *rule);
void make_promise(World *world, const MoveRule *rule, PersonId by, PersonId to);
