#include "core/kernel/internal.h"
#include "core/schema/bits.h"
#include "core/schema/read.h"
#include "tests/support/test.h"

/* `t` and `value` each lie across two words. */
typedef struct PACKED(4) {
    TextNumber why : TEXT_BITS;
    Fixed t : TIME_BITS;
    int64_t value : VALUE_BITS;
    Small by : UNIT_BITS;
    unsigned count : 3;
    bool kept : 1;
    int32_t minute;
} Row;

static const Field row_fields[] = {
    {BITS("why", Row, why, KIND_TEXT), .flags = SPARSE},
    {BITS("t", Row, t, KIND_FIXED)},
    {BITS("v", Row, value, KIND_VALUE)},
    {BITS("by", Row, by, KIND_SMALL), .flags = BOUNDED, .min = -1, .max = 1},
    {BITS("count", Row, count, KIND_INT), .flags = BOUNDED, NOT_NEGATIVE},
    {BITS("kept", Row, kept, KIND_BOOL), .flags = SPARSE},
    {BITS("minute", Row, minute, KIND_FIXED), .flags = IN_MINUTES},
};
static const Type row_type = {TYPE(Row, row_fields)};

/* What is written after this has been read, or else the first mistake in it. */
static const char *rewritten(const char *text)
{
    World *world = given("{}");
    Errors errors = {0};
    Reader reader = {world, &errors, .state = true};
    Row row = {0};
    Writer out = {.names = names_of(world)};
    if (read_struct(&reader, &row_type, parsed("%s", text), &row, NULL))
        put_struct(&out, &row_type, &row);
    else
        put_format(&out, "%s", errors.list.at->detail);
    const char *result = text_of("%s", writer_text(&out));
    writer_free(&out);
    errors_free(&errors);
    return result;
}

TEST(bit_fields_keep_the_ends_of_their_ranges)
{
    static const char *const rows[] = {
        "{'t': 0, 'v': null, 'by': 0, 'count': 0, 'minute': 0}",
        "{'why': 'rain', 't': 1000000000, 'v': -1000000000, 'by': 1, 'count': 7, 'minute': 1}",
        "{'t': 0, 'v': true, 'by': 0, 'count': 0, 'kept': true, 'minute': 1000000000}",
        "{'t': -1000000000, 'v': 1000000000, 'by': -1, 'count': 0, 'minute': -1000000000}",
        "{'t': -0.000001, 'v': 'bo', 'by': -0.000001, 'count': 1, 'minute': 1}",
        "{'t': 0.5, 'v': false, 'by': 0, 'count': 1, 'minute': 1}",
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_json(parsed("%s", rewritten(rows[i])), "%s", rows[i]);
}

TEST(what_does_not_fit_is_rounded_down_held_to_the_most_or_refused)
{
    assert_json(parsed("%s", rewritten("{'count': 8, 'minute': -2.5}")),
                "{'t': 0, 'v': null, 'by': 0, 'count': 7, 'minute': -3}");
    ck_assert_str_eq(rewritten("{'by': 3}"), "must be from -1 to 1, not 3");
    assert_contains(rewritten("{'count': -1}"), "must be from 0 to");
}

TEST(a_sweep_keeps_numbered_text_and_gives_the_freed_numbers_to_others)
{
    World *world = given("{'people': [{'id': 'ann'}]}");
    submit(world, "mind.believe", "{'id': 'ann', 'key': 'door', 'value': 'shut'}");
    submit(world, "mind.remember", "{'id': 'ann', 'k': 'storm', 'text': 'the roof fell in'}");
    submit(world, "mind.believe", "{'id': 'ann', 'key': 'door', 'value': 'ajar'}");
    TextNumber freed = text_number(world, sym(world, "shut"));
    sweep_text(world);
    ck_assert_uint_eq(text_number(world, sym(world, "open")), freed);
    json_t *mind = at(state_of(world), "mod/mind");
    ck_assert_str_eq(text_at(mind, "beliefs/ann/door/v"), "ajar");
    ck_assert_str_eq(text_at(mind, "memories/ann/0/text"), "the roof fell in");
}

TEST(the_hash_sees_every_bit_field_and_no_spare_bit)
{
    World *world = given("{}");
    TextNumber rain = text_number(world, sym(world, "rain"));
    Row rows[] = {{0},       {.why = rain}, {.t = -1},      {.value = VALUE_BOOL},
                  {.by = 1}, {.count = 4},  {.kept = true}, {.minute = INT32_MIN}};
    const Field *list = ITEM(Vec, KIND_LIST, .item = ITEM(Row, KIND_STRUCT, .type = &row_type));
    uint64_t hashes[COUNT_OF(rows)];
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        hashes[i] = field_hash(names_of(world), list, &(Vec){(char *)&rows[i], 1});
        for (size_t j = 0; j < i; j++)
            ck_assert_uint_ne(hashes[i], hashes[j]);
    }
    ((unsigned char *)rows)[offsetof(Row, minute) - 1] = 0x80; /* The bit-fields take 159 bits. */
    ck_assert_uint_eq(field_hash(names_of(world), list, &(Vec){(char *)rows, 1}), hashes[0]);
}
