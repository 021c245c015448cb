/* The functions of kith.h that a player may call too: inputs, looks, views and events. */
#include "core/base/path_match.h"
#include "core/events/query.h"
#include "core/kernel/kernel.h"
#include "core/library/handle.h"
#include <string.h>

/* What reading arguments and writing an answer cost, in units of world_spend. */
enum { CALL_WORK = 2, BYTES_READ_A_UNIT = 32, BYTES_WRITTEN_A_UNIT = 128, SPAN_EVENT_WORK = 5 };

typedef struct {
    Kith *kith;
    json_t *args;
    Errors errors;
} Call;

static bool call_begin(Call *call, const char *player, const char *args)
{
    World *world = call->kith->world;
    world_spend(world, CALL_WORK + (args ? (int64_t)strlen(args) / BYTES_READ_A_UNIT : 0));
    if (player)
        ring_demand_audiences(call->kith->ring);
    call->args = parse_arguments(args, &call->errors);
    return call->args && (!player || world_ask_as(world, player, &call->errors));
}

static KithCode call_end(Call *call, KithCode code)
{
    Kith *kith = call->kith;
    world_ask_freely(kith->world);
    json_decref(call->args);
    world_spend(kith->world, (int64_t)kith->answer.size / BYTES_WRITTEN_A_UNIT);
    return call->errors.total ? answer_errors(kith, &call->errors) : code;
}

/* Inputs and looks */

/* Writes the answer up to its result. A `seq` of 0 is written as null. */
static Writer *begin_receipt(Kith *kith, int64_t seq)
{
    Writer *out = answer_begin(kith);
    put_object(out);
    if (seq)
        put_int(put_key(out, "seq"), seq);
    else
        put_null(put_key(out, "seq"));
    put_fixed(put_key(out, "t"), world_now(kith->world));
    return put_key(out, "result");
}

static void apply_input(Call *call, const Method *input)
{
    Kith *kith = call->kith;
    int64_t seq = world_input_count(kith->world) + 1;
    Writer *out = begin_receipt(kith, seq);
    if (kith->monitor && kith->monitor->input)
        kith->monitor->input(kith->monitored, seq, input->name, call->args);
    trim_events(kith);
    if (!world_input(kith->world, input, call->args, out, &call->errors))
        return;
    bool counted = world_input_count(kith->world) == seq;
    if (!counted)
        put_null(begin_receipt(kith, 0));
    put_object_end(out);
    ring_catch_up(kith->ring, kith->world);
    writer_free(&kith->logged);
    if (kith->logs && counted)
        put_json(&kith->logged, call->args);
}

KithCode input_unlogged(Kith *kith, const char *player, const char *method, const char *args)
{
    if (!kith->world)
        return answer_no_world(kith);
    Call call = {kith};
    const Method *input = input_named(method, &call.errors);
    if (input && call_begin(&call, player, args))
        apply_input(&call, input);
    return call_end(&call, KITH_OK);
}

KithCode kith_input(Kith *kith, const char *player, const char *method, const char *args)
{
    return kith->log ? own_log_input(kith->log, player, method, args)
                     : input_unlogged(kith, player, method, args);
}

KithCode kith_look(Kith *kith, const char *player, const char *name, const char *args)
{
    if (!kith->world)
        return answer_no_world(kith);
    Call call = {kith};
    const Method *look = look_named(name, &call.errors);
    if (look && call_begin(&call, player, args)) {
        Writer *out = answer_begin(kith);
        put_object(out);
        put_fixed(put_key(out, "t"), world_now(kith->world));
        world_look(kith->world, look, call.args, put_key(out, "result"), &call.errors);
        put_object_end(out);
    }
    return call_end(&call, KITH_OK);
}

/* Views */

/* A part of the path is text, unless the view takes it as a whole number and it is one. */
static json_t *path_argument(const View *view, const PathValues *values, int i)
{
    const char *key = values->keys[i].at, *text = values->texts[i].at;
    json_t *number = json_loadb(text, values->texts[i].size, JSON_DECODE_ANY, NULL);
    for (uint32_t f = 0; json_is_integer(number) && f < view->params->count; f++) {
        const Field *field = &view->params->fields[f];
        if (field->kind == KIND_LONG && field->name_size == values->keys[i].size &&
            memcmp(field->name, key, field->name_size) == 0)
            return number;
    }
    json_decref(number);
    return json_stringn(text, values->texts[i].size);
}

static const View *find_view(Call *call, const char *path)
{
    Nearest nearest = {.to = path};
    for (int m = 0; m < MODULE_COUNT; m++) {
        for (const View *view = module_at(m)->views; view && view->path; view++) {
            PathValues values;
            if (strcmp(view->path, path) == 0)
                return view;
            if (!path_match(view->path, path, &values))
                continue;
            for (int i = 0; i < values.count; i++)
                json_object_setn_new(call->args, values.keys[i].at, values.keys[i].size,
                                     path_argument(view, &values, i));
            return view;
        }
    }
    for (int m = 0; m < MODULE_COUNT; m++)
        for (const View *view = module_at(m)->views; view && view->path; view++)
            nearest_offer(&nearest, view->path);
    refuse_unknown(&call->errors, ERROR_NOT_FOUND, NULL, "view", &nearest);
    return NULL;
}

/* The archive of a world that has only its memory. */
static KithCode have_nothing(void *ring, KithQuery *query)
{
    query->since = ring_extent_for(ring, query->player).before;
    return KITH_GONE;
}

static KithCode gather_alone(Kith *kith, Span *span)
{
    return kith->log ? span_gather(span, own_log_archive, kith->log)
                     : span_gather(span, have_nothing, kith->ring);
}

static KithCode ask_for_events(Kith *kith, const EventSpan *wanted)
{
    Writer *out = answer_begin(kith);
    put_object(out);
    put_fixed(put_key(out, "since"), wanted->since);
    put_fixed(put_key(out, "until"), wanted->until);
    put_object_end(out);
    return KITH_MORE;
}

static KithCode refuse_missing(Kith *kith, Fixed before)
{
    Writer detail = {0}, minute = {0};
    put_fixed(&minute, before);
    put_format(&detail, "the events before minute %s can no longer be had", writer_text(&minute));
    answer_problem(kith, KITH_GONE, writer_text(&detail));
    writer_free(&detail);
    writer_free(&minute);
    return KITH_GONE;
}

static KithCode render_span(Call *call, const View *view, Span *span)
{
    Kith *kith = call->kith;
    if (span->partial && !span->events.count && span->wanted.until < span->missing_before)
        return refuse_missing(kith, span->missing_before);
    json_t *events = span_events(span);
    world_spend(kith->world, SPAN_EVENT_WORK * (int64_t)json_array_size(events));
    Writer *out = answer_begin(kith);
    if (world_view(kith->world, view, call->args, events, out, &call->errors) && span->partial) {
        out->size--; /* Reopens the view's object. */
        put_fixed(put_key(out, "missingBefore"), span->missing_before);
        put_object_end(out);
    }
    json_decref(events);
    return KITH_OK;
}

static KithCode refuse_unwatched(Kith *kith)
{
    return answer_problem(kith, KITH_REFUSED,
                          "a player's events need a world that was opened with `players`");
}

static KithCode view_from_events(Call *call, const View *view, Kith *reader)
{
    Kith *kith = call->kith;
    EventSpan wanted;
    if (!world_view_span(kith->world, view, call->args, &wanted, &call->errors))
        return KITH_REFUSED;
    if (world_asker(kith->world) && !ring_knows_players(kith->ring))
        return refuse_unwatched(kith);
    Span own = {0}, *span = reader ? &reader->span : &own;
    bool first = span->ring != kith->ring;
    span_aim(span, kith->ring, kith->world, &wanted);
    KithCode code = !reader ? gather_alone(kith, span)
                    : first ? KITH_MORE
                            : span_gather(span, NULL, NULL);
    code = code == KITH_OK ? render_span(call, view, span) : ask_for_events(kith, &wanted);
    span_free(&own);
    return code;
}

KithCode kith_view(Kith *kith, const char *player, const char *path, const char *args, Kith *reader)
{
    if (!kith->world)
        return answer_no_world(kith);
    Call call = {kith};
    const View *view = call_begin(&call, player, args) ? find_view(&call, path) : NULL;
    if (view && view->span)
        return call_end(&call, view_from_events(&call, view, reader));
    if (view)
        world_view(kith->world, view, call.args, NULL, answer_begin(kith), &call.errors);
    return call_end(&call, KITH_OK);
}

KithCode kith_gather(Kith *reader, KithArchive *archive, void *context)
{
    if (!reader->span.ring)
        return answer_problem(reader, KITH_REFUSED, "no view has asked this reader for events");
    answer_begin(reader);
    return span_gather(&reader->span, archive, context);
}

/* Events */

static bool check_person(const Kith *kith, const char *id, const char *key, Errors *errors)
{
    if (!id || ring_person(kith->ring, id) || (kith->world && world_person(kith->world, id)))
        return true;
    Nearest nearest = {.to = id};
    for (PersonId other = 1; kith->world && other < names_of(kith->world)->roster.count; other++)
        nearest_offer(&nearest, identity(kith->world, other)->key->text);
    return refuse_unknown(errors, ERROR_INVALID, PATH_KEY(NULL, key), "person", &nearest);
}

static bool check_query(const Kith *kith, const KithQuery *query, Errors *errors)
{
    if (!types_check(query->types, errors))
        return false;
    errors->no_hints = query->player;
    return check_person(kith, query->who, "who", errors) &&
           check_person(kith, query->player, "player", errors);
}

/* From the ring, after those that have left it and that the world's own log can make again. */
static KithCode read_events(Kith *kith, KithQuery *query)
{
    KithCode code = query_run(query, kith->ring);
    if (code != KITH_GONE || !kith->log)
        return code;
    code = own_log_events(kith->log, query, ring_extent_for(kith->ring, query->player).dropped);
    return code == KITH_OK && !query->ended ? query_run(query, kith->ring) : code;
}

typedef struct {
    Writer *out;
    int64_t room;
} EventPage;

static bool add_to_page(void *context, const KithEvent *event)
{
    EventPage *page = context;
    put_raw(page->out, event->json, event->size);
    return --page->room > 0;
}

static KithCode read_page(Kith *kith, KithQuery *query)
{
    EventPage page = {answer_begin(kith), query->limit};
    put_object(page.out);
    put_array(put_key(page.out, "events"));
    query->take = add_to_page;
    query->context = &page;
    KithCode code = read_events(kith, query);
    query->take = NULL;
    query->context = NULL;
    put_array_end(page.out);
    put_int(put_key(page.out, "next"), query->after);
    put_fixed(put_key(page.out, "t"), ring_extent(kith->ring).now);
    put_object_end(page.out);
    /* The events that it has are not lost to the caller: the next call meets the gap. */
    return code == KITH_GONE && page.room < query->limit ? KITH_MORE : code;
}

KithCode kith_events(Kith *kith, KithQuery *query)
{
    Errors errors = {0};
    if (!query->lenient && !check_query(kith, query, &errors))
        return answer_errors(kith, &errors);
    if (query->player && !ring_knows_players(kith->ring))
        return refuse_unwatched(kith);
    KithCode code = query->take ? read_events(kith, query) : read_page(kith, query);
    return code == KITH_GONE ? answer_problem(kith, code, "the next event has left memory") : code;
}
