/* kith run LOG --sift FILE */
#include "tests/server/cli/sample.h"
#include "tests/support/served.h"

static void record_and_write(const char *then)
{
    write_file("in.jsonl", "{'t': 600, 'method': 'log', 'args': {'who': 'pim', 'kind': 'boast'}}\n"
                           "{'t': 700, 'method': 'log', 'args': {'who': 'teo', 'kind': 'fall'}}\n"
                           "{'t': 900, 'method': 'log', 'args': {'who': 'pim', 'kind': 'fall'}}\n");
    output_of("kith run crossing --days 6 --inputs in.jsonl --log log --events recorded --json");
    write_file("sift.json",
               "{'plots': {'plots': [{'id': 'pride', 'on': {'event': 'note', 'if':"
               " 'data.kind==boast'}, 'cast': {'a': 'who.0'}, 'stages': [{'id': 'up', 'next':"
               " [{'on': {'event': 'note', 'who': 'a'}, 'to': 'down'}]},"
               " {'id': 'down', 'tell': '{a.short} fell', 'then': [%s]}]},"
               " {'id': 'crowding', 'on': {'each': 'day'}, 'cast': {'a': 'who.0', 'b':"
               " {'knows': 'a', 'if': 'chance:0.5'}}, 'stages': [{'id': 's', 'next':"
               " [{'on': {'event': 'born'}, 'to': 's'}]}]}]}}",
               then);
}

TEST(sifting_finds_a_story_and_leaves_every_event_as_it_was)
{
    record_and_write("");
    assert_contains(
        output_of("kith run log --sift sift.json --events sifted"),
        "pride (a: pim)\n  day 0, 10:00  up\n  day 0, 15:00  Pim fell\n\nFound 1 story.");
    output_of("grep -q plots:stage recorded && cmp recorded sifted");
}

TEST(a_log_that_begins_from_a_saved_game_is_sifted_too)
{
    record_and_write("");
    Served *server = serve("crossing --speed 0");
    expect(200, server, "POST /v1/worlds/crossing/advance", "{'minutes': 30}");
    output_of("curl -sf %s/v1/worlds/crossing/save >save.json", server->url);
    output_of("kith run save.json --days 6 --inputs in.jsonl --log log --events recorded --json");
    assert_contains(
        output_of("kith run log --sift sift.json --events sifted"),
        "pride (a: pim)\n  day 0, 10:00  up\n  day 0, 15:00  Pim fell\n\nFound 1 story.");
    output_of("grep -q plots:stage recorded && cmp recorded sifted");
    assert_contains(output_of("sed s/pride/loan/ sift.json >taken.json;"
                              "! kith run log --sift taken.json 2>&1"),
                    "/plots/plots/0/id: names one of the world's plots");
}

TEST(sifting_refuses_what_would_change_the_history)
{
    record_and_write("'money+=1'");
    assert_contains(output_of("! kith run log --sift sift.json 2>&1"),
                    "sift.json: /plots/plots/0/stages/1/then: a plot that sifts must have no");
    assert_contains(output_of("! kith run log --sift sift.json --seed x 2>&1"), "takes no --seed");
}
