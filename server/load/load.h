/* kith-load: loads a scratch world, and then verifies what its clients were told.
 *
 * Pollers and writers work in lanes. A lane's request n is due at n / rate seconds, goes to the
 * first client that is free, and is timed from when it was due. So a server that stalls is charged
 * for every request that it kept waiting, not only for those that were out at the time. */
#pragma once
#include "core/base/number.h"
#include "server/load/timings.h"
#include "server/load/wire.h"
#include <stdio.h>

/* The `kind` of the notes that writers log. Their data is {"due": microseconds, "n": number}. */
#define NOTE_KIND "kith-load"

enum { WORLDS_LIMIT = 1000000 };

typedef struct {
    char *method, *args;
} ScriptedInput;

typedef struct {
    double pollers, followers, writers, hostile;
    double worlds, at_once;
    const char *reuse;      /* What the names of kept worlds begin with, or NULL. */
    double rate, poll_rate; /* 0 is as fast as they are answered. */
    double seconds, speed;
    double advance;  /* Game minutes to run on before the load. */
    double most_p99; /* In milliseconds; 0 for no limit. */
    bool json, replay, keep;
    VEC(const char *) views;
    VEC(ScriptedInput) inputs;
    FILE *samples;
} LoadPlan;

typedef struct LoadTest LoadTest;
typedef struct Sender Sender;
typedef struct LoadFollower LoadFollower;

/* What one follower has read of a world's events. */
typedef struct {
    LoadTest *load;
    const char *kind; /* Of follower, for messages. */
    int64_t cursor;
    uint64_t digest;
    bool faulted;
} EventReading;

typedef struct {
    const char *name;
    LoadTest *load;
    void (*compose)(Sender *sender);
    void (*accept)(Sender *sender);
    double rate;
    Sender *senders;
    uint32_t sender_count;
    VEC(Sender *) idle;
    int64_t sent, answered, failed, unsent, unchanged;
    Timings timings;
} Lane;

/* With scripted inputs, a lane of notes runs beside them so that delays can still be measured. */
enum { LANE_POLLS, LANE_INPUTS, LANE_NOTES, LANE_COUNT };

typedef struct {
    int64_t seq;
    Fixed t;
    const char *method;
    int64_t note; /* Its `n`, or -1 for a scripted input. */
} Acknowledgement;

typedef VEC(Acknowledgement) Acknowledgements;

typedef enum { VERDICT_FOLLOWERS, VERDICT_INPUTS, VERDICT_REPLAY, VERDICT_COUNT } Subject;

typedef struct {
    bool checked;
    int64_t faults;
    char first[512];
} Verdict;

struct LoadTest {
    LoadPlan plan;
    Wire wire;
    char name[32];
    const char *poll_token; /* If set, pollers send it in place of the admin's. */
    int64_t people;
    double began, elapsed;
    Fixed first_time, last_time;
    int64_t first_cursor, last_cursor;

    Lane lanes[LANE_COUNT];
    Acknowledgements acknowledged;
    Writer first_failure; /* Of a request that was refused or given up. */

    LoadFollower *followers;
    EventReading *visited; /* With --worlds, in their place: of the world that is being verified. */
    int64_t events;
    Timings delays;

    Verdict verdicts[VERDICT_COUNT];
};

/* Starts a call's path at the scratch world, and returns it for the rest. */
Writer *load_path(const LoadTest *load, HttpCall *call);
void load_fault(LoadTest *load, Subject subject, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* lanes.c */
void lanes_open(LoadTest *load);
/* Sends what is due, and returns when more will be. */
double lanes_send(LoadTest *load);
bool lanes_idle(const LoadTest *load);
/* Gives up on whatever is unsent or unanswered, and charges it with its wait so far. */
void lanes_close(LoadTest *load);

/* followers.c */
void followers_open(LoadTest *load);
/* Whether each has reached `last_cursor`, or given up. */
bool followers_finished(const LoadTest *load);
void followers_stop(LoadTest *load);
/* Takes a page of events. */
void reading_take_page(EventReading *reading, Writer *answer);
/* What an event adds to the digest of a run of events. */
uint64_t event_digest(const char *json, size_t size);
void followers_compare(LoadTest *load, uint64_t digest);
void followers_close(LoadTest *load);

/* verify.c */
void verify_log(LoadTest *load, FILE *log, const char *live_hash);

/* report.c */
void report_progress(const LoadTest *load, const char *doing);
/* Failed attempts, of any status. */
int64_t load_error_count(const LoadTest *load);
/* Returns the exit status. */
int report(LoadTest *load);

/* run.c */
void load_catch_signals(void);
bool load_is_interrupted(void);
/* Whether it has been told to end the load early, and verify. */
bool load_has_had_enough(void);
/* Runs the open lanes for the plan's seconds from `began`. */
void load_apply(LoadTest *load);
/* Gives it a scratch name that no other world can have. */
void load_draw_name(LoadTest *load);
void load_close(LoadTest *load);
/* Takes the text of the world, and returns the exit status. */
int load_run(LoadTest *load, Writer *world);

/* visits.c. The same for `--worlds`. */
int visits_run(LoadTest *load, const Writer *world);

/* fairness.c. The same for `--hostile`. */
int fairness_run(const LoadTest *model, const Writer *world);
