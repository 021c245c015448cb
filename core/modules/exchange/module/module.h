/* The rows of `exchange_module` that its files define. */
#pragma once
#include "core/kernel/health.h"
#include "core/modules/exchange/state/state.h"

extern const Method exchange_methods[];
extern const Term exchange_terms[];
extern const Effect exchange_effects[];
extern const View exchange_views[];
extern const HealthCheck exchange_health[];

void exchange_sheet(const World *world, PersonId person, Writer *out);
/* An edge of the social graph. */
void put_bond_and_grudge(const World *world, PersonId holder, PersonId other, Writer *out);

/* A person's grudges, strongest first. */
void put_grudges(const World *world, PersonId holder, Writer *out);
/* All feuds, or with `person` those that they or their groups are in. */
void put_feuds(const World *world, PersonId person, Writer *out);

/* By an exchange's id or a member's: the one under way, or NULL. */
Exchange *exchange_named(const World *world, Sym id);
/* Refuses what is neither a person's id nor that of an exchange that has begun. */
bool check_exchange_name(const World *world, Sym id, ErrorKind kind, const Path *at,
                         Errors *errors);

/* validate.c */
void exchanges_validate(Reader *reader);
