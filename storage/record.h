/* A world's history is a sequence of records. The same ones go into the journal, a stored world
 * and a log file, and come out of them into the replayer. */
#pragma once
#include "core/world.h"
#include "storage/fault.h"

/* A point in a history. Time alone is not one, since many inputs can share an instant. */
typedef struct {
    Fixed t;
    int64_t inputs, events; /* So far. */
} Moment;

Moment moment_of(const World *world);

/* What a request with an idempotency key was first told. A later one for the key replaces it. */
typedef struct {
    const char *key;
    uint64_t request; /* A digest, to tell a retry from a key used for something else. */
    int status;       /* 0 for an advance that has begun and has no answer yet. */
    Fixed until;      /* Where that advance is going. */
    const char *body;
} Answer;

typedef enum {
    RECORD_BEGIN,  /* rules, json: the resolved definition. */
    RECORD_EPOCH,  /* rules, text: a snapshot, from which the history goes on. */
    RECORD_INPUT,  /* text: the method, json: its arguments. Its seq is at.inputs. */
    RECORD_CHECK,  /* hashes, and `end` on a log's last. */
    RECORD_CLOCK,  /* speed. The world has got as far as `at`. */
    RECORD_ANSWER, /* answer */
} RecordKind;

/* It borrows what it points to. */
typedef struct {
    RecordKind kind;
    Moment at; /* Only a clock mark is sure to know `events`. */
    int rules;
    const char *text;
    json_t *json;
    Hashes hashes;
    bool end;
    double speed;
    Answer answer;
} Record;

/* A check of the world as it is now. */
Record record_check(const World *world);

/* Takes a running world's records. All zeros drops them, and saves the hashing. */
typedef struct {
    void (*take)(void *context, const Record *record);
    void *context;
} Recorder;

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
