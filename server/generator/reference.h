/* The reference workload: districts of a hundred people on a grid, each with a square, an inn, a
 * market, a green, three workplaces and a house for every four. The work for each person stays the
 * same as the town grows. Golden hashes and published figures rest on it, so it must not change. */
#pragma once
#include <jansson.h>

/* Its world file, with the seed "town". The caller frees it. */
json_t *reference_town(int people);
