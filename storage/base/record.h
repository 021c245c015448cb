/* A world's history is a sequence of records. The same ones go into the journal, a stored world
 * and a log file, and come out of them into the replayer. */
#pragma once
#include "core/kernel/world.h"
#include "storage/base/fault.h"

/* Our lines and snapshots wrap users' values in a few more levels. */
enum { RECORD_DEPTH_LIMIT = JSON_DEPTH_LIMIT + 8 };

/* A point in a history. Time alone is not one, since many inputs can share an instant. */
typedef struct {
    Fixed t;
    int64_t inputs, events; /* So far. */
} Moment;

Moment moment_of(const World *world);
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
    RECORD_INPUT,    /* text: the method, json: its arguments. Its seq is at.inputs. */
    RECORD_CHECK,    /* hashes, and `end` on a log's last. */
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
    size_t size; /* Of a definition or a snapshot, which need not end in a NUL. */
    json_t *json;
    Hashes hashes;
    bool end;
    double speed;
    Answer answer;
    uint64_t source;
    int64_t line; /* Of the log that it was read from, or 0. */
} Record;

/* A check of the world as it is now. */
Record record_check(const World *world);

/* Takes a running world's records. All zeros drops them, and saves the hashing. */
typedef struct {
    void (*take)(void *context, const Record *record);
    void *context;
} Recorder;

/* Records how a new world began: from its resolved definition or, if that is NULL, from a saved
 * game, which makes an epoch. */
void record_beginning(Recorder recorder, const json_t *definition, const World *world);
/* world_advance, with a check at each midnight. Given a budget, it may also stop at a midnight. */
bool recorded_advance(Recorder recorder, World *world, Fixed until, int64_t budget);
/* world_input, recorded unless it is refused. `args` must not change afterwards. */
bool recorded_input(Recorder recorder, World *world, const Method *input, json_t *args,
                    Writer *result, Errors *errors);

/* A time, for messages: "1500.5". */
typedef struct {
    char text[24];
} TimeText;
TimeText time_text(Fixed t);
