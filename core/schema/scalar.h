/* Reading the kinds that have nothing inside them. For read.c. */
#pragma once
#include "core/schema/read.h"

bool read_scalar(Reader *reader, const Field *field, const json_t *json, void *value,
                 const Path *at);
/* A kind that is written as a string, as a map's keys are. */
bool read_named(Reader *reader, const Field *field, const char *text, void *value, const Path *at);
