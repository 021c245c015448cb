#include "core/base/format.h"

/* "000" to "999", each followed by how many digits are left without trailing zeros. */
// clang-format off
#define ONES(h, t, kept) \
    h t "0" kept h t "1\3" h t "2\3" h t "3\3" h t "4\3" \
    h t "5\3" h t "6\3" h t "7\3" h t "8\3" h t "9\3"
#define TENS(h, kept) \
    ONES(h, "0", kept) ONES(h, "1", "\2") ONES(h, "2", "\2") ONES(h, "3", "\2") ONES(h, "4", "\2") \
    ONES(h, "5", "\2") ONES(h, "6", "\2") ONES(h, "7", "\2") ONES(h, "8", "\2") ONES(h, "9", "\2")
static const char triples[4004] =
    TENS("0", "\0") TENS("1", "\1") TENS("2", "\1") TENS("3", "\1") TENS("4", "\1")
    TENS("5", "\1") TENS("6", "\1") TENS("7", "\1") TENS("8", "\1") TENS("9", "\1");
// clang-format on

static inline char *spell_triple(char *at, uint32_t number, uint32_t skipped)
{
    memcpy(at, triples + 4 * number + skipped, 4);
    return at + 3 - skipped;
}

static inline char *spell_leading(char *at, uint32_t number)
{
    return spell_triple(at, number, (number < 10) + (number < 100));
}

static char *spell_large(char *at, uint64_t number)
{
    at = number < 1000000 ? spell_leading(at, (uint32_t)number / 1000)
                          : spell_large(at, number / 1000);
    return spell_triple(at, (uint32_t)(number % 1000), 0);
}

static inline char *spell_whole(char *at, uint64_t number)
{
    return number < 1000 ? spell_leading(at, (uint32_t)number) : spell_large(at, number);
}

/* Writes the sign, and returns the magnitude. */
static inline uint64_t spell_sign(char **at, int64_t number)
{
    if (number >= 0)
        return (uint64_t)number;
    *(*at)++ = '-';
    return -(uint64_t)number;
}

char *format_int(char *at, int64_t number)
{
    uint64_t size = spell_sign(&at, number);
    return spell_whole(at, size);
}

char *format_fixed(char *at, Fixed number)
{
    uint64_t size = spell_sign(&at, number);
    uint32_t millionths = (uint32_t)(size % FX_ONE), high = millionths / 1000,
             low = millionths % 1000;
    at = spell_whole(at, size / FX_ONE);
    if (!millionths)
        return at;
    *at = '.';
    spell_triple(spell_triple(at + 1, high, 0), low, 0);
    return at + 1 + (low ? 3 + triples[4 * low + 3] : triples[4 * high + 3]);
}
