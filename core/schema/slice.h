/* Paging for a look whose answer is a bare list, with no room for a `next`. The client says which
 * items it wants. A look never cuts its list short unasked: it refuses a slice that is too long. */
#pragma once
#include "core/schema/read.h"

enum { SLICE_LIMIT = 10000 };

typedef struct {
    int32_t offset, limit; /* A limit of 0 stands for all the rest. */
} Slice;

/* clang-format off */
#define SLICE_FIELDS(T)                                                                            \
    {FIELD("offset", T, slice.offset, KIND_INT), NOT_NEGATIVE, .doc = "How many to skip."},        \
    {FIELD("limit", T, slice.limit, KIND_INT), .min = 1, .max = SLICE_LIMIT,                       \
     .doc = "The most to list; by default, all the rest."}
/* clang-format on */

/* The slice of a list of `count` items is from slice_begin up to, but not including, slice_end. */
static inline uint32_t slice_begin(Slice slice, uint32_t count)
{
    return (uint32_t)slice.offset < count ? (uint32_t)slice.offset : count;
}

static inline uint32_t slice_end(Slice slice, uint32_t count)
{
    uint32_t end = slice_begin(slice, count) + (uint32_t)slice.limit;
    return slice.limit && end < count ? end : count;
}

/* Refuses a slice of more than SLICE_LIMIT items. */
static inline bool slice_check(Slice slice, uint32_t count, Errors *errors)
{
    return slice_end(slice, count) - slice_begin(slice, count) <= SLICE_LIMIT ||
           refuse(errors, PATH_KEY(NULL, "limit"),
                  "the list has %u items, and one answer holds at most %d; page it with \"limit\" "
                  "and \"offset\"",
                  count, SLICE_LIMIT);
}
