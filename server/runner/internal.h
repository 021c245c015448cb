/* One open world. Worlds share the host's threads, and "the world's thread" is whichever has its
 * turn.
 *
 * A turn is one round. It runs the world on for a slice, applies a slice of changes, submits all
 * that to the journal, and renders a slice of reads. Changes and reads wait in fair queues. The
 * round's summary and answers are held until the journal confirms it, while the next round goes
 * ahead. */
#pragma once
#include "server/runner/clock.h"
#include "server/runner/fair_queue.h"
#include "server/runner/indexer.h"
#include "server/runner/runner.h"
#include "storage/database/landmarks.h"
#include "storage/journal/journal.h"
#include <pthread.h>

typedef struct {
    Order *first, *last;
} Orders;

void orders_append(Orders *orders, Order *order);
/* NULL if there is none. */
Order *orders_take(Orders *orders);
/* Moves all of `from` to the end of `to`. */
void orders_move(Orders *to, Orders *from);

typedef struct {
    Ticket ticket;
    Summary summary;
    Orders answered;
} Round;

/* A withdrawn world goes on, but from another runner: on another node, or with its file reopened.
 */
typedef enum {
    LIFECYCLE_RUNNING,
    LIFECYCLE_STOPPED,
    LIFECYCLE_DELETED,
    LIFECYCLE_WITHDRAWN,
    LIFECYCLE_REPLACED
} Lifecycle;

/* Whether a world may close once it is idle. Only a cluster departs from the first. */
typedef enum { CLOSE_IF_PAUSED, CLOSE_NEVER, CLOSE_AT_ANY_SPEED } ClosingRule;

/* Called on the world's thread after each snapshot and each failed commit, if it is set. */
typedef struct {
    void (*call)(void *context);
    void *context;
} RunnerAlert;

/* Once the world's thread has started, no other thread touches this. */
typedef struct {
    Store *store;
    Journal *journal; /* These two are NULL after a rebuild has failed. */
    Sim *world;
    Clock clock;
    bool shared;    /* With a cluster. */
    bool following; /* Another node leads it. Every shared world starts as a follower. */

    FairQueue changes, reads;          /* Waiting for their turn, linked through `done`. */
    Orders advances;                   /* Under way, the nearest first. */
    Orders want_snapshot, in_snapshot; /* Waiting for the next snapshot, and for the running one. */
    Fixed snapshot_t;                  /* Of the last snapshot that it began. */
    EventTap landmark_tap;
    Landmarks early_landmarks; /* From before there was a journal. */
    Orders answered;           /* In the present round. */
    bool has_answers;          /* The present round has idempotency keys, or a source, to store. */
    VEC(Round) rounds;         /* Unconfirmed, oldest first. */
    Ticket ticket;             /* Of the newest round. */
    Summary latest;            /* Of the newest round too. */

    Fault fault;       /* Of the last failed commit. */
    double rest_until; /* After a failed commit, nothing is written until this time. */
    Vitals earlier;    /* Of the journals before this one. */
    bool snapshots_fail;
} RunnerState;

struct Runner {
    atomic_int holders;
    char name[WORLD_NAME_LIMIT + 1];
    size_t event_bytes;
    struct Past *past;
    Indexer indexer;
    Host *host;
    Activity *rounds;
    atomic_bool started;
    int64_t first_cursor;   /* When it started. */
    _Atomic double used_at; /* When it was last asked for, or 0 if it is to close. */
    bool returned;          /* It was asked for again soon after it had closed. */
    _Atomic ClosingRule closing;
    RunnerAlert alert;
    RunnerState state;

    atomic_int history_lost; /* See runner_report_lost_history. */
    atomic_bool called;      /* An order has arrived, or its lifecycle has changed. */

    /* Under the lock */
    pthread_mutex_t lock;
    Lifecycle lifecycle;
    Orders inbox;
    size_t orders;       /* Given and not yet returned. */
    size_t token_orders; /* Those of them that tokens gave. */
    Sim *events;         /* A reader of the world's recent events. */
    Summary summary;
    Vitals vitals;
    json_t *tokens; /* See tokens.h. */
    void (*changed)(void *context);
    void *context;
};

/* A world that is yet to be given its store. */
Runner *runner_new(Host *host, const char *name);

/* What its world is to be opened with. */
SimOptions runner_options(Runner *runner);
/* Takes the store, and the world if there is one; else it resumes the stored one. */
bool runner_open(Runner *runner, Store *store, Sim *world, Fault *fault);
void runner_start(Runner *runner);
/* Any thread may. The summary keeps it until it is set again. */
void runner_set_leader(Runner *runner, Leader leader);
/* False if its lifecycle was settled already. */
bool runner_retire(Runner *runner, Lifecycle lifecycle);
/* After runner_retire: waits for the thread, and closes or trashes the file. */
bool runner_close(Runner *runner, Fault *fault);
/* The same, but it hands over the store, still open. */
Store *runner_take_store(Runner *runner);

/* For the world's thread */

double rounds_turn(void *runner);
/* Opens the journal on state.world, or on the stored world if that is NULL, and shows it. */
bool rounds_begin(Runner *runner, Fault *fault);
Summary rounds_summary(const Runner *runner);

/* Points the readers of recent events at the current `state.world`. */
void runner_share_events(Runner *runner);
void runner_publish(Runner *runner, const Summary *summary);
/* Gives the orders back to those who sent them. */
void runner_return(Runner *runner, Orders *orders);
/* Tells the operator something that has no event of its own in server/process/log.h. */
void runner_log(const Runner *runner, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Logs an error and counts it in kith_history_lost_total, when history that was acknowledged is
 * found to be missing. `what` says what is lost and what is kept. Any thread may call it. Giving
 * the world a new uid is up to the caller. */
void runner_report_lost_history(Runner *runner, const char *what);

/* These return false. */
bool refuse_for_fault(Reply *refusal, const Fault *fault);
bool refuse_for_lifecycle(Reply *refusal, Lifecycle lifecycle);
