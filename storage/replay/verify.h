/* Checks a stored world, which may be being served. */
#pragma once
#include "storage/database/store.h"

typedef struct {
    /* Each may be NULL. */
    void (*progress)(void *context, Sim *world);
    void (*bad_snapshot)(void *context, const SnapshotInfo *snapshot, const char *why);
    void *context;
    bool repair; /* Write each bad snapshot anew. For the owner. */
} VerifyOptions;

typedef struct {
    Moment from, to;
    int64_t checks, snapshots, bad_snapshots;
} VerifyReport;

/* Checks the file's structure, then replays it from its beginning, each epoch by its own engine,
 * against every check and every snapshot. A bad snapshot loses nothing, and so is only counted. */
bool store_verify(Store *store, VerifyOptions options, VerifyReport *report, Fault *fault);
