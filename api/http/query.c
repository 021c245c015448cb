#include "api/http/query.h"
#include "core/base/json.h"
#include "core/schema/read.h"
#include <string.h>

const Type nothing_type = {.name = "Nothing"};

/* NULL if it is not JSON. */
static json_t *parse_quietly(const char *text)
{
    Errors errors = {0};
    json_t *json = json_parse(text, strlen(text), JSON_DEPTH_LIMIT, &errors);
    errors_free(&errors);
    return json;
}

static bool codec_takes(const Codec *codec, const json_t *json)
{
    const char *schema = codec->schema;
    if (!schema || !strstr(schema, "\"string\""))
        return true;
    if (json_is_number(json))
        return strstr(schema, "\"number\"") || strstr(schema, "\"integer\"");
    return json_is_boolean(json) ? strstr(schema, "\"boolean\"") != NULL : !json_is_null(json);
}

/* Returns NULL if the value should stay text. */
static json_t *typed_value(const Field *field, const char *text)
{
    switch (field->kind) {
    case KIND_TEXT:
    case KIND_ID:
    case KIND_PERSON:
    case KIND_DEF:
    case KIND_ENUM:
    case KIND_HEX:
        return NULL;
    case KIND_BOOL:
        if (!*text || strcmp(text, "1") == 0 || strcmp(text, "0") == 0)
            return json_boolean(*text != '0');
        break;
    case KIND_LIST:
        if (*text != '[' && field->flags & ONE_OR_MANY)
            return typed_value(field->item, text);
        break;
    default:
        break;
    }
    json_t *json = parse_quietly(text);
    if (json && field->kind == KIND_CUSTOM && !codec_takes(field->codec, json)) {
        json_decref(json);
        return NULL;
    }
    return json;
}

/* Whether `key=` counts as absent. It does not for a flag, or where empty text is a value. */
static bool is_left_blank(const Field *field)
{
    return field->kind != KIND_BOOL && field->kind != KIND_VALUE &&
           !(field->kind == KIND_TEXT && field->flags & REQUIRED);
}

bool query_add(json_t *args, const Type *type, const char *key, const char *text, Errors *errors)
{
    if (json_object_get(args, key))
        return refuse(errors, PATH_KEY(NULL, key), "is given twice");
    const Field *field = type ? type_field(type, key) : NULL;
    if (field && !*text && is_left_blank(field))
        return true;
    json_t *value = field ? typed_value(field, text) : NULL;
    if (json_object_set_new(args, key, value ? value : json_string(text)) != 0)
        return refuse(errors, PATH_KEY(NULL, key), "is not UTF-8");
    return true;
}

bool read_without_world(const Type *type, json_t *json, void *value, Symbols *symbols,
                        Errors *errors)
{
    Names names = {.symbols = symbols};
    Reader reader = {.world = (World *)&names, .errors = errors};
    bool read = read_struct(&reader, type, json, value, NULL);
    reader_free(&reader);
    return read;
}
