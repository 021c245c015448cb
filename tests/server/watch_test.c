/* kith serve --watch. */
#include "server/files/bundle.h"
#include "tests/server/fixtures.h"

#define WATCHED PAUSED_W " --watch"
#define PLACES "'places': [{'id': 'inn'}, {'id': 'mill'}]"
#define ANN "{'id': 'ann', 'home': 'inn', 'inv': {'egg': 1}}"

static int times_logged(const char *event)
{
    int count = 0;
    for (const char *at = read_file("server.err"); (at = strstr(at, event)); at++)
        count++;
    return count;
}

/* Saves a file as an editor may, and waits for the server to log this once more. */
static void edit(const char *name, const char *event, const char *text)
{
    const char *quoted = text_of("\"%s\"", event);
    int before = times_logged(quoted);
    write_file("draft", "%s", text);
    output_of("mv draft %s", name);
    for (int waited = 0; times_logged(quoted) == before; waited++) {
        ck_assert_msg(waited < 1000, "no %s in: %s", event, read_file("server.err"));
        nap(0.02);
    }
}

static json_t *logged_inputs(const Served *server)
{
    json_t *lines = lines_of(http(server, "GET " W "/log", NULL).body), *line;
    json_t *inputs = kept(json_array());
    size_t i;
    json_array_foreach (lines, i, line)
        if (at(line, "method"))
            json_array_append_new(inputs, json_pack("[OO]", at(line, "method"), at(line, "args")));
    return inputs;
}

static double talk(const Served *server)
{
    return number_at(fetch(server, W "/looks/tuning?module=bree"), "result/talk");
}

TEST(an_edit_becomes_inputs_that_reset_nobody)
{
    write_file("w.json", "{" PLACES ", 'facts': {'wet': true}, 'people': [" ANN "]}");
    Served *server = serve(WATCHED);
    expect(200, server, "POST " W "/inputs/give", eggs(2));
    expect(200, server, "POST " W "/inputs/fact", "{'key': 'wet', 'value': false}");
    advance_by(server, 60);
    edit("w.json", "edited",
         "{" PLACES ", 'facts': {'wet': true, 'cold': true}, 'moduleConfig': {'bree': {'talk': 2}},"
         "'people': [{'id': 'ann', 'home': 'mill', 'inv': {'egg': 1}}]}");
    json_t *inputs = logged_inputs(server);
    ck_assert_uint_eq(json_array_size(inputs), 4);
    assert_json(at(inputs, "2"),
                "['define', {'people': [{'home': 'mill', 'id': 'ann'}], 'facts': {'cold': true},"
                " 'moduleConfig': {'bree': {'talk': 2}}}]");
    assert_json(at(inputs, "3"), "['tune', {'module': 'bree', 'values': {'talk': 2}}]");
    assert_near(eggs_held(server), 3);
    assert_json(at(fetch(server, W "/looks/eval?expr=fact:wet"), "result"), "false");
    assert_near(number_at(fetch(server, W), "t"), 60);
    output_of("kith export w | kith replay -");
}
END_TEST

TEST(an_included_file_is_watched_and_the_next_start_accepts_the_edit)
{
    write_file("w.json", "{" PLACES ", 'people': [" ANN "]}");
    Served *server = serve(WATCHED);
    edit("w.json", "edit_refused", "{'include': ['more.json'], " PLACES ", 'people': [" ANN "]}");
    edit("more.json", "edited", "{'moduleConfig': {'bree': {'talk': 3}}}");
    assert_near(talk(server), 3);
    edit("more.json", "edited", "{'people': [{'id': 'bo'}], 'bree': {'starter': true}}");
    assert_near(talk(server), 1);
    expect(200, server, "POST " W "/inputs/bree.start", "{'kind': 'chat', 'a': 'ann', 'b': 'bo'}");
    double inputs = number_at(fetch(server, W), "inputs");
    edit("more.json", "edited", "{'people': [{'id': 'bo'}],    'bree': {'starter': true}}");
    server_kill(server);
    server = serve(WATCHED);
    assert_near(number_at(fetch(server, W), "inputs"), inputs);
    edit("more.json", "edited",
         "{'people': [{'id': 'bo', 'name': 'Bo'}], 'bree': {'starter': true}}");
    ck_assert_str_eq(text_at(fetch(server, W "/people/bo"), "name"), "Bo");
    assert_near(number_at(fetch(server, W), "inputs"), inputs + 1);
}
END_TEST

TEST(an_edit_that_is_wrong_or_cannot_be_applied_changes_nothing)
{
#define TALKATIVE "'moduleConfig': {'bree': {'talk': 2}}"
    write_file("w.json", "{" PLACES ", 'people': [" ANN ", {'id': 'bo'}]}");
    Served *server = serve(WATCHED);
    expect(200, server, "POST " W "/inputs/remove", "{'id': 'bo'}");
    const char *wrong[][2] = {
        {"{" PLACES, "line 1"},
        {"{" PLACES ", " TALKATIVE ", 'people': [{'id': 'ann', 'home': 'imn'}]}", "did you mean"},
        {"{" PLACES ", " TALKATIVE ", 'seed': 'b', 'people': [" ANN ", {'id': 'bo'}]}",
         "/seed: cannot change"},
        {"{'places': [{'id': 'inn'}], " TALKATIVE ", 'people': [" ANN ", {'id': 'bo'}]}",
         "mill\\\" cannot be removed"},
        {"{" PLACES ", " TALKATIVE ", 'people': [" ANN ", {'id': 'bo', 'name': 'Bo'}]}",
         "gone for good"},
        {NULL},
    };
    for (int i = 0; wrong[i][0]; i++) {
        edit("w.json", "edit_refused", wrong[i][0]);
        assert_contains(read_file("server.err"), wrong[i][1]);
        assert_near(number_at(fetch(server, W), "inputs"), 1);
    }
    edit("w.json", "edited", "{" PLACES ", " TALKATIVE ", 'people': [" ANN ", {'id': 'bo'}]}");
    assert_near(talk(server), 2);
    edit("w.json", "edit_refused", "{}");
    server_stop(server);
    output_of("jq -e .event server.err");
    assert_contains(failure_of(2, "kith serve w.json --listen 127.0.0.1:0"), "--reset");
}
END_TEST

TEST(a_later_input_of_an_edit_that_is_refused_takes_the_earlier_with_it)
{
#define STAGES "'stages': [['baby', 0], ['child', 3], ['teen', 13], ['adult', 18], ['elder', 60]"
    write_file("w.json", "{'places': [{'id': 'inn'}]}");
    Served *server = serve(WATCHED);
    expect(200, server, "POST " W "/inputs/tune",
           "{'module': 'cradle', 'values': {" STAGES ", ['sage', 90]], 'homeStages': ['sage']}}");
    edit("w.json", "edit_refused",
         "{" PLACES ", 'moduleConfig': {'cradle': {" STAGES ", ['ancient', 90]]}}}");
    assert_contains(read_file("server.err"), "sage");
    assert_near(number_at(fetch(server, W), "inputs"), 1);
}
END_TEST

TEST(watching_needs_a_file)
{
    assert_contains(failure_of(2, "kith serve town --watch"), "--watch needs a world file");
    ck_assert(!file_exists("kith-data"));
}
END_TEST

static void assert_reached_by_edits(const char *path)
{
    json_t *whole = file_json(path);
    if (at(whole, "include"))
        return;
    uint32_t people = world_population(given_json(whole));
    json_t *empty =
        kept(json_pack("{sOsO}", "seed", at(whole, "seed"), "start", at(whole, "start")));
    World *world = given_json(empty);
    Errors errors = {0};
    assert_json(kept(world_edits(whole, whole, &errors)), "[]");
    json_t *edits = kept(world_edits(empty, whole, &errors)), *input;
    ck_assert_msg(edits, "%s: %s", path, errors.list.at[0].pointer);
    Writer result = {0};
    size_t i;
    json_array_foreach (edits, i, input)
        ck_assert_msg(world_input(world, input_named(text_at(input, "method"), &errors),
                                  at(input, "args"), &result, &errors),
                      "%s: %s", path, errors.list.at[0].detail);
    writer_free(&result);
    ck_assert_uint_eq(world_population(world), people);
}

TEST(a_bundled_world_can_be_reached_by_edits_from_an_empty_one)
{
    for (const Bundled *file = bundle; file->path; file++)
        if (strncmp(file->path, "worlds/", 7) == 0 && !strchr(file->path + 7, '/'))
            assert_reached_by_edits(text_of("server/%s", file->path));
}
END_TEST
