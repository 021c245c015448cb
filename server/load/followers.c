/* Followers read every event: the even ones by long-poll, and the odd ones as a stream. Each checks
 * that `seq` rises by one, and keeps a digest to compare with the replay's. They build no trees, so
 * that one thread can stand for thousands. */
#include "core/base/json.h"
#include "core/base/memory.h"
#include "core/base/symbol.h"
#include "server/load/load.h"
#include "server/runner/task.h"
#include "storage/base/clock.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A large world makes over 100,000 events a second: too many round trips for the default page. */
enum { WAIT_SECONDS = 30, PAGE_EVENTS = 10000 };

struct LoadFollower {
    HttpCall call;
    EventReading reading;
};

#define FAULT(reading, format, ...)                                                                \
    ((reading)->faulted = true, load_fault((reading)->load, VERDICT_FOLLOWERS,                     \
                                           "a %s follower " format, (reading)->kind, __VA_ARGS__))

uint64_t event_digest(const char *json, size_t size)
{
    return text_hash(json, size);
}

/* The text goes on, past the object's end, to a NUL. */
static int64_t whole_member(JsonText object, const char *name)
{
    for (JsonText key, value; json_text_next(&object, &key, &value);)
        if (json_text_is(key, name))
            return strtoll(value.at, NULL, 10);
    return -1;
}

/* The first note from here to the text's NUL, or NULL. One search of many events is far quicker
 * than one of each. */
static const char *find_note(const char *text)
{
    return strstr(text, "\"kind\":\"" NOTE_KIND "\"");
}

static void time_note(LoadTest *load, JsonText event)
{
    JsonText data = json_text_get(json_text_get(event, "data"), "data");
    int64_t due = data.at ? whole_member(data, "due") : -1;
    if (due >= 0)
        timings_add(&load->delays, seconds_now() - load->began - (double)due / 1e6, 1);
}

/* `note` is what find_note gave for the text that has this event. */
static void take_event(EventReading *reading, JsonText event, const char **note)
{
    bool is_note = *note && *note < event.at + event.size;
    if (is_note)
        *note = find_note(event.at + event.size);
    int64_t seq = whole_member(event, "seq");
    reading->load->events++;
    if (seq <= reading->cursor) {
        FAULT(reading, "saw a repeat: event %" PRId64 " after %" PRId64, seq, reading->cursor);
        return;
    }
    if (seq > reading->cursor + 1)
        FAULT(reading, "saw a gap: event %" PRId64 " after %" PRId64, seq, reading->cursor);
    reading->cursor = seq;
    reading->digest += event_digest(event.at, event.size);
    if (is_note)
        time_note(reading->load, event);
}

/* A page is {"events": [...], "next": N, ...}. Followers of a large world read hundreds of
 * megabytes a second, so it is scanned only once. */
void reading_take_page(EventReading *reading, Writer *answer)
{
    const char *text = writer_text(answer), *list = text + strcspn(text, "[");
    const char *note = find_note(list);
    JsonText rest = {list, answer->size - (size_t)(list - text)};
    for (JsonText event; json_text_next_item(&rest, &event);)
        if (event.size)
            take_event(reading, event, &note);
    int64_t next = rest.size ? whole_member((JsonText){rest.at + 1, rest.size - 1}, "next") : -1;
    if (next == reading->cursor)
        return;
    FAULT(reading, "saw a %s: it had event %" PRId64 ", and was told to go on from %" PRId64,
          next > reading->cursor ? "gap" : "repeat", reading->cursor, next);
    reading->cursor = next;
}

static void take_lines(HttpCall *call)
{
    static const char field[] = "data: ";
    const size_t skipped = sizeof field - 1;
    const char *line = writer_text(&call->answer), *note = find_note(line);
    for (const char *end; (end = strchr(line, '\n')); line = end + 1)
        if (!strncmp(line, field, skipped))
            take_event(&HOLDER(call, LoadFollower, call)->reading,
                       (JsonText){line + skipped, (size_t)(end - line) - skipped}, &note);
    call->answer.size -= (size_t)(line - call->answer.at);
    memmove(call->answer.at, line, call->answer.size);
}

static void aim(HttpCall *call)
{
    const LoadFollower *follower = HOLDER(call, LoadFollower, call);
    put_format(load_path(follower->reading.load, call), "/events?after=%" PRId64,
               follower->reading.cursor);
    if (!call->endless)
        put_format(&call->path, "&wait=%d&limit=%d", WAIT_SECONDS, PAGE_EVENTS);
}

static void take_answer(HttpCall *call)
{
    LoadFollower *follower = HOLDER(call, LoadFollower, call);
    if (call_succeeded(call)) {
        reading_take_page(&follower->reading, &call->answer);
        call_send(call);
        return;
    }
    Writer why = {0};
    call_describe(call, &why);
    FAULT(&follower->reading, "gave up: %s", writer_text(&why));
    writer_free(&why);
}

#define EACH_FOLLOWER(follower, load)                                                              \
    LoadFollower *follower = (load)->followers;                                                    \
    follower < (load)->followers + (size_t)(load)->plan.followers;                                 \
    follower++

void followers_open(LoadTest *load)
{
    load->followers = mem_new(((size_t)load->plan.followers + 1) * sizeof(LoadFollower));
    load->verdicts[VERDICT_FOLLOWERS].checked = load->plan.followers > 0;
    for (EACH_FOLLOWER(follower, load)) {
        bool streams = (follower - load->followers) % 2;
        *follower = (LoadFollower){{.method = "GET", .prepare = aim, .done = take_answer},
                                   {load, streams ? "stream" : "long-poll", load->first_cursor}};
        HttpCall *call = &follower->call;
        call->endless = streams;
        if (call->endless) {
            call->receive = take_lines;
            put_format(&call->header, "Accept: text/event-stream");
        } else {
            call->timeout = WAIT_SECONDS + load->wire.patience;
        }
        call_open(call, &load->wire);
        call_send(call);
    }
}

bool followers_finished(const LoadTest *load)
{
    for (EACH_FOLLOWER(follower, load))
        if (follower->call.busy && follower->reading.cursor < load->last_cursor)
            return false;
    return true;
}

void followers_stop(LoadTest *load)
{
    for (EACH_FOLLOWER(follower, load)) {
        if (follower->call.busy && follower->reading.cursor != load->last_cursor)
            FAULT(&follower->reading,
                  "stopped at event %" PRId64 " of %" PRId64 ", and got no more within --patience",
                  follower->reading.cursor, load->last_cursor);
        call_cancel(&follower->call);
    }
}

static void compare(EventReading *reading, uint64_t digest)
{
    if (!reading->faulted && reading->digest != digest)
        FAULT(reading, "saw %s", "other events than the log replays to");
}

void followers_compare(LoadTest *load, uint64_t digest)
{
    if (load->visited)
        compare(load->visited, digest);
    for (EACH_FOLLOWER(follower, load))
        compare(&follower->reading, digest);
}

void followers_close(LoadTest *load)
{
    for (EACH_FOLLOWER(follower, load))
        call_close(&follower->call);
    free(load->followers);
}
