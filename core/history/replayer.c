#include "core/history/replayer.h"
#include "core/base/memory.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A definition or an epoch's snapshot, which is made into a world only when one is needed. */
typedef struct {
    Writer text;
    RecordKind kind;
    int rules;
    int64_t line;
} Start;

struct Replayer {
    const Engine *engines;
    WorldHistory *history;
    SimOptions options;
    ReplayObserver observer;
    Sim *world;

    Record next; /* Read, and not yet reached. */
    bool holding;
    bool failed;
    Start start;
    int skipped; /* See replayer_rules_skipped. */

    int64_t checks;
    Fixed last_good; /* The time of the last check that held, or NEVER. */
};

Replayer *replayer_new(const Engine *engines, WorldHistory *history, SimOptions options)
{
    Replayer *replayer = mem_new(sizeof *replayer);
    *replayer = (Replayer){engines, history, options, .skipped = -1, .last_good = NEVER};
    return replayer;
}

void replayer_observe(Replayer *replayer, ReplayObserver observer)
{
    replayer->observer = observer;
}

static void show_checked(const Replayer *replayer)
{
    if (replayer->observer.checked)
        replayer->observer.checked(replayer->observer.context, replayer->world);
}

static void replace_world(Replayer *replayer, Sim *world)
{
    sim_close(replayer->world);
    writer_free(&replayer->start.text);
    replayer->world = world;
}

Sim *replayer_finish(Replayer *replayer)
{
    Sim *world = replayer->world;
    replayer->history->close(replayer->history);
    writer_free(&replayer->start.text);
    free(replayer);
    return world;
}

void replayer_close(Replayer *replayer)
{
    if (replayer)
        sim_close(replayer_finish(replayer));
}

Sim *replayer_world(const Replayer *replayer)
{
    return replayer->world;
}

int64_t replayer_checks(const Replayer *replayer)
{
    return replayer->checks;
}

int replayer_rules_skipped(const Replayer *replayer)
{
    return replayer->skipped;
}

bool replayer_seek(Replayer *replayer, SeekTarget target, Fault *fault)
{
    WorldHistory *history = replayer->history;
    if (!history->seek)
        return fault_set(fault, FAULT_IO, "this history can only be read straight through");
    Sim *current = replayer->failed ? NULL : replayer->world, *start = current;
    replayer->failed = !history->seek(history, target, replayer->options, &start, fault);
    if (!replayer->failed && (!start || start != current)) {
        replace_world(replayer, start);
        replayer->last_good = NEVER;
        replayer->holding = false;
    }
    return !replayer->failed;
}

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

/* Beginnings and epochs */

/* The engine of an epoch's rules made its snapshot from the last state of the epoch before. */
static bool follows_on(Replayer *replayer, Sim *next, Fault *fault)
{
    Errors errors = {0};
    Sim *converted = sim_copy(replayer->world, next->engine, (SimOptions){0}, &errors);
    bool same = converted && sim_hash(converted) == sim_hash(next);
    sim_close(converted);
    errors_free(&errors);
    if (same)
        return true;
    Writer what = {0};
    put_format(&what, "the epoch at t = %s does not follow from what came before it",
               time_text(next->status.now).text);
    return diverge(replayer, &what, fault);
}

/* Opens the definition or snapshot that hold_start kept, if there is one. */
static bool open_start(Replayer *replayer, Fault *fault)
{
    Start *start = &replayer->start;
    if (!start->text.size)
        return true;
    Sim *before = replayer->world;
    if (before && replayer->observer.leaving)
        replayer->observer.leaving(replayer->observer.context, before, &replayer->options);
    Errors errors = {0};
    JsonText text = {writer_text(&start->text), start->text.size};
    Sim *world =
        sim_open(engine_among(replayer->engines, start->rules), text, replayer->options, &errors);
    if (!world)
        fault_from_errors(fault, FAULT_DAMAGED,
                          start->kind == RECORD_BEGIN ? "its world" : "its epoch's snapshot",
                          &errors);
    if (!world || (before && !follows_on(replayer, world, fault))) {
        sim_close(world);
        fault->line = start->line;
        return false;
    }
    replace_world(replayer, world);
    if (!before)
        show_checked(replayer);
    return true;
}

/* Leading epochs whose engine this program lacks are skipped. A later one is a fault, since
 * skipping it would leave a hole in the history. */
static bool hold_start(Replayer *replayer, const Record *record, Fault *fault)
{
    Start *start = &replayer->start;
    writer_clear(&start->text);
    *start = (Start){start->text, record->kind, record->rules, record->line};
    if (engine_among(replayer->engines, record->rules))
        put_bytes(&start->text, record->text, record->size);
    else if (replayer->world)
        return fault_for_rules(fault, record->rules);
    else
        replayer->skipped = record->rules;
    return true;
}

static bool refuse_gone(const Replayer *replayer, Fault *fault)
{
    if (replayer->skipped >= 0)
        return fault_for_rules(fault, replayer->skipped);
    return fault_set(fault, FAULT_GONE, "it begins later than that, from a saved game");
}

/* Inputs and checks */

static bool apply_input(Replayer *replayer, const Record *record, Fault *fault)
{
    Writer what = {0};
    long long seq = record->at.inputs, due = replayer->world->status.inputs + 1;
    if (seq != due) {
        put_format(&what, "input %lld comes where input %lld should", seq, due);
        return diverge(replayer, &what, fault);
    }
    if (sim_input(replayer->world, NULL, record->text, record->args) == KITH_OK)
        return true;
    Errors errors = {0};
    sim_errors(replayer->world, &errors);
    const Error *error = &errors.list.at[0];
    put_format(&what, "input %lld at t = %s is refused (%s%s%s)", seq, time_text(record->at.t).text,
               error->pointer, *error->pointer ? ": " : "", error->detail);
    errors_free(&errors);
    return diverge(replayer, &what, fault);
}

static bool verify_check(Replayer *replayer, const Record *record, Fault *fault)
{
    Record found = record_check(replayer->world);
    Writer modules = {0};
    put_modules_differing(&modules, record->text, found.text);
    if (found.hash == record->hash && !modules.size) {
        replayer->checks++;
        replayer->last_good = record->at.t;
        if (!record->end && record->at.t % DAY == 0)
            show_checked(replayer);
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
    Sim *world = replayer->world;
    if (world && record->at.t < world->status.now) {
        Writer what = {0};
        put_format(&what, "time goes back from t = %s", time_text(world->status.now).text);
        put_format(&what, " to %s", time_text(record->at.t).text);
        return diverge(replayer, &what, fault);
    }
    if (record->kind == RECORD_EPOCH)
        return hold_start(replayer, record, fault) && (world || open_start(replayer, fault));
    if (world && record->kind == RECORD_INPUT)
        return apply_input(replayer, record, fault);
    return !world || record->kind != RECORD_CHECK || verify_check(replayer, record, fault);
}

/* Running */

/* Whether the waiting start must be opened before going on towards `until`. `next` is NULL at the
 * history's end. */
static bool needs_start(const Replayer *replayer, const Record *next, Fixed until)
{
    if (!replayer->world) /* A saved game's definition is followed at once by its epoch. */
        return !next || next->kind != RECORD_EPOCH || next->rules != replayer->start.rules;
    return until > replayer->world->status.now ||
           (next && next->at.t <= until && next->kind != RECORD_CLOCK);
}

static ReplayResult run_out(Replayer *replayer, ReadResult read, Fixed until, Fault *fault)
{
    if (read == READ_FAILED && fault->kind != FAULT_CUT_SHORT)
        return REPLAY_FAILED;
    if (needs_start(replayer, NULL, until) && !open_start(replayer, fault))
        return REPLAY_FAILED;
    if (!replayer->world && (read == READ_END || replayer->skipped >= 0))
        refuse_gone(replayer, fault);
    if (!replayer->world || read == READ_FAILED)
        return REPLAY_FAILED;
    return replayer->world->status.now >= until ? REPLAY_REACHED : REPLAY_ENDED;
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
            replace_world(replayer, NULL);
            hold_start(replayer, next, fault);
            return REPLAY_PAUSED;
        }
        replayer->holding = true;
    }
    if (needs_start(replayer, next, until) && !open_start(replayer, fault))
        return REPLAY_FAILED;

    bool beyond = next->at.t > until;
    Fixed stop = beyond ? until : next->at.t;
    Sim *world = replayer->world;
    if (beyond && !world) {
        refuse_gone(replayer, fault);
        return REPLAY_FAILED;
    }
    if (world && world->status.now < stop && !sim_advance(world, stop, budget))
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
    const Sim *world = replayer->world;
    return world ? world->status.events + replayer->checks * world->status.people : 0;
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
