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

enum { STEPS = 32 };

/* 2^(i / STEPS), to the nearest double. */
static const double step_powers[STEPS] = {
    0x1.0000000000000p+0, 0x1.059b0d3158574p+0, 0x1.0b5586cf9890fp+0, 0x1.11301d0125b51p+0,
    0x1.172b83c7d517bp+0, 0x1.1d4873168b9aap+0, 0x1.2387a6e756238p+0, 0x1.29e9df51fdee1p+0,
    0x1.306fe0a31b715p+0, 0x1.371a7373aa9cbp+0, 0x1.3dea64c123422p+0, 0x1.44e086061892dp+0,
    0x1.4bfdad5362a27p+0, 0x1.5342b569d4f82p+0, 0x1.5ab07dd485429p+0, 0x1.6247eb03a5585p+0,
    0x1.6a09e667f3bcdp+0, 0x1.71f75e8ec5f74p+0, 0x1.7a11473eb0187p+0, 0x1.82589994cce13p+0,
    0x1.8ace5422aa0dbp+0, 0x1.93737b0cdc5e5p+0, 0x1.9c49182a3f090p+0, 0x1.a5503b23e255dp+0,
    0x1.ae89f995ad3adp+0, 0x1.b7f76f2fb5e47p+0, 0x1.c199bdd85529cp+0, 0x1.cb720dcef9069p+0,
    0x1.d5818dcfba487p+0, 0x1.dfc97337b9b5fp+0, 0x1.ea4afa2a490dap+0, 0x1.f50765b6e4540p+0};

/* e^x = 2^(k / STEPS) * e^r, with |r| <= ln 2 / 64, where seven terms of the series are enough. */
double num_exp(double x)
{
    if (!(x > -EXP_LIMIT))
        return 0;
    x = lesser(x, EXP_LIMIT);
    /* With the bias of a double's exponent added, it is positive, and so rounds down. */
    unsigned biased = (unsigned)(x * (STEPS * 1.4426950408889634) + (1023 * STEPS + 0.5));
    double k = (int)biased - 1023 * STEPS;
    double r = (x - k * (LN2_HIGH / STEPS)) - k * (LN2_LOW / STEPS);
    double tail = 1 / 24.0 + r * (1 / 120.0 + r * (1 / 720.0));
    double series = 1 + r * (1 + r * (0.5 + r * (1 / 6.0 + r * tail)));
    return series * step_powers[biased % STEPS] * from_bits((uint64_t)(biased / STEPS) << 52);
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
