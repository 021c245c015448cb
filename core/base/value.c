#include "core/base/value.h"
#include "core/base/number.h"
#include <math.h>

bool value_equal(Value a, Value b)
{
    if (a.kind != b.kind)
        return false;
    if (a.kind == VALUE_TEXT)
        return a.text == b.text;
    return fabs(as_number(a) - as_number(b)) <= 1e-9;
}

Value value_stored(Value value)
{
    return value.kind == VALUE_NUMBER ? value_number(real(fixed(value.number))) : value;
}

int64_t value_pack(Symbols *symbols, Value value)
{
    int64_t rest =
        value.kind == VALUE_TEXT ? symbols_number(symbols, value.text) : fixed(as_number(value));
    return rest * (1 << VALUE_KIND_BITS) + value.kind;
}
