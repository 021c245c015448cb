#include "api/openapi/schema.h"
#include "core/kernel/world_file.h"
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const char id_pattern[] = "^[^\\s<>=!+*:/|\"\\[\\]]{1,128}$";

Schemas schemas_new(const char *prefix)
{
    return (Schemas){.named = json_object(), .prefix = prefix, .refs = json_array()};
}

json_t *schemas_finish(Schemas *schemas)
{
    index_free(&schemas->names[SCHEMA_SENT]);
    index_free(&schemas->names[SCHEMA_RECEIVED]);
    json_decref(schemas->refs);
    return schemas->named;
}

json_t *schema_ref(const Schemas *schemas, const char *name)
{
    return json_pack("{s:s+}", "$ref", schemas->prefix, name);
}

static json_t *described(json_t *schema, const char *doc)
{
    if (doc)
        json_object_set_new(schema, "description", json_string(doc));
    return schema;
}

static json_t *either(json_t *first, json_t *second)
{
    return json_pack("{s:[oo]}", "anyOf", first, second);
}

static json_t *or_null(json_t *schema)
{
    json_t *type = json_object_get(schema, "type");
    if (!json_is_string(type) || json_object_get(schema, "enum"))
        return either(schema, json_pack("{s:s}", "type", "null"));
    json_object_set_new(schema, "type", json_pack("[Os]", type, "null"));
    return schema;
}

/* Objects */

static json_t *object_new(Direction direction, bool nested)
{
    json_t *object = json_pack("{s:s,s:{}}", "type", "object", "properties");
    if (direction == SCHEMA_SENT)
        json_object_update_new(
            object, json_pack("{s:{s:b},s:b}", "patternProperties",
                              nested ? "^(comment|\\$schema|data)$" : "^(comment|\\$schema)$", true,
                              "additionalProperties", false));
    return object;
}

static void add_property(json_t *object, const char *name, json_t *schema)
{
    json_object_set_new(json_object_get(object, "properties"), name, schema);
}

static bool is_required(const Field *field)
{
    return field->flags & REQUIRED && !field->initial;
}

static void add_fields(Schemas *schemas, json_t *object, const Type *type, Direction direction)
{
    for (uint32_t i = 0; type && i < type->count; i++) {
        const Field *field = &type->fields[i];
        add_property(object, field->name, schema_of_field(schemas, field, direction));
        if (direction != SCHEMA_SENT || !is_required(field))
            continue;
        if (!json_object_get(object, "required"))
            json_object_set_new(object, "required", json_array());
        json_array_append_new(json_object_get(object, "required"), json_string(field->name));
    }
}

static json_t *struct_schema(Schemas *schemas, const Type *type, Direction direction, bool nested)
{
    json_t *object = object_new(direction, nested);
    add_fields(schemas, object, type, direction);
    if (!type || !type->tuple)
        return object;
    /* A tuple may stop after its last required field. Each length is a choice of its own, since
     * type generators take every one of `prefixItems` to be required. */
    uint32_t least = type->count;
    while (least > 1 && !is_required(&type->fields[least - 1]))
        least--;
    json_t *items = json_array(), *choices = json_array();
    for (uint32_t length = 1; length <= type->count; length++) {
        json_array_append_new(items,
                              schema_of_field(schemas, &type->fields[length - 1], direction));
        if (length >= least)
            json_array_append_new(choices, json_pack("{s:s,s:o,s:b,s:i}", "type", "array",
                                                     "prefixItems", json_deep_copy(items), "items",
                                                     false, "minItems", (int)length));
    }
    json_decref(items);
    json_array_append_new(choices, object);
    return json_pack("{s:o}", "anyOf", choices);
}

json_t *schema_of_type(Schemas *schemas, const Type *type, Direction direction)
{
    return struct_schema(schemas, type, direction, false);
}

/* Named schemas. Types in different modules may have one name, so later ones are numbered. */

typedef struct {
    char text[96];
} Name;

static Name claim_name(Schemas *schemas, const char *wanted, Index *names, const void *owner)
{
    Name name;
    snprintf(name.text, sizeof name.text, "%.80s", wanted);
    for (char *c = name.text; *c; c++)
        if (!isalnum((unsigned char)*c))
            *c = '_';
    char *end = name.text + strlen(name.text);
    for (int number = 2; json_object_get(schemas->named, name.text); number++)
        snprintf(end, 12, "%d", number);
    json_object_set_new(schemas->named, name.text, json_true());
    json_t *ref = schema_ref(schemas, name.text);
    json_array_append_new(schemas->refs, ref);
    index_link(names, owner, ref);
    return name;
}

static json_t *struct_ref(Schemas *schemas, const Type *type, Direction direction)
{
    Index *names = &schemas->names[direction];
    if (!index_find(names, type)) {
        Name name = claim_name(schemas, type->name ? type->name : "Object", names, type);
        json_object_set_new(schemas->named, name.text,
                            struct_schema(schemas, type, direction, true));
    }
    return json_copy(index_find(names, type));
}

static json_t *codec_ref(Schemas *schemas, const Codec *codec)
{
    Index *names = &schemas->names[SCHEMA_SENT];
    if (!codec->schema || !codec->name)
        return codec->schema ? json_loads(codec->schema, 0, NULL) : json_object();
    if (!index_find(names, codec)) {
        Name name = claim_name(schemas, codec->name, names, codec);
        json_object_set_new(schemas->named, name.text, json_loads(codec->schema, 0, NULL));
    }
    return json_copy(index_find(names, codec));
}

/* Fields */

static json_t *number_schema(const Field *field, const char *type, Direction direction)
{
    if (direction == SCHEMA_RECEIVED)
        return json_pack("{s:s}", "type", type);
    double widest = field->kind == KIND_LONG ? 0x1p53 : field->kind == KIND_SMALL ? 2147 : 1e9;
    bool bounded = field->min < field->max;
    return json_pack("{s:s,s:o,s:o}", "type", type, "minimum",
                     number_json(bounded ? greater(field->min, -widest) : -widest), "maximum",
                     number_json(bounded ? lesser(field->max, widest) : widest));
}

/* The empty word means that none is chosen. It is written as null, and read in either form. */
static json_t *enum_schema(const Field *field, Direction direction)
{
    json_t *words = json_array();
    for (const char *const *word = field->words; *word; word++) {
        if (!**word)
            json_array_append_new(words, json_null());
        if (**word || direction != SCHEMA_RECEIVED)
            json_array_append_new(words, json_string(*word));
    }
    return json_pack("{s:o}", "enum", words);
}

static json_t *list_of(json_t *item, int exactly)
{
    json_t *list = json_pack("{s:s,s:o}", "type", "array", "items", item);
    if (exactly)
        json_object_update_new(list,
                               json_pack("{s:i,s:i}", "minItems", exactly, "maxItems", exactly));
    return list;
}

static json_t *value_schema(Schemas *schemas, const Field *field, Direction direction);

static json_t *map_schema(Schemas *schemas, const Type *entry, Direction direction)
{
    Type rest = entry_value_type(entry);
    json_t *value = rest.count == 1 ? schema_of_field(schemas, rest.fields, direction)
                                    : struct_schema(schemas, &rest, direction, true);
    return json_pack("{s:s,s:o,s:o}", "type", "object", "propertyNames",
                     value_schema(schemas, entry->fields, direction), "additionalProperties",
                     value);
}

static json_t *list_schema(Schemas *schemas, const Field *field, Direction direction)
{
    json_t *item = value_schema(schemas, field->item, direction);
    if (field->kind == KIND_ARRAY)
        return list_of(or_null(item), (int)(field->size / field->item->size));
    if (direction == SCHEMA_RECEIVED || !(field->flags & ONE_OR_MANY))
        return list_of(item, 0);
    json_t *list = list_of(json_incref(item), 0);
    return either(item, list);
}

static json_t *value_schema(Schemas *schemas, const Field *field, Direction direction)
{
    switch (field->kind) {
    case KIND_BOOL:
        return json_pack("{s:s}", "type", "boolean");
    case KIND_INT:
    case KIND_LONG:
        return number_schema(field, "integer", direction);
    case KIND_REAL:
    case KIND_FIXED:
    case KIND_SMALL:
        return number_schema(field, "number", direction);
    case KIND_RANGE:
        return either(number_schema(field, "number", direction),
                      list_of(number_schema(field, "number", direction), 2));
    case KIND_HEX:
        return json_pack("{s:s,s:s}", "type", "string", "pattern", "^[0-9a-f]{16}$");
    case KIND_ENUM:
        return enum_schema(field, direction);
    case KIND_ID:
        return json_pack("{s:s,s:s*}", "type", "string", "pattern",
                         direction == SCHEMA_SENT ? id_pattern : NULL);
    case KIND_TEXT:
    case KIND_PERSON:
    case KIND_DEF:
        return json_pack("{s:s}", "type", "string");
    case KIND_VALUE:
        return json_pack("{s:[ssss]}", "type", "string", "number", "boolean", "null");
    case KIND_STRUCT:
        return struct_ref(schemas, field->type, direction);
    case KIND_ARRAY:
    case KIND_LIST:
        return list_schema(schemas, field, direction);
    case KIND_MAP:
    case KIND_LARGE_MAP:
        return map_schema(schemas, field->type, direction);
    case KIND_CUSTOM:
        if (direction == SCHEMA_RECEIVED && field->codec->stored)
            return json_loads(field->codec->stored, 0, NULL);
        return codec_ref(schemas, field->codec);
    case KIND_JSON:
        break;
    }
    return json_object();
}

/* A custom field may be null here, since its codec decides whether null is valid. */
static bool may_be_null(const Field *field, Direction direction)
{
    if (direction == SCHEMA_SENT && field->flags & REQUIRED)
        return false;
    switch (field->kind) {
    case KIND_TEXT:
    case KIND_ID:
    case KIND_PERSON:
    case KIND_DEF:
    case KIND_LIST:
    case KIND_MAP:
    case KIND_LARGE_MAP:
    case KIND_CUSTOM:
        return true;
    default:
        return field->given;
    }
}

json_t *schema_of_field(Schemas *schemas, const Field *field, Direction direction)
{
    json_t *schema = value_schema(schemas, field, direction);
    if (may_be_null(field, direction))
        schema = or_null(schema);
    if (field->initial && direction == SCHEMA_SENT)
        json_object_set_new(schema, "default", json_loads(field->initial, JSON_DECODE_ANY, NULL));
    return described(schema, field->doc);
}

/* The world file */

static json_t *table_schema(Schemas *schemas, const Table *table)
{
    if (table->keyed) {
        json_t *value = schema_of_field(schemas, &table->type->fields[1], SCHEMA_SENT);
        return json_pack("{s:s,s:o}", "type", "object", "additionalProperties", value);
    }
    json_t *row = struct_schema(schemas, table->type, SCHEMA_SENT, true);
    for (int number = 0; number < MODULE_COUNT; number++)
        for (const Extension *added = module_at(number)->extensions; added && added->table; added++)
            if (added->table == table)
                add_fields(schemas, row, added->type, SCHEMA_SENT);
    return list_of(row, 0);
}

static void add_declarations(Schemas *schemas, json_t *section, const Module *module)
{
    for (const Table *const *table = module->tables; table && *table; table++)
        add_property(section, (*table)->name,
                     described(table_schema(schemas, *table), (*table)->doc));
    add_fields(schemas, section, module->declarations, SCHEMA_SENT);
}

static json_t *kernel_keys(void)
{
    json_t *file = object_new(SCHEMA_SENT, true);
    add_property(
        file, "seed",
        described(json_pack("{s:[ss],s:s}", "type", "string", "integer", "default", "kith"),
                  "All of the world's luck follows from this."));
    add_property(file, "start",
                 described(json_pack("{s:s,s:i,s:i,s:i}", "type", "number", "minimum", 0, "maximum",
                                     1000000000, "default", 0),
                           "The game minute at which the world begins."));
    add_property(file, "include",
                 described(list_of(json_pack("{s:s}", "type", "string"), 0),
                           "Files to merge beneath this one. Only from the command line."));
    return file;
}

json_t *schema_of_world_file(Schemas *schemas)
{
    json_t *file = kernel_keys(), *person = object_new(SCHEMA_SENT, true);
    json_t *config = object_new(SCHEMA_SENT, true), *module_config = object_new(SCHEMA_SENT, true);
    for (int number = 0; number < MODULE_COUNT; number++) {
        const Module *module = module_at(number);
        add_fields(schemas, person, module->person_def, SCHEMA_SENT);
        if (module->bare) {
            add_declarations(schemas, file, module);
            add_fields(schemas, config, module->settings, SCHEMA_SENT);
            continue;
        }
        json_t *section = described(object_new(SCHEMA_SENT, true), module->doc);
        add_declarations(schemas, section, module);
        add_property(file, module->name, section);
        add_property(module_config, module->name,
                     struct_schema(schemas, module->settings, SCHEMA_SENT, true));
    }
    json_object_set_new(person, "required", json_pack("[s]", "id"));
    add_property(file, "people", described(list_of(person, 0), "Who lives here."));
    add_property(file, "config", described(config, "The core's settings."));
    add_property(file, "moduleConfig", described(module_config, "Each module's settings."));
    return file;
}

json_t *world_schema_document(void)
{
    Schemas schemas = schemas_new("#/$defs/");
    json_t *document =
        json_pack("{s:s,s:s}", "$schema", "https://json-schema.org/draft/2020-12/schema", "title",
                  "A kith world file");
    json_object_update_new(document, schema_of_world_file(&schemas));
    json_object_set_new(document, "$defs", schemas_finish(&schemas));
    return document;
}
