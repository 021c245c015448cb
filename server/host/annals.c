#include "server/host/annals.h"
#include "server/host/past.h"

static void take_landmark(void *context, const World *world, const Event *event)
{
    (void)world;
    Running *running = context;
    if (!running->journal) {
        landmarks_add(&running->early_landmarks, event);
        return;
    }
    Recorder journal = journal_recorder(running->journal);
    Record landmark = record_landmark(event);
    journal.take(journal.context, &landmark);
}

Sink annals_sink(Running *running)
{
    return (Sink){take_landmark, running};
}

bool annals_catch_up(Running *running, Fault *fault)
{
    bool stored =
        running->world && store_add_landmarks(running->store, &running->early_landmarks, fault);
    landmarks_free(&running->early_landmarks);
    return stored;
}

static void take_record(void *context, const Record *record)
{
    const Running *running = context;
    Recorder journal = journal_recorder(running->journal);
    journal.take(journal.context, record);
    if (record->kind == RECORD_CHECK)
        record_census(journal, running->world);
}

Recorder annals_recorder(Running *running)
{
    return (Recorder){take_record, running};
}

bool hosted_landmarks(Hosted *hosted, const EventSpan *span, const char *who, int64_t after,
                      int64_t last, bool (*take)(void *context, const char *type, const char *json),
                      void *context, Reply *refusal)
{
    Store *reader = past_open_reader(hosted->past, refusal);
    if (!reader)
        return false;
    Fault fault = {0};
    bool read = store_landmarks(reader, (LandmarkSpan){span->since, span->until, who, after, last},
                                take, context, &fault);
    past_close_reader(hosted->past, reader);
    return read || refuse_for_fault(refusal, &fault);
}

bool hosted_censuses(Hosted *hosted, Fixed since, Fixed until, int64_t most, Writer *out,
                     Reply *refusal)
{
    Store *reader = past_open_reader(hosted->past, refusal);
    if (!reader)
        return false;
    Fault fault = {0};
    bool read = store_censuses(reader, since, until, most, out, &fault);
    past_close_reader(hosted->past, reader);
    return read || refuse_for_fault(refusal, &fault);
}
