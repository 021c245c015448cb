/* Ways into and out of a stored world: export, import, fork and backup. */
#pragma once
#include "storage/replay/replayer.h"

typedef struct Export Export;

/* `end` is a record_check of a confirmed moment, at which the log will end. With NULL it ends at
 * the mark, whose hash may take a replay from the latest snapshot. The store, usually a reader of
 * its own, must outlive the export. It holds no transaction open between calls. */
Export *export_open(Store *store, const Record *end, Fault *fault);
/* Appends the log's next line. */
ReadResult export_next(Export *export, Writer *out, Fault *fault);
void export_close(Export *export);

/* Makes a paused world with a new uid from a history, which it verifies and leaves open. It
 * stops after the inputs at `until`, or at the end for NEVER. `progress` may be NULL. */
bool store_import(const char *path, WorldHistory *history, Fixed until,
                  void (*progress)(void *context, Sim *world), void *context, Fault *fault);

/* Makes a paused world with a new uid from a stored one, which may be being served. `world` is the
 * parent, replayed to the moment of the fork and through all inputs at it. */
bool store_fork(const char *path, const char *parent_path, const char *parent_name, Sim *world,
                Fault *fault);

/* Copies what is committed to a new file of the same format, which appears whole or not at all. The
 * copy has its own uid, so that clients can tell its future from the original's. A damaged world is
 * copied too, and `damage` then says what is wrong with it. */
bool store_backup(Store *store, const char *path, Fault *damage, Fault *fault);
