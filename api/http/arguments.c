#include "api/http/arguments.h"
#include "core/base/memory.h"

static const Field clock_fields[] = {
    {FIELD("speed", Pace, speed, KIND_REAL), .flags = REQUIRED, .min = 0, .max = SPEED_LIMIT,
     .doc = "Game minutes per real second; 0 pauses."},
};
const Type clock_type = {TYPE(Pace, clock_fields)};

static const Field advance_fields[] = {
    {FIELD("minutes", Pace, span, KIND_FIXED), .flags = REQUIRED, .min = 0,
     .max = ADVANCE_DAYS_LIMIT * 1440, .doc = "How many game minutes to run on."},
};
const Type advance_type = {TYPE(Pace, advance_fields)};

static const Field query_fields[] = {
    {FIELD("after", EventsQuery, after, KIND_LONG), GIVEN(EventsQuery, has_after), .min = 0,
     .max = 9e15,
     .doc = "Only events with a `seq` above this. Absent: from now. 0: from the beginning."},
    {FIELD("limit", EventsQuery, limit, KIND_INT), .initial = "1000", .min = 1, .max = 1e9,
     .doc = "The most events in a page."},
    {FIELD("wait", EventsQuery, wait, KIND_REAL), .min = 0, .max = 60,
     .doc = "How many seconds to hold the request until an event matches."},
    {FIELD("type", EventsQuery, type, KIND_TEXT),
     .doc = "Only these types, with commas between. One may end in `*`."},
    {FIELD("who", EventsQuery, who, KIND_ID), .doc = "Only events that involve this person."},
    {FIELD("since", EventsQuery, since, KIND_FIXED), GIVEN(EventsQuery, has_since),
     .doc = "Only events at or after this game minute."},
    {FIELD("until", EventsQuery, until, KIND_FIXED), GIVEN(EventsQuery, has_until),
     .doc = "Only events at or before this game minute."},
};
const Type events_query_type = {TYPE(EventsQuery, query_fields)};
