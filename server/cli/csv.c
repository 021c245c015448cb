#include "server/cli/csv.h"
#include <string.h>

/* A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
static bool looks_like_formula(const char *text)
{
    char first = text[strspn(text, " ")];
    bool negative_number = *text == '-' && text[1] && !text[1 + strspn(text + 1, "0123456789")];
    return first && strchr("=+-@\t\r\n", first) && !negative_number;
}

/* Semicolons and tabs are quoted too, since some spreadsheets part cells at them. */
static void put_text_cell(Writer *out, const char *text)
{
    bool quoted = strpbrk(text, ",;\t\"\r\n");
    put_bytes(out, "\"", quoted);
    put_bytes(out, "'", looks_like_formula(text));
    for (; *text; text++) {
        put_bytes(out, "\"", *text == '"');
        put_bytes(out, text, 1);
    }
    put_bytes(out, "\"", quoted);
}

static void put_cell(Writer *out, const json_t *value)
{
    double number = json_number_value(value);
    out->comma = false;
    if (json_is_string(value)) {
        put_text_cell(out, json_string_value(value));
    } else if (json_is_real(value) && real(fixed(number)) == number) {
        put_real(out, number);
    } else if (json_is_array(value) || json_is_object(value)) {
        Writer text = {0};
        put_json(&text, value);
        put_text_cell(out, writer_text(&text));
        writer_free(&text);
    } else if (!json_is_null(value)) {
        put_json(out, value);
    }
}

void put_csv_row(Writer *out, const json_t *cells)
{
    for (size_t i = 0; i < json_array_size(cells); i++) {
        put_bytes(out, ",", i > 0);
        put_cell(out, json_array_get(cells, i));
    }
    put_newline(out);
}
