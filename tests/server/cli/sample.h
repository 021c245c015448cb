#pragma once
#include "tests/support/process.h"
#include <string.h>

/* Writes w.json, a hamlet of two that starts at t = 480, and in.jsonl, with an input at each of
 * t = 500, 1440 and 2000. */
void write_sample(void);
/* Also runs them for three days into log.jsonl, whose lines are: the world, input 1, the check at
 * 1440, inputs 2 and 3, the checks at 2880 and 4320, and the end at 4800. Gives --json's line. */
const char *write_sample_log(void);

json_t *json_of(const char *text);
