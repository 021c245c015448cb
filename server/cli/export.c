/* kith export */
#include "server/cli/commands.h"
#include "server/cli/stored.h"
#include "storage/transfer/transfer.h"
#include <stdio.h>

static bool print_log(Store *store, Fault *fault)
{
    Export *export = export_open(store, NULL, fault);
    if (!export)
        return false;
    Writer line = {0};
    ReadResult read;
    while ((read = export_next(export, &line, fault)) == READ_RECORD && !ferror(stdout)) {
        fwrite(line.at, 1, line.size, stdout);
        writer_clear(&line);
    }
    writer_free(&line);
    export_close(export);
    return read != READ_FAILED;
}

static int export_main(const Arguments *arguments)
{
    Store *store = open_stored(arguments, arguments->operands[0]);
    if (!store)
        return STATUS_USAGE;
    Fault fault;
    int status =
        print_log(store, &fault) ? STATUS_OK : complain_of_fault(store_path(store), &fault);
    store_close(store);
    return status;
}

static const CliOption options[] = {DATA_OPTION, {0}};

const Command export_command = {
    .name = "export",
    .operands = "NAME",
    .least = 1,
    .most = 1,
    .summary = "Write a stored world's log",
    .doc = "Writes a stored world's log to standard output, also while it is being served. The log "
           "ends with a check at the last moment that is on disk.",
    .example = "kith export town > town.jsonl",
    .options = options,
    .environment = true,
    .run = export_main,
};
