/* The worlds of one data folder. server/runner/runner.h has what a request may do with them; this
 * is how the server starts and stops them. A function that fails has printed why. */
#pragma once
#include "server/files/world_file.h"
#include "server/runner/internal.h"

typedef struct {
    Retention retention;
    double idle_seconds; /* A paused world is closed once nobody has asked for it for so long. */
    double idle_bytes;   /* The budget for the idle worlds that are still open. */
    size_t most_open;    /* Beyond so many, every idle world that can be is closed. */
    bool shared;         /* Its worlds are replicas, which only their cluster opens and closes. */
} HostOptions;

Host *host_new(const char *folder, HostOptions options);

/* Finds the stored worlds, and opens none. This fails if another server has any of them. */
bool host_add_stored(Host *host);
/* Opens the world that this file made, or makes it at this speed. With `reset`, a stored world of
 * its name is trashed first. */
bool host_add_file(Host *host, WorldFile *file, double speed, bool reset);
bool host_is_empty(Host *host);
/* Starts the clocks of those that are open, and the thread that recovers worlds from faults. */
bool host_start(Host *host);
/* In the background, resumes the worlds that were running, and brings the manifest up to date. */
void host_survey(Host *host);

/* Stops each world, and waits for its last snapshot. */
void host_free(Host *host);

/* For a cluster, which opens and closes its own replicas. Any thread may call these. Those that
 * take a `fault` or a `refusal` print nothing. */

/* Takes the store, and starts the world as a follower. Nobody finds it until it is enlisted. */
Runner *host_open_replica(Host *host, const char *name, Store *store, RunnerAlert alert,
                          Fault *fault);
void host_enlist(Host *host, Runner *runner);
void host_delist(Host *host, Runner *runner);
/* Whether it is overdue or has never been asked for, and nobody but its replica holds it. */
bool host_may_close_replica(Runner *runner);
/* Blocks. If it still may, closes it, and takes the caller's hold. It stays listed. */
bool host_close_replica(Host *host, Runner *runner, Lifecycle lifecycle);
/* Finds which closed worlds the manifest describes, and opens none. */
void host_check_files(Host *host);
typedef enum { COPY_NONE, COPY_UNDESCRIBED, COPY_DESCRIBED } CopyState;
CopyState host_copy_state(Host *host, const char *name);
/* Sets why a world is not served. NULL clears it. Either way, a closed world stops being listed. */
void host_set_aside(Host *host, const char *name, const char *why);
bool host_may_create(Host *host, const char *name, Reply *refusal);
/* Returns false. */
bool refuse_taken(Reply *refusal, const char *name);
/* From a world file or a saved game. */
Sim *world_from_text(const char *text, size_t size, SimOptions options, Reply *refusal);
/* The tokens in a world's file, by id. NULL if they cannot be read. */
json_t *stored_tokens(const char *path);
bool file_can_name_world(const WorldFile *file);
