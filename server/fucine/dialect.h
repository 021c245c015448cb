/* Fucine's dialect of JSON: trailing commas, repeated and unquoted keys, comments, single quotes,
 * raw newlines and tabs in strings, and UTF-8 or UTF-16 behind a byte order mark. */
#pragma once
#include "core/base/json.h"

/* NULL, with an ERROR_SYNTAX that names the line, if it cannot be read. Every number is a real. */
json_t *fucine_parse(const char *bytes, size_t size, Errors *errors);
