#include "server/process/log.h"
#include "core/base/errors.h"
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static bool as_json;

bool log_set_format(const char *format)
{
    bool automatic = !strcmp(format, "auto");
    as_json = automatic ? !isatty(STDERR_FILENO) : !strcmp(format, "json");
    return automatic || as_json || !strcmp(format, "text");
}

#define ABORT_MESSAGE "ending at once: memory has run out, or an internal check has failed"

/* A signal handler may not allocate or format, so this line has no time. */
static void log_abort(int number)
{
    (void)number;
    const char *line =
        as_json ? "{\"level\":\"error\",\"event\":\"aborted\",\"message\":\"" ABORT_MESSAGE "\"}\n"
                : "kith: " ABORT_MESSAGE "\n";
    ssize_t written = write(STDERR_FILENO, line, strlen(line));
    (void)written;
    raise(SIGABRT);
}

void log_aborts(void)
{
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = log_abort, .sa_flags = (int)SA_RESETHAND},
              NULL);
}

static void put_time(Writer *out)
{
    struct timespec now;
    struct tm parts;
    char text[48];
    clock_gettime(CLOCK_REALTIME, &now);
    size_t size = strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &parts));
    snprintf(text + size, sizeof text - size, ".%03ldZ", now.tv_nsec / 1000000);
    put_text(out, text);
}

static void put_entry(Writer *out, LogLevel level, const char *event, const char *world,
                      const char *message)
{
    static const char *const levels[] = {"info", "warning", "error"};
    put_object(out);
    put_time(put_key(out, "time"));
    put_text(put_key(out, "level"), levels[level]);
    put_text(put_key(out, "event"), event);
    if (world)
        put_text(put_key(out, "world"), world);
    /* A message may hold a path, which need not be UTF-8, and an error's detail always is. */
    Errors cleaned = {0};
    refuse(&cleaned, NULL, "%s", message);
    put_text(put_key(out, "message"), cleaned.list.at[0].detail);
    errors_free(&cleaned);
    put_object_end(out);
    put_newline(out);
}

void log_event(LogLevel level, const char *event, const char *world, const char *format, ...)
{
    Writer message = {0}, line = {0};
    va_list values;
    va_start(values, format);
    put_vformat(&message, format, values);
    va_end(values);
    if (as_json)
        put_entry(&line, level, event, world, writer_text(&message));
    else
        put_format(&line, "kith: %s%s%s\n", world ? world : "", world ? ": " : "",
                   writer_text(&message));
    fwrite(line.at, 1, line.size, stderr);
    writer_free(&message);
    writer_free(&line);
}
