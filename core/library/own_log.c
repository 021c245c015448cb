/* The log is its lines of inputs and checks, and a few checkpoints. A checkpoint holds the lines
 * that a log would begin with at that point, so any checkpoint followed by the later lines is
 * itself a log. The first checkpoint is where the world's log begins; the others shorten replays.
 *
 * Half of the bound is for the lines, and half for the checkpoints after the first. */
#include "core/library/own_log.h"
#include "core/base/memory.h"
#include "core/history/log.h"
#include "core/history/replayer.h"
#include "core/library/handle.h"
#include <stdlib.h>
#include <string.h>

enum {
    CHECKPOINT_LIMIT = 8,
    FIRST_SPACING = 100000, /* Events between two checkpoints. */
    REPLAY_SLICE = 200,
    REPLAY_EVENT_BYTES = 2 << 20, /* Holds what a slice makes beyond the end of a page. */
};

const Engine library_engines[] = {
    {KITH_RULES, kith_open, kith_close, kith_answer, kith_status, advance_unlogged, input_unlogged,
     kith_look, kith_view, kith_hash, kith_save, kith_report, kith_events, kith_reader,
     kith_gather},
    {0},
};

typedef struct {
    Moment at; /* A replay from here gives the events above `at.events`. */
    Writer beginning;
    size_t offset; /* Of the first later line. */
} Checkpoint;

/* A replay of the log. It is kept until midnight, so that the next page of events can go on from
 * where the last one stopped. */
typedef struct {
    WorldHistory history;
    OwnLog *log;
    WorldHistory *lines;
    JsonText beginning; /* What is left to read of it. */
    size_t offset;
    Replayer *replayer;
    EventTap tap;
} Replay;

struct OwnLog {
    Sim world;
    size_t bound;
    Writer lines;
    VEC(Checkpoint) checkpoints; /* Oldest first, and never empty. */
    int64_t spacing;
    Replay replay;
};

static void end_replay(OwnLog *log)
{
    replayer_close(log->replay.replayer);
    log->replay = (Replay){0};
}

void own_log_free(OwnLog *log)
{
    if (!log)
        return;
    end_replay(log);
    EACH (Checkpoint, checkpoint, log->checkpoints)
        writer_free(&checkpoint->beginning);
    vec_free(&log->checkpoints);
    writer_free(&log->lines);
    free(log);
}

/* Checkpoints */

static void write_record(void *out, const Record *record)
{
    put_record(out, record);
}

static void add_checkpoint(OwnLog *log, Sim *world)
{
    Checkpoint checkpoint = {moment_of(world), .offset = log->lines.size};
    record_saved_game((Recorder){write_record, &checkpoint.beginning}, world);
    vec_push(&log->checkpoints, checkpoint);
}

static void remove_checkpoint(OwnLog *log, uint32_t index)
{
    writer_free(&log->checkpoints.at[index].beginning);
    vec_remove(&log->checkpoints, index);
}

static bool checkpoints_fit(const OwnLog *log)
{
    size_t size = 0;
    for (uint32_t i = 1; i < log->checkpoints.count; i++)
        size += log->checkpoints.at[i].beginning.size;
    return log->checkpoints.count <= CHECKPOINT_LIMIT && size <= log->bound / 2;
}

/* Dropping every other checkpoint, and doubling the spacing, keeps them evenly spread. */
static void pass_midnight(OwnLog *log, Sim *world)
{
    end_replay(log);
    const Checkpoint *last = &log->checkpoints.at[log->checkpoints.count - 1];
    if (world->status.events - last->at.events < log->spacing)
        return;
    add_checkpoint(log, world);
    while (!checkpoints_fit(log)) {
        for (uint32_t i = 1; i < log->checkpoints.count; i++)
            remove_checkpoint(log, i);
        log->spacing *= 2;
    }
}

/* While there are too many lines, makes the log begin at its next checkpoint, or else now. */
static void keep_within_bound(OwnLog *log)
{
    while (log->lines.size > log->bound / 2) {
        end_replay(log);
        if (log->checkpoints.count == 1)
            add_checkpoint(log, &log->world);
        remove_checkpoint(log, 0);
        size_t dropped = log->checkpoints.at[0].offset;
        log->lines.size -= dropped;
        memmove(log->lines.at, log->lines.at + dropped, log->lines.size);
        EACH (Checkpoint, checkpoint, log->checkpoints)
            checkpoint->offset -= dropped;
    }
}

/* Recording */

static void keep_record(OwnLog *log, const Record *record)
{
    bool begins =
        !log->lines.size && (record->kind == RECORD_BEGIN || record->kind == RECORD_EPOCH);
    put_record(begins ? &log->checkpoints.at[0].beginning : &log->lines, record);
}

static void take_record(void *context, const Record *record)
{
    OwnLog *log = context;
    keep_record(log, record);
    if (record->kind == RECORD_CHECK)
        pass_midnight(log, &log->world);
}

KithCode own_log_advance(OwnLog *log, KithTime until, int64_t budget)
{
    bool arrived = recorded_advance((Recorder){take_record, log}, &log->world, until, budget);
    keep_within_bound(log);
    return arrived ? KITH_OK : KITH_MORE;
}

KithCode own_log_input(OwnLog *log, const char *player, const char *method, const char *args)
{
    keep_within_bound(log); /* Afterwards, it would overwrite the input's answer. */
    return recorded_input((Recorder){take_record, log}, &log->world, player, method, args);
}

void own_log_write(OwnLog *log, Writer *out)
{
    const Writer *beginning = &log->checkpoints.at[0].beginning;
    put_bytes(out, beginning->at, beginning->size);
    put_bytes(out, writer_text(&log->lines), log->lines.size);
    Record end = record_check(&log->world);
    end.end = true;
    put_record(out, &end);
}

/* Opening */

static int next_of_text(void *context, Fault *fault)
{
    (void)fault;
    JsonText *text = context;
    if (!text->size)
        return SOURCE_END;
    text->size--;
    return (unsigned char)*text->at++;
}

/* A log that is being verified, whose records are kept as they pass. */
typedef struct {
    WorldHistory history;
    WorldHistory *lines;
    OwnLog *log;
    bool has_epoch, has_world;
} Import;

static ReadResult import_next(WorldHistory *history, Record *record, Fault *fault)
{
    Import *import = (Import *)history;
    ReadResult read = import->lines->next(import->lines, record, fault);
    if (read == READ_RECORD && !record->end) {
        import->has_epoch |= record->kind == RECORD_EPOCH;
        keep_record(import->log, record);
    }
    return read;
}

static void import_close(WorldHistory *history)
{
    WorldHistory *lines = ((Import *)history)->lines;
    lines->close(lines);
}

static void import_checked(void *context, Sim *world)
{
    Import *import = context;
    if (import->has_world)
        pass_midnight(import->log, world);
    else
        import->log->checkpoints.at[0].at =
            import->has_epoch ? moment_of(world) : (Moment){.t = world->status.now};
    import->has_world = true;
}

static bool refuse_log(const Replayer *replayer, const Fault *fault, Errors *errors)
{
    if (!replayer_world(replayer) && fault->kind == FAULT_GONE)
        return refuse(errors, NULL,
                      "this log ran under rules %d, and the library has only rules %d: replay it "
                      "with the kith program, and open its saved game",
                      replayer_rules_skipped(replayer), KITH_RULES);
    if (!fault->line)
        return refuse(errors, NULL, "%s", fault->detail);
    return refuse(errors, NULL, "line %lld: %s", (long long)fault->line, fault->detail);
}

static bool import_log(OwnLog *log, JsonText text, KithOptions options, Errors *errors)
{
    if (options.seed)
        return refuse(errors, NULL, "a seed cannot change a log");
    Import import = {{.next = import_next, .close = import_close},
                     lines_history((ByteSource){next_of_text, &text}, false),
                     log};
    Replayer *replayer = replayer_new(library_engines, &import.history, (SimOptions){options});
    replayer_observe(replayer, (ReplayObserver){import_checked, .context = &import});
    Fault fault = {0};
    if (replayer_run(replayer, NEVER, 0, &fault) != REPLAY_ENDED) {
        refuse_log(replayer, &fault, errors);
        replayer_close(replayer);
        return false;
    }
    Sim *world = replayer_finish(replayer);
    log->world = *world;
    free(world);
    keep_within_bound(log);
    return true;
}

static KithCode begin_log(OwnLog *log, JsonText text, KithOptions options)
{
    Sim *world = &log->world;
    KithCode code = kith_open(text.at, text.size, &options, &world->kith);
    if (code != KITH_OK)
        return code;
    kith_status(world->kith, &world->status);
    log->checkpoints.at[0].at =
        *world->status.logged ? (Moment){.t = world->status.now} : moment_of(world);
    record_beginning((Recorder){take_record, log}, world);
    return KITH_OK;
}

KithCode own_log_open(JsonText text, const KithOptions *options, Kith **kith, OwnLog **opened,
                      Errors *errors)
{
    OwnLog *log = mem_new(sizeof *log);
    *log = (OwnLog){{library_engines}, options->log_bytes, .spacing = FIRST_SPACING};
    vec_add(&log->checkpoints);
    KithOptions plain = *options;
    plain.log_bytes = 0;
    plain.logged = true;
    KithCode code = !is_log(text)                          ? begin_log(log, text, plain)
                    : import_log(log, text, plain, errors) ? KITH_OK
                                                           : KITH_REFUSED;
    *kith = log->world.kith;
    if (code == KITH_OK)
        *opened = log;
    else
        own_log_free(log);
    return code;
}

/* Making events again */

static int replay_byte(void *context, Fault *fault)
{
    Replay *replay = context;
    if (replay->beginning.size)
        return next_of_text(&replay->beginning, fault);
    const Writer *lines = &replay->log->lines;
    return replay->offset < lines->size ? (unsigned char)lines->at[replay->offset++] : SOURCE_END;
}

/* After the last line comes a clock mark for the present. */
static ReadResult replay_next(WorldHistory *history, Record *record, Fault *fault)
{
    Replay *replay = (Replay *)history;
    ReadResult read = replay->lines->next(replay->lines, record, fault);
    if (read != READ_FAILED || fault->kind != FAULT_CUT_SHORT)
        return read;
    const Sim *world = replayer_world(replay->replayer);
    *record = (Record){RECORD_CLOCK, moment_of(&replay->log->world)};
    return world && world->status.now == record->at.t ? READ_END : READ_RECORD;
}

static void replay_close(WorldHistory *history)
{
    WorldHistory *lines = ((Replay *)history)->lines;
    lines->close(lines);
}

static void begin_replay(OwnLog *log, const Checkpoint *from)
{
    end_replay(log);
    Replay *replay = &log->replay;
    *replay = (Replay){{.next = replay_next, .close = replay_close},
                       log,
                       lines_history((ByteSource){replay_byte, replay}, false),
                       {from->beginning.at, from->beginning.size},
                       from->offset};
    SimOptions options = {{.event_bytes = REPLAY_EVENT_BYTES, .players = true}, &replay->tap};
    replay->replayer = replayer_new(library_engines, &replay->history, options);
}

/* The latest one that comes before every event that the query wants, or NULL. */
static const Checkpoint *checkpoint_for(const OwnLog *log, const KithQuery *query)
{
    for (uint32_t i = log->checkpoints.count; i-- > 0;) {
        const Checkpoint *checkpoint = &log->checkpoints.at[i];
        if (checkpoint->at.events <= query->after || checkpoint->at.t < query->since)
            return checkpoint;
    }
    return NULL;
}

KithCode own_log_events(OwnLog *log, KithQuery *query, int64_t through)
{
    const Checkpoint *from = checkpoint_for(log, query);
    if (!from)
        return KITH_GONE;
    KithQuery wanted = *query;
    wanted.lenient = true; /* A person may not have joined the replay yet. */
    wanted.ended = false;
    wanted.through = through < query->through ? through : query->through;
    if (wanted.after < from->at.events)
        wanted.after = from->at.events < wanted.through ? from->at.events : wanted.through;

    Replay *replay = &log->replay;
    Sim *world = replay->replayer ? replayer_world(replay->replayer) : NULL;
    bool goes_on = world && world->status.events >= from->at.events &&
                   world->status.events_dropped <= wanted.after;
    if (!goes_on)
        begin_replay(log, from);
    EventTap *tap = &replay->tap;
    *tap = (EventTap){wanted};
    tap->stopped = goes_on && sim_events(world, &tap->query) == KITH_MORE;
    Fault fault = {0};
    ReplayResult result = REPLAY_PAUSED;
    while (!tap->stopped && !tap->query.ended && tap->query.after < wanted.through) {
        if (result != REPLAY_PAUSED)
            break;
        result = replayer_run(replay->replayer, NEVER, REPLAY_SLICE, &fault);
    }
    query->after = tap->query.after;
    query->ended = tap->query.ended;
    if (tap->stopped)
        return KITH_MORE;
    return query->ended || query->after >= wanted.through ? KITH_OK : KITH_GONE;
}

/* Each stretch runs from one checkpoint to the next. */
KithCode own_log_archive(void *context, KithQuery *query)
{
    OwnLog *log = context;
    for (uint32_t i = log->checkpoints.count; i-- > 0;) {
        Moment start = log->checkpoints.at[i].at;
        if (start.events >= query->through)
            continue;
        KithQuery stretch = *query;
        stretch.after = start.events > query->after ? start.events : query->after;
        int64_t began = start.t < query->since ? query->after : stretch.after;
        if (start.t <= query->until && own_log_events(log, &stretch, query->through) == KITH_GONE)
            break;
        query->after = began;
        return KITH_OK;
    }
    Fixed first = log->checkpoints.at[0].at.t;
    if (first < query->since)
        return KITH_OK;
    query->since = first;
    return KITH_GONE;
}
