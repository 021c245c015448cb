/* kith backup */
#include "core/base/memory.h"
#include "server/cli/commands.h"
#include "server/cli/stored.h"
#include "storage/transfer/transfer.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char *destination(const char *name, const char *to)
{
    struct stat status;
    size_t size = strlen(to);
    if (size && to[size - 1] == '/') {
        char *folder = strndup(to, size - 1), *path = store_path_in(folder, name);
        free(folder);
        return path;
    }
    return stat(to, &status) == 0 && S_ISDIR(status.st_mode) ? store_path_in(to, name)
                                                             : mem_text(to);
}

static int backup_main(const Arguments *arguments)
{
    const char *name = arguments->operands[0], *to = arguments->operands[1];
    if (!*to || !strcmp(to, "-"))
        return complain_of_usage(arguments, "a backup goes to a file; 'kith export' writes a log");
    Store *store = open_stored(arguments, name);
    if (!store)
        return STATUS_USAGE;
    char *path = destination(name, to);
    Fault damage = {0}, fault = {0};
    int status = STATUS_OK;
    if (store_backup(store, path, &damage, &fault))
        printf("Copied %s to %s.\n", store_path(store), path);
    else
        status = complain_of_fault(fault.kind == FAULT_DAMAGED ? store_path(store) : path, &fault);
    if (status == STATUS_OK && damage.kind)
        status = complain(STATUS_FAILED, "%s is damaged, and so is the copy: %s", store_path(store),
                          damage.detail);
    free(path);
    store_close(store);
    return status;
}

static const CliOption options[] = {DATA_OPTION, {0}};

const Command backup_command = {
    .name = "backup",
    .operands = "NAME TO",
    .least = 2,
    .most = 2,
    .summary = "Copy a stored world, also while it is served",
    .doc = "Copies all that a stored world has on disk into one new file, also while it is being "
           "served. TO is that file, or a folder for NAME.db, and nothing is overwritten. To "
           "restore it, put it in a data folder and start the server. The copy has a new uid. "
           "A damaged world is copied too, with a message and status 1.",
    .example = "kith backup town backups/monday/",
    .options = options,
    .environment = true,
    .run = backup_main,
};
