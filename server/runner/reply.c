#include "server/runner/reply.h"

Writer *reply_begin(Reply *reply, int status)
{
    reply->status = status;
    writer_clear(&reply->body);
    return &reply->body;
}

void reply_free(Reply *reply)
{
    writer_free(&reply->body);
    reply->status = 0;
}

bool problem(Reply *reply, int status, const char *format, ...)
{
    Writer detail = {0};
    va_list args;
    va_start(args, format);
    put_vformat(&detail, format, args);
    va_end(args);
    put_problem(reply_begin(reply, status), status, writer_text(&detail));
    writer_free(&detail);
    return false;
}

bool problem_from_errors(Reply *reply, Errors *errors)
{
    reply->status = put_problem_of(reply_begin(reply, 0), errors);
    return false;
}
