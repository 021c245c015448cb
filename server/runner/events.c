/* Where a served world's events come from: its memory, its stored landmarks, or a replay. */
#include "server/runner/past.h"
#include "storage/base/clock.h"

enum { RECENT_STRETCH = 20000 };
static const double GATHER_SECONDS_LIMIT = 30;

static Sim *open_recent(Runner *runner)
{
    pthread_mutex_lock(&runner->lock);
    Sim *reader = sim_reader(runner->events);
    pthread_mutex_unlock(&runner->lock);
    return reader;
}

KithCode runner_recent_events(Runner *runner, KithQuery *query, Reply *refusal)
{
    Sim *reader = open_recent(runner);
    KithCode code = sim_events(reader, query);
    if (code >= 400 && code != KITH_GONE)
        reply_from(refusal, reader, code);
    sim_close(reader);
    return code;
}

/* A moment from which events are quick to regenerate. */
typedef struct {
    Fixed t;
    int64_t cursor;
} ReplayStart;

/* The latest one before both `t` and the event `seq`; at worst the very beginning. */
static bool find_start(Runner *runner, Fixed t, int64_t seq, ReplayStart *start, Reply *refusal)
{
    SnapshotList snapshots = {0};
    bool read = runner_snapshots(runner, &snapshots, refusal);
    *start = (ReplayStart){INT64_MIN, 0};
    EACH (const Snapshot, snapshot, snapshots)
        if (snapshot->t < t && snapshot->cursor < seq)
            *start = (ReplayStart){snapshot->t, snapshot->cursor};
    vec_free(&snapshots);
    return read;
}

bool runner_skip_to_since(Runner *runner, KithQuery *query, Reply *refusal)
{
    ReplayStart start = {0};
    bool found = query->since <= -FX_MAX ||
                 find_start(runner, query->since, query->through + 1, &start, refusal);
    if (start.cursor > query->after)
        query->after = start.cursor;
    return found;
}

/* The archive behind a view */

typedef struct {
    Runner *runner;
    Reply *refusal;
    double deadline;
    const Demand *demand;
} Gathering;

static bool read_landmarks(const Gathering *gathering, KithQuery *query)
{
    Store *reader = past_open_reader(gathering->runner->past, gathering->refusal);
    if (!reader)
        return false;
    Fault fault = {0};
    bool read = store_landmarks(reader, query, &fault);
    past_close_reader(gathering->runner->past, reader);
    return read || refuse_for_fault(gathering->refusal, &fault);
}

static bool note_time(void *t, const KithEvent *event)
{
    *(Fixed *)t = event->t;
    return false;
}

/* A world that was replayed to a moment keeps no events, but the live one may still have them. */
static bool find_recent_start(Runner *runner, const KithQuery *query, ReplayStart *start)
{
    Sim *reader = open_recent(runner);
    EventTap first = event_tap(note_time, &start->t);
    start->cursor = query->through - RECENT_STRETCH;
    if (start->cursor < reader->status.events_dropped)
        start->cursor = reader->status.events_dropped;
    first.query.after = start->cursor;
    bool found = start->cursor < query->through && sim_events(reader, &first.query) == KITH_MORE;
    sim_close(reader);
    return found;
}

/* A replay only runs forwards, so a stretch reaches from the last snapshot to `query->through`. */
static bool read_stretch(const Gathering *gathering, KithQuery *query)
{
    Runner *runner = gathering->runner;
    ReplayStart start;
    Fixed before = query->until < FX_MAX ? query->until + 1 : NEVER;
    if (!find_recent_start(runner, query, &start) &&
        !find_start(runner, before, query->through, &start, gathering->refusal))
        return false;
    KithQuery stretch = *query;
    int64_t from = stretch.after = start.cursor > query->after ? start.cursor : query->after;
    while (runner_recent_events(runner, &stretch, gathering->refusal) == KITH_GONE) {
        if (seconds_now() > gathering->deadline)
            return problem(gathering->refusal, 503,
                           "this view needs too long a replay; ask for less");
        if (!check_wanted(gathering->demand, gathering->refusal) ||
            runner_replay_events(runner, &stretch, gathering->refusal) >= 400)
            return false;
        if (stretch.ended)
            break;
    }
    if (start.t >= query->since)
        query->after = from;
    return true;
}

/* The stored landmarks do not say who saw them, so they never serve a player. */
static KithCode read_archive(void *context, KithQuery *query)
{
    const Gathering *gathering = context;
    if ((query->landmarks && !query->player ? read_landmarks : read_stretch)(gathering, query))
        return KITH_OK;
    KithCode code = (KithCode)gathering->refusal->status;
    if (code == KITH_GONE)
        query->since = runner_summary(gathering->runner).earliest;
    return code;
}

static KithCode read_without_replay(void *gathering, KithQuery *query)
{
    return query->landmarks && !query->player ? read_archive(gathering, query) : KITH_MORE;
}

bool runner_gather_quickly(Runner *runner, Sim *reader)
{
    Reply reason = {0};
    KithCode code = sim_gather(reader, read_without_replay, &(Gathering){runner, &reason});
    reply_free(&reason);
    return code == KITH_OK;
}

bool runner_gather(Runner *runner, Sim *reader, const Demand *demand, Reply *refusal)
{
    Reply reason = {0};
    Gathering gathering = {runner, &reason, seconds_now() + GATHER_SECONDS_LIMIT, demand};
    if (sim_gather(reader, read_archive, &gathering) == KITH_OK) {
        reply_free(&reason);
        return true;
    }
    reply_free(refusal);
    *refusal = reason;
    return false;
}
