/* The index of recipes. A recipe can be eligible only if every aspect that it asks for is present,
 * so it is filed under just one of them: the one that fewest recipes ask for. A search merges the
 * drawers of the aspects at hand, and never sees the rest. */
#include "core/modules/recipe/internal.h"
#include <stdlib.h>

typedef struct {
    Index drawers;   /* Aspect -> Recipes */
    Recipes unfiled; /* Those that ask for no aspect. */
} RecipeShelf;

struct Catalogue {
    RecipeShelf all, starters;
    Index modules;       /* Sym -> Shelf */
    RecipeShelf related; /* Each starter, under every aspect that it asks for. */
    const Recipe *first_starter;
    VEC(RecipeShelf *) shelves;
    VEC(Recipes *) drawers;
};

static void file(Catalogue *catalogue, RecipeShelf *shelf, Sym aspect, const Recipe *recipe)
{
    Recipes *drawer = aspect ? index_find(&shelf->drawers, aspect) : &shelf->unfiled;
    if (!drawer) {
        drawer = mem_new(sizeof *drawer);
        vec_push(&catalogue->drawers, drawer);
        index_link(&shelf->drawers, aspect, drawer);
    }
    vec_push(drawer, recipe);
}

static RecipeShelf *module_shelf(Catalogue *catalogue, Sym module)
{
    RecipeShelf *shelf = index_find(&catalogue->modules, module);
    if (!shelf) {
        shelf = mem_new(sizeof *shelf);
        vec_push(&catalogue->shelves, shelf);
        index_link(&catalogue->modules, module, shelf);
    }
    return shelf;
}

static Sym rarest_aspect(const Recipe *recipe, const Index *demand)
{
    Sym rarest = NULL;
    EACH (const Requirement, need, recipe->req[SCOPE_SITUATION])
        if (need->bounds.min > 0 && (!rarest || index_get(demand, (uintptr_t)need->aspect) <
                                                    index_get(demand, (uintptr_t)rarest)))
            rarest = need->aspect;
    return rarest;
}

static void file_recipe(Catalogue *catalogue, const Recipe *recipe, Sym aspect)
{
    file(catalogue, &catalogue->all, aspect, recipe);
    if (recipe->module)
        file(catalogue, module_shelf(catalogue, recipe->module), aspect, recipe);
    if (!recipe->start)
        return;
    if (!catalogue->first_starter)
        catalogue->first_starter = recipe;
    file(catalogue, &catalogue->starters, aspect, recipe);
    EACH (const Requirement, need, recipe->req[SCOPE_SITUATION])
        if (need->bounds.min > 0)
            file(catalogue, &catalogue->related, need->aspect, recipe);
}

Catalogue *catalogue_build(const World *world)
{
    Catalogue *catalogue = mem_new(sizeof *catalogue);
    Index demand = {0};
    EACH_RECIPE (world, recipe)
        EACH (const Requirement, need, recipe->req[SCOPE_SITUATION])
            if (need->bounds.min > 0)
                index_put(&demand, (uintptr_t)need->aspect,
                          index_get(&demand, (uintptr_t)need->aspect) + 1);
    EACH_RECIPE (world, recipe)
        if (!recipe->disabled)
            file_recipe(catalogue, recipe, rarest_aspect(recipe, &demand));
    index_free(&demand);
    return catalogue;
}

static void shelf_free(RecipeShelf *shelf)
{
    index_free(&shelf->drawers);
    vec_free(&shelf->unfiled);
}

void catalogue_free(Catalogue *catalogue)
{
    if (!catalogue)
        return;
    EACH (Recipes *, drawer, catalogue->drawers) {
        vec_free(*drawer);
        free(*drawer);
    }
    EACH (RecipeShelf *, shelf, catalogue->shelves) {
        shelf_free(*shelf);
        free(*shelf);
    }
    shelf_free(&catalogue->all);
    shelf_free(&catalogue->starters);
    shelf_free(&catalogue->related);
    index_free(&catalogue->modules);
    vec_free(&catalogue->drawers);
    vec_free(&catalogue->shelves);
    free(catalogue);
}

/* Searching */

static void add_drawer(RecipeSearch *search, const Recipes *drawer)
{
    if (drawer && drawer->count)
        vec_push(search, (RecipeCursor){drawer->at, drawer->at + drawer->count});
}

static RecipeSearch search_shelf(const RecipeShelf *shelf, const Amounts *totals)
{
    RecipeSearch search = {0};
    if (!shelf)
        return search;
    add_drawer(&search, &shelf->unfiled);
    EACH (const Amount, total, *totals)
        if (total->amount > 0)
            add_drawer(&search, index_find(&shelf->drawers, total->name));
    return search;
}

RecipeSearch search_module(const World *world, Sym module, const Amounts *totals)
{
    const Catalogue *catalogue = recipe_state(world)->catalogue;
    return search_shelf(module ? index_find(&catalogue->modules, module) : &catalogue->all, totals);
}

RecipeSearch search_starters(const World *world, const Amounts *totals)
{
    return search_shelf(&recipe_state(world)->catalogue->starters, totals);
}

const Recipe *search_next(RecipeSearch *search)
{
    RecipeCursor *first = NULL;
    EACH (RecipeCursor, run, *search)
        if (run->at < run->end && (!first || (*run->at)->def.index < (*first->at)->def.index))
            first = run;
    return first ? *first->at++ : NULL;
}

static RecipeCursor *shortest_run(const RecipeSearch *search)
{
    RecipeCursor *shortest = NULL;
    EACH (RecipeCursor, run, *search)
        if (run->at < run->end && (!shortest || run->end - run->at < shortest->end - shortest->at))
            shortest = run;
    return shortest;
}

Recipes starters_related(const World *world, const Amounts *totals, uint32_t most)
{
    RecipeSearch search = search_shelf(&recipe_state(world)->catalogue->related, totals);
    Recipes related = {0};
    Index listed = {0};
    for (RecipeCursor *run; related.count < most && (run = shortest_run(&search));) {
        const Recipe *recipe = *run->at++;
        if (!index_find(&listed, recipe))
            vec_push(&related, recipe);
        index_link(&listed, recipe, recipe);
    }
    index_free(&listed);
    vec_free(&search);
    return related;
}

const Recipe *first_starter(const World *world)
{
    return recipe_state(world)->catalogue->first_starter;
}
