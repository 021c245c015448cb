/* A catalog is an index of all that one person knows, common statements included, for someone who
 * knows too much to look through. It is a cache: a kept one lists the same statements, in the same
 * order, as a new one. */
#pragma once
#include "core/modules/knowledge/internal.h"

/* An atom of which some arguments are known. Each is the hash of a ground term, or else 0. */
typedef struct {
    uint64_t predicate;
    uint32_t arity;
    uint64_t arguments[ARITY_LIMIT];
} Probe;

/* `bindings` has such a hash, or 0, for each variable. It may be NULL. */
Probe probe_of(const Pattern *atom, const uint64_t *bindings);

/* Valid until another person's is asked for. */
Catalog *catalog_of(const World *world, PersonId person);

/* One list of a catalog, newest first. */
typedef struct {
    uint32_t newest, length;
} CatalogList;

/* The shortest list that has every fact that could match. */
CatalogList catalog_facts(const Catalog *catalog, const Probe *probe);
CatalogList catalog_rules_for(const Catalog *catalog, uint64_t predicate);
/* The rules that have the predicate in their body. */
CatalogList catalog_rules_on(const Catalog *catalog, uint64_t predicate);
/* Takes the first premise off the list. NULL if there is none. Its `age` is unique. */
const Premise *catalog_next(Catalog *catalog, CatalogList *list);

const Premise *catalog_find(const Catalog *catalog, const Statement *statement);
/* Whether a conflict needs this predicate, directly or through rules. */
bool catalog_bears(const Catalog *catalog, const Pattern *atom);
/* The earliest time outside `known` that a statement which bears on a conflict names, or
 * ANY_TIME. */
int32_t catalog_earliest_time(const World *world, const Catalog *catalog, const Times *known);
