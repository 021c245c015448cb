#include "core/base/number.h"
#include "core/base/memory.h"
#include <math.h>
#include <string.h>

/* ln 2 in two parts, so that a whole multiple of the first is exact. */
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33
#define EXP_LIMIT 700.0

static double from_bits(uint64_t bits)
{
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* e^x = 2^k * e^r, with |r| <= ln 2 / 2, where thirteen terms of the series are enough. */
double num_exp(double x)
{
    if (!(x > -EXP_LIMIT))
        return 0;
    x = lesser(x, EXP_LIMIT);
    int k = (int)(x * 1.4426950408889634 + (x < 0 ? -0.5 : 0.5));
    double r = (x - k * LN2_HIGH) - k * LN2_LOW;
    double tail = 1 / 40320.0 +
                  r * (1 / 362880.0 + r * (1 / 3628800.0 + r * (1 / 39916800.0 + r / 479001600.0)));
    double middle = 1 / 24.0 + r * (1 / 120.0 + r * (1 / 720.0 + r * (1 / 5040.0 + r * tail)));
    double series = 1 + r * (1 + r * (0.5 + r * (1 / 6.0 + r * middle)));
    return series * from_bits((uint64_t)(k + 1023) << 52);
}

/* x = 2^k * m, with m near 1, and ln m = 2 * (s + s^3/3 + s^5/5 + …) for s = (m-1) / (m+1). */
double num_log(double x)
{
    static const double odd[] = {1 / 21.0, 1 / 19.0, 1 / 17.0, 1 / 15.0, 1 / 13.0, 1 / 11.0,
                                 1 / 9.0,  1 / 7.0,  1 / 5.0,  1 / 3.0,  1};
    if (!(x >= 0x1p-1022))
        return -745;
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    int k = (int)(bits >> 52) - 1023;
    double m = from_bits((bits & ((UINT64_C(1) << 52) - 1)) | UINT64_C(1023) << 52);
    if (m > 1.4142135623730951) {
        m /= 2;
        k++;
    }
    double s = (m - 1) / (m + 1), series = 0;
    for (size_t i = 0; i < COUNT_OF(odd); i++)
        series = series * (s * s) + odd[i];
    return k * LN2_HIGH + (2 * s * series + k * LN2_LOW);
}

static double whole_power(double x, unsigned n)
{
    double product = 1;
    for (; n; n >>= 1) {
        if (n & 1)
            product *= x;
        x *= x;
    }
    return product;
}

double num_pow(double x, double y)
{
    if (y >= 0 && y <= 64 && y == (unsigned)y)
        return clamp(whole_power(x, (unsigned)y), -1e304, 1e304);
    if (x > 0)
        return y == 0.5 ? sqrt(x) : num_exp(y * num_log(x));
    if (!(x < 0) || y != floor(y))
        return 0;
    double size = num_exp(y * num_log(-x));
    return floor(y / 2) == y / 2 ? size : -size;
}
