/* The value of a term, a fact or a variable. All zeros is null. */
#pragma once
#include "core/base/number.h"
#include "core/base/symbol.h"

typedef enum { VALUE_NULL, VALUE_BOOL, VALUE_NUMBER, VALUE_TEXT } ValueKind;

typedef struct {
    ValueKind kind;
    union {
        double number; /* 0 or 1 for a boolean. */
        Sym text;
    };
} Value;

static inline Value value_null(void)
{
    return (Value){.kind = VALUE_NULL};
}

static inline Value value_bool(bool truth)
{
    return (Value){.kind = VALUE_BOOL, .number = truth};
}

static inline Value value_number(double number)
{
    return (Value){.kind = VALUE_NUMBER, .number = number};
}

/* Null for no text. */
static inline Value value_text(Sym text)
{
    return text ? (Value){.kind = VALUE_TEXT, .text = text} : value_null();
}

/* Null and text count as 0. */
static inline double as_number(Value value)
{
    return value.kind == VALUE_BOOL || value.kind == VALUE_NUMBER ? value.number : 0;
}

/* False for null, false, 0 and "". */
static inline bool as_truth(Value value)
{
    return value.kind == VALUE_TEXT ? value.text->size > 0 : as_number(value) != 0;
}

/* Never converts between kinds; numbers match within 1e-9. */
bool value_equal(Value a, Value b);
/* With its number rounded to millionths. Every Value that enters the state passes through this. */
Value value_stored(Value value);

/* The same in VALUE_BITS signed bits: its kind, under its millionths or its TextNumber. Equal
 * values pack alike, and null is 0. */
enum { VALUE_BITS = 53, VALUE_KIND_BITS = 2 };
int64_t value_pack(Symbols *symbols, Value value);

static inline Value value_unpack(const Symbols *symbols, int64_t packed)
{
    ValueKind kind = packed & ((1 << VALUE_KIND_BITS) - 1);
    int64_t rest = packed >> VALUE_KIND_BITS;
    return kind == VALUE_TEXT ? value_text(symbols_numbered(symbols, (TextNumber)rest))
                              : (Value){kind, .number = real(rest)};
}
