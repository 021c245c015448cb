#include "server/runner/landmarks.h"
#include "server/runner/past.h"

static bool take_landmark(void *context, const KithEvent *event)
{
    RunnerState *state = context;
    if (state->journal) {
        Recorder journal = journal_recorder(state->journal);
        Record landmark = record_landmark(event);
        journal.take(journal.context, &landmark);
    } else {
        landmarks_add(&state->early_landmarks, event);
    }
    return true;
}

EventTap landmarks_tap(RunnerState *state)
{
    return landmark_tap(take_landmark, state);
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
