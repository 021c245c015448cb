#include "core/kernel/pieces.h"

/* Users' own values lie a few levels down. */
enum { PIECE_DEPTH = 2 * JSON_DEPTH_LIMIT };

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r';
}

static JsonText trimmed(JsonText text)
{
    while (text.size && is_blank(text.at[text.size - 1]))
        text.size--;
    while (text.size && is_blank(*text.at))
        text.at++, text.size--;
    return text;
}

bool pieces_check_bytes(JsonText document, Errors *errors)
{
    for (size_t i = 0; i < document.size; i++)
        if ((unsigned char)document.at[i] < ' ' && !is_blank(document.at[i]))
            return refuse_as(errors, ERROR_SYNTAX, NULL,
                             "not JSON: byte %zu is a control character; save it as UTF-8", i);
    return true;
}

static bool refuse_malformed(Errors *errors, const Path *at)
{
    return refuse_as(errors, ERROR_SYNTAX, at,
                     "not one complete JSON object: the file was cut short or damaged");
}

json_t *piece_parse(JsonText text, const Path *at, Errors *errors)
{
    if (!text.at) {
        refuse(errors, at, "is required");
        return NULL;
    }
    /* json_parse would skip a BOM, which may stand only at the start of the file. */
    if (json_text_of(text.at, text.size).size != text.size) {
        refuse_malformed(errors, at);
        return NULL;
    }
    Errors own = {0};
    json_t *json = json_parse(text.at, text.size, PIECE_DEPTH, &own);
    if (!json)
        refuse_as(errors, own.list.at->kind, at, "%s", own.list.at->detail);
    errors_free(&own);
    return json;
}

bool pieces_visit(JsonText object, VisitPiece visit, void *context, const Path *at, Errors *errors)
{
    if (!object.at)
        return refuse(errors, at, "is required");
    JsonText rest = trimmed(object), quoted, value;
    if (rest.size < 2 || *rest.at != '{' || rest.at[rest.size - 1] != '}')
        return refuse_malformed(errors, at);
    if (!trimmed((JsonText){rest.at + 1, rest.size - 2}).size)
        return true;
    while (json_text_next(&rest, &quoted, &value)) {
        json_t *key = piece_parse(quoted, at, errors);
        const char *text = json_string_value(key);
        bool visited = text ? visit(context, text, value, PATH_KEY(at, text))
                            : key && refuse_malformed(errors, at);
        json_decref(key);
        if (!visited)
            return false;
    }
    /* Only the closing brace may be left. */
    return rest.size == 1 || refuse_malformed(errors, at);
}

typedef struct {
    Pieces *pieces;
    Errors *errors;
} PieceCollector;

static bool collect(void *context, const char *key, JsonText value, const Path *at)
{
    PieceCollector *collector = context;
    Pieces *pieces = collector->pieces;
    if (json_object_get(pieces->positions, key))
        return refuse_as(collector->errors, ERROR_SYNTAX, at, "is given twice");
    json_object_set_new(pieces->positions, key, json_integer(pieces->values.count));
    vec_push(&pieces->values, value);
    return true;
}

bool pieces_open(Pieces *pieces, JsonText object, const Path *at, Errors *errors)
{
    *pieces = (Pieces){json_object()};
    return pieces_visit(object, collect, &(PieceCollector){pieces, errors}, at, errors);
}

JsonText pieces_take(Pieces *pieces, const char *key)
{
    const json_t *position = json_object_get(pieces->positions, key);
    JsonText value = position ? pieces->values.at[json_integer_value(position)] : (JsonText){0};
    json_object_del(pieces->positions, key);
    return value;
}

bool pieces_refuse_rest(const Pieces *pieces, const Path *at, Errors *errors)
{
    const char *key = json_object_iter_key(json_object_iter(pieces->positions));
    return !key || refuse(errors, PATH_KEY(at, key), "is an unknown key");
}

bool pieces_skip_rest(const Pieces *pieces, const Path *at, Errors *errors)
{
    const char *key;
    json_t *position;
    json_object_foreach (pieces->positions, key, position) {
        json_t *json =
            piece_parse(pieces->values.at[json_integer_value(position)], PATH_KEY(at, key), errors);
        if (!json)
            return false;
        json_decref(json);
    }
    return true;
}

void pieces_free(Pieces *pieces)
{
    json_decref(pieces->positions);
    vec_free(&pieces->values);
}
