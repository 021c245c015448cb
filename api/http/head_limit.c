#include "api/http/head_limit.h"
#include "core/base/writer.h"
#include <string.h>
#include <strings.h>
#include <sys/socket.h>

enum {
    /* What the library takes from the block for each header, cookie and query argument. */
    VALUE_BYTES = 64,
    /* Kept for the answer's head. */
    ANSWER_BYTES = 1 << 10,
    HEAD_LIMIT = CONNECTION_MEMORY - ANSWER_BYTES,
    /* The library reads into half of the block, and parses the query into the other half. */
    ARGUMENTS_LIMIT = 64,
    TARGET_LIMIT = 12 << 10,
};

bool target_fits(const char *target)
{
    size_t arguments = 0;
    for (const char *next = strchr(target, '?'); next; next = strchr(next + 1, '&'))
        arguments++;
    return arguments <= ARGUMENTS_LIMIT && strlen(target) + arguments * VALUE_BYTES <= TARGET_LIMIT;
}

/* The library copies the cookies, and an answer may repeat the origin. */
static enum MHD_Result count_value(void *total, enum MHD_ValueKind kind, const char *key,
                                   const char *text)
{
    bool twice =
        kind == MHD_HEADER_KIND && (!strcasecmp(key, "Cookie") || !strcasecmp(key, "Origin"));
    *(size_t *)total += VALUE_BYTES + (twice ? strlen(text) : 0);
    return MHD_YES;
}

/* 0 unless all the headers have arrived. */
static size_t head_size(struct MHD_Connection *connection)
{
    const union MHD_ConnectionInfo *info =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE);
    return info ? info->header_size : 0;
}

bool head_fits(struct MHD_Connection *connection)
{
    size_t total = head_size(connection);
    MHD_get_connection_values(connection, MHD_HEADER_KIND | MHD_COOKIE_KIND | MHD_GET_ARGUMENT_KIND,
                              count_value, &total);
    return total <= HEAD_LIMIT;
}

void refuse_head(int socket, int status)
{
    const char *title = MHD_get_reason_phrase_for((unsigned)status);
    Writer body = {0}, answer = {0};
    put_format(&body, "{\"status\":%d,\"title\":\"%s\",\"detail\":\"%s\"}\n", status, title,
               status == 414 ? "the URL is too long, or has too many arguments"
                             : "the headers are too large; cookies count twice");
    put_format(&answer,
               "HTTP/1.1 %d %s\r\nConnection: close\r\nContent-Type: application/problem+json\r\n"
               "Content-Length: %zu\r\n\r\n%s",
               status, title, body.size, writer_text(&body));
    send(socket, answer.at, answer.size, MSG_NOSIGNAL | MSG_DONTWAIT);
    shutdown(socket, SHUT_RDWR);
    writer_free(&body);
    writer_free(&answer);
}
