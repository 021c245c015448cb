/* Pages of a reading, newest first. A beat is on the page in which its first event falls, so no
 * beat is on two. Pages that `limit` cuts are made from the same events, and so score alike. */
#include "core/base/sort.h"
#include "core/modules/story/internal.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Where the bound on events cuts a span, the oldest of this many parts of them is left for the next
 * page, since its beats may have begun earlier. That page reads one part more, for their ends. */
enum { OVERLAP_PARTS = 8, SEQ_DIGITS_LIMIT = 18 };

/* Moves past the number, and gives 0 if there is none. */
static int64_t take_seq(const char **text)
{
    size_t digits = strspn(*text, "0123456789");
    int64_t seq = digits && digits <= SEQ_DIGITS_LIMIT ? strtoll(*text, NULL, 10) : 0;
    *text += digits;
    return seq;
}

bool page_end_read(const char *text, PageEnd *end)
{
    end->below = take_seq(&text);
    if (*text++ != '-')
        return false;
    end->through = take_seq(&text);
    return !*text && end->below && end->through;
}

static int64_t seq_at(const json_t *events, size_t place)
{
    return json_integer_value(json_object_get(json_array_get(events, place), "seq"));
}

static int64_t first_seq(BeatRef beat)
{
    return beat->entries.at[0]->seq;
}

static void keep_beats_within(BeatList *beats, int64_t from, int64_t below)
{
    uint32_t kept = 0;
    EACH (const BeatRef, beat, *beats)
        if (first_seq(*beat) >= from && first_seq(*beat) < below)
            beats->at[kept++] = *beat;
    beats->count = kept;
}

static int latest_begun_first(const void *left, const void *right)
{
    int64_t a = first_seq(*(const BeatRef *)left), b = first_seq(*(const BeatRef *)right);
    return (a < b) - (a > b);
}

/* Gives the first event of those that it keeps. */
static int64_t keep_newest_beats(BeatList *beats, uint32_t count)
{
    stable_sort((void *)beats->at, beats->count, sizeof(BeatRef), latest_begun_first);
    beats->count = count;
    int64_t first = first_seq(beats->at[count - 1]);
    beats_sort_by_time(beats);
    return first;
}

void put_page(Writer *out, Tale *tale, const json_t *events, uint32_t most_events)
{
    const StoryOptions *options = &tale->options;
    size_t count = json_array_size(events), overlap = count / OVERLAP_PARTS;
    bool cut = count >= most_events;
    int64_t below = options->page.below ? options->page.below : INT64_MAX;
    PageEnd next = {0};
    if (cut)
        next = (PageEnd){seq_at(events, overlap), seq_at(events, 2 * overlap)};
    keep_beats_within(&tale->told, next.below, below);
    next.below = next.below < below ? next.below : below;

    /* For the other readings, `limit` picks the best. */
    bool in_order =
        options->read == READ_BEATS || options->read == READ_TELL || options->read == READ_DAY;
    if (in_order && tale->told.count > (uint32_t)options->limit)
        next = (PageEnd){keep_newest_beats(&tale->told, (uint32_t)options->limit),
                         seq_at(events, count - 1)};
    put_bool(put_key(out, "cut"), cut);
    char before[2 * SEQ_DIGITS_LIMIT + 8];
    snprintf(before, sizeof before, "%" PRId64 "-%" PRId64, next.below, next.through);
    if (next.below)
        put_text(put_key(out, "before"), before);
}
