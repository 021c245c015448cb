#include "storage/replay/research.h"
#include "core/modules/story/inquiry.h"

enum { SLICE = 5000 };

static History *open_stored(void *store, Fault *fault)
{
    (void)fault;
    return store_history(store);
}

Archive store_archive(Store *store)
{
    return (Archive){open_stored, store};
}

bool archive_scan(Archive archive, Recorder take, Fixed *end, Fault *fault)
{
    History *history = archive.open(archive.context, fault);
    if (!history)
        return false;
    Record record;
    ReadResult read;
    for (*end = 0; (read = history->next(history, &record, fault)) == READ_RECORD;) {
        *end = record.at.t > *end ? record.at.t : *end;
        if (take.take)
            take.take(take.context, &record);
        /* A world that is being served has more marks to come. */
        if (record.kind == RECORD_CLOCK)
            break;
    }
    history->close(history);
    return read != READ_FAILED || fault->kind == FAULT_CUT_SHORT;
}

ReplayResult replay_slice(Replayer *replayer, Fixed until, Overseer overseer, Fault *fault)
{
    ReplayResult result = replayer_run(replayer, until, SLICE, fault);
    const World *world = replayer_world(replayer);
    if (result == REPLAY_FAILED && fault->kind == FAULT_CUT_SHORT && world)
        return REPLAY_ENDED;
    if (result == REPLAY_PAUSED && world && !overseer.go_on(overseer.context, world_now(world))) {
        *fault = (Fault){0};
        return REPLAY_FAILED;
    }
    return result;
}

ReplayResult replay_to(Replayer *replayer, Fixed until, Overseer overseer, Fault *fault)
{
    ReplayResult result;
    do
        result = replay_slice(replayer, until, overseer, fault);
    while (result == REPLAY_PAUSED);
    return result;
}

/* A history that shows its inputs to an inquiry on their way to the replayer. */
typedef struct {
    History history, *inner;
    Inquiry *inquiry;
} Tapped;

static ReadResult tapped_next(History *history, Record *record, Fault *fault)
{
    Tapped *tapped = (Tapped *)history;
    ReadResult read = tapped->inner->next(tapped->inner, record, fault);
    if (read == READ_RECORD && record->kind == RECORD_INPUT)
        inquiry_input(tapped->inquiry, record->at.inputs, record->text, record->json);
    return read;
}

static void tapped_close(History *history)
{
    History *inner = ((Tapped *)history)->inner;
    inner->close(inner);
}

json_t *history_explain(Archive archive, Question question, Overseer overseer, Errors *errors,
                        Fault *fault)
{
    Fixed end;
    History *history = archive_scan(archive, (Recorder){0}, &end, fault)
                           ? archive.open(archive.context, fault)
                           : NULL;
    if (!history)
        return NULL;
    Tapped tapped = {{.next = tapped_next, .close = tapped_close},
                     history,
                     inquiry_new(question.a, question.b, question.most)};
    Replayer *replayer = replayer_open(&tapped.history, inquiry_sink(tapped.inquiry));
    ReplayResult result = replay_to(replayer, 0, overseer, fault);
    if (result != REPLAY_FAILED) {
        inquiry_begin(tapped.inquiry, replayer_world(replayer));
        result = replay_to(replayer, question.until < end ? question.until : end, overseer, fault);
    }
    json_t *answer = result == REPLAY_FAILED
                         ? NULL
                         : inquiry_result(tapped.inquiry, replayer_world(replayer), errors);
    replayer_close(replayer);
    inquiry_free(tapped.inquiry);
    return answer;
}
