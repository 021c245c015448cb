#include "core/history/fault.h"
#include <stdarg.h>
#include <stdio.h>

bool fault_set(Fault *fault, FaultKind kind, const char *format, ...)
{
    char text[sizeof fault->detail];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    /* The text may quote a damaged file, or be cut within a character. `refuse` makes it valid
     * UTF-8. */
    Errors cleaned = {0};
    refuse(&cleaned, NULL, "%s", text);
    fault->kind = kind;
    fault->line = 0;
    snprintf(fault->detail, sizeof fault->detail, "%s", cleaned.list.at[0].detail);
    errors_free(&cleaned);
    return false;
}

bool fault_from_errors(Fault *fault, FaultKind kind, const char *what, Errors *errors)
{
    const Error *first = &errors->list.at[0];
    fault_set(fault, first->kind == ERROR_TOO_NEW ? FAULT_TOO_NEW : kind, "%s: %s%s%s", what,
              first->pointer, *first->pointer ? ": " : "", first->detail);
    errors_free(errors);
    return false;
}
