/* The graph of which recipe may lead to which, and what a person can reach in it. */
#include "core/modules/recipe/graph.h"

static uint32_t hub_of(RecipeGraph *graph, Sym module, bool after_wait)
{
    uint64_t key = (uintptr_t)module + 1 + after_wait;
    if (!index_get(&graph->hubs, key)) {
        vec_push(&graph->nodes, (Vertex){.module = module, .after_wait = after_wait});
        index_put(&graph->hubs, key, graph->nodes.count);
    }
    return (uint32_t)index_get(&graph->hubs, key) - 1;
}

static void add_edge(RecipeGraph *graph, uint32_t from, Edge edge)
{
    if (edge.chance > 0)
        vec_push(&graph->nodes.at[from].edges, edge);
}

/* A walk down one recipe's steps. */
typedef struct {
    RecipeGraph *graph;
    uint32_t from;
    bool instant;
} Walk;

static void add_effect_edge(void *context, const Effect *effect, const Arg *arg)
{
    const Walk *walk = context;
    if (effect == recipe_effects)
        add_edge(walk->graph, walk->from,
                 (Edge){node_of(arg->def, false), EDGE_EFFECT, 1, walk->instant});
}

static void add_step_edges(Walk *walk, const RecipeStep *step)
{
    RecipeGraph *graph = walk->graph;
    EACH (const SeekTarget, target, step->seek) {
        const Recipe *named = recipe_named(graph->world, target);
        uint32_t to = named ? node_of(named, target->after_wait)
                            : hub_of(graph, target->to, target->after_wait);
        add_edge(graph, walk->from, (Edge){to, EDGE_SEEK, target->chance, walk->instant});
    }
    if (step->kind == STEP_SPAWN)
        add_edge(graph, walk->from,
                 (Edge){node_of(step->spawn.recipe, false), EDGE_SPAWN, step->spawn.chance,
                        walk->instant});
    effects_visit(step->then, add_effect_edge, walk);
}

static void add_recipe_edges(RecipeGraph *graph, const Recipe *recipe, bool after_wait)
{
    Walk walk = {graph, node_of(recipe, after_wait), true};
    for (uint32_t i = after_wait ? recipe->after_wait : 0; i < recipe->steps.count; i++) {
        const RecipeStep *step = &recipe->steps.at[i];
        bool certain = !conds_count(step->when);
        if (step->kind == STEP_END && certain)
            return;
        walk.instant &= !(step->wait && certain);
        add_step_edges(&walk, step);
    }
}

static void join_hubs(RecipeGraph *graph, const Recipe *recipe, Sym module)
{
    for (int after_wait = 0; after_wait < 2; after_wait++) {
        uint64_t hub = index_get(&graph->hubs, (uintptr_t)module + 1 + (unsigned)after_wait);
        if (hub)
            add_edge(graph, (uint32_t)hub - 1,
                     (Edge){node_of(recipe, after_wait), EDGE_MEMBER, 1, true});
    }
}

static void mark_reached(RecipeGraph *graph)
{
    VEC(uint32_t) frontier = {0};
    EACH_RECIPE (graph->world, recipe)
        if (recipe->start || index_find(&graph->supply.invoked, recipe))
            vec_push(&frontier, node_of(recipe, false));
    while (frontier.count) {
        Vertex *node = &graph->nodes.at[frontier.at[--frontier.count]];
        if (!node->reached && !node->impossible)
            EACH (const Edge, edge, node->edges)
                vec_push(&frontier, edge->to);
        node->reached = true;
    }
    vec_free(&frontier);
}

RecipeGraph graph_build(const World *world)
{
    RecipeGraph graph = {world, supply_survey(world)};
    Writer unread = {0};
    EACH_RECIPE (world, recipe) {
        writer_clear(&unread);
        bool impossible = is_impossible(&graph.supply, recipe, &unread);
        vec_push(&graph.nodes, (Vertex){recipe, .impossible = impossible});
        vec_push(&graph.nodes, (Vertex){recipe, .after_wait = true, .impossible = impossible});
    }
    writer_free(&unread);
    EACH_RECIPE (world, recipe) {
        add_recipe_edges(&graph, recipe, false);
        add_recipe_edges(&graph, recipe, true);
    }
    EACH_RECIPE (world, recipe) {
        join_hubs(&graph, recipe, NULL);
        if (recipe->module)
            join_hubs(&graph, recipe, recipe->module);
    }
    mark_reached(&graph);
    EACH (const Vertex, node, graph.nodes)
        world_spend(world, 1 + node->edges.count / 8);
    return graph;
}

bool graph_reaches(const RecipeGraph *graph, const Recipe *recipe)
{
    return graph->nodes.at[node_of(recipe, false)].reached ||
           graph->nodes.at[node_of(recipe, true)].reached;
}

void graph_free(RecipeGraph *graph)
{
    EACH (Vertex, node, graph->nodes)
        vec_free(&node->edges);
    vec_free(&graph->nodes);
    index_free(&graph->hubs);
    supply_free(&graph->supply);
}
