/* The inside of a Host, for host.c and the files that share its work. */
#pragma once
#include "server/runner/host.h"

/* A stored world that is not served. */
typedef struct {
    char *name, *why;
    bool retry;       /* The cause may pass, as a full disk does. */
    uint64_t source;  /* If not 0, the digest of the world file that it must have been made from. */
    Store *displaced; /* Its store, if that is yet to be rescued. */
} Unreadable;

struct Host {
    char *folder;
    Retention retention;
    pthread_t recovery;
    bool has_recovery;
    /* Held while a world's store changes hands: to delete, replace or reopen it. Taken first. */
    pthread_mutex_t handover;

    pthread_mutex_t lock;
    pthread_cond_t halting;
    RunnerList worlds; /* By name. */
    VEC(Unreadable) unreadable;
    bool halted;
};

/* Opens the stored world, and does not list or start it. See Unreadable for `source`. */
Runner *host_open_stored(Host *host, const char *name, uint64_t source, Fault *fault);
/* Starts `runner` and lists it, in place of `old` or of an unreadable world of its name. `old` may
 * be NULL. The caller keeps its own hold on each. */
bool host_publish(Host *host, Runner *runner, Runner *old, Fault *fault);
/* Lists the world as unreadable, in place of `old` if that is set. The name is copied. */
void host_note_unreadable(Host *host, Unreadable world, Runner *old, const Fault *fault);

/* In recovery.c */

/* The thread that retries unreadable worlds, and reopens those whose files are displaced. */
void *recover_forever(void *host);
/* With `handover` held: serves the name from its file again, in place of `old` if that is set.
 * Takes `world.displaced`, and rescues it first. */
void host_reopen(Host *host, Unreadable world, Runner *old);
