/* Every route and method, with each role. */
#include "core/base/memory.h"
#include "tests/api/access/callers.h"
#include <ctype.h>

/* By operationId, each between spaces. */
static const char for_anybody[] = " getHealth ";
static const char kept_from_viewers[] = " getMetrics listTokens diffWorlds ";
static const char for_players[] =
    " listWorlds getWorld getEvents getTicket getCaller getOpenApi getWorldSchema sendInputs"
    " view.people view.people/id view.people/id/brief view.places view.map view.scene "
    "view.exchanges"
    " view.exchanges/id view.chronicle view.causes/seq view.plots"
    " input.go input.direct input.transfer input.money.pay input.speech.say input.harm.tend"
    " input.bree.start input.bree.strike input.bree.join input.bree.end input.knowledge.tell"
    " input.bree.move input.bree.voice"
    " input.gossip.tell input.gossip.report input.gossip.silence"
    " input.cradle.propose input.cradle.part input.cradle.wantChild"
    " input.recipes.start input.recipes.fill input.recipes.cancel"
    " input.ball.move input.ball.take input.ball.drop input.ball.use input.ball.wear"
    " input.ball.trade input.ball.invite input.ball.tell input.ball.ask input.ball.done"
    " look.declared look.people look.choices look.needOf look.skillOf"
    " look.mind.mood look.mind.causes look.mind.stress look.mind.emotion look.mind.memories"
    " look.mind.beliefs look.mind.belief look.relations.regard look.relations.get"
    " look.relations.known look.relations.partner look.relations.household look.relations.groups"
    " look.money.purse look.money.ledger look.gossip.favors look.genes.appearance"
    " look.cradle.age look.cradle.stage look.cradle.parents look.cradle.children"
    " look.bree.exchange look.bree.history look.bree.grudge look.bree.grudges look.bree.kinds"
    " look.bree.options"
    " look.bree.topics look.recipes.preview look.recipes.situations look.recipes.cards"
    " look.knowledge.query look.knowledge.statements look.ball.scene ";

static bool lists(const char *list, const char *id)
{
    return strstr(list, text_of(" %s ", id));
}

static Served *serve_pair(void)
{
    write_file("w.json", "{'places': [{'id': 'inn'}], 'people': [{'id': 'ann', 'home': 'inn'},"
                         " {'id': 'bo', 'home': 'inn'}]}");
    return serve_guarded("w.json inn");
}

static const char *replaced(const char *text, const char *part, const char *by)
{
    const char *found = strstr(text, part);
    return found ? text_of("%.*s%s%s", (int)(found - text), text, by, found + strlen(part)) : text;
}

static const char *request_for(const char *verb, const char *path, const char *world)
{
    char upper[8] = {0};
    for (int i = 0; verb[i]; i++)
        upper[i] = (char)toupper(verb[i]);
    return text_of("%s %s", upper, replaced(replaced(path, "{name}", world), "{id}", "ann"));
}

/* `refusal` is the status that it must get, or 0 if it must be let in. */
static void try_as(const char *token, const Served *server, const char *request, int refusal)
{
    int status = http_as(token, server, request, NULL).status;
    ck_assert_msg(refusal ? status == refusal : status < 500 && status != 401 && status != 403,
                  "%s gave %d to %.24s", request, status, token ? token : "nobody");
}

TEST(each_role_may_call_just_what_is_open_to_it)
{
    Served *server = serve_pair();
    const char *viewer = issue(server, "w", NULL), *player = issue(server, "w", "ann");
    const char *stranger = issue(server, "inn", NULL);
    const char *forged = text_of("%.*sx", (int)strlen(player) - 1, player);
    const char *path, *verb;
    json_t *operations, *operation;
    size_t played = 0;
    json_t *paths = at(fetch_as(ADMIN, server, "/v1/openapi.json"), "paths");
    json_object_foreach (paths, path, operations) {
        json_object_foreach (operations, verb, operation) {
            const char *id = text_at(operation, "operationId"), *own = request_for(verb, path, "w");
            bool open = lists(for_anybody, id), plays = lists(for_players, id);
            bool views = strcmp(verb, "get") == 0 && !lists(kept_from_viewers, id);
            played += plays;
            try_as(NULL, server, own, open ? 0 : 401);
            try_as(forged, server, own, open ? 0 : 401);
            try_as(viewer, server, own, views ? 0 : 403);
            try_as(player, server, own, open || plays ? 0 : 403);
            if (strstr(path, "{name}")) {
                try_as(stranger, server, own, 403);
                try_as(player, server, request_for(verb, path, "absent"), 403);
            }
            try_as(ADMIN, server, request_for(verb, path, strcmp(verb, "delete") ? "w" : "no"), 0);
            if (!open)
                assert_json(at(operation, "x-roles"), "['admin'%s%s]", views ? ", 'viewer'" : "",
                            plays ? ", 'player'" : "");
        }
    }
    size_t spaces = 0;
    for (const char *c = for_players; *c; c++)
        spaces += *c == ' ';
    ck_assert_uint_eq(played, spaces - 1);
}
END_TEST

TEST(a_player_cannot_act_or_look_as_another)
{
    Served *server = serve_pair();
    const char *player = issue(server, "w", "ann");
    const char *hash = text_at(fetch_as(ADMIN, server, W "/looks/hash"), "result");
    for (int m = 0; m < MODULE_COUNT; m++) {
        for (const Method *row = module_at(m)->methods; row && row->name; row++) {
            const char *self = row->access.self ? row->access.self : "id";
            const char *args = text_of("{'%s': 'bo'}", self);
            if (row->access.open & TO_PLAYERS && !row->access.self)
                ck_assert_msg(lists(" declared people transfer bree.kinds bree.topics recipes.fill"
                                    " recipes.cancel ",
                                    row->name),
                              "%s is open to players, whomever it names", row->name);
            else if (!row->apply)
                expect_as(player, 403, server, text_of("GET " W "/looks/%s?%s=bo", row->name, self),
                          NULL);
            else
                assert_near(number_at(post_as(player, server, "w", "inputs",
                                              "[{'method': '%s', 'args': %s}]", row->name, args),
                                      "0/status"),
                            403);
        }
    }
    ck_assert_str_eq(text_at(fetch_as(ADMIN, server, W "/looks/hash"), "result"), hash);
}
END_TEST

TEST(a_token_knows_of_no_other_world)
{
    Served *server = serve_pair();
    const char *player = issue(server, "w", "ann");
    json_t *worlds = at(fetch_as(player, server, "/v1/worlds"), "worlds");
    ck_assert_uint_eq(json_array_size(worlds), 1);
    ck_assert_str_eq(text_at(worlds, "0/name"), "w");
    ck_assert_str_eq(http_as(player, server, "GET /v1/worlds/inn", NULL).body,
                     http_as(player, server, "GET /v1/worlds/inm", NULL).body);
    ck_assert_str_eq(http_as("kith.inn.0.0", server, "GET /v1/caller", NULL).body,
                     http_as("kith.inm.0.0", server, "GET /v1/caller", NULL).body);
    assert_json(fetch_as(player, server, "/v1/caller"),
                "{'role': 'player', 'world': 'w', 'person': 'ann'}");
    assert_json(fetch_as(ADMIN, server, "/v1/caller"), "{'role': 'admin'}");

    expect_as(ADMIN, 204, server, "DELETE " W, NULL);
    expect_as(ADMIN, 201, server, "PUT " W, "{'people': [{'id': 'ann'}]}");
    expect_as(player, 401, server, "GET " W, NULL);
}
END_TEST

TEST(a_cached_view_goes_only_to_whom_it_was_made_for)
{
    Served *server = serve_pair();
    const char *ann = issue(server, "w", "ann"), *bo = issue(server, "w", "bo");
    for (int round = 0; round < 2; round++) {
        ck_assert(at(fetch_as(ADMIN, server, W "/people/bo"), "heat"));
        ck_assert(!at(fetch_as(ann, server, W "/people/bo"), "mood"));
        json_t *own = fetch_as(bo, server, W "/people/bo");
        ck_assert(at(own, "mood") && !at(own, "heat"));
        fetch_as(ADMIN, server, W "/looks/hash");
        expect_as(ann, 403, server, "GET " W "/looks/hash", NULL);
    }
}
END_TEST

TEST(a_token_has_idempotency_keys_of_its_own)
{
    Served *server = serve_pair();
    const char *ann = issue(server, "w", "ann"), *bo = issue(server, "w", "bo");
    const char *request = "POST " W "/inputs/go\nIdempotency-Key: 1";
    const char *senders[] = {ann, bo, ann};
    const double answers[] = {1, 2, 1};
    for (size_t i = 0; i < COUNT_OF(senders); i++)
        assert_near(number_at(expect_as(senders[i], 200, server, request, "{'to': 'inn'}"), "seq"),
                    answers[i]);
}
END_TEST
