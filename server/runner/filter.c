#include "server/runner/filter.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool lists_type(const Filter *filter, const EventType *type)
{
    EACH (const EventType *const, listed, filter->types)
        if (*listed == type)
            return true;
    return false;
}

static bool is_named_by(const EventType *type, const char *pattern)
{
    size_t stem = strcspn(pattern, "*");
    return strcmp(pattern + stem, "*") == 0 ? strncmp(type->name, pattern, stem) == 0
                                            : strcmp(type->name, pattern) == 0;
}

static bool add_types(Filter *filter, const char *pattern, Errors *errors)
{
    bool known = false;
    Nearest nearest = {.to = pattern};
    for (int number = 0; number < MODULE_COUNT; number++) {
        for (const EventType *const *type = module_at(number)->events; type && *type; type++) {
            if (!is_named_by(*type, pattern))
                continue;
            known = true;
            if (!lists_type(filter, *type))
                vec_push(&filter->types, *type);
        }
    }
    for (int number = 0; !known && number < MODULE_COUNT; number++)
        for (const EventType *const *type = module_at(number)->events; type && *type; type++)
            nearest_offer(&nearest, (*type)->name);
    return known ||
           refuse_unknown(errors, ERROR_INVALID, PATH_KEY(NULL, "type"), "event type", &nearest);
}

bool filter_read_types(Filter *filter, const char *list, Errors *errors)
{
    char *copy = strdup(list), *rest;
    bool read = true;
    for (char *pattern = strtok_r(copy, ", ", &rest); pattern && read;
         pattern = strtok_r(NULL, ", ", &rest))
        read = add_types(filter, pattern, errors);
    free(copy);
    return read;
}

static bool passes(const Filter *filter, const Batch *batch, const FeedEvent *event)
{
    return event->t >= filter->since && (!filter->types.count || lists_type(filter, event->type)) &&
           is_shown_to(filter->player, batch, event) &&
           (!filter->who || is_shown_to_involve(filter->player, batch, event, filter->who));
}

bool scan_is_full(const Scan *scan)
{
    return scan->count >= scan->most || scan->text.size >= scan->most_bytes;
}

bool scan_wants(const Scan *scan, int64_t cursor)
{
    return scan->next < cursor && !scan->finished && !scan_is_full(scan);
}

static void take(Scan *scan, const Batch *batch, const FeedEvent *event)
{
    if (scan->stream)
        put_format(&scan->text, "id: %" PRId64 "\ndata: ", scan->next);
    else if (scan->count)
        put_bytes(&scan->text, ",", 1);
    put_event_for(scan->filter.player, batch, event, &scan->text);
    if (scan->stream)
        put_bytes(&scan->text, "\n\n", 2);
    scan->count++;
}

void scan_batch(Scan *scan, const Batch *batch, int64_t cursor)
{
    while (scan->next < batch->last && scan_wants(scan, cursor)) {
        const FeedEvent *event = batch_event(batch, ++scan->next);
        if (event->t > scan->filter.until) {
            scan->finished = true;
            scan->next = cursor;
        } else if (passes(&scan->filter, batch, event)) {
            take(scan, batch, event);
        }
    }
}

bool scan_feed(Scan *scan, Feed *feed, int64_t cursor)
{
    while (scan_wants(scan, cursor)) {
        Batch *batch = feed_find(feed, scan->next + 1);
        if (!batch)
            return false;
        scan_batch(scan, batch, cursor);
        batch_release(batch);
    }
    return true;
}

void scan_free(Scan *scan)
{
    vec_free(&scan->filter.types);
    writer_free(&scan->text);
}
