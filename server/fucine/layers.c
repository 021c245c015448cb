/* Flattening an entity's layers: a repeated id, `extends`, and the `$` edits. */
#include "server/fucine/internal.h"
#include <string.h>

enum { ANCESTRY_LIMIT = 100 };

bool entity_exists(const Fucine *fucine, EntityKind kind, const char *id)
{
    return json_object_get(fucine->entities[kind], id) != NULL;
}

const json_t *entity_peek(const Fucine *fucine, EntityKind kind, const char *id, const char *key)
{
    return json_object_get(json_object_get(json_object_get(fucine->entities[kind], id), "keys"),
                           key);
}

/* Edits. Each gives a new value, since the old may be shared with a base; or NULL if it cannot. */

static json_t *joined(Fucine *fucine, const json_t *first, const json_t *second)
{
    json_t *list = json_copy(loose_list(fucine, first));
    json_array_extend(list, loose_list(fucine, second));
    return list;
}

static json_t *prepended(Fucine *fucine, const json_t *old, const json_t *more)
{
    return joined(fucine, more, old);
}

static json_t *added(Fucine *fucine, const json_t *old, const json_t *more)
{
    (void)fucine;
    if (!json_is_object(more) || (old && !json_is_object(old)))
        return NULL;
    json_t *map = old ? json_copy((json_t *)old) : json_object();
    json_object_update(map, (json_t *)more);
    return map;
}

static const char *name_of(Fucine *fucine, const json_t *entry)
{
    const char *id = loose_id(fucine, json_is_object(entry) ? json_object_get(entry, "id") : entry);
    return id ? id : "";
}

static json_t *without(Fucine *fucine, const json_t *old, const json_t *unwanted)
{
    if (!old)
        return json_null();
    if (!json_is_object(old) && !json_is_array(old))
        return NULL;
    json_t *rest = json_copy((json_t *)old), *names = pooled(fucine, json_object()), *entry;
    const json_t *list = loose_list(fucine, unwanted);
    size_t i;
    json_array_foreach (list, i, entry)
        if (*name_of(fucine, entry))
            json_object_set(names, name_of(fucine, entry), json_true());
    if (json_is_object(unwanted) && !json_object_size(names))
        json_object_update(names, (json_t *)unwanted);
    const char *name;
    json_object_foreach (names, name, entry)
        json_object_del(rest, name);
    for (i = json_array_size(rest); i-- > 0;)
        if (json_object_get(names, name_of(fucine, json_array_get(rest, i))))
            json_array_remove(rest, i);
    return rest;
}

static const struct Edit {
    const char *suffix;
    json_t *(*apply)(Fucine *fucine, const json_t *old, const json_t *argument);
} edits[] = {{"$append", joined}, {"$prepend", prepended}, {"$add", added}, {"$remove", without}};

static const struct Edit *edit_in(const char *key)
{
    const char *suffix = strchr(key, '$');
    for (size_t i = 0; suffix && suffix != key && i < COUNT_OF(edits); i++)
        if (strcmp(suffix, edits[i].suffix) == 0)
            return &edits[i];
    return NULL;
}

/* Flattening */

typedef struct {
    EntityKind kind;
    int depth;
    json_t *keys, *files;
    bool based; /* An earlier layer, or a base, has been found. */
    Entity layer;
} Flattening;

static void set_key(Flattening *flat, const char *key, json_t *value)
{
    json_object_set_new(flat->keys, key, value);
    json_object_set_new(flat->files, key, json_string_nocheck(flat->layer.file));
}

static void apply_edit(Flattening *flat, const char *key, const json_t *argument)
{
    Fucine *fucine = flat->layer.fucine;
    const struct Edit *edit = edit_in(key);
    const char *property = pooled_text(fucine, "%.*s", (int)strcspn(key, "$"), key);
    const json_t *old = json_object_get(flat->keys, property);
    json_t *value = edit ? edit->apply(fucine, json_is_null(old) ? NULL : old, argument) : NULL;
    if (!value) {
        report_loss(&flat->layer, key, edit ? "does not fit what it edits" : "not carried over");
        return;
    }
    if (!flat->based)
        report_loss(&flat->layer, key, "patches a base that is missing; only this part is kept");
    set_key(flat, property, value);
}

static const json_t *flatten(Fucine *fucine, EntityKind kind, const char *id, int depth);

/* The entity's own keys win, and then those of its later bases. */
static void inherit(Flattening *flat, const json_t *bases)
{
    Fucine *fucine = flat->layer.fucine;
    for (size_t i = json_array_size(bases); i-- > 0;) {
        const char *id = loose_id(fucine, json_array_get(bases, i));
        if (id && strcmp(id, flat->layer.id) == 0 && flat->based)
            continue;
        const json_t *base = id ? flatten(fucine, flat->kind, id, flat->depth + 1) : NULL;
        if (!base) {
            report_loss(&flat->layer, "extends", "the base %s is missing, or circular",
                        excerpt_of(fucine, json_array_get(bases, i)));
            continue;
        }
        json_object_update_missing(flat->keys, json_object_get(base, "keys"));
        json_object_update_missing(flat->files, json_object_get(base, "files"));
        flat->based = true;
    }
}

static void apply_layer(Flattening *flat, json_t *keys)
{
    inherit(flat, loose_list(flat->layer.fucine, json_object_get(keys, "extends")));
    const char *key;
    json_t *value;
    json_object_foreach (keys, key, value)
        if (!strchr(key, '$') && strcmp(key, "id") != 0 && strcmp(key, "extends") != 0)
            set_key(flat, key, json_incref(value));
    json_object_foreach (keys, key, value)
        if (strchr(key, '$'))
            apply_edit(flat, key, value);
    flat->based = true;
}

/* NULL if it is not defined, or is being flattened already. */
static const json_t *flatten(Fucine *fucine, EntityKind kind, const char *id, int depth)
{
    json_t *entity = json_object_get(fucine->entities[kind], id), *layer;
    if (json_object_get(entity, "keys"))
        return entity;
    if (!entity || json_object_get(entity, "files") || depth > ANCESTRY_LIMIT)
        return NULL;
    Flattening flat = {kind, depth, json_object(), json_object()};
    json_object_set_new(entity, "files", flat.files);
    size_t i;
    json_array_foreach (json_object_get(entity, "layers"), i, layer) {
        flat.layer = (Entity){fucine, id, json_string_value(json_object_get(layer, "file"))};
        apply_layer(&flat, json_object_get(layer, "keys"));
    }
    json_object_set_new(entity, "keys", flat.keys);
    return entity;
}

void flatten_entities(Fucine *fucine)
{
    const char *id;
    json_t *entity;
    for (EntityKind kind = 0; kind < ENTITY_KINDS; kind++)
        json_object_foreach (fucine->entities[kind], id, entity)
            flatten(fucine, kind, id, 0);
}
