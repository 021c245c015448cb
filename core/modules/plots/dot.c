/* Plots as Graphviz DOT: a cluster for each. A node is "<plot>/<stage>", and no id has a "/". */
#include "core/base/dot.h"
#include "core/modules/plots/internal.h"

void put_wait(Writer *out, const Gate *gate, const Branch *branch)
{
    bool timed = branch && branch->has_after;
    if (gate->type)
        put_format(out, "on %s", gate->type->name);
    else if (gate->on.each)
        put_format(out, "each day");
    else if (!timed)
        put_format(out, "%s", branch ? "at once" : "on plots.begin");
    if (!timed)
        return;
    put_format(out, "%safter %g", gate->type || gate->on.each ? " " : "", branch->after.lo);
    if (branch->after.hi > branch->after.lo)
        put_format(out, " to %g", branch->after.hi);
    put_format(out, " minutes");
}

static void put_node(Writer *out, const Plot *plot, const PlotStage *stage)
{
    put_format(out, "\"");
    put_dot_text(out, plot->def.id->text);
    put_format(out, "/");
    put_dot_text(out, stage ? stage->id->text : "");
    put_format(out, "\"");
}

static void put_edge(Writer *out, const Plot *plot, const PlotStage *from, const Branch *branch)
{
    const Gate *gate = branch ? &branch->gate : &plot->gate;
    put_format(out, "    ");
    put_node(out, plot, from);
    put_format(out, " -> ");
    put_node(out, plot, branch ? branch->stage : plot->stages.at);
    put_format(out, " [label=\"");
    put_wait(out, gate, branch);
    const Clauses *const lists[] = {&gate->on.when, &gate->when};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        EACH (const Clause, clause, *lists[i]) {
            put_format(out, "\\n");
            put_dot_text(out, clause->text ? clause->text->text : "");
        }
    }
    bool by_luck = clause_given(&gate->chance) || (branch && clause_given(&branch->weight));
    put_format(out, "\"%s];\n", by_luck ? ", style=dashed" : "");
}

static void put_plot(Writer *out, const Plot *plot)
{
    put_format(out, "  subgraph cluster_%u {\n    label=\"", plot->def.index);
    put_dot_text(out, plot->def.id->text);
    put_format(out, "\";\n    ");
    put_node(out, plot, NULL);
    put_format(out, " [shape=point];\n");
    put_edge(out, plot, NULL, NULL);
    EACH (const PlotStage, stage, plot->stages) {
        put_format(out, "    ");
        put_node(out, plot, stage);
        put_format(out, " [label=\"");
        put_dot_text(out, stage->id->text);
        put_format(out, "\"%s];\n", stage->next.count ? "" : ", peripheries=2");
        EACH (const Branch, branch, stage->next)
            put_edge(out, plot, stage, branch);
    }
    put_format(out, "  }\n");
}

void plots_write_dot(const World *world, Writer *out)
{
    const Rows *rows = rows_of(world, &plot_table);
    if (!rows->all.count)
        return;
    put_format(out, "digraph plots {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n");
    EACH (Def *const, plot, rows->all)
        put_plot(out, (const Plot *)*plot);
    put_format(out, "}\n");
}
