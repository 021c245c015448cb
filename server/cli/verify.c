/* kith verify */
#include "storage/replay/verify.h"
#include "server/cli/commands.h"
#include "server/cli/progress.h"
#include "server/cli/results.h"
#include "server/cli/stored.h"
#include <stdlib.h>

static void show(void *progress, Sim *world)
{
    progress_show(progress, world->status.now);
}

static void report_snapshot(void *progress, const SnapshotInfo *snapshot, const char *why)
{
    progress_clear(progress);
    printf("The snapshot at t = %s is bad: %s\n", time_text(snapshot->at.t).text, why);
}

static int report(const VerifyReport *verified, bool repaired)
{
    printf("Replayed from ");
    if (verified->from.t || verified->from.events)
        printf("its epoch at t = %s", time_text(verified->from.t).text);
    else
        printf("its beginning");
    printf(" to t = %s: ", time_text(verified->to.t).text);
    print_count(verified->to.inputs - verified->from.inputs, "input, ", "inputs, ");
    print_count(verified->checks, "check and ", "checks and ");
    print_count(verified->snapshots, "snapshot.\n", "snapshots.\n");
    if (!verified->bad_snapshots) {
        printf("It is sound.\n");
        return STATUS_OK;
    }
    printf("Its history is sound. ");
    print_count(verified->bad_snapshots, "snapshot ", "snapshots ");
    puts(repaired ? "rebuilt." : "to rebuild: stop the server, and give --repair.");
    return repaired ? STATUS_OK : STATUS_FAILED;
}

/* Damage is what `verify` looks for, so it gives status 1 and not the status of a usage error. */
static int fail(const char *path, const Fault *fault)
{
    int status = complain_of_fault(path, fault);
    return fault->kind == FAULT_DAMAGED ? STATUS_FAILED : status;
}

static int verify(Store *store, bool repair)
{
    StoreInfo info;
    Fault fault = {0};
    if (!store_info(store, &info, &fault))
        return fail(store_path(store), &fault);
    Progress progress = progress_start("verifying", NEVER, info.mark.t);
    VerifyReport verified;
    bool sound = store_verify(store, (VerifyOptions){show, report_snapshot, &progress, repair},
                              &verified, &fault);
    progress_clear(&progress);
    return sound ? report(&verified, repair) : fail(store_path(store), &fault);
}

static int verify_main(const Arguments *arguments)
{
    bool repair = option_flag(arguments, "repair");
    char *path = stored_path(arguments, arguments->operands[0]);
    if (!path)
        return STATUS_USAGE;
    Fault fault = {0};
    Store *store = store_open(path, repair ? STORE_OWNER : STORE_READER, &fault);
    int status = STATUS_USAGE;
    if (store)
        status = verify(store, repair);
    else if (fault.kind == FAULT_MISSING)
        complain_of_missing(option_text(arguments, "data"), arguments->operands[0]);
    else
        status = fail(path, &fault);
    store_close(store);
    free(path);
    return status;
}

static const CliOption options[] = {
    DATA_OPTION,
    {"repair", NULL, NULL, "Rebuild bad snapshots from the log. The world must not be served."},
    {0},
};

const Command verify_command = {
    .name = "verify",
    .operands = "NAME",
    .least = 1,
    .most = 1,
    .summary = "Check a stored world from its beginning",
    .doc = "Checks a stored world's file, then replays it from its beginning against every hash "
           "and every snapshot that it holds, also while it is being served. Any damage gives "
           "status 1. Without --repair it changes nothing.",
    .example = "kith verify town --data backups",
    .options = options,
    .environment = true,
    .run = verify_main,
};
