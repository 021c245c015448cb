/* World files and saved games as text and trees, with no world. */
#pragma once
#include "core/base/json.h"
#include "core/kernel/module.h"

/* Whether this text is a saved game rather than a world file. */
bool is_saved_game(const char *text, size_t size);
/* Refuses too many people, or too deep a nesting, before the text takes ten times its room as a
 * tree. */
bool world_text_fits(const char *text, size_t size, Errors *errors);

/* Refuses `people`, under this path, if there are too many for a world. */
bool people_fit(size_t count, const Path *at, Errors *errors);

/* Merges the declarations of one world file over another's, as `include` needs: rows by their
 * keys, settings key by key, and anything else replaced. Neither need be valid. */
void world_merge(json_t *into, const json_t *over);

/* The inputs, as a list of {method, args}, that make a world of one resolved definition follow
 * another: at most one `define`, then a `tune` for each module whose settings differ. NULL, with
 * errors, for what no input can do. */
json_t *world_edits(const json_t *old, const json_t *new, Errors *errors);

/* The `params` of the input `define`, which takes a world file instead of described arguments. */
extern const Type world_file_type;

typedef VEC(JsonText) JsonTexts;

/* A tree of a large town's people costs more than all the rest of loading it. This parses a world
 * file with only the ids of its people, and adds the text of each to `people`. NULL if it has none,
 * or is malformed or oddly written: json_parse then tells which. */
json_t *world_file_outline(JsonText file, JsonTexts *people);
