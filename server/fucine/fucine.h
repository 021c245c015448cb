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

/* Replaces the wording of what has been added with that of a translation file, and nothing else. */
bool fucine_translate(Fucine *fucine, const char *bytes, size_t size, Errors *errors);

typedef struct {
    const char *legacy;      /* It gives the opening cards. NULL stands for the first. */
    const char *const *deal; /* Recipes that the player is to be able to begin. NULL ends them. */
} FucineOptions;

/* Once all are added. The caller frees the world. NULL if an option cannot be met, with an error
 * whose pointer names it. */
json_t *fucine_convert(Fucine *fucine, FucineOptions options, Errors *errors);

/* A line for each thing that was not carried over, "<file>: <id>: <key>: <why>", and a summary. */
const char *fucine_report(Fucine *fucine);
