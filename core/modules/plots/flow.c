/* How a plot's stages lead to one another. A set of stages is a bit for each. */
#include "core/modules/plots/definitions.h"

const PlotStage *plot_stage_named(const Plot *plot, Sym id)
{
    EACH (const PlotStage, stage, plot->stages)
        if (stage->id == id)
            return stage;
    return NULL;
}

static bool branch_waits(const Branch *branch)
{
    return branch->gate.on.event || branch->gate.on.each || branch->after.lo >= 1;
}

/* Adds the stages that `from` leads to; with `at_once`, only by branches that do not wait. */
static uint64_t reached_from(const Plot *plot, const PlotStage *from, bool at_once, uint64_t set)
{
    EACH (const Branch, branch, from->next) {
        uint64_t bit = UINT64_C(1) << (branch->stage - plot->stages.at);
        if (!(set & bit) && !(at_once && branch_waits(branch)))
            set = reached_from(plot, branch->stage, at_once, set | bit);
    }
    return set;
}

static bool bind_branches(Reader *reader, const Plot *plot, PlotStage *stage, const Path *at)
{
    if (stage->next.count > BRANCH_LIMIT)
        return refuse(reader->errors, at, "must have at most %d branches", BRANCH_LIMIT);
    bool bound = true;
    for (uint32_t i = 0; i < stage->next.count; i++) {
        Branch *branch = &stage->next.at[i];
        branch->stage = plot_stage_named(plot, branch->to);
        if (branch->stage)
            continue;
        Nearest nearest = {.to = branch->to->text};
        EACH (const PlotStage, other, plot->stages)
            nearest_offer(&nearest, other->id->text);
        bound = refuse_unknown(reader->errors, ERROR_INVALID, PATH_KEY(PATH_INDEX(at, i), "to"),
                               "stage", &nearest);
    }
    return bound;
}

bool plot_bind_flow(Reader *reader, Plot *plot, const Path *at)
{
    const Path *stages_at = PATH_KEY(at, "stages");
    if (!plot->stages.count || plot->stages.count > STAGE_LIMIT)
        return refuse(reader->errors, stages_at, "must have from 1 to %d stages", STAGE_LIMIT);
    bool sound = true;
    for (uint32_t i = 0; i < plot->stages.count; i++) {
        PlotStage *stage = &plot->stages.at[i];
        if (plot_stage_named(plot, stage->id) != stage)
            sound = refuse(reader->errors, PATH_KEY(PATH_INDEX(stages_at, i), "id"),
                           "stage \"%s\" is declared twice", stage->id->text);
        sound &= bind_branches(reader, plot, stage, PATH_KEY(PATH_INDEX(stages_at, i), "next"));
    }
    if (!sound)
        return false;
    uint64_t reached = reached_from(plot, plot->stages.at, false, 1);
    for (uint32_t i = 0; i < plot->stages.count; i++) {
        const PlotStage *stage = &plot->stages.at[i];
        if (!(reached >> i & 1))
            sound = refuse(reader->errors, PATH_INDEX(stages_at, i),
                           "nothing reaches the stage \"%s\"", stage->id->text);
        else if (reached_from(plot, stage, true, 0) >> i & 1)
            return refuse(reader->errors, PATH_KEY(PATH_INDEX(stages_at, i), "next"),
                          "leads back to \"%s\" with no wait; give a branch of the loop an `on`, "
                          "or an `after` of a minute or more",
                          stage->id->text);
    }
    return sound;
}
