/* The name of every world that a server holds, and a summary of each that is closed.
 *
 * The summaries are kept in the data folder's file ".manifest", so that a start need not open the
 * worlds. That file is only a cache. The names come from the folder itself, and a summary counts
 * only while its world's file is as it was when the summary was written. The host's lock guards a
 * manifest. */
#pragma once
#include "server/runner/runner.h"
#include "storage/base/files.h"
#include "storage/database/store.h"

/* What a Summary says of a closed world. It is stored as a raw struct. */
typedef struct {
    char name[WORLD_NAME_LIMIT + 1], uid[33];
    Parent parent;
    Fixed t, earliest;
    double speed;
    int64_t inputs, cursor, people, rules, position;
    FileId file;
    uint64_t checksum; /* Of the members above, and of this program's versions. */
} StoredSummary;

typedef struct {
    StoredSummary stored; /* Its name is always set. */
    uint32_t slot;        /* In the file, from 1; or 0. */
    bool known;           /* `stored` has been found to be true. */
    bool served;          /* Clients have been shown `stored` since the server started. */
    bool busy;            /* It is being opened or closed. */
    double closed_at;     /* When it last closed for being idle, or 0. */
    Runner *runner;       /* While it is open. */
    Awaiter *awaiters;    /* Waiting for it to open. */
    Host *host;
} ManifestEntry;

typedef struct {
    VEC(ManifestEntry *) entries; /* By name. */
    VEC(uint32_t) free_slots;
    uint32_t slots;
    int file; /* -1 until it is needed. */
} Manifest;

/* Fills an empty manifest from the folder. `other`, if set, is called with each other file that is
 * named after a world, and may give false to fail. A failure has printed why. */
typedef bool FileVisitor(void *context, const char *name, const char *ending);
bool manifest_load(Manifest *manifest, const char *folder, FileVisitor *other, void *context);
void manifest_free(Manifest *manifest);

/* Where an entry of this name is, or would go. */
uint32_t manifest_position(const Manifest *manifest, const char *name);
/* NULL if there is none. */
ManifestEntry *manifest_find(const Manifest *manifest, const char *name);
/* Gives the entry of this name, which it adds if need be. */
ManifestEntry *manifest_add(Manifest *manifest, const char *name);
void manifest_remove(Manifest *manifest, ManifestEntry *entry);

/* These change and read `stored`, but for its `file`. */
void entry_set_summary(ManifestEntry *entry, const Summary *summary);
Summary entry_summary(const ManifestEntry *entry);
/* Writes the entry's summary as being true of this version of its file, unless it is written
 * already. A failure is ignored, since the next start then only has to open the world. */
void manifest_save(Manifest *manifest, const char *folder, ManifestEntry *entry, FileId file);
/* Whether the entry's summary was written of this version of its file. */
bool entry_describes(const ManifestEntry *entry, FileId file);
