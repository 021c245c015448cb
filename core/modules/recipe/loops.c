/* Loops with no wait: the strongly connected components among the instant edges, by Tarjan's
 * algorithm. It keeps its own stack, since a chain of recipes may be as long as the world file. */
#include "core/base/sort.h"
#include "core/modules/recipe/graph.h"
#include <stdlib.h>

typedef struct {
    uint32_t order, lowest; /* From 1. */
    uint32_t next_edge;
    bool closed;
} TarjanNode;

typedef struct {
    const RecipeGraph *graph;
    TarjanNode *marks;
    uint32_t visited;
    VEC(uint32_t) path, open;
    void (*found)(void *context, const Recipes *loop);
    void *context;
} Finder;

static bool is_instant(const Vertex *from, const Edge *edge)
{
    return edge->instant && !from->impossible;
}

static bool leads_to_itself(const RecipeGraph *graph, uint32_t number)
{
    const Vertex *node = &graph->nodes.at[number];
    EACH (const Edge, edge, node->edges)
        if (is_instant(node, edge) && edge->to == number)
            return true;
    return false;
}

static int by_declared_order(const void *a, const void *b)
{
    return (int)(*(const Recipe *const *)a)->def.index -
           (int)(*(const Recipe *const *)b)->def.index;
}

/* Seeking a module never picks the recipe that seeks, so a lone recipe loops only if it names
 * itself. */
static void close_component(Finder *finder, uint32_t root)
{
    Recipes loop = {0};
    Index listed = {0};
    bool names_itself = false;
    for (uint32_t number = UINT32_MAX; number != root;) {
        number = finder->open.at[--finder->open.count];
        finder->marks[number].closed = true;
        const Recipe *recipe = finder->graph->nodes.at[number].recipe;
        names_itself |= leads_to_itself(finder->graph, number);
        if (recipe && !index_find(&listed, recipe)) {
            index_link(&listed, recipe, recipe);
            vec_push(&loop, recipe);
        }
    }
    if (loop.count > 1)
        stable_sort(loop.at, loop.count, sizeof(const Recipe *), by_declared_order);
    if (loop.count > 1 || names_itself)
        finder->found(finder->context, &loop);
    index_free(&listed);
    vec_free(&loop);
}

static void enter(Finder *finder, uint32_t number)
{
    finder->marks[number].order = finder->marks[number].lowest = ++finder->visited;
    vec_push(&finder->path, number);
    vec_push(&finder->open, number);
}

/* Follows one more edge from the end of the path, or else steps back. */
static void explore(Finder *finder)
{
    uint32_t number = finder->path.at[finder->path.count - 1];
    const Vertex *node = &finder->graph->nodes.at[number];
    TarjanNode *mark = &finder->marks[number];
    if (mark->next_edge == node->edges.count) {
        finder->path.count--;
        if (mark->lowest == mark->order)
            close_component(finder, number);
        return;
    }
    const Edge *edge = &node->edges.at[mark->next_edge];
    const TarjanNode *next = &finder->marks[edge->to];
    if (is_instant(node, edge) && !next->order) {
        enter(finder, edge->to);
        return;
    }
    if (is_instant(node, edge) && !next->closed && next->lowest < mark->lowest)
        mark->lowest = next->lowest;
    mark->next_edge++;
}

void graph_find_loops(const RecipeGraph *graph, void (*found)(void *context, const Recipes *loop),
                      void *context)
{
    Finder finder = {graph, mem_new(graph->nodes.count * sizeof(TarjanNode)), .found = found,
                     .context = context};
    for (uint32_t number = 0; number < graph->nodes.count; number++) {
        if (!finder.marks[number].order)
            enter(&finder, number);
        while (finder.path.count)
            explore(&finder);
    }
    free(finder.marks);
    vec_free(&finder.path);
    vec_free(&finder.open);
}
