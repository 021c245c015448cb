#include "tests/docs/pages.h"
#include "tests/docs/reference.h"
#include "tests/support/test.h"
#include <stdlib.h>

static void assert_page(const char *name, Writer *expected)
{
    const char *path = text_of("docs/reference/%s.md", name);
    if (getenv("KITH_REWRITE"))
        write_page(path, writer_text(expected));
    ck_assert_msg(strcmp(read_page(path), writer_text(expected)) == 0,
                  "%s is out of date: run `make reference`", path);
    writer_free(expected);
}

TEST(the_reference_pages_say_what_the_tables_do)
{
    Writer contents = {0};
    put_format(
        &contents,
        "<!-- Written by `make reference` from the tables in core/. -->\n\n# Reference\n\n"
        "Every declaration, setting, input, look, view, term, effect and event, by module.\n\n"
        "A method or view that does not say whom it is open to is [the "
        "admin's](../operations/access.md). In "
        "an\n"
        "event's data, no player is shown a field marked ‡, and only the first person named one\n"
        "marked †.\n\n"
        "| Module | Models |\n|---|---|\n");
    /* The kernel and the language share the page of `core`, which follows them. */
    for (int m = MODULE_TOWN; m < MODULE_COUNT; m++) {
        const Module *module = module_at(m);
        Writer page = {0};
        write_reference(&page, module->name, m == MODULE_TOWN ? MODULE_KERNEL : m, m);
        assert_page(module->name, &page);
        put_format(&contents, "| [`%s`](%s.md) | %s |\n", module->name, module->name, module->doc);
    }
    assert_page("README", &contents);
}
