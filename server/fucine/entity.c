/* Taking an entity's keys, reading their loose values, and reporting what cannot be used. */
#include "server/fucine/internal.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { QUOTE_LIMIT = 60 };

json_t *pooled(Fucine *fucine, json_t *value)
{
    json_array_append_new(fucine->pool, value);
    return value;
}

const char *pooled_text(Fucine *fucine, const char *format, ...)
{
    Writer text = {0};
    va_list args;
    va_start(args, format);
    put_vformat(&text, format, args);
    va_end(args);
    json_t *string = pooled(fucine, json_string_nocheck(writer_text(&text)));
    writer_free(&text);
    return json_string_value(string);
}

const char *lower_case(Fucine *fucine, const char *text)
{
    if (!strpbrk(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
        return text;
    char *lower = (char *)pooled_text(fucine, "%s", text);
    for (char *c = lower; *c; c++)
        if (*c >= 'A' && *c <= 'Z')
            *c = (char)(*c - 'A' + 'a');
    return lower;
}

/* The report */

void report_entry(Fucine *fucine, const char *file, const char *id, const char *key,
                  const char *why)
{
    Writer *out = &fucine->report;
    size_t start = out->size;
    put_format(out, "%s: %s: %s: %s", file, id, key, why);
    for (size_t i = start; i < out->size; i++)
        if ((unsigned char)out->at[i] < ' ' || out->at[i] == 0x7f)
            out->at[i] = '?';
    put_bytes(out, "\n", 1);
}

const char *entity_file(const Entity *entity, const char *key)
{
    const char *file = json_string_value(json_object_get(entity->files, key));
    return file ? file : entity->file;
}

static const char *spelled(const Entity *entity, const char *key)
{
    const char *written = json_string_value(json_object_get(entity->fucine->spellings, key));
    return pooled_text(entity->fucine, "%s%s", entity->within ? entity->within : "",
                       written ? written : key);
}

void report_loss(const Entity *entity, const char *key, const char *format, ...)
{
    Writer why = {0};
    va_list args;
    va_start(args, format);
    put_vformat(&why, format, args);
    va_end(args);
    report_entry(entity->fucine, entity_file(entity, key), entity->id, spelled(entity, key),
                 writer_text(&why));
    entity->fucine->losses++;
    writer_free(&why);
}

const char *excerpt_of(Fucine *fucine, const json_t *value)
{
    Writer out = {0};
    put_json(&out, value);
    const char *whole = writer_text(&out);
    size_t size = out.size < QUOTE_LIMIT ? out.size : QUOTE_LIMIT;
    while ((whole[size] & 0xc0) == 0x80)
        size++;
    const char *text = pooled_text(fucine, "%.*s%s", (int)size, whole, whole[size] ? "..." : "");
    writer_free(&out);
    return text;
}

/* Opening and closing */

Entity entity_open(Fucine *fucine, EntityKind kind, const char *id)
{
    const json_t *entity = json_object_get(fucine->entities[kind], id);
    const json_t *first = json_array_get(json_object_get(entity, "layers"), 0);
    return (Entity){fucine, id, json_string_value(json_object_get(first, "file")),
                    json_object_get(entity, "files"),
                    .keys = pooled(fucine, json_copy(json_object_get(entity, "keys")))};
}

Entity entity_inside(const Entity *outer, const char *key, const json_t *value)
{
    Fucine *fucine = outer->fucine;
    if (!json_is_object(value))
        report_loss(outer, key, "%s is not an object", excerpt_of(fucine, value));
    json_t *keys = json_is_object(value) ? json_copy((json_t *)value) : json_object();
    return (Entity){fucine, outer->id, entity_file(outer, key),
                    .within = pooled_text(fucine, "%s.", spelled(outer, key)),
                    .keys = pooled(fucine, keys)};
}

static bool is_presentation(const char *key)
{
    static const char *const keys[] = {"icon",       "image",        "burnimage",
                                       "noanim",     "noartneeded",  "ishidden",
                                       "resaturate", "drawmessages", "comments"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (strcmp(key, keys[i]) == 0)
            return true;
    return strncmp(key, "anim", 4) == 0 || strncmp(key, "signal", 6) == 0;
}

void entity_close(Entity *entity)
{
    const char *key;
    json_t *value;
    json_object_foreach (entity->keys, key, value) {
        if (is_presentation(key))
            entity->fucine->presentation++;
        else
            report_loss(entity, key, "not carried over");
    }
}

/* Loose values */

bool loose_amount(const json_t *value, double *amount)
{
    const char *text = json_string_value(value);
    char *rest = NULL;
    *amount = text ? strtod(text, &rest) : json_number_value(value);
    bool numeric =
        text ? rest != text && !text[strspn(text, " +-.0123456789")] && !rest[strspn(rest, " ")]
             : json_is_number(value);
    return numeric && fabs(*amount) <= 1e9;
}

const char *loose_id(Fucine *fucine, const json_t *value)
{
    const char *text = json_is_number(value) ? excerpt_of(fucine, value) : json_string_value(value);
    return text && is_id(text, strlen(text)) ? lower_case(fucine, text) : NULL;
}

json_t *loose_list(Fucine *fucine, const json_t *value)
{
    if (json_is_array(value))
        return (json_t *)value;
    return pooled(fucine, !value || json_is_null(value) ? json_array() : json_pack("[O]", value));
}

/* Taking keys. The entity's layers keep each value alive. */

json_t *entity_take(Entity *entity, const char *key)
{
    json_t *value = json_object_get(entity->keys, key);
    json_object_del(entity->keys, key);
    return json_is_null(value) ? NULL : value;
}

static bool is_blank(const json_t *value)
{
    return !value || (json_is_string(value) && !json_string_length(value));
}

const char *entity_text(Entity *entity, const char *key)
{
    const json_t *value = entity_take(entity, key);
    const char *text =
        json_is_number(value) ? excerpt_of(entity->fucine, value) : json_string_value(value);
    if (value && !text)
        report_loss(entity, key, "%s is not text", excerpt_of(entity->fucine, value));
    return text && *text && strcmp(text, ".") != 0 ? text : NULL;
}

const char *entity_id(Entity *entity, const char *key)
{
    const json_t *value = entity_take(entity, key);
    const char *id = loose_id(entity->fucine, value);
    if (!id && !is_blank(value))
        report_loss(entity, key, "%s is not a plain id", excerpt_of(entity->fucine, value));
    return id;
}

bool entity_flag(Entity *entity, const char *key)
{
    const json_t *value = entity_take(entity, key);
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    double number;
    if (json_is_true(value) || strcasecmp(text, "true") == 0)
        return true;
    if (loose_amount(value, &number))
        return number != 0;
    if (!is_blank(value) && !json_is_false(value) && strcasecmp(text, "false") != 0)
        report_loss(entity, key, "%s is neither true nor false", excerpt_of(entity->fucine, value));
    return false;
}

double entity_number(Entity *entity, const char *key, double otherwise, double most)
{
    const json_t *value = entity_take(entity, key);
    double number;
    if (is_blank(value))
        return otherwise;
    if (!loose_amount(value, &number)) {
        report_loss(entity, key, "%s is not a plain number", excerpt_of(entity->fucine, value));
        return otherwise;
    }
    if (number < 0 || number > most)
        report_loss(entity, key, "%.15g is taken as %.15g", number, clamp(number, 0, most));
    return clamp(number, 0, most);
}

json_t *entity_amounts(Entity *entity, const char *key, bool *lost)
{
    Fucine *fucine = entity->fucine;
    size_t losses = fucine->losses;
    json_t *given = entity_take(entity, key), *amounts = pooled(fucine, json_object()), *value;
    if (!given || (json_is_array(given) && !json_array_size(given)))
        return amounts;
    const char *consequence = lost ? ", so the recipe is never eligible" : "", *id;
    Entity entries = entity_inside(entity, key, given);
    json_object_foreach (entries.keys, id, value) {
        double amount;
        if (!is_id(id, strlen(id)))
            report_loss(&entries, id, "is not a plain id%s", consequence);
        else if (!loose_amount(value, &amount))
            report_loss(&entries, id, "%s is not a plain number%s", excerpt_of(fucine, value),
                        consequence);
        else
            json_object_set_new(amounts, id, number_json(amount));
    }
    if (lost && fucine->losses > losses)
        *lost = true;
    return amounts;
}

/* Writing */

void set_text(json_t *object, const char *key, const char *text)
{
    if (text)
        json_object_set_new(object, key, json_string(text));
}

void set_unless_empty(json_t *object, const char *key, json_t *value)
{
    if (json_object_size(value) || json_array_size(value))
        json_object_set(object, key, value);
}
