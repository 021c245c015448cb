/* Every loose form that Fucine files use. */
#include "server/fucine/dialect.h"
#include "tests/support/test.h"

/* The tree as strict JSON, or else the error. */
static const char *read_bytes(const char *bytes, size_t size)
{
    Errors errors = {0};
    json_t *json = kept(fucine_parse(bytes, size, &errors));
    const char *text = json ? dumped(json) : text_of("%s", errors.list.at[0].detail);
    errors_free(&errors);
    return text;
}

#define READ(literal) read_bytes(literal, sizeof(literal) - 1)
#define assert_reads(literal, strict) ck_assert_str_eq(READ(literal), dumped(parsed(strict)))

TEST(trailing_commas_repeated_keys_and_unquoted_keys_are_read)
{
    assert_reads("{\"a\": [1, 2, ], \"b\": {\"c\": true,\r\n}, }",
                 "{'a': [1, 2], 'b': {'c': true}}");
    assert_reads("{\"a\": 1, \"a\": 2}", "{'a': 2}");
    assert_reads("{a:1,my.card_2 :-1,alt$append:[null],7:false}",
                 "{'a': 1, 'my.card_2': -1, 'alt$append': [null], '7': false}");
}

TEST(comments_are_skipped_but_not_inside_strings)
{
    assert_reads("// it's \"here\"\n{a/* : */:1, /* } \n */ b:2// two\n, /**/}// end",
                 "{'a': 1, 'b': 2}");
    assert_reads("{a: \"x://y /* z */, ]\"}", "{'a': 'x://y /* z */, ]'}");
}

TEST(strings_may_have_single_quotes_raw_newlines_and_tabs)
{
    assert_reads("{'a': 'say \"hi\", it\\'s late'}", "{'a': 'say \\'hi\\', it`s late'}");
    assert_reads("{a: \"it's\\\\\", b: \"\\u00e9\\\"\"}", "{'a': 'it`s\\\\', 'b': 'é\\''}");
    assert_reads("{a: \"one\ntwo\r\nthree\tfour\"}", "{'a': 'one\\ntwo\\nthree\\tfour'}");
}

TEST(a_byte_order_mark_tells_utf8_from_utf16_of_either_order)
{
    assert_reads("\xef\xbb\xbf{a:'\xc3\xa9'}", "{'a': 'é'}");
    assert_reads("\xff\xfe{\0k\0:\0'\0\xe9\0\x3d\xd8\x00\xde'\0}\0", "{'k': 'é😀'}");
    assert_reads("\xfe\xff\0{\0k\0:\0'\0\xe9\0'\0}", "{'k': 'é'}");
}

TEST(a_file_that_still_fails_is_named_with_its_true_line)
{
    assert_contains(READ("{a: 'one\ntwo', /* three\n*/ // x\n b: oops}"), "line 4: ");
    assert_contains(READ("{a: 1\n b: 2}"), "line 2: ");
    assert_contains(READ("{\na: 'never closed\n\n}"), "line 2: ");
    assert_contains(READ("{}\n/* never closed\n\n"), "line 2: ");
    assert_contains(READ("{\n\na: 'caf\xe9'}"), "line 3: ");
    assert_contains(READ("\xff\xfe{\0\n\0\x3d\xd8}\0"), "line 2: is not valid UTF-16");
    assert_contains(READ(""), "line 1: ");
}
