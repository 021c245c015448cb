/* Faults that the operating system reports. */
#pragma once
#include "core/history/fault.h"

/* Sets the fault from errno, as "cannot <doing>: <why>", and returns false. */
bool fault_from_errno(Fault *fault, const char *doing);
