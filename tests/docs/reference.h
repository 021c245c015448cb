/* The pages of docs/reference/, from the modules' tables. */
#pragma once
#include "core/base/writer.h"

/* The page of the modules from `first` to `last`. */
void write_reference(Writer *out, const char *title, int first, int last);
