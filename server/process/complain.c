#include "server/process/complain.h"
#include <stdio.h>

void vcomplain(const char *format, va_list values)
{
    flockfile(stderr);
    fputs("kith: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    funlockfile(stderr);
}

int complain(int status, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vcomplain(format, values);
    va_end(values);
    return status;
}

int complain_of_fault(const char *file, const Fault *fault)
{
    bool replay_failed = fault->kind == FAULT_DIVERGED || fault->kind == FAULT_CUT_SHORT;
    int status = replay_failed ? STATUS_FAILED : STATUS_USAGE;
    if (fault->line)
        return complain(status, "%s: line %lld: %s", file, (long long)fault->line, fault->detail);
    return complain(status, "%s: %s", file, fault->detail);
}
