#include "core/base/luck.h"

int draw_weighted(Stream *stream, const double *weights, uint32_t count)
{
    double total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += greater(weights[i], 0);
    double mark = draw_unit(stream) * total, sum = 0;
    int last = -1;
    for (uint32_t i = 0; i < count; i++) {
        if (!(weights[i] > 0))
            continue;
        last = (int)i;
        sum += weights[i];
        if (sum > mark)
            break;
    }
    return last;
}

/* One step of a Fisher-Yates shuffle. */
static uint32_t deal_from_list(Shuffle *shuffle)
{
    uint32_t first = shuffle->dealt;
    uint32_t picked = first + draw_index(&shuffle->stream, shuffle->count - first);
    uint32_t number = shuffle->moved[picked] ^ picked;
    shuffle->moved[picked] = (uint8_t)(shuffle->moved[first] ^ first ^ picked);
    return number;
}

/* A Feistel network permutes the numbers below the next power of two, with no list to keep. A
 * result that is too large is put through it again ("cycle walking"). */
__attribute__((noinline)) static uint32_t deal_by_cipher(const Shuffle *shuffle)
{
    uint32_t bits = 32 - (uint32_t)__builtin_clz(shuffle->count - 1), low_bits = bits / 2;
    uint32_t low_mask = (1U << low_bits) - 1, high_mask = (1U << (bits - low_bits)) - 1;
    uint32_t number = shuffle->dealt;
    do {
        uint32_t low = number & low_mask, high = number >> low_bits;
        uint64_t key = shuffle->stream.state;
        for (int round = 0; round < 3; round++, key += 2 * LUCK_STEP) {
            low ^= (uint32_t)luck_scramble(key + high) & low_mask;
            high ^= (uint32_t)luck_scramble(key + LUCK_STEP + low) & high_mask;
        }
        number = high << low_bits | low;
    } while (number >= shuffle->count);
    return number;
}

bool shuffle_next(Shuffle *shuffle, uint32_t *index)
{
    if (shuffle->dealt == shuffle->count)
        return false;
    *index = shuffle->count <= SHUFFLE_LISTED ? deal_from_list(shuffle) : deal_by_cipher(shuffle);
    shuffle->dealt++;
    return true;
}
