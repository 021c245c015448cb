/* A served world's landmarks and censuses, on their way to its file. */
#pragma once
#include "server/runner/internal.h"

/* Takes each landmark event, on the world's thread. */
EventTap landmarks_tap(RunnerState *state);
/* Stores the landmarks that came before there was a journal, such as a new world's first. */
bool landmarks_catch_up(RunnerState *state, Fault *fault);
/* The journal's recorder, which also takes a census with each check. */
Recorder landmarks_recorder(RunnerState *state);
