/* How a block's events lie in its frame. For block.c and block_reader.c.
 *
 * Most events differ from earlier ones only in their people and their numbers. So each event's JSON
 * is cut into those and its form, which is the text that is left. A block has each form and each id
 * once. Numbers that follow the same word go into one stream, where like values lie together.
 *
 * A frame is `after`, `through` and `t`, then the columns, then the streams. Every number in it is
 * a varint, and each column and stream comes after its size. */
#pragma once
#include "core/base/json.h"

typedef enum {
    /* Each is its type, its count of people, a byte for the stream of each of its numbers, and its
     * text. The last two come after their sizes. */
    COLUMN_FORMS,
    COLUMN_IDS, /* Each is followed by a quote. */
    /* For each event, or each of its people: 0 for the next new one, else how far back it lies. */
    COLUMN_FORM_REFERENCES,
    COLUMN_ID_REFERENCES,
    /* For each event, how much it has risen, modulo 2^64. The guests come last. */
    COLUMN_SEQS,
    COLUMN_TIMES,
    COLUMN_COUNT,
} BlockColumn;

/* A stream starts with one of these. Differences are zigzag-coded. */
enum { STREAM_OF_VALUES, STREAM_OF_DIFFERENCES };
enum { STREAMS_LIMIT = 256 };

/* JSON text has no byte below a space. In a form those stand for a whole number, a number in
 * millionths, and the quoted ids of the first so many people. */
enum { WHOLE_BYTE = 1, FRACTION_BYTE, FIRST_PERSON_BYTE, PERSON_BYTES = ' ' - FIRST_PERSON_BYTE };

/* The text up to the next `end`, which is passed over too. Empty once the rest is used up. */
static inline JsonText take_until(JsonText *rest, char end)
{
    size_t size = 0;
    while (size < rest->size && rest->at[size] != end)
        size++;
    JsonText piece = {rest->at, size};
    size_t used = size + (size < rest->size);
    if (used)
        *rest = (JsonText){rest->at + used, rest->size - used};
    return piece;
}
