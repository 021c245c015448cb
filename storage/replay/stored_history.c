/* A stored world's records, in order. Each is fetched by its key in a read of its own, since a
 * transaction held open would stop the write-ahead log from being reused. */
#include "storage/replay/stored_history.h"
#include "core/base/memory.h"
#include "storage/database/snapshots.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    WorldHistory history;
    Store *store;
    bool follows_mark;
    int last_rules;
    Moment end;
    bool end_given; /* Its clock mark has been given. */

    bool begun;
    int64_t inputs;     /* Given so far. */
    Fixed checked;      /* The time of the last check given since that input. */
    SnapshotInfo epoch; /* The next one to give, if its id is not 0. */

    Writer text;   /* What the last record points to. */
    Fault *damage; /* See store_history_skipping_damage. */
} StoredHistory;

static void find_next_epoch(StoredHistory *stored, int64_t after)
{
    sqlite3_stmt *row = sql_rows(stored->store,
                                 "SELECT id, t, inputs, events, rules FROM snapshots"
                                 " WHERE epoch AND id > ? AND rules <= ? ORDER BY id LIMIT 1",
                                 "ii", after, (int64_t)stored->last_rules);
    stored->epoch = (SnapshotInfo){0};
    if (row)
        stored->epoch = (SnapshotInfo){.id = sqlite3_column_int64(row, 0),
                                       .at = column_moment(row, 1),
                                       .rules = sqlite3_column_int(row, 4)};
    sql_done(row);
}

static void place_after(StoredHistory *stored, const SnapshotInfo *snapshot)
{
    stored->begun = true;
    stored->inputs = snapshot->at.inputs;
    stored->checked = snapshot->at.t;
    find_next_epoch(stored, snapshot->id);
}

/* Each of these gives its record if that is what comes next. Faults are left in the store. */

static bool give_chunks(StoredHistory *stored, int64_t owner, Record *record)
{
    Fault fault;
    if (!chunks_read(stored->store, owner, &stored->text, &fault)) {
        bool skips = stored->damage && fault.kind == FAULT_DAMAGED;
        *(skips ? stored->damage : &stored->store->fault) = fault;
        return skips;
    }
    record->text = writer_text(&stored->text);
    record->size = stored->text.size;
    return true;
}

static bool give_beginning(StoredHistory *stored, Record *record)
{
    if (stored->begun)
        return false;
    stored->begun = true;
    stored->inputs = 0;
    stored->checked = INT64_MIN;
    find_next_epoch(stored, 0);
    record->kind = RECORD_BEGIN;
    record->rules = (int)sql_number(stored->store, "SELECT first_rules FROM world");
    return give_chunks(stored, DEFINITION_CHUNKS, record);
}

static bool give_check(StoredHistory *stored, Record *record)
{
    Fixed latest = stored->inputs < stored->end.inputs ? NEVER : stored->end.t;
    if (stored->epoch.id && stored->epoch.at.inputs == stored->inputs)
        latest = stored->epoch.at.t;
    sqlite3_stmt *row = sql_rows(stored->store,
                                 "SELECT t, hashes FROM checks WHERE inputs = ? AND t > ?"
                                 " AND t <= ? ORDER BY t LIMIT 1",
                                 "iii", stored->inputs, stored->checked, latest);
    if (!row)
        return false;
    stored->checked = sqlite3_column_int64(row, 0);
    record->kind = RECORD_CHECK;
    record->at = (Moment){.t = stored->checked, .inputs = stored->inputs};
    bool read = column_hashes(stored->store, row, 1, record, &stored->text);
    sql_done(row);
    if (read || !stored->damage)
        return read;
    record->text = NULL;
    sql_ok(stored->store, stored->damage);
    return true;
}

static bool give_input(StoredHistory *stored, Record *record)
{
    bool epoch_first = stored->epoch.id && stored->epoch.at.inputs == stored->inputs;
    if (epoch_first || stored->inputs >= stored->end.inputs)
        return false;
    sqlite3_stmt *row = sql_rows(stored->store, "SELECT t, method, args FROM inputs WHERE seq = ?",
                                 "i", stored->inputs + 1);
    if (!row)
        return false;
    const char *method = column_text(row, 1), *args = column_text(row, 2);
    writer_clear(&stored->text);
    put_bytes(&stored->text, method, strlen(method) + 1);
    put_bytes(&stored->text, args, strlen(args));
    const char *text = writer_text(&stored->text);
    *record = (Record){.kind = RECORD_INPUT,
                       .at = {.t = sqlite3_column_int64(row, 0), .inputs = ++stored->inputs},
                       .text = text,
                       .args = text + strlen(method) + 1};
    stored->checked = INT64_MIN;
    sql_done(row);
    return true;
}

static bool give_epoch(StoredHistory *stored, Record *record)
{
    SnapshotInfo epoch = stored->epoch;
    /* A saved game comes without the inputs that led to it. */
    if (!epoch.id || (epoch.at.inputs != stored->inputs && stored->inputs > 0))
        return false;
    *record = (Record){.kind = RECORD_EPOCH, .at = epoch.at, .rules = epoch.rules};
    place_after(stored, &epoch);
    return give_chunks(stored, epoch.id, record);
}

static bool give_clock(StoredHistory *stored, Record *record)
{
    if (stored->store->fault.kind)
        return false;
    if (stored->inputs < stored->end.inputs)
        return fault_set(&stored->store->fault, FAULT_DAMAGED, "it has lost input %lld",
                         (long long)stored->inputs + 1);
    stored->end_given = true;
    *record = (Record){.kind = RECORD_CLOCK, .at = stored->end};
    return true;
}

static ReadResult stored_next(WorldHistory *history, Record *record, Fault *fault)
{
    StoredHistory *stored = (StoredHistory *)history;
    if (stored->text.room > 1 << 20)
        writer_free(&stored->text);

    if (stored->end_given && stored->follows_mark) {
        StoreInfo info;
        if (!store_info(stored->store, &info, fault))
            return READ_FAILED;
        stored->end_given = moment_equal(info.mark, stored->end);
        stored->end = info.mark;
    }
    if (stored->end_given)
        return READ_END;

    *record = (Record){0};
    (void)(give_beginning(stored, record) || give_check(stored, record) ||
           give_input(stored, record) || give_epoch(stored, record) || give_clock(stored, record));
    return sql_ok(stored->store, fault) ? READ_RECORD : READ_FAILED;
}

/* Seeking */

static bool serves(Moment start, SeekTarget target)
{
    return start.t <= target.t && start.events <= target.events;
}

/* Where the rules changed, two snapshots share a moment. That moment belongs to the older rules. */
static bool yields_to_older(const SnapshotInfo *snapshot, const Snapshots *all, SeekTarget target)
{
    const SnapshotInfo *before = snapshot > all->at ? snapshot - 1 : NULL;
    return before && target.t == snapshot->at.t && moment_equal(before->at, snapshot->at) &&
           engine_for(before->rules);
}

/* Whether a replay can start from the definition, which it must when no snapshot is early enough.
 */
static bool can_begin(StoredHistory *stored, const Snapshots *snapshots, Fault *fault)
{
    int rules = (int)sql_number(stored->store, "SELECT first_rules FROM world");
    const SnapshotInfo *first = snapshots->count ? snapshots->at : NULL;
    if (first && first->epoch && first->rules == rules)
        return fault_set(fault, FAULT_GONE,
                         "what came before t = %s and event %lld cannot be regenerated: the world "
                         "began there, from a saved game",
                         time_text(first->at.t).text, (long long)first->at.events + 1);
    return sql_ok(stored->store, fault) && (engine_for(rules) || fault_for_rules(fault, rules));
}

static bool seek_among(StoredHistory *stored, const Snapshots *snapshots, SeekTarget target,
                       SimOptions options, Sim **world, Fault *fault)
{
    Sim *current = *world && serves(moment_of(*world), target) ? *world : NULL;
    for (uint32_t i = snapshots->count; i-- > 0;) {
        const SnapshotInfo *snapshot = &snapshots->at[i];
        if (!serves(snapshot->at, target) || moment_before(stored->end, snapshot->at) ||
            snapshot->rules > stored->last_rules || yields_to_older(snapshot, snapshots, target))
            continue;
        if (current && !moment_before(moment_of(current), snapshot->at))
            return true;
        Sim *restored =
            snapshot_restore(stored->store, snapshot, engine_for(snapshot->rules), options, fault);
        if (restored) {
            *world = restored;
            place_after(stored, snapshot);
            return true;
        }
        if (fault->kind != FAULT_DAMAGED || snapshot->epoch)
            return false;
        stored->store->damage_seen = true;
        store_notice(stored->store, "skipped the snapshot at t = %s: %s",
                     time_text(snapshot->at.t).text, fault->detail);
        fault->kind = FAULT_NONE;
    }
    if (!current && !can_begin(stored, snapshots, fault))
        return false;
    *world = current;
    stored->begun = current;
    return true;
}

static bool stored_seek(WorldHistory *history, SeekTarget target, SimOptions options, Sim **world,
                        Fault *fault)
{
    StoredHistory *stored = (StoredHistory *)history;
    Sim *current = *world;
    /* In one transaction, or a snapshot could be thinned away while it is read. */
    sql_begin(stored->store);
    StoreInfo info;
    Snapshots snapshots = {0};
    bool found = store_info(stored->store, &info, fault) &&
                 store_snapshots(stored->store, &snapshots, fault) &&
                 (info.rules <= KITH_RULES || fault_for_rules(fault, info.rules));
    if (found && stored->follows_mark)
        stored->end = info.mark;
    stored->end_given = false;
    found = found && seek_among(stored, &snapshots, target, options, world, fault);
    vec_free(&snapshots);
    if (!sql_commit(stored->store, fault) && found) {
        if (*world != current)
            sim_close(*world);
        return false;
    }
    return found;
}

static void stored_close(WorldHistory *history)
{
    StoredHistory *stored = (StoredHistory *)history;
    writer_free(&stored->text);
    free(stored);
}

WorldHistory *store_history_until(Store *store, Moment end, int rules)
{
    StoredHistory *stored = mem_new(sizeof *stored);
    *stored = (StoredHistory){
        {stored_next, stored_seek, stored_close}, store, .last_rules = rules, .end = end};
    return &stored->history;
}

WorldHistory *store_history(Store *store)
{
    /* No mark is at NEVER, so the first read fetches the real one. */
    StoredHistory *stored =
        (StoredHistory *)store_history_until(store, (Moment){.t = NEVER}, INT32_MAX);
    stored->follows_mark = stored->end_given = true;
    return &stored->history;
}

WorldHistory *store_history_skipping_damage(Store *store, Moment end, int rules, Fault *damage)
{
    StoredHistory *stored = (StoredHistory *)store_history_until(store, end, rules);
    stored->damage = damage;
    return &stored->history;
}
