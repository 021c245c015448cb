#include "storage/replay/follow.h"
#include "storage/database/landmarks.h"
#include "storage/replay/replayer.h"
#include <string.h>

typedef struct {
    WorldHistory history;
    GroupReader reader;
    Sim *world;
    Recorder recorder;
    Record mark; /* The last one given. */
    bool at_mark;
} GroupHistory;

static bool reached_mark(const GroupHistory *groups, Fault *fault)
{
    Moment found = moment_of(groups->world), due = groups->mark.at;
    return moment_equal(found, due) ||
           fault_set(
               fault, FAULT_DIVERGED,
               "at t = %s it has had %lld inputs and %lld events, and the leader %lld and %lld",
               time_text(due.t).text, (long long)found.inputs, (long long)found.events,
               (long long)due.inputs, (long long)due.events);
}

/* Answers, tokens and sources go to the recorder only, since the replayer has no use for them. */
static ReadResult next_of_groups(WorldHistory *history, Record *record, Fault *fault)
{
    GroupHistory *groups = (GroupHistory *)history;
    if (groups->at_mark && !reached_mark(groups, fault))
        return READ_FAILED;
    ReadResult read;
    while ((read = group_next(&groups->reader, record, fault)) == READ_RECORD) {
        groups->at_mark = record->kind == RECORD_CLOCK;
        if (groups->at_mark)
            groups->mark = *record;
        else
            groups->recorder.take(groups->recorder.context, record);
        if (groups->at_mark || record->kind == RECORD_INPUT || record->kind == RECORD_CHECK)
            break;
    }
    return read;
}

static bool start_from_world(WorldHistory *history, SeekTarget target, SimOptions options,
                             Sim **world, Fault *fault)
{
    (void)target, (void)options, (void)fault;
    *world = ((GroupHistory *)history)->world;
    return true;
}

static void close_groups(WorldHistory *history)
{
    group_close(&((GroupHistory *)history)->reader);
}

static void take_census(void *context, Sim *world)
{
    record_census(((GroupHistory *)context)->recorder, world);
}

bool group_replay(GroupReader reader, Sim *world, Recorder recorder, double *speed, Fault *fault)
{
    GroupHistory groups = {{next_of_groups, start_from_world, close_groups},
                           reader,
                           world,
                           recorder,
                           {.speed = *speed}};
    Replayer *replayer = replayer_open(&groups.history, (SimOptions){0});
    replayer_observe(replayer, (ReplayObserver){.checked = take_census, .context = &groups});
    bool replayed = replayer_seek(replayer, target_at_time(NEVER), fault) &&
                    replayer_run(replayer, NEVER, 0, fault) == REPLAY_ENDED;
    replayer_finish(replayer);
    *speed = groups.mark.speed;
    /* The replayer has seen none of the checks before these groups. */
    char *unfounded = replayed ? NULL : strstr(fault->detail, "; there is no good check");
    if (unfounded)
        *unfounded = '\0';
    return replayed;
}
