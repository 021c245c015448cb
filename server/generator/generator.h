/* Makes up a town. Its rules are server/worlds/templates/generate.json; its places and people are
 * drawn a district at a time. */
#pragma once
#include <stdio.h>

/* More would not fit in a world file. */
enum { GENERATED_PEOPLE_LIMIT = 400000 };

/* `seed` is UTF-8. */
void generate_town(int people, const char *seed, FILE *to);
