/* A world together with the engine that runs it. These are kith.h's calls, through the engine's
 * table, so no caller needs to know whose rules a world has. */
#pragma once
#include "core/base/json.h"
#include "core/history/engine.h"

/* Is given a world's events after each call that makes any. */
typedef struct {
    KithQuery query; /* With a `take`. Its cursor moves on, and past events that were never made. */
    bool stopped;    /* Its `take` has asked for no more. */
} EventTap;

/* For every event from the beginning. */
EventTap event_tap(bool (*take)(void *context, const KithEvent *event), void *context);

/* All zeros keeps no events. */
typedef struct {
    KithOptions kith;
    EventTap *tap;
    /* Opened with `as_content`. It is used only if the world has the same engine. */
    const struct Sim *content;
} SimOptions;

typedef struct Sim {
    const Engine *engine;
    Kith *kith;
    EventTap *tap;
    KithStatus status;   /* As of the last call. */
    int64_t replay_work; /* The part of `status.work` that a replay would do again. */
} Sim;

/* NULL, with errors, if the text is refused. */
Sim *sim_open(const Engine *engine, JsonText text, SimOptions options, Errors *errors);
/* A second world, under any engine that is no older, from this one's saved game. */
Sim *sim_copy(Sim *world, const Engine *engine, SimOptions options, Errors *errors);
/* See kith_reader. */
Sim *sim_reader(const Sim *world);
/* NULL is allowed. */
void sim_close(Sim *world);

/* What the last call answered. */
JsonText sim_answer(const Sim *world);
/* The `result` within the answer to an input or a look. */
JsonText sim_result(const Sim *world);
/* Adds those of the last call's problem. Returns false. */
bool sim_errors(const Sim *world, Errors *errors);
/* "<what>: <pointer>: <detail>", from the same. Returns false. */
bool sim_fault(const Sim *world, Fault *fault, FaultKind kind, const char *what);

/* True once it is there. `until` is at most FX_MAX. */
bool sim_advance(Sim *world, Fixed until, int64_t budget);
KithCode sim_input(Sim *world, const char *player, const char *method, const char *args);
KithCode sim_look(Sim *world, const char *player, const char *name, const char *args);
KithCode sim_view(Sim *world, const char *player, const char *path, const char *args, Sim *reader);
KithCode sim_events(Sim *world, KithQuery *query);
KithCode sim_gather(Sim *reader, KithArchive *archive, void *context);
/* The monitor's report. NULL, with errors, if it has none to give. */
json_t *sim_report(Sim *world, Errors *errors);
/* The answer is then {hash, parts}. */
uint64_t sim_hash(Sim *world);
/* With a `write` of NULL, the text is the answer. */
void sim_save(Sim *world, KithPart part, KithWrite *write, void *context);
