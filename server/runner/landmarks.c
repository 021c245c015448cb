#include "server/runner/landmarks.h"
#include "server/runner/past.h"

static void take_landmark(void *context, const World *world, const Event *event)
{
    (void)world;
    RunnerState *state = context;
    if (!state->journal) {
        landmarks_add(&state->early_landmarks, event);
        return;
    }
    Recorder journal = journal_recorder(state->journal);
    Record landmark = record_landmark(event);
    journal.take(journal.context, &landmark);
}

Sink landmarks_sink(RunnerState *state)
{
    return (Sink){take_landmark, state};
}

bool landmarks_catch_up(RunnerState *state, Fault *fault)
{
    bool stored = state->world && store_add_landmarks(state->store, &state->early_landmarks, fault);
    landmarks_free(&state->early_landmarks);
    return stored;
}

static void take_record(void *context, const Record *record)
{
    const RunnerState *state = context;
    Recorder journal = journal_recorder(state->journal);
    journal.take(journal.context, record);
    if (record->kind == RECORD_CHECK)
        record_census(journal, state->world);
}

Recorder landmarks_recorder(RunnerState *state)
{
    return (Recorder){take_record, state};
}

bool runner_landmarks(Runner *runner, const EventSpan *span, const char *who, int64_t after,
                      int64_t last, bool (*take)(void *context, const char *type, const char *json),
                      void *context, Reply *refusal)
{
    Store *reader = past_open_reader(runner->past, refusal);
    if (!reader)
        return false;
    Fault fault = {0};
    bool read = store_landmarks(reader, (LandmarkSpan){span->since, span->until, who, after, last},
                                take, context, &fault);
    past_close_reader(runner->past, reader);
    return read || refuse_for_fault(refusal, &fault);
}

bool runner_censuses(Runner *runner, Fixed since, Fixed until, int64_t most, Writer *out,
                     Reply *refusal)
{
    Store *reader = past_open_reader(runner->past, refusal);
    if (!reader)
        return false;
    Fault fault = {0};
    bool read = store_censuses(reader, since, until, most, out, &fault);
    past_close_reader(runner->past, reader);
    return read || refuse_for_fault(refusal, &fault);
}
