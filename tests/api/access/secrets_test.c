/* Two worlds that differ only in a secret give a player the same bytes. */
#include "core/base/memory.h"
#include "tests/api/access/callers.h"

/* The player is at the inn with Bo, and with Eve and Fay in masks. Cy and Dee are at the mill. */
static const char world_file[] =
    "{'seed': 'secrets', 'start': 600,"
    " 'places': [{'id': 'inn'}, {'id': 'mill'}, {'id': 'cave'}],"
    " 'links': [['inn', 'mill', 5], ['inn', 'cave', 5], ['mill', 'cave', 5]],"
    " 'actions': [{'id': 'pilfer', 'crime': 'theft', 'minutes': 600},"
    "             {'id': 'forge', 'crime': 'theft', 'minutes': 600}],"
    " 'gossip': {'crimes': [{'kind': 'theft', 'severity': 0.5}]},"
    " 'relations': {'deeds': [{'id': 'slight'}], 'groups': [{'id': 'guild'}]},"
    " 'bree': {'kinds': [{'id': 'chat', 'turns': 40}]},"
    " 'ball': {'masks': [{'id': 'Pig'}, {'id': 'Owl'}]},"
    " 'people': [{'id': 'me', 'home': 'inn', 'player': true, 'inv': {'egg': 1}, 'regard': {'bo': "
    "0.3}},"
    "  {'id': 'bo', 'home': 'inn', 'player': true},"
    "  {'id': 'cy', 'home': 'mill', 'player': true}, {'id': 'dee', 'home': 'mill', 'player': true},"
    "  {'id': 'eve', 'home': 'inn', 'player': true, 'mask': 'Pig'},"
    "  {'id': 'fay', 'home': 'inn', 'player': true, 'mask': 'Owl'}]}";

#define INPUT(method, args) "{'method': '" method "', 'args': {" args "}}"

/* What the admin does in the one world, and in the other. */
static const char *const secrets[][2] = {
    {INPUT("bree.grudgeAgainst", "'a': 'me', 'b': 'bo', 'by': 0.4") ", " INPUT(
         "bree.grudgeAgainst", "'a': 'bo', 'b': 'me', 'by': 0.4"),
     INPUT("bree.grudgeAgainst", "'a': 'me', 'b': 'bo', 'by': 0.4")},
    {INPUT("relations.adjust", "'a': 'bo', 'b': 'me', 'by': -0.5")},
    {INPUT("relations.did", "'actor': 'bo', 'verb': 'slight', 'seenBy': []")},
    {INPUT("relations.changeStanding", "'subject': 'me', 'group': 'guild', 'infamy': 1")},
    {INPUT("mind.believe", "'id': 'bo', 'key': 'gold', 'value': 'cave'")},
    {INPUT("gossip.secret",
           "'id': 'debt', 'secret': {'about': 'bo', 'key': 'owes', 'knownBy': ['cy']}")},
    {INPUT("gossip.sense", "'kind': 'theft', 'actor': 'bo', 'seenBy': []")},
    {INPUT("mind.believe", "'id': 'bo', 'key': 'did:me:theft', 'value': true")},
    {INPUT("mind.remember", "'id': 'bo', 'k': 'flood', 'imp': 8, 'about': 'me'")},
    {INPUT("gossip.addHeat", "'actor': 'me', 'by': 0.5")},
    {INPUT("knowledge.learn", "'who': 'bo', 'statement': 'spy(Character::cy)'")},
    {INPUT("knowledge.tell", "'from': 'bo', 'to': 'eve', 'statement': 'spy(Character::cy)'")},
    {INPUT("fact", "'key': 'poisoned'") ", " INPUT("at", "'t': 605, 'name': 'bomb'") ", " INPUT(
        "keep", "'key': 'culprit', 'value': 'cy'")},
    {INPUT("setVar", "'id': 'bo', 'name': 'spy', 'value': true") ", " INPUT(
        "give", "'id': 'bo', 'item': 'dagger'")},
    {INPUT("give", "'id': 'cy', 'item': 'gem'") ", " INPUT(
        "transfer", "'from': 'cy', 'to': 'mill', 'item': 'gem'")},
    {INPUT("money.pay", "'from': 'cy', 'to': 'bo', 'amount': 5")},
    {INPUT("define", "'people': [{'id': 'bo', 'traits': {'temper': 1}, 'data': 'spy'},"
                     " {'id': 'me', 'data': 'doomed'}]")},
    {INPUT("define", "'places': [{'id': 'cave', 'data': 'treasure'}]")},
    {INPUT("go", "'id': 'cy', 'to': 'cave'")},
    {INPUT("go", "'id': 'bo', 'to': 'cave'"), INPUT("go", "'id': 'bo', 'to': 'mill'")},
    {INPUT("away", "'id': 'dee', 'until': 9000")},
    {INPUT("away", "'id': 'bo', 'until': 9000, 'summary': 'spying'"),
     INPUT("away", "'id': 'bo', 'until': 8000, 'summary': 'fishing'")},
    {INPUT("bree.start", "'kind': 'chat', 'a': 'cy', 'b': 'dee'"),
     INPUT("bree.start", "'kind': 'chat', 'a': 'eve', 'b': 'fay'")},
    {INPUT("direct", "'id': 'bo', 'directive': {'do': 'pilfer'}"),
     INPUT("direct", "'id': 'bo', 'directive': {'do': 'forge'}")},
    {INPUT("harm.deal", "'to': 'bo', 'by': 'cy', 'severity': 0.1, 'seenBy': []"),
     INPUT("harm.deal", "'to': 'bo', 'by': 'dee', 'severity': 0.1, 'seenBy': []")},
    {INPUT("go", "'id': 'eve', 'to': 'cave'"), INPUT("go", "'id': 'fay', 'to': 'cave'")},
    {INPUT("give", "'id': 'eve', 'item': 'gem'") ", " INPUT(
         "transfer", "'from': 'eve', 'to': 'me', 'item': 'gem'"),
     INPUT("give", "'id': 'fay', 'item': 'gem'") ", " INPUT(
         "transfer", "'from': 'fay', 'to': 'me', 'item': 'gem'")},
};

static const char *const cast[] = {"me", "bo", "cy", "dee", "eve", "fay", "fey"};

/* The keys of what may differ: the world's identity, and numbers that count happenings. */
static const char *const counters[] = {"\"uid\":",   "\"seq\":",    "\"next\":",   "\"cursor\":",
                                       "\"input\":", "\"inputs\":", "\"entries\":"};

static void put_uncounted(Writer *out, const char *text)
{
    while (*text) {
        size_t i = 0;
        while (i < COUNT_OF(counters) && strncmp(text, counters[i], strlen(counters[i])) != 0)
            i++;
        if (i == COUNT_OF(counters)) {
            put_bytes(out, text++, 1);
            continue;
        }
        text += strlen(counters[i]);
        text += strcspn(text, *text == '[' ? "]" : ",}");
    }
}

typedef struct {
    const Served *server;
    const char *token;
    Writer told;
} Inquiry;

static void ask(Inquiry *inquiry, const char *request, const char *body)
{
    Response response = http_as(inquiry->token, inquiry->server, request, body);
    ck_assert_msg(response.status && response.status < 500, "%s", request);
    put_format(&inquiry->told, "%s %s %d ", request, body ? body : "", response.status);
    put_uncounted(&inquiry->told, response.body);
}

/* Now, and before and after the secret had any time to tell. */
static void read_at_each_time(Inquiry *inquiry, const char *path)
{
    ask(inquiry, text_of("GET " W "/%s", path), NULL);
    ask(inquiry, text_of("GET " W "/%s%cat=601", path, strchr(path, '?') ? '&' : '?'), NULL);
}

static void read_about(Inquiry *inquiry, const char *id)
{
    static const char *const paths[] = {"people/",
                                        "people/me/brief?words=5000&toward=",
                                        "exchanges/",
                                        "exchanges?who=",
                                        "chronicle?who=",
                                        "chronicle?read=recount&who=",
                                        "chronicle?min=0.7&who=",
                                        "looks/relations.get?b=",
                                        "looks/bree.history?b="};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        read_at_each_time(inquiry, text_of("%s%s", paths[i], id));
    read_at_each_time(inquiry, text_of("people/%s/brief", id));
    ask(inquiry, text_of("GET " W "/events?after=0&who=%s", id), NULL);
    ask(inquiry, "POST " W "/inputs/money.pay", text_of("{'to': '%s', 'amount': 9}", id));
    ask(inquiry, "POST " W "/inputs/transfer",
        text_of("{'from': '%s', 'to': 'me', 'item': 'dagger'}", id));
}

static const char *all_that_is_told(const Served *server, const char *token)
{
    Inquiry inquiry = {server, token};
    ask(&inquiry, "GET /v1/worlds", NULL);
    ask(&inquiry, "GET " W, NULL);
    ask(&inquiry, "GET " W "/events?after=0", NULL);
    for (int m = 0; m < MODULE_COUNT; m++) {
        for (const Method *row = module_at(m)->methods; row && row->name; row++)
            if (row->query && row->access.open & TO_PLAYERS)
                read_at_each_time(&inquiry, text_of("looks/%s", row->name));
        for (const View *row = module_at(m)->views; row && row->path; row++)
            if (!strchr(row->path, '{'))
                read_at_each_time(&inquiry, row->path);
    }
    read_at_each_time(&inquiry, "people?place=mill");
    read_at_each_time(&inquiry, "looks/knowledge.query?goal=spy(X)");
    read_at_each_time(&inquiry, "exchanges/x:1");
    static const char *const lapsed[] = {"kind:accuse:theft", "kind:accuse", "tell:gold",
                                         "topic:news",        "give:dagger", "deny:theft"};
    for (size_t i = 0; i < COUNT_OF(lapsed); i++)
        ask(&inquiry, "POST " W "/inputs/bree.move", text_of("{'option': '%s'}", lapsed[i]));
    for (size_t i = 0; i < COUNT_OF(cast); i++)
        read_about(&inquiry, cast[i]);
    const char *told = text_of("%s", writer_text(&inquiry.told));
    writer_free(&inquiry.told);
    return told;
}

typedef struct {
    const char *player, *viewer;
} Told;

/* With `talking`, the player has an exchange with Bo waiting for their move throughout. */
static Told after(const Served *server, const char *inputs, bool talking)
{
    expect_as(ADMIN, 201, server, "PUT " W, world_file);
    post_as(ADMIN, server, "w", "advance", "{'minutes': 1}");
    if (talking) {
        post_as(ADMIN, server, "w", "inputs/define", "{'bree': {'starter': true}}");
        post_as(ADMIN, server, "w", "inputs/bree.start",
                "{'kind': 'chat', 'a': 'me', 'b': 'bo', 'hold': 'me'}");
    }
    const char *answers =
        dumped(post_as(ADMIN, server, "w", "inputs", "[%s]", inputs ? inputs : ""));
    ck_assert_msg(!strstr(answers, "\"detail\""), "%s: %s", inputs, answers);
    post_as(ADMIN, server, "w", "advance", "{'minutes': 10}");
    Told told = {all_that_is_told(server, issue(server, "w", "me")),
                 text_at(fetch_as(issue(server, "w", NULL), server, W "/looks/hash"), "result")};
    expect_as(ADMIN, 204, server, "DELETE " W, NULL);
    return told;
}

static void assert_same_lines(const char *secret, const char *first, const char *second)
{
    for (size_t size; *first || *second; first += size, second += size) {
        size = strcspn(first, "\n") + 1;
        size_t same = 0;
        while (same < size && first[same] == second[same])
            same++;
        size_t from = same > 150 ? same - 150 : 0;
        ck_assert_msg(same == size, "%s shows in %.60s:\n%.300s\n%.300s", secret, first,
                      first + from, second + from);
    }
}

static void compare_secrets(bool talking)
{
    Served *server = serve_guarded("inn");
    Told untouched = after(server, NULL, talking);
    ck_assert(talking == (strstr(untouched.player, "\"hint\"") != NULL));
    for (size_t i = 0; i < COUNT_OF(secrets); i++) {
        Told first = after(server, secrets[i][0], talking);
        Told second = secrets[i][1] ? after(server, secrets[i][1], talking) : untouched;
        ck_assert_str_ne(first.viewer, second.viewer);
        assert_same_lines(secrets[i][0], first.player, second.player);
    }
    const char *in_plain_sight = INPUT("go", "'id': 'cy', 'to': 'inn'");
    ck_assert(strcmp(after(server, in_plain_sight, talking).player, untouched.player) != 0);
}

TEST(a_secret_changes_nothing_that_a_player_is_told)
{
    compare_secrets(false);
}
END_TEST

TEST(a_secret_changes_no_option_or_hint_or_refusal_of_a_move)
{
    compare_secrets(true);
}
END_TEST
