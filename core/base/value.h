/* The value of a term, a fact or a variable. All zeros is null. */
#pragma once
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
