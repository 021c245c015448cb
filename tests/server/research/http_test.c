#include "tests/support/served.h"

#define ONE "/v1/worlds/one"

/* Ann turns on Bo at minute 100 in `one`, but not in its fork from minute 50. */
static Served *two_worlds(void)
{
    Served *server = serve("--speed 0");
    expect(201, server, "PUT " ONE, "{'people': [{'id': 'ann'}, {'id': 'bo'}]}");
    expect(200, server, "POST " ONE "/advance", "{'minutes': 100}");
    expect(200, server, "POST " ONE "/inputs/bree.feud",
           "{'a': 'ann', 'b': 'bo', 'strength': 0.7, 'why': 'the well'}");
    expect(201, server, "POST " ONE "/forks", "{'name': 'two', 'at': 50}");
    expect(200, server, "POST /v1/worlds/two/advance", "{'minutes': 50}");
    return server;
}

TEST(a_fork_differs_from_its_parent_by_the_later_input)
{
    Served *server = two_worlds();
    const json_t *answer = fetch(server, ONE "/diff?with=two");
    ck_assert_str_eq(text_at(answer, "input/a/method"), "bree.feud");
    assert_json(at(answer, "only/feuding"),
                "{'a': [{'who': ['ann', 'bo'], 'names': ['ann', 'bo']}], 'b': []}");
    ck_assert_str_eq(dumped(answer),
                     dumped(kept(json_loads(output_of("kith diff one two --json"), 0, NULL))));
    ck_assert(json_is_null(at(fetch(server, ONE "/diff?with=two&until=99"), "input")));
    ck_assert(json_is_null(at(fetch(server, ONE "/diff?with=one"), "event")));
    expect(404, server, "GET " ONE "/diff?with=three", NULL);
    expect(422, server, "GET " ONE "/diff", NULL);
}

/* The second pair part at the very moment of the saved game, before which nothing can be replayed.
 */
TEST(the_first_event_that_differs_is_found_however_late_the_replays_start)
{
    Served *server = two_worlds();
    output_of("curl -sf %s" ONE "/save | curl -sf -T - %s/v1/worlds/saved", server->url,
              server->url);
    expect(201, server, "POST " ONE "/snapshots", NULL);
    expect(200, server, "POST " ONE "/advance", "{'minutes': 30}");
    static const char *const parents[] = {"one", "saved"};
    for (size_t i = 0; i < 2; i++) {
        const char *parent = text_of("/v1/worlds/%s", parents[i]);
        json_t *fork = expect(201, server, text_of("POST %s/forks", parent),
                              text_of("{'name': 'fork%zu'}", i));
        const char *diff = text_of("%s/diff?with=fork%zu", parent, i);
        const json_t *same = fetch(server, "%s", diff);
        ck_assert(json_is_null(at(same, "event")) && json_equal(at(same, "a"), at(same, "b")));
        assert_json(at(same, "only/feuding"), "{'a': [], 'b': []}");

        expect(200, server, text_of("POST /v1/worlds/fork%zu/inputs/log", i), "{'kind': 'note'}");
        const json_t *parted = fetch(server, "%s", diff);
        ck_assert(json_is_null(at(parted, "event/a")));
        assert_near(number_at(parted, "event/b/seq"), number_at(fork, "cursor") + 1);
        assert_near(number_at(parted, "event/b/t"), i ? 100 : 130);
    }
}
END_TEST

TEST(an_explanation_follows_the_world_as_it_changes)
{
    Served *server = two_worlds();
    assert_json(at(fetch(server, ONE "/explain?a=ann&b=bo"), "totals"),
                "[{'what': 'feud', 'why': 'the well', 'by': 0.7, 'times': 1}]");
    expect(200, server, "POST " ONE "/inputs/bree.reconcile", "{'a': 'ann', 'b': 'bo'}");
    assert_near(number_at(fetch(server, ONE "/explain?a=ann&b=bo"), "standing/4/now"), 0);
    ck_assert_str_eq(
        text_at(expect(422, server, "GET " ONE "/explain?a=ann&b=boo", NULL), "pointer"), "/b");
}
