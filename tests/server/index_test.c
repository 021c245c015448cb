/* The history index. Each answer from it is held to that of a server that has none, and replays. */
#include "core/base/memory.h"
#include "tests/server/fixtures.h"

#define INDEXED PAUSED_W " --event-memory 4"
#define UNINDEXED PAUSED_W " --index-days 0"

enum { PEOPLE = 30, DAYS = 4, QUESTIONS = 24 };

static const char *person(const Served *server, int number)
{
    return text_at(fetch(server, W "/people"), text_of("people/%d/id", number % PEOPLE));
}

static const char *question(const Served *server, int number)
{
    static const char *const readings[] = {
        "chronicle?since=0&min=0.3&limit=1000&who=",
        "chronicle?since=2000&until=4000&min=0.25&read=tell&who=",
        "chronicle?since=0&min=0.3&read=recap&who=",
        "chronicle?since=0&read=threads&who=",
        "chronicle?since=3000&read=recount&as=",
        "chronicle?since=1000&min=0.65&at=5000&who=",
        "chronicle?since=0&min=0.3&limit=3&voice=first&who=",
    };
    size_t kind = (size_t)number % (COUNT_OF(readings) + 1);
    if (kind < COUNT_OF(readings))
        return text_of("%s%s", readings[kind], person(server, 7 * number));
    return text_of("ties?since=0&a=%s&b=%s", person(server, number), person(server, number + 1));
}

static const char *body_of(const Served *server, const char *world, const char *path)
{
    Response response = http(server, text_of("GET /v1/worlds/%s/%s", world, path), NULL);
    ck_assert_msg(response.status == 200, "%s: %s", path, response.body);
    return response.body;
}

typedef struct {
    const char *paths[QUESTIONS], *bodies[QUESTIONS];
} Answers;

/* Leaves a stored town, and gives what a replay of it answers. */
static Answers replayed_answers(const char *first_served)
{
    write_town(PEOPLE);
    Served *server = serve("%s", first_served);
    for (int half = 0; half < 2 * DAYS; half++)
        advance_by(server, 720);
    server_stop(server);
    output_of("cp -r kith-data plain");
    server = serve(UNINDEXED " --data plain");
    Answers answers;
    for (int i = 0; i < QUESTIONS; i++) {
        answers.paths[i] = question(server, i);
        answers.bodies[i] = body_of(server, "w", answers.paths[i]);
    }
    ck_assert_uint_gt(json_array_size(at(fetch(server, W "/%s", answers.paths[0]), "beats")), 3);
    server_stop(server);
    return answers;
}

static void assert_answers(const Served *server, const char *world, const Answers *answers)
{
    for (int i = 0; i < QUESTIONS; i++)
        ck_assert_msg(!strcmp(body_of(server, world, answers->paths[i]), answers->bodies[i]),
                      "%s differs from a replay", answers->paths[i]);
}

/* With a history that cannot be replayed, only the index can answer. */
static void assert_answers_without_replay(const Answers *answers)
{
    change_file("w", "UPDATE checks SET hashes = '{}'");
    Served *server = serve(INDEXED);
    expect(503, server, text_of("GET " W "/chronicle?since=0&who=%s", person(server, 0)), NULL);
    for (int i = 0; i < QUESTIONS; i++)
        if (!strstr(answers->paths[i], "&at="))
            ck_assert_str_eq(body_of(server, "w", answers->paths[i]), answers->bodies[i]);
}

TEST(the_index_answers_as_a_replay_does)
{
    Answers answers = replayed_answers(INDEXED);
    Served *server = serve(INDEXED);
    assert_answers(server, "w", &answers);
    server_stop(server);
}
END_TEST

TEST(a_running_world_is_indexed_without_a_gap)
{
    Answers answers = replayed_answers(INDEXED);
    assert_answers_without_replay(&answers);
}
END_TEST

TEST(the_causes_of_every_thread_are_those_of_a_replay)
{
    replayed_answers(INDEXED);
    Served *plain = serve(UNINDEXED " --data plain"), *indexed = serve(INDEXED);
    json_t *threads = at(fetch(plain, W "/chronicle?since=0&read=threads&limit=4"), "threads"),
           *thread;
    size_t i, longest = 0;
    json_array_foreach (threads, i, thread) {
        const char *path = text_of("causes/%.0f", number_at(thread, "seq"));
        ck_assert_str_eq(body_of(indexed, "w", path), body_of(plain, "w", path));
        json_t *beats = at(fetch(indexed, W "/%s", path), "beats");
        ck_assert(number_at(beats, "-1/seq") == number_at(thread, "seq"));
        longest = json_array_size(beats) > longest ? json_array_size(beats) : longest;
    }
    ck_assert_uint_gt(longest, 1);
    expect(404, indexed, "GET " W "/causes/999999999", NULL);
}
END_TEST

TEST(the_start_of_a_chat_that_went_wrong_is_traced_without_a_replay)
{
    replayed_answers(INDEXED);
    Served *plain = serve(UNINDEXED " --data plain");
    change_file("w", "UPDATE checks SET hashes = '{}'");
    Served *indexed = serve(INDEXED);
    json_t *quarrels = events_after(plain, 0, "&type=bree:escalated"), *quarrel;
    size_t i, from_chats = 0;
    json_array_foreach (quarrels, i, quarrel) {
        const char *path = text_of("causes/%.0f", number_at(quarrel, "seq"));
        ck_assert_str_eq(body_of(indexed, "w", path), body_of(plain, "w", path));
        ck_assert_uint_gt(json_array_size(at(fetch(indexed, W "/%s", path), "beats")), 1);
        from_chats +=
            number_at(quarrel, "t") > 1440 && !strcmp(text_at(quarrel, "data/from"), "chat");
    }
    ck_assert_uint_gt(from_chats, 0);
}
END_TEST

static const char *const damages[] = {
    "DELETE FROM index_blocks",
    "DELETE FROM index_blocks WHERE number % 3 = 1",
    "UPDATE index_blocks SET bytes = substr(bytes, 1, length(bytes) - 1) WHERE number % 4 = 2",
    "UPDATE index_blocks SET bytes = (SELECT bytes FROM index_blocks WHERE number = 1)",
    "UPDATE index_blocks SET t = iif(number % 2, 0, 1e15)",
};

TEST(a_damaged_index_gives_the_same_answers_and_is_mended)
{
    Answers answers = replayed_answers(INDEXED);
    for (size_t i = 0; i < COUNT_OF(damages); i++) {
        change_file("w", damages[i]);
        Served *server = serve(INDEXED);
        assert_answers(server, "w", &answers);
        server_stop(server);
    }
    assert_answers_without_replay(&answers);
}
END_TEST

TEST(a_fork_an_import_and_a_crash_give_the_same_answers)
{
    Answers answers = replayed_answers(INDEXED);
    output_of("kith export w | kith import log - copy");
    Served *server = serve(INDEXED);
    expect(201, server, "POST " W "/forks", "{'name': 'fork'}");
    server_kill(server);
    server = serve(INDEXED);
    for (const char *const *name = (const char *[]){"w", "copy", "fork", NULL}; *name; name++)
        assert_answers(server, *name, &answers);
}
END_TEST

/* A volume is 524,288 events. */
TEST(a_directory_finds_every_block_that_names_a_person)
{
    write_town(100);
    Served *server = serve(PAUSED_W);
    while (number_at(advance_by(server, 1440), "cursor") < 540000) {
    }
    Answers answers;
    for (int i = 0; i < QUESTIONS; i++)
        answers.paths[i] =
            text_of("chronicle?since=0&min=0.3&limit=9999&who=%s", person(server, i));
    server_stop(server);
    server = serve(INDEXED);
    for (int i = 0; i < QUESTIONS; i++)
        answers.bodies[i] = body_of(server, "w", answers.paths[i]);
    server_stop(server);
    /* The table refuses a NULL, so this fails unless there is a directory. */
    change_file("w", "UPDATE world SET source = (SELECT source FROM index_people);"
                     "UPDATE index_people SET bytes = 'damaged'");
    assert_answers(serve(INDEXED), "w", &answers);
}
END_TEST

TEST(what_lies_before_the_window_is_replayed)
{
    Answers answers = replayed_answers(INDEXED " --index-days 1");
    Served *server = serve(INDEXED " --index-days 1");
    assert_answers(server, "w", &answers);
    json_t *explained =
        fetch(server, W "/explain?whole=false&a=%s&b=%s", person(server, 0), person(server, 1));
    assert_near(number_at(explained, "since"), number_at(explained, "t") - 1440);
}
END_TEST

TEST(a_player_is_shown_only_what_a_replay_shows)
{
    replayed_answers(INDEXED);
    const char *seen[2];
    for (int i = 0; i < 2; i++) {
        Served *server = serve(i ? UNINDEXED : INDEXED);
        const char *path = text_of(W "/chronicle?since=0&min=0.3&who=%s", person(server, 1));
        json_t *token = expect(201, server, "POST " W "/tokens",
                               text_of("{'role': 'player', 'person': '%s'}", person(server, 0)));
        seen[i] = dumped(expect(
            200, server, text_of("GET %s\nAuthorization: Bearer %s", path, text_at(token, "token")),
            NULL));
        ck_assert_str_ne(seen[i], dumped(fetch(server, "%s", path)));
        server_stop(server);
    }
    ck_assert_str_eq(seen[0], seen[1]);
}
END_TEST

/* The moves that an exchange caused, as lines. */
static const char *moves_by_exchanges(const json_t *explained)
{
    const char *lines = "";
    json_t *episode, *move;
    size_t i, j;
    json_array_foreach (at(explained, "episodes"), i, episode)
        json_array_foreach (json_object_get(episode, "moves"), j, move)
            if (!strstr("what came before, how they began, time together and apart, fading",
                        text_at(move, "why")))
                lines =
                    text_of("%s%s %s %s %s\n", lines, dumped(at(episode, "cause")),
                            text_at(move, "what"), text_at(move, "why"), dumped(at(move, "now")));
    return lines;
}

TEST(an_explanation_from_the_index_has_the_moves_of_a_replay_and_adds_up)
{
    write_town(PEOPLE);
    Served *server = serve(INDEXED);
    advance_by(server, 3 * 1440);
    json_t *regards = events_after(server, 0, "&type=relations:regard");
    for (size_t i = 0; i < 6; i++) {
        json_t *who = at(json_array_get(regards, i * json_array_size(regards) / 6), "who");
        const char *path = text_of(W "/explain?a=%s&b=%s%s", text_at(who, "0"), text_at(who, "1"),
                                   i == 1 ? "&until=4000" : "");
        json_t *quick = fetch(server, "%s&whole=false", path),
               *whole = fetch(server, "%s&whole=true", path), *standing, *total;
        assert_json(at(quick, "standing"), "%s", dumped(at(whole, "standing")));
        ck_assert_str_ne(moves_by_exchanges(quick), "");
        ck_assert_str_eq(moves_by_exchanges(quick), moves_by_exchanges(whole));
        size_t j, k;
        json_array_foreach (at(quick, "standing"), j, standing) {
            double sum = 0;
            json_array_foreach (at(quick, "totals"), k, total)
                if (json_equal(json_object_get(total, "what"), json_object_get(standing, "what")) &&
                    (j == 4 || !strcmp(text_at(total, "id"), text_at(standing, "id"))))
                    sum += number_at(total, "by");
            assert_near(sum, number_at(standing, "now"));
        }
    }
}
END_TEST

TEST(an_explanation_from_the_index_gives_inputs_and_replays_for_one_who_has_left)
{
    Served *server = serve_inn();
    expect(200, server, "POST " W "/inputs/bree.feud", "{'a': 'ann', 'b': 'bo', 'strength': 0.5}");
    json_t *quick = fetch(server, W "/explain?a=ann&b=bo&whole=false");
    assert_json(at(quick, "episodes"), "%s",
                dumped(at(fetch(server, W "/explain?a=ann&b=bo&whole=true"), "episodes")));
    ck_assert_str_eq(text_at(quick, "episodes/0/input/method"), "bree.feud");
    expect(422, server, "GET " W "/explain?a=ann&b=ann&whole=false", NULL);
    expect(200, server, "POST " W "/inputs/remove", "{'id': 'bo'}");
    json_t *left = fetch(server, W "/explain?a=ann&b=bo&whole=false");
    assert_json(at(left, "living"), "false");
    assert_json(left, "%s", dumped(fetch(server, W "/explain?a=ann&b=bo&whole=true")));
}
END_TEST

/* Each event that the pages tell, by its `seq`. None may be told twice. */
static json_t *entries_paged(const Served *server, const char *path, int *pages)
{
    json_t *told = json_object(), *page, *beat, *entry;
    const char *before = "";
    size_t i, j;
    for (*pages = 0; before; ++*pages) {
        page = fetch(server, W "/%s%s", path, before);
        json_array_foreach (at(page, "beats"), i, beat) {
            json_array_foreach (at(beat, "entries"), j, entry) {
                ck_assert_ptr_null(json_object_get(told, dumped(entry)));
                json_object_set(told, dumped(entry), json_true());
            }
        }
        before =
            json_object_get(page, "before") ? text_of("&before=%s", text_at(page, "before")) : NULL;
    }
    return told;
}

TEST(paging_loses_and_repeats_nothing)
{
    Served *server = serve_town(PEOPLE);
    advance_by(server, 2 * 1440);
    const char *life = text_of("chronicle?since=0&who=%s", person(server, 0));
    /* The last is cut by its bound of 4,000 events too. Actions are left untold there, since a
     * night's sleep can outlast the pages' overlap. */
    const char *readings[][2] = {{"chronicle?since=0&min=0.3", "2"},
                                 {life, "25"},
                                 {"chronicle?since=0&weights=%7B%22action%22:0%7D", "200"}};
    for (size_t i = 0; i < COUNT_OF(readings); i++) {
        int one, many;
        json_t *whole = entries_paged(server, text_of("%s&limit=100000", readings[i][0]), &one);
        json_t *paged =
            entries_paged(server, text_of("%s&limit=%s", readings[i][0], readings[i][1]), &many);
        ck_assert_int_eq(one, 1);
        ck_assert_int_gt(many, 1);
        ck_assert_msg(json_equal(paged, whole), "%s", readings[i][0]);
        json_decref(whole);
        json_decref(paged);
    }
    assert_json(at(fetch(server, W "/%s", readings[2][0]), "cut"), "true");
    expect(422, server, "GET " W "/chronicle?before=12", NULL);
}
END_TEST
