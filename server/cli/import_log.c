/* kith import log */
#include "server/cli/commands.h"
#include "server/cli/progress.h"
#include "server/cli/stored.h"
#include "server/cli/streams.h"
#include "storage/transfer/transfer.h"
#include <stdlib.h>

static void show(void *progress, Sim *world)
{
    progress_show(progress, world->status.now);
}

static int import(const char *path, const Lines *log, Fixed until)
{
    Progress progress =
        progress_start("importing", NEVER, until == NEVER ? lines_last_time(log) : until);
    Fault fault;
    bool imported = store_import(path, log->history, until, show, &progress, &fault);
    progress_clear(&progress);
    if (imported) {
        printf("Imported %s. It is paused.\n", path);
        return STATUS_OK;
    }
    bool of_the_log = fault.line || fault.kind == FAULT_DAMAGED || fault.kind == FAULT_GONE ||
                      fault.kind == FAULT_TOO_NEW;
    return complain_of_fault(of_the_log ? log->path : path, &fault);
}

static int import_main(const Arguments *arguments)
{
    double until = -1;
    if (!option_number(arguments, "until", 0, real(FX_MAX), &until))
        return STATUS_USAGE;
    char *path = stored_path(arguments, arguments->operands[1]);
    Lines log;
    int status = STATUS_USAGE;
    if (path && lines_open(&log, arguments->operands[0], log_history)) {
        status = import(path, &log, until < 0 ? NEVER : fixed(until));
        log.history->close(log.history);
        lines_close(&log);
    }
    free(path);
    return status;
}

static const CliOption options[] = {
    DATA_OPTION,
    {"until", "T", NULL, "Take the log only up to this game minute, with its inputs."},
    {0},
};

const Command import_log_command = {
    .name = "import log",
    .operands = "LOG NAME",
    .least = 2,
    .most = 2,
    .summary = "Make a stored world from a log",
    .doc = "Replays and verifies a log, and stores it as a paused world with a new uid. A log that "
           "fails, or a name that is taken, changes nothing. A server finds the world when it next "
           "starts. LOG may be \"-\".",
    .example = "kith import log week.jsonl spring",
    .options = options,
    .environment = true,
    .run = import_main,
};
