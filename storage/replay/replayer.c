#include "storage/replay/replayer.h"
#include "core/base/memory.h"
#include "storage/snapshot/trial.h"
#include <stdio.h>
#include <stdlib.h>

struct Replayer {
    History *history;
    Sink sink;
    World *world;
    void (*observe)(void *context, const World *world);
    void *observer;

    Record next; /* Read, and not yet reached. */
    bool holding;
    bool failed;
    /* Made into a world only once the record after it is known not to be an epoch. */
    Writer definition;
    int64_t definition_line;
    int rules; /* Of the records being read. Those of other rules than ours are passed over. */

    int64_t checks;
    Fixed last_good; /* The time of the last check that held, or NEVER. */
    Writer result;
};

Replayer *replayer_open(History *history, Sink sink)
{
    Replayer *replayer = mem_new(sizeof *replayer);
    *replayer =
        (Replayer){.history = history, .sink = sink, .rules = WORLD_RULES, .last_good = NEVER};
    return replayer;
}

void replayer_observe(Replayer *replayer, void (*observe)(void *context, const World *world),
                      void *context)
{
    replayer->observe = observe;
    replayer->observer = context;
}

static void show_observer(const Replayer *replayer)
{
    if (replayer->observe && replayer->world)
        replayer->observe(replayer->observer, replayer->world);
}

static void drop_definition(Replayer *replayer)
{
    writer_free(&replayer->definition);
    replayer->definition = (Writer){0};
}

static void start_over(Replayer *replayer, World *world, int rules)
{
    if (replayer->world)
        world_free(replayer->world);
    drop_definition(replayer);
    replayer->world = world;
    replayer->rules = rules;
    replayer->last_good = NEVER;
    if (world)
        world_set_sink(world, replayer->sink);
}

World *replayer_finish(Replayer *replayer)
{
    World *world = replayer->world;
    replayer->history->close(replayer->history);
    drop_definition(replayer);
    writer_free(&replayer->result);
    free(replayer);
    return world;
}

void replayer_close(Replayer *replayer)
{
    World *world = replayer ? replayer_finish(replayer) : NULL;
    if (world)
        world_free(world);
}

const World *replayer_world(const Replayer *replayer)
{
    return replayer->world;
}

int64_t replayer_checks(const Replayer *replayer)
{
    return replayer->checks;
}

bool replayer_seek(Replayer *replayer, Goal goal, Fault *fault)
{
    History *history = replayer->history;
    if (!history->seek)
        return fault_set(fault, FAULT_IO, "this history can only be read straight through");
    World *current = replayer->failed ? NULL : replayer->world, *start;
    replayer->failed = !history->seek(history, goal, current, &start, fault);
    if (!replayer->failed && (!start || start != current)) {
        start_over(replayer, start, WORLD_RULES);
        replayer->holding = false;
    }
    return !replayer->failed;
}

/* Beginnings */

static bool create_world(Replayer *replayer, Fault *fault)
{
    if (!replayer->definition.size)
        return true;
    Errors errors = {0};
    JsonText text = {writer_text(&replayer->definition), replayer->definition.size};
    json_t *definition = people_fit(json_text_shape(text, "people").items, NULL, &errors)
                             ? json_parse(text.at, text.size, RECORD_DEPTH_LIMIT, &errors)
                             : NULL;
    drop_definition(replayer);
    replayer->world = definition ? world_create(definition, replayer->sink, &errors) : NULL;
    json_decref(definition);
    show_observer(replayer);
    if (!replayer->world) {
        fault_from_errors(fault, FAULT_DAMAGED, "its world", &errors);
        fault->line = replayer->definition_line;
    }
    return replayer->world;
}

static void begin(Replayer *replayer, const Record *record)
{
    start_over(replayer, NULL, record->rules);
    replayer->definition_line = record->line;
    if (record->rules == WORLD_RULES)
        put_bytes(&replayer->definition, record->text, record->size);
}

static bool start_epoch(Replayer *replayer, const Record *record, Fault *fault)
{
    start_over(replayer, NULL, record->rules);
    if (record->rules != WORLD_RULES)
        return true;
    Errors errors = {0};
    /* One from a log file comes from outside. */
    replayer->world = (record->line ? saved_game_restore : world_restore)(
        record->text, record->size, replayer->sink, &errors);
    show_observer(replayer);
    return replayer->world ||
           fault_from_errors(fault, FAULT_DAMAGED, "its epoch's snapshot", &errors);
}

static bool refuse_gone(const Replayer *replayer, Fault *fault)
{
    if (replayer->rules == WORLD_RULES)
        return fault_set(fault, FAULT_GONE, "it begins later than that, from a saved game");
    return fault_set(fault, replayer->rules > WORLD_RULES ? FAULT_TOO_NEW : FAULT_GONE,
                     "it ran under rules %d, and this kith has rules %d, so it cannot be "
                     "regenerated",
                     replayer->rules, WORLD_RULES);
}

/* Inputs and checks */

/* Frees `what`. */
static bool diverge(const Replayer *replayer, Writer *what, Fault *fault)
{
    if (replayer->last_good == NEVER)
        put_format(what, "; there is no good check before it");
    else
        put_format(what, "; the last good check is at t = %s", time_text(replayer->last_good).text);
    fault_set(fault, FAULT_DIVERGED, "%s", writer_text(what));
    writer_free(what);
    return false;
}

static bool apply_input(Replayer *replayer, const Record *record, Fault *fault)
{
    Writer what = {0};
    long long seq = record->at.inputs, due = world_input_count(replayer->world) + 1;
    if (seq != due) {
        put_format(&what, "input %lld comes where input %lld should", seq, due);
        return diverge(replayer, &what, fault);
    }
    Errors errors = {0};
    const Method *method = input_named(record->text, &errors);
    writer_clear(&replayer->result);
    if (method && world_input(replayer->world, method, record->json, &replayer->result, &errors))
        return true;
    const Error *error = &errors.list.at[0];
    put_format(&what, "input %lld at t = %s is refused (%s%s%s)", seq, time_text(record->at.t).text,
               error->pointer, *error->pointer ? ": " : "", error->detail);
    errors_free(&errors);
    return diverge(replayer, &what, fault);
}

static bool verify_check(Replayer *replayer, const Record *record, Fault *fault)
{
    Hashes found = world_hash(replayer->world);
    Writer modules = {0};
    for (int i = 0; i < MODULE_COUNT; i++)
        if (record->hashes.parts[i] && found.parts[i] != record->hashes.parts[i])
            put_format(&modules, "%s%s", modules.size ? ", " : "", module_at(i)->name);
    if (found.whole == record->hashes.whole && !modules.size) {
        replayer->checks++;
        replayer->last_good = record->at.t;
        if (!record->end)
            show_observer(replayer);
        return true;
    }
    Writer what = {0};
    put_format(&what, "the first bad check is at t = %s, ", time_text(record->at.t).text);
    if (modules.size)
        put_format(&what, "where these modules differ: %s", writer_text(&modules));
    else
        put_format(&what, "where the whole hash differs but no module's does");
    writer_free(&modules);
    return diverge(replayer, &what, fault);
}

static bool apply(Replayer *replayer, const Record *record, Fault *fault)
{
    if (record->kind == RECORD_EPOCH)
        return start_epoch(replayer, record, fault);
    if (!replayer->world)
        return true;
    if (record->at.t < world_now(replayer->world)) {
        Writer what = {0};
        put_format(&what, "time goes back from t = %s", time_text(world_now(replayer->world)).text);
        put_format(&what, " to %s", time_text(record->at.t).text);
        return diverge(replayer, &what, fault);
    }
    if (record->kind == RECORD_INPUT)
        return apply_input(replayer, record, fault);
    return record->kind != RECORD_CHECK || verify_check(replayer, record, fault);
}

/* Running */

static ReplayResult run_out(Replayer *replayer, ReadResult read, Fixed until, Fault *fault)
{
    if (read == READ_FAILED && fault->kind != FAULT_CUT_SHORT)
        return REPLAY_FAILED;
    if (!create_world(replayer, fault))
        return REPLAY_FAILED;
    if (!replayer->world && (read == READ_END || replayer->rules != WORLD_RULES))
        refuse_gone(replayer, fault);
    if (!replayer->world || read == READ_FAILED)
        return REPLAY_FAILED;
    return world_now(replayer->world) >= until ? REPLAY_REACHED : REPLAY_ENDED;
}

/* Goes to the next record, or to `until` if that is sooner, or as far as the budget allows.
 * REPLAY_PAUSED means that there is more to do. */
static ReplayResult step(Replayer *replayer, Fixed until, int64_t budget, Fault *fault)
{
    Record *next = &replayer->next;
    if (!replayer->holding) {
        ReadResult read = replayer->history->next(replayer->history, next, fault);
        if (read != READ_RECORD)
            return run_out(replayer, read, until, fault);
        if (next->kind == RECORD_BEGIN) {
            begin(replayer, next);
            return REPLAY_PAUSED;
        }
        replayer->holding = true;
    }
    if (next->kind != RECORD_EPOCH && !create_world(replayer, fault))
        return REPLAY_FAILED;

    bool beyond = next->at.t > until;
    Fixed stop = beyond ? until : next->at.t;
    World *world = replayer->world;
    if (beyond && !world) {
        refuse_gone(replayer, fault);
        return REPLAY_FAILED;
    }
    if (world && world_now(world) < stop && !world_advance(world, stop, budget))
        return REPLAY_PAUSED;
    if (beyond)
        return REPLAY_REACHED;
    replayer->holding = false;
    if (apply(replayer, next, fault))
        return REPLAY_PAUSED;
    fault->line = next->line;
    return REPLAY_FAILED;
}

/* A rough count of the queue items and hashing behind the present world. */
static int64_t work_done(const Replayer *replayer)
{
    const World *world = replayer->world;
    return world ? world_event_count(world) + replayer->checks * world_population(world) : 0;
}

ReplayResult replayer_run(Replayer *replayer, Fixed until, int64_t budget, Fault *fault)
{
    if (replayer->failed) {
        fault_set(fault, FAULT_DIVERGED, "the replay has failed already");
        return REPLAY_FAILED;
    }
    for (int64_t left = budget;;) {
        int64_t before = work_done(replayer);
        ReplayResult result = step(replayer, until, left, fault);
        replayer->failed = result == REPLAY_FAILED;
        if (result != REPLAY_PAUSED)
            return result;
        if (budget == 0)
            continue;
        left -= 1 + llabs(work_done(replayer) - before);
        if (left <= 0 || replayer->holding)
            return REPLAY_PAUSED;
    }
}
