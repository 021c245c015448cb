/* Inputs, looks and views: the one entrance, for live clients and for replay alike. */
#include "core/kernel/internal.h"
#include <stdlib.h>
#include <string.h>

const Type world_file_type = {.name = "WorldFile", .size = sizeof(json_t *)};

static const Method *method_named(const char *name, bool input, Errors *errors)
{
    EACH_MODULE (m) {
        for (const Method *method = module_at(m)->methods; method && method->name; method++) {
            if (strcmp(method->name, name) != 0)
                continue;
            if ((method->apply != NULL) == input)
                return method;
            refuse_as(errors, ERROR_NOT_FOUND, NULL, "\"%s\" is %s", name,
                      input ? "a look, not an input" : "an input, not a look");
            return NULL;
        }
    }
    Nearest nearest = {.to = name};
    EACH_MODULE (m)
        for (const Method *method = module_at(m)->methods; method && method->name; method++)
            if ((method->apply != NULL) == input)
                nearest_offer(&nearest, method->name);
    refuse_unknown(errors, ERROR_NOT_FOUND, NULL, input ? "input" : "look", &nearest);
    return NULL;
}

const Method *input_named(const char *name, Errors *errors)
{
    return method_named(name, true, errors);
}

const Method *look_named(const char *name, Errors *errors)
{
    return method_named(name, false, errors);
}

/* Arguments, read while the world is only being looked at. */
typedef struct {
    const Type *type;
    void *args;
    Reading reading;
} Call;

static bool read_arguments(Call *call, const World *world, json_t *json, Errors *errors)
{
    if (call->type == &world_file_type) {
        *(json_t **)call->args = json;
        return true;
    }
    Reader reader = {.world = world, .errors = errors};
    json_t *object = json ? json_incref(json) : json_object();
    bool read = read_struct(&reader, call->type, object, call->args, NULL);
    json_decref(object);
    reader_free(&reader);
    return read;
}

static bool call_begin(Call *call, const World *world, const Type *params, const Access *access,
                       json_t *json, Errors *errors)
{
    static const Type none = {0};
    call->type = params ? params : &none;
    call->args = mem_new(call->type->size);
    call->reading = reading_begin(world);
    if (!world->asker)
        return read_arguments(call, world, json, errors);
    errors->no_hints = true;
    return access_admits(world, access, json, errors) &&
           read_arguments(call, world, json, errors) &&
           (!access->allows || access->allows(world, call->args, errors));
}

static void call_free(Call *call)
{
    struct_free(call->type, call->args);
    free(call->args);
}

static bool call_end(Call *call, const World *world, bool outcome)
{
    call_free(call);
    reading_end(world, call->reading);
    return outcome;
}

static bool passes_check(const Call *call, const World *world, const Method *method, Errors *errors)
{
    return !method->check || method->check(world, call->args, errors);
}

static void write_for(const World *world, Writer *out)
{
    out->names = &world->names;
    out->withheld = world->asker ? SECRET : 0;
}

static void count_input(World *world, const Method *input, const json_t *args)
{
    KernelState *state = kernel_state(world);
    Writer line = {0};
    put_fixed(&line, world->now);
    put_text(&line, input->name);
    if (json_object_size(args))
        put_canonical(&line, args);
    state->digest = hash_step(state->digest, text_hash(line.at, line.size));
    world->kernel->input = ++state->inputs;
    writer_free(&line);
}

static void stir_named(World *world, const Call *call)
{
    for (uint32_t i = 0; i < call->type->count; i++) {
        const Field *field = &call->type->fields[i];
        if (field->kind == KIND_PERSON)
            person_stir(world, *(const PersonId *)((const char *)call->args + field->offset));
    }
}

static bool apply_input(Call *call, World *world, const Method *input, json_t *args, Writer *result,
                        Errors *errors)
{
    if (!passes_check(call, world, input, errors))
        return call_end(call, world, false);
    if (input->reduce && !input->reduce(world, call->args, args)) {
        put_null(result);
        return call_end(call, world, true);
    }
    world->kernel->peeking = false;
    count_input(world, input, args);
    chain_resume(world, 0);
    size_t before = result->size;
    input->apply(world, call->args, result);
    stir_named(world, call);
    if (result->size == before)
        put_null(result);
    call_free(call);
    step_end(world);
    world_advance(world, world->now, 0);
    sweep_text_if_due(world);
    return true;
}

/* A replay does not know who sent an input, so nothing after `allows` may. */
bool world_input(World *world, const Method *input, json_t *args, Writer *result, Errors *errors)
{
    Call call;
    if (!call_begin(&call, world, input->params, &input->access, args, errors))
        return call_end(&call, world, false);
    write_for(world, result);
    PersonId asker = world->asker;
    world->asker = NOBODY;
    bool applied = apply_input(&call, world, input, args, result, errors);
    world->asker = asker;
    return applied;
}

int64_t world_current_input(const World *world)
{
    return world->kernel->input;
}

bool world_look(const World *world, const Method *look, json_t *args, Writer *result,
                Errors *errors)
{
    Call call;
    if (!call_begin(&call, world, look->params, &look->access, args, errors) ||
        !passes_check(&call, world, look, errors))
        return call_end(&call, world, false);
    size_t before = result->size;
    write_for(world, result);
    look->query(world, call.args, result);
    if (result->size == before)
        put_null(result);
    return call_end(&call, world, true);
}

static bool view_begin(Call *call, const World *world, const View *view, json_t *json,
                       Errors *errors)
{
    if (call_begin(call, world, view->params, &view->access, json, errors))
        return true;
    EACH (Error, error, errors->list) {
        const char *name = error->pointer + (*error->pointer == '/');
        const char *in_path = *name ? strstr(view->path, name) : NULL;
        if (error->kind != ERROR_FORBIDDEN && in_path && in_path > view->path &&
            in_path[-1] == '{' && in_path[strlen(name)] == '}')
            error->kind = ERROR_NOT_FOUND;
    }
    return false;
}

bool world_view_span(const World *world, const View *view, json_t *args, EventSpan *span,
                     Errors *errors)
{
    Call call;
    *span = (EventSpan){0};
    bool found =
        view_begin(&call, world, view, args, errors) && view->span(world, call.args, span, errors);
    return call_end(&call, world, found);
}

bool world_view(const World *world, const View *view, json_t *args, const json_t *events,
                Writer *out, Errors *errors)
{
    Call call;
    write_for(world, out);
    bool found = view_begin(&call, world, view, args, errors) &&
                 view->render(world, call.args, events, out, errors);
    return call_end(&call, world, found);
}
