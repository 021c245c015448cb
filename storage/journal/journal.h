/* The journal makes a running world durable without making it wait. The world's thread appends
 * records and submits them for a ticket. Its committer commits whatever has been
 * submitted meanwhile as one group, and confirms the tickets in order. Nothing may be shown to a
 * client until the ticket behind it is confirmed.
 *
 *     recorded_input(journal_recorder(journal), world, player, method, args);
 *     journal_answer(journal, &answer);
 *     Ticket ticket = journal_submit(journal, world, speed);
 *     ... when woken: if (journal_status(journal).confirmed >= ticket) reply
 *
 * After a failed commit it confirms nothing more: see store.h for the way back. Only
 * journal_status and journal_run_step may be called from other threads than the world's. */
#pragma once
#include "storage/base/scheduler.h"
#include "storage/database/replica.h"

typedef struct Journal Journal;
/* From 1 in each journal. */
typedef int64_t Ticket;

/* The committer runs on `scheduler`, or on one of its own if that is NULL. `wake`, if set, is
 * called on another thread whenever the status has changed. */
Journal *journal_open(Store *store, Scheduler *scheduler, void (*wake)(void *context),
                      void *context, Fault *fault);
/* Whether the file had a last snapshot of its world already, and nothing has been submitted. */
bool journal_is_unchanged(const Journal *journal);
/* Commits what was submitted, abandons a snapshot under way, and gives the store back. False if
 * any commit failed. */
bool journal_close(Journal *journal, Fault *fault);

/* Upkeep of what can be derived from the history, which no ticket waits for. */
typedef struct {
    /* On the journal's thread, outside a transaction: after each commit, and at the close. */
    void (*run)(void *context, Store *store, Moment committed, bool closing);
    /* On the world's thread, before the journal begins to close. */
    void (*leave)(void *context);
    void *context;
} Chore;

void journal_set_chore(Journal *journal, Chore chore);
/* Has the journal's thread run the step in a transaction of its own, and waits for that. */
bool journal_run_step(Journal *journal, void (*step)(Store *store, void *argument), void *argument);

/* For recorded_advance and recorded_input. */
Recorder journal_recorder(Journal *journal);
/* Remembers an answer for a day of real time. */
void journal_answer(Journal *journal, const Answer *answer);
/* Submits what was appended since the last call, with a clock mark: all of it is committed or
 * none. It never waits. */
Ticket journal_submit(Journal *journal, Sim *world, double speed);

/* In a cluster. Call them with every ticket confirmed; they hold from the next submission. */

/* Each group is published before it is confirmed. */
void journal_lead(Journal *journal, Publisher publisher);
/* Marks the appended records as having come from the stream, up to this position. */
void journal_follow(Journal *journal, ReplicaState replica_state);

typedef struct {
    Ticket submitted, confirmed;
    ReplicaState replica_state; /* Of what is confirmed. */
    Fault fault; /* FAULT_DISK_FULL, FAULT_IO or FAULT_BROKER, once a commit has failed. */
    int64_t commits, snapshots;
    double commit_seconds, snapshot_seconds; /* In all. */
    int64_t snapshot_size;                   /* See SnapshotMark. */
    bool snapshotting;
    Fault snapshot_fault; /* Why the latest snapshot failed, which loses nothing. */
} JournalStatus;

JournalStatus journal_status(Journal *journal);
/* Waits until the ticket is confirmed, or never will be. */
bool journal_wait(Journal *journal, Ticket ticket, Fault *fault);

typedef struct {
    bool found;
    Answer answer; /* Valid until the next lookup. */
    Ticket ticket; /* The ticket that confirms the answer, or 0 if it is stored. */
} AnswerLookup;

/* Finds the answer to an idempotency key, whether or not it is confirmed yet. */
bool journal_find_answer(Journal *journal, const char *key, AnswerLookup *lookup, Fault *fault);

/* Whether enough work has built up since the last snapshot, and none is under way. Cheap. */
bool journal_snapshot_due(Journal *journal, Sim *world, bool flat_out);
/* Starts a snapshot in the background, at the cost of a fork, or else of writing the world out
 * `in_place`: see forked.h. Call it straight after journal_submit. False if one is under way or it
 * could not start. */
bool journal_snapshot(Journal *journal, Sim *world, bool in_place);
