/* Where a served world's events come from: its memory, its landmarks, its index, or a replay. */
#include "server/runner/past.h"
#include "storage/base/clock.h"
#include "storage/index/block.h"
#include <inttypes.h>
#include <string.h>

enum { RECENT_STRETCH = 20000, LANDMARK_STRETCHES_LIMIT = 50 };
enum { REPLAYED_EVENT_BYTES = 8 << 20, STEP_ITEMS = 1000, STEPS_A_CALL = 8 };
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

/* Replaying */

static bool has_all(const EventTap *tap)
{
    return tap->stopped || tap->query.ended || tap->query.after >= tap->query.through;
}

/* Reads the events that the replayer still has in memory, and runs it on if they are not enough. */
static bool replay_some(Past *past, ReplaySlot *slot, Reply *refusal)
{
    EventTap *tap = &slot->tap;
    int64_t from = tap->query.after;
    Sim *world = slot->replayer ? replayer_world(slot->replayer) : NULL;
    tap->stopped = world && sim_events(world, &tap->query) == KITH_MORE;
    if (has_all(tap))
        return true;
    Fault fault = {0};
    SimOptions options = {{.event_bytes = REPLAYED_EVENT_BYTES, .players = true}, tap};
    bool ready = replay_slot_seek(slot, past_path(past), options,
                                  target_after_event(tap->query.after), &fault);
    ReplayResult result = ready ? REPLAY_PAUSED : REPLAY_FAILED;
    for (int steps = 0; result == REPLAY_PAUSED && !has_all(tap) && steps < STEPS_A_CALL; steps++)
        result = replayer_run(slot->replayer, NEVER, STEP_ITEMS, &fault);
    if (has_all(tap) || result == REPLAY_PAUSED || tap->query.after > from)
        return true;
    if (result == REPLAY_FAILED)
        return refuse_for_fault(refusal, &fault);
    return problem(refusal, 503, "replaying the stored world does not lead to event %" PRId64,
                   from + 1);
}

KithCode runner_replay_events(Runner *runner, KithQuery *query, Reply *refusal)
{
    Past *past = runner->past;
    if (!past_enter(past, refusal))
        return (KithCode)refusal->status;
    ReplaySlot *slot = replay_cache_take(past_event_replays(past), query->after + 1);
    slot->tap = (EventTap){*query};
    bool replayed = replay_some(past, slot, refusal), stopped = slot->tap.stopped;
    *query = slot->tap.query;
    const Sim *world = slot->replayer ? replayer_world(slot->replayer) : NULL;
    replay_cache_return(past_event_replays(past), slot,
                        world ? (ReplaySpan){world->status.events_dropped + 1, world->status.events}
                              : NO_REPLAY_SPAN);
    past_leave(past);
    return !replayed ? (KithCode)refusal->status : stopped ? KITH_MORE : KITH_OK;
}

/* A moment from which events are quick to regenerate. */
typedef struct {
    Fixed t;
    int64_t cursor;
} ReplayStart;

/* Finds the latest snapshot before both `t` and the event `seq`, or else the world's beginning. */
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
    const char *with; /* See runner_gather_pair. */
} Gathering;

/* KITH_GONE, once it has given all that it has, if the query reaches back before those. */
static KithCode read_landmarks(const Gathering *gathering, KithQuery *query)
{
    Store *reader = past_open_reader(gathering->runner->past, gathering->refusal);
    if (!reader)
        return (KithCode)gathering->refusal->status;
    Fault fault = {0};
    Fixed since = store_landmarks_since(reader);
    int64_t after = query->after;
    bool read =
        store_landmarks(reader, query, &fault) || refuse_for_fault(gathering->refusal, &fault);
    past_close_reader(gathering->runner->past, reader);
    if (!read)
        return (KithCode)gathering->refusal->status;
    if (query->after != after || query->since > since || since == INT64_MIN)
        return KITH_OK;
    query->since = since;
    return KITH_GONE;
}

/* A view lists the types that it wants in full, with no "*". */
static bool lists_type(const char *types, const char *type)
{
    size_t size = strlen(type);
    for (const char *at = types; size && (at = strstr(at, type)); at += size)
        if ((at == types || at[-1] == ',') && (!at[size] || at[size] == ','))
            return true;
    return false;
}

static bool take_if_wanted(void *context, const KithEvent *event)
{
    const KithQuery *query = context;
    return (query->types && !lists_type(query->types, event->type)) ||
           query->take(query->context, event);
}

/* Where events cannot be regenerated, the newest of the stored landmarks tell what can be told. */
static KithCode fall_back_on_landmarks(const Gathering *gathering, KithQuery *query)
{
    KithQuery stretch = *query;
    stretch.take = take_if_wanted;
    stretch.context = query;
    for (int count = 0; !query->player && count < LANDMARK_STRETCHES_LIMIT; count++) {
        KithCode code = read_landmarks(gathering, &stretch);
        if (code != KITH_OK && code != KITH_GONE)
            return code;
        if (stretch.after == query->after)
            break;
        stretch.through = stretch.after;
        stretch.after = query->after;
    }
    query->since = runner_summary(gathering->runner).earliest;
    return KITH_GONE;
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

/* Fills the index's gap at `query->through`, and reads from it. False if that is not possible. */
static bool read_filled(const Gathering *gathering, KithQuery *query)
{
    Runner *runner = gathering->runner;
    ReplayStart start;
    Fixed before = query->until < FX_MAX ? query->until + 1 : NEVER;
    return !find_recent_start(runner, query, &start) &&
           find_start(runner, before, block_holding(query->through) * BLOCK_EVENTS + 1, &start,
                      gathering->refusal) &&
           indexer_fill(runner, query, start.cursor, gathering->demand) &&
           indexer_read(runner, query, gathering->with);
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
    if (query->landmarks && !query->player)
        return read_landmarks(gathering, query);
    if (indexer_read(gathering->runner, query, gathering->with) || read_filled(gathering, query) ||
        read_stretch(gathering, query))
        return KITH_OK;
    KithCode code = (KithCode)gathering->refusal->status;
    return code == KITH_GONE ? fall_back_on_landmarks(gathering, query) : code;
}

static KithCode read_without_replay(void *context, KithQuery *query)
{
    const Gathering *gathering = context;
    if (query->landmarks && !query->player)
        return read_landmarks(gathering, query);
    return indexer_read(gathering->runner, query, gathering->with) ? KITH_OK : KITH_MORE;
}

bool runner_gather_quickly(Runner *runner, Sim *reader)
{
    Reply reason = {0};
    KithCode code = sim_gather(reader, read_without_replay, &(Gathering){runner, &reason});
    reply_free(&reason);
    return code == KITH_OK;
}

bool runner_gather_pair(Runner *runner, Sim *reader, const char *with, const Demand *demand,
                        Reply *refusal)
{
    Reply reason = {0};
    Gathering gathering = {runner, &reason, seconds_now() + GATHER_SECONDS_LIMIT, demand, with};
    if (sim_gather(reader, read_archive, &gathering) == KITH_OK) {
        reply_free(&reason);
        return true;
    }
    reply_free(refusal);
    *refusal = reason;
    return false;
}

bool runner_gather(Runner *runner, Sim *reader, const Demand *demand, Reply *refusal)
{
    return runner_gather_pair(runner, reader, NULL, demand, refusal);
}
