#include "storage/base/fault.h"
#include <errno.h>
#include <string.h>

bool fault_from_errno(Fault *fault, const char *doing)
{
    int number = errno;
    FaultKind kind = number == ENOSPC || number == EDQUOT ? FAULT_DISK_FULL
                     : number == ENOENT                   ? FAULT_MISSING
                                                          : FAULT_IO;
    char why[128];
    return fault_set(fault, kind, "cannot %s: %s", doing, strerror_r(number, why, sizeof why));
}
