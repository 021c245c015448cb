#include "tests/core/determinism/secrets.h"
#include "core/base/memory.h"
#include <string.h>

typedef struct {
    Types found;
    Index visited;
} Survey;

static void survey_type(Survey *survey, const Type *type)
{
    if (!type || index_find(&survey->visited, type))
        return;
    index_link(&survey->visited, type, type);
    bool has_secret = false;
    for (uint32_t i = 0; i < type->count; i++) {
        has_secret |= (type->fields[i].flags & SECRET) != 0;
        for (const Field *field = &type->fields[i]; field; field = field->item)
            survey_type(survey, field->type);
    }
    if (has_secret)
        vec_push(&survey->found, type);
}

static void survey_shape(Survey *survey, const Outline *shape)
{
    for (const Type *const *type = shape ? shape->types : NULL; type && *type; type++)
        survey_type(survey, *type);
}

Types types_with_secrets(void)
{
    Survey survey = {0};
    for (int m = 0; m < MODULE_COUNT; m++) {
        const Module *module = module_at(m);
        survey_type(&survey, module->state);
        survey_type(&survey, module->person_state);
        survey_shape(&survey, module->sheet_shape);
        for (const EventType *const *event = module->events; event && *event; event++)
            survey_type(&survey, (*event)->data);
        for (const Method *method = module->methods; method && method->name; method++)
            survey_shape(&survey, method->shape);
        for (const View *view = module->views; view && view->path; view++)
            survey_shape(&survey, view->shape);
    }
    index_free(&survey.visited);
    return survey.found;
}

static const Field *secret_as(const Type *type, const json_t *object)
{
    const Field *secret = NULL;
    for (const Field *field = type->fields; field < type->fields + type->count; field++) {
        bool present = json_object_get(object, field->name) != NULL;
        if (field->flags & SECRET)
            secret = present ? field : secret;
        else if (!present && !(field->flags & SPARSE))
            return NULL;
    }
    return secret;
}

const Field *secret_in(const Types *types, const json_t *json)
{
    const Field *secret = NULL;
    size_t i;
    const char *key;
    json_t *value;
    if (json_is_object(json))
        EACH (const Type *const, type, *types)
            secret = secret ? secret : secret_as(*type, json);
    json_array_foreach (json, i, value)
        secret = secret ? secret : secret_in(types, value);
    /* A definition's `data` is the user's own, and may be a copy of anything. */
    json_object_foreach ((json_t *)json, key, value)
        if (strcmp(key, "data") != 0 || json_object_get(json, "seq"))
            secret = secret ? secret : secret_in(types, value);
    return secret;
}
