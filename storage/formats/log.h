/* Reads log files and inputs files. */
#pragma once
#include "core/history/log.h"
#include "storage/engine/engine.h"
#include <stdio.h>

/* Both read straight through, and leave the file open. */

/* A log. It ends in FAULT_CUT_SHORT if its last line is not its end. */
WorldHistory *log_history(FILE *file);
/* Inputs alone, numbered from 1 whatever their `seq`. */
WorldHistory *inputs_history(FILE *file);
