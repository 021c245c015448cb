/* A stored world, kept as a server keeps one, in "world.db" of the scratch folder. */
#pragma once
#include "storage/journal/journal.h"
#include "storage/replay/resume.h"
#include "storage/transfer/transfer.h"
#include "tests/support/process.h"
#include <string.h>

typedef struct {
    Store *store;
    Journal *journal;
    Sim *world;
    EventTap tap;
    Writer events; /* Since it was last started, a line each. */
} StoredWorld;

#define assert_ok(succeeded, fault) ck_assert_msg(succeeded, "%s", (fault).detail)

/* Two people who walk to a well when they are thirsty, from t = 480. */
extern const char *const hamlet;

void serve_new(StoredWorld *served);
void serve_saved(StoredWorld *served, Sim *saved);
void serve_again(StoredWorld *served);
/* Without a last snapshot. */
void crash(StoredWorld *served);
void stop(StoredWorld *served);

/* These append, and submit nothing. */
void pass(StoredWorld *served, double minutes);
void input(StoredWorld *served, const char *method, const char *format, ...) PRINTS(3);
/* Submits, and waits until that is confirmed. */
void commit(StoredWorld *served);
void take_snapshot(StoredWorld *served);
/* With one input a day, ten hours in. Commits. */
void live_days(StoredWorld *served, int days);

/* A world in no store, which is closed when the test ends. */
Sim *unstored(const char *definition);
EventTap tap_into(Writer *lines);
Store *open_reader(const char *name);
StoreInfo info_of(const char *name);
const char *exported(const char *name);
/* Replays the text of a log to its end. */
uint64_t replayed_hash(const char *log);
/* Runs SQL on "world.db", and gives the first number that it selects. */
int64_t query(const char *sql);
