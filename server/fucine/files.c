/* From content files to layers: each mention of an entity, with its keys in lower case. */
#include "server/fucine/dialect.h"
#include "server/fucine/internal.h"
#include <string.h>

static const char *const kind_names[ENTITY_KINDS] = {"recipes", "elements", "verbs",
                                                     "decks",   "legacies", "endings"};

static const char *folded_key(Fucine *fucine, const char *key)
{
    static const char old_alt[] = "alternativerecipes";
    const char *lower = lower_case(fucine, key);
    if (lower != key && !json_object_get(fucine->spellings, lower))
        json_object_set_new(fucine->spellings, lower, json_string(key));
    size_t size = strcspn(lower, "$");
    bool old = size == strlen(old_alt) && strncmp(lower, old_alt, size) == 0;
    return old ? pooled_text(fucine, "alt%s", lower + size) : lower;
}

static json_t *folded(Fucine *fucine, json_t *json)
{
    if (!json_is_object(json) && !json_is_array(json))
        return json_incref(json);
    json_t *copy = json_is_object(json) ? json_object() : json_array(), *value;
    const char *key;
    size_t i;
    json_array_foreach (json, i, value)
        json_array_append_new(copy, folded(fucine, value));
    json_object_foreach (json, key, value)
        json_object_set_new(copy, folded_key(fucine, key), folded(fucine, value));
    return copy;
}

static bool is_one_of(const char *key, const char *const *words)
{
    size_t size = strcspn(key, "$");
    for (; *words; words++)
        if (strlen(*words) == size && strncmp(key, *words, size) == 0)
            return true;
    return false;
}

bool defines_recipe(const json_t *link)
{
    static const char *const recipe_keys[] = {"actionid",    "label",        "startdescription",
                                              "description", "requirements", "tablereqs",
                                              "extantreqs",  "effects",      "aspects",
                                              "slots",       "warmup",       "alt",
                                              "linked",      "craftable",    "maxexecutions",
                                              "deckeffects", "internaldeck", "ending",
                                              "mutations",   "purge",        "haltverb",
                                              "deleteverb",  "portaleffect", "hintonly",
                                              "inductions",  "extends",      NULL};
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)link, key, value)
        if (is_one_of(key, recipe_keys))
            return true;
    return false;
}

static void add_layer(Fucine *fucine, EntityKind kind, const char *file, json_t *keys);

static void add_inline_recipes(Fucine *fucine, const char *file, json_t *recipe)
{
    static const char *const link_keys[] = {"chance", "additional", "challenges", "expulsion"};
    const char *key;
    json_t *links, *link;
    size_t i;
    json_object_foreach (recipe, key, links) {
        if (!is_one_of(key, (const char *const[]){"alt", "linked", NULL}) || strstr(key, "$remove"))
            continue;
        links = loose_list(fucine, links);
        json_array_foreach (links, i, link) {
            if (!defines_recipe(link) || !loose_id(fucine, json_object_get(link, "id")))
                continue;
            json_t *own = pooled(fucine, json_copy(link));
            for (size_t k = 0; k < COUNT_OF(link_keys); k++)
                json_object_del(own, link_keys[k]);
            add_layer(fucine, RECIPES, file, own);
        }
    }
}

static void add_layer(Fucine *fucine, EntityKind kind, const char *file, json_t *keys)
{
    const char *id = loose_id(fucine, json_object_get(keys, "id"));
    if (!id) {
        const json_t *given = json_object_get(keys, "id");
        report_loss(&(Entity){fucine, excerpt_of(fucine, given ? given : keys), file}, "id",
                    "one of the %s has no plain id, and is left out", kind_names[kind]);
        return;
    }
    if (!entity_exists(fucine, kind, id))
        json_object_set_new(fucine->entities[kind], id, json_pack("{s[]}", "layers"));
    json_array_append_new(json_object_get(json_object_get(fucine->entities[kind], id), "layers"),
                          json_pack("{so sO}", "file", json_string_nocheck(file), "keys", keys));
    if (kind == RECIPES)
        add_inline_recipes(fucine, file, keys);
}

EntityKind kind_named(const char *name)
{
    EntityKind kind = 0;
    while (kind < ENTITY_KINDS && strcmp(kind_names[kind], name) != 0)
        kind++;
    return kind;
}

static void add_entities(Fucine *fucine, const char *file, const char *name, json_t *list)
{
    EntityKind kind = kind_named(name);
    json_t *keys;
    size_t i;
    json_array_foreach (list, i, keys) {
        const char *id = loose_id(fucine, json_object_get(keys, "id"));
        if (kind < ENTITY_KINDS)
            add_layer(fucine, kind, file, keys);
        else
            report_loss(&(Entity){fucine, id ? id : "(no id)", file}, name,
                        "this kind is not carried over");
    }
}

json_t *read_content(Fucine *fucine, const char *bytes, size_t size, Errors *errors)
{
    json_t *parsed = fucine_parse(bytes, size, errors);
    json_t *content = parsed ? pooled(fucine, folded(fucine, parsed)) : NULL;
    json_decref(parsed);
    if (!content || json_is_object(content))
        return content;
    refuse(errors, NULL, "line 1: must be an object, such as {\"recipes\": [...]}");
    return NULL;
}

bool fucine_add(Fucine *fucine, const char *file, const char *bytes, size_t size, Errors *errors)
{
    json_t *content = read_content(fucine, bytes, size, errors), *list;
    const char *name;
    json_object_foreach (content, name, list)
        add_entities(fucine, file, name, loose_list(fucine, list));
    return content;
}
