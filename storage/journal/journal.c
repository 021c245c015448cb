/* Records pass from `staged` to `queued` to `committing`. The committer is the only one that
 * touches the owner's store. A snapshot's thread hands it one small step at a time, and it takes
 * turns between those and the records, so an input waits behind one chunk at most. */
#include "storage/journal/journal.h"
#include "core/base/memory.h"
#include "storage/base/clock.h"
#include "storage/database/integrity.h"
#include "storage/database/snapshots.h"
#include "storage/formats/group.h"
#include "storage/journal/forked.h"
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Record record; /* It owns what it points to. */
    Ticket ticket;
} Entry;

typedef VEC(Entry) Entries;

/* In a cluster, one of the two is set. */
typedef struct {
    Publisher publisher;
    ReplicaState followed;
} ClusterRole;

struct Journal {
    Store *store;
    void (*wake)(void *context);
    void *context;
    Activity *committer;
    pthread_mutex_t stepping; /* Held by the thread whose step is waiting or running. */
    Scheduler *own_scheduler;
    bool was_stopped_cleanly;

    /* Used only by the world's thread */
    Entries staged;
    ClusterRole next_role;
    bool role_changed;
    Ticket submitted;
    Store *reader; /* For stored answers, once one is asked for. */
    Writer answer_body;
    SnapshotMark last_snapshot;
    int snapshot_rules;
    pthread_t snapshotter;
    bool must_join;
    ForkedSave forked; /* Used only by the snapshot's thread, while there is one. */

    /* Under the lock */
    pthread_mutex_t lock;
    pthread_cond_t progress;
    Entries queued, committing;
    Record mark; /* The latest submitted. Only the world's thread changes it. */
    ClusterRole role;
    WriteStep *step; /* Waiting to be run. */
    void *step_argument;
    Fault step_fault;
    bool step_succeeded;
    Chore chore;
    Moment committed; /* The latest mark that is stored. */
    bool closing;
    JournalStatus status;
};

static void clear_entries(Entries *entries)
{
    EACH (Entry, entry, *entries) {
        json_decref(entry->record.json);
        free((char *)entry->record.text);
        free((char *)entry->record.args);
        free((char *)entry->record.answer.key);
        free((char *)entry->record.answer.body);
    }
    entries->count = 0;
}

/* Call it with the lock held. It releases the lock while it calls `wake`. */
static void announce(Journal *journal)
{
    pthread_cond_broadcast(&journal->progress);
    if (!journal->wake)
        return;
    pthread_mutex_unlock(&journal->lock);
    journal->wake(journal->context);
    pthread_mutex_lock(&journal->lock);
}

/* The committer. It holds the lock except while it writes. */

static bool write_group(Store *store, const Entries *group, const Record *mark,
                        ReplicaState replica_state, Fault *fault)
{
    sql_begin(store);
    int64_t answers = 0;
    EACH (const Entry, entry, *group) {
        store_write(store, &entry->record);
        answers += entry->record.kind == RECORD_ANSWER;
    }
    if (answers)
        store_expire_answers(store, 4 * answers);
    store_write(store, mark);
    if (replica_state.stream)
        store_write_replica_state(store, replica_state);
    if (!sql_commit(store, fault))
        return false;
    if (!replica_state.stream)
        ack_write(store);
    return true;
}

/* Publishing syncs the group to disk as pending, so writing it to the tables needs no second sync.
 */
static bool publish_group(Store *store, const Entries *group, const Record *mark,
                          Publisher publisher, ReplicaState *replica_state, Fault *fault)
{
    Writer text = {0};
    EACH (const Entry, entry, *group)
        put_group_record(&text, &entry->record);
    put_group_record(&text, mark);
    bool published = store_publish(store, publisher, &text, replica_state, fault);
    writer_free(&text);
    if (!published)
        return false;
    sql_syncing(store, false);
    bool filed = write_group(store, group, mark, *replica_state, fault);
    sql_syncing(store, true);
    return filed;
}

static bool has_group(const Journal *journal)
{
    return journal->status.confirmed < journal->status.submitted && !journal->status.fault.kind;
}

static void commit_group(Journal *journal)
{
    Entries spare = journal->committing;
    journal->committing = journal->queued;
    journal->queued = spare;
    Record mark = journal->mark;
    Ticket ticket = journal->status.submitted;
    ClusterRole role = journal->role;
    ReplicaState replica_state =
        role.followed.stream ? role.followed : journal->status.replica_state;

    pthread_mutex_unlock(&journal->lock);
    Fault fault;
    double began = seconds_now();
    Store *store = journal->store;
    const Entries *group = &journal->committing;
    bool committed =
        role.publisher.publish
            ? publish_group(store, group, &mark, role.publisher, &replica_state, &fault)
            : write_group(store, group, &mark, replica_state, &fault);
    double seconds = seconds_now() - began;
    pthread_mutex_lock(&journal->lock);

    if (committed) {
        clear_entries(&journal->committing);
        journal->status.confirmed = ticket;
        journal->committed = mark.at;
        journal->status.replica_state = replica_state;
        journal->status.commits++;
        journal->status.commit_seconds += seconds;
    } else {
        if (fault.kind != FAULT_DISK_FULL && fault.kind != FAULT_BROKER)
            fault.kind = FAULT_IO;
        journal->status.fault = fault;
    }
    announce(journal);
}

static void run_step(Journal *journal)
{
    Fault fault = journal->status.fault;
    bool succeeded = !fault.kind && !journal->closing;
    if (succeeded) {
        pthread_mutex_unlock(&journal->lock);
        sql_begin(journal->store);
        journal->step(journal->store, journal->step_argument);
        succeeded = sql_commit(journal->store, &fault);
        /* Left to build up, chunks would be moved out of the WAL 4 MB at a time, behind some
         * input's commit. If this fails, they only stay there. */
        if (succeeded)
            sql_checkpoint(journal->store, false);
        sql_ok(journal->store, &(Fault){0});
        pthread_mutex_lock(&journal->lock);
    }
    journal->step_fault = fault;
    journal->step_succeeded = succeeded;
    journal->step = NULL;
    pthread_cond_broadcast(&journal->progress);
}

static void run_chore(Journal *journal, bool closing)
{
    Chore chore = journal->chore;
    if (!chore.run || journal->status.fault.kind)
        return;
    pthread_mutex_unlock(&journal->lock);
    chore.run(chore.context, journal->store, journal->committed, closing);
    pthread_mutex_lock(&journal->lock);
}

static double commit_turn(void *argument)
{
    Journal *journal = argument;
    pthread_mutex_lock(&journal->lock);
    /* Look for a step before committing, so that every record submitted before the step is written
     * before it. */
    bool has_step = journal->step;
    if (has_group(journal)) {
        commit_group(journal);
        run_chore(journal, false);
    }
    if (has_step)
        run_step(journal);
    bool has_more = journal->step || has_group(journal), ends = !has_more && journal->closing;
    if (ends && journal->status.confirmed)
        run_chore(journal, true);
    pthread_mutex_unlock(&journal->lock);
    if (ends)
        return NO_MORE_TURNS;
    return has_more ? 0 : INFINITY;
}

/* Other threads */

/* `fault`, if set, is under the lock, and takes the step's. */
static bool await_step(Journal *journal, WriteStep *step, void *argument, Fault *fault)
{
    pthread_mutex_lock(&journal->stepping);
    pthread_mutex_lock(&journal->lock);
    bool succeeded = !journal->closing;
    if (succeeded) {
        journal->step = step;
        journal->step_argument = argument;
        activity_wake(journal->committer);
        while (journal->step)
            pthread_cond_wait(&journal->progress, &journal->lock);
        succeeded = journal->step_succeeded;
        if (fault)
            *fault = journal->step_fault;
    }
    pthread_mutex_unlock(&journal->lock);
    pthread_mutex_unlock(&journal->stepping);
    return succeeded;
}

bool journal_run_step(Journal *journal, WriteStep *step, void *argument)
{
    return await_step(journal, step, argument, NULL);
}

/* A snapshot's thread */

static bool hand_over(void *context, WriteStep *step, void *argument)
{
    Journal *journal = context;
    return await_step(journal, step, argument, &journal->status.snapshot_fault);
}

static void *take_snapshot(void *argument)
{
    Journal *journal = argument;
    double began = seconds_now();
    lower_priority();
    ChunkWriter *writer = snapshot_begin((StepExecutor){hand_over, journal});
    char buffer[64 << 10];
    ssize_t size;
    while ((size = forked_read(&journal->forked, buffer, sizeof buffer)) > 0 &&
           snapshot_feed(writer, buffer, (size_t)size)) {
    }
    bool whole = forked_finish(&journal->forked);
    int64_t stored = 0;
    if (whole)
        stored = snapshot_end(writer, (SnapshotInfo){.at = journal->last_snapshot.at,
                                                     .rules = journal->snapshot_rules});
    else
        snapshot_abandon(writer);

    pthread_mutex_lock(&journal->lock);
    if (!whole && !journal->status.snapshot_fault.kind)
        fault_set(&journal->status.snapshot_fault, FAULT_IO, "the process that wrote it died");
    journal->status.snapshots += stored > 0;
    journal->status.snapshot_size = stored ? stored : journal->status.snapshot_size;
    journal->status.snapshot_seconds += stored ? seconds_now() - began : 0;
    journal->status.snapshotting = false;
    announce(journal);
    pthread_mutex_unlock(&journal->lock);
    return NULL;
}

/* The world's thread */

static bool has_mark_hashes(Store *store)
{
    Writer text = {0};
    bool found = store_read_mark_hashes(store, &(Record){0}, &text);
    writer_free(&text);
    return sql_ok(store, &(Fault){0}) && found;
}

Journal *journal_open(Store *store, Scheduler *scheduler, void (*wake)(void *context),
                      void *context, Fault *fault)
{
    StoreInfo info;
    Snapshots snapshots = {0};
    ReplicaState replica_state;
    bool read = store_info(store, &info, fault) && store_snapshots(store, &snapshots, fault) &&
                store_replica_state(store, &replica_state, fault);
    Moment last =
        snapshots.count && !store->damage_seen ? snapshots.at[snapshots.count - 1].at : (Moment){0};
    bool stopped_cleanly = read && snapshots.count && !store->damage_seen &&
                           moment_equal(last, info.mark) && has_mark_hashes(store);
    int64_t snapshot_size = snapshots.count ? snapshots.at[snapshots.count - 1].size : 0;
    vec_free(&snapshots);
    if (!read)
        return NULL;

    Journal *journal = mem_new(sizeof *journal);
    *journal =
        (Journal){.store = store,
                  .wake = wake,
                  .context = context,
                  .own_scheduler = scheduler ? NULL : scheduler_new(1),
                  .was_stopped_cleanly = stopped_cleanly,
                  .last_snapshot = {last},
                  .stepping = PTHREAD_MUTEX_INITIALIZER,
                  .lock = PTHREAD_MUTEX_INITIALIZER,
                  .progress = PTHREAD_COND_INITIALIZER,
                  .mark = {.kind = RECORD_CLOCK, .at = info.mark, .speed = info.speed},
                  .status = {.replica_state = replica_state, .snapshot_size = snapshot_size}};
    journal->committer =
        activity_new(scheduler ? scheduler : journal->own_scheduler, commit_turn, journal);
    return journal;
}

bool journal_is_unchanged(const Journal *journal)
{
    return journal->was_stopped_cleanly && !journal->submitted;
}

static void join_snapshotter(Journal *journal)
{
    if (journal->must_join)
        pthread_join(journal->snapshotter, NULL);
    journal->must_join = false;
}

void journal_set_chore(Journal *journal, Chore chore)
{
    pthread_mutex_lock(&journal->lock);
    journal->chore = chore;
    pthread_mutex_unlock(&journal->lock);
}

bool journal_close(Journal *journal, Fault *fault)
{
    if (journal->chore.leave)
        journal->chore.leave(journal->chore.context);
    pthread_mutex_lock(&journal->lock);
    journal->closing = true;
    pthread_mutex_unlock(&journal->lock);
    activity_wake(journal->committer);
    join_snapshotter(journal);
    activity_join(journal->committer);
    activity_free(journal->committer);
    scheduler_free(journal->own_scheduler);

    bool clean = !journal->status.fault.kind;
    if (!clean)
        *fault = journal->status.fault;
    Entries *lists[] = {&journal->staged, &journal->queued, &journal->committing};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        clear_entries(lists[i]);
        vec_free(lists[i]);
    }
    store_close(journal->reader);
    writer_free(&journal->answer_body);
    pthread_mutex_destroy(&journal->lock);
    pthread_mutex_destroy(&journal->stepping);
    pthread_cond_destroy(&journal->progress);
    free(journal);
    return clean;
}

static char *copy_of(const char *text)
{
    return text ? mem_text(text) : NULL;
}

static void stage(void *context, const Record *record)
{
    Journal *journal = context;
    Entry entry = {*record, journal->submitted + 1};
    json_incref(record->json);
    entry.record.text = record_copy_text(record);
    entry.record.args = copy_of(record->args);
    entry.record.answer.key = copy_of(record->answer.key);
    entry.record.answer.body = copy_of(record->answer.body);
    vec_push(&journal->staged, entry);
}

Recorder journal_recorder(Journal *journal)
{
    return (Recorder){stage, journal};
}

void journal_answer(Journal *journal, const Answer *answer)
{
    stage(journal, &(Record){.kind = RECORD_ANSWER, .answer = *answer});
}

void journal_lead(Journal *journal, Publisher publisher)
{
    journal->next_role = (ClusterRole){.publisher = publisher};
    journal->role_changed = true;
}

void journal_follow(Journal *journal, ReplicaState replica_state)
{
    journal->next_role = (ClusterRole){.followed = replica_state};
    journal->role_changed = true;
}

Ticket journal_submit(Journal *journal, Sim *world, double speed)
{
    Moment now = moment_of(world);
    if (journal->submitted && !journal->staged.count && moment_equal(now, journal->mark.at) &&
        speed == journal->mark.speed && !journal->role_changed)
        return journal->submitted;

    pthread_mutex_lock(&journal->lock);
    EACH (const Entry, entry, journal->staged)
        vec_push(&journal->queued, *entry);
    journal->staged.count = 0;
    journal->role = journal->next_role;
    journal->role_changed = false;
    journal->mark.at = now;
    journal->mark.speed = speed;
    journal->status.submitted = ++journal->submitted;
    pthread_mutex_unlock(&journal->lock);
    activity_wake(journal->committer);
    return journal->submitted;
}

JournalStatus journal_status(Journal *journal)
{
    pthread_mutex_lock(&journal->lock);
    JournalStatus status = journal->status;
    pthread_mutex_unlock(&journal->lock);
    return status;
}

bool journal_wait(Journal *journal, Ticket ticket, Fault *fault)
{
    pthread_mutex_lock(&journal->lock);
    while (journal->status.confirmed < ticket && !journal->status.fault.kind)
        pthread_cond_wait(&journal->progress, &journal->lock);
    bool confirmed = journal->status.confirmed >= ticket;
    if (!confirmed)
        *fault = journal->status.fault;
    pthread_mutex_unlock(&journal->lock);
    return confirmed;
}

static bool find_answer_in(Journal *journal, const Entries *entries, const char *key,
                           AnswerLookup *lookup)
{
    for (uint32_t i = entries->count; i-- > 0;) {
        Answer answer = entries->at[i].record.answer;
        if (!answer.key || strcmp(answer.key, key) != 0)
            continue;
        put_format(&journal->answer_body, "%s", answer.body ? answer.body : "");
        answer.key = key;
        answer.body = writer_text(&journal->answer_body);
        *lookup = (AnswerLookup){true, answer, entries->at[i].ticket};
        return true;
    }
    return false;
}

bool journal_find_answer(Journal *journal, const char *key, AnswerLookup *lookup, Fault *fault)
{
    *lookup = (AnswerLookup){0};
    writer_clear(&journal->answer_body);
    pthread_mutex_lock(&journal->lock);
    bool pending = find_answer_in(journal, &journal->staged, key, lookup) ||
                   find_answer_in(journal, &journal->queued, key, lookup) ||
                   find_answer_in(journal, &journal->committing, key, lookup);
    pthread_mutex_unlock(&journal->lock);
    if (pending)
        return true;

    /* An entry leaves those lists only after it is stored, so the file has any that they lack. */
    if (!journal->reader)
        journal->reader = store_open(store_path(journal->store), STORE_READER, fault);
    if (!journal->reader)
        return false;
    lookup->found = store_read_answer(journal->reader, key, &lookup->answer, &journal->answer_body);
    return sql_ok(journal->reader, fault);
}

static bool can_snapshot(Journal *journal)
{
    pthread_mutex_lock(&journal->lock);
    bool can = !journal->status.snapshotting && !journal->status.fault.kind;
    pthread_mutex_unlock(&journal->lock);
    return can;
}

bool journal_snapshot_due(Journal *journal, Sim *world, bool flat_out)
{
    SnapshotMark last = journal->last_snapshot;
    pthread_mutex_lock(&journal->lock);
    last.size = journal->status.snapshot_size;
    pthread_mutex_unlock(&journal->lock);
    return snapshot_due(last, world, flat_out) && can_snapshot(journal);
}

bool journal_snapshot(Journal *journal, Sim *world, bool in_place)
{
    if (!can_snapshot(journal))
        return false;
    join_snapshotter(journal);
    journal_submit(journal, world, journal->mark.speed);
    /* Set even if the snapshot fails, so that the next attempt waits for as much work again. */
    journal->last_snapshot = snapshot_mark(world);
    journal->snapshot_rules = world->engine->rules;

    Fault fault = {0};
    bool started = in_place
                       ? forked_start_in_place(&journal->forked, KITH_SAVED_GAME, world, &fault)
                       : forked_start(&journal->forked, KITH_SAVED_GAME, world, &fault);
    pthread_mutex_lock(&journal->lock);
    if (started && pthread_create(&journal->snapshotter, NULL, take_snapshot, journal) != 0) {
        forked_finish(&journal->forked);
        started = fault_set(&fault, FAULT_IO, "cannot start a thread");
    }
    journal->status.snapshot_fault = fault;
    journal->status.snapshotting = journal->must_join = started;
    pthread_mutex_unlock(&journal->lock);
    return started;
}
