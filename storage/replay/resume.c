#include "storage/replay/resume.h"
#include "storage/database/snapshots.h"
#include "storage/replay/replayer.h"

static Sim *replay_tail(Store *store, Moment mark, SimOptions options, Fault *fault)
{
    Replayer *replayer = replayer_open(store_history(store), options);
    bool replayed = replayer_seek(replayer, target_at_time(NEVER), fault) &&
                    replayer_run(replayer, NEVER, 0, fault) == REPLAY_ENDED;
    if (replayed && !moment_equal(moment_of(replayer_world(replayer)), mark))
        replayed = fault_set(fault, FAULT_DIVERGED, "replaying it does not lead to its last event");
    if (replayed)
        return replayer_finish(replayer);
    replayer_close(replayer);
    return NULL;
}

/* The old rules end with a check and a snapshot, so that their last moment can be verified, and
 * read at once. `old` is NULL if this program lacks their engine. `state` is all zeros outside a
 * cluster. */
static bool write_epoch(Store *store, const StoreInfo *info, Sim *old, Sim *world,
                        ReplicaState state, Fault *fault)
{
    sql_begin(store);
    Record last;
    Writer mark_hashes = {0};
    if (old) {
        snapshot_write_if_missing(store, old);
        last = record_check(old);
    }
    if (old || store_read_mark_hashes(store, &last, &mark_hashes))
        store_write(store, &last);
    writer_free(&mark_hashes);
    snapshot_write(store, world, true);
    sql_run(store, "UPDATE world SET rules = ?", "i", (int64_t)world->engine->rules);
    store_write_mark(store, world, info->speed);
    if (state.stream)
        store_write_replica_state(store, state);
    return sql_commit(store, fault);
}

static Sim *convert_by_replay(Store *store, const StoreInfo *info, const Engine *engine,
                              SimOptions options, Sim **old, Fault *fault)
{
    *old = replay_tail(store, info->mark, (SimOptions){0}, fault);
    Errors errors = {0};
    Sim *world = *old ? sim_copy(*old, engine, options, &errors) : NULL;
    if (errors.total)
        fault_from_errors(fault, FAULT_DAMAGED, "its last state cannot be carried over", &errors);
    return world;
}

/* Without the old engine, only a world that was stopped cleanly can go on. */
static Sim *convert_last_snapshot(Store *store, const StoreInfo *info, SimOptions options,
                                  Fault *fault)
{
    Snapshots snapshots = {0};
    Sim *world = NULL;
    if (store_snapshots(store, &snapshots, fault)) {
        const SnapshotInfo *last = snapshots.count ? &snapshots.at[snapshots.count - 1] : NULL;
        if (last && moment_equal(last->at, info->mark))
            world = snapshot_restore(store, last, PRESENT_ENGINE, options, fault);
        else
            fault_for_rules(fault, info->rules);
    }
    vec_free(&snapshots);
    return world;
}

Sim *store_resume(Store *store, SimOptions options, Fault *fault)
{
    StoreInfo info;
    ReplicaState state;
    if (!store_info(store, &info, fault) || !store_replica_state(store, &state, fault))
        return NULL;
    options.kith.logged = true;
    if (info.rules >= KITH_RULES || state.stream)
        return replay_tail(store, info.mark, options, fault);

    Sim *old = NULL,
        *world = engine_for(info.rules)
                     ? convert_by_replay(store, &info, PRESENT_ENGINE, options, &old, fault)
                     : convert_last_snapshot(store, &info, options, fault);
    bool started = world && write_epoch(store, &info, old, world, state, fault);
    sim_close(old);
    if (!started) {
        sim_close(world);
        return NULL;
    }
    store_notice(store, "it goes on from rules %d to rules %d at t = %s", info.rules, KITH_RULES,
                 time_text(info.mark.t).text);
    return world;
}

/* In a cluster */

static const SimOptions LOGGED = {{.logged = true}};

bool store_plan_epoch(Store *store, EpochGroup *epoch, Fault *fault)
{
    StoreInfo info;
    if (!store_info(store, &info, fault))
        return false;
    Sim *old, *world = convert_by_replay(store, &info, PRESENT_ENGINE, LOGGED, &old, fault);
    bool planned = world;
    if (planned)
        *epoch = (EpochGroup){KITH_RULES, moment_of(world), sim_hash(world)};
    sim_close(old);
    sim_close(world);
    return planned;
}

static bool matches_epoch(Sim *world, EpochGroup epoch, Fault *fault)
{
    return (moment_equal(moment_of(world), epoch.at) && sim_hash(world) == epoch.hash) ||
           fault_set(fault, FAULT_DIVERGED, "at t = %s it has another hash as rules %d begin",
                     time_text(epoch.at.t).text, epoch.rules);
}

bool store_follow_epoch(Store *store, EpochGroup epoch, ReplicaState state, Fault *fault)
{
    const Engine *engine = engine_for(epoch.rules);
    StoreInfo info;
    if (!engine)
        return fault_for_rules(fault, epoch.rules);
    if (!store_info(store, &info, fault))
        return false;
    Sim *old, *world = convert_by_replay(store, &info, engine, LOGGED, &old, fault);
    bool started = world && matches_epoch(world, epoch, fault) &&
                   write_epoch(store, &info, old, world, state, fault);
    sim_close(old);
    sim_close(world);
    return started;
}
