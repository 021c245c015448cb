/* A served world's landmarks and censuses, on their way to its file. */
#pragma once
#include "server/host/hosted.h"

/* Takes each landmark event, on the world's thread. */
Sink annals_sink(Running *running);
/* Stores the landmarks that came before there was a journal: a new world's first, and those of a
 * tail that was run again under new rules. */
bool annals_catch_up(Running *running, Fault *fault);
/* The journal's recorder, which also takes a census with each check. */
Recorder annals_recorder(Running *running);
