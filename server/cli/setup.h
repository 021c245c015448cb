/* What `run` and `check` both take: a world, a seed and a length of time. Whatever fails here has
 * complained. */
#pragma once
#include "server/cli/command.h"
#include "server/files/world_file.h"

/* clang-format off */
#define SETUP_OPTIONS                                                                              \
    {"days", "N", NULL, "How many game days to run, from the world's start."},                     \
    {"minutes", "N", NULL, "The same, in game minutes."},                                          \
    {"seed", "S", NULL, "Any text, in place of the world's seed."}
/* clang-format on */

/* Queue items between two looks at the progress bar. */
enum { SLICE = 20000 };

/* NEVER if neither option is given. */
bool setup_length(const Arguments *arguments, Fixed *length);
/* Reads the first operand. `file` needs world_file_free whether or not this succeeds. */
bool setup_world(const Arguments *arguments, WorldFile *file);
/* Puts --seed, if it is given, in a file that was read some other way. */
bool setup_seed(const Arguments *arguments, WorldFile *file);
/* When a run of this length ends, unless that is past the end of time. */
bool setup_end(Sim *world, Fixed length, Fixed *end);
