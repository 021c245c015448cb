/* Large texts in a stored world, for storage/ alone: snapshots and the definition. Each is one zstd
 * frame with its checksum, cut into chunks. A snapshot exists once its manifest, the row in
 * `snapshots`, is written, which is last. Chunks without one are swept away later. */
#pragma once
#include "storage/database/sql.h"

/* The owner of the definition's chunks. Any other owner is a snapshot's id. */
enum { DEFINITION_CHUNKS = 0 };

/* A small piece of writing, to be run in a transaction. */
typedef void WriteStep(Store *store, void *argument);

/* Runs steps, one at a time, on the thread that has the store. `run` is false after a failure. */
typedef struct {
    bool (*run)(void *context, WriteStep *step, void *argument);
    void *context;
} StepExecutor;

typedef struct ChunkWriter ChunkWriter;

ChunkWriter *snapshot_begin(StepExecutor executor);
/* False once a step has failed. */
bool snapshot_feed(ChunkWriter *writer, const char *bytes, size_t size);
/* Fills in the manifest's id and size, writes it, and thins older snapshots. Frees the writer.
 * Gives that size, or 0 if it could not be stored. */
int64_t snapshot_end(ChunkWriter *writer, SnapshotInfo manifest);
void snapshot_abandon(ChunkWriter *writer);

/* These write within the caller's transaction. */
void snapshot_write(Store *store, Sim *world, bool epoch);
/* Does nothing if the latest snapshot is of this moment, and none was found damaged. */
void snapshot_write_if_missing(Store *store, Sim *world);
/* Replaces the snapshot with this id. */
void snapshot_rewrite(Store *store, int64_t id, Sim *world);
void epoch_write(Store *store, const Record *epoch);
void definition_write(Store *store, const char *text, size_t size);

/* Replaces `text`, which may be NULL. FAULT_DAMAGED unless it is whole and its checksum is right.
 */
bool chunks_read(Store *store, int64_t owner, Writer *text, Fault *fault);
/* Checks the definition and every snapshot in that way, first those that nothing can rebuild. */
bool chunks_check(Store *store, Fault *fault);
/* `engine` is NULL if this program lacks the snapshot's own, which is a fault. */
Sim *snapshot_restore(Store *store, const SnapshotInfo *snapshot, const Engine *engine,
                      SimOptions options, Fault *fault);

/* Where a world stood at its last snapshot. `work` is 0 if the world was opened from it. */
typedef struct {
    Moment at;
    int64_t work;
    int64_t size; /* Of the latest that is stored, compressed; 0 if that is not known. */
} SnapshotMark;

SnapshotMark snapshot_mark(const Sim *world);
/* Whether replaying from `last` would now cost enough to be worth a snapshot. A world that runs
 * `flat_out` has no time to spare, and waits longer. */
bool snapshot_due(SnapshotMark last, const Sim *world, bool flat_out);
