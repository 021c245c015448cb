/* The log that a world keeps in memory when it is opened with `log_bytes`. It does for a local
 * world what the database does for a served one: it can be written out and opened again, and a
 * replay of it gives the events that have left the ring. */
#pragma once
#include "core/base/json.h"
#include "core/kith.h"

typedef struct OwnLog OwnLog;

/* Opens a world file, a saved game or a log, which it verifies. A log that is refused gives errors
 * and no handle. Anything else gives what kith_open does, and on success the log. */
KithCode own_log_open(JsonText text, const KithOptions *options, Kith **kith, OwnLog **log,
                      Errors *errors);
/* NULL is allowed. */
void own_log_free(OwnLog *log);

/* As kith_advance and kith_input. All three overwrite the world's answer. */
KithCode own_log_advance(OwnLog *log, KithTime until, int64_t budget);
KithCode own_log_input(OwnLog *log, const char *player, const char *method, const char *args);
void own_log_write(OwnLog *log, Writer *out);

/* As kith_events with a `take`, but goes no further than the event `through`. */
KithCode own_log_events(OwnLog *log, KithQuery *query, int64_t through);
KithArchive own_log_archive;
