/* Whether the player's opening hand lets them begin anything, and dealing what a recipe needs. */
#include "server/fucine/internal.h"
#include <math.h>
#include <string.h>

#define DEAL PATH_KEY(NULL, "deal")

static double level_of(const Fucine *fucine, const char *item, const char *aspect)
{
    const json_t *aspects = json_object_get(json_object_get(fucine->items, item), "aspects");
    return (strcmp(item, aspect) == 0) + json_number_value(json_object_get(aspects, aspect));
}

static double total_held(const Fucine *fucine, const char *aspect)
{
    double total = 0;
    const char *item;
    json_t *count;
    json_object_foreach (fucine->held, item, count)
        total += json_number_value(count) * level_of(fucine, item, aspect);
    return total;
}

/* What the hand lacks of an aspect. The cards on the table are others than those put in. */
static double shortfall(const Fucine *fucine, const json_t *row, const char *aspect)
{
    double put_in = json_number_value(json_object_get(json_object_get(row, "req"), aspect));
    double loose = json_number_value(json_object_get(json_object_get(row, "tableReq"), aspect));
    double anywhere = json_number_value(json_object_get(json_object_get(row, "extantReq"), aspect));
    return strcmp(aspect, "start") == 0
               ? 0
               : greater(put_in + loose, anywhere) - total_held(fucine, aspect);
}

/* NULL if the hand has enough of everything. */
static const char *first_lacking(const Fucine *fucine, const json_t *row)
{
    static const char *const keys[] = {"req", "tableReq", "extantReq"};
    const char *aspect;
    json_t *bound;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        json_object_foreach (json_object_get(row, keys[i]), aspect, bound)
            if (json_number_value(bound) > 0 && shortfall(fucine, row, aspect) > 1e-9)
                return aspect;
    return NULL;
}

void report_if_nothing_begins(Fucine *fucine, const json_t *rows)
{
    json_t *row;
    size_t i;
    json_array_foreach (rows, i, row)
        if (json_object_get(json_object_get(row, "req"), "start") &&
            !json_object_get(row, "disabled") && !first_lacking(fucine, row))
            return;
    put_format(&fucine->report,
               "Nothing can be begun with the player's cards. Put the game's content "
               "first, or give --deal RECIPE for the cards that one needs.\n");
}

bool make_beginnable(Fucine *fucine, const char *recipe, Errors *errors)
{
    json_t *recipes = fucine->entities[RECIPES], *entity;
    Nearest nearest = {.to = lower_case(fucine, recipe)};
    const char *id;
    json_object_foreach (recipes, id, entity)
        nearest_offer(&nearest, id);
    json_t *layers = json_object_get(json_object_get(recipes, nearest.to), "layers");
    if (!layers)
        return refuse_unknown(errors, ERROR_INVALID, DEAL, "recipe", &nearest);
    json_t *last = json_array_get(layers, json_array_size(layers) - 1);
    json_object_set_new(json_object_get(last, "keys"), "craftable", json_true());
    return true;
}

static bool is_barred(const Fucine *fucine, const json_t *row, const char *item)
{
    const char *aspect;
    json_t *bound;
    json_object_foreach (json_object_get(row, "req"), aspect, bound)
        if (json_number_value(bound) == 0 && level_of(fucine, item, aspect) > 0)
            return true;
    return false;
}

/* An aspect is no card, so a card that has it is dealt, if there is one that the recipe allows. */
static const char *card_for(const Fucine *fucine, const json_t *row, const char *aspect)
{
    const char *id;
    json_t *item;
    if (!json_object_get(json_object_get(fucine->items, aspect), "data"))
        return aspect;
    json_object_foreach (fucine->items, id, item)
        if (!json_object_get(item, "data") && level_of(fucine, id, aspect) > 0 &&
            !is_barred(fucine, row, id))
            return id;
    return aspect;
}

bool deal_for_recipe(Fucine *fucine, const json_t *rows, const char *recipe, Errors *errors)
{
    const char *id = lower_case(fucine, recipe), *aspect;
    const json_t *row = NULL;
    for (size_t i = 0; !row || strcmp(json_string_value(json_object_get(row, "id")), id) != 0; i++)
        row = json_array_get(rows, i);
    if (json_object_get(row, "disabled"))
        return refuse(errors, DEAL, "%s has a requirement that is not carried over", id);
    /* Cards with negative aspects could undo each other for ever. */
    for (int dealt = 0; (aspect = first_lacking(fucine, row)); dealt++) {
        const char *card = card_for(fucine, row, aspect);
        double level = level_of(fucine, card, aspect);
        if (level <= 0 || dealt == 1000)
            return refuse(errors, DEAL, "no cards give %s the %s that it needs", id, aspect);
        double held = json_number_value(json_object_get(fucine->held, card));
        json_object_set_new(fucine->held, card,
                            number_json(held + ceil(shortfall(fucine, row, aspect) / level)));
    }
    return true;
}
