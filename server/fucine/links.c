/* A recipe's `alt` and `linked`, as `seek` and `spawn` steps. */
#include "server/fucine/internal.h"

typedef struct {
    const char *to; /* NULL if the link cannot be carried over. */
    double chance;  /* 0 to 1. */
    bool additional;
} RecipeLink;

static const json_t *target_of(const json_t *link)
{
    return json_is_object(link) ? json_object_get(link, "id") : link;
}

void find_replacers(Fucine *fucine)
{
    const char *id;
    json_t *entity, *link;
    size_t i;
    json_object_foreach (fucine->entities[RECIPES], id, entity) {
        const json_t *links = loose_list(fucine, entity_peek(fucine, RECIPES, id, "alt"));
        json_array_foreach (links, i, link) {
            const char *to = loose_id(fucine, target_of(link));
            if (to)
                json_object_set_new(fucine->replacers, to, json_true());
        }
    }
}

static void read_link_keys(const Entity *recipe, const char *key, const json_t *json,
                           RecipeLink *link)
{
    Entity keys = entity_inside(recipe, key, json);
    entity_take(&keys, "id");
    link->chance = lesser(entity_number(&keys, "chance", 100, 1e9), 100) / 100;
    link->additional = entity_flag(&keys, "additional");
    if (link->to && defines_recipe(json)) {
        /* The other keys went to the recipe that it defines. */
        keys.keys = pooled(recipe->fucine,
                           json_pack("{sO* sO*}", "challenges", json_object_get(json, "challenges"),
                                     "expulsion", json_object_get(json, "expulsion")));
    }
    entity_close(&keys);
}

static RecipeLink read_link(const Entity *recipe, const char *key, const json_t *json)
{
    Fucine *fucine = recipe->fucine;
    const json_t *target = target_of(json);
    RecipeLink link = {loose_id(fucine, target), 1};
    if (json_is_object(json))
        read_link_keys(recipe, key, json, &link);
    if (!target)
        report_loss(recipe, key, "a link has no id");
    else if (!link.to)
        report_loss(recipe, key, "the link to %s is not to a plain id", excerpt_of(fucine, target));
    else if (!entity_exists(fucine, RECIPES, link.to))
        report_loss(recipe, key, "links to the recipe %s, which is not defined", link.to);
    else
        return link;
    return (RecipeLink){0};
}

static json_t *with_chance(json_t *object, double chance)
{
    if (chance < 1)
        json_object_set_new(object, "chance", number_json(chance));
    return object;
}

static json_t *spawn_step(const Entity *recipe, RecipeLink link)
{
    Fucine *fucine = recipe->fucine;
    json_t *spawn = with_chance(json_pack("{ss}", "recipe", link.to), link.chance);
    const char *verb = loose_id(fucine, entity_peek(fucine, RECIPES, link.to, "actionid"));
    if (verb) {
        Entity target = entity_open(fucine, RECIPES, link.to);
        set_text(spawn, "verb", verb_item(&target, "actionid", verb));
    }
    return json_pack("{so}", "spawn", spawn);
}

static json_t *lead_of(RecipeLink link, bool after_wait)
{
    if (link.chance >= 1 && !after_wait)
        return json_string(link.to);
    json_t *lead = with_chance(json_pack("{ss}", "id", link.to), link.chance);
    if (after_wait)
        json_object_set_new(lead, "afterWait", json_true());
    return lead;
}

/* An empty `seek` would search all content, so none is written. */
static void flush_leads(json_t *leads, json_t *steps)
{
    if (json_array_size(leads))
        json_array_append_new(steps, json_pack("{so}", "seek", json_copy(leads)));
    json_array_clear(leads);
}

/* A replacement cancels the additional ones, so they all follow the seek. */
void add_alternatives(Entity *recipe, json_t *steps)
{
    Fucine *fucine = recipe->fucine;
    json_t *links = loose_list(fucine, entity_take(recipe, "alt")), *json;
    json_t *leads = pooled(fucine, json_array()), *spawns = pooled(fucine, json_array());
    size_t i;
    json_array_foreach (links, i, json) {
        RecipeLink link = read_link(recipe, "alt", json);
        if (link.to && link.additional)
            json_array_append_new(spawns, spawn_step(recipe, link));
        else if (link.to)
            json_array_append_new(leads, lead_of(link, true));
    }
    flush_leads(leads, steps);
    json_array_extend(steps, spawns);
}

/* An additional one is reached only if no link before it has passed. */
void add_linked(Entity *recipe, json_t *steps)
{
    Fucine *fucine = recipe->fucine;
    json_t *links = loose_list(fucine, entity_take(recipe, "linked")), *json;
    json_t *leads = pooled(fucine, json_array());
    size_t i;
    json_array_foreach (links, i, json) {
        RecipeLink link = read_link(recipe, "linked", json);
        if (link.to && link.additional) {
            flush_leads(leads, steps);
            json_array_append_new(steps, spawn_step(recipe, link));
        } else if (link.to) {
            json_array_append_new(leads, lead_of(link, false));
        }
    }
    flush_leads(leads, steps);
}
