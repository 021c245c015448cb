/* Reading the feed: a filter, a cursor, and the text of the events that have passed it. */
#pragma once
#include "server/runner/censor.h"

typedef struct {
    VEC(const EventType *) types; /* Empty for all. */
    uint64_t who;                 /* The hash of an id, or 0 for anyone. */
    Fixed since, until;
    Player player;
} Filter;

/* From a comma list of types, each of which may end in "*". */
bool filter_read_types(Filter *filter, const char *list, Errors *errors);

typedef struct {
    Filter filter;
    bool stream;   /* Written as Server-Sent Events. Otherwise, with commas between. */
    int64_t next;  /* The last event taken or dropped. */
    bool finished; /* It has met an event after `until`. */
    uint32_t count, most;
    size_t most_bytes; /* It is full once it has this many. */
    Writer text;
} Scan;

bool scan_is_full(const Scan *scan);
/* Whether there is more for it to do, up to the event `cursor`. */
bool scan_wants(const Scan *scan, int64_t cursor);
/* Goes on through a batch that holds the event after `next`. */
void scan_batch(Scan *scan, const Batch *batch, int64_t cursor);
/* False if the feed no longer has the event after `next`. */
bool scan_feed(Scan *scan, Feed *feed, int64_t cursor);
void scan_free(Scan *scan);
