/* What the world holds beside its people: facts, kept values, items and a client's timers. */
#pragma once
#include "core/modules/town/state.h"

extern const Timer alarm_timer;

void facts_rebuild(World *world);
void alarms_rebuild(World *world);
void facts_declared(World *world, const json_t *given);
/* Takes ownership of the value. NULL drops the key. */
void kept_set(World *world, Sym key, json_t *value);
void inventories_declared(World *world);
/* Takes ownership of the data. */
void alarm_set(World *world, Fixed t, Sym name, json_t *data);
