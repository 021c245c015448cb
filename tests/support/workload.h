#pragma once
#include <jansson.h>

/* The reference town of server/generator/reference.h, freed when the test ends. */
json_t *town_definition(int people);
