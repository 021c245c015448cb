/* Numbers that are the same on every machine. Rules compute in doubles; whatever is stored is
 * rounded to millionths. libm's exp, log and pow differ between machines, so we have our own. */
#pragma once
#include <stdint.h>

/* Millionths, saturating at +-1e9. Times are Fixed game minutes. */
typedef int64_t Fixed;
/* Millionths in half the room, for the many stored values that stay within +-2000. */
typedef int32_t Small;

#define FX_ONE INT64_C(1000000)
#define FX_MAX (INT64_C(1000000000) * FX_ONE)
#define MINUTE FX_ONE
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)
/* Later than any time. Never stored. */
#define NEVER INT64_MAX

/* To the nearest millionth, halves away from zero. NaN gives 0. */
static inline Fixed fixed(double x)
{
    if (__builtin_fabs(x) < 1e9)
        return (Fixed)(x * 1e6 + __builtin_copysign(0.5, x));
    return x > 0 ? FX_MAX : x < 0 ? -FX_MAX : 0;
}

static inline double real(Fixed x)
{
    return (double)x / 1e6;
}

/* A saturating sum. Use it for every stored sum, times included. */
static inline Fixed fixed_add(Fixed a, Fixed b)
{
    Fixed sum = a + b;
    return sum > FX_MAX ? FX_MAX : sum < -FX_MAX ? -FX_MAX : sum;
}

static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

/* NaN gives `lo`. */
static inline double clamp(double x, double lo, double hi)
{
    return x > hi ? hi : x > lo ? x : lo;
}

static inline double clamp01(double x)
{
    return clamp(x, 0, 1);
}

static inline Small small(double x)
{
    return (Small)fixed(clamp(x, -2000, 2000));
}

/* Division that rounds down, also for times before day 0. `b` is positive. */
static inline int64_t floor_div(int64_t a, int64_t b)
{
    return a / b - (a % b < 0);
}

/* Always finite: exp saturates, the log of 0 or less is -745, and a power with no real value
 * is 0. Of <math.h>, only sqrt, fabs, floor, ceil, round and nextafter are exact and may be used.
 */
double num_exp(double x);
double num_log(double x);
double num_pow(double x, double y);

/* `lo == hi` where it was given as one number. */
typedef struct {
    double lo, hi;
} Range;
