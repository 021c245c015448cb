/* What the WebAssembly module gives JavaScript. Each world has an instance of the module to itself,
 * so there is one handle, and a world that runs out of memory harms no other.
 *
 * Each call gives a KithCode, and leaves JSON for local_answer. A `query` is an object of texts, as
 * a URL would hold them. */
#include "api/http/arguments.h"
#include "api/http/query.h"
#include "core/base/json.h"
#include "core/base/memory.h"
#include "core/base/problem.h"
#include "core/kernel/module.h"
#include "core/kith.h"
#include <stdlib.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default")))

EXPORT const char *local_answer(void);
EXPORT size_t local_answer_size(void);
EXPORT int local_open(const char *text, size_t size, const char *seed, size_t event_bytes,
                      size_t log_bytes);
EXPORT int local_status(void);
/* `until` is a KithTime, all of which a double holds exactly. */
EXPORT int local_advance(double until, int budget);
EXPORT int local_input(const char *player, const char *method, const char *args);
EXPORT int local_look(const char *player, const char *name, const char *query);
EXPORT int local_view(const char *player, const char *path, const char *query);
EXPORT int local_events(const char *player, const char *query);
EXPORT int local_save(KithPart part);
EXPORT int local_hash(void);
/* Reads the body of a request to set the clock, or to advance, and answers {speed, span}. */
EXPORT int local_pace(bool advances, const char *body);
EXPORT int local_problem(int status, const char *detail);

static Kith *kith;
static Writer own_answer; /* If it is empty, the handle has the answer. */

const char *local_answer(void)
{
    return own_answer.size ? own_answer.at : kith_answer(kith, NULL);
}

size_t local_answer_size(void)
{
    size_t size = own_answer.size;
    if (!size)
        kith_answer(kith, &size);
    return size;
}

static Writer *answer_here(void)
{
    writer_clear(&own_answer);
    return &own_answer;
}

static int answer_by_handle(KithCode code)
{
    writer_clear(&own_answer);
    return (int)code;
}

int local_problem(int status, const char *detail)
{
    put_problem(answer_here(), status, detail);
    return status;
}

/* jansson would report a lack of memory as bad JSON, or leave a member out. */
static void *allocate_or_trap(size_t size)
{
    return mem_resize(NULL, size);
}

int local_open(const char *text, size_t size, const char *seed, size_t event_bytes,
               size_t log_bytes)
{
    json_set_alloc_funcs(allocate_or_trap, free);
    json_object_seed(1); /* The module has no clock to seed from. */
    KithOptions options = KITH_OPTIONS;
    options.seed = seed;
    options.players_on_demand = true;
    options.event_bytes = event_bytes ? event_bytes : options.event_bytes;
    options.log_bytes = log_bytes ? log_bytes : KITH_LOG_BYTES;
    return answer_by_handle(kith_open(text, size, &options, &kith));
}

int local_status(void)
{
    KithStatus status;
    kith_status(kith, &status);
    Writer *out = answer_here();
    put_object(out);
    put_fixed(put_key(out, "t"), status.now);
    put_int(put_key(out, "inputs"), status.inputs);
    put_int(put_key(out, "cursor"), status.events);
    put_int(put_key(out, "people"), status.people);
    put_int(put_key(out, "rules"), KITH_RULES);
    put_object_end(out);
    return KITH_OK;
}

int local_advance(double until, int budget)
{
    return answer_by_handle(kith_advance(kith, (KithTime)until, budget));
}

int local_input(const char *player, const char *method, const char *args)
{
    return answer_by_handle(kith_input(kith, player, method, args));
}

int local_save(KithPart part)
{
    return answer_by_handle(kith_save(kith, part, NULL, NULL));
}

int local_hash(void)
{
    return answer_by_handle(kith_hash(kith));
}

int local_pace(bool advances, const char *body)
{
    Errors errors = {0};
    Pace pace = {0};
    json_t *json = json_parse(body, strlen(body), JSON_DEPTH_LIMIT, &errors);
    bool read = json && read_without_world(advances ? &advance_type : &clock_type, json, &pace,
                                           NULL, &errors);
    json_decref(json);
    Writer *out = answer_here();
    if (!read)
        return put_problem_of(out, &errors);
    put_object(out);
    put_real(put_key(out, "speed"), pace.speed);
    put_int(put_key(out, "span"), pace.span);
    put_object_end(out);
    return KITH_OK;
}

/* Queries */

/* Adds to `errors` what it cannot read. */
static json_t *arguments_of(const char *query, const Type *type, Errors *errors)
{
    json_t *texts = json_parse(query, strlen(query), JSON_DEPTH_LIMIT, errors), *text;
    json_t *args = json_object();
    const char *key;
    json_object_foreach (texts, key, text)
        query_add(args, type, key, json_string_value(text), errors);
    json_decref(texts);
    return args;
}

static char *arguments_text(const char *query, const Type *type, Errors *errors)
{
    json_t *args = arguments_of(query, type, errors);
    char *text = json_text(args);
    json_decref(args);
    return text;
}

int local_look(const char *player, const char *name, const char *query)
{
    Errors errors = {0};
    const Method *look = look_named(name, &errors);
    char *args = look ? arguments_text(query, look->params, &errors) : NULL;
    int code = errors.total ? put_problem_of(answer_here(), &errors)
                            : answer_by_handle(kith_look(kith, player, name, args));
    free(args);
    return code;
}

static const Type *parameters_of_view(const char *path)
{
    PathValues values;
    for (int number = 0; number < MODULE_COUNT; number++)
        for (const View *view = module_at(number)->views; view && view->path; view++)
            if (path_match(view->path, path, &values))
                return view->params;
    return NULL;
}

int local_view(const char *player, const char *path, const char *query)
{
    Errors errors = {0};
    char *args = arguments_text(query, parameters_of_view(path), &errors);
    int code = errors.total ? put_problem_of(answer_here(), &errors)
                            : answer_by_handle(kith_view(kith, player, path, args, NULL));
    free(args);
    return code;
}

static KithCode read_page(const char *player, const EventsQuery *wanted)
{
    KithStatus status;
    kith_status(kith, &status);
    KithQuery query = KITH_QUERY;
    query.player = player;
    query.limit = wanted->limit;
    query.types = wanted->type ? wanted->type->text : NULL;
    query.who = wanted->who ? wanted->who->text : NULL;
    query.after = wanted->has_after ? wanted->after : status.events;
    query.since = wanted->has_since ? wanted->since : query.since;
    query.until = wanted->has_until ? wanted->until : query.until;
    return kith_events(kith, &query);
}

int local_events(const char *player, const char *query)
{
    Errors errors = {0};
    Symbols symbols = {0};
    EventsQuery wanted = {0};
    json_t *args = arguments_of(query, &events_query_type, &errors);
    bool read =
        !errors.total && read_without_world(&events_query_type, args, &wanted, &symbols, &errors);
    int code = read ? answer_by_handle(read_page(player, &wanted))
                    : put_problem_of(answer_here(), &errors);
    json_decref(args);
    symbols_free(&symbols);
    return code;
}
