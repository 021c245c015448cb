#include "api/openapi/openapi.h"
#include "api/http/respond.h"
#include "api/openapi/shape.h"
#include "api/routes/archive.h"
#include "api/routes/events.h"
#include "api/routes/moment.h"
#include "api/routes/orders.h"
#include "api/routes/routes.h"
#include "api/routes/views.h"
#include "core/kernel/world_file.h"
#include <stdio.h>
#include <string.h>

#define REF(name) "{'$ref': '#/components/schemas/" name "'}"
#define NUMBER(doc) "{'type': 'number', 'description': '" doc "'}"
#define WHOLE(doc) "{'type': 'integer', 'description': '" doc "'}"
#define STRING(doc) "{'type': 'string', 'description': '" doc "'}"

/* The shapes that no table describes. */
/* clang-format off */
static const char *const own_schemas[] = {
    "{'Summary': {'type': 'object',"
    " 'required': ['name', 'uid', 't', 'speed', 'inputs', 'cursor', 'rules'],"
    " 'properties': {'name': {'type': 'string'},"
    "  'uid': " STRING("Tells this world from another of the same name.") ","
    "  't': " NUMBER("The time, in game minutes.") ","
    "  'speed': " NUMBER("Game minutes per real second.") ","
    "  'inputs': " WHOLE("How many inputs there have been.") ","
    "  'cursor': " WHOLE("The seq of the last event.") ","
    "  'people': " WHOLE("How many people are active. A player is not told.") ","
    "  'rules': " WHOLE("The version of the rules.") ","
    "  'earliest': " NUMBER("The first moment that at= and a fork can go back to.") ","
    "  'parent': {'type': 'object', 'description': 'The world that it was forked from.',"
    "   'properties': {'name': {'type': 'string'}, 'uid': {'type': 'string'},"
    "    'at': " NUMBER("The moment that they share.") "}},"
    "  'leader': {'type': 'string', 'description': 'In a cluster: the node that takes its changes.'},"
    "  'behind': {'const': true, 'description': 'It cannot keep up with its speed.'},"
    "  'failing': {'const': true, 'description': 'Its last commit failed.'}}}}",

    "{'Worlds': {'type': 'object', 'required': ['worlds'], 'properties': {"
    "  'worlds': {'type': 'array', 'items': " REF("Summary") "},"
    "  'next': {'type': 'string', 'description': 'The after of the next page, if there is one.'},"
    "  'partial': {'type': 'boolean', 'description': 'Some node of the cluster did not answer.'},"
    "  'opening': {'type': 'array', 'items': {'type': 'string'}},"
    "  'unreadable': {'type': 'array', 'items': {'type': 'object', 'properties': {"
    "   'name': {'type': 'string'}, 'detail': {'type': 'string'}}}}}}}",

    "{'Problem': {'type': 'object', 'required': ['status', 'title', 'detail'], 'properties': {"
    "  'status': {'type': 'integer'}, 'title': {'type': 'string'}, 'detail': {'type': 'string'},"
    "  'pointer': " STRING("A JSON Pointer to the bad value.") ","
    "  'count': " WHOLE("How many mistakes there are, if more than one.") ","
    "  'errors': {'type': 'array', 'items': {'type': 'object', 'properties': {"
    "   'detail': {'type': 'string'}, 'pointer': {'type': 'string'}}}}}}}",

    "{'Batch': {'type': 'array', 'items': {'type': 'object', 'required': ['method'],"
    "  'properties': {'method': {'type': 'string'}, 'args': {'type': 'object'}}}},"
    " 'BatchAnswers': {'type': 'array', 'items': {'anyOf': [" REF("Problem") ","
    "  {'type': 'object', 'required': ['seq', 't', 'result'],"
    "   'properties': {'seq': {'type': ['integer', 'null']}, 't': {'type': 'number'},"
    "    'result': {}}}]}}}",

    "{'Events': {'type': 'object', 'required': ['events', 'next', 't'], 'properties': {"
    "  'events': {'type': 'array', 'items': " REF("Event") "},"
    "  'next': " WHOLE("The after of the next request.") ","
    "  't': " NUMBER("The time of the world.") "}},"
    " 'Event': {'type': 'object', 'required': ['seq', 't', 'type', 'who', 'data'],"
    "  'properties': {'seq': {'type': 'integer'}, 't': {'type': 'number'},"
    "   'type': {'type': 'string'}, 'who': {'type': 'array', 'items': {'type': 'string'}},"
    "   'data': {'description': 'An object, whose members the type decides.'}}, 'oneOf': []}}",

    "{'Snapshots': {'type': 'object', 'required': ['snapshots'], 'properties': {"
    "  'snapshots': {'type': 'array', 'items': " REF("Snapshot") "}}},"
    " 'Censuses': {'type': 'object', 'required': ['censuses'], 'properties': {"
    "  'censuses': {'type': 'array', 'items': " REF("Census") "}}},"
    " 'Census': {'type': 'object', 'required': ['t', 'people'], 'properties': {"
    "  't': " NUMBER("When it was taken.") ","
    "  'people': " WHOLE("How many people were active.") "}}}",

    "{'Caller': {'type': 'object', 'required': ['role'], 'properties': {"
    "  'role': {'enum': ['admin', 'viewer', 'player']}, 'world': {'type': 'string'},"
    "  'person': {'type': 'string'}}},"
    " 'Tokens': {'type': 'object', 'required': ['tokens'], 'properties': {"
    "  'tokens': {'type': 'array', 'items': " REF("Token") "}}},"
    " 'Token': {'type': 'object', 'required': ['id', 'role', 'rate', 'issued'], 'properties': {"
    "  'id': " STRING("Names it, to revoke it. It is no secret.") ","
    "  'token': " STRING("What to send as the bearer. Given once, when it is issued.") ","
    "  'role': {'enum': ['viewer', 'player']}, 'person': {'type': 'string'},"
    "  'label': {'type': 'string'}, 'rate': " WHOLE("Requests a second.") ","
    "  'issued': " WHOLE("When, in seconds since 1970.") "}}}",

    "{'Ticket': {'type': 'object', 'required': ['ticket', 'expires'], 'properties': {"
    "  'ticket': " STRING("What to send as the argument ticket.") ","
    "  'expires': " WHOLE("When it ends, in seconds since 1970.") "}}}",

    "{'SavedGame': {'type': 'object', 'required': ['snapshot', 'rules', 'definitions', 'state'],"
    "  'properties': {'snapshot': {'type': 'integer'}, 'rules': {'type': 'integer'},"
    "   'definitions': {'type': 'object'}, 'state': {'type': 'object'}}},"
    " 'NewWorld': {'anyOf': [" REF("WorldFile") ", " REF("SavedGame") "]},"
    " 'WorldFile': true}",
    NULL,
};

static const char frame[] =
    "{'openapi': '3.1.0',"
    " 'info': {'title': 'kith', 'version': '1',"
    "  'description': 'A deterministic social simulation. Times are game minutes."
    " `x-roles` lists who may call an operation. `x-self` names an argument"
    " that only a player may leave out.'},"
    " 'servers': [{'url': '/'}], 'security': [{}, {'token': []}], 'paths': {},"
    " 'components': {'securitySchemes': {'token': {'type': 'http', 'scheme': 'bearer'},"
    "   'ticket': {'type': 'apiKey', 'in': 'query', 'name': 'ticket'}},"
    "  'parameters': {"
    "   'name': {'name': 'name', 'in': 'path', 'required': true,"
    "    'schema': {'type': 'string', 'pattern': '^[a-z0-9_-]{1,64}$'}},"
    "   'uid': {'name': 'uid', 'in': 'query',"
    "    'schema': " STRING("Gives 409 unless the world has this uid.") "},"
    "   'key': {'name': 'Idempotency-Key', 'in': 'header',"
    "    'schema': " STRING("A request sent again with the same key is applied once.") "}}}}";
/* clang-format on */

static json_t *component(const char *kind, const char *name)
{
    return json_pack("{s:s+++}", "$ref", "#/components/", kind, "/", name);
}

static json_t *content_of(const char *media, json_t *schema)
{
    return json_pack("{s:{s:o}}", media, "schema", schema);
}

static json_t *parameter_of(Schemas *schemas, const Route *route, const Field *field)
{
    char braced[96];
    snprintf(braced, sizeof braced, "{%s}", field->name);
    bool in_path = strstr(route->path, braced);
    bool required = in_path || (field->flags & REQUIRED && !field->initial);
    bool as_json = field->kind >= KIND_STRUCT && field->kind <= KIND_MAP;
    json_t *schema = schema_of_field(schemas, field, SCHEMA_SENT);
    return json_pack("{s:s,s:s,s:b,s:s*,s:o}", "name", field->name, "in",
                     in_path ? "path" : "query", "required", required, "description", field->doc,
                     as_json ? "content" : "schema",
                     as_json ? content_of(JSON_TYPE, schema) : schema);
}

static json_t *parameters_of(Schemas *schemas, const Route *route)
{
    json_t *list = json_array();
    if (route->scope != SCOPE_SERVER)
        json_array_append_new(list, component("parameters", "name"));
    for (uint32_t i = 0; route->query && i < route->query->count; i++)
        json_array_append_new(list, parameter_of(schemas, route, &route->query->fields[i]));
    if (route->dated)
        json_array_append_new(list, parameter_of(schemas, route, dated_type.fields));
    if (route->scope == SCOPE_WORLD)
        json_array_append_new(list, component("parameters", "uid"));
    if (route->keyed)
        json_array_append_new(list, component("parameters", "key"));
    return list;
}

/* `answer` is taken, and may be NULL. */
static json_t *responses_of(Schemas *schemas, const Route *route, json_t *answer)
{
    json_t *success = json_pack("{s:s}", "description", "Done."), *content = json_object();
    if (!answer && (route->gives || !route->media))
        answer =
            route->gives ? schema_ref(schemas, route->gives) : json_pack("{s:s}", "type", "object");
    if (answer)
        json_object_update_new(content, content_of(JSON_TYPE, answer));
    if (route->media)
        json_object_update_new(content,
                               content_of(route->media, json_pack("{s:s}", "type", "string")));
    if (route->status != 204)
        json_object_set(success, "content", content);
    json_decref(content);
    if (route->cached && route->scope == SCOPE_WORLD)
        json_object_set_new(success, "headers",
                            parse_quoted("{'Kith-Cursor': {'schema': " WHOLE(
                                "The last event that this includes.") "}}"));
    char status[12];
    snprintf(status, sizeof status, "%d", route->status ? route->status : 200);
    json_t *responses =
        json_pack("{s:o,s:o,s:o}", status, success, "4XX", component("responses", "Problem"),
                  "default", component("responses", "Problem"));
    if (route->serve == serve_events)
        json_object_set_new(responses, "204",
                            json_pack("{s:s}", "description", "The stream has no more events."));
    if (route->cached)
        json_object_set_new(responses, "304",
                            json_pack("{s:s}", "description", "If-None-Match has its ETag."));
    return responses;
}

static json_t *roles_of(unsigned open)
{
    return json_pack("[s,s*,s*]", "admin", open & TO_VIEWERS ? "viewer" : NULL,
                     open & TO_PLAYERS ? "player" : NULL);
}

/* Returns the operation, which `paths` owns. */
static json_t *add_operation(json_t *paths, Schemas *schemas, const Route *route, const char *tag,
                             json_t *answer)
{
    json_t *operation =
        json_pack("{s:s,s:s*,s:[s],s:o,s:o}", "operationId", route->id, "summary", route->doc,
                  "tags", tag, "parameters", parameters_of(schemas, route), "responses",
                  responses_of(schemas, route, answer));
    if (route->takes || route->body) {
        json_t *body = route->takes ? schema_ref(schemas, route->takes)
                                    : schema_of_type(schemas, route->body, SCHEMA_SENT);
        json_object_set_new(
            operation, "requestBody",
            json_pack("{s:b,s:o}", "required", true, "content", content_of(JSON_TYPE, body)));
    }
    if (route->public)
        json_object_set_new(operation, "security", json_array());
    else
        json_object_set_new(operation, "x-roles", roles_of(route->open));
    if (route->ticketed)
        json_object_set_new(operation, "security",
                            parse_quoted("[{}, {'token': []}, {'ticket': []}]"));
    char path[256], method[8] = {0};
    snprintf(path, sizeof path, "%s%s", route->scope == SCOPE_SERVER ? "" : WORLD_PREFIX "{name}",
             route->path);
    for (size_t i = 0; route->method[i]; i++)
        method[i] = (char)(route->method[i] - 'A' + 'a');
    json_object_set_new(json_object_at(paths, path), method, operation);
    return operation;
}

/* A player may leave out the argument `self`, which names their own person. Others must give it, as
 * `x-self` tells them. */
static void make_self_optional(json_t *operation, const char *self)
{
    if (!self)
        return;
    json_object_set_new(operation, "x-self", json_string(self));
    json_t *content = json_object_get(json_object_get(operation, "requestBody"), "content");
    json_t *body = json_object_get(json_object_get(content, JSON_TYPE), "schema");
    json_t *required = json_object_get(body, "required"), *name = json_string(self), *each;
    for (size_t i = json_array_size(required); i--;)
        if (json_equal(json_array_get(required, i), name))
            json_array_remove(required, i);
    size_t index;
    json_array_foreach (json_object_get(operation, "parameters"), index, each)
        if (json_equal(json_object_get(each, "name"), name))
            json_object_set_new(each, "required", json_false());
    json_decref(name);
}

static json_t *answer_of(Schemas *schemas, const Method *method)
{
    json_t *result = schema_of_shape(schemas, method->shape ? method->shape : SHAPE("null"));
    if (method->returns)
        json_object_set_new(result, "description", json_string(method->returns));
    json_t *seq = method->reduce  ? json_pack("{s:[s,s]}", "type", "integer", "null")
                  : method->apply ? json_pack("{s:s}", "type", "integer")
                                  : NULL;
    return json_pack("{s:s,s:{s:o*,s:{s:s},s:o}}", "type", "object", "properties", "seq", seq, "t",
                     "type", "number", "result", result);
}

/* The route of all inputs, or of all looks, stands for one route for each. */
static void add_method(json_t *paths, Schemas *schemas, Route route, const Module *module,
                       const Method *method)
{
    char path[128], id[128];
    snprintf(path, sizeof path, "%.*s%s", (int)strcspn(route.path, "{"), route.path, method->name);
    snprintf(id, sizeof id, "%s.%s", method->apply ? "input" : "look", method->name);
    route.path = path;
    route.id = id;
    route.doc = method->doc;
    route.open &= method->access.open;
    if (!method->apply)
        route.query = method->params;
    else if (method->params == &world_file_type)
        route.takes = "WorldFile";
    else
        route.body = method->params ? method->params : &nothing_type;
    json_t *operation = add_operation(paths, schemas, &route, module->bare ? "core" : module->name,
                                      answer_of(schemas, method));
    make_self_optional(operation, method->access.self);
}

static void add_route(json_t *paths, Schemas *schemas, const Route *route)
{
    if (route->id) {
        add_operation(paths, schemas, route, route->view ? "views" : "server",
                      route->view ? schema_of_shape(schemas, route->view->shape) : NULL);
        return;
    }
    for (int number = 0; number < MODULE_COUNT; number++)
        for (const Method *method = module_at(number)->methods; method && method->name; method++)
            if (route->serve == (method->apply ? serve_input : serve_look))
                add_method(paths, schemas, *route, module_at(number), method);
}

static json_t *schema_of_data(Schemas *schemas, const EventType *type)
{
    json_t *schema = schema_of_type(schemas, type->data, SCHEMA_RECEIVED);
    if (has_because(type))
        json_object_set_new(
            json_object_get(schema, "properties"), "because",
            json_pack("{s:[ss],s:s}", "type", "integer", "null", "description",
                      "The `seq` of the event that brought it about. Not shown to a player."));
    return schema;
}

static void add_events(Schemas *schemas)
{
    json_t *kinds = json_object_get(json_object_get(schemas->named, "Event"), "oneOf");
    for (int number = 0; number < MODULE_COUNT; number++)
        for (const EventType *const *type = module_at(number)->events; type && *type; type++)
            json_array_append_new(kinds,
                                  json_pack("{s:s,s:s*,s:[ss],s:{s:{s:s},s:o}}", "title",
                                            (*type)->name, "description", (*type)->doc, "required",
                                            "type", "data", "properties", "type", "const",
                                            (*type)->name, "data", schema_of_data(schemas, *type)));
}

static void add_gauges(Schemas *schemas)
{
    json_t *figures = json_object_get(json_object_get(schemas->named, "Census"), "properties");
    for (int number = 0; number < MODULE_COUNT; number++)
        for (const Gauge *gauge = module_at(number)->gauges; gauge && gauge->name; gauge++)
            json_object_set_new(
                figures, gauge->name,
                json_pack("{s:s,s:s}", "type", "number", "description", gauge->doc));
}

static json_t *problem_response(const Schemas *schemas)
{
    Writer doc = {0};
    for (const ProblemKind *kind = problem_kinds; kind->status; kind++)
        put_format(&doc, "- %d: %s\n", kind->status, kind->doc);
    json_t *response =
        json_pack("{s:s,s:o}", "description", writer_text(&doc), "content",
                  content_of("application/problem+json", schema_ref(schemas, "Problem")));
    writer_free(&doc);
    return response;
}

static bool allows_object(const json_t *type)
{
    if (json_is_string(type))
        return strcmp(json_string_value(type), "object") == 0;
    for (size_t i = 0; i < json_array_size(type); i++)
        if (allows_object(json_array_get(type, i)))
            return true;
    return false;
}

/* Type generators, such as openapi-typescript, take a named schema's property that has a `default`
 * for one that is always there. So that a client may leave it out, the default is told in words. */
static void describe_default(json_t *property)
{
    json_t *initial = json_object_get(property, "default");
    if (!initial)
        return;
    const char *doc = json_string_value(json_object_get(property, "description"));
    Writer text = {0};
    put_format(&text, "%s%sDefault: `", doc ? doc : "", doc ? " " : "");
    put_json(&text, initial);
    put_format(&text, "`.");
    json_object_set_new(property, "description", json_string(writer_text(&text)));
    json_object_del(property, "default");
    writer_free(&text);
}

/* Rewrites the schemas under `json` in forms that mean the same, and that type generators read
 * rightly. They take an object with no properties for an empty one, unless it says otherwise. */
static void suit_generators(json_t *json, bool named)
{
    const char *key;
    json_t *member, *properties = json_object_get(json, "properties");
    size_t index;
    if (allows_object(json_object_get(json, "type")) && !json_object_size(properties) &&
        !json_object_get(json, "additionalProperties"))
        json_object_set_new(json, "additionalProperties", json_true());
    if (named)
        json_object_foreach (properties, key, member)
            describe_default(member);
    json_object_foreach (json, key, member)
        suit_generators(member, named);
    json_array_foreach (json, index, member)
        suit_generators(member, named);
}

json_t *openapi_document(void)
{
    json_t *document = parse_quoted(frame), *components = json_object_get(document, "components");
    Schemas schemas = schemas_new("#/components/schemas/");
    for (const char *const *text = own_schemas; *text; text++)
        json_object_update_new(schemas.named, parse_quoted(*text));
    json_object_set_new(schemas.named, "WorldFile", schema_of_world_file(&schemas));
    json_object_set_new(schemas.named, "Sheet", schema_of_sheet(&schemas));
    json_object_set_new(schemas.named, "PersonRow", schema_of_person_row(&schemas));
    add_events(&schemas);
    add_gauges(&schemas);
    json_object_set_new(schemas.named, "Snapshot",
                        schema_of_type(&schemas, &snapshot_type, SCHEMA_RECEIVED));
    Routes *routes = routes_new();
    EACH (const Route, route, routes->all)
        add_route(json_object_get(document, "paths"), &schemas, route);
    routes_free(routes);
    json_object_set_new(components, "responses",
                        json_pack("{s:o}", "Problem", problem_response(&schemas)));
    json_object_set_new(components, "schemas", schemas_finish(&schemas));
    suit_generators(json_object_get(document, "paths"), false);
    suit_generators(json_object_get(components, "schemas"), true);
    return document;
}
