/* What a world could ever provide, and so which recipes can never be eligible. A client may give
 * anyone any item, so every declared item counts as within reach. */
#include "core/modules/recipe/graph.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    Supply *supply;
    Index known;
    bool in_recipe;
} Survey;

static void provide(Supply *supply, Sym aspect, Sym item, Fixed level)
{
    if (level < 0)
        index_link(&supply->offset, aspect, item);
    if (level <= 0)
        return;
    Syms *items = index_find(&supply->providers, aspect);
    if (!items) {
        items = mem_new(sizeof *items);
        index_link(&supply->providers, aspect, items);
        vec_push(&supply->aspects, aspect);
    }
    vec_push(items, item);
}

static void note_item(Survey *survey, Sym item)
{
    if (!item || index_find(&survey->known, item))
        return;
    index_link(&survey->known, item, item);
    Amounts aspects = {0};
    totals_add(survey->supply->world, &aspects, item, FX_ONE);
    EACH (const Amount, aspect, aspects)
        provide(survey->supply, aspect->name, item, aspect->amount);
    vec_free(&aspects);
}

static void note_pile(Survey *survey, const Inventory *pile)
{
    if (pile)
        EACH_STACK (stack, *pile)
            note_item(survey, stack->item);
}

static void note_effect(void *context, const Effect *effect, const Arg *arg)
{
    Survey *survey = context;
    if (effect == recipe_effects && !survey->in_recipe)
        index_link(&survey->supply->invoked, arg->def, arg->def);
    else if (strcmp(effect->name, "give") == 0)
        note_item(survey, arg->text);
}

/* Effects may stand in any module's definitions, so they are found by walking the field tables. */

static void survey_field(Survey *survey, const Field *field, const char *value);

static void survey_struct(Survey *survey, const Type *type, const void *value)
{
    for (uint32_t i = 0; type && i < type->count; i++)
        survey_field(survey, &type->fields[i], (const char *)value + type->fields[i].offset);
}

static void survey_field(Survey *survey, const Field *field, const char *value)
{
    const Vec *vec = (const Vec *)value;
    if (field->codec == &effects_codec)
        effects_visit(*(const Effects *const *)value, note_effect, survey);
    if (field->kind == KIND_STRUCT)
        survey_struct(survey, field->type, value);
    for (size_t at = 0; field->kind == KIND_ARRAY && at < field->size; at += field->item->size)
        survey_field(survey, field->item, value + at);
    for (size_t i = 0; field->kind == KIND_LIST && i < vec->count; i++)
        survey_field(survey, field->item, vec->at + i * field->item->size);
    for (size_t i = 0; field->kind == KIND_MAP && i < vec->count; i++)
        survey_struct(survey, field->type, vec->at + i * field->type->size);
}

static void survey_module(Survey *survey, int number)
{
    const World *world = survey->supply->world;
    const Module *module = module_at(number);
    survey->in_recipe = number == MODULE_RECIPE;
    survey_struct(survey, module->declarations, module_declarations(world, number));
    survey_struct(survey, module->settings, module_settings(world, number));
    for (const Table *const *table = module->tables; table && *table; table++)
        EACH (Def *const, def, rows_of(world, *table)->all)
            survey_struct(survey, (*table)->type, *def);
    for (const Extension *more = module->extensions; more && more->table; more++)
        EACH (Def *const, def, rows_of(world, more->table)->all)
            survey_struct(survey, more->type, def_extension(*def, number));
}

static void survey_content(Survey *survey, const World *world)
{
    EACH (Def *const, item, rows_of(world, &item_table)->all) {
        const Element *element = def_extension(*item, MODULE_RECIPE);
        note_item(survey, (*item)->id);
        note_item(survey, element->decay_to);
        EACH (const Xtrigger, xtrigger, element->xtriggers)
            note_item(survey, xtrigger->result);
    }
    EACH (Def *const, def, rows_of(world, &deck_table)->all) {
        const Deck *deck = (const Deck *)*def;
        note_item(survey, deck->fallback);
        EACH (const Sym, card, deck->cards)
            note_item(survey, *card);
    }
    EACH_RECIPE (world, recipe) {
        EACH (const RecipeStep, step, recipe->steps) {
            note_item(survey, step->spawn.verb);
            EACH (const Amount, card, step->give)
                note_item(survey, card->name);
            if (step->kind == STEP_SLOT)
                index_link(&survey->supply->slots, step->slot.id, step);
        }
    }
}

Supply supply_survey(const World *world)
{
    Supply supply = {world};
    Survey survey = {&supply};
    survey_content(&survey, world);
    for (int module = 0; module < MODULE_COUNT; module++)
        survey_module(&survey, module);
    EACH (const PersonId, person, world->living)
        note_pile(&survey, table_of(world, *person));
    EACH (Def *const, place, rows_of(world, &place_table)->all)
        note_pile(&survey, place_inventory(world, (const Place *)*place));
    index_free(&survey.known);
    return supply;
}

void supply_free(Supply *supply)
{
    EACH (const Sym, aspect, supply->aspects) {
        Syms *items = index_find(&supply->providers, *aspect);
        vec_free(items);
        free(items);
    }
    vec_free(&supply->aspects);
    index_free(&supply->providers);
    index_free(&supply->offset);
    index_free(&supply->invoked);
    index_free(&supply->slots);
}

/* Requirements that cannot be met */

/* Finding the nearest word reads every aspect, which is too slow for each of very many recipes. */
enum { SUGGESTING_LIMIT = 2000 };

static void tell_unprovided(const Supply *supply, Sym aspect, Writer *why)
{
    Nearest nearest = {.to = aspect->text};
    if (supply->aspects.count <= SUGGESTING_LIMIT)
        EACH (const Sym, known, supply->aspects)
            nearest_offer(&nearest, (*known)->text);
    put_format(why, "it needs %s, which no item has", aspect->text);
    if (nearest.best)
        put_format(why, " (did you mean %s?)", nearest.best);
}

/* The aspect of which one such card is already too much, or NULL. */
static Sym limit_broken(const Supply *supply, const Requirements *limits, Sym item)
{
    EACH (const Requirement, limit, *limits)
        if (aspect_level(supply->world, item, limit->aspect) > limit->bounds.max &&
            !index_find(&supply->offset, limit->aspect))
            return limit->aspect;
    return NULL;
}

static bool is_out_of_reach(const Supply *supply, const Recipe *recipe, RequirementScope scope,
                            const Requirement *need, Writer *why)
{
    const Syms *items = index_find(&supply->providers, need->aspect);
    if (!items) {
        tell_unprovided(supply, need->aspect, why);
        return true;
    }
    Fixed most = 0;
    Sym barred_by = NULL;
    EACH (const Sym, item, *items) {
        Sym broken = limit_broken(supply, &recipe->req[scope], *item);
        broken = broken ? broken : limit_broken(supply, &recipe->req[SCOPE_EXTANT], *item);
        barred_by = broken ? broken : barred_by;
        if (!broken && !element_of(supply->world, *item)->unique)
            return false;
        most = fixed_add(most, broken ? 0 : aspect_level(supply->world, *item, need->aspect));
    }
    if (!most && barred_by)
        put_format(why, "it needs %s, and every item that has that has too much %s",
                   need->aspect->text, barred_by->text);
    else if (most < need->bounds.min)
        put_format(why, "it needs %.15g %s, and the unique items that have it give only %.15g",
                   real(need->bounds.min), need->aspect->text, real(most));
    return most < need->bounds.min;
}

bool is_impossible(const Supply *supply, const Recipe *recipe, Writer *why)
{
    if (recipe->disabled) {
        put_format(why, "it is disabled");
        return true;
    }
    for (RequirementScope scope = 0; scope < SCOPE_COUNT; scope++) {
        EACH (const Requirement, need, recipe->req[scope]) {
            if (need->bounds.min > need->bounds.max) {
                put_format(why, "its `min` for %s is above its `max`", need->aspect->text);
                return true;
            }
            if (need->bounds.min > 0 && is_out_of_reach(supply, recipe, scope, need, why))
                return true;
        }
    }
    return false;
}
