/* Running worlds, as those who serve them see it.
 *
 * Each open world runs on one thread at a time, and is reached only by giving it an Order. No
 * answer, summary or cursor comes back until the journal has confirmed every change that it
 * reflects. Any thread may call these. Those marked "Blocks" are for a pool's threads, and those
 * that take a `refusal` fill it in when they fail. */
#pragma once
#include "server/runner/account.h"
#include "server/runner/demand.h"
#include "server/runner/task.h"
#include "storage/engine/engine.h"
#include <stdatomic.h>

typedef struct Host Host;
typedef struct Runner Runner;

/* How much of its past a world keeps ready to read. */
typedef struct {
    size_t event_bytes;          /* Of recent events, in memory. */
    Fixed index_window;          /* The game time that its history index covers. */
    size_t event_bytes_a_person; /* See KithOptions. */
} Retention;

enum { NODE_URL_LIMIT = 200 };

/* The node that accepts a world's changes, in a cluster. */
typedef struct {
    bool elsewhere;               /* Not this node, for now. */
    char url[NODE_URL_LIMIT + 1]; /* Empty while no leader is known. */
} Leader;

typedef struct {
    char name[65], uid[33];
    Fixed t, earliest; /* The present, and the first moment that can be replayed. */
    Fixed rules_since; /* When the rules last changed after `earliest`, or INT64_MIN. */
    double speed;
    int64_t inputs, cursor;
    uint32_t people;
    int rules;
    struct {
        char name[65], uid[33];
        Fixed t;
    } parent;         /* Of a fork. Otherwise its name is empty. */
    int64_t version;  /* Rises whenever the state does. */
    bool behind;      /* It cannot keep up with its speed. */
    bool failing;     /* Its last commit failed. */
    bool closed;      /* It was deleted, or the server is stopping. Nothing follows. */
    bool replaced;    /* It has closed because another world takes its name. */
    bool withdrawn;   /* It has closed on this node alone. */
    int64_t position; /* In a cluster: how many commits it has had, on whichever nodes. */
    Leader leader;
} Summary;

void put_summary(Writer *out, const Summary *summary);
/* Reads what put_summary wrote. */
bool read_summary(json_t *json, Summary *summary);

/* The set of worlds */

typedef VEC(Runner *) RunnerList;

/* The caller must release each world that these return. */

/* Only if it is open. */
Runner *host_find(Host *host, const char *name, Reply *refusal);
/* Blocks. Opens it if it is closed. NULL if it cannot be served. */
Runner *host_open(Host *host, const char *name);
/* Those that are open, by name. */
RunnerList host_list(Host *host);
/* Blocks. From the text of a world file or a saved game. The world starts paused. */
Runner *host_create(Host *host, const char *name, JsonText text, Reply *refusal);
/* Blocks. The same, but over any world of that name: see store_replace. */
Runner *host_replace(Host *host, const char *name, JsonText text, Reply *refusal);
/* Blocks. From `parent` as it was at `t`, or as it is if that is NEVER. The world starts paused. */
Runner *host_fork(Host *host, Runner *parent, const char *name, Fixed t, Reply *refusal);
Runner *runner_hold(Runner *runner);
void runner_release(Runner *runner);

/* A wait for a closed world to open. */
typedef struct Awaiter {
    const char *token; /* If set, the world is opened only if it has a token of this id. */
    Mailbox *mailbox;
    Task done;
    /* The outcome: NULL unless it is open. The world is not closed until this is released. */
    Runner *runner;

    bool over; /* These two are the host's own. */
    struct Awaiter *next;
} Awaiter;

/* True if `done` will be posted to `mailbox`. Otherwise the outcome is set already. */
bool host_wake(Host *host, const char *name, Awaiter *awaiter);
/* Puts off the time at which it is idle enough to close. */
void runner_note_use(Runner *runner, double now);
/* The worlds that have been idle too long, or that there is no room for. Nothing but a
 * watcher holds them. Give each to host_close_idle, once its watcher has let go. */
RunnerList host_overdue(Host *host, double now);
/* Whether too many have opened since the last host_overdue. Cheap. */
bool host_is_crowded(const Host *host);
/* Takes the caller's hold. Begins to close the world, unless somebody else holds it. */
void host_close_idle(Host *host, Runner *runner);

/* Open or closed. */
size_t host_count(Host *host);
/* Replaces the list with the summaries of the first `most` worlds whose names follow `after`, and
 * says whether more follow. It opens no world. If it knows only a name, the `uid` is empty. */
typedef VEC(Summary) SummaryList;
bool host_summaries(Host *host, const char *after, size_t most, SummaryList *list);

/* Blocks. */
bool host_delete(Host *host, Runner *runner, Reply *refusal);
/* Calls `visit`, if set, for each stored world that could not be opened, and counts them. */
size_t host_unreadable(Host *host, void (*visit)(void *context, const char *name, const char *why),
                       void *context);
/* Blocks. Frees memory that has not been used lately; call it every few seconds. */
void host_tidy(Host *host);
/* Tells every world to stop. Each finishes or refuses the orders that it has. */
void host_halt(Host *host);

/* One world */

Summary runner_summary(Runner *runner);
/* Has `changed` called, on the world's thread, with each new summary, and before the orders behind
 * that summary come back. It must not block or call the world. NULL ends the calls. */
void runner_watch(Runner *runner, void (*changed)(void *context), void *context);

typedef struct {
    double lag_seconds, lost_seconds;
    double commits, commit_seconds, failed_commits;
    double snapshots, snapshot_seconds;
    double orders;
    double history_lost; /* Calls of runner_report_lost_history. */
} Vitals;

Vitals runner_vitals(Runner *runner);

/* Orders */

typedef enum {
    ORDER_READ,     /* read */
    ORDER_INPUT,    /* change, with one input */
    ORDER_BATCH,    /* change, with its inputs all at one instant */
    ORDER_EDIT,     /* change, with all of its inputs or none */
    ORDER_ADVANCE,  /* advance */
    ORDER_SPEED,    /* speed */
    ORDER_SNAPSHOT, /* It gives no reply but a refusal, and its summary is of the moment taken. */
    ORDER_TOKEN,    /* token. It gives no reply but a refusal. */
    ORDER_ROLE,     /* The cluster's own: see server/runner/roles.h. */
} OrderKind;

/* The status of a change that came to a node that does not lead the world. It had no effect. */
enum { STATUS_NOT_LEADER = 421 };

typedef struct {
    const char *method; /* NULL if it is refused already. */
    char *args;         /* JSON text. */
    Reply refusal;
} Input;

typedef struct {
    VEC(Input) inputs;
    const char *player; /* The id of the person who sends them, unless the admin does. */
    uint64_t source; /* Of an edit: the digest of the world file that it brings the world up to. */
} InputList;

/* Frees the arguments and refusals. */
void input_list_free(InputList *list);

typedef struct Order {
    OrderKind kind;
    union {
        /* Runs on the world's thread, and again if what it saw is undone by a failed commit. */
        void (*read)(struct Order *order, Sim *world);
        InputList change;
        struct {
            Fixed span;
            Fixed until; /* The runner sets it. */
        } advance;
        double speed;
        struct {
            const char *id;
            json_t *row; /* NULL to revoke it. */
        } token;
    };
    UsageAccount *account; /* Who pays for it, or NULL. It must outlast the order. */
    const Demand *demand;  /* If set, a read that nobody wants any more is refused. */
    const char *key;       /* An idempotency key, or NULL. */
    uint64_t digest;       /* Of the request, to tell a retry from another use of the key. */

    /* When the order is over, `done` is posted to `mailbox`. */
    Mailbox *mailbox;
    Task done;
    Reply reply;
    Summary summary; /* Of the world that `read` is given. It is set before `read` runs. */

    struct Order *next; /* The runner's own. */
} Order;

/* The order always comes back. If the world's queue is full, its reply is a 429. */
void runner_order(Runner *runner, Order *order);
/* The same for a thread that may block, until it is back. This sets its `mailbox` and `done`. */
void runner_order_and_wait(Runner *runner, Order *order);
/* The same in two steps, so that one waking serves many orders. */
void runner_queue(Runner *runner, Order *order);
void runner_wake(Runner *runner);

/* Tokens. A row is {hash, role, person, label, rate, issued}, and never changes. */

/* The caller must release the row. NULL if there is none. */
json_t *runner_token(Runner *runner, const char *id);
/* Within an order's `read`: the rows by id, oldest first. */
json_t *runner_tokens(Runner *runner);

/* The past */

/* Blocks. Calls `visit`, on this thread, with a copy of the world as it was at `t`, after all
 * inputs at it. Asking for a later moment resumes the same replay. `visit` must not call this
 * again, because it could wait for the copy that it holds. */
bool runner_read_at(Runner *runner, Fixed t, const Demand *demand,
                    void (*visit)(void *context, Sim *world), void *context, Reply *refusal);
/* Blocks. A copy of the world as it was at `t`, which the caller keeps; or NULL. */
Sim *runner_replay_to(Runner *runner, Fixed t, SimOptions options, Reply *refusal);
/* Blocks. Writes the file of a fork at `t`, or of the present if that is NEVER. Returns the fork's
 * world, opened with `options`; or NULL, with either a fault of that file or a refusal. */
Sim *runner_write_fork(Runner *parent, Fixed t, const char *path, SimOptions options, Fault *fault,
                       Reply *refusal);
/* A 422 for a time beyond `bound`, which is the present or the beginning. Returns false. */
bool refuse_moment(Reply *refusal, Fixed t, Fixed bound);

/* Blocks. The last moment of the rules that held at `t`, or NEVER if they still hold. */
bool runner_epoch_end(Runner *runner, Fixed t, Fixed *end, Reply *refusal);

/* Events. Each query has a `take`, and is bounded by a confirmed cursor in `through`. */

/* From memory, as kith_events does. `refusal` is filled in for a code of 400 and above, but
 * KITH_GONE, which means that a replay is needed. */
KithCode runner_recent_events(Runner *runner, KithQuery *query, Reply *refusal);
/* Blocks. Moves the query on to the latest snapshot before its `since`. */
bool runner_skip_to_since(Runner *runner, KithQuery *query, Reply *refusal);
/* Blocks. Regenerates some of the events that the query wants next, and goes on from there when it
 * is asked for those that follow. KITH_MORE if the query's `take` asked to stop. */
KithCode runner_replay_events(Runner *runner, KithQuery *query, Reply *refusal);
/* Blocks. sim_gather, with the world's stored landmarks and its replays as the archive. */
bool runner_gather(Runner *runner, Sim *reader, const Demand *demand, Reply *refusal);
/* The same, for a view of two people. It may leave out the events that do not name `with` too. */
bool runner_gather_pair(Runner *runner, Sim *reader, const char *with, const Demand *demand,
                        Reply *refusal);
/* runner_gather, but it gives up if that would take a replay. */
bool runner_gather_quickly(Runner *runner, Sim *reader);

/* Blocks. Writes a list of at most `most` of a span's stored censuses, evenly spread. */
bool runner_censuses(Runner *runner, Fixed since, Fixed until, int64_t most, Writer *out,
                     Reply *refusal);

typedef struct {
    int64_t id;
    Fixed t;
    int64_t inputs, cursor;
    int32_t rules;
    bool epoch;
    int64_t bytes;
} Snapshot;

typedef VEC(Snapshot) SnapshotList;

/* Blocks. Replaces the list, oldest first. */
bool runner_snapshots(Runner *runner, SnapshotList *list, Reply *refusal);

typedef enum {
    EXPLAIN_AS_FITS, /* The whole history if it is short, and otherwise the index's window. */
    EXPLAIN_WHOLE,
    EXPLAIN_WINDOW,
} ExplainReach;

typedef struct {
    const char *a, *b;
    size_t most; /* Episodes. */
    Fixed until;
    ExplainReach reach;
} ExplainQuery;

/* Both block while the history is read up to `until`. They return the report as JSON, or NULL and a
 * refusal. */
json_t *runner_diff(Runner *a, Runner *b, Fixed until, const Demand *demand, Reply *refusal);
json_t *runner_explain(Runner *runner, ExplainQuery query, const Demand *demand, Reply *refusal);

/* Downloads: answers too large to make on the world's thread, or to hold whole */

typedef enum { DOWNLOAD_STATE, DOWNLOAD_SAVE, DOWNLOAD_LOG } DownloadKind;
typedef struct Download Download;

/* Within an order's `read`: fixes the moment that is to be written out. */
Download *download_open(Runner *runner, DownloadKind kind, Sim *world, Reply *refusal);
/* Blocks. Appends some more, or nothing at the end. */
bool download_more(Download *download, Writer *out, Reply *refusal);
/* Blocks. */
void download_close(Download *download);

/* Replaces the reply with what the world answered to a call that gave this code. */
void reply_from(Reply *reply, const Sim *world, KithCode code);
