/* Holds the world's log against what the clients were told. */
#include "server/load/load.h"
#include "storage/formats/log.h"
#include "storage/replay/replayer.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { REPLAY_SLICE = 20000 };

static int by_seq(const void *a, const void *b)
{
    int64_t first = ((const Acknowledgement *)a)->seq, second = ((const Acknowledgement *)b)->seq;
    return (first > second) - (first < second);
}

/* -1 unless it is one of our notes. */
static int64_t note_of(const Record *input)
{
    json_t *args = strcmp(input->text, "log") == 0 ? json_loads(input->args, 0, NULL) : NULL;
    const char *kind = json_string_value(json_object_get(args, "kind"));
    int64_t note = kind && strcmp(kind, NOTE_KIND) == 0
                       ? json_integer_value(json_object_get(json_object_get(args, "data"), "n"))
                       : -1;
    json_decref(args);
    return note;
}

static bool is_logged_as(const Acknowledgement *told, const Record *input)
{
    return told->seq == input->at.inputs && told->t == input->at.t &&
           !strcmp(told->method, input->text) && (told->note < 0 || told->note == note_of(input));
}

static void miss(LoadTest *load, const Acknowledgement *told)
{
    load_fault(load, VERDICT_INPUTS,
               "input %" PRId64 " was acknowledged at t = %s, but is not in the log", told->seq,
               time_text(told->t).text);
}

/* A request that was given up may or may not have been applied, but none may be applied twice. */
static void check_count(LoadTest *load, int64_t logged)
{
    int64_t sent = load->lanes[LANE_INPUTS].sent + load->lanes[LANE_NOTES].sent;
    if (logged > sent)
        load_fault(load, VERDICT_INPUTS,
                   "some were applied twice: %" PRId64 " were sent, and the log has %" PRId64, sent,
                   logged);
}

static void verify_inputs(LoadTest *load, FILE *log)
{
    uint32_t count = load->acknowledged.count, next = 0;
    Acknowledgement *told = load->acknowledged.at;
    if (count)
        qsort(told, count, sizeof *told, by_seq);
    WorldHistory *history = log_history(log);
    Fault fault = {0};
    int64_t logged = 0;
    for (Record record; history->next(history, &record, &fault) == READ_RECORD;) {
        if (record.kind != RECORD_INPUT)
            continue;
        logged++;
        for (bool found = false; next < count && told[next].seq <= record.at.inputs; next++)
            if (!found && is_logged_as(&told[next], &record))
                found = true;
            else
                miss(load, &told[next]);
    }
    history->close(history);
    while (next < count)
        miss(load, &told[next++]);
    check_count(load, logged);
    load->verdicts[VERDICT_INPUTS].checked = true;
}

static bool take_event(void *digest, const KithEvent *event)
{
    *(uint64_t *)digest += event_digest(event->json, event->size);
    return true;
}

static void verify_replay(LoadTest *load, FILE *log, const char *live_hash)
{
    uint64_t digest = 0;
    EventTap tap = event_tap(take_event, &digest);
    tap.query.after = load->first_cursor;
    Replayer *replayer = replayer_open(log_history(log), (SimOptions){.tap = &tap});
    Fault fault = {0};
    ReplayResult result;
    while ((result = replayer_run(replayer, NEVER, REPLAY_SLICE, &fault)) == REPLAY_PAUSED)
        report_progress(load, "replaying");
    load->verdicts[VERDICT_REPLAY].checked = true;
    char hash[17] = "";
    if (result != REPLAY_FAILED)
        snprintf(hash, sizeof hash, "%016" PRIx64, sim_hash(replayer_world(replayer)));
    if (result == REPLAY_FAILED)
        load_fault(load, VERDICT_REPLAY, "%s", fault.detail);
    else if (strcmp(hash, live_hash) != 0)
        load_fault(load, VERDICT_REPLAY, "the log gives %s, and the live hash is %s", hash,
                   live_hash);
    else
        followers_compare(load, digest);
    replayer_close(replayer);
}

void verify_log(LoadTest *load, FILE *log, const char *live_hash)
{
    rewind(log);
    verify_inputs(load, log);
    rewind(log);
    if (load->plan.replay)
        verify_replay(load, log, live_hash);
}
