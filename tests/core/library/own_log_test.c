/* A world that keeps its own log must answer as one that forgets no event. */
#include "core/kith.h"
#include "tests/support/test.h"

static const KithTime day = 1440 * KITH_MINUTE;

static void close_handle(void *kith)
{
    kith_close(kith);
}

static Kith *opened(const char *text, size_t event_bytes, size_t log_bytes, KithCode code)
{
    KithOptions options = KITH_OPTIONS;
    options.event_bytes = event_bytes;
    options.log_bytes = log_bytes;
    Kith *kith;
    KithCode found = kith_open(text, strlen(text), &options, &kith);
    ck_assert_msg(found == code, "%d: %s", found, kith_answer(kith, NULL));
    return at_test_end(close_handle, kith);
}

static const char *answered(Kith *kith, KithCode code)
{
    ck_assert_msg(code == KITH_OK, "%d: %s", code, kith_answer(kith, NULL));
    return text_of("%s", kith_answer(kith, NULL));
}

static const char *hash_of(Kith *kith)
{
    return answered(kith, kith_hash(kith));
}

static const char *log_of(Kith *kith)
{
    return answered(kith, kith_save(kith, KITH_LOG, NULL, NULL));
}

static Kith *played(Kith *kith, int days)
{
    for (int i = 0; i < days; i++) {
        answered(kith, kith_input(kith, NULL, "give", "{\"id\": \"ines\", \"item\": \"egg\"}"));
        answered(kith, kith_advance(kith, kith_now(kith) + day, 0));
    }
    return kith;
}

static Kith *town(size_t event_bytes, size_t log_bytes, int days)
{
    const char *file = dumped(file_json("server/worlds/town.json"));
    return played(opened(file, event_bytes, log_bytes, KITH_OK), days);
}

static KithStatus status_of(const Kith *kith)
{
    KithStatus status;
    kith_status(kith, &status);
    return status;
}

static void assert_same_events(Kith *kith, Kith *whole, KithQuery query)
{
    KithQuery expected = query;
    KithCode code;
    do {
        code = kith_events(whole, &expected);
        ck_assert_int_eq(kith_events(kith, &query), code);
        ck_assert(!strcmp(kith_answer(kith, NULL), kith_answer(whole, NULL)));
    } while (code == KITH_MORE);
    ck_assert_int_eq(code, KITH_OK);
}

TEST(a_log_opens_as_the_world_that_wrote_it_and_goes_on)
{
    Kith *first = town(1, KITH_LOG_BYTES, 2);
    Kith *second = opened(log_of(first), 1, KITH_LOG_BYTES, KITH_OK);
    ck_assert_str_eq(hash_of(second), hash_of(town(1, 0, 2)));
    ck_assert(!strcmp(log_of(played(second, 1)), log_of(played(first, 1))));
}

TEST(a_log_that_was_edited_or_cut_is_refused_with_its_line)
{
    char *log = (char *)log_of(town(1, KITH_LOG_BYTES, 1));
    const char *cut = text_of("%.*s", (int)strlen(log) - 20, log);
    assert_contains(kith_answer(opened(cut, 1, KITH_LOG_BYTES, KITH_REFUSED), NULL), "cut short");
    strstr(strstr(log, "\"method\":\"give\""), "egg")[0] = 'l';
    assert_contains(kith_answer(opened(log, 1, KITH_LOG_BYTES, KITH_REFUSED), NULL), "line ");
}

TEST(events_that_have_left_memory_are_made_again)
{
    Kith *kith = town(1, KITH_LOG_BYTES, 3), *whole = town(1 << 30, 0, 3);
    ck_assert_int_gt(status_of(kith).events_dropped, 1000);
    KithQuery query = KITH_QUERY;
    query.limit = 300;
    assert_same_events(kith, whole, query);
    query.player = "ines";
    query.since = day;
    query.until = 2 * day;
    assert_same_events(kith, whole, query);
    const char *args = "{\"since\": 0}";
    ck_assert_str_eq(answered(kith, kith_view(kith, NULL, "chronicle", args, NULL)),
                     answered(whole, kith_view(whole, NULL, "chronicle", args, NULL)));
}

TEST(causes_that_have_left_memory_are_made_again)
{
    Kith *kith = town(1, KITH_LOG_BYTES, 3), *whole = town(1 << 30, 0, 3);
    const char *args = "{\"since\": 0, \"read\": \"threads\"}";
    json_t *read =
        kept(json_loads(answered(whole, kith_view(whole, NULL, "chronicle", args, NULL)), 0, NULL));
    json_t *thread;
    size_t i, chains = 0;
    json_array_foreach (at(read, "threads"), i, thread) {
        const char *path = text_of("causes/%.0f", number_at(thread, "seq"));
        const char *causes = answered(whole, kith_view(whole, NULL, path, NULL, NULL));
        chains += at(kept(json_loads(causes, 0, NULL)), "beats/1") != NULL;
        ck_assert_str_eq(answered(kith, kith_view(kith, NULL, path, NULL, NULL)), causes);
    }
    ck_assert_uint_gt(chains, 0);
}

TEST(a_long_history_is_replayed_from_its_checkpoints)
{
    Kith *kith = town(1, KITH_LOG_BYTES, 0), *whole = town(1 << 30, 0, 0);
    while (status_of(played(kith, 1)).events < 120000)
        played(whole, 1);
    KithQuery query = KITH_QUERY;
    query.after = 95000;
    assert_same_events(kith, played(whole, 1), query);
    ck_assert_str_eq(hash_of(kith), hash_of(whole));
}

TEST(a_log_past_its_bound_begins_anew_from_a_saved_game)
{
    Kith *kith = town(1, 1000, 3);
    const char *log = log_of(kith);
    assert_contains(log, "\"snapshot\"");
    ck_assert_ptr_null(strstr(log, "{\"seq\":1,"));
    ck_assert_str_eq(hash_of(opened(log, 1, 1000, KITH_OK)), hash_of(town(1, 0, 3)));
    KithQuery query = KITH_QUERY;
    ck_assert_int_eq(kith_events(kith, &query), KITH_GONE);
}

TEST(a_world_with_no_log_has_none_to_give)
{
    ck_assert_int_eq(kith_save(town(1, 0, 0), KITH_LOG, NULL, NULL), KITH_REFUSED);
}

enum { CROWD = 200 };

/* Everyone stands in a line beside their neighbours, but for a gap after the person `gap`. */
static const char *line_with_gap(int gap)
{
    json_t *frame = json_pack("{s:[]}", "people");
    for (int i = 0; i < CROWD; i++) {
        json_t *near = json_array();
        if (i > 0 && i - 1 != gap)
            json_array_append_new(near, json_sprintf("p%d", i - 1));
        if (i < CROWD - 1 && i != gap)
            json_array_append_new(near, json_sprintf("p%d", i + 1));
        json_array_append_new(at(frame, "people"),
                              json_pack("{s:o,s:s,s:o}", "id", json_sprintf("p%d", i), "place",
                                        "yard", "near", near));
    }
    return dumped(kept(frame));
}

TEST(an_observe_is_logged_only_as_far_as_it_changes_something)
{
    json_t *file =
        parsed("{'config': {'space': 'game'}, 'places': [{'id': 'yard'}], 'people': []}");
    for (int i = 0; i < CROWD; i++)
        json_array_append(at(file, "people"), parsed("{'id': 'p%d', 'home': 'yard'}", i));
    Kith *kith = opened(dumped(file), 1, KITH_LOG_BYTES, KITH_OK);
    answered(kith, kith_input(kith, NULL, "observe", line_with_gap(10)));

    const char *hash = hash_of(kith), *log = log_of(kith);
    ck_assert_str_eq(answered(kith, kith_input(kith, NULL, "observe", line_with_gap(10))),
                     "{\"seq\":null,\"t\":0,\"result\":null}");
    ck_assert_str_eq(status_of(kith).logged, "");
    ck_assert_str_eq(hash_of(kith), hash);
    ck_assert_str_eq(log_of(kith), log);

    assert_contains(answered(kith, kith_input(kith, NULL, "observe", line_with_gap(20))),
                    "\"seq\":2,");
    assert_json(
        parsed("%s", status_of(kith).logged),
        "{'people': [{'id': 'p10', 'near': ['p9', 'p11']}, {'id': 'p20', 'near': ['p19']}]}");
    for (int frame = 0; frame < 20; frame++) {
        answered(kith, kith_advance(kith, kith_now(kith) + KITH_MINUTE / 10, 0));
        answered(kith, kith_input(kith, NULL, "observe", line_with_gap(21 + frame / 2)));
    }
    ck_assert_int_eq(status_of(kith).inputs, 2 + 10);
    ck_assert_str_eq(hash_of(opened(log_of(kith), 1, KITH_LOG_BYTES, KITH_OK)), hash_of(kith));
}
END_TEST

TEST(in_a_games_space_an_event_is_seen_only_by_those_near)
{
    Kith *kith =
        opened(dumped(parsed("{'config': {'space': 'game'},"
                             " 'places': [{'id': 'yard'}, {'id': 'barn', 'in': 'yard'}],"
                             " 'people': [{'id': 'ann', 'home': 'yard'},"
                             "  {'id': 'bo', 'home': 'yard'}, {'id': 'cy', 'home': 'yard'}]}")),
               1, KITH_LOG_BYTES, KITH_OK);
    answered(kith, kith_input(kith, NULL, "observe",
                              dumped(parsed("{'people': [{'id': 'ann', 'near': ['bo']}]}"))));
    answered(kith, kith_input(kith, NULL, "go", dumped(parsed("{'id': 'ann', 'to': 'barn'}"))));
    KithQuery near = KITH_QUERY, far = KITH_QUERY;
    near.player = "bo";
    far.player = "cy";
    assert_contains(answered(kith, kith_events(kith, &near)), "set-out");
    ck_assert(!strstr(answered(kith, kith_events(kith, &far)), "set-out"));
}
END_TEST
