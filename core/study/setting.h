/* Setting one value of a definition, by a path such as "gossip.gossip", "people.ines.traits.wit" or
 * "/facts/a.b". In a list, a step is a row's id, a position from 0, or "*" for every row. */
#pragma once
#include "core/base/json.h"

/* Makes the objects that the path needs. A value that is wrong is left for the loader to refuse. */
bool setting_apply(json_t *definition, const char *path, const json_t *value, Errors *errors);

/* Takes from `resolved` each list on the path that has more rows there, so that the path can reach
 * the rows of a starter set. */
void setting_adopt_rows(json_t *definition, const json_t *resolved, const char *path);
