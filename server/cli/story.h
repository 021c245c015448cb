/* A run, told in words on standard output by the view `chronicle`. It holds only the events that
 * the view asks for, and only the newest so many. */
#pragma once
#include "core/kernel/world.h"

typedef enum {
    STORY_WHOLE, /* Each day, as it ends. */
    STORY_RECAP, /* The best few beats, at the run's end. */
} StoryKind;

typedef struct Story Story;

Story *story_new(StoryKind kind);
/* The story starts here, after the events of the world's creation. */
void story_begin(Story *story, const World *world, Fixed end);
void story_event(Story *story, const Event *event);
/* The run must stop at this time, if it gets there, and call story_pause. */
Fixed story_next_pause(const Story *story);
void story_pause(Story *story, const World *world);
void story_end(Story *story, const World *world);
void story_free(Story *story);
