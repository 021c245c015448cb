/* Error messages for whoever started the program, and the exit statuses that go with them. */
#pragma once
#include "storage/base/fault.h"
#include <stdarg.h>

enum { STATUS_OK = 0, STATUS_FAILED = 1, STATUS_USAGE = 2 };

/* Writes "kith: ..." to standard error, and returns `status`. */
int complain(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));
void vcomplain(const char *format, va_list values) __attribute__((format(printf, 1, 0)));
/* Returns STATUS_FAILED for a replay that fails, and STATUS_USAGE for a bad file. */
int complain_of_fault(const char *file, const Fault *fault);
