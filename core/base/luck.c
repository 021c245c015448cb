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
