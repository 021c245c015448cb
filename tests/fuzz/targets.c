#include "tests/fuzz/targets.h"
#include "api/http/query.h"
#include "core/base/memory.h"
#include "core/modules/knowledge/statement.h"
#include "server/fucine/dialect.h"
#include "storage/formats/log.h"
#include "storage/replay/replayer.h"
#include "tests/support/live_on.h"
#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>

/* Queue items. A valid input may ask for any amount of work. */
enum { BUDGET = 300 };

static void require(bool holds, const char *promise)
{
    if (holds)
        return;
    fprintf(stderr, "broken: %s\n", promise);
    abort();
}

/* Frees both. */
static bool judge(bool accepted, Errors *errors, Writer *result)
{
    require(accepted == !errors->total, "what is refused has an error, and nothing else has");
    EACH (const Error, error, errors->list) {
        json_t *detail = json_string(error->detail);
        require(detail, "an error is UTF-8");
        json_decref(detail);
    }
    json_t *json = json_loadb(writer_text(result), result->size, JSON_DECODE_ANY, NULL);
    require(json || !accepted || !result->size, "a result is JSON");
    json_decref(json);
    errors_free(errors);
    writer_free(result);
    return accepted;
}

/* The sample world */

static json_t *sample_definition(void)
{
    json_t *definition = json_load_file("tests/fuzz/world.json", 0, NULL);
    require(definition, "the targets are run from the project's root");
    return definition;
}

static World *sample_after(Fixed minutes)
{
    json_t *definition = sample_definition();
    World *world = world_create(definition, (Sink){0}, &(Errors){0});
    require(world, "the sample world is valid");
    json_decref(definition);
    world_advance(world, world_now(world) + minutes, 0);
    return world;
}

/* Only ever read. */
static const World *sample(void)
{
    static World *world;
    return world ? world : (world = sample_after(3 * HOUR));
}

/* Takes `args`, which is NULL if the text could not be put in JSON. */
static bool look_at_sample(const char *name, json_t *args)
{
    if (!args)
        return false;
    Errors errors = {0};
    Writer result = {0};
    uint64_t before = world_hash(sample()).whole;
    const Method *look = look_named(name, &errors);
    bool accepted = look && world_look(sample(), look, args, &result, &errors);
    require(world_hash(sample()).whole == before, "a look leaves no trace");
    json_decref(args);
    return judge(accepted, &errors, &result);
}

/* Conditions, expressions and effects */

static bool evaluate(const char *prefix, const char *text)
{
    return look_at_sample("eval", json_pack("{s:s+, s:s, s:s}", "expr", prefix, text, "person",
                                            "ann", "target", "bo"));
}

static bool run_condition(const char *text, size_t size)
{
    (void)size;
    return evaluate("", text);
}

static bool run_expression(const char *text, size_t size)
{
    (void)size;
    return evaluate("=", text);
}

/* Takes the definition, which may be NULL. */
static bool create_and_run(json_t *definition)
{
    if (!definition)
        return false;
    Errors errors = {0};
    World *world = world_create(definition, (Sink){0}, &errors);
    if (world)
        world_advance(world, world_now(world) + HOUR, BUDGET);
    world_free(world);
    json_decref(definition);
    return judge(world, &errors, &(Writer){0});
}

static bool run_effect(const char *text, size_t size)
{
    (void)size;
    return create_and_run(json_pack(
        "{s:[{s:s, s:i}], s:[{s:s}], s:[{s:s, s:s}, {s:s, s:s}], s:[{s:s, s:i, s:i, s:s, s:s}]}",
        "needs", "id", "hunger", "rise", 1, "places", "id", "inn", "people", "id", "ann", "home",
        "inn", "id", "bo", "home", "inn", "actions", "id", "try", "minutes", 15, "base", 1,
        "target", "person", "then", text));
}

/* Statements */

static bool parses_back(Reader *reader, const char *text, size_t size)
{
    const Statement *first = statement_parse(reader, text, size, true, NULL);
    if (!first)
        return false;
    const Statement *second = statement_parse(reader, first->text, strlen(first->text), true, NULL);
    require(second && !strcmp(second->text, first->text) && second->hash == first->hash,
            "a statement's own text gives the same statement");
    statement_drop(first);
    statement_drop(second);
    return true;
}

/* Its names are interned, so it has a world of its own, which is replaced before it grows large. */
static bool run_statement(const char *text, size_t size)
{
    static World *world;
    static int runs;
    json_t *string = json_stringn(text, size);
    if (!string || strlen(text) != size) {
        json_decref(string);
        return false;
    }
    json_decref(string);
    if (runs++ % 10000 == 0) {
        world_free(world);
        world = sample_after(0);
    }
    Errors errors = {0}, goal_errors = {0};
    const Clause *goal = goal_parse(&(Reader){world, &goal_errors}, text, size, true, NULL);
    bool is_goal = judge(goal, &goal_errors, &(Writer){0});
    clause_drop(goal);
    return judge(parses_back(&(Reader){world, &errors}, text, size), &errors, &(Writer){0}) ||
           is_goal;
}

/* Fucine's dialect of JSON */

static bool run_fucine(const char *text, size_t size)
{
    Errors errors = {0};
    Writer result = {0};
    json_t *json = fucine_parse(text, size, &errors);
    if (json)
        put_json(&result, json);
    json_decref(json);
    return judge(json, &errors, &result);
}

static void make_utf16(Seeds *seeds)
{
    static const char seed[] = "\xff\xfe[\0'\0\x3d\xd8\x00\xde'\0]";
    put_bytes(vec_add(seeds), seed, sizeof seed);
}

/* Logs */

static bool run_log(const char *text, size_t size)
{
    FILE *file = fmemopen((char *)text, size, "r");
    Replayer *replayer = replayer_open(log_history(file), (SimOptions){0});
    Fault fault = {0};
    ReplayResult result = REPLAY_PAUSED;
    for (int slice = 0; slice < 20 && result == REPLAY_PAUSED; slice++)
        result = replayer_run(replayer, NEVER, BUDGET, &fault);
    require((result == REPLAY_FAILED) == (fault.kind != FAULT_NONE), "a failed replay says why");
    replayer_close(replayer);
    fclose(file);
    return result == REPLAY_ENDED;
}

static void put_line(void *log, const Record *record)
{
    put_record(log, record);
}

static void make_log(Writer *log, bool from_saved_game)
{
    const char *definition = "{\"start\": 1400, \"people\": [{\"id\": \"ann\"}]}";
    SimOptions options = {{.logged = true}};
    Sim *first =
        sim_open(PRESENT_ENGINE, (JsonText){definition, strlen(definition)}, options, &(Errors){0});
    Sim *loaded = sim_copy(first, PRESENT_ENGINE, options, &(Errors){0});
    Sim *world = from_saved_game ? loaded : first;
    Recorder recorder = {put_line, log};
    record_beginning(recorder, world);
    recorded_input(recorder, world, NULL, "give", "{\"id\": \"ann\", \"item\": \"egg\"}");
    recorded_advance(recorder, world, DAY + HOUR, 0);
    Record end = record_check(world);
    end.end = true;
    put_record(log, &end);
    sim_close(first);
    sim_close(loaded);
}

static void make_logs(Seeds *seeds)
{
    make_log(vec_add(seeds), false);
    make_log(vec_add(seeds), true);
}

/* Snapshots. One that is accepted must be harmless. */

static bool run_snapshot(const char *text, size_t size)
{
    Errors errors = {0};
    World *world = world_restore(text, size, (Sink){0}, &errors);
    if (world)
        live_on(world, 4 * BUDGET);
    world_free(world);
    return judge(world, &errors, &(Writer){0});
}

/* They claim earlier rules, under which the hash cannot be checked. */
static void make_snapshots(Seeds *seeds)
{
    for (int hours = 1; hours < 10; hours += 4) {
        World *world = sample_after(hours * HOUR);
        Writer *seed = vec_add(seeds);
        world_write_snapshot(world, seed);
        json_t *json = json_loadb(seed->at, seed->size, 0, NULL);
        json_object_set_new(json, "rules", json_integer(WORLD_RULES - 1));
        writer_clear(seed);
        put_json(seed, json);
        json_decref(json);
        world_free(world);
    }
}

/* Query strings: what follows a world's URL */

static bool add_query(json_t *args, const Type *params, char *query, Errors *errors)
{
    for (char *value; (value = strsep(&query, "&"));) {
        char *key = strsep(&value, "=");
        MHD_http_unescape(key);
        if (value)
            MHD_http_unescape(value);
        if (*key)
            query_add(args, params, key, value ? value : "", errors);
    }
    return !errors->total;
}

static bool ask_look(const char *name, char *query)
{
    Errors errors = {0};
    json_t *args = json_object();
    const Method *look = look_named(name, &errors);
    if (look && add_query(args, look->params, query, &errors))
        return look_at_sample(name, args);
    json_decref(args);
    return judge(false, &errors, &(Writer){0});
}

static bool ask_view(const View *view, const PathValues *values, char *query)
{
    Errors errors = {0};
    Writer result = {0};
    json_t *args = json_object(), *events = view->span ? json_array() : NULL;
    for (int i = 0; i < values->count; i++) {
        char *key = strndup(values->keys[i].at, values->keys[i].size);
        char *text = strndup(values->texts[i].at, values->texts[i].size);
        query_add(args, view->params, key, text, &errors);
        free(key);
        free(text);
    }
    EventSpan span;
    bool accepted = add_query(args, view->params, query, &errors) &&
                    (!view->span || world_view_span(sample(), view, args, &span, &errors)) &&
                    world_view(sample(), view, args, events, &result, &errors);
    json_decref(args);
    json_decref(events);
    return judge(accepted, &errors, &result);
}

static bool ask(const char *path, char *query)
{
    if (strncmp(path, "looks/", strlen("looks/")) == 0)
        return ask_look(path + strlen("looks/"), query);
    PathValues values;
    for (int m = 0; m < MODULE_COUNT; m++)
        for (const View *view = module_at(m)->views; view && view->path; view++)
            if (path_match(view->path, path, &values))
                return ask_view(view, &values, query);
    return false;
}

static bool run_query(const char *text, size_t size)
{
    (void)size;
    char *query = mem_text(text), *path = strsep(&query, "?");
    MHD_http_unescape(path);
    bool accepted = ask(path, query);
    free(path);
    return accepted;
}

#define SEEDS(...) ((const char *const[]){__VA_ARGS__, NULL})

const Target targets[] = {
    {"conditions", run_condition,
     SEEDS("need.hunger>=0.5", "!fact:raining", "not target.has:egg", "regard:cy<-1e-3", "grumpy",
           "profession=='joiner'", "at:inn", "chance:0.5", "var.money!=null")},
    {"expressions", run_expression,
     SEEDS("2 + 4 * max(0, regard) % 3", "if(not mood < 0 or true, 'a', null)",
           "clamp(pow([regard:bo], -0.5) / sqrt(exp(grumpy)), 0, 1)",
           "pick(1, random(2, 3), round(abs(-target.age))) >= floor(hour) and data.step != 1")},
    {"effects", run_effect,
     SEEDS("money+=(2 * skill.trade)", "give:egg*3", "target.need.hunger=0.5", "var.x*=-2",
           "fact:raining=true", "regard-=0.1", "take:egg")},
    {"statements", run_statement,
     SEEDS("Mask::Pig: wears-mask(Character::ann, Mask::Pig) :- time-is(Time::2)",
           "cy, GUESS: foes(X, Y) :- hit(X, Y), sly(Y), X != Y", "has(Self, Tool::Key)",
           "likes(Character::ann, Target), time-is(Time::1)")},
    {"fucine", run_fucine,
     SEEDS("{elements: [{id: 'key', \"n\": -1.5e3, id: true,},], // why\n /* not */ a: null}",
           "\xef\xbb\xbf[\"raw\n\t\\u00e9\\ud83d\\ude00\\\"\", 'it\\'s']"),
     make_utf16},
    {"logs", run_log, .make_seeds = make_logs, .is_json = true},
    {"snapshots", run_snapshot, .make_seeds = make_snapshots, .is_json = true},
    {"queries", run_query,
     SEEDS("people?limit=2&after=1", "people/ann", "people/di/family", "places",
           "exchanges?place=inn&who=bo&kind=chat", "chronicle?read=recap&since=0&min=0.5",
           "looks/eval?expr=%3D1%2B2&person=ann", "looks/tuning?module=bree&person=bo")},
    {0},
};

Seeds seeds_of(const Target *target)
{
    Seeds seeds = {0};
    for (const char *const *text = target->seeds; text && *text; text++)
        put_bytes(vec_add(&seeds), *text, strlen(*text));
    if (target->make_seeds)
        target->make_seeds(&seeds);
    return seeds;
}
