/* A world that shares another's content must be the same as one that shares nothing. */
#include "core/kernel/internal.h"
#include "core/kith.h"
#include "core/library/handle.h"
#include "tests/support/test.h"

static void close_handle(void *kith)
{
    kith_close(kith);
}

static Kith *opened(const char *text, KithOptions options, KithCode code)
{
    Kith *kith;
    KithCode found = kith_open(text, strlen(text), &options, &kith);
    ck_assert_msg(found == code, "%d: %s", found, kith_answer(kith, NULL));
    return at_test_end(close_handle, kith);
}

static Kith *sharing(const char *text, const Kith *content)
{
    return opened(text, (KithOptions){.event_bytes = 1 << 20, .content = content}, KITH_OK);
}

static Kith *as_content(const char *text)
{
    return opened(text, (KithOptions){.as_content = true}, KITH_OK);
}

static const char *saved(Kith *kith)
{
    ck_assert_int_eq(kith_save(kith, KITH_SAVED_GAME, NULL, NULL), KITH_OK);
    return text_of("%s", kith_answer(kith, NULL));
}

static const char *bundled(const char *name)
{
    return dumped(file_json(text_of("server/worlds/%s.json", name)));
}

static const char *lived(Kith *kith)
{
    ck_assert_int_eq(kith_advance(kith, kith_now(kith) + 300 * KITH_MINUTE, 0), KITH_OK);
    const char *before = saved(kith);
    ck_assert_int_eq(kith_input(kith, NULL, "define", "{\"places\": [{\"id\": \"annex\"}]}"),
                     KITH_OK);
    sweep_text(kith->world);
    ck_assert_int_eq(kith_advance(kith, kith_now(kith) + 60 * KITH_MINUTE, 0), KITH_OK);
    return text_of("%s%s", before, saved(kith));
}

TEST(shared_content_changes_no_result_whether_it_is_like_the_worlds_or_not)
{
    const Kith *town = as_content(bundled("town"));
    const char *files[] = {bundled("town"), bundled("masquerade"), "{}"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Kith *alone = sharing(files[i], NULL);
        const char *start = saved(alone), *end = lived(alone);
        ck_assert(strcmp(lived(sharing(files[i], town)), end) == 0);
        ck_assert(strcmp(lived(sharing(start, town)), end) == 0);
    }
}

TEST(a_world_keeps_little_of_the_text_that_it_shares)
{
    Kith *alone = sharing(bundled("town"), NULL);
    const Kernel *whole = alone->world->kernel;
    const Kernel *kept = sharing(saved(alone), as_content(saved(alone)))->world->kernel;
    ck_assert_uint_eq(kept->symbols.all.count, 0);
    ck_assert_uint_lt(kept->definitions.text.own.size, whole->definitions.text.own.size / 10);
}

/* Read as a place, the shared item would be given a place's defaults. */
TEST(a_shared_row_in_another_table_is_read_from_a_copy)
{
    const char *file = dumped(parsed("{'data': {'list': [{'id': 'inn'}]}}"));
    const Kith *content = as_content(file);
    const char *start = saved(sharing(file, NULL));
    json_t *edited = kept(json_loads(start, 0, NULL));
    json_object_set(at(edited, "definitions"), "places", parsed("[{'id': 'inn'}]"));
    json_object_set_new(edited, "rules", json_integer(1));
    sharing(dumped(edited), content);
    ck_assert_str_eq(saved(sharing(start, content)), start);
}

TEST(damage_among_shared_rows_is_reported_as_without_them)
{
    const Kith *content = as_content(bundled("town"));
    char *text = (char *)saved(sharing(bundled("town"), NULL));
    strstr(strstr(text, "\"lines\":["), "},{")[1] = ':';
    Kith *alone = opened(text, (KithOptions){0}, KITH_NOT_JSON);
    ck_assert_str_eq(
        kith_answer(opened(text, (KithOptions){.content = content}, KITH_NOT_JSON), NULL),
        kith_answer(alone, NULL));
}

TEST(content_has_no_world)
{
    ck_assert_int_eq(kith_advance(as_content("{}"), KITH_MINUTE, 0), KITH_REFUSED);
}
