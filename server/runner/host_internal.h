/* The inside of a Host, for host.c and the files that share its work. */
#pragma once
#include "server/runner/host.h"
#include "server/runner/manifest.h"

/* A stored world that is not served. */
typedef struct {
    char *name, *why;
    bool retry;       /* The cause may pass, as a full disk does. */
    uint64_t source;  /* If not 0, the digest of the world file that it must have been made from. */
    Store *displaced; /* Its store, if that is yet to be rescued. */
} Unreadable;

struct Host {
    char *folder;
    HostOptions options;
    int folder_lock; /* -1 until it is taken. */
    Scheduler *rounds, *commits, *openings;
    Scheduler *closings; /* Apart, so that a rush of openings cannot delay the freeing of memory. */
    atomic_bool crowded;
    atomic_bool has_garbage; /* A world has opened or closed since the last host_tidy. */
    /* See content.c. */
    _Atomic(Sim *) content;
    atomic_int openings_seen;
    atomic_bool content_claimed;
    VEC(char *) crashed; /* The names that had an "-ack" file at the start. */
    pthread_t recovery;
    bool has_recovery;
    /* Held while a world's store changes hands: to delete, replace or reopen it. Taken first. */
    pthread_mutex_t handover;

    pthread_mutex_t lock;
    pthread_cond_t halting;
    pthread_cond_t settled; /* An entry has stopped being busy. */
    Manifest manifest;      /* Every world but the unreadable. */
    RunnerList worlds;      /* Those that are open, by name. */
    RunnerList to_close;    /* Those that wait for a thread to close them. */
    VEC(Unreadable) unreadable;
    bool halted;
};

/* Opens the stored world, and does not list or start it. See Unreadable for `source`. */
Runner *host_open_stored(Host *host, const char *name, uint64_t source, Fault *fault);
/* The same from its store, which it takes. */
Runner *host_resume(Host *host, const char *name, Store *store, Fault *fault);
/* Starts `runner` and lists it, in place of `old` or of an unreadable world of its name. `old` may
 * be NULL. The caller keeps its own hold on each. */
void host_publish(Host *host, Runner *runner, Runner *old);
/* Lists the world as unreadable, in place of `old` if that is set. The name is copied. */
void host_note_unreadable(Host *host, Unreadable world, Runner *old, const Fault *fault);

/* These need the lock. */

/* Takes the entry's runner off the list of open worlds. The caller gets the host's hold on it. */
void host_unlist_open(Host *host, ManifestEntry *entry);
/* The same for a world that is to be closed: it keeps its summary, and drops the host's hold, which
 * must not be the last. */
void host_unlist_idle(Host *host, ManifestEntry *entry);
/* Removes the entry of a world that is not open, and turns away those who wait for it. */
void host_forget(Host *host, ManifestEntry *entry);
/* Does nothing if the world is open or busy, or is a cluster's. */
void host_begin_opening(Host *host, ManifestEntry *entry);
/* Ends the entry's being busy, and answers those who wait for it. */
void host_settle(Host *host, ManifestEntry *entry);

/* In waking.c, idle.c and survey.c */

/* Blocks. Takes a hold on `runner`, stops it, and writes its summary in the manifest. */
void host_put_away(Host *host, ManifestEntry *entry, Runner *runner);
/* All zeros unless the world's one file holds all of it, as after a clean close. */
FileId closed_file_id(const char *folder, const char *name);
/* Whether it is sound, may close at its speed, and has no more than so many holders beside its
 * watcher. */
bool runner_is_idle(Runner *runner, int holders);
bool entry_closed_lately(const ManifestEntry *entry);
void survey_worlds(void *host);

/* In content.c. For each world that opens: the host may take from it the content that later ones
 * share. */
void host_offer_content(Host *host, Sim *world);

/* In recovery.c */

/* The thread that retries unreadable worlds, and reopens those whose files are displaced. */
void *recover_forever(void *host);
/* With `handover` held: serves the name from its file again, in place of `old` if that is set.
 * Takes `world.displaced`, and rescues it first. */
void host_reopen(Host *host, Unreadable world, Runner *old);
