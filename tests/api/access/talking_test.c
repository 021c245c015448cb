/* Stories that are played through conversation, with a player's token while the admin keeps the
 * time. */
#include "core/base/memory.h"
#include "tests/api/access/callers.h"

typedef struct {
    const Served *server;
    const char *world, *token;
} Game;

static void pass(const Game *game, double minutes)
{
    post_as(ADMIN, game->server, game->world, "advance", "{'minutes': %g}", minutes);
}

static json_t *get(const Game *game, const char *path)
{
    return fetch_as(game->token, game->server, "/v1/worlds/%s/%s", game->world, path);
}

/* False if it is refused. */
static bool try_input(const Game *game, const char *method, const char *args)
{
    return http_as(game->token, game->server,
                   text_of("POST /v1/worlds/%s/inputs/%s", game->world, method), args)
               .status == 200;
}

static json_t *last_seen(const Game *game, const char *type)
{
    return at(get(game, text_of("events?after=0&limit=100000&type=%s", type)), "events/-1/data");
}

/* Waits for the player's turn. Gives no options if the exchange ends first. */
static json_t *await_options(const Game *game)
{
    for (;; pass(game, 2)) {
        json_t *exchange = at(get(game, "looks/bree.exchange"), "result");
        if (json_is_null(exchange) || at(exchange, "waiting"))
            return at(get(game, "looks/bree.options"), "result");
    }
}

/* Takes the option when the player's turn comes, and waits for the answer. False if it is not on
 * offer. */
static bool say(const Game *game, const char *option)
{
    if (!json_array_size(await_options(game)) ||
        !try_input(game, "bree.move", text_of("{'option': '%s'}", option)))
        return false;
    await_options(game);
    return true;
}

static void assert_replays(const Game *game)
{
    ck_assert_int_eq(shell("kith export %s | kith replay -", game->world).status, 0);
}

TEST(a_robber_is_talked_about_and_confronted_and_lies_and_is_found_out)
{
    write_file(
        "w.json",
        "{'start': 600, 'places': [{'id': 'lane'}, {'id': 'inn'}], 'links': [['lane', 'inn', 5]],"
        " 'moduleConfig': {'bree': {'holdPlayers': true, 'approachPlayers': true, 'confront': 2, "
        "'strike': 0},"
        "  'gossip': {'gossipChance': 1, 'recognizeStranger': 1}},"
        " 'bree': {'starter': true}, 'gossip': {'crimes': [{'kind': 'theft', 'severity': 0.5}]},"
        " 'actions': [{'id': 'rob', 'minutes': 2, 'crime': 'theft', 'who': 'var.rogue', 'base': "
        "0.1, 'then': 'money+=5'},"
        "  {'id': 'sit', 'minutes': 30, 'base': 1}],"
        " 'people': [{'id': 'me', 'home': 'lane', 'player': true, 'vars': {'rogue': 1}},"
        "  {'id': 'kit', 'home': 'lane', 'born': -5000000, 'routine': [[0, 'lane', 'sit'], [11, "
        "'inn', 'sit']]},"
        "  {'id': 'bo', 'home': 'inn', 'routine': [[0, 'inn', 'sit']], 'regard': {'kit': 0.8}}]}");
    Served *server = serve_guarded("w.json");
    Game game = {server, "w", issue(server, "w", "me")};
    post_as(game.token, server, "w", "inputs/direct", "{'directive': {'do': 'rob'}}");
    pass(&game, 3);
    post_as(game.token, server, "w", "inputs/direct", "{'directive': null}");

    /* Only the child Kit saw it, so Bo can have it only by hearsay. */
    for (int tries = 0; !last_seen(&game, "bree:accused"); tries++, pass(&game, 10))
        ck_assert_int_lt(tries, 100);
    ck_assert_str_eq(text_at(last_seen(&game, "bree:accused"), "who"), "bo");
    ck_assert_str_eq(text_at(last_seen(&game, "bree:accused"), "deed"), "theft");
    ck_assert(say(&game, "deny:theft"));
    ck_assert(json_is_true(at(last_seen(&game, "bree:denied"), "lie")));

    /* Bo asks Kit again, and comes back. */
    for (int tries = 0; strcmp(text_at(last_seen(&game, "bree:accused"), "deed"), "lied_to") != 0;
         tries++, pass(&game, 30))
        ck_assert_int_lt(tries, 100);
    json_t *caught = fetch_as(ADMIN, server, W "/events?after=0&limit=100000&type=bree:caught");
    ck_assert_str_eq(text_at(caught, "events/0/data/liar"), "me");
    ck_assert_ptr_null(last_seen(&game, "bree:caught"));
    assert_replays(&game);
}
END_TEST

typedef struct {
    json_t *named;  /* By informant: whom they say took the alms. */
    json_t *credit; /* By informant: those who speak well of them, less those who speak ill. */
    json_t *asked;  /* "<person> <option>" */
} Notebook;

/* The other's answer, if it is put to them for the first time. */
static json_t *put_question(const Game *game, Notebook *notes, const char *person,
                            const char *option)
{
    const char *key = text_of("%s %s", person, option);
    if (json_object_get(notes->asked, key))
        return NULL;
    if (!json_array_size(await_options(game)) &&
        !try_input(game, "bree.start", text_of("{'kind': 'chat', 'b': '%s'}", person)))
        return NULL;
    json_t *answer = say(game, option) ? last_seen(game, "bree:turn") : NULL;
    if (!answer || strcmp(text_at(answer, "who"), person) != 0 || !at(answer, "subject"))
        return NULL;
    json_object_set(notes->asked, key, json_true());
    return answer;
}

static void interview(const Game *game, Notebook *notes, const char *person)
{
    json_t *answer = put_question(game, notes, person, "ask:alms_theft");
    bool first_hand = answer && strcmp(text_at(answer, "line"), "move.tell") == 0;
    const char *key = first_hand ? text_at(answer, "subject") : "";
    if (strncmp(key, "did:", 4) == 0 && strncmp(key, "did:someone:", 12) != 0)
        json_object_set_new(notes->named, person, json_stringn(key + 4, strcspn(key + 4, ":")));
    const char *informant;
    json_t *suspect;
    json_object_foreach (notes->named, informant, suspect) {
        /* What the informants say of each other is worth nothing. */
        answer = !json_object_get(notes->named, person)
                     ? put_question(game, notes, person, text_of("ask_after:%s", informant))
                     : NULL;
        const char *line = answer ? text_at(answer, "line") : "";
        json_int_t credit = json_integer_value(json_object_get(notes->credit, informant));
        bool tale = answer && strncmp(text_at(answer, "subject"), "did:", 4) == 0;
        credit += (strcmp(line, "move.praise") == 0) - (tale || strcmp(line, "move.scorn") == 0);
        json_object_set_new(notes->credit, informant, json_integer(credit));
    }
    say(game, "leave");
}

/* Walks on round the town, and gives the people in sight there. */
static json_t *next_stop(const Game *game, int stop)
{
    static const char *const stops[] = {"market", "bakery", "mill", "square", "inn"};
    ck_assert_int_lt(stop, 400);
    say(game, "leave");
    try_input(game, "go", text_of("{'to': '%s'}", stops[stop % COUNT_OF(stops)]));
    pass(game, 30);
    say(game, "leave");
    return at(get(game, text_of("people?place=%s", stops[stop % COUNT_OF(stops)])), "people");
}

/* The one informant who is best spoken of, and well; or NULL. */
static const char *most_credible(const Notebook *notes)
{
    const char *informant, *best = NULL;
    json_t *credit;
    json_int_t most = 1;
    json_object_foreach (notes->credit, informant, credit) {
        if (json_integer_value(credit) < most)
            continue;
        best = json_integer_value(credit) > most ? informant : NULL;
        most = json_integer_value(credit);
    }
    return best;
}

TEST(the_towns_mystery_is_solved_by_asking_around)
{
    Served *server = serve_guarded("town");
    post_as(ADMIN, server, "town", "inputs/person",
            "{'id': 'me', 'def': {'name': 'Ash', 'player': true, 'home': 'inn'}}");
    Game game = {server, "town", issue(server, "town", "me")};
    Notebook notes = {kept(json_object()), kept(json_object()), kept(json_object())};
    int stop = 0;
    size_t i;
    json_t *person, *people;
    while (json_object_size(notes.named) < 3 || !most_credible(&notes)) {
        ck_assert_msg(stop < 300, "%s %s", dumped(notes.named), dumped(notes.credit));
        people = next_stop(&game, stop++);
        json_array_foreach (people, i, person)
            if (strcmp(text_at(person, "id"), "me") != 0)
                interview(&game, &notes, text_at(person, "id"));
    }
    const char *culprit = json_string_value(json_object_get(notes.named, most_credible(&notes)));
    const char *informant;
    size_t misled = 0;
    json_object_foreach (notes.named, informant, person)
        misled += strcmp(json_string_value(person), culprit) != 0;
    ck_assert_uint_gt(misled, 0);

    while (!try_input(&game, "bree.start", text_of("{'kind': 'chat', 'b': '%s'}", culprit)) ||
           !say(&game, "kind:accuse:alms_theft"))
        next_stop(&game, stop++);
    pass(&game, 15);
    assert_contains(dumped(get(&game, "plots")), "Ash had found the thief");
    assert_replays(&game);
}
END_TEST
