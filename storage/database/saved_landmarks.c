#include "storage/database/saved_landmarks.h"
#include "core/base/memory.h"
#include "storage/database/landmarks.h"
#include "storage/database/sql.h"
#include <string.h>

enum { EVENTS_IN_A_PIECE = 500 };

JsonText saved_landmarks_find(JsonText saved_game)
{
    return json_text_get(json_text_of(saved_game.at, saved_game.size), "landmarks");
}

static json_t *parse(JsonText landmarks, Errors *errors)
{
    return json_parse(landmarks.at, landmarks.size, RECORD_DEPTH_LIMIT, errors);
}

static Fixed time_in(const json_t *object, const char *key)
{
    return fixed(json_number_value(json_object_get(object, key)));
}

/* Checking */

/* Moves `*t` on to the time under this key, which must lie between `*t` and the saved game's. */
static bool check_time(const json_t *object, const char *key, Fixed *t, const Sim *world,
                       const Path *at, Errors *errors)
{
    const json_t *json = json_object_get(object, key);
    double minutes = json_number_value(json);
    if (!json_is_number(json) || minutes < 0 || minutes > real(FX_MAX) || fixed(minutes) < *t ||
        fixed(minutes) > world->status.now)
        return refuse(errors, PATH_KEY(at, key), "must be a time from %s to %s", time_text(*t).text,
                      time_text(world->status.now).text);
    *t = fixed(minutes);
    return true;
}

static bool ignore_event(void *context, const KithEvent *event)
{
    (void)context, (void)event;
    return false;
}

/* A query for a person's events is refused unless they are, or once were, in the world. */
static bool was_in_world(Sim *world, const json_t *id)
{
    KithQuery query = KITH_QUERY;
    query.after = world->status.events;
    query.who = json_string_value(id);
    query.take = ignore_event;
    return query.who && sim_events(world, &query) != KITH_REFUSED;
}

static bool check_event(const json_t *event, Moment *last, Sim *world, const Path *at,
                        Errors *errors)
{
    int64_t seq = json_integer_value(json_object_get(event, "seq"));
    if (seq <= last->events || seq > world->status.events)
        return refuse(errors, PATH_KEY(at, "seq"), "must be a whole number from %lld to %lld",
                      (long long)last->events + 1, (long long)world->status.events);
    last->events = seq;
    if (!json_is_string(json_object_get(event, "type")))
        return refuse(errors, PATH_KEY(at, "type"), "must be a text");
    if (!json_is_object(json_object_get(event, "data")))
        return refuse(errors, PATH_KEY(at, "data"), "must be an object");
    const json_t *who = json_object_get(event, "who");
    if (!json_is_array(who))
        return refuse(errors, PATH_KEY(at, "who"), "must be a list of people");
    for (size_t i = 0; i < json_array_size(who); i++)
        if (!was_in_world(world, json_array_get(who, i)))
            return refuse(errors, PATH_INDEX(PATH_KEY(at, "who"), i), "is nobody in the world");
    return check_time(event, "t", &last->t, world, at, errors);
}

static bool check_census(json_t *census, Fixed *last, const Sim *world, const Path *at,
                         Errors *errors)
{
    const char *name;
    json_t *figure;
    json_object_foreach (census, name, figure)
        if (!json_is_number(figure))
            return refuse(errors, PATH_KEY(at, name), "must be a number");
    return check_time(census, "t", last, world, at, errors);
}

static bool check_landmarks(const json_t *landmarks, Sim *world, Errors *errors)
{
    const Path *at = PATH_KEY(NULL, "landmarks");
    const Path *events_at = PATH_KEY(at, "events"), *censuses_at = PATH_KEY(at, "censuses");
    const json_t *events = json_object_get(landmarks, "events");
    const json_t *censuses = json_object_get(landmarks, "censuses");
    if (!json_is_array(events) || !json_is_array(censuses))
        return refuse(errors, json_is_array(events) ? censuses_at : events_at, "must be a list");
    bool valid = !json_object_get(landmarks, "since") ||
                 check_time(landmarks, "since", &(Fixed){0}, world, at, errors);
    Moment last = {0};
    for (size_t i = 0; valid && i < json_array_size(events); i++)
        valid =
            check_event(json_array_get(events, i), &last, world, PATH_INDEX(events_at, i), errors);
    last.t = 0;
    for (size_t i = 0; valid && i < json_array_size(censuses); i++)
        valid = check_census(json_array_get(censuses, i), &last.t, world,
                             PATH_INDEX(censuses_at, i), errors);
    return valid;
}

Sim *sim_open_checked(JsonText text, SimOptions options, Errors *errors)
{
    Sim *world = sim_open(PRESENT_ENGINE, text, options, errors);
    JsonText member = world ? saved_landmarks_find(text) : (JsonText){0};
    if (!member.at)
        return world;
    json_t *landmarks = parse(member, errors);
    bool valid = landmarks && check_landmarks(landmarks, world, errors);
    json_decref(landmarks);
    if (valid)
        return world;
    sim_close(world);
    return NULL;
}

/* Into an epoch, and from there into the tables */

typedef struct {
    Recorder recorder;
    JsonText landmarks;
} EpochExtender;

/* The member is written anew, since a log has no room for the line breaks that it may have. */
static void extend_epoch(void *context, const Record *record)
{
    const EpochExtender *extender = context;
    Record extended = *record;
    Writer text = {0};
    if (record->kind == RECORD_EPOCH && extender->landmarks.at) {
        json_t *landmarks = parse(extender->landmarks, &(Errors){0});
        put_raw(&text, record->text, record->size - strlen("}"));
        put_json(put_key(&text, "landmarks"), landmarks);
        put_object_end(&text);
        json_decref(landmarks);
        extended.text = writer_text(&text);
        extended.size = text.size;
    }
    extender->recorder.take(extender->recorder.context, &extended);
    writer_free(&text);
}

void record_beginning_with_landmarks(Recorder recorder, Sim *world, JsonText landmarks)
{
    record_beginning((Recorder){extend_epoch, &(EpochExtender){recorder, landmarks}}, world);
}

static void write_rows(Store *store, RecordKind kind, const json_t *list)
{
    Writer text = {0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *row = json_array_get(list, i);
        Moment at = {time_in(row, "t"), .events = json_integer_value(json_object_get(row, "seq"))};
        json_object_del(row, "t");
        writer_clear(&text);
        put_json(&text, row);
        landmarks_write(store, &(Record){kind, at, .text = writer_text(&text)});
    }
    writer_free(&text);
}

void saved_landmarks_write(Store *store, const Record *epoch)
{
    if (epoch->rules != sql_number(store, "SELECT first_rules FROM world"))
        return;
    JsonText member = saved_landmarks_find((JsonText){epoch->text, epoch->size});
    json_t *landmarks = member.at ? parse(member, &(Errors){0}) : NULL;
    if (!landmarks || json_object_get(landmarks, "since"))
        landmarks_begin_at(store, landmarks ? time_in(landmarks, "since") : epoch->at.t);
    write_rows(store, RECORD_LANDMARK, json_object_get(landmarks, "events"));
    write_rows(store, RECORD_CENSUS, json_object_get(landmarks, "censuses"));
    json_decref(landmarks);
}

/* From the tables into a saved game */

bool saved_landmarks_next(Store *store, LandmarksCursor *cursor, Writer *out, Fault *fault)
{
    out->comma = cursor->seq > 0;
    if (!cursor->begun) {
        Fixed since = store_landmarks_since(store);
        put_object(put_key(out, "landmarks"));
        if (since != INT64_MIN)
            put_fixed(put_key(out, "since"), since);
        put_array(put_key(out, "events"));
        cursor->begun = true;
    }
    if (put_landmarks(store, &cursor->seq, cursor->end.events, EVENTS_IN_A_PIECE, out))
        return sql_ok(store, fault);
    put_array_end(out);
    bool read = store_censuses(store, 0, cursor->end.t, INT32_MAX, put_key(out, "censuses"), fault);
    put_object_end(out);
    cursor->ended = true;
    return read;
}
