/* A translation file repeats entities by id, often with all their other keys. Only its wording is
 * taken, and is written over that of the layers so far. */
#include "server/fucine/internal.h"
#include <string.h>

static const char *const wording_keys[] = {"label", "description", "startdescription"};

static void copy_wording_over(json_t *keys, const json_t *translated)
{
    for (size_t i = 0; i < COUNT_OF(wording_keys); i++)
        if (json_is_string(json_object_get(translated, wording_keys[i])))
            json_object_set(keys, wording_keys[i], json_object_get(translated, wording_keys[i]));
}

/* A slot is matched by its id or, if its translation has none, by its place. */
static void translate_slots(Fucine *fucine, json_t *keys, const json_t *translated)
{
    const json_t *slots = loose_list(fucine, json_object_get(keys, "slots"));
    const json_t *translations = loose_list(fucine, json_object_get(translated, "slots"));
    json_t *slot, *translation;
    size_t i, j;
    json_array_foreach (translations, i, translation) {
        const char *id = loose_id(fucine, json_object_get(translation, "id"));
        json_array_foreach (slots, j, slot) {
            const char *own = loose_id(fucine, json_object_get(slot, "id"));
            if (id ? own && strcmp(id, own) == 0 : i == j)
                copy_wording_over(slot, translation);
        }
    }
}

static void translate_entities(Fucine *fucine, EntityKind kind, const json_t *given)
{
    const json_t *list = loose_list(fucine, given);
    json_t *translated, *layer;
    size_t i, j;
    json_array_foreach (list, i, translated) {
        const char *id = loose_id(fucine, json_object_get(translated, "id"));
        const json_t *entity = id ? json_object_get(fucine->entities[kind], id) : NULL;
        json_array_foreach (json_object_get(entity, "layers"), j, layer) {
            json_t *keys = json_object_get(layer, "keys");
            copy_wording_over(keys, translated);
            copy_wording_over(json_object_get(keys, "internaldeck"),
                              json_object_get(translated, "internaldeck"));
            translate_slots(fucine, keys, translated);
        }
        if (entity && kind == RECIPES) { /* A link may define a recipe. */
            translate_entities(fucine, RECIPES, json_object_get(translated, "alt"));
            translate_entities(fucine, RECIPES, json_object_get(translated, "linked"));
        }
    }
}

bool fucine_translate(Fucine *fucine, const char *bytes, size_t size, Errors *errors)
{
    json_t *content = read_content(fucine, bytes, size, errors), *list;
    const char *name;
    json_object_foreach (content, name, list)
        if (kind_named(name) < ENTITY_KINDS)
            translate_entities(fucine, kind_named(name), list);
    return content;
}
