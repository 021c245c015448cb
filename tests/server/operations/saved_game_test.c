/* A saved game that claims earlier rules gets past the check of its hash, however it was edited. */
#include "tests/support/served.h"

static Served *serve_and_save(void)
{
    write_file("w.json", "{'places': [{'id': 'hut'}], 'relations': {'groups': [{'id': 'club'}]},"
                         " 'actions': [{'id': 'nap', 'minutes': 600, 'base': 1}],"
                         " 'people': [{'id': 'ann', 'home': 'hut', 'groups': ['club'], 'routine': "
                         "[[7, 'here', '*']]}]}");
    Served *server = serve("w.json --speed 0");
    expect(200, server, "POST /v1/worlds/w/inputs/mind.feel", "{'id': 'ann', 'feeling': 'helped'}");
    output_of("curl -sf %s/v1/worlds/w/save >save", server->url);
    return server;
}

static const char *upload(const Served *server, const char *edit)
{
    return output_of("jq '.rules -= 1 | .state |= (%s)' save >edited.json;"
                     "curl -s -w %%{http_code} -T edited.json %s/v1/worlds/edited",
                     edit, server->url);
}

TEST(what_the_tables_rule_out_is_refused_by_its_pointer)
{
    static const char *const cases[][2] = {
        {".queue[0] = null", "/state/queue/0"},
        {"del(.queue[0].k)", "/state/queue/0/k"},
        {".mod.relations.groups.ann[0] = null", "/state/mod/relations/groups/ann/0"},
        {"del(.mod.mind.feelings.ann[0].feeling)", "/state/mod/mind/feelings/ann/0/feeling"},
        {".people.ann.routine[0][0] = -1", "/state/people/ann/routine"},
    };
    Served *server = serve_and_save();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *answer = upload(server, cases[i][0]);
        assert_contains(answer, text_of("\"pointer\":\"%s\"", cases[i][1]));
        assert_contains(answer, "\n422");
    }
    assert_contains(upload(server, "."), "\n201");
}

TEST(what_would_crash_is_refused_everywhere_and_the_server_lives)
{
    Served *server = serve_and_save();
    assert_contains(upload(server, ".queue[] |= (.k = \"think\" | del(.who))"),
                    "/state/queue/0/who");
    expect(404, server, "GET /v1/worlds/edited", NULL);
    expect(200, server, "POST /v1/worlds/w/advance", "{'minutes': 60}");
    assert_contains(failure_of(2, "kith run edited.json --days 1"), "/state/queue/0/who");
    output_of(
        "jq -c '{kith: 1, rules: %d, world: {}}, {t: 0, rules: %d, snapshot: .}' edited.json >log",
        WORLD_RULES, WORLD_RULES);
    assert_contains(failure_of(2, "kith replay log"), "/state/queue/0/who");
    assert_contains(failure_of(2, "kith import log log again"), "/state/queue/0/who");
}
