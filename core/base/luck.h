/* Seeded chance (SplitMix64). Never make two draws in one expression: C leaves their order open. */
#pragma once
#include "core/base/number.h"
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} Stream;

#define LUCK_STEP UINT64_C(0x9e3779b97f4a7c15)

static inline uint64_t luck_scramble(uint64_t z)
{
    z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb);
    return z ^ (z >> 31);
}

/* Combines two keys; the order matters. */
static inline uint64_t luck_mix(uint64_t a, uint64_t b)
{
    return luck_scramble(luck_scramble(a + LUCK_STEP) ^ b);
}

static inline Stream stream_open(uint64_t owner, uint64_t counter)
{
    return (Stream){luck_mix(owner, counter)};
}

static inline uint64_t draw_bits(Stream *stream)
{
    stream->state += LUCK_STEP;
    return luck_scramble(stream->state);
}

/* From 0 up to, but never, 1. */
static inline double draw_unit(Stream *stream)
{
    return (double)(draw_bits(stream) >> 11) * 0x1p-53;
}

static inline double draw_range(Stream *stream, Range range)
{
    return range.lo + draw_unit(stream) * (range.hi - range.lo);
}

static inline bool draw_chance(Stream *stream, double p)
{
    return draw_unit(stream) < p;
}

static inline uint32_t draw_index(Stream *stream, uint32_t count)
{
    return (uint32_t)(draw_unit(stream) * count);
}

/* The first item whose running sum exceeds u * total; -1 if no weight is above 0. */
int draw_weighted(Stream *stream, const double *weights, uint32_t count);

/* Fair draws among equals. Whatever is drawn from must be in an order that follows from the state,
 * as present_in_root is, or a restored world would draw differently. */

enum { SHUFFLE_LISTED = 256 };

/* The numbers from 0 to count - 1 in a random order, dealt one at a time. Dealing k of them costs
 * O(k) whatever the count, and allocates nothing. For a fair sample of those who pass a test:
 *
 *     Shuffle shuffle = shuffle_open(&stream, people->count);
 *     for (uint32_t i; found < most && shuffle_next(&shuffle, &i);)
 *         if (qualifies(people->at[i])) ...
 */
typedef struct {
    Stream stream;
    uint32_t count, dealt;
    uint8_t moved[SHUFFLE_LISTED]; /* The number at each position, XOR that position. */
} Shuffle;

static inline Shuffle shuffle_open(Stream *stream, uint32_t count)
{
    return (Shuffle){.stream = {draw_bits(stream)}, .count = count};
}

/* False once all have been dealt. */
bool shuffle_next(Shuffle *shuffle, uint32_t *index);

/* Breaks ties in a sort or a search for the best: the lower lot wins. Take one `salt` from
 * draw_bits for each decision. `key` is the candidate's own, such as a person's luck key, so the
 * order in which candidates are compared does not matter. */
static inline uint64_t tie_lot(uint64_t salt, uint64_t key)
{
    return luck_scramble(salt ^ key);
}
