#include "tests/docs/pages.h"
#include "tests/support/test.h"
#include <stdio.h>
#include <stdlib.h>

const char *read_page(const char *path)
{
    FILE *file = fopen(path, "r");
    ck_assert_msg(file, "cannot read %s", path);
    char *text = NULL;
    size_t room = 0;
    ck_assert(getdelim(&text, &room, '\0', file) > 0);
    fclose(file);
    return at_test_end(free, text);
}

void write_page(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    ck_assert_msg(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}
