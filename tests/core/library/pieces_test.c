/* A world that keeps no log is read a person at a time. */
#include "core/kith.h"
#include "tests/support/test.h"

static const char *opened(const char *text, bool logged)
{
    KithOptions options = KITH_OPTIONS;
    options.logged = logged;
    Kith *kith;
    if (kith_open(text, strlen(text), &options, &kith) == KITH_OK)
        kith_hash(kith);
    const char *answer = text_of("%s", kith_answer(kith, NULL));
    kith_close(kith);
    return answer;
}

TEST(a_file_read_in_pieces_gives_the_same_world_or_the_same_mistake)
{
    static const char *const lists[] = {
        "[]",
        " [ {\"regard\": {\"bo\": 0.5}, \"id\": \"ann\", \"short\": \"A\"} , {\"id\": \"bo\"} ] ",
        "[{\"\\u0069d\": \"ann\"}]",
        "[{\"id\": \"ann\"},]",
        "[{\"id\": \"ann\"} {\"id\": \"bo\"}]",
        "[{\"id\": \"ann\"}: {\"id\": \"bo\"}]",
        "[{\"id\": \"ann\"}}",
        "[{\"id\": \"ann\", \"name\": tru}]",
        "[{\"id\": \"ann\", \"id\": \"bo\"}]",
        "[{\"id\": \"ann\"}, {\"id\": \"ann\"}, {\"id\": \"bo\", \"home\": \"nowhere\"}]",
        "[, \"id\": \"ann\"]",
    };
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        const char *file =
            text_of("\xef\xbb\xbf{\"start\": 5,\n\"people\":%s, \"seed\": \"s\"}", lists[i]);
        ck_assert_str_eq(opened(file, false), opened(file, true));
        ck_assert(!strstr(opened(file, false), "\"hash\"") == (i >= 3));
    }
}
END_TEST
