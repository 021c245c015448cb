/* core/kith.h, as a game uses it. */
#include "core/kith.h"
#include "tests/support/test.h"
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static const char *const pair =
    "{'start': 480, 'places': [{'id': 'inn'}], 'bree': {'starter': true},"
    " 'people': [{'id': 'ann', 'home': 'inn'}, {'id': 'bo', 'home': 'inn'},"
    " {'id': 'cy', 'home': 'inn'}]}";

static void close_handle(void *kith)
{
    kith_close(kith);
}

static const char *json(const char *quoted)
{
    return dumped(parsed("%s", quoted));
}

static Kith *opened(const char *text, const KithOptions *options, KithCode code)
{
    Kith *kith;
    ck_assert_int_eq(kith_open(text, strlen(text), options, &kith), code);
    return at_test_end(close_handle, kith);
}

static Kith *with_event_bytes(size_t bytes)
{
    KithOptions options = KITH_OPTIONS;
    options.event_bytes = bytes;
    return opened(json(pair), &options, KITH_OK);
}

static json_t *answer(const Kith *kith)
{
    return kept(json_loads(kith_answer(kith, NULL), 0, NULL));
}

static KithStatus status_of(const Kith *kith)
{
    KithStatus status;
    kith_status(kith, &status);
    return status;
}

static const char *hash_of(Kith *kith)
{
    ck_assert_int_eq(kith_hash(kith), KITH_OK);
    return text_at(answer(kith), "hash");
}

static void note(Kith *kith, int count)
{
    while (count--)
        ck_assert_int_eq(kith_input(kith, NULL, "log", "{\"kind\": \"note\"}"), KITH_OK);
}

TEST(an_input_a_look_and_a_view_answer_as_http_does)
{
    Kith *kith = with_event_bytes(1 << 20);
    ck_assert_int_eq(
        kith_input(kith, NULL, "give", json("{'id': 'ann', 'item': 'egg', 'count': 2}")), KITH_OK);
    assert_near(number_at(answer(kith), "seq"), 1);
    assert_near(number_at(answer(kith), "t"), 480);
    ck_assert_int_eq(kith_look(kith, NULL, "eval", json("{'expr': 'has:egg', 'person': 'ann'}")),
                     KITH_OK);
    assert_json(answer(kith), "{'t': 480, 'result': 2}");
    ck_assert_int_eq(kith_view(kith, NULL, "people/bo", NULL, NULL), KITH_OK);
    ck_assert_str_eq(text_at(answer(kith), "id"), "bo");
}

TEST(each_failure_has_its_code_and_its_problem_and_changes_nothing)
{
    Kith *kith = with_event_bytes(1 << 20);
    const char *before = hash_of(kith);
    ck_assert_int_eq(kith_input(kith, NULL, "give", "{"), KITH_NOT_JSON);
    ck_assert_int_eq(kith_input(kith, NULL, "giv", NULL), KITH_NOT_FOUND);
    ck_assert_int_eq(kith_input(kith, "ann", "remove", json("{'id': 'bo'}")), KITH_FORBIDDEN);
    ck_assert_int_eq(kith_input(kith, "\xff", "\xff", "[]"), KITH_NOT_FOUND);
    ck_assert_int_eq(kith_view(kith, NULL, "people/dee", NULL, NULL), KITH_NOT_FOUND);
    ck_assert_int_eq(kith_view(kith, NULL, "people/ann", "7", NULL), KITH_REFUSED);
    ck_assert_int_eq(kith_advance(kith, KITH_NEVER, 0), KITH_REFUSED);
    ck_assert_int_eq(kith_input(kith, NULL, "give", json("{'id': 'anne', 'item': 'egg'}")),
                     KITH_REFUSED);
    assert_near(number_at(answer(kith), "status"), 422);
    ck_assert_str_eq(text_at(answer(kith), "pointer"), "/id");
    ck_assert_str_eq(hash_of(kith), before);
}

TEST(a_handle_that_failed_to_open_holds_the_problem_and_refuses_the_rest)
{
    Kith *kith = opened(json("{'people': [{'id': 'ann', 'home': 'nowhere'}]}"), NULL, KITH_REFUSED);
    ck_assert_str_eq(text_at(answer(kith), "pointer"), "/people/0/home");
    ck_assert_int_eq(kith_advance(kith, KITH_MINUTE, 0), KITH_REFUSED);
    ck_assert_int_eq(kith_input(kith, NULL, "log", NULL), KITH_REFUSED);
    ck_assert_int_eq(kith_save(kith, KITH_SAVED_GAME, NULL, NULL), KITH_REFUSED);
    opened("", NULL, KITH_NOT_JSON);
}

TEST(frames_and_a_saved_game_reach_the_hash_of_one_straight_run)
{
    const char *town = dumped(file_json("server/worlds/town.json"));
    Kith *straight = opened(town, NULL, KITH_OK), *framed = opened(town, NULL, KITH_OK);
    KithTime noon = kith_now(straight) + 300 * KITH_MINUTE, end = noon + 300 * KITH_MINUTE;
    ck_assert_int_eq(kith_advance(straight, end, 0), KITH_OK);
    int frames = 1;
    while (kith_advance(framed, noon, 20) == KITH_MORE)
        frames++;
    ck_assert_int_gt(frames, 10);
    kith_save(framed, KITH_SAVED_GAME, NULL, NULL);
    Kith *loaded = opened(kith_answer(framed, NULL), NULL, KITH_OK);
    kith_advance(loaded, end, 0);
    ck_assert_str_eq(hash_of(loaded), hash_of(straight));
}

TEST(a_query_pages_through_events_and_refuses_what_is_unknown)
{
    Kith *kith = with_event_bytes(1 << 20);
    int64_t before = status_of(kith).events;
    note(kith, 3);
    KithQuery query = KITH_QUERY;
    query.types = "not*";
    query.limit = 2;
    ck_assert_int_eq(kith_events(kith, &query), KITH_MORE);
    assert_near(number_at(answer(kith), "events/1/seq"), before + 2);
    assert_near(number_at(answer(kith), "next"), before + 2);
    ck_assert_int_eq(kith_events(kith, &query), KITH_OK);
    ck_assert_uint_eq(json_array_size(at(answer(kith), "events")), 1);
    query.who = "anne";
    ck_assert_int_eq(kith_events(kith, &query), KITH_REFUSED);
    assert_contains(kith_answer(kith, NULL), "did you mean");
}

TEST(memory_keeps_the_newest_events_and_all_of_the_last_call)
{
    Kith *kith = with_event_bytes(1);
    note(kith, 2000);
    KithQuery query = KITH_QUERY;
    ck_assert_int_eq(kith_events(kith, &query), KITH_GONE);
    query.after = status_of(kith).events;
    json_t *crowd = kept(json_array());
    for (int i = 0; i < 3000; i++)
        json_array_append_new(crowd, json_pack("{so}", "id", json_sprintf("p%d", i)));
    kith_input(kith, NULL, "define", text_of("{\"people\": %s}", dumped(crowd)));
    query.types = "joined";
    query.limit = 5000;
    ck_assert_int_eq(kith_events(kith, &query), KITH_OK);
    ck_assert_uint_eq(json_array_size(at(answer(kith), "events")), 3000);
}

TEST(a_player_is_not_told_who_did_what_is_kept_from_them)
{
    Kith *kith = opened(json("{'places': [{'id': 'inn'}], 'people': [{'id': 'ann', 'home': 'inn'},"
                             " {'id': 'bo', 'home': 'inn'}]}"),
                        NULL, KITH_OK);
    KithQuery all = KITH_QUERY;
    all.after = status_of(kith).events;
    all.types = "harm:*";
    KithQuery own = all, about_bo = all;
    own.player = about_bo.player = "ann";
    about_bo.who = "bo";
    ck_assert_int_eq(
        kith_input(kith, NULL, "harm.deal", json("{'to': 'ann', 'by': 'bo', 'severity': 0.1}")),
        KITH_OK);
    kith_events(kith, &all);
    assert_json(at(answer(kith), "events/0/who"), "['ann', 'bo']");
    kith_events(kith, &own);
    assert_json(at(answer(kith), "events/0/who"), "['ann']");
    ck_assert_ptr_null(strstr(kith_answer(kith, NULL), "\"bo\""));
    kith_events(kith, &about_bo);
    assert_json(at(answer(kith), "events"), "[]");
}

static int64_t notes_dropped(size_t bytes, size_t bytes_a_person)
{
    KithOptions options = KITH_OPTIONS;
    options.event_bytes = bytes;
    options.event_bytes_a_person = bytes_a_person;
    Kith *kith = opened(json(pair), &options, KITH_OK);
    for (int i = 0; i < 500; i++)
        ck_assert_int_eq(kith_input(kith, NULL, "log", json("{'kind': 'note'}")), KITH_OK);
    return status_of(kith).events_dropped;
}

TEST(the_memory_for_events_can_grow_with_the_people)
{
    ck_assert_int_gt(notes_dropped(10000, 0), 0);
    ck_assert_int_eq(notes_dropped(1, 5000), notes_dropped(10000, 0));
    ck_assert_int_eq(notes_dropped(1000, 1 << 20), 0);
    ck_assert_int_eq(notes_dropped(1 << 20, 1), 0);
    ck_assert_int_gt(notes_dropped(0, 1 << 20), 0);
}
END_TEST

TEST(audiences_on_demand_begin_when_a_player_first_asks)
{
    KithOptions options = KITH_OPTIONS;
    options.players_on_demand = true;
    Kith *kith = opened(json(pair), &options, KITH_OK);
    KithQuery early = KITH_QUERY;
    early.player = "ann";
    early.types = "harm:hurt";
    KithQuery late = early;
    late.after = status_of(kith).events;
    ck_assert_int_eq(kith_events(kith, &early), KITH_GONE);
    kith_input(kith, NULL, "harm.deal", json("{'to': 'bo', 'severity': 0.1}"));
    ck_assert_int_eq(kith_events(kith, &late), KITH_OK);
    assert_json(at(answer(kith), "events/0/who"), "['bo']");
    ck_assert_int_eq(kith_events(kith, &early), KITH_GONE);
}

TEST(audiences_on_demand_begin_once_the_world_has_a_player)
{
    KithOptions options = KITH_OPTIONS;
    options.players_on_demand = true;
    Kith *kith = opened(json("{'people': [{'id': 'ann', 'player': true}]}"), &options, KITH_OK);
    KithQuery query = KITH_QUERY;
    query.player = "ann";
    query.after = status_of(kith).events;
    kith_input(kith, NULL, "harm.deal", json("{'to': 'ann', 'severity': 0.1}"));
    ck_assert_int_eq(kith_events(kith, &query), KITH_OK);
    assert_json(at(answer(kith), "events/0/who"), "['ann']");
}

TEST(events_read_alike_a_second_time_and_after_their_world_has_closed)
{
    Kith *kith;
    kith_open(json(pair), strlen(json(pair)), NULL, &kith);
    kith_advance(kith, 1440 * KITH_MINUTE, 0);
    Kith *reader = at_test_end(close_handle, kith_reader(kith));
    Kith *twin = with_event_bytes(1 << 20); /* Too small to keep any JSON. */
    kith_advance(twin, 1440 * KITH_MINUTE, 0);
    kith_close(kith);
    for (int reading = 0; reading < 2; reading++) {
        KithQuery query = KITH_QUERY, same = KITH_QUERY;
        kith_events(reader, &query);
        kith_events(twin, &same);
        ck_assert_int_gt(query.after, 3);
        ck_assert(strcmp(kith_answer(reader, NULL), kith_answer(twin, NULL)) == 0);
    }
}

TEST(a_story_says_what_it_could_not_have)
{
    Kith *first = with_event_bytes(1 << 20);
    kith_advance(first, 600 * KITH_MINUTE, 0);
    kith_view(first, NULL, "chronicle", NULL, NULL);
    ck_assert_ptr_null(at(answer(first), "missingBefore"));
    kith_save(first, KITH_SAVED_GAME, NULL, NULL);
    Kith *loaded = opened(kith_answer(first, NULL), NULL, KITH_OK);
    kith_advance(loaded, 700 * KITH_MINUTE, 0);
    ck_assert_int_eq(kith_view(loaded, NULL, "chronicle", NULL, NULL), KITH_OK);
    assert_near(number_at(answer(loaded), "missingBefore"), 600);
    ck_assert_int_eq(kith_view(loaded, NULL, "chronicle", "{\"until\": 590}", NULL), KITH_GONE);
}

typedef struct {
    Kith *reader;
    int64_t last;
    atomic_bool stop;
    bool in_order;
} Following;

static bool take_next(void *context, const KithEvent *event)
{
    Following *following = context;
    following->in_order &= event->seq == ++following->last &&
                           strtoll(event->json + strlen("{\"seq\":"), NULL, 10) == event->seq;
    return true;
}

static void *follow(void *context)
{
    Following *following = context;
    KithQuery query = KITH_QUERY;
    query.take = take_next;
    query.context = following;
    for (bool last = false; !last;) {
        last = following->stop;
        kith_events(following->reader, &query);
    }
    return NULL;
}

TEST(a_reader_follows_on_another_thread_and_outlives_its_world)
{
    Kith *kith;
    kith_open("{}", 2, NULL, &kith);
    Following following = {kith_reader(kith), .in_order = true};
    pthread_t thread;
    pthread_create(&thread, NULL, follow, &following);
    note(kith, 5000);
    kith_close(kith);
    following.stop = true;
    pthread_join(thread, NULL);
    ck_assert(following.in_order);
    ck_assert_int_eq(following.last, 5000);
    kith_close(following.reader);
}
