/* What a running server tells its operator, on standard error: a JSON object a line, or plain text
 * for a terminal. Any thread may log. */
#pragma once
#include <stdbool.h>

typedef enum { LOG_INFO, LOG_WARNING, LOG_ERROR } LogLevel;

/* "json", "text" or "auto". Before any thread starts. False for another word. */
bool log_set_format(const char *format);

/* Has the program log a last line if it aborts, which it does when memory runs out. */
void log_aborts(void);

/* `event` is a fixed word for programs to match. `world` may be NULL. */
void log_event(LogLevel level, const char *event, const char *world, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
