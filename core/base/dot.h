/* Writing Graphviz DOT. */
#pragma once
#include "core/base/writer.h"

/* Writes text for the inside of a quoted string, where Graphviz still reads backslash escapes and
 * HTML entities. Text much longer than an id is cut between two characters. */
void put_dot_text(Writer *out, const char *text);
