/* The golden scenes, which between them use every bundled world and every input. */
#pragma once
#include "core/kernel/world.h"

#define SCENES "tests/core/golden/scenes.json"

/* The lines of a scene's input file, as an array. */
json_t *scene_inputs(const json_t *scene);
/* Advances to the time of one of them, and applies it. It must be accepted. */
void scene_apply(World *world, const json_t *input);
