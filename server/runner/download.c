/* The state and the saved game come from a forked copy of the world, and the log from its file. */
#include "core/base/memory.h"
#include "server/runner/past.h"
#include "storage/journal/forked.h"
#include <stdlib.h>

struct Download {
    Runner *runner;
    DownloadKind kind;
    LogReading log;
    ForkedSave forked;
    bool has_child;
};

Download *download_open(Runner *runner, DownloadKind kind, Sim *world, Reply *refusal)
{
    Download *download = mem_new(sizeof *download);
    Fault fault = {0};
    if (kind == DOWNLOAD_LOG) {
        download->log.end = record_check(world);
        download->log.end.text = record_copy_text(&download->log.end);
    } else if (forked_start(&download->forked,
                            kind == DOWNLOAD_STATE ? KITH_STATE : KITH_SAVED_GAME, world, &fault)) {
        download->has_child = true;
    } else {
        refuse_for_fault(refusal, &fault);
        free(download);
        return NULL;
    }
    download->runner = runner_hold(runner);
    download->kind = kind;
    return download;
}

bool download_more(Download *download, Writer *out, Reply *refusal)
{
    if (download->kind == DOWNLOAD_LOG)
        return past_read_log(download->runner->past, &download->log, out, refusal);
    char buffer[64 << 10];
    ssize_t size = forked_read(&download->forked, buffer, sizeof buffer);
    if (size > 0) {
        put_bytes(out, buffer, (size_t)size);
        return true;
    }
    download->has_child = false;
    return forked_finish(&download->forked) ||
           problem(refusal, 503, "the process that was writing the world out has died");
}

void download_close(Download *download)
{
    if (download->has_child)
        forked_finish(&download->forked);
    past_close_log(download->runner->past, &download->log);
    free((char *)download->log.end.text);
    runner_release(download->runner);
    free(download);
}
