/* An import from start to finish. */
#include "server/fucine/internal.h"
#include <stdlib.h>

static json_t *new_object(Fucine *fucine)
{
    return pooled(fucine, json_object());
}

Fucine *fucine_new(void)
{
    Fucine *fucine = mem_new(sizeof *fucine);
    fucine->pool = json_array();
    for (EntityKind kind = 0; kind < ENTITY_KINDS; kind++)
        fucine->entities[kind] = new_object(fucine);
    fucine->spellings = new_object(fucine);
    fucine->items = new_object(fucine);
    fucine->decks = new_object(fucine);
    fucine->mentions = new_object(fucine);
    fucine->held = new_object(fucine);
    fucine->replacers = new_object(fucine);
    fucine->endings = new_object(fucine);
    fucine->endings_used = new_object(fucine);
    return fucine;
}

void fucine_free(Fucine *fucine)
{
    json_decref(fucine->pool);
    writer_free(&fucine->report);
    free(fucine);
}

static json_t *rows_of_object(json_t *by_id)
{
    json_t *rows = json_array(), *row;
    const char *id;
    json_object_foreach (by_id, id, row)
        json_array_append(rows, row);
    return rows;
}

static void summarise(Fucine *fucine)
{
    put_format(&fucine->report,
               "Recipes: %zu. Items: %zu (stubs: %zu). Decks: %zu. Not carried over: %zu. "
               "Presentation keys dropped: %zu.\n",
               json_object_size(fucine->entities[RECIPES]), json_object_size(fucine->items),
               fucine->stubs, json_object_size(fucine->decks), fucine->losses,
               fucine->presentation);
}

json_t *fucine_convert(Fucine *fucine, FucineOptions options, Errors *errors)
{
    for (const char *const *recipe = options.deal; recipe && *recipe; recipe++)
        if (!make_beginnable(fucine, *recipe, errors))
            return NULL;
    flatten_entities(fucine);
    convert_cards(fucine);
    if (!convert_legacy(fucine, options.legacy, errors))
        return NULL;
    json_t *recipes = pooled(fucine, convert_recipes(fucine));
    add_stubs(fucine);
    for (const char *const *recipe = options.deal; recipe && *recipe; recipe++)
        if (!deal_for_recipe(fucine, recipes, *recipe, errors))
            return NULL;
    report_if_nothing_begins(fucine, recipes);
    summarise(fucine);
    return json_pack("{s[{ss sb sO}] so s{so sO}}", "people", "id", "player", "player", true, "inv",
                     fucine->held, "items", rows_of_object(fucine->items), "recipes", "decks",
                     rows_of_object(fucine->decks), "recipes", recipes);
}

const char *fucine_report(Fucine *fucine)
{
    return writer_text(&fucine->report);
}
