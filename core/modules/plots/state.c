/* What is saved of plots, and their event. */
#include "core/modules/plots/internal.h"

static const Field part_fields[] = {
    {FIELD("role", Casting, role, KIND_ID)},
    {FIELD("person", Casting, person, KIND_PERSON), .flags = REQUIRED | NOT_EMPTY | GONE_TOO},
};
const Type part_type = {TYPE_NAMED("PlotCasting", Casting, part_fields)};

static const Field beat_fields[] = {
    {FIELD("t", PlotBeat, t, KIND_FIXED), .doc = "When."},
    {FIELD("stage", PlotBeat, stage, KIND_ID), .doc = "The stage entered."},
    {FIELD("text", PlotBeat, text, KIND_TEXT), .doc = "What happened."},
    {FIELD("seq", PlotBeat, seq, KIND_LONG), COUNTER,
     .doc = "Its event. For a sifting plot, the latest event that moved it, or 0."},
};
static const Type beat_type = {TYPE(PlotBeat, beat_fields)};

enum { RUN_FIELDS_SHOWN = 8 };

static const Field run_fields[] = {
    {FIELD("id", Run, id, KIND_LONG), COUNTER, .doc = "Its number."},
    {FIELD("plot", Run, plot, PLOT), .flags = REQUIRED, .doc = "Which plot it is."},
    {FIELD("title", Run, title, KIND_TEXT), .doc = "Its title."},
    {FIELD("stage", Run, stage, KIND_ID), .doc = "The stage that it is in."},
    {FIELD("since", Run, since, KIND_FIXED), .flags = PAST, .doc = "When it entered that."},
    {FIELD("cast", Run, cast, KIND_MAP), .type = &part_type, .doc = "Who has each role."},
    {FIELD("kept", Run, kept, KIND_MAP), .type = &named_type, .doc = "The values that it keeps."},
    {FIELD("beats", Run, beats, KIND_LIST), .item = ITEM(PlotBeat, KIND_STRUCT, .type = &beat_type),
     .cap = BEAT_LIMIT, .doc = "Its first stage, and its latest ones."},
    {FIELD("pending", Run, pending, KIND_FIXED), .doc = "Branches due from then are untried."},
    {FIELD("seq", Run, seq, KIND_LONG), COUNTER, .doc = "The event of its stage."},
    {FIELD("steps", Run, steps, KIND_LONG), COUNTER, .doc = "How many stages it has entered."},
    {FIELD("draws", Run, draws, KIND_LONG), COUNTER, .doc = "How many streams it has opened."},
    {FIELD("timer", Run, timer, KIND_LONG), .doc = "The timer that wakes it."},
    {FIELD("luck", Run, luck, KIND_HEX), .doc = "The key of its luck."},
};
const Type run_type = {TYPE_NAMED("PlotRun", Run, run_fields)};
const Type run_view_type = {
    .name = "PlotUnderWay", .size = sizeof(Run), .count = RUN_FIELDS_SHOWN, .fields = run_fields};

static const Field cue_fields[] = {
    {FIELD("plot", Cue, plot, PLOT), .flags = REQUIRED, .doc = "The plot."},
    {FIELD("run", Cue, run, KIND_LONG), .doc = "The one under way, or 0 if it may begin."},
    {FIELD("steps", Cue, steps, KIND_LONG), .doc = "How many stages that had entered."},
    {FIELD("branches", Cue, branches, KIND_INT), .doc = "A bit for each branch that may open."},
    {FIELD("departure", Cue, departure, KIND_BOOL), .doc = "Someone whom it needs has left."},
    {FIELD("seq", Cue, seq, KIND_LONG), COUNTER, .doc = "The event."},
    {FIELD("who", Cue, who, PERSON_LIST), .flags = GONE_TOO, .doc = "Whom the event names."},
    {FIELD("data", Cue, data, KIND_MAP), .type = &named_type, .doc = "What is read of its data."},
};
const Type cue_type = {TYPE_NAMED("PlotCue", Cue, cue_fields)};

#define RUN_LIST KIND_LIST, .item = ITEM(Run, KIND_STRUCT, .type = &run_type)

static const Field state_fields[] = {
    {FIELD("running", PlotsState, runs, RUN_LIST), .doc = "The plots under way."},
    {FIELD("begun", PlotsState, begun, KIND_LONG), .flags = BOUNDED, .min = 0, .max = 0x1p39,
     .doc = "How many have begun."},
    {FIELD("sifted", PlotsState, sifted, KIND_LONG), .flags = BOUNDED, .min = 0, .max = 0x1p39,
     .doc = "How many sifting plots have begun."},
    {FIELD("cues", PlotsState, cues, KIND_LIST), .item = ITEM(Cue, KIND_STRUCT, .type = &cue_type),
     .doc = "Events of this moment that plots have noticed."},
    {FIELD("cuesTaken", PlotsState, cues_taken, KIND_INT), .flags = BOUNDED, NOT_NEGATIVE,
     .doc = "How many of those they have answered."},
    {FIELD("found", PlotsState, found, RUN_LIST), .cap = FOUND_LIMIT,
     .doc = "The first sifting plots to reach a last stage."},
    {FIELD("foundCount", PlotsState, found_count, KIND_LONG), COUNTER, .doc = "How many have."},
};
const Type plots_state_type = {TYPE(PlotsState, state_fields), .sparse = true};

static const Field cooldown_fields[] = {
    {FIELD("plot", PlotCooldown, plot, PLOT)},
    {FIELD("until", PlotCooldown, until, KIND_FIXED)},
};
static const Type cooldown_type = {TYPE(PlotCooldown, cooldown_fields)};

static const Field seen_fields[] = {
    {FIELD("id", PlotSeen, id, KIND_LONG), .doc = "The plot's number."},
    {FIELD("since", PlotSeen, t, KIND_FIXED), .doc = "When they saw it."},
    {FIELD("text", PlotSeen, text, KIND_TEXT), .doc = "The latest stage that they saw."},
    {FIELD("ended", PlotSeen, ended, KIND_BOOL), .doc = "Whether that was the last."},
};
const Type plot_seen_type = {TYPE(PlotSeen, seen_fields)};

static const Field person_fields[] = {
    {FIELD("cooldowns", PlotPerson, cooldowns, KIND_MAP), .type = &cooldown_type,
     .doc = "When each plot may begin with them again."},
    {FIELD("seen", PlotPerson, seen, KIND_LIST), .cap = SEEN_LIMIT,
     .item = ITEM(PlotSeen, KIND_STRUCT, .type = &plot_seen_type),
     .doc = "What they last saw of their latest plots."},
};
const Type plot_person_type = {TYPE(PlotPerson, person_fields)};

static const char *fault_in_run(const PlotsState *state, const Run *run, const Index *ids)
{
    bool given_out = run->id > SIFT_IDS ? run->id - SIFT_IDS <= state->sifted
                                        : run->id >= 1 && run->id <= state->begun;
    if (!given_out)
        return "holds an id that has not been given out";
    if (index_get(ids, (uint64_t)run->id))
        return "holds two plots with one id";
    return cast_repeats(&run->cast) ? "holds a plot with one person in two roles" : NULL;
}

void plots_validate_state(Reader *reader)
{
    const PlotsState *state = plots_state(reader->world);
    Index ids = {0};
    EACH (const Run, run, state->runs) {
        const char *fault = fault_in_run(state, run, &ids);
        if (fault) {
            refuse_state(reader, MODULE_PLOTS, "running", NOBODY, "%s", fault);
            break;
        }
        index_put(&ids, (uint64_t)run->id, 1);
    }
    index_free(&ids);
    if ((uint32_t)state->cues_taken > state->cues.count)
        refuse_state(reader, MODULE_PLOTS, "cuesTaken", NOBODY, "must be within `cues`");
}

static const char *const endings[] = {"",        "finished", "expired", "departed",
                                      "stopped", "replaced", NULL};

/* The name of a plot or a stage can give away what its people do not know, as its cast can. */
static const Field staged_fields[] = {
    {FIELD("id", PlotStaged, id, KIND_LONG), .doc = "The number of the plot under way."},
    {FIELD("plot", PlotStaged, plot, PLOT), .flags = SECRET, .doc = "Which plot it is."},
    {FIELD("stage", PlotStaged, stage, KIND_ID), .flags = SECRET,
     .doc = "The stage entered; null if the plot was cut off."},
    {FIELD("cast", PlotStaged, cast, KIND_MAP), .type = &part_type, .flags = SECRET | GONE_TOO,
     .doc = "Who has each role."},
    {FIELD("text", PlotStaged, text, KIND_TEXT), .doc = "What happened."},
    {FIELD("ended", PlotStaged, ended, KIND_BOOL), .doc = "Whether the plot is over."},
    {FIELD("follows", PlotStaged, follows, KIND_LONG), .flags = SECRET | SPARSE,
     .doc = "The `seq` of the stage before."},
    {FIELD("why", PlotStaged, why, KIND_ENUM), .words = endings, .flags = SECRET | SPARSE,
     .doc = "How it ended."},
    {FIELD("title", PlotStaged, title, KIND_TEXT), .flags = SECRET | SPARSE, .doc = "Its title."},
    {FIELD("weight", PlotStaged, weight, KIND_FIXED), .flags = SECRET,
     .doc = "How much the stage matters to a story."},
    {FIELD("seenBy", PlotStaged, seen_by, PERSON_LIST), .flags = SECRET | SPARSE | GONE_TOO,
     .doc = "Who knows of it."},
};
static const Type staged_type = {TYPE(PlotStaged, staged_fields)};

static void narrow_to_seers(const void *data, People *audience)
{
    for (uint32_t i = audience->count; i-- > 0;)
        if (!people_have(&((const PlotStaged *)data)->seen_by, audience->at[i]))
            vec_remove(audience, i);
}

const EventType plot_stage_event = {
    "plots:stage",
    "A plot entered a stage, or was cut off. Of its cast, only the stage's `seenBy` see it.",
    &staged_type,
    SEEN_BY_INVOLVED,
    0.5,
    "{text}",
    .narrow = narrow_to_seers};
