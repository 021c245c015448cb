/* The bundled worlds, played with a player's token while the admin keeps the time. */
#include "core/base/memory.h"
#include "tests/api/access/callers.h"

static void advance_to(const Served *server, const char *world, double t)
{
    double now = number_at(fetch_as(ADMIN, server, "/v1/worlds/%s", world), "t");
    post_as(ADMIN, server, world, "advance", "{'minutes': %.15g}", t - now);
}

static json_t *events_seen(const char *token, const Served *server, const char *world,
                           const char *filters)
{
    return at(
        fetch_as(token, server, "/v1/worlds/%s/events?after=0&limit=100000%s", world, filters),
        "events");
}

TEST(the_masquerade_can_be_won_by_a_stranger)
{
    Served *server = serve_guarded("masquerade");
    const char *wren = issue(server, "masquerade", "Wren");
    FILE *game = fopen("tests/core/modules/ball/winning.jsonl", "r");
    for (json_t *move; (move = kept(json_loadf(game, JSON_DISABLE_EOF_CHECK, NULL)));) {
        advance_to(server, "masquerade", number_at(move, "t"));
        json_object_del(at(move, "args"), "who");
        post_as(wren, server, "masquerade", text_of("inputs/%s", text_at(move, "method")), "%s",
                dumped(at(move, "args")));
    }
    fclose(game);
    json_t *scene = fetch_as(wren, server, "/v1/worlds/masquerade/looks/ball.scene");
    ck_assert_str_eq(text_at(scene, "result/ending/id"), "unmasked");

    /* Everyone else stays masked throughout, so nothing outside a statement may name them. */
    json_t *events = events_seen(wren, server, "masquerade", ""), *event;
    size_t i;
    ck_assert_uint_gt(json_array_size(events_seen(wren, server, "masquerade", "&type=ball:saw")),
                      0);
    json_array_foreach (events, i, event)
        if (json_array_size(at(event, "who")))
            assert_json(at(event, "who"), "['Wren']");
    const char *views[] = {"people", "places", "scene", "chronicle", "looks/relations.known"};
    for (i = 0; i < COUNT_OF(views); i++) {
        const char *shown = dumped(fetch_as(wren, server, "/v1/worlds/masquerade/%s", views[i]));
        ck_assert_msg(!strstr(shown, "\"Corvin\"") && !strstr(shown, "\"Oriel\""), "%s", shown);
    }
    ck_assert_int_eq(shell("kith export masquerade | kith replay -").status, 0);
}
END_TEST

static json_t *begin(const Served *server, const char *token, const char *elements)
{
    return at(
        post_as(token, server, "scholar", "inputs/recipes.start", "{'elements': {%s}}", elements),
        "result");
}

TEST(the_scholar_is_played_at_ones_own_table)
{
    Served *server = serve_guarded("scholar");
    const char *isolde = issue(server, "scholar", "isolde"),
               *jory = issue(server, "scholar", "jory");
    const char *preview =
        "GET /v1/worlds/scholar/looks/recipes.preview?elements={%22study%22:1,%22";
    ck_assert_str_eq(
        text_at(expect_as(isolde, 200, server, text_of("%sletter%%22:1}", preview), NULL),
                "result/candidates/0/recipe"),
        "read_letter");
    expect_as(isolde, 422, server, text_of("%stutor%%22:1}", preview), NULL);

    const char *steps[] = {"'study': 1, 'letter': 1", "'walk': 1, 'key': 1",
                           "'talk': 1, 'daybook': 1"};
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        advance_to(server, "scholar", number_at(begin(server, isolde, steps[i]), "until"));
    json_t *lesson = begin(server, isolde, "'study': 1, 'tutor': 1");
    const char *id = text_of("{'situation': '%s'}", text_at(lesson, "id"));
    expect_as(jory, 403, server, "POST /v1/worlds/scholar/inputs/recipes.cancel", id);
    post_as(isolde, server, "scholar", "inputs/recipes.fill",
            "{'situation': '%s', 'slot': '%s', 'item': 'penny'}", text_at(lesson, "id"),
            text_at(lesson, "slots/0/id"));
    post_as(isolde, server, "scholar", "inputs/recipes.cancel", "%s", id);
    ck_assert_uint_eq(json_array_size(events_seen(isolde, server, "scholar", "&type=recipes:end")),
                      4);
    ck_assert_uint_eq(
        json_array_size(events_seen(jory, server, "scholar", "&type=recipes:*&who=isolde")), 0);
}
END_TEST

static Served *serve_inn(void)
{
    write_file("w.json",
               "{'start': 600, 'places': [{'id': 'inn', 'inv': {'ale': 1}}, {'id': 'hut', 'inv': "
               "{'egg': 2}}], 'links': [['inn', 'hut', 5]], 'bree': {'starter': true},"
               " 'actions': [{'id': 'nap', 'minutes': 60, 'base': 0.1, 'tags': ['sleep']}, {'id': "
               "'reign', 'minutes': 9}],"
               " 'people': [{'id': 'me', 'home': 'hut', 'player': true, 'vars': {'money': 3}},"
               "  {'id': 'bo', 'home': 'inn', 'player': true}]}");
    return serve_guarded("w.json");
}

TEST(a_player_does_only_what_their_person_could)
{
    Served *server = serve_inn();
    const char *me = issue(server, "w", "me");
    const struct {
        int status;
        const char *method, *args;
    } tries[] = {
        {403, "bree.start", "{'kind': 'chat', 'b': 'bo'}"},
        {403, "knowledge.tell", "{'to': 'bo', 'statement': 'spy(Character::me)'}"},
        {403, "money.pay", "{'to': 'bo', 'amount': 1}"},
        {403, "transfer", "{'from': 'inn', 'to': 'me', 'item': 'ale'}"},
        {200, "transfer", "{'from': 'hut', 'to': 'me', 'item': 'egg'}"},
        {403, "transfer", "{'from': 'me', 'to': 'inn', 'item': 'egg'}"},
        {403, "direct", "{'directive': {'do': 'reign'}}"},
        {403, "direct", "{'directive': {'do': 'nap', 'at': 'inn'}}"},
        {200, "go", "{'to': 'inn'}"},
        {403, "transfer", "{'from': 'inn', 'to': 'me', 'item': 'ale'}"},
        {403, "transfer", "{'from': 'hut', 'to': 'me', 'item': 'egg'}"},
        {200, "transfer", "{'from': 'me', 'to': 'bo', 'item': 'egg'}"},
        {403, "transfer", "{'from': 'bo', 'to': 'me', 'item': 'egg'}"},
        {422, "money.pay", "{'to': 'bo', 'amount': 4}"},
        {200, "money.pay", "{'to': 'bo', 'amount': 3}"},
        {200, "knowledge.tell", "{'to': 'bo', 'statement': 'spy(Character::me)'}"},
        {403, "bree.start", "{'kind': 'chat', 'b': 'bo', 'turns': 50}"},
        {422, "bree.start", "{'kind': 'chat', 'b': 'bo', 'item': 'ale'}"},
        {200, "bree.start", "{'kind': 'chat', 'b': 'bo'}"},
        {200, "bree.end", "{}"},
        {200, "direct", "{'directive': {'do': 'nap'}}"},
        {403, "speech.say", "{'to': 'bo'}"},
    };
    for (size_t i = 0; i < COUNT_OF(tries); i++) {
        expect_as(me, tries[i].status, server, text_of("POST " W "/inputs/%s", tries[i].method),
                  tries[i].args);
        post_as(ADMIN, server, "w", "advance", "{'minutes': %d}", *tries[i].method == 'g' ? 5 : 0);
    }
    assert_json(at(fetch_as(me, server, W "/looks/choices"), "result"),
                "[{'id': 'nap', 'label': 'nap'}]");
    ck_assert_int_eq(shell("kith export w | kith replay -").status, 0);
}
END_TEST

TEST(a_player_hears_words_but_not_what_made_them_land)
{
    Served *server = serve_inn();
    const char *bo = issue(server, "w", "bo");
    post_as(ADMIN, server, "w", "inputs/go", "{'id': 'me', 'to': 'inn'}");
    advance_to(server, "w", 605);
    json_t *begun = post_as(bo, server, "w", "inputs/bree.start", "{'kind': 'chat', 'b': 'me'}");
    ck_assert(at(begun, "result/kind") && !at(begun, "result/score"));

    json_t *whole = at(events_seen(ADMIN, server, "w", "&type=bree:turn"), "0");
    ck_assert_int_eq(json_object_del(at(whole, "data"), "parts"), 0);
    ck_assert_int_eq(json_object_del(at(whole, "data"), "luck"), 0);
    ck_assert(json_equal(at(events_seen(bo, server, "w", "&type=bree:turn"), "0"), whole));
    ck_assert(json_equal(at(fetch_as(bo, server, W "/exchanges/bo"), "transcript/0"), whole));
}
END_TEST

TEST(someone_is_seen_across_open_tiles_but_not_through_a_wall)
{
    write_file("w.json",
               "{'map': {'legend': {'.': {}, '#': {'solid': true}},"
               "  'regions': [{'id': 'r', 'tiles': ['.#............', '..............']}]},"
               " 'places': [{'id': 'a', 'position': [2, 0]}, {'id': 'b', 'position': [0, 0]},"
               "            {'id': 'c', 'position': [10, 0]}, {'id': 'd', 'position': [11, 0]}],"
               " 'people': [{'id': 'me', 'home': 'a'}, {'id': 'walled', 'home': 'b'},"
               "            {'id': 'near', 'home': 'c'}, {'id': 'far', 'home': 'd'}]}");
    Served *server = serve_guarded("w.json");
    json_t *people = at(fetch_as(issue(server, "w", "me"), server, W "/scene"), "people");
    ck_assert_uint_eq(json_array_size(people), 2);
    ck_assert_str_eq(text_at(people, "1/id"), "near");
}
END_TEST

TEST(a_townsperson_has_the_same_past_after_a_restart)
{
    Served *server = serve_guarded("town");
    const char *id = text_at(fetch_as(ADMIN, server, "/v1/worlds/town/people"), "people/0/id");
    const char *token = issue(server, "town", id);
    post_as(ADMIN, server, "town", "advance", "{'minutes': 2880}");
    json_t *seen = events_seen(token, server, "town", "");
    ck_assert_uint_gt(json_array_size(seen), 100);
    ck_assert_uint_lt(json_array_size(seen),
                      json_array_size(events_seen(ADMIN, server, "town", "")) / 2);
    const char *reads[] = {"beats", "tell", "day", "recap", "recount", "threads"};
    for (size_t i = 0; i < COUNT_OF(reads); i++)
        fetch_as(token, server, "/v1/worlds/town/chronicle?read=%s&who=%s", reads[i], id);
    expect_as(token, 403, server, "GET /v1/worlds/town/chronicle?words={%22day%22:%22=mood%22}",
              NULL);

    server_stop(server);
    ck_assert(json_equal(events_seen(token, serve_guarded(""), "town", ""), seen));
}
END_TEST
