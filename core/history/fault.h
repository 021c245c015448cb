/* Why something could not be stored, read or replayed. */
#pragma once
#include "core/base/errors.h"

typedef enum {
    FAULT_NONE,
    FAULT_DISK_FULL,
    FAULT_IO,
    FAULT_MISSING,   /* There is no such file. */
    FAULT_EXISTS,    /* There is such a file already. */
    FAULT_OWNED,     /* Another server has it. */
    FAULT_TOO_NEW,   /* From a newer format, or newer rules. */
    FAULT_DAMAGED,   /* Not what it claims to be. */
    FAULT_GONE,      /* From before a saved game, or of rules whose engine is lacking. */
    FAULT_DIVERGED,  /* A replay did not reach a recorded hash. */
    FAULT_CUT_SHORT, /* A log without its end. */
    FAULT_BROKER,    /* A cluster's broker is away, or has refused. */
} FaultKind;

/* All zeros is "none". The detail is valid UTF-8, and leaves naming the file to the caller. */
typedef struct {
    FaultKind kind;
    char detail[1024];
    int64_t line; /* The line of the log that is at fault, or 0. */
} Fault;

/* Each sets the fault and returns false. */
bool fault_set(Fault *fault, FaultKind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* From the first of `errors`, which it frees: "<what>: <pointer>: <detail>". */
bool fault_from_errors(Fault *fault, FaultKind kind, const char *what, Errors *errors);
