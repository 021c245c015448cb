#include "core/base/dot.h"

enum { LABEL_LIMIT = 160 };

void put_dot_text(Writer *out, const char *text)
{
    for (const char *c = text; *c; c++) {
        if (c - text >= LABEL_LIMIT && (*c & 0xc0) != 0x80) {
            put_format(out, "...");
            return;
        }
        if (*c == '"' || *c == '\\')
            put_format(out, "\\%c", *c);
        else if (*c == '&')
            put_format(out, "&amp;");
        else
            put_bytes(out, (unsigned char)*c < ' ' || *c == 0x7f ? " " : c, 1);
    }
}
