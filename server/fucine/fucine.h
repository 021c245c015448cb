/* Turns Fucine content, the format of Cultist Simulator, into a world file.
 *
 * Each mention of an id is kept as a layer, and the layers are then flattened into one entity. An
 * entity is converted by taking its keys one at a time; whatever is left over, or cannot be used,
 * goes into the report. So nothing is dropped in silence, whatever keys a mod invents. */
#pragma once
#include "core/base/json.h"

typedef struct Fucine Fucine;

Fucine *fucine_new(void);
void fucine_free(Fucine *fucine);

/* Adds the text of one content file. A later one patches the earlier, and has lower priority. */
bool fucine_add(Fucine *fucine, const char *file, const char *bytes, size_t size, Errors *errors);

/* Once all are added. `legacy` gives the opening cards; NULL stands for the first. The caller
 * frees the world. NULL, with an error, only if there is no such legacy. */
json_t *fucine_convert(Fucine *fucine, const char *legacy, Errors *errors);

/* A line for each thing that was not carried over, "<file>: <id>: <key>: <why>", and a summary. */
const char *fucine_report(Fucine *fucine);
