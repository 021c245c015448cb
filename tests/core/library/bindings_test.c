/* The bindings for C# and Python declare kith.h's structs again. One that lacks a member makes the
 * library read past its end. */
#include "core/base/memory.h"
#include "tests/support/process.h"
#include "tests/support/test.h"
#include <string.h>
#include <unistd.h>

/* The names that a command picks from a file of the project, in one spelling. */
static const char *members_in(const char *path, const char *command)
{
    char root[4096];
    ck_assert_ptr_nonnull(getcwd(root, sizeof root));
    return output_of("(%s) <'%s/%s' | tr -d _ | tr A-Z a-z | xargs", command, root, path);
}

TEST(the_bindings_declare_every_member_of_the_structs)
{
    static const char *const structs[] = {"Options", "Status", "Query"};
    for (size_t i = 0; i < COUNT_OF(structs); i++) {
        const char *wanted =
            members_in("core/kith.h",
                       text_of("cc -E -P - | grep -zoP '[^{]*} Kith%s;' | tr -d '\\0' | sed '$d' | "
                               "sed -E 's/\\(\\*(\\w+)\\).*/\\1;/' | grep -oP '\\w+(?=[,;])'",
                               structs[i]));
        ck_assert_uint_gt(strlen(wanted), 20);
        ck_assert_str_eq(
            members_in("api/bindings/csharp/Kith.cs",
                       text_of("sed -n '/struct %s$/,/}/p' | grep -oP '\\w+(?=[,;])'", structs[i])),
            wanted);
        ck_assert_str_eq(
            members_in("api/bindings/python/kith/_library.py",
                       text_of("sed -n '/^class %s(/,/^$/p' | grep -oP '\\w+(?=\",)'", structs[i])),
            wanted);
    }
}
