/* A block of the history index gives back each event's text exactly. */
#include "core/base/memory.h"
#include "storage/engine/engine.h"
#include "storage/index/block.h"
#include "tests/support/test.h"

static bool add_line(void *lines, const KithEvent *event)
{
    put_bytes(lines, event->json, event->size);
    put_newline(lines);
    return true;
}

/* Among them are ids that hold numbers or one another. */
static Sim *open_people(void)
{
    const char *file = dumped(parsed("{'people': [{'id': 'p1'}, {'id': 'p10'}, {'id': '007'}]}"));
    return sim_open(PRESENT_ENGINE, (JsonText){file, strlen(file)},
                    (SimOptions){{.event_bytes = 1 << 20}}, &(Errors){0});
}

static void adjust(Sim *world, const char *a, const char *b, const char *why)
{
    json_t *args = kept(json_pack("{ss ss sf ss}", "a", a, "b", b, "by", -0.001, "why", why));
    ck_assert_int_eq(sim_input(world, NULL, "relations.adjust", dumped(args)), KITH_OK);
}

static void store(BlockReader *reader, Block block, Sim *world)
{
    Writer packed = {0};
    block_extend(&block, world, world->status.events);
    block_pack(&block, &packed);
    ck_assert(block_load(reader, (JsonText){packed.at, packed.size}, 0));
    block_free(&block);
    writer_free(&packed);
}

static int64_t read_lines(const BlockReader *reader, const char *who, const char *with,
                          Writer *lines)
{
    KithQuery query = event_tap(add_line, lines).query;
    TypeSet types = types_listed("relations:regard");
    query.who = who;
    return block_read(reader, &query, &types, with);
}

TEST(any_text_comes_back_as_it_was_though_the_block_is_reopened)
{
    static const char *const whys[] = {
        "0",       "00.10",  "1.5.25.",           "0.1234567",
        "-0.5e9",  "\"p1\"", "99999999999999999", "999999999999.000001",
        "\001é\n", "p10",    "\"because\":7}}"};
    Sim *world = open_people();
    BlockReader reader = {0};
    store(&reader, (Block){0}, world);
    for (size_t i = 0; i < COUNT_OF(whys); i++) {
        adjust(world, "p1", i % 2 ? "p10" : "007", whys[i]);
        store(&reader, block_reopen(&reader), world);
    }
    /* More words before a number than a block has streams. */
    for (int i = 0; i < 300; i++)
        adjust(world, "007", "p10", text_of("%c%c %d", 'a' + i / 26, 'a' + i % 26, 300 - i));
    store(&reader, block_reopen(&reader), world);

    Writer expected = {0}, read = {0};
    KithQuery query = event_tap(add_line, &expected).query;
    query.types = "relations:regard";
    sim_events(world, &query);
    ck_assert_int_eq(read_lines(&reader, NULL, NULL, &read), 311);
    ck_assert(strcmp(writer_text(&read), writer_text(&expected)) == 0);

    ck_assert_int_eq(read_lines(&reader, "p1", NULL, &read), 11);
    ck_assert_int_eq(read_lines(&reader, "p10", "p1", &read), 5);
    ck_assert_int_eq(read_lines(&reader, "p", NULL, &read), 0);
    writer_clear(&read);
    ck_assert_int_eq(read_lines(&reader, "p10", "007", &read), 300);
    assert_contains(writer_text(&expected), writer_text(&read));
    writer_free(&expected);
    writer_free(&read);
    block_reader_free(&reader);
    sim_close(world);
}
