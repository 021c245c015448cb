/* Two histories side by side. Their records are read first, which finds the first input that
 * differs and how long they must have been alike. From there both are replayed in step to the first
 * event that differs, and then each goes to its end. If no record differs, one replay serves both.
 */
#include "core/base/symbol.h"
#include "core/schema/type.h"
#include "storage/formats/log.h"
#include "storage/research/research.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    Fixed t;
    uint64_t hash;
} Stamp;
typedef VEC(Stamp) Stamps;

typedef struct {
    Archive archive;
    Fixed end;
    Stamps inputs, checks;
    uint64_t beginning;
    uint64_t starts;  /* A hash of the beginning and of every epoch, with their rules. */
    Fixed last_start; /* The time of the last of those. */
    int64_t wanted;   /* The input whose line is kept, from 1. */
    Writer line;

    WorldHistory *history;
    Replayer *replayer;
    EventTap tap;
    bool ended;
    Writer events; /* Lines that are yet to be compared, from `read` on. */
    size_t read;
    int64_t seq; /* Of the one at `read`. */
} Side;

static void note_record(void *context, const Record *record)
{
    Side *side = context;
    if (record->kind == RECORD_CHECK)
        vec_push(&side->checks, (Stamp){record->at.t, record->hash});
    if (record->kind == RECORD_BEGIN || record->kind == RECORD_EPOCH) {
        uint64_t hash = text_hash(record->text, record->size);
        side->beginning = record->kind == RECORD_BEGIN ? hash : side->beginning;
        side->starts = hash_step(hash_step(side->starts, hash), (uint64_t)record->rules);
        side->last_start = record->at.t;
    }
    if (record->kind != RECORD_INPUT)
        return;
    writer_clear(&side->line);
    put_record(&side->line, record);
    vec_push(&side->inputs, (Stamp){record->at.t, text_hash(side->line.at, side->line.size)});
}

static void keep_wanted(void *context, const Record *record)
{
    Side *side = context;
    if (record->kind == RECORD_INPUT && --side->wanted == 0)
        put_record(&side->line, record);
}

/* How many they start with alike. */
static uint32_t stamps_shared(const Stamps *a, const Stamps *b)
{
    uint32_t count = 0;
    while (count < a->count && count < b->count && a->at[count].t == b->at[count].t &&
           a->at[count].hash == b->at[count].hash)
        count++;
    return count;
}

static Fixed earlier(Fixed a, Fixed b)
{
    return a < b ? a : b;
}

/* The time of the first that they do not share, or NEVER. */
static Fixed stamps_part(const Stamps *a, const Stamps *b)
{
    uint32_t shared = stamps_shared(a, b);
    return earlier(shared < a->count ? a->at[shared].t : NEVER,
                   shared < b->count ? b->at[shared].t : NEVER);
}

/* The time of the first record that differs: 0 if they start differently, and NEVER if none does.
 */
static Fixed records_part(const Side *a, const Side *b)
{
    if (a->starts != b->starts)
        return 0;
    return earlier(stamps_part(&a->inputs, &b->inputs), stamps_part(&a->checks, &b->checks));
}

/* A time up to which their events are the same, or -1. They are until a record differs, and they
 * are up to a check that both have. A check comes before its instant's inputs, so that instant is
 * left out. No replay can start before an epoch whose past is missing. */
static Fixed alike_until(const Side *a, const Side *b, Fixed both_last)
{
    Fixed until = earlier(records_part(a, b), both_last) - 1;
    until = until > a->last_start ? until : -1;
    uint32_t checks = stamps_shared(&a->checks, &b->checks);
    for (uint32_t i = 0; i < checks && a->checks.at[i].t <= both_last; i++)
        until = a->checks.at[i].t > until ? a->checks.at[i].t - 1 : until;
    return until;
}

static json_t *parsed_or_null(const char *text, size_t size)
{
    return size ? json_loadb(text, size, 0, NULL) : json_null();
}

/* {a, b}, each an input or null; null if none differs while both last. NULL on failure. */
static json_t *first_input(Side *sides, Fixed both_last, int *failed, Fault *fault)
{
    uint32_t shared = stamps_shared(&sides[0].inputs, &sides[1].inputs);
    for (*failed = 0; *failed < 2; ++*failed) {
        Side *side = &sides[*failed];
        writer_clear(&side->line);
        side->wanted = shared + 1;
        if (shared < side->inputs.count && side->inputs.at[shared].t <= both_last &&
            !archive_scan(side->archive, (Recorder){keep_wanted, side}, &(Fixed){0}, fault))
            return NULL;
    }
    if (!sides[0].line.size && !sides[1].line.size)
        return json_null();
    return json_pack("{so so}", "a", parsed_or_null(sides[0].line.at, sides[0].line.size), "b",
                     parsed_or_null(sides[1].line.at, sides[1].line.size));
}

static bool take_event(void *context, const KithEvent *event)
{
    Side *side = context;
    if (side->read == side->events.size) {
        writer_clear(&side->events);
        side->read = 0;
        side->seq = event->seq;
    }
    put_bytes(&side->events, event->json, event->size);
    put_newline(&side->events);
    return true;
}

/* A log can only be read on from where it is. */
static bool skip_towards(Side *side, Fixed t, Fault *fault)
{
    return !side->history->seek || replayer_seek(side->replayer, target_at_time(t), fault);
}

static bool run_on(Side *side, Fixed until, ProgressHook hook, Fault *fault)
{
    ReplayResult result = replay_slice(side->replayer, until, hook, fault);
    side->ended = result != REPLAY_PAUSED;
    return result != REPLAY_FAILED;
}

static JsonText next_event(const Side *side)
{
    const char *at = side->events.at + side->read;
    size_t left = side->events.size - side->read;
    return left ? (JsonText){at, (size_t)((const char *)memchr(at, '\n', left) - at)}
                : (JsonText){0};
}

static void pass_event(Side *side)
{
    side->read += next_event(side).size + 1;
    side->seq++;
}

/* Like first_input. Events from before the other side's replay began are passed over. */
static json_t *first_event(Side *sides, Fixed both_last, ProgressHook hook, int *failed,
                           Fault *fault)
{
    for (;;) {
        for (*failed = 0; *failed < 2; ++*failed)
            while (!next_event(&sides[*failed]).at && !sides[*failed].ended)
                if (!run_on(&sides[*failed], both_last, hook, fault))
                    return NULL;
        JsonText a = next_event(&sides[0]), b = next_event(&sides[1]);
        int64_t due[2];
        for (int i = 0; i < 2; i++)
            due[i] = (i ? b : a).at ? sides[i].seq
                                    : replayer_world(sides[i].replayer)->status.events + 1;
        if (!a.at && !b.at)
            return json_null();
        if (due[0] == due[1] &&
            (a.size != b.size || !a.at || !b.at || memcmp(a.at, b.at, a.size) != 0))
            return json_pack("{so so}", "a", parsed_or_null(a.at, a.size), "b",
                             parsed_or_null(b.at, b.size));
        if (a.at && (due[0] <= due[1] || !b.at))
            pass_event(&sides[0]);
        if (b.at && (due[1] <= due[0] || !a.at))
            pass_event(&sides[1]);
    }
}

static bool begin_replay(Side *side, Fixed shared_until, Fault *fault)
{
    side->history = side->archive.open(side->archive.context, fault);
    if (!side->history)
        return false;
    side->tap = event_tap(take_event, side);
    side->tap.query.since = shared_until + 1;
    side->replayer =
        replayer_open(side->history, (SimOptions){{.monitor = "standing"}, &side->tap});
    return shared_until < 0 || skip_towards(side, shared_until, fault);
}

static json_t *run_to_end(Side *side, ProgressHook hook, Fault *fault)
{
    side->tap.stopped = true;
    if (!skip_towards(side, side->end, fault) ||
        replay_to(side->replayer, side->end, hook, fault) == REPLAY_FAILED)
        return NULL;
    Sim *world = replayer_world(side->replayer);
    return json_pack("{sf sI sI so}", "t", real(world->status.now), "inputs",
                     (json_int_t)world->status.inputs, "events", (json_int_t)world->status.events,
                     "hash", json_sprintf("%016llx", (unsigned long long)sim_hash(world)));
}

static json_t *only_in(const json_t *these, const json_t *others)
{
    json_t *list = json_array();
    JsonMembers members = json_members_sorted(these);
    EACH (const JsonMember, member, members)
        if (!json_object_get(others, member->key))
            json_array_append(list, member->value);
    vec_free(&members);
    return list;
}

/* For each kind of standing, {a, b}: what holds in that world and not in the other. */
static json_t *worlds_differ(Sim *a, Sim *b)
{
    Errors none = {0};
    json_t *of_a = sim_report(a, &none), *of_b = a == b ? json_incref(of_a) : sim_report(b, &none),
           *differences = json_object(), *in_a;
    const char *kind;
    json_object_foreach (of_a, kind, in_a) {
        json_t *in_b = json_object_get(of_b, kind);
        json_object_set_new(
            differences, kind,
            json_pack("{so so}", "a", only_in(in_a, in_b), "b", only_in(in_b, in_a)));
    }
    json_decref(of_a);
    json_decref(of_b);
    return differences;
}

/* For two histories whose records are the same. */
static bool compare_with_itself(Side *side, ProgressHook hook, json_t *answer, Fault *fault)
{
    json_t *end = begin_replay(side, -1, fault) ? run_to_end(side, hook, fault) : NULL;
    if (!end)
        return false;
    Sim *world = replayer_world(side->replayer);
    json_object_set_new(answer, "event", json_null());
    json_object_set_new(answer, "a", end);
    json_object_set(answer, "b", end);
    json_object_set_new(answer, "only", worlds_differ(world, world));
    return true;
}

static bool compare(Side *sides, Fixed until, ProgressHook hook, json_t *answer, int *failed,
                    Fault *fault)
{
    for (*failed = 0; *failed < 2; ++*failed) {
        Side *side = &sides[*failed];
        if (!archive_scan(side->archive, (Recorder){note_record, side}, &side->end, fault))
            return false;
        side->end = earlier(until, side->end);
    }
    Fixed both_last = earlier(sides[0].end, sides[1].end);
    json_object_set_new(answer, "sameDefinition",
                        json_boolean(sides[0].beginning == sides[1].beginning));
    if (json_object_set_new(answer, "input", first_input(sides, both_last, failed, fault)) < 0)
        return false;
    *failed = 0;
    if (sides[0].end == sides[1].end && records_part(&sides[0], &sides[1]) > both_last)
        return compare_with_itself(&sides[0], hook, answer, fault);
    Fixed shared_until = alike_until(&sides[0], &sides[1], both_last);
    for (*failed = 0; *failed < 2; ++*failed)
        if (!begin_replay(&sides[*failed], shared_until, fault))
            return false;
    if (json_object_set_new(answer, "event", first_event(sides, both_last, hook, failed, fault)) <
        0)
        return false;
    for (*failed = 0; *failed < 2; ++*failed)
        if (json_object_set_new(answer, *failed ? "b" : "a",
                                run_to_end(&sides[*failed], hook, fault)) < 0)
            return false;
    json_object_set_new(
        answer, "only",
        worlds_differ(replayer_world(sides[0].replayer), replayer_world(sides[1].replayer)));
    return true;
}

json_t *histories_differ(const Archive two[2], Fixed until, ProgressHook hook, int *failed,
                         Fault *fault)
{
    Side sides[2] = {{.archive = two[0]}, {.archive = two[1]}};
    json_t *answer = json_object();
    bool compared = compare(sides, until, hook, answer, failed, fault);
    for (Side *side = sides; side < sides + 2; side++) {
        replayer_close(side->replayer);
        vec_free(&side->inputs);
        vec_free(&side->checks);
        writer_free(&side->line);
        writer_free(&side->events);
    }
    if (!compared)
        json_decref(answer);
    return compared ? answer : NULL;
}
