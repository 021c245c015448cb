/* Bringing a stored world back to life, under the same rules or newer ones. */
#include "storage/base/files.h"
#include "storage/database/landmarks.h"
#include "storage/replay/stored_history.h"
#include "storage/snapshot/snapshot.h"
#include <stdlib.h>

static World *replay_tail(Store *store, Moment mark, Sink sink, Fault *fault)
{
    Replayer *replayer = replayer_open(store_history(store), sink);
    bool replayed = replayer_seek(replayer, goal_at_time(NEVER), fault) &&
                    replayer_run(replayer, NEVER, 0, fault) == REPLAY_ENDED;
    if (replayed && !moment_equal(moment_of(replayer_world(replayer)), mark))
        replayed = fault_set(fault, FAULT_DIVERGED, "replaying it does not lead to its last event");
    if (replayed)
        return replayer_finish(replayer);
    replayer_close(replayer);
    return NULL;
}

/* A new epoch */

/* For a world that never got as far as a snapshot. */
static World *create_anew(History *history, Fault *fault)
{
    Record beginning;
    if (history->next(history, &beginning, fault) != READ_RECORD)
        return NULL;
    Errors errors = {0};
    json_t *definition = json_parse(beginning.text, beginning.size, RECORD_DEPTH_LIMIT, &errors);
    World *world = definition ? world_create(definition, (Sink){0}, &errors) : NULL;
    json_decref(definition);
    if (!world)
        fault_from_errors(fault, FAULT_DAMAGED, "its definition", &errors);
    return world;
}

static bool copy_aside(Store *store, const StoreInfo *info, Fault *fault)
{
    char *absolute = path_absolute(store->path);
    char *copy = path_format("%s.rules-%d.%s", absolute, info->rules, info->uid);
    database_remove(copy); /* Left by an attempt that did not finish, and so changed nothing. */
    sql_run(store, "VACUUM INTO ?", "t", copy);
    bool copied = sql_ok(store, fault) && sync_file(copy, fault);
    if (copied)
        store_notice(store, "it was not stopped cleanly under rules %d, so it is copied to %s",
                     info->rules, copy);
    free(absolute);
    free(copy);
    return copied;
}

static bool rerun_input(Store *store, World *world, const Record *input)
{
    Errors errors = {0};
    Writer result = {0};
    const Method *method = input_named(input->text, &errors);
    bool applied = method && world_input(world, method, input->json, &result, &errors);
    if (!applied) {
        world_pass_over_input(world);
        store_notice(store,
                     "input %lld is refused under rules %d, so it is kept but has no effect: %s",
                     (long long)input->at.inputs, WORLD_RULES, errors.list.at[0].detail);
    }
    /* As these rules resolve it, since they are the ones that will replay it. */
    Writer args = {0};
    put_json(&args, input->json);
    if (applied)
        sql_run(store, "UPDATE inputs SET args = ? WHERE seq = ?", "ti", writer_text(&args),
                input->at.inputs);
    writer_free(&args);
    errors_free(&errors);
    writer_free(&result);
    return applied;
}

static void drop_checks_after(Store *store, Moment from)
{
    sql_run(store, "DELETE FROM checks WHERE (inputs, t) > (?, ?)", "ii", from.inputs, from.t);
}

/* Plays the tail under the new rules, with checks of their own. If they refuse an input, they
 * cannot replay the tail either, and the epoch moves to its end. */
static void rerun_tail(Store *store, History *tail, World *world)
{
    Moment from = moment_of(world);
    drop_checks_after(store, from);
    landmarks_forget_after(store, from);
    sql_run(store, "UPDATE world SET uid = lower(hex(randomblob(16)))", "");
    bool whole = true;
    Record record;
    while (!store->fault.kind && tail->next(tail, &record, &store->fault) == READ_RECORD) {
        recorded_advance((Recorder){store_write, store}, world, record.at.t, 0);
        if (record.kind == RECORD_INPUT)
            whole &= rerun_input(store, world, &record);
    }
    if (whole)
        return;
    drop_checks_after(store, from);
    sql_run(store, "DELETE FROM snapshots WHERE id = (SELECT max(id) FROM snapshots)", "");
    snapshot_write(store, world, true);
}

/* `old` reads through a connection of its own, which goes on seeing the file as it was while one
 * transaction changes it. */
static World *start_epoch(Store *store, History *old, const StoreInfo *info, Sink sink,
                          Fault *fault)
{
    World *world;
    if (!old->seek(old, goal_at_time(NEVER), NULL, &world, fault))
        return NULL;
    bool crashed = !world || !moment_equal(moment_of(world), info->mark);
    if (!world && !(world = create_anew(old, fault)))
        return NULL;
    Fixed from = world_now(world);

    bool started = !crashed || copy_aside(store, info, fault);
    if (started) {
        sql_begin(store);
        sql_run(store, "DELETE FROM snapshots WHERE NOT epoch", "");
        sql_run(store, "UPDATE world SET rules = ?", "i", (int64_t)WORLD_RULES);
        snapshot_write(store, world, true);
        world_set_sink(world, sink);
        if (crashed)
            rerun_tail(store, old, world);
        store_write_mark(store, world, info->speed);
        started = sql_commit(store, fault);
    }
    if (!started) {
        world_free(world);
        return NULL;
    }
    store_notice(store, "it goes on from rules %d to rules %d at t = %s%s", info->rules,
                 WORLD_RULES, time_text(from).text, crashed ? ", with a new uid" : "");
    return world;
}

World *store_resume(Store *store, Sink sink, Fault *fault)
{
    StoreInfo info;
    if (!store_info(store, &info, fault))
        return NULL;
    if (info.rules >= WORLD_RULES)
        return replay_tail(store, info.mark, sink, fault);

    Store *reader = store_open(store->path, STORE_READER, fault);
    if (!reader)
        return NULL;
    History *old = store_history_as(reader, (Reading){.end = &info.mark, .any_rules = true});
    World *world = start_epoch(store, old, &info, sink, fault);
    old->close(old);
    store_close(reader);
    return world;
}
