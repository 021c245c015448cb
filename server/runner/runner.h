/* What the API needs of running worlds. `server/runner` provides it.
 *
 * Each world belongs to a thread of its own, and is reached only by giving it an Order. Nothing
 * comes back (an answer, a summary, and so a cursor) until the journal has confirmed all that is
 * behind it. Any thread may call these. Those marked "Blocks" are for a pool's threads, and those
 * that take a `refusal` fill it in when they fail. */
#pragma once
#include "server/runner/feed.h"
#include "server/runner/reply.h"
#include "server/runner/task.h"

typedef struct Host Host;
typedef struct Runner Runner;

enum { NODE_URL_LIMIT = 200 };

/* Who takes a world's changes, in a cluster. */
typedef struct {
    bool elsewhere;               /* Not this node, for now. */
    char url[NODE_URL_LIMIT + 1]; /* Empty while nobody is known to. */
} Leader;

typedef struct {
    char name[65], uid[33];
    Fixed t, earliest; /* The present, and the first moment that can be replayed. */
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
    bool withdrawn;   /* It has closed on this node alone. */
    int64_t position; /* In a cluster: how many commits it has had, on whichever nodes. */
    Leader leader;
} Summary;

void put_summary(Writer *out, const Summary *summary);

/* The set of worlds */

typedef VEC(Runner *) RunnerList;

/* Each world that these give is to be released. */
Runner *host_find(Host *host, const char *name, Reply *refusal);
/* By name. */
RunnerList host_list(Host *host);
/* Blocks. From the text of a world file or a saved game. The world starts paused. */
Runner *host_create(Host *host, const char *name, const char *text, size_t size, Reply *refusal);
/* Blocks. From `parent` as it was at `t`. The world starts paused. */
Runner *host_fork(Host *host, Runner *parent, const char *name, Fixed t, Reply *refusal);
void runner_release(Runner *runner);

/* Blocks. */
bool host_delete(Host *host, Runner *runner, Reply *refusal);
/* Calls `visit`, if set, for each stored world that could not be opened, and counts them. */
size_t host_unreadable(Host *host, void (*visit)(void *context, const char *name, const char *why),
                       void *context);
/* Blocks. Lets go of memory that has lain unused; call it every few seconds. */
void host_tidy(Host *host);
/* Tells every world to stop. Each finishes or refuses the orders that it has. */
void host_halt(Host *host);

/* One world */

Summary runner_summary(Runner *runner);
/* Has `changed` called, on the world's thread, with each new summary, and before the orders behind
 * that summary come back. It must not block or call the world. NULL ends the calls. */
void runner_watch(Runner *runner, void (*changed)(void *context), void *context);
Feed *runner_feed(Runner *runner);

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
    ORDER_INPUT,    /* inputs, of which there is one */
    ORDER_BATCH,    /* inputs, all at one instant */
    ORDER_EDIT,     /* inputs, all or none, and source */
    ORDER_ADVANCE,  /* span */
    ORDER_SPEED,    /* speed */
    ORDER_SNAPSHOT, /* It gives no reply but a refusal, and its summary is of the moment taken. */
    ORDER_TOKEN,    /* token. It gives no reply but a refusal. */
    ORDER_ROLE,     /* The cluster's own: see server/runner/roles.h. */
} OrderKind;

/* The status of a change that came to a node that does not lead the world. It had no effect. */
enum { STATUS_NOT_LEADER = 421 };

typedef struct {
    const Method *method; /* NULL if it is refused already. */
    json_t *args;
    Reply refusal;
} Input;

typedef struct Order {
    OrderKind kind;
    /* Runs on the world's thread, and again if what it saw is undone by a failed commit. */
    void (*read)(struct Order *order, const World *world);
    VEC(Input) inputs;
    const char *player; /* The id of the person who sends them, unless the admin does. */
    Fixed span;
    double speed;
    uint64_t source; /* The digest of the world file that the inputs bring it up to. */
    struct {
        const char *id;
        json_t *row; /* NULL to revoke it. */
    } token;
    const char *key; /* An idempotency key, or NULL. */
    uint64_t digest; /* Of what is asked, to tell a retry from another use of the key. */

    /* When the order is over, `done` is posted to `mailbox`. */
    Mailbox *mailbox;
    Task done;
    Reply reply;
    Summary summary; /* Of the world that `read` saw; it may look at this too. */

    /* The world's own. */
    struct Order *next;
    Fixed until;
} Order;

/* It always comes back, if only with a 429. */
void runner_order(Runner *runner, Order *order);
/* The same in two steps, so that one waking serves many orders. */
void runner_queue(Runner *runner, Order *order);
void runner_wake(Runner *runner);

/* Tokens. A row is {hash, role, person, label, rate, issued}, and never changes. */

/* To be released. NULL if there is none. */
json_t *runner_token(Runner *runner, const char *id);
/* Within an order's `read`: the rows by id, oldest first. */
json_t *runner_tokens(Runner *runner);

/* The past */

/* Blocks. Calls `visit`, on this thread, with a copy of the world as it was at `t`, after all
 * inputs at it. Its summary's `t` gives the present. Asking for later moments resumes the same
 * replay. `visit` must not call this again, since the copies are few. */
bool runner_revisit(Runner *runner, Fixed t, void (*visit)(void *context, const World *world),
                    void *context, Reply *refusal);
/* A 422 for a time beyond `bound`, which is the present or the beginning. Returns false. */
bool refuse_moment(Reply *refusal, Fixed t, Fixed bound);

/* Blocks. Regenerates the batch that holds this confirmed event, to be released. Asking for the
 * events that follow resumes the same replay. */
Batch *runner_recall(Runner *runner, int64_t seq, Reply *refusal);

/* A point from which events are quick to regenerate. */
typedef struct {
    Fixed t;
    int64_t cursor;
} Landing;

/* Blocks. The latest one before both `t` and the event `seq`; at worst the very beginning. */
bool runner_landing(Runner *runner, Fixed t, int64_t seq, Landing *landing, Reply *refusal);

/* Blocks. The stored landmarks of a span with a `seq` above `after` and up to `last`, newest first,
 * until `take` gives false. `who` is the id of the span's, or NULL. */
bool runner_landmarks(Runner *runner, const EventSpan *span, const char *who, int64_t after,
                      int64_t last, bool (*take)(void *context, const char *type, const char *json),
                      void *context, Reply *refusal);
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

typedef struct {
    Fixed until;
    /* Asked now and then. At false the work is given up, with a 503. */
    bool (*go_on)(void *context, Fixed t);
    void *context;
} Research;

/* Both block, and give what docs/guide/research.md describes. */
json_t *runner_diff(Runner *a, Runner *b, Research research, Reply *refusal);
json_t *runner_explain(Runner *runner, const char *a, const char *b, size_t most, Research research,
                       Reply *refusal);

/* Downloads: answers too large to make on the world's thread, or to hold whole */

typedef enum { DOWNLOAD_STATE, DOWNLOAD_SAVE, DOWNLOAD_LOG } DownloadKind;
typedef struct Download Download;

/* Within an order's `read`: fixes the moment that is to be written out. */
Download *download_open(Runner *runner, DownloadKind kind, const World *world, Reply *refusal);
/* Blocks. Appends some more, or nothing at the end. */
bool download_more(Download *download, Writer *out, Reply *refusal);
/* Blocks. */
void download_close(Download *download);
