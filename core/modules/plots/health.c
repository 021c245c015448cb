/* What `kith check` says of plots. */
#include "core/modules/plots/internal.h"

/* The scratch state is an Index of the event types that have happened. */
static void note_type(const World *world, void *happened, const Event *event)
{
    (void)world;
    index_put(happened, (uintptr_t)event->type, 1);
}

static void forget_types(void *happened)
{
    index_free(happened);
}

static void put_reason(Writer *out, const Index *happened, const Gate *gate, const Branch *branch)
{
    put_wait(out, gate, branch);
    put_format(out, ", ");
    if (gate->nearest.kind)
        put_miss(out, gate->nearest);
    else if (gate->type && !index_get(happened, (uintptr_t)gate->type))
        put_format(out, "no such event happened");
    else if (gate->type)
        put_format(out, "no such event fitted its `on`");
    else
        put_format(out, "it was never tried");
}

static void report_unreached(const Plot *plot, const PlotStage *stage, const Index *happened,
                             Health *health)
{
    Writer why = {0};
    EACH (const PlotStage, from, plot->stages) {
        EACH (const Branch, branch, from->next) {
            if (branch->stage != stage || !from->entered)
                continue;
            put_format(&why, "%sfrom %s ", why.size ? "; " : "", from->id->text);
            put_reason(&why, happened, &branch->gate, branch);
        }
    }
    health_find(health, FINDING_NOTE, "The plot %s never reached the stage %s: %s",
                plot->def.id->text, stage->id->text,
                why.size ? writer_text(&why) : "it reached no stage that leads there");
    writer_free(&why);
}

static void report_plot(const Plot *plot, const Index *happened, Health *health)
{
    Writer text = {0};
    EACH (const PlotStage, stage, plot->stages)
        if (stage->entered)
            put_format(&text, "%s%s %lld", text.size ? ", " : "", stage->id->text,
                       (long long)stage->entered);
    if (text.size) {
        health_find(health, FINDING_FIGURE, "Stages of the plot %s: %s", plot->def.id->text,
                    writer_text(&text));
        EACH (const PlotStage, stage, plot->stages)
            if (!stage->entered)
                report_unreached(plot, stage, happened, health);
    } else {
        put_reason(&text, happened, &plot->gate, NULL);
        health_find(health, FINDING_NOTE, "The plot %s never began: %s", plot->def.id->text,
                    writer_text(&text));
    }
    writer_free(&text);
}

static void report_plots(const World *world, void *happened, Health *health)
{
    EACH (Def *const, plot, rows_of(world, &plot_table)->all)
        report_plot((const Plot *)*plot, happened, health);
}

const HealthCheck plot_health[] = {
    {"plots",
     "Counts each plot's stages. Notes plots that never began, stages never reached, and why.",
     sizeof(Index), .event = note_type, .report = report_plots, .close = forget_types},
    {0},
};
