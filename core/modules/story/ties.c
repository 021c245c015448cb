/* The view `ties`: an inquiry made from recorded events and from how two people stand now. */
#include "core/modules/story/inquiry.h"
#include "core/modules/story/internal.h"

enum { EVENTS_AT_MOST = 50000 };

typedef struct {
    PersonId a, b;
    Fixed since;
    bool has_since;
    int32_t limit;
} TiesArgs;

static const Field ties_fields[] = {
    {FIELD("a", TiesArgs, a, KIND_PERSON), .flags = REQUIRED | GONE_TOO, .doc = "One person."},
    {FIELD("b", TiesArgs, b, KIND_PERSON), .flags = REQUIRED | GONE_TOO, .doc = "The other."},
    {FIELD("since", TiesArgs, since, KIND_FIXED), GIVEN(TiesArgs, has_since),
     .doc = "Itemises what has happened from this minute; by default, the last day."},
    {FIELD("limit", TiesArgs, limit, KIND_INT), .initial = "1000", .min = 1, .max = 10000,
     .doc = "Lists only the newest so many episodes."},
};
const Type ties_args_type = {TYPE(TiesArgs, ties_fields)};

const Outline ties_shape = {
    "{'t': 'number', 'since': 'number', 'missingBefore?': 'number', 'living': 'boolean', 'names':"
    " 'object', 'standing': [{'what': 'string', 'id?': 'string', 'toward?': 'string', 'now':"
    " 'number'}], 'totals': [{'what': 'string', 'id?': 'string', 'toward?': 'string', 'why':"
    " 'string', 'by': 'number', 'times': 'integer'}], 'omitted': 'integer', 'episodes': [{'t':"
    " 'number', 'cause': 'object|null', 'moves': [{'what': 'string', 'id?': 'string', 'toward?':"
    " 'string', 'why': 'string', 'by': 'number', 'now': 'number'}]}]}",
};

static Fixed since_of(const World *world, const TiesArgs *ties)
{
    return ties->has_since ? ties->since : world->now - DAY;
}

bool ties_span(const World *world, const void *args, EventSpan *span, Errors *errors)
{
    const TiesArgs *ties = args;
    bool a_lives = person_lives(world, ties->a);
    if (!a_lives || !person_lives(world, ties->b))
        return refuse_as(errors, ERROR_NOT_FOUND, PATH_KEY(NULL, a_lives ? "b" : "a"),
                         "has left, and so has no ties");
    *span = (EventSpan){since_of(world, ties), world->now,     ties->a,
                        inquiry_wants,         EVENTS_AT_MOST, .heeded = true};
    return true;
}

bool ties_render(const World *world, const void *args, const json_t *events, Writer *out,
                 Errors *errors)
{
    const TiesArgs *ties = args;
    json_t *question = json_pack("{ss ss si}", "a", identity(world, ties->a)->key->text, "b",
                                 identity(world, ties->b)->key->text, "most", ties->limit);
    Inquiry *inquiry = inquiry_new(question);
    inquiry_read(inquiry, events);
    json_t *result = inquiry_result(inquiry, world, errors);
    bool found = result;
    if (found) {
        bool cut = json_array_size(events) >= EVENTS_AT_MOST;
        json_object_set_new(result, "since",
                            cut ? json_copy(json_object_get(json_array_get(events, 0), "t"))
                                : json_real(real(since_of(world, ties))));
        put_json(out, result);
    }
    json_decref(result);
    json_decref(question);
    inquiry_free(inquiry);
    return found;
}
