/* A world's history is a sequence of records. The same ones go into the journal, a stored world
 * and a log file, and come out of them into the replayer. */
#pragma once
#include "core/history/sim.h"

/* Our lines and snapshots wrap users' values in a few more levels. */
enum { RECORD_DEPTH_LIMIT = JSON_DEPTH_LIMIT + 8 };

/* A point in a history. Time alone is not one, since many inputs can share an instant. */
typedef struct {
    Fixed t;
    int64_t inputs, events; /* So far. */
} Moment;

Moment moment_of(const Sim *world);
bool moment_equal(Moment a, Moment b);
bool moment_before(Moment a, Moment b);

/* What a request with an idempotency key was first told. A later one for the key replaces it. */
typedef struct {
    const char *key;
    uint64_t request; /* A digest, to tell a retry from a key used for something else. */
    int status;       /* 0 for an advance that has begun and has no answer yet. */
    Fixed until;      /* Where that advance is going. */
    const char *body;
} Answer;

typedef enum {
    RECORD_BEGIN,    /* rules, text: the resolved definition. */
    RECORD_EPOCH,    /* rules, text: a snapshot, from which the history goes on. */
    RECORD_INPUT,    /* text: the method, args. Its seq is at.inputs. */
    RECORD_CHECK,    /* hash, text: {hash, parts}, and `end` on a log's last. */
    RECORD_CLOCK,    /* speed. The world has got as far as `at`. */
    RECORD_ANSWER,   /* answer */
    RECORD_SOURCE,   /* source. The world now follows this version of its file. */
    RECORD_TOKEN,    /* text: its id, json: its row, or NULL once revoked. Not in logs. */
    RECORD_LANDMARK, /* text: the event, whose seq is at.events. These two are not in logs. */
    RECORD_CENSUS,   /* text: the figures. */
} RecordKind;

/* It borrows what it points to. */
typedef struct {
    RecordKind kind;
    Moment at; /* Only a clock mark is sure to know `events`. */
    int rules;
    const char *text;
    size_t size;      /* If not 0, that of `text`, which then need not end in a NUL. */
    const char *args; /* JSON text. */
    json_t *json;     /* Only a token's. */
    uint64_t hash;
    bool end;
    double speed;
    Answer answer;
    uint64_t source;
    int64_t line; /* Of the log that it was read from, or 0. */
} Record;

/* With a NUL after it, for the caller to free. NULL if it has no text. */
char *record_copy_text(const Record *record);

/* A check of the world as it is now. It borrows the world's answer. */
Record record_check(Sim *world);

/* Of two checks' texts: lists the modules whose hashes the first gives, and the second does not
 * match, with commas between. */
void put_modules_differing(Writer *out, const char *expected, const char *found);

/* Takes a running world's records. All zeros drops them, and saves the hashing. */
typedef struct {
    void (*take)(void *context, const Record *record);
    void *context;
} Recorder;

/* These are for a world that was opened as `logged`. */

/* Records how a world that has just been opened began: from its resolved definition, or from a
 * saved game, which makes an epoch. */
void record_beginning(Recorder recorder, Sim *world);
/* Records a beginning from the world as it is now. */
void record_saved_game(Recorder recorder, Sim *world);
/* sim_advance, with a check at each midnight. Given a budget, it may also stop at a midnight. */
bool recorded_advance(Recorder recorder, Sim *world, Fixed until, int64_t budget);
/* sim_input, recorded unless it is refused. */
KithCode recorded_input(Recorder recorder, Sim *world, const char *player, const char *method,
                        const char *args);

typedef enum { READ_RECORD, READ_END, READ_FAILED } ReadResult;

/* A replay must start at or before both. */
typedef struct {
    Fixed t;
    int64_t events;
} SeekTarget;

/* To see the world at `t`. For the events from `t` on, ask for t - 1. */
static inline SeekTarget target_at_time(Fixed t)
{
    return (SeekTarget){t, INT64_MAX};
}

/* To see the events above `seq`. */
static inline SeekTarget target_after_event(int64_t seq)
{
    return (SeekTarget){NEVER, seq};
}

/* A source of records. An implementation starts with this struct. */
typedef struct WorldHistory {
    /* The record is valid until the next call. A live history may have more after READ_END. */
    ReadResult (*next)(struct WorldHistory *history, Record *record, Fault *fault);
    /* Moves to the best start for `target`. `*world` is where the reader stands, or NULL. If that
     * is no worse than any other start, nothing changes. Otherwise it is replaced, but not closed,
     * by a world opened with `options`, or by NULL if the next record will begin one. This is NULL
     * for a history that is only read straight through. */
    bool (*seek)(struct WorldHistory *history, SeekTarget target, SimOptions options, Sim **world,
                 Fault *fault);
    void (*close)(struct WorldHistory *history);
} WorldHistory;

/* A time, for messages: "1500.5". */
typedef struct {
    char text[24];
} TimeText;
TimeText time_text(Fixed t);
