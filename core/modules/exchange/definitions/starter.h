/* The starter set: starter.json and the dialogue of starter_lines.json, both fragments of a world
 * file. `"bree": {"starter": …}` is replaced by their rows when a world is made, so a world keeps
 * the set that it was made with. */
#pragma once
#include "core/kernel/kernel.h"

void starter_expand(json_t *given, const json_t *current, Errors *errors);

/* Describes the key. It is gone by the time declarations are read. */
extern const Codec starter_codec;
