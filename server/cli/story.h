/* A run, told in words on standard output by the view `chronicle`. It holds only the events that
 * the view asks for, and only the newest so many. */
#pragma once
#include "storage/engine/engine.h"

typedef enum {
    STORY_WHOLE, /* Each day, as it ends. */
    STORY_RECAP, /* The best few beats and threads, at the run's end. */
} StoryKind;

typedef struct Story Story;

/* The story starts with the world, which has just been opened and keeps events. */
Story *story_begin(StoryKind kind, Sim *world, Fixed end);
/* After each input and each advance, while their events are still in memory. */
void story_follow(Story *story);
/* The run must stop at this time, if it gets there, and call story_pause. */
Fixed story_next_pause(const Story *story);
void story_pause(Story *story, Sim *world);
void story_end(Story *story, Sim *world);
void story_free(Story *story);
