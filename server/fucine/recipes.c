/* A Fucine recipe is a fixed set of properties. Here they become steps, in the order in which
 * Fucine would apply them. */
#include "core/modules/recipe/limits.h"
#include "server/fucine/internal.h"
#include <math.h>
#include <string.h>

static void add_step(json_t *steps, const char *kind, json_t *value)
{
    json_array_append_new(steps, json_pack("{so}", kind, value));
}

static void add_say(json_t *steps, const char *text)
{
    if (text)
        add_step(steps, "say", json_string(text));
}

/* Requirements */

/* Fucine's -n is "fewer than n", and its 0 is no requirement at all. */
static json_t *take_requirements(Entity *recipe, const char *key, bool *lost)
{
    json_t *given = entity_amounts(recipe, key, lost), *value;
    json_t *req = pooled(recipe->fucine, json_object());
    const char *aspect;
    json_object_foreach (given, aspect, value) {
        double n = json_number_value(value);
        if (n > 0)
            json_object_set(req, aspect, value);
        else if (n < -1)
            json_object_set_new(req, aspect, json_pack("{so}", "max", number_json(ceil(-n) - 1)));
        else if (n < 0)
            json_object_set_new(req, aspect, json_integer(0));
    }
    mention_each(recipe, key, req);
    return req;
}

static void make_craftable(Entity *recipe, json_t *req)
{
    const char *verb = entity_id(recipe, "actionid");
    const char *item = verb ? verb_item(recipe, "actionid", verb) : NULL;
    if (!entity_flag(recipe, "craftable"))
        return;
    json_object_set_new(req, "start", json_integer(1));
    if (!item)
        return;
    if (!json_object_get(req, item))
        json_object_set_new(req, item, json_integer(1));
    if (!json_object_get(recipe->fucine->held, item))
        json_object_set_new(recipe->fucine->held, item, json_integer(1));
}

static void convert_eligibility(Entity *recipe, json_t *row)
{
    bool lost = false;
    json_t *req = take_requirements(recipe, "requirements", &lost);
    if (json_object_del(req, "start") == 0) {
        report_loss(recipe, "requirements",
                    "an aspect called start cannot be asked for, so the recipe is never eligible");
        lost = true;
    }
    make_craftable(recipe, req);
    set_unless_empty(row, "req", req);
    set_unless_empty(row, "tableReq", take_requirements(recipe, "tablereqs", &lost));
    set_unless_empty(row, "extantReq", take_requirements(recipe, "extantreqs", &lost));
    double most = ceil(entity_number(recipe, "maxexecutions", 0, 1e9));
    if (most > 0)
        json_object_set_new(row, "maxCompletions", number_json(most));
    if (lost)
        json_object_set_new(row, "disabled", json_true());
}

/* The warmup */

static void copy_amounts(Entity *slot, const char *key, json_t *rule, const char *name)
{
    json_t *amounts = entity_amounts(slot, key, NULL);
    mention_each(slot, key, amounts);
    set_unless_empty(rule, name, amounts);
}

/* `opened` has the ids of the recipe's earlier slots. */
static json_t *convert_slot(Entity *slot, json_t *opened)
{
    const char *id = entity_id(slot, "id");
    if (id && json_object_get(opened, id))
        report_loss(slot, "id", "%s is repeated, so this slot gets another id", id);
    for (size_t n = json_object_size(opened) + 1; !id || json_object_get(opened, id); n++)
        id = pooled_text(slot->fucine, "slot%zu", n);
    json_object_set_new(opened, id, json_true());
    json_t *rule = json_pack("{ss si}", "id", id, "max", 1);
    set_text(rule, "label", entity_text(slot, "label"));
    set_text(rule, "text", entity_text(slot, "description"));
    copy_amounts(slot, "required", rule, "allowed");
    copy_amounts(slot, "forbidden", rule, "forbidden");
    if (entity_flag(slot, "consumes"))
        json_object_set_new(rule, "consumes", json_true());
    if (entity_flag(slot, "greedy"))
        json_object_set_new(rule, "greedy", json_true());
    entity_close(slot);
    return rule;
}

static void add_warmup(Entity *recipe, json_t *steps)
{
    Fucine *fucine = recipe->fucine;
    json_t *slots = loose_list(fucine, entity_take(recipe, "slots")), *json;
    json_t *opened = pooled(fucine, json_object());
    size_t i;
    json_array_foreach (slots, i, json) {
        Entity slot = entity_inside(recipe, "slots", json);
        if (json_object_size(opened) == SLOT_LIMIT)
            report_loss(recipe, "slots", "only %d are open at once", SLOT_LIMIT);
        else if (json_is_object(json))
            add_step(steps, "slot", convert_slot(&slot, opened));
    }
    /* An `alt` enters after the wait, so its target needs one even of no length. */
    double warmup = entity_number(recipe, "warmup", 0, 1e9);
    if (warmup > 0 || (json_array_size(steps) && json_object_get(fucine->replacers, recipe->id)))
        add_step(steps, "wait", number_json(warmup));
    const char *id;
    json_object_foreach (opened, id, json)
        add_step(steps, "finishslot", json_string(id));
}

/* Completion */

static void add_draw(Entity *recipe, const char *key, json_t *steps, const char *deck, double count)
{
    double draws = floor(clamp(count, 0, DECK_LIMIT));
    if (draws != count)
        report_loss(recipe, key, "%.15g draws are taken as %.15g", count, draws);
    if (draws > 0)
        add_step(steps, "draw", json_pack("{so}", deck, number_json(draws)));
}

static void add_deck_effects(Entity *recipe, json_t *steps)
{
    json_t *draws = entity_amounts(recipe, "deckeffects", NULL), *count;
    const char *deck;
    json_object_foreach (draws, deck, count) {
        const char *owner = strncmp(deck, "deck.", 5) == 0 ? deck + 5 : "";
        bool internal = json_is_object(entity_peek(recipe->fucine, RECIPES, owner, "internaldeck"));
        if (internal || entity_exists(recipe->fucine, DECKS, deck))
            add_draw(recipe, "deckeffects", steps, deck, json_number_value(count));
        else
            report_loss(recipe, "deckeffects", "draws from the deck %s, which is not defined",
                        deck);
    }
}

static void add_internal_deck(Entity *recipe, json_t *steps)
{
    Fucine *fucine = recipe->fucine;
    const json_t *given = entity_take(recipe, "internaldeck");
    if (!given)
        return;
    const char *id = pooled_text(fucine, "deck.%s", recipe->id);
    Entity deck = entity_inside(recipe, "internaldeck", given);
    if (!json_is_object(given))
        return;
    if (strlen(id) > ID_LIMIT || entity_exists(fucine, DECKS, id)) {
        report_loss(recipe, "internaldeck", "its id %s is taken, or too long", id);
        return;
    }
    add_draw(recipe, "internaldeck", steps, id, entity_number(&deck, "draws", 1, 1e9));
    convert_deck(&deck, id);
}

static void add_effects(Entity *recipe, json_t *steps)
{
    json_t *effects = entity_amounts(recipe, "effects", NULL), *value;
    mention_each(recipe, "effects", effects);
    const char *id;
    json_object_foreach (effects, id, value) {
        double n = json_number_value(value);
        if (n != 0)
            add_step(steps, n > 0 ? "give" : "take", json_pack("{so}", id, number_json(fabs(n))));
    }
}

/* True if the recipe has one. */
static bool add_ending(Entity *recipe, json_t *steps)
{
    Fucine *fucine = recipe->fucine;
    const char *id = entity_id(recipe, "ending");
    if (!id)
        return false;
    json_t *step = json_pack("{ss}", "end", id);
    const json_t *wording = json_object_get(fucine->endings, id);
    if (wording) {
        const char *label = json_string_value(json_object_get(wording, "label"));
        const char *text = json_string_value(json_object_get(wording, "description"));
        add_say(steps, text ? text : label);
        if (label)
            json_object_set_new(step, "data", json_pack("{ss}", "label", label));
        json_object_set_new(fucine->endings_used, id, json_true());
    } else {
        report_loss(recipe, "ending", "the ending %s is not defined, so it has no text", id);
    }
    json_array_append_new(steps, step);
    return true;
}

static void add_completion(Entity *recipe, json_t *steps)
{
    add_say(steps, entity_text(recipe, "description"));
    json_t *catalysts = entity_amounts(recipe, "aspects", NULL);
    mention_each(recipe, "aspects", catalysts);
    add_step(steps, "trigger", json_incref(catalysts));
    add_deck_effects(recipe, steps);
    add_internal_deck(recipe, steps);
    add_effects(recipe, steps);
    if (!add_ending(recipe, steps))
        add_linked(recipe, steps);
}

static json_t *convert_recipe(Entity *recipe)
{
    json_t *row = json_pack("{ss}", "id", recipe->id), *steps = json_array();
    convert_eligibility(recipe, row);
    json_t *preview = pooled(recipe->fucine, json_object());
    const char *opening = entity_text(recipe, "startdescription");
    set_text(preview, "label", entity_text(recipe, "label"));
    set_text(preview, "text", opening);
    set_unless_empty(row, "preview", preview);
    add_say(steps, opening);
    add_warmup(recipe, steps);
    add_alternatives(recipe, steps);
    add_completion(recipe, steps);
    json_object_set_new(row, "effects", steps);
    entity_close(recipe);
    return row;
}

static void read_endings(Fucine *fucine)
{
    const char *id;
    json_t *layers;
    json_object_foreach (fucine->entities[ENDINGS], id, layers) {
        Entity ending = entity_open(fucine, ENDINGS, id);
        copy_wording(&ending, json_object_at(fucine->endings, id));
        entity_close(&ending);
    }
}

json_t *convert_recipes(Fucine *fucine)
{
    json_t *rows = json_array(), *layers;
    const char *id;
    read_endings(fucine);
    find_replacers(fucine);
    json_object_foreach (fucine->entities[RECIPES], id, layers) {
        Entity recipe = entity_open(fucine, RECIPES, id);
        json_array_append_new(rows, convert_recipe(&recipe));
    }
    json_object_foreach (fucine->entities[ENDINGS], id, layers) {
        Entity ending = entity_open(fucine, ENDINGS, id);
        if (!json_object_get(fucine->endings_used, id))
            report_loss(&ending, "endings", "no recipe ends with it");
    }
    return rows;
}
