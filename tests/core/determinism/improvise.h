/* Makes up arguments for any method, valid and not, from its table row alone. Where a table says
 * only "text" or "JSON", it borrows values that it has seen under the same key. */
#pragma once
#include "core/base/luck.h"
#include "core/kernel/world.h"

typedef struct {
    Stream luck;
    const World *world;
    const json_t *definition;
    json_t *seen; /* Key -> values met under it. */
} Improviser;

/* An item of the list, borrowed. NULL if it is empty. */
json_t *any_of(Improviser *im, const json_t *list);
/* Learns values from a definition, a result or an event. */
void improvise_from(Improviser *improviser, const json_t *json);
/* A new reference. */
json_t *improvise_args(Improviser *improviser, const char *name, const Type *params);
/* For some tries at the inputs of `recipes`; otherwise NULL. */
json_t *improvise_with_cards(Improviser *improviser, const char *name);
/* Whose situation the arguments name, or NOBODY. */
PersonId improvise_owner(const Improviser *improviser, const json_t *args);
/* A player whose turn it is at a ball, or NOBODY. */
PersonId improvise_player(const Improviser *improviser);
/* For most tries at a method of `ball`: makes the arguments fit that player's scene. */
void improvise_move(Improviser *improviser, const char *name, json_t *args);
/* The same for holding an exchange, and for a move in one. */
void improvise_talk(Improviser *im, const char *name, json_t *args);
