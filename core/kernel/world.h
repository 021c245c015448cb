/* A world, as the rest of the core sees it; programs use core/kith.h. It is its definition plus its
 * inputs, and knows no clock, file or thread. One thread at a time may use it, reads included. */
#pragma once
#include "core/base/json.h"
#include "core/kernel/world_file.h"
#include "core/kith.h"
#include "core/schema/pack.h"
#include "core/schema/read.h"

enum { WORLD_RULES = KITH_RULES, SNAPSHOT_FORMAT = 1 };

/* Valid only during the call that it is passed to. */
typedef struct {
    int64_t seq;
    Fixed t;
    const EventType *type;
    const NamedPerson *who;
    uint32_t who_count, word_count;
    const uint64_t *words; /* The data, packed. */
    const void *data;      /* A struct of type->data. Only a sink is given it. */
} Event;

/* Writes {"seq":…,"t":…,"type":…,"who":[…],"data":{…}}, without the fields that `out` withholds and
 * the people whom only those name. It needs no world. `out` must have no `drain`. */
void put_event(Writer *out, const Event *event);
/* The same, whole, as a new tree. */
json_t *event_tree(const Event *event);

/* Takes each event as it is emitted, and must not call into the world, except for
 * the functions below and `identity`. All zeros drops them. */
typedef struct {
    void (*take)(void *context, const World *world, const Event *event);
    void *context;
} Sink;

/* Within a sink: replaces `audience` with who could see the event. True if everyone could. */
bool event_audience(const World *world, const Event *event, People *audience);

/* See shared_content.h. Wherever one is given, it may be NULL. */
typedef struct SharedContent SharedContent;

/* Makes a world, and runs what is due at its start. `definition` is resolved in place: afterwards
 * it is what a log's first line holds. NULL, with every mistake found, if it is wrong. */
World *world_create(json_t *definition, Sink sink, Errors *errors);
/* The same for a file that world_file_outline has cut up. Each of `people` is parsed only while it
 * is read, and is not resolved. The errors are no guide to what is wrong. With NULL for `people`,
 * the file is whole. */
World *world_create_in_pieces(json_t *outline, const JsonText *people, const SharedContent *content,
                              Sink sink, Errors *errors);

/* What loading a definition works out, kept for loading the same tree again under other seeds. It
 * starts as all zeros. Its worlds share parts of it, so they must stay on one thread. */
typedef struct {
    Writer before_seed, after_seed; /* The stored definitions' text. */
    json_t *settings[MODULE_COUNT];
    Reader reader; /* For the defaults that it has parsed. */
} LoadMemo;
void load_memo_free(LoadMemo *memo);

/* As world_create, but runs nothing. The world may be read, and must then be advanced before any
 * input. `memo` may be NULL. */
World *world_load(json_t *definition, LoadMemo *memo, Sink sink, Errors *errors);

/* From the text that world_write_snapshot wrote, under these or any earlier rules. */
World *world_restore(const char *snapshot, size_t size, Sink sink, Errors *errors);
World *world_restore_sharing(JsonText snapshot, const SharedContent *content, Sink sink,
                             Errors *errors);
void world_set_sink(World *world, Sink sink);
void world_free(World *world);
/* Frees all but its interned text, which packed events point to, and gives that to the caller. */
Symbols world_free_but_text(World *world);

Fixed world_now(const World *world);
int64_t world_input_count(const World *world);
int64_t world_event_count(const World *world);
/* Those who are active: neither away nor gone. */
uint32_t world_population(const World *world);
/* An object of `people`, which is that count, and every module's gauges. */
void world_write_census(const World *world, Writer *out);
/* Nothing happens before this time. NEVER at the end of time. */
Fixed world_next_due(const World *world);

/* Runs everything due up to `until`, which is at most FX_MAX, and returns true. Given a `budget`
 * above 0, it may instead stop at an earlier moment, after about that many queue items, and
 * return false. Wherever it stops, the world is as one straight advance to there would leave it. */
bool world_advance(World *world, Fixed until, int64_t budget);

/* Until world_ask_freely, inputs, looks and views are those of a player bound to this person: see
 * Access. False, with an error, if the world has had nobody of this id. */
bool world_ask_as(const World *world, const char *id, Errors *errors);
void world_ask_freely(const World *world);
/* That person, or NOBODY. */
PersonId world_asker(const World *world);
/* Finds those who have left too, and leaves no name interned. NOBODY if there never was one. */
PersonId world_person(const World *world, const char *id);

/* Applies an input now, then runs what it queued for now. `args` is resolved in place: afterwards
 * it is what the log holds. A refused input returns false and changes nothing. `result` gets one
 * JSON value. */
bool world_input(World *world, const Method *input, json_t *args, Writer *result, Errors *errors);
bool world_look(const World *world, const Method *look, json_t *args, Writer *result,
                Errors *errors);

/* For a view with `span`, ask first which events it needs, and then pass them to world_view. An
 * argument of the view's path that names nothing is an ERROR_NOT_FOUND. */
bool world_view_span(const World *world, const View *view, json_t *args, EventSpan *span,
                     Errors *errors);
bool world_view(const World *world, const View *view, json_t *args, const json_t *events,
                Writer *out, Errors *errors);

typedef struct {
    uint64_t whole;
    uint64_t parts[MODULE_COUNT]; /* 0 for a module that has no state. */
} Hashes;

/* Covers the state, the current definitions, the counters and every input and event so far. */
Hashes world_hash(const World *world);

/* Neither allocates, given a writer with `drain`, so a forked process may call them. */

/* The whole state, `world.s`. */
void world_write_state(const World *world, Writer *out);
/* A saved game: {"snapshot": SNAPSHOT_FORMAT, "rules": WORLD_RULES, "hash": …, "definitions": …,
 * "state": …}. Under the same rules, one that does not restore to its hash is refused. */
void world_write_snapshot(const World *world, Writer *out);

/* Asks the module that knows; see world_population. */
