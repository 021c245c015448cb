/* The view `causes/{seq}`: an event and what led to it, one beat to an event. */
#include "core/modules/story/internal.h"

/* A plot's own stages may go past the first limit, so that its ending leads to its beginning. */
enum { CAUSES_AT_MOST = 50, WITH_STAGES_AT_MOST = 250 };

typedef VEC(int64_t) Seqs;

/* Keeps `pending` in rising order. A cause is always earlier than its effect. */
static void follow(Seqs *pending, const json_t *event, const char *key)
{
    int64_t seq = json_integer_value(json_object_get(json_object_get(event, "data"), key));
    uint32_t place = 0;
    while (place < pending->count && pending->at[place] < seq)
        place++;
    bool listed = place < pending->count && pending->at[place] == seq;
    if (!listed && seq > 0 && seq < json_integer_value(json_object_get(event, "seq")))
        *(int64_t *)vec_insert(pending, place) = seq;
}

json_t *causes_trace(int64_t seq, FetchEvent *fetch, void *context)
{
    json_t *events = json_array();
    Seqs pending = {0};
    vec_push(&pending, seq);
    while (pending.count) {
        const json_t *event = fetch(context, pending.at[--pending.count]);
        if (!event)
            continue;
        json_array_insert(events, 0, (json_t *)event);
        if (json_array_size(events) + pending.count < WITH_STAGES_AT_MOST)
            follow(&pending, event, "follows");
        if (json_array_size(events) + pending.count < CAUSES_AT_MOST)
            follow(&pending, event, "because");
    }
    vec_free(&pending);
    return events;
}

typedef struct {
    int64_t seq;
    bool vary;
} CausesArgs;

static const Field causes_fields[] = {
    {FIELD("seq", CausesArgs, seq, KIND_LONG), .flags = REQUIRED, .min = 1, .max = 9e15,
     .doc = "The `seq` of an event, or of a beat."},
    {FIELD("vary", CausesArgs, vary, KIND_BOOL), .initial = "true",
     .doc = "False always takes the first variant of a wording."},
};
const Type causes_args_type = {TYPE(CausesArgs, causes_fields)};

const Outline causes_shape = {"{'beats': ['Beat'], 'missingBefore?': 'number'}"};

bool causes_span(const World *world, const void *args, EventSpan *span, Errors *errors)
{
    int64_t seq = ((const CausesArgs *)args)->seq;
    *span = (EventSpan){-FX_MAX,        world->now,     .wants = is_indexed,
                        .heeded = true, .through = seq, .causes = true};
    return seq <= world_event_count(world) ||
           refuse_as(errors, ERROR_NOT_FOUND, PATH_KEY(NULL, "seq"), "has not happened yet");
}

static const json_t *find_in_array(void *events, int64_t seq)
{
    for (size_t i = json_array_size(events); i-- > 0;)
        if (json_integer_value(json_object_get(json_array_get(events, i), "seq")) == seq)
            return json_array_get(events, i);
    return NULL;
}

bool causes_render(const World *world, const void *args, const json_t *events, Writer *out,
                   Errors *errors)
{
    (void)errors;
    const CausesArgs *asked = args;
    json_t *chain = causes_trace(asked->seq, find_in_array, (json_t *)events);
    Tale tale = {world, {.vary = asked->vary}, .unfolded = true};
    tale_fold(&tale, chain);
    put_object(out);
    put_serial(put_key(out, "beats"), &tale, &tale.told);
    put_object_end(out);
    tale_free(&tale);
    json_decref(chain);
    return true;
}
