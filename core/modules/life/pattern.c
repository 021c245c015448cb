#include "core/modules/life/pattern.h"
#include "core/base/json.h"
#include <stdlib.h>
#include <string.h>

static const Field hole_field = {.size = sizeof(const Expr *), .kind = EXPR};

static bool is_hole(const json_t *json)
{
    return json_is_string(json) && json_string_value(json)[0] == '=';
}

/* A routine's `when` is read each time that the routine is, so it passes through unfilled. */
static bool passes_through(const char *key)
{
    return strcmp(key, "when") == 0 || strcmp(key, "comment") == 0;
}

static json_t *json_of(Value value)
{
    switch (value.kind) {
    case VALUE_BOOL:
        return json_boolean(value.number != 0);
    case VALUE_NUMBER:
        if (fixed(value.number) % FX_ONE == 0)
            return json_integer(fixed(value.number) / FX_ONE);
        return json_real(real(fixed(value.number)));
    case VALUE_TEXT:
        return json_stringn(value.text->text, value.text->size);
    default:
        return json_null();
    }
}

static json_t *filled(json_t *json, const Expr *const **hole, const Ctx *ctx)
{
    if (is_hole(json))
        return json_of(expr_value(*(*hole)++, ctx));
    json_t *copy = json_copy(json), *member;
    const char *key;
    for (size_t i = 0; i < json_array_size(json); i++)
        json_array_set_new(copy, i, filled(json_array_get(json, i), hole, ctx));
    json_object_foreach (json, key, member)
        json_object_set_new(
            copy, key, passes_through(key) ? json_deep_copy(member) : filled(member, hole, ctx));
    return copy;
}

json_t *pattern_fill(const DefPattern *pattern, const Ctx *ctx)
{
    const Expr *const *hole = pattern->holes.at;
    return filled(pattern->json, &hole, ctx);
}

/* Reading. The JSON around the expressions is checked by reading it as a definition, and ignoring
 * the errors that point at an expression. */

/* `places` gets one entry for each expression, only to record its JSON Pointer. */
static void read_holes(Reader *reader, DefPattern *pattern, json_t *json, const Path *at,
                       Errors *places)
{
    if (is_hole(json)) {
        read_field(reader, &hole_field, json, vec_add(&pattern->holes), at);
        refuse(places, at, "an expression");
    }
    const char *key;
    json_t *member;
    for (size_t i = 0; i < json_array_size(json); i++)
        read_holes(reader, pattern, json_array_get(json, i), PATH_INDEX(at, i), places);
    json_object_foreach (json, key, member)
        if (!passes_through(key))
            read_holes(reader, pattern, member, PATH_KEY(at, key), places);
}

static bool awaits_a_hole(const Error *error, const Errors *places)
{
    if (strstr(error->detail, "unknown key") == error->detail)
        return false;
    size_t size = strlen(error->pointer);
    EACH (const Error, place, places->list)
        if (strncmp(place->pointer, error->pointer, size) == 0 &&
            (!place->pointer[size] || place->pointer[size] == '/'))
            return true;
    return false;
}

static void pass_on(Errors *errors, const Error *error)
{
    if (errors->total++ < ERRORS_KEPT)
        vec_push(&errors->list,
                 (Error){error->kind, mem_text(error->pointer), mem_text(error->detail)});
}

typedef void TrialReading(Reader *reader, const Field *field, json_t *json, const Path *at);

static bool read_with_trial(Reader *reader, const Field *field, json_t *json, DefPattern *pattern,
                            const Path *at, TrialReading *trial)
{
    size_t before = reader->errors->total;
    Errors places = {0}, complaints = {0};
    pattern->json = json_sorted(json);
    read_holes(reader, pattern, pattern->json, at, &places);
    if (places.total > ERRORS_KEPT)
        refuse(reader->errors, at, "may hold at most %d expressions", ERRORS_KEPT);

    /* People who have left are allowed, because a later `define` reads the pattern again. */
    Reader trier = {.world = reader->world, .errors = &complaints, .stored = true};
    json_t *copy = json_deep_copy(pattern->json);
    if (!reader->stored)
        trial(&trier, field, copy, at);
    EACH (const Error, complaint, complaints.list)
        if (!awaits_a_hole(complaint, &places))
            pass_on(reader->errors, complaint);
    json_decref(copy);
    reader_free(&trier);
    errors_free(&complaints);
    errors_free(&places);
    return reader->errors->total == before;
}

static void try_item(Reader *reader, const Field *field, json_t *json, const Path *at)
{
    void *value = mem_new(field->item->size);
    read_field(reader, field->item, json, value, at);
    field_free(field->item, value);
    free(value);
}

static bool read_pattern(Reader *reader, const Field *field, json_t *json, void *value,
                         const Path *at)
{
    return read_with_trial(reader, field, json, value, at, try_item);
}

static void try_person(Reader *reader, const Field *field, json_t *json, const Path *at)
{
    (void)field;
    Share shares[MODULE_COUNT];
    size_t count = 0;
    for (int module = 0; module < MODULE_COUNT; module++) {
        const Type *type = module_at(module)->person_def;
        if (type)
            shares[count++] = (Share){type, mem_new(type->size)};
    }
    json_object_set_new(json, "id", json_string("child"));
    read_shared(reader, shares, count, json, at);
    for (size_t i = 0; i < count; i++) {
        struct_free(shares[i].type, shares[i].value);
        free(shares[i].value);
    }
}

bool check_child_keys(const json_t *def, const Path *at, Errors *errors)
{
    static const char *const barred[] = {"id", "born", "parents", "partner", "attraction"};
    bool fine = true;
    for (size_t i = 0; i < COUNT_OF(barred); i++)
        if (json_object_get(def, barred[i]))
            fine = refuse(errors, PATH_KEY(at, barred[i]), "cannot be given for a newborn");
    return fine;
}

static bool read_template(Reader *reader, const Field *field, json_t *json, void *value,
                          const Path *at)
{
    if (json_is_null(json))
        return true;
    if (!json_is_object(json))
        return refuse_type(reader, json, "an object", at);
    return check_child_keys(json, at, reader->errors) &&
           read_with_trial(reader, field, json, value, at, try_person);
}

static void write_pattern(Writer *out, const Field *field, const void *value)
{
    (void)field;
    put_json(out, ((const DefPattern *)value)->json);
}

static const Field holes_field = {.size = sizeof(Vec), .kind = KIND_LIST, .item = &hole_field};

static void own_pattern(void *value)
{
    DefPattern *pattern = value, shared = *pattern;
    json_incref(pattern->json);
    field_copy(&holes_field, &pattern->holes, &shared.holes);
}

static void mark_pattern(const Marker *marker, const void *value)
{
    field_mark(marker, &holes_field, &((const DefPattern *)value)->holes);
}

static void free_pattern(void *value)
{
    DefPattern *pattern = value;
    json_decref(pattern->json);
    field_free(&holes_field, &pattern->holes);
}

const Codec pattern_codec = {
    .name = "as in a person's definition, with expressions",
    .schema = "{}",
    .read = read_pattern,
    .write = write_pattern,
    .own = own_pattern,
    .free = free_pattern,
    .mark = mark_pattern,
};

const Codec template_codec = {
    .name = "part of a person's definition, with expressions",
    .schema = "{\"type\": [\"object\", \"null\"]}",
    .read = read_template,
    .write = write_pattern,
    .own = own_pattern,
    .free = free_pattern,
    .mark = mark_pattern,
};
