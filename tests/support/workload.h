/* The reference workload: districts of a hundred people on a grid, each with a square, an inn, a
 * market, a green, three workplaces and a house for every four. */
#pragma once
#include <jansson.h>

/* Its world file, with the seed "town". The tree is freed when the test ends. */
json_t *town_definition(int people);
