/* A sweep's options, as the plan that kith_sweep_open takes. */
#pragma once
#include "server/cli/command.h"

/* The caller frees it. NULL, after a complaint, if an option is malformed. `inputs` is a list of
 * {t, method, args}. */
char *plan_text(const Arguments *arguments, json_t *inputs, Fixed length);
/* Words the problem of a plan that was refused in terms of the options. */
void complain_of_plan(const Arguments *arguments, const char *problem);
