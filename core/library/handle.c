/* The functions of kith.h that concern a whole world: opening, running, hashing and saving it. */
#include "core/library/handle.h"
#include "core/base/problem.h"
#include "core/kernel/kernel.h"
#include "core/kernel/shared_content.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* An advance with no budget trims the ring of events after each slice. */
enum { SLICE = 1000, SAVE_BUFFER = 32 << 10, ANSWER_ROOM_KEPT = 1 << 20 };

const KithVersion *kith_version(void)
{
    static const KithVersion version = {KITH_VERSION, KITH_RULES, SNAPSHOT_FORMAT, 1};
    return &version;
}

/* Answers */

Writer *answer_begin(Kith *kith)
{
    if (kith->answer.room > ANSWER_ROOM_KEPT)
        writer_free(&kith->answer);
    writer_clear(&kith->answer);
    kith->answer.withheld = 0;
    return &kith->answer;
}

KithCode answer_errors(Kith *kith, Errors *errors)
{
    return (KithCode)put_problem_of(answer_begin(kith), errors);
}

KithCode answer_problem(Kith *kith, KithCode code, const char *detail)
{
    put_problem(answer_begin(kith), code, detail);
    return code;
}

KithCode answer_no_world(Kith *kith)
{
    return answer_problem(kith, KITH_REFUSED,
                          "this handle has no world: it is a reader or content, or failed to open");
}

const char *kith_answer(const Kith *kith, size_t *size)
{
    if (size)
        *size = kith->answer.size;
    return kith->answer.size ? writer_text((Writer *)&kith->answer) : "";
}

json_t *parse_arguments(const char *text, Errors *errors)
{
    return text ? json_parse(text, strlen(text), JSON_DEPTH_LIMIT, errors) : json_object();
}

/* Opening and closing */

Kith *bare_handle(World *world)
{
    Kith *kith = mem_new(sizeof *kith);
    *kith = (Kith){world, ring_new(0, AUDIENCES_NEVER)};
    if (world)
        ring_catch_up(kith->ring, world);
    return kith;
}

static void take_event(void *context, const World *world, const Event *event)
{
    Kith *kith = context;
    ring_append(kith->ring, world, event);
    if (kith->monitor && kith->monitor->event)
        kith->monitor->event(kith->monitored, world, event);
}

static bool open_monitor(Kith *kith, const KithOptions *options, Errors *errors)
{
    if (!options->monitor)
        return true;
    /* They may hold an earlier report, which wraps users' values. */
    json_t *args = options->monitor_args
                       ? json_parse(options->monitor_args, strlen(options->monitor_args),
                                    2 * JSON_DEPTH_LIMIT, errors)
                       : json_object();
    kith->monitor = args ? monitor_named(options->monitor, errors) : NULL;
    if (kith->monitor && kith->monitor->open)
        kith->monitored = kith->monitor->open(args);
    json_decref(args);
    return kith->monitor;
}

static bool reseed(json_t *definition, const char *seed, Errors *errors)
{
    return !seed || !json_is_object(definition) ||
           json_object_set_new(definition, "seed", json_string(seed)) == 0 ||
           refuse(errors, PATH_KEY(NULL, "seed"), "must be UTF-8 text");
}

static const SharedContent *content_given(const KithOptions *options)
{
    return options->content ? options->content->content : NULL;
}

/* The quick way, which gives neither a definition to log nor a reason for failing. */
static World *create_in_pieces(JsonText text, const KithOptions *options, Sink sink)
{
    JsonTexts people = {0};
    Errors unheard = {0};
    json_t *outline = world_file_outline(text, &people);
    World *world =
        outline && reseed(outline, options->seed, &unheard)
            ? world_create_in_pieces(outline, people.at, content_given(options), sink, &unheard)
            : NULL;
    json_decref(outline);
    errors_free(&unheard);
    vec_free(&people);
    return world;
}

static World *create_world(Kith *kith, JsonText text, const KithOptions *options, Sink sink,
                           Errors *errors)
{
    World *world = kith->logs ? NULL : create_in_pieces(text, options, sink);
    if (world)
        return world;
    /* world_text_fits has measured its depth. */
    json_t *definition = json_parse(text.at, text.size, INT_MAX, errors);
    reseed(definition, options->seed, errors);
    world = errors->total
                ? NULL
                : world_create_in_pieces(definition, NULL, content_given(options), sink, errors);
    if (world && kith->logs)
        put_json(&kith->logged, definition);
    json_decref(definition);
    return world;
}

static World *open_world(Kith *kith, JsonText text, const KithOptions *options, Errors *errors)
{
    bool listens = options->event_bytes || (kith->monitor && kith->monitor->event);
    Sink sink = listens ? (Sink){take_event, kith} : (Sink){0};
    if (!world_text_fits(text.at, text.size, errors))
        return NULL;
    if (!is_saved_game(text.at, text.size))
        return create_world(kith, text, options, sink, errors);
    if (!options->seed)
        return world_restore_sharing(text, content_given(options), sink, errors);
    refuse(errors, NULL, "a seed cannot change a saved game");
    return NULL;
}

static KithCode open_with_log(JsonText text, const KithOptions *options, Kith **opened)
{
    Errors errors = {0};
    OwnLog *log = NULL;
    KithCode code = own_log_open(text, options, opened, &log, &errors);
    if (errors.total) {
        *opened = bare_handle(NULL);
        return answer_errors(*opened, &errors);
    }
    (*opened)->log = log;
    if (log)
        answer_begin(*opened);
    return code;
}

static KithCode open_as_content(JsonText text, Kith **opened)
{
    Errors errors = {0};
    Kith *kith = *opened = bare_handle(NULL);
    World *world = open_world(kith, text, &(KithOptions){0}, &errors);
    if (!world)
        return answer_errors(kith, &errors);
    kith->content = content_of(world);
    return KITH_OK;
}

KithCode kith_open(const char *text, size_t size, const KithOptions *options, Kith **opened)
{
    static const KithOptions defaults = KITH_OPTIONS;
    options = options ? options : &defaults;
    if (options->as_content)
        return open_as_content((JsonText){size ? text : "", size}, opened);
    if (options->log_bytes)
        return open_with_log((JsonText){size ? text : "", size}, options, opened);
    Kith *kith = *opened = mem_new(sizeof *kith);
    kith->ring = ring_new(options->event_bytes, !options->players            ? AUDIENCES_NEVER
                                                : options->players_on_demand ? AUDIENCES_ON_DEMAND
                                                                             : AUDIENCES_ALWAYS);
    kith->event_bytes_a_person = options->event_bytes_a_person;
    kith->logs = options->logged;
    Errors errors = {0};
    if (open_monitor(kith, options, &errors))
        kith->world = open_world(kith, (JsonText){size ? text : "", size}, options, &errors);
    if (!kith->world) {
        ring_release(kith->ring);
        kith->ring = ring_new(0, AUDIENCES_NEVER);
        return answer_errors(kith, &errors);
    }
    ring_catch_up(kith->ring, kith->world);
    if (kith->monitor && kith->monitor->opened)
        kith->monitor->opened(kith->monitored, kith->world);
    return KITH_OK;
}

Kith *kith_reader(const Kith *kith)
{
    Kith *reader = mem_new(sizeof *reader);
    reader->ring = ring_hold(kith->ring);
    return reader;
}

void kith_close(Kith *kith)
{
    if (!kith)
        return;
    own_log_free(kith->log);
    sweep_free(kith->sweep);
    if (kith->monitored)
        kith->monitor->close(kith->monitored);
    if (kith->world)
        ring_keep_text(kith->ring, world_free_but_text(kith->world));
    ring_release(kith->ring);
    content_free(kith->content);
    span_free(&kith->span);
    writer_free(&kith->answer);
    writer_free(&kith->logged);
    free(kith);
}

void kith_status(const Kith *kith, KithStatus *status)
{
    RingExtent extent = ring_extent(kith->ring);
    *status = (KithStatus){extent.now, NEVER, .events = extent.last, extent.dropped,
                           .logged = kith->logged.size ? writer_text((Writer *)&kith->logged) : ""};
    const World *world = kith->world;
    if (!world)
        return;
    status->next_due = world_next_due(world);
    status->inputs = world_input_count(world);
    status->people = world_population(world);
    status->work = world->work;
}

/* Running */

void trim_events(Kith *kith)
{
    ring_widen(kith->ring, kith->event_bytes_a_person * (size_t)world_population(kith->world));
    ring_trim(kith->ring);
}

/* Stops at the monitor's next sample, if that comes first. */
static bool advance_slice(Kith *kith, Fixed until, int64_t budget)
{
    Fixed every = kith->monitor ? kith->monitor->every : 0;
    Fixed sample = every ? (floor_div(world_now(kith->world), every) + 1) * every : NEVER;
    trim_events(kith);
    bool arrived = world_advance(kith->world, sample < until ? sample : until, budget);
    ring_catch_up(kith->ring, kith->world);
    if (every && arrived && sample <= until)
        kith->monitor->sample(kith->monitored, kith->world);
    return arrived && sample >= until;
}

KithCode advance_unlogged(Kith *kith, KithTime until, int64_t budget)
{
    writer_free(&kith->logged);
    if (budget > 0)
        return advance_slice(kith, until, budget) ? KITH_OK : KITH_MORE;
    while (!advance_slice(kith, until, SLICE)) {
    }
    return KITH_OK;
}

KithCode kith_advance(Kith *kith, KithTime until, int64_t budget)
{
    if (!kith->world)
        return answer_no_world(kith);
    if (until > FX_MAX)
        return answer_problem(kith, KITH_REFUSED, "time ends at minute 1000000000");
    KithCode code = kith->log ? own_log_advance(kith->log, until, budget)
                              : advance_unlogged(kith, until, budget);
    answer_begin(kith);
    return code;
}

/* The whole world */

KithCode kith_hash(Kith *kith)
{
    if (!kith->world)
        return answer_no_world(kith);
    Hashes hashes = world_hash(kith->world);
    Writer *out = answer_begin(kith);
    put_object(out);
    put_hex(put_key(out, "hash"), hashes.whole);
    put_object(put_key(out, "parts"));
    for (int m = 0; m < MODULE_COUNT; m++)
        if (hashes.parts[m])
            put_hex(put_key(out, module_at(m)->name), hashes.parts[m]);
    put_object_end(out);
    put_object_end(out);
    return KITH_OK;
}

static KithCode save_log(Kith *kith, KithWrite *write, void *context)
{
    if (!kith->log)
        return answer_problem(kith, KITH_REFUSED, "the world was opened with no `log_bytes`");
    Writer text = {0};
    own_log_write(kith->log, &text);
    writer_free(answer_begin(kith));
    if (!write) {
        kith->answer = text;
        return KITH_OK;
    }
    write(context, text.at, text.size);
    writer_free(&text);
    return KITH_OK;
}

KithCode kith_save(Kith *kith, KithPart part, KithWrite *write, void *context)
{
    if (!kith->world)
        return answer_no_world(kith);
    if (part == KITH_LOG)
        return save_log(kith, write, context);
    char buffer[SAVE_BUFFER];
    Writer piecewise = {.at = buffer, .room = sizeof buffer, .drain = write, .context = context};
    Writer *out = write ? &piecewise : answer_begin(kith);
    (part == KITH_STATE ? world_write_state : world_write_snapshot)(kith->world, out);
    if (write)
        writer_flush(out);
    return KITH_OK;
}

KithCode kith_report(Kith *kith)
{
    if (!kith->world)
        return answer_no_world(kith);
    if (!kith->monitor)
        return answer_problem(kith, KITH_REFUSED, "the world was opened with no monitor");
    Errors errors = {0};
    return kith->monitor->report(kith->monitored, kith->world, answer_begin(kith), &errors)
               ? KITH_OK
               : answer_errors(kith, &errors);
}
