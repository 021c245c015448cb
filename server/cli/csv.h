/* CSV as RFC 4180 has it, safe to open in a spreadsheet. */
#pragma once
#include "core/base/writer.h"

/* One line from a list. Null is an empty cell, and a list or an object is its JSON. */
void put_csv_row(Writer *out, const json_t *cells);
