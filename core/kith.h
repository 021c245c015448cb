/* kith: a deterministic social simulation, as a library. This header is all of its interface.
 *
 *     Kith *town;
 *     if (kith_open(text, size, NULL, &town) == KITH_OK) {
 *         kith_advance(town, kith_now(town) + 60 * KITH_MINUTE, 0);
 *         kith_view(town, NULL, "exchanges", NULL, NULL);
 *     }
 *     puts(kith_answer(town, NULL));
 *     kith_close(town);
 *
 * Arguments and answers are the JSON of the HTTP API, as UTF-8 text. NULL arguments mean {}. A call
 * gives a code, and leaves its answer or its problem document on the handle. A call that fails
 * changes nothing. `player` is the id of the person on whose behalf a call is made, who is shown
 * only what they could know; NULL sees and may do everything.
 *
 * One thread at a time may use a handle. The library has no global state, and uses no clock, file
 * or thread. It ends the process only if memory runs out.
 *
 * Programs link the engines of earlier rules through this header, so its functions never change,
 * and its structs only gain members at their ends. */
#ifndef KITH_H
#define KITH_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if !defined(KITH_API) && defined(__GNUC__)
#define KITH_API __attribute__((visibility("default")))
#elif !defined(KITH_API)
#define KITH_API
#endif

#define KITH_VERSION "0.2.0"
/* Rises in each release that changes what a simulation does. */
#define KITH_RULES 2

typedef struct Kith Kith;

/* Game time, in millionths of a minute. */
typedef int64_t KithTime;
#define KITH_MINUTE INT64_C(1000000)
#define KITH_NEVER INT64_MAX

/* A failure's code is the `status` of its problem document. */
typedef enum {
    KITH_OK = 0,
    KITH_MORE = 1, /* All is well, and there is more to do: call again. */
    KITH_NOT_JSON = 400,
    KITH_FORBIDDEN = 403, /* Not for this player to ask. */
    KITH_NOT_FOUND = 404, /* No such input, look or view, or nothing at a view's path. */
    KITH_GONE = 410,      /* The events that it needs are not kept. */
    KITH_REFUSED = 422,   /* An unknown id, or a wrong value. */
} KithCode;

typedef struct {
    const char *release;
    int32_t rules;
    int32_t save_format, oldest_save_format; /* The one that it writes, and the first it reads. */
} KithVersion;

KITH_API const KithVersion *kith_version(void);

/* Opening and closing */

typedef struct {
    const char *seed;   /* Replaces a world file's own. */
    size_t event_bytes; /* How much memory holds recent events. With 0, none is kept. */
    bool players;       /* Notes who saw each event, which a player's events and stories need. */
    bool logged;        /* Fills in KithStatus.logged, for a host that keeps a log. */
    const char *monitor, *monitor_args; /* See kith_report. */
    /* With `players`: saves that work until the world has a `player` person, or a call is made for
     * a player. To a player, the events before then are KITH_GONE. For a host that can replay. */
    bool players_on_demand;
    /* Above 0, the world keeps its own log in about this much memory, and KITH_LOG gives it. Events
     * that have left memory are then made again from it, and kith_open takes a log too. */
    size_t log_bytes;
    /* Raises `event_bytes`, unless it is 0, to this much for each person. A large world then keeps
     * as long a span of its events as a smaller one. */
    size_t event_bytes_a_person;
    /* For a program with many worlds. With `as_content`, the handle keeps no world but only its
     * definitions and text. A world that is given such a handle as `content` shares whatever it has
     * in common with it, and so opens sooner and takes less memory. No result changes. Any threads
     * may share one handle. Close it after those worlds and their readers. */
    bool as_content;
    const Kith *content;
} KithOptions;

/* The defaults: KithOptions options = KITH_OPTIONS; */
/* clang-format off */
#define KITH_OPTIONS {NULL, 16 << 20, true, false, NULL, NULL, false, 0, 0, false, NULL}
/* clang-format on */

/* A `log_bytes` that holds some hundred thousand inputs. */
#define KITH_LOG_BYTES (64 << 20)

/* Opens a world file, or a saved game of these or any earlier rules. `options` may be NULL. Even a
 * failure gives a handle, which holds the problem and must be closed. */
KITH_API KithCode kith_open(const char *text, size_t size, const KithOptions *options, Kith **kith);
/* NULL is allowed. */
KITH_API void kith_close(Kith *kith);

/* What the last call answered, valid until the next. `size` may be NULL. */
KITH_API const char *kith_answer(const Kith *kith, size_t *size);

typedef struct {
    KithTime now;
    KithTime next_due;      /* Nothing happens before this. */
    int64_t inputs, events; /* So far. */
    int64_t events_dropped; /* The events up to this `seq` are not in memory. */
    int64_t people;         /* Those who are neither away nor gone. */
    int64_t work;           /* Done since it was opened, in rough microseconds; deterministic. */
    /* What a log must hold of the last open or input: the resolved definition, or the resolved
     * arguments. It is "" for a saved game, and for an input that was not counted. Valid until the
     * next input or advance. */
    const char *logged;
} KithStatus;

/* Leaves the last answer as it is. */
KITH_API void kith_status(const Kith *kith, KithStatus *status);

static inline KithTime kith_now(const Kith *kith)
{
    KithStatus status;
    kith_status(kith, &status);
    return status.now;
}

/* Changing and reading */

/* Runs the world on to `until`. With a `budget` above 0 it may stop sooner, after about that many
 * steps of some ten microseconds, and give KITH_MORE. How time is cut up never changes a result. */
KITH_API KithCode kith_advance(Kith *kith, KithTime until, int64_t budget);

/* Applies an input now, and answers {seq, t, result}. An `observe` that changes nothing is not
 * counted and belongs in no log: its `seq` is null. */
KITH_API KithCode kith_input(Kith *kith, const char *player, const char *method, const char *args);
/* Answers {t, result}. */
KITH_API KithCode kith_look(Kith *kith, const char *player, const char *name, const char *args);
/* `path` is as in HTTP, such as "people/ann"; or "people/{id}", with `id` among the arguments. A
 * view that is made from events, such as "chronicle", uses those in memory if `reader` is NULL. To
 * draw on older ones, see kith_gather. */
KITH_API KithCode kith_view(Kith *kith, const char *player, const char *path, const char *args,
                            Kith *reader);

/* Answers {hash, parts}: the hash of the whole state and history, and of each module's state. */
KITH_API KithCode kith_hash(Kith *kith);

typedef enum { KITH_SAVED_GAME, KITH_STATE, KITH_LOG } KithPart;
typedef void KithWrite(void *context, const char *bytes, size_t size);

/* Passes the text to `write` a piece at a time, and but for KITH_LOG allocates nothing, so a forked
 * process may call it. If `write` is NULL, the text is the answer instead. */
KITH_API KithCode kith_save(Kith *kith, KithPart part, KithWrite *write, void *context);

/* Answers what the monitor that the world was opened with has found: "counts" of events by type,
 * its "health", the "standing" of its people, or what can "explain" how two of them stand. */
KITH_API KithCode kith_report(Kith *kith);

/* Events */

/* Valid only during the call that it is passed to. */
typedef struct {
    int64_t seq;
    KithTime t;
    const char *type;
    const char *json; /* {seq, t, type, who, data}. No NUL need follow it. */
    size_t size;
} KithEvent;

/* A filter, and a cursor that reading moves on. */
typedef struct {
    int64_t after, through; /* Of `seq`: above the first, and up to the second. */
    KithTime since, until;  /* Both inclusive. */
    const char *types;      /* With commas between; one may end in "*". NULL for all. */
    const char *who;        /* Only those that involve this person. */
    const char *player;
    int64_t limit;  /* The most in one answer. To an archive, how many more would be enough. */
    bool landmarks; /* Only those that weigh enough in a story to be stored for good. */
    bool lenient;   /* An unknown type or person matches nothing, instead of being refused. */
    bool ended;     /* Set once an event after `until` has been met. */
    /* If set, it takes each event, and the last answer is left as it is. It gives false to stop
     * after that event, and must not use the handle. */
    bool (*take)(void *context, const KithEvent *event);
    void *context;
    /* Unless `player` is set, leaves out the gossip that changed no mind, and the starts and ends
     * of uneventful exchanges. */
    bool heeded;
} KithQuery;

/* Every event from the beginning: KithQuery query = KITH_QUERY; */
/* clang-format off */
#define KITH_QUERY {0, INT64_MAX, INT64_MIN, KITH_NEVER, NULL, NULL, NULL, 1000, false, false, false, NULL, NULL, false}
/* clang-format on */

/* Answers {events, next, t}, with KITH_MORE if it stopped short of the newest. KITH_GONE if the
 * next event has left memory. Whatever `event_bytes` above 0 is, all the events of the last open,
 * input or advance with a budget are there, so a host that reads after each misses none. */
KITH_API KithCode kith_events(Kith *kith, KithQuery *query);

/* Reading events on other threads */

/* A handle for kith_events and kith_gather alone. It shares the world's events, may be used while
 * the world runs, and may outlive it. Several threads may make readers from one reader at once. */
KITH_API Kith *kith_reader(const Kith *kith);

/* Supplies events that have left memory: passes to `query->take`, in any order, those that match
 * in a stretch that ends at `query->through`. It then sets `query->after` to where the stretch
 * began, or leaves it if no earlier event matches. If it gives KITH_GONE, it has nothing that old,
 * and sets `query->since` to the time from which it has all. */
typedef KithCode KithArchive(void *context, KithQuery *query);

/* Given a reader, a view that is made from events gives KITH_MORE and answers {since, until}. This
 * then collects the events in the reader, from memory and from `archive`, for kith_view to be
 * called again. Without an archive it gives KITH_MORE if memory is not enough. Any code of the
 * archive's but KITH_GONE ends it, and is passed on. */
KITH_API KithCode kith_gather(Kith *reader, KithArchive *archive, void *context);

/* Sweeps */

/* Prepares the runs of a world file under every seed and setting of `plan`, whose JSON
 * docs/guide/library.md describes. Answers {runs, columns}. The handle is for kith_sweep_run alone,
 * and must be closed even after a failure. To use several threads, open one for each. */
KITH_API KithCode kith_sweep_open(const char *text, size_t size, const char *plan, Kith **sweep);

/* Makes the run with this number, from 0. With a `budget` it may give KITH_MORE, as kith_advance
 * does. Each answer has `files`: by name, the text to append to each file that the plan keeps. The
 * last also has the run's `rows`, or else a `failure`, which is a sentence that names the run. */
KITH_API KithCode kith_sweep_run(Kith *sweep, int64_t run, int64_t budget);

#ifdef __cplusplus
}
#endif
#endif
