#include "server/cli/rerun.h"
#include "core/base/memory.h"
#include "server/cli/archives.h"
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* "kith" is no key of a world file. A log that a tool has sorted still has it first. */
bool is_log_file(const char *path)
{
    char start[256];
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return json_text_get(json_text_of(start, size), "kith").at;
}

typedef struct {
    int64_t records;
    int rules;
    Writer text;
} Beginning;

/* A world that was made from a saved game has that as an epoch, straight after its definition. */
static void keep_beginning(void *context, const Record *record)
{
    Beginning *beginning = context;
    bool saved_game = record->kind == RECORD_EPOCH && record->rules == beginning->rules;
    if (beginning->records++ == saved_game) {
        beginning->rules = record->rules;
        writer_clear(&beginning->text);
        put_bytes(&beginning->text, record->text, record->size);
    }
}

bool rerun_read(const Arguments *arguments, WorldFile *file, Fixed *end)
{
    const char *path = arguments->operands[0], *mended = option_text(arguments, "world");
    NamedArchive log;
    Beginning beginning = {0};
    Fault fault = {0};
    bool read = archive_open(&log, arguments, path) &&
                archive_scan(log.archive, (Recorder){keep_beginning, &beginning}, end, &fault);
    archive_close(&log);
    if (!read && fault.kind)
        complain_of_fault(path, &fault);
    if (!read || mended) {
        writer_free(&beginning.text);
        return read && world_file_read(file, mended);
    }
    world_file_of_text(file, path, beginning.text);
    return true;
}

typedef struct {
    WorldHistory history, *log;
} LogInputs;

static ReadResult next_input(WorldHistory *history, Record *record, Fault *fault)
{
    WorldHistory *log = ((LogInputs *)history)->log;
    ReadResult read;
    do
        read = log->next(log, record, fault);
    while (read == READ_RECORD && record->kind != RECORD_INPUT);
    if (read != READ_FAILED || fault->kind != FAULT_CUT_SHORT)
        return read;
    *fault = (Fault){0};
    return READ_END;
}

static void close_inputs(WorldHistory *history)
{
    WorldHistory *log = ((LogInputs *)history)->log;
    log->close(log);
    free(history);
}

WorldHistory *log_inputs(FILE *file)
{
    LogInputs *inputs = mem_new(sizeof *inputs);
    *inputs = (LogInputs){{.next = next_input, .close = close_inputs}, log_history(file)};
    return &inputs->history;
}
