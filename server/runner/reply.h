/* What a request is told, made on any thread: JSON, or an RFC 9457 problem document. */
#pragma once
#include "core/base/problem.h"

/* All zeros is "nothing yet". */
typedef struct {
    int status;
    Writer body;
} Reply;

static inline bool is_problem(const Reply *reply)
{
    return reply->status >= 400;
}

/* Each replaces the reply with a problem, and returns false. */
bool problem(Reply *reply, int status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* 400, 404 or 422 by the first error's kind, listing all of them. It frees the errors. */
bool problem_from_errors(Reply *reply, Errors *errors);

/* Empties the reply, and gives its body to write. */
Writer *reply_begin(Reply *reply, int status);
void reply_free(Reply *reply);
