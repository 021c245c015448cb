/* Which nodes have a copy of each world, as nodes come and go. */
#include "core/base/memory.h"
#include "server/cluster/placement.h"
#include "tests/server/cluster/rig.h"
#include <signal.h>

#define WORLD "/v1/worlds/inn"

/* Nodes 1 to `count`. */
static Placement placed(int count, int self, int copies, const char *world)
{
    ClusterMemberList nodes = {0};
    for (int node = 1; node <= count; node++)
        vec_push(&nodes, (ClusterMember){.node = node, .copies = copies});
    Placement placement =
        placement_among(nodes, &(ClusterMember){.node = self, .copies = copies}, world);
    vec_free(&nodes);
    return placement;
}

TEST(each_node_gets_an_even_share_and_a_new_one_takes_only_its_own)
{
    enum { WORLDS = 9000, NODES = 9 };
    int kept[NODES + 1] = {0}, led[NODES + 1] = {0};
    for (int world = 0; world < WORLDS; world++) {
        char name[16];
        snprintf(name, sizeof name, "w%d", world);
        int keepers = 0, gained = 0, lost = 0;
        for (int node = 1; node <= NODES; node++) {
            Placement before = placed(NODES, node, 3, name),
                      after = placed(NODES + 1, node, 3, name);
            keepers += before.keeps;
            kept[node] += before.keeps;
            led[node] += before.rank == 0;
            gained += after.keeps && !before.keeps;
            lost += before.keeps && !after.keeps;
        }
        if (keepers != 3 || gained || lost != placed(NODES + 1, NODES + 1, 3, name).keeps)
            ck_abort_msg("%s has %d keepers, gains %d and loses %d", name, keepers, gained, lost);
    }
    /* Within five standard deviations of 3,000 and 1,000. */
    for (int node = 1; node <= NODES; node++) {
        ck_assert_int_lt(abs(kept[node] - 3000), 225);
        ck_assert_int_lt(abs(led[node] - 1000), 150);
    }
}

TEST(a_restarted_node_counts_once_a_released_one_not_at_all_and_the_most_copies_win)
{
    ClusterMemberList nodes = {0};
    const ClusterMember all[] = {{"a", 1, 1}, {"b", 1, 1}, {"c", 2, 2}, {"d", 3, 0}};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        vec_push(&nodes, all[i]);
    Placement placement = placement_among(nodes, &all[2], "inn");
    ck_assert(placement.keeps);
    ck_assert_int_eq(placement.rank, placement_score(1, "inn") > placement_score(2, "inn"));
    ClusterMemberList keepers = keepers_among(nodes, "inn");
    ck_assert_uint_eq(keepers.count, 3);
    vec_free(&keepers);
    vec_free(&nodes);
}

enum { WORLDS = 8 };

/* A node counts a copy only after it has logged it. */
static bool is_placed(Rig *rig, int nodes)
{
    for (int n = 0; n < nodes; n++) {
        int share = 0;
        for (int i = 0; i < WORLDS; i++) {
            bool keeps = place_of(n, nodes, text_of("w%d", i)) < 2;
            if (has_copy(n, text_of("w%d", i)) != keeps)
                return false;
            share += keeps;
        }
        if (metric(rig->nodes[n], "kith_worlds") != share)
            return false;
    }
    return true;
}

static int count_logged(const char *text)
{
    int count = 0;
    for (const char *log = read_file("server.err"); (log = strstr(log, text)); log++)
        count++;
    return count;
}

/* Half of the worlds run, and the rest fall asleep. */
static Rig *rig_with_worlds(int nodes)
{
    Rig *rig = rig_of(1, nodes, "--copies 2 --close-after 0.5");
    for (int i = 0; i < WORLDS; i++) {
        const char *world = text_of("w%d", i);
        insist(201, rig, rig->nodes[0], text_of("PUT /v1/worlds/%s", world), INN);
        note(rig, rig->nodes[0], world, 1);
        if (i % 2)
            insist(200, rig, rig->nodes[0], text_of("PUT /v1/worlds/%s/clock", world),
                   "{'speed': 1}");
    }
    for (int i = 0; i < WORLDS; i += 2)
        AWAIT(!has_stream(rig, text_of("w%d", i)));
    AWAIT(is_placed(rig, nodes));
    return rig;
}

static void assert_led_by_the_best_placed(Rig *rig, int nodes)
{
    for (int i = 1; i < WORLDS; i += 2)
        for (int n = 0; n < nodes; n++)
            if (place_of(n, nodes, text_of("w%d", i)) == 0)
                AWAIT(leads(rig, n, text_of("w%d", i)));
}

static int share_of(int n, int nodes)
{
    int share = 0;
    for (int i = 0; i < WORLDS; i++)
        share += place_of(n, nodes, text_of("w%d", i)) < 2;
    ck_assert_int_gt(share, 0);
    return share;
}

/* Node 3 has come or gone, which leaves so many. `copied` is the count from before that. */
static void assert_only_its_share_moves(Rig *rig, int nodes, int copied)
{
    AWAIT(is_placed(rig, nodes));
    assert_led_by_the_best_placed(rig, nodes);
    ck_assert_int_eq(count_logged("\"copied\"") - copied, share_of(3, 4));
    for (int i = 0; i < WORLDS; i++)
        ck_assert_int_eq(note(rig, rig->nodes[nodes - 1], text_of("w%d", i), 2), 2);
}

TEST(a_node_that_joins_takes_its_share_and_nothing_else_moves)
{
    Rig *rig = rig_with_worlds(3);
    int copied = count_logged("\"copied\"");
    node_start(rig, 3);
    assert_only_its_share_moves(rig, 4, copied);
}

TEST(the_share_of_a_node_that_is_killed_is_copied_again)
{
    Rig *rig = rig_with_worlds(4);
    int copied = count_logged("\"copied\"");
    server_kill(rig->nodes[3]);
    assert_only_its_share_moves(rig, 3, copied);
}

TEST(a_copy_stays_until_its_successor_has_the_world)
{
    Rig *rig = rig_asleep_on_node_1("--copies 1");
    /* A folder is in the way of the file that node 0 would fetch. */
    output_of("mkdir -p node0/inn.db-image");
    node_start(rig, 0);
    AWAIT(has_logged("is not served"));
    nap(1);
    ck_assert(has_copy(1, "inn") && !has_copy(0, "inn"));
    output_of("rmdir node0/inn.db-image");
    AWAIT(!has_copy(1, "inn"));
    ck_assert(has_copy(0, "inn") && !file_exists("node1/trash"));
    ck_assert_int_eq(note(rig, rig->nodes[1], "inn", 2), 2);
}

TEST(a_guest_serves_the_same_world_while_it_is_asked_for_and_then_lets_it_go)
{
    Rig *rig = rig_of(1, 3, "--copies 2 --close-after 0.5 --token-file token");
    Served *keeper = rig->nodes[0], *guest = rig->nodes[2];
    insist(201, rig, keeper, "PUT " WORLD, INN);
    insist(200, rig, keeper, "PUT " WORLD "/clock", "{'speed': 1}");
    note(rig, keeper, "inn", 1);
    json_t *viewer = insist(201, rig, keeper, "POST " WORLD "/tokens", "{'role': 'viewer'}");
    json_t *first = at(fresh(rig, keeper, "inn/events?after=0&limit=3"), "events");
    ck_assert(!has_copy(2, "inn"));

    const char *as_viewer = text_of("\nAuthorization: Bearer %s", text_at(viewer, "token"));
    const char *events = text_of("GET " WORLD "/events?after=0&limit=3%s", as_viewer);
    Client *stream = client_open(guest);
    client_send(stream, text_of("GET " WORLD "/events\nAccept: text/event-stream%s", as_viewer),
                NULL);
    ck_assert_int_eq(client_receive_head(stream).status, 200);
    nap(1.5);
    ck_assert(has_copy(2, "inn"));
    ck_assert(json_equal(at(expect(200, guest, events, NULL), "events"), first));
    ck_assert_int_eq(note(rig, guest, "inn", 7), 2);
    AWAIT(strstr(client_chunk(stream), "{\"n\":7}"));
    client_close(stream);
    AWAIT(!has_copy(2, "inn"));
    ck_assert(has_copy(0, "inn") && has_copy(1, "inn") && leads(rig, 0, "inn"));
}

TEST(a_stranger_cannot_make_a_node_fetch_or_open_a_world)
{
    Rig *rig = rig_of(1, 2, "--copies 1 --close-after 0 --token-file token");
    insist(201, rig, rig->nodes[0], "PUT " WORLD, INN);
    json_t *viewer = insist(201, rig, rig->nodes[0], "POST " WORLD "/tokens", "{'role': 'viewer'}");
    AWAIT(!has_stream(rig, "inn") && !open_worlds(rig, 0));
    char *forged = (char *)text_of("%s", text_at(viewer, "token"));
    char *id = strstr(forged, text_at(viewer, "id"));
    *id = *id == '0' ? '1' : '0';
    for (int n = 0; n < 2; n++)
        for (int state = 0; state < 2; state++)
            expect(
                401, rig->nodes[n],
                text_of("GET " WORLD "%s\nAuthorization: Bearer %s", state ? "/state" : "", forged),
                NULL);
    ck_assert(!has_logged("\"copied\"") && !file_exists("node0/inn.db-lock"));
    expect(200, rig->nodes[1],
           text_of("GET " WORLD "/state\nAuthorization: Bearer %s", text_at(viewer, "token")),
           NULL);
    ck_assert(has_logged("\"copied\""));
}

TEST(any_node_lists_every_world_in_pages_and_says_when_a_node_is_left_out)
{
    Rig *rig = rig_with_worlds(3);
    int copied = count_logged("\"copied\"");
    for (int n = 0; n < 3; n++) {
        const char *after = "";
        for (int i = 0; i < WORLDS; i++) {
            json_t *page = fetch(rig->nodes[n], "/v1/worlds?limit=3%s", after);
            ck_assert_str_eq(text_at(page, text_of("worlds/%d/name", i % 3)), text_of("w%d", i));
            assert_near(number_at(page, text_of("worlds/%d/inputs", i % 3)), 1);
            ck_assert(!at(page, "partial") && !at(page, "next") == (i >= 6));
            if (i % 3 == 2)
                after = text_of("&after=%s", text_at(page, "next"));
        }
    }
    ck_assert_int_eq(count_logged("\"copied\""), copied);
    server_kill(rig->nodes[2]);
    ck_assert_uint_eq(json_array_size(at(fetch(rig->nodes[0], "/v1/worlds"), "worlds")), WORLDS);
    finish(&rig->brokers[0], SIGKILL);
    ck_assert(json_is_true(at(fetch(rig->nodes[0], "/v1/worlds"), "partial")));
}

TEST(worlds_on_different_nodes_are_compared_forked_and_replaced_through_a_third)
{
    Rig *rig = rig_of(1, 3, "--copies 1 --close-after 0");
    Served *guest = rig->nodes[2];
    insist(201, rig, rig->nodes[0], "PUT " WORLD, INN);
    note(rig, rig->nodes[0], "inn", 1);
    insist(201, rig, guest, "POST " WORLD "/forks", "{'name': 'twin'}");
    AWAIT(!has_stream(rig, "inn") && !has_stream(rig, "twin") && !open_worlds(rig, 2));
    for (int n = 0; n < 3; n++)
        expect(200, rig->nodes[n], "GET " WORLD "/diff?with=twin", NULL);
    expect(409, guest, "PUT " WORLD, INN);
    const char *uid = text_at(expect(201, guest, "PUT " WORLD "?replace=true", "{}"), "uid");
    AWAIT(!has_copy(2, "inn"));
    ck_assert_str_eq(text_at(fresh(rig, rig->nodes[0], "inn"), "uid"), uid);
    ck_assert_int_eq(assert_one_world(rig, "inn"), 0);
}
