/* The recipe graph as Graphviz DOT. Every name and label is a quoted string, and a hub's name has
 * a character that no id may have. */
#include "core/base/dot.h"
#include "core/modules/recipe/graph.h"

static void put_name(Writer *out, const Vertex *node)
{
    put_format(out, "\"%s", node->recipe ? "" : node->module ? "module:" : "*");
    if (node->recipe || node->module)
        put_dot_text(out, node->recipe ? node->recipe->def.id->text : node->module->text);
    put_format(out, "\"");
}

static void put_hub(Writer *out, const Vertex *node)
{
    put_format(out, "  ");
    put_name(out, node);
    put_format(out, " [shape=folder, label=\"");
    put_dot_text(out, node->module ? node->module->text : "all recipes");
    put_format(out, "\"];\n");
}

static void put_recipe(Writer *out, const RecipeGraph *graph, const Vertex *node)
{
    const Recipe *recipe = node->recipe;
    put_format(out, "  ");
    put_name(out, node);
    put_format(out, " [label=\"");
    put_dot_text(out, recipe->def.id->text);
    if (recipe->preview.label) {
        put_format(out, "\\n");
        put_dot_text(out, recipe->preview.label->text);
    }
    bool entrance = recipe->start || index_find(&graph->supply.invoked, recipe);
    bool dead = node->impossible || !graph_reaches(graph, recipe);
    put_format(out, "\"%s%s];\n", entrance ? ", peripheries=2" : "",
               dead ? ", color=red, fontcolor=red" : "");
}

static void put_edge(Writer *out, const RecipeGraph *graph, const Vertex *from, const Edge *edge)
{
    static const char *const styles[] = {[EDGE_SEEK] = "solid",
                                         [EDGE_SPAWN] = "dashed",
                                         [EDGE_EFFECT] = "dashed",
                                         [EDGE_MEMBER] = "dotted"};
    const Vertex *to = &graph->nodes.at[edge->to];
    put_format(out, "  ");
    put_name(out, from);
    put_format(out, " -> ");
    put_name(out, to);
    put_format(out, " [style=%s%s", styles[edge->kind], to->after_wait ? ", arrowhead=empty" : "");
    if (edge->chance < 1)
        put_format(out, ", label=\"%g%%\"", 100 * edge->chance);
    put_format(out, "];\n");
}

void graph_write_dot(const World *world, Writer *out)
{
    RecipeGraph graph = graph_build(world);
    put_format(out, "digraph recipes {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n");
    EACH (const Vertex, node, graph.nodes) {
        if (node->recipe && node->after_wait)
            continue;
        if (node->recipe)
            put_recipe(out, &graph, node);
        else
            put_hub(out, node);
        EACH (const Edge, edge, node->edges)
            put_edge(out, &graph, node, edge);
    }
    put_format(out, "}\n");
    graph_free(&graph);
}
