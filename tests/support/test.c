#include "tests/support/test.h"
#include "core/base/memory.h"
#include <stdlib.h>

static void release_json(void *json)
{
    json_decref(json);
}

json_t *kept(json_t *json)
{
    return at_test_end(release_json, json);
}

static char *kept_text(Writer *out)
{
    writer_text(out);
    return at_test_end(free, out->at);
}

static char *formatted(const char *format, va_list args)
{
    Writer out = {0};
    put_vformat(&out, format, args);
    return kept_text(&out);
}

static const char *described(Errors *errors)
{
    Writer out = {0};
    errors_describe(errors, NULL, &out);
    errors_free(errors);
    return kept_text(&out);
}

static json_t *parse_text(const char *text)
{
    Errors errors = {0};
    json_t *json = json_parse(text, strlen(text), 4 * JSON_DEPTH_LIMIT, &errors);
    if (!json)
        ck_abort_msg("%s in: %.2000s", described(&errors), text);
    return kept(json);
}

static json_t *parse_loose(char *text)
{
    for (char *c = text; *c; c++)
        *c = *c == '\'' ? '"' : *c == '`' ? '\'' : *c;
    return parse_text(text);
}

/* Declares `json`, from a function's format and arguments. */
#define JSON_ARGUMENT(json)                                                                        \
    va_list args;                                                                                  \
    va_start(args, format);                                                                        \
    json_t *json = parse_loose(formatted(format, args));                                           \
    va_end(args)

const char *text_of(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = formatted(format, args);
    va_end(args);
    return text;
}

json_t *parsed(const char *format, ...)
{
    JSON_ARGUMENT(json);
    return json;
}

const char *dumped(const json_t *json)
{
    Writer out = {0};
    put_canonical(&out, json);
    return json ? kept_text(&out) : (writer_free(&out), "(absent)");
}

json_t *file_json(const char *path)
{
    json_error_t error;
    json_t *json = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
    ck_assert_msg(json, "%s:%d: %s", path, error.line, error.text);
    return kept(json);
}

/* A test's world, with its events. */
typedef struct {
    World *world;
    bool keeping;
    Writer lines;
    json_t *events; /* Those parsed out of `lines` so far. */
    VEC(struct Tally {
        const EventType *type;
        size_t count;
    }) tallies;
    Health *health;
} Watched;

static Index watched_worlds;

static void take_event(void *context, const World *world, const Event *event)
{
    Watched *watched = context;
    if (watched->keeping) {
        put_event(&watched->lines, event);
        put_newline(&watched->lines);
    }
    if (watched->health)
        health_event(watched->health, world, event);
    EACH (struct Tally, tally, watched->tallies) {
        if (tally->type == event->type) {
            tally->count++;
            return;
        }
    }
    vec_push(&watched->tallies, (struct Tally){event->type, 1});
}

static void close_watched(Watched *watched)
{
    if (watched->world)
        index_remove(&watched_worlds, (uintptr_t)watched->world);
    world_free(watched->world);
    writer_free(&watched->lines);
    json_decref(watched->events);
    vec_free(&watched->tallies);
    *watched = (Watched){0};
}

static void release_watched(void *watched)
{
    close_watched(watched);
    free(watched);
}

static Sink new_sink(void)
{
    Watched *watched = at_test_end(release_watched, mem_new(sizeof *watched));
    *watched = (Watched){.keeping = true, .events = json_array()};
    return (Sink){take_event, watched};
}

static World *watch(World *world, Sink sink, Errors *errors)
{
    if (!world)
        ck_abort_msg("the world was refused:\n%.3000s", described(errors));
    ((Watched *)sink.context)->world = world;
    index_link(&watched_worlds, world, sink.context);
    return world;
}

static Watched *watched_of(const World *world)
{
    Watched *watched = index_find(&watched_worlds, world);
    if (!watched)
        ck_abort_msg("this world is not from `given` or `restored`");
    return watched;
}

World *given_json(json_t *definition)
{
    Errors errors = {0};
    Sink sink = new_sink();
    return watch(world_create(definition, sink, &errors), sink, &errors);
}

World *given(const char *format, ...)
{
    JSON_ARGUMENT(definition);
    return given_json(definition);
}

World *restored_from(const char *snapshot)
{
    Errors errors = {0};
    Sink sink = new_sink();
    return watch(world_restore(snapshot, strlen(snapshot), sink, &errors), sink, &errors);
}

World *restored(const World *world)
{
    Writer snapshot = {0};
    world_write_snapshot(world, &snapshot);
    World *copy = restored_from(writer_text(&snapshot));
    writer_free(&snapshot);
    return copy;
}

void discard(World *world)
{
    close_watched(watched_of(world));
}

const char *load_errors(const char *format, ...)
{
    JSON_ARGUMENT(definition);
    Errors errors = {0};
    ck_assert_msg(!world_create(definition, (Sink){0}, &errors), "the world was accepted");
    return described(&errors);
}

void advance(World *world, double minutes)
{
    world_advance(world, world_now(world) + fixed(minutes), 0);
}

static json_t *answer(bool accepted, const char *name, Writer *result, Errors *errors)
{
    if (!accepted)
        ck_abort_msg("%s was refused: %.3000s", name, described(errors));
    return parse_text(kept_text(result));
}

json_t *submit(World *world, const char *method, const char *format, ...)
{
    JSON_ARGUMENT(json);
    Errors errors = {0};
    Writer result = {0};
    const Method *input = input_named(method, &errors);
    return answer(input && world_input(world, input, json, &result, &errors), method, &result,
                  &errors);
}

const char *refusal(World *world, const char *method, const char *format, ...)
{
    JSON_ARGUMENT(json);
    Errors errors = {0}, unknown = {0};
    Writer result = {0};
    uint64_t before = world_hash(world).whole;
    const Method *input = input_named(method, &unknown), *query = look_named(method, &unknown);
    ck_assert_msg(input || query, "%s", described(&unknown));
    errors_free(&unknown);
    bool accepted = input ? world_input(world, input, json, &result, &errors)
                          : world_look(world, query, json, &result, &errors);
    ck_assert_msg(!accepted, "%s accepted %.2000s", method, dumped(json));
    ck_assert_msg(world_hash(world).whole == before, "a refused %s changed the world", method);
    return described(&errors);
}

static json_t *look_json(const World *world, const char *method, json_t *json)
{
    Errors errors = {0};
    Writer result = {0};
    const Method *query = look_named(method, &errors);
    return answer(query && world_look(world, query, json, &result, &errors), method, &result,
                  &errors);
}

json_t *look(const World *world, const char *method, const char *format, ...)
{
    JSON_ARGUMENT(json);
    return look_json(world, method, json);
}

static const EventType *event_type_named(const char *name)
{
    for (int m = 0; m < MODULE_COUNT; m++)
        for (const EventType *const *type = module_at(m)->events; type && *type; type++)
            if (strcmp((*type)->name, name) == 0)
                return *type;
    ck_abort_msg("no module lists the event \"%s\"", name);
    return NULL;
}

static json_t *events_in(const World *world, const EventSpan *span)
{
    json_t *chosen = kept(json_array()), *event, *who;
    const json_t *all = events_of(world, NULL);
    size_t i, j;
    json_array_foreach (all, i, event) {
        Fixed t = fixed(json_number_value(at(event, "t")));
        bool involved = !span->who;
        json_array_foreach (at(event, "who"), j, who)
            involved = involved ||
                       strcmp(json_string_value(who), identity(world, span->who)->key->text) == 0;
        if (involved && t >= span->since && t <= span->until &&
            (!span->wants || span->causes ||
             span->wants(event_type_named(json_string_value(at(event, "type"))))))
            json_array_append(chosen, event);
    }
    while (span->most && json_array_size(chosen) > span->most)
        json_array_remove(chosen, 0);
    return chosen;
}

static const View *view_at(const char *path)
{
    for (int m = 0; m < MODULE_COUNT; m++)
        for (const View *row = module_at(m)->views; row && row->path; row++)
            if (strcmp(row->path, path) == 0)
                return row;
    ck_abort_msg("no module has the view \"%s\"", path);
    return NULL;
}

json_t *view(const World *world, const char *path, const char *format, ...)
{
    JSON_ARGUMENT(json);
    const View *row = view_at(path);
    Errors errors = {0};
    Writer out = {0};
    EventSpan span;
    bool found =
        (!row->span || world_view_span(world, row, json, &span, &errors)) &&
        world_view(world, row, json, row->span ? events_in(world, &span) : NULL, &out, &errors);
    if (found || !errors.list.count || errors.list.at->kind != ERROR_NOT_FOUND)
        return answer(found, path, &out, &errors);
    errors_free(&errors);
    writer_free(&out);
    return NULL;
}

json_t *eval(const World *world, const char *person, const char *target, const char *expr)
{
    return look_json(
        world, "eval",
        kept(json_pack("{ss ss* ss*}", "expr", expr, "person", person, "target", target)));
}

double eval_number(const World *world, const char *person, const char *target, const char *expr)
{
    const json_t *value = eval(world, person, target, expr);
    if (!json_is_number(value) && !json_is_boolean(value))
        ck_abort_msg("%s is %s, not a number", expr, dumped(value));
    return json_is_true(value) ? 1 : json_number_value(value);
}

json_t *state_of(const World *world)
{
    Writer out = {0};
    world_write_state(world, &out);
    return parse_text(kept_text(&out));
}

long long last_seq(const World *world, const char *type)
{
    return (long long)number_at(events_of(world, type), "-1/seq");
}

json_t *events_of(const World *world, const char *type)
{
    Watched *watched = watched_of(world);
    for (const char *line = writer_text(&watched->lines), *end; (end = strchr(line, '\n'));
         line = end + 1)
        if (json_array_append_new(watched->events, json_loadb(line, (size_t)(end - line),
                                                              JSON_REJECT_DUPLICATES, NULL)))
            ck_abort_msg("an event is not JSON: %.*s", (int)(end - line), line);
    writer_clear(&watched->lines);
    const char *wanted = type ? event_type_named(type)->name : NULL;
    json_t *chosen = kept(json_array()), *event;
    size_t i;
    json_array_foreach (watched->events, i, event)
        if (!wanted || strcmp(json_string_value(json_object_get(event, "type")), wanted) == 0)
            json_array_append(chosen, event);
    return chosen;
}

size_t count_events(const World *world, const char *type)
{
    const EventType *wanted = type ? event_type_named(type) : NULL;
    size_t count = 0;
    EACH (const struct Tally, tally, watched_of(world)->tallies)
        count += !wanted || tally->type == wanted ? tally->count : 0;
    return count;
}

void forget_events(World *world, bool keep)
{
    Watched *watched = watched_of(world);
    writer_clear(&watched->lines);
    json_array_clear(watched->events);
    watched->tallies.count = 0;
    watched->keeping = keep;
}

const char *health_over(World *world, double days, FindingKind kind)
{
    Health *health = watched_of(world)->health = health_new();
    health_inspect(health, world);
    health_sample(health, world);
    for (Fixed end = world_now(world) + fixed(days * 1440); world_now(world) < end;) {
        advance(world, lesser(30, real(end - world_now(world))));
        health_sample(health, world);
    }
    health_report(health, world);
    Writer out = {0};
    EACH (const Finding, finding, *health_findings(health))
        if (finding->kind == kind)
            put_format(&out, "%s\n", finding->text);
    watched_of(world)->health = NULL;
    health_free(health);
    return kept_text(&out);
}

json_t *at(const json_t *json, const char *path)
{
    for (size_t size; json && *path; path += size + (path[size] == '/')) {
        size = strcspn(path, "/");
        long index = strtol(path, NULL, 10);
        json = json_is_array(json)
                   ? json_array_get(json, (size_t)index + (index < 0 ? json_array_size(json) : 0))
                   : json_object_getn(json, path, size);
    }
    return (json_t *)json;
}

double number_at(const json_t *json, const char *path)
{
    if (!json_is_number(at(json, path)))
        ck_abort_msg("no number at \"%s\" in %.2000s", path, dumped(json));
    return json_number_value(at(json, path));
}

const char *text_at(const json_t *json, const char *path)
{
    if (!json_is_string(at(json, path)))
        ck_abort_msg("no string at \"%s\" in %.2000s", path, dumped(json));
    return json_string_value(at(json, path));
}
