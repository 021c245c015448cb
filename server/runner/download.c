/* The state and the saved game come from a forked copy of the world, and the log from its file. */
#include "core/base/memory.h"
#include "server/runner/past.h"
#include "storage/database/saved_landmarks.h"
#include "storage/journal/forked.h"
#include <stdlib.h>

struct Download {
    Runner *runner;
    DownloadKind kind;
    LogReading log;
    ForkedSave forked;
    bool has_child;
    char held; /* A saved game's last byte so far. Its closing brace must follow the landmarks. */
    LandmarksCursor landmarks;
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
    download->landmarks = (LandmarksCursor){moment_of(world), .ended = kind != DOWNLOAD_SAVE};
    return download;
}

static bool put_more_landmarks(Download *download, Writer *out, Reply *refusal)
{
    Past *past = download->runner->past;
    Store *reader = past_open_reader(past, refusal);
    if (!reader)
        return false;
    if (!download->landmarks.begun)
        put_bytes(out, ",", 1);
    Fault fault = {0};
    bool read = saved_landmarks_next(reader, &download->landmarks, out, &fault);
    past_close_reader(past, reader);
    if (download->landmarks.ended)
        put_bytes(out, &download->held, 1);
    return read || refuse_for_fault(refusal, &fault);
}

static void put_piece(Download *download, const char *bytes, size_t size, Writer *out)
{
    if (download->held)
        put_bytes(out, &download->held, 1);
    bool holds = download->kind == DOWNLOAD_SAVE;
    download->held = (char)(holds ? bytes[size - 1] : 0);
    put_bytes(out, bytes, size - holds);
}

bool download_more(Download *download, Writer *out, Reply *refusal)
{
    if (download->kind == DOWNLOAD_LOG)
        return past_read_log(download->runner->past, &download->log, out, refusal);
    for (size_t before = out->size; download->has_child;) {
        char buffer[64 << 10];
        ssize_t size = forked_read(&download->forked, buffer, sizeof buffer);
        download->has_child = size > 0;
        if (size > 0)
            put_piece(download, buffer, (size_t)size, out);
        else if (!forked_finish(&download->forked))
            return problem(refusal, 503, "the process that was writing the world out has died");
        if (out->size > before)
            return true;
    }
    return download->landmarks.ended || put_more_landmarks(download, out, refusal);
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
