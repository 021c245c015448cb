/* What can be told of the recipes without running them, for `kith check`. */
#pragma once
#include "core/modules/recipe/internal.h"

/* supply.c: what the world's definitions and holdings could ever provide. */
typedef struct {
    const World *world;
    Index providers; /* Aspect -> Syms, the items that have it. */
    Syms aspects;
    Index offset;  /* The aspects that some item has below 0. */
    Index invoked; /* The recipes that an effect outside any recipe begins. */
    Index slots;   /* The slot ids that some step opens. */
} Supply;

Supply supply_survey(const World *world);
void supply_free(Supply *supply);
/* True, having written the reason as bare text, if the recipe can never be eligible. */
bool is_impossible(const Supply *supply, const Recipe *recipe, Writer *why);

/* graph.c. A recipe is two nodes: its first step, and the step after its first wait. A module, and
 * all content, are one node each with an edge to every member, which keeps the graph linear in
 * size. */
typedef enum { EDGE_SEEK, EDGE_SPAWN, EDGE_EFFECT, EDGE_MEMBER } EdgeKind;

typedef struct {
    uint32_t to;
    EdgeKind kind;
    double chance;
    bool instant; /* No wait need come before it. */
} Edge;

typedef struct {
    const Recipe *recipe; /* NULL for a module, or for all content. */
    Sym module;
    bool after_wait;
    VEC(Edge) edges;
    bool impossible, reached;
} Vertex;

typedef struct {
    const World *world;
    Supply supply;
    VEC(Vertex) nodes;
    Index hubs; /* A module and a way of entering -> its node, from 1. */
} RecipeGraph;

RecipeGraph graph_build(const World *world);
void graph_free(RecipeGraph *graph);
bool graph_reaches(const RecipeGraph *graph, const Recipe *recipe);

static inline uint32_t node_of(const Recipe *recipe, bool after_wait)
{
    return 2 * recipe->def.index + after_wait;
}

/* loops.c: calls `found` with the recipes, in declared order, of each loop that has no wait. */
void graph_find_loops(const RecipeGraph *graph, void (*found)(void *context, const Recipes *loop),
                      void *context);

/* dot.c */
void graph_write_dot(const World *world, Writer *out);
