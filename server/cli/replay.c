/* kith replay */
#include "server/cli/commands.h"
#include "server/cli/progress.h"
#include "server/cli/results.h"
#include "server/cli/setup.h"
#include "storage/replay/replayer.h"

static ReplayResult replay_all(Replayer *replayer, const Lines *log, Fixed until, Fault *fault)
{
    Progress progress =
        progress_start("replaying", NEVER, until == NEVER ? lines_last_time(log) : until);
    ReplayResult result;
    while ((result = replayer_run(replayer, until, SLICE, fault)) == REPLAY_PAUSED)
        if (replayer_world(replayer))
            progress_show(&progress, replayer_world(replayer)->status.now);
    progress_clear(&progress);
    return result;
}

static int replay(Replayer *replayer, const Lines *log, Fixed until, Results *results)
{
    Fault fault = {0};
    bool failed = replay_all(replayer, log, until, &fault) == REPLAY_FAILED;
    Sim *world = replayer_world(replayer);
    if (!failed && until != NEVER && world->status.now != until)
        return complain(STATUS_USAGE, "%s %s at t = %s, so --until %s is not in it", log->path,
                        world->status.now < until ? "ends" : "begins",
                        time_text(world->status.now).text, time_text(until).text);

    /* A log that is cut short is good as far as it goes. The state at a bad check is there to be
     * compared with the original's. */
    bool good = !failed || fault.kind == FAULT_CUT_SHORT;
    results->json &= good;
    if (world && (good || fault.kind == FAULT_DIVERGED))
        results_write(results, world);
    if (world && good && results_leave_room(results)) {
        printf("Verified ");
        print_count(replayer_checks(replayer), "check, up to ", "checks, up to ");
        print_standing(world);
    }
    Fault skipped = {0};
    if (world && replayer_rules_skipped(replayer) >= 0 &&
        !fault_for_rules(&skipped, replayer_rules_skipped(replayer)))
        complain(STATUS_OK, "%s: its beginning is not verified: %s", log->path, skipped.detail);
    return failed ? complain_of_fault(log->path, &fault) : STATUS_OK;
}

static int replay_main(const Arguments *arguments)
{
    double until = -1;
    Lines log;
    if (!option_number(arguments, "until", 0, real(FX_MAX), &until) ||
        !lines_open(&log, arguments->operands[0], log_history))
        return STATUS_USAGE;
    Results results;
    bool opened = results_open(&results, arguments);
    Replayer *replayer = replayer_open(log.history, results_options(&results));
    replayer_observe(replayer,
                     (ReplayObserver){.leaving = results_add_counts, .context = &results});
    int status =
        opened ? replay(replayer, &log, until < 0 ? NEVER : fixed(until), &results) : STATUS_USAGE;
    replayer_close(replayer);
    lines_close(&log);
    return results_close(&results, status);
}

static const CliOption options[] = {
    {"until", "T", NULL, "Stop at this game minute, after its inputs."},
    RESULT_OPTIONS,
    {0},
};

const Command replay_command = {
    .name = "replay",
    .operands = "LOG",
    .least = 1,
    .most = 1,
    .summary = "Replay a log and verify every hash",
    .doc = "Replays a log and verifies every hash in it. On a mismatch it names the last good "
           "check, the first bad one and the modules that differ. That, or a log that is cut "
           "short, gives status 1. Any file may be \"-\".",
    .example = "kith replay week.jsonl --until 2880 --state day2.json",
    .options = options,
    .run = replay_main,
};
