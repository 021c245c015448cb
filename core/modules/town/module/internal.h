/* The town as the kernel sees it: its methods, views, terms, effects and checks. */
#pragma once
#include "core/kernel/health.h"
#include "core/modules/town/choosing/internal.h"
#include "core/modules/town/holdings/internal.h"

extern const char *const ability_words[];
extern const Outline person_sheet_shape;
extern const Method town_methods[];
extern const Term town_terms[];
extern const Effect town_effects[];
extern const View town_views[];
extern const HealthCheck town_health[];

void town_validate_state(Reader *reader);
/* Nobody is near this person any more. */
void near_clear(World *world, PersonId id);
void person_sheet(const World *world, PersonId id, Writer *out);
/* Writes {id, name, status, place, doing}. */
void put_brief(const World *world, PersonId id, Writer *out);
