/* A stored world: one SQLite file. A Store is a connection to it, for one thread at a time. A file
 * has at most one owner, who alone writes, and any number of readers, in any process.
 *
 *     serving:   store_create, or store_open and store_resume; then journal_open
 *     stopping:  journal_close, store_final_snapshot, store_close
 *     a failed commit:   journal_close, store_resume, journal_open
 *
 * While a journal is open, only the journal uses the owner's Store. Others may call store_path. */
#pragma once
#include "storage/engine/engine.h"

enum { STORE_FORMAT = 2, WORLD_NAME_LIMIT = 64 };

typedef struct Store Store;

/* 1 to 64 of a-z 0-9 _ - */
bool is_world_name(const char *name);
/* "<folder>/<name>.db". The caller frees it. */
char *store_path_in(const char *folder, const char *name);

typedef struct {
    uint64_t source; /* A digest of the world file as written, or 0. */
    double speed;
    JsonText landmarks; /* Of a saved game, from saved_landmarks_find. */
} CreateOptions;

/* Stores a world that has just been opened as `logged`, and owns the file, which appears whole or
 * not at all. Makes the folder if need be. FAULT_EXISTS if the name is taken. */
Store *store_create(const char *path, CreateOptions options, Sim *world, Fault *fault);

/* Loading a world over another takes two steps, and the old one may be served during the first. */

/* Writes the new world beside the one at `path`, which the caller owns. Give the draft to
 * store_replace or draft_discard. */
Store *store_draft_replacement(const char *path, CreateOptions options, Sim *world, Fault *fault);
/* Takes the draft. The new world gets the old one's tokens, but for the players whom it lacks, and
 * the old file goes to the trash. A crash leaves one world or the other. `old` then holds the new
 * world; after a failure it can only be closed. */
bool store_replace(Store *old, Store *draft, Sim *world, Fault *fault);
void draft_discard(Store *store);
/* Removes the drafts that killed processes have left in the folder. */
void store_sweep_drafts(const char *folder);

typedef enum { STORE_OWNER, STORE_READER } StoreRole;

/* An owner migrates an older format, and a reader reads it as it is. An owner refuses, and leaves
 * untouched, a file that it cannot write, one of a newer format or newer rules, and a crashed one
 * whose engine this program lacks. */
Store *store_open(const char *path, StoreRole role, Fault *fault);
/* An owner's displaced files are rescued first: see displaced.h. */
void store_close(Store *store);
const char *store_path(const Store *store);

/* The world that a fork was made from, and the moment. All zeros if it is no fork. */
typedef struct {
    char name[WORLD_NAME_LIMIT + 1], uid[33];
    Fixed t;
} Parent;

typedef struct {
    char uid[33];
    Parent parent;
    uint64_t source;
    int rules; /* Of the present epoch. */
    double speed;
    Moment mark; /* How far the world has got. */
    /* The first moment that this program can replay: all zeros for the world's start, or else that
     * of a saved game, or of the first epoch that it has the engine for. */
    Moment origin;
    Fixed earliest;    /* That moment's time. */
    Fixed rules_since; /* When the rules last changed after that, or INT64_MIN. */
} StoreInfo;

bool store_info(Store *store, StoreInfo *info, Fault *fault);

/* The notices for the operator since the last call, such as a new epoch or a damaged snapshot, one
 * to a line. NULL if there are none. The caller frees it. */
char *store_take_notices(Store *store);

/* At a clean stop, with the world at its mark: takes a snapshot on this thread, so that the next
 * start has nothing to replay. */
bool store_final_snapshot(Store *store, Sim *world, Fault *fault);

/* For the owner: moves the file into the folder "trash" beside it. Closes the store in any case. */
bool store_trash(Store *store, Fault *fault);

/* True if a crashed server has left companions at `path` but the database itself is gone. It then
 * moves them to the trash, so that a new world of that name does not overwrite them. */
bool store_trash_remains(const char *path);

typedef struct {
    int64_t id; /* Rises with each one taken. */
    Moment at;
    int rules;
    bool epoch;
    int64_t size; /* Compressed. */
} SnapshotInfo;

typedef VEC(SnapshotInfo) Snapshots;

/* Replaces the list, oldest first. */
bool store_snapshots(Store *store, Snapshots *list, Fault *fault);
