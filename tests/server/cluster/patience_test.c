/* A request that the cluster cannot serve is refused, and does not wait for ever. */
#include "tests/server/cluster/rig.h"
#include <arpa/inet.h>
#include <unistd.h>

#define WORLD "/v1/worlds/inn"

/* Connections to the port are made, and never answered. */
static int listen_in_silence(int port)
{
    struct sockaddr_in address = {AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}};
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert_int_eq(bind(listener, (struct sockaddr *)&address, sizeof address), 0);
    ck_assert_int_eq(listen(listener, 16), 0);
    return listener;
}

static Client *send_note(const Served *node)
{
    Client *client = client_open(node);
    client_send(client, "POST " WORLD "/inputs/log", "{'kind': 'note'}");
    return client;
}

static void assert_refused(Client *client, const char *why)
{
    ck_assert(client_ready(client, 90));
    Response response = client_receive(client);
    ck_assert_int_eq(response.status, 503);
    assert_contains(response.body, why);
}

TEST(a_change_is_refused_if_a_leader_that_keeps_its_lease_never_answers)
{
    Rig *rig = rig_with_unreachable_keeper(2, 3);
    int listener = listen_in_silence(rig->node_ports[4]);
    AWAIT(at(fresh(rig, rig->nodes[1], "inn"), "leader"));
    Client *relayed = send_note(rig->nodes[1]), *passed = send_note(rig->nodes[2]);
    assert_refused(relayed, "leader did not answer");
    assert_refused(passed, "keeper did not answer");
    close(listener);
}

/* A fetch of its own could take 23 seconds more, and 13 + 23 is over the limit of 35. */
TEST(a_node_does_not_begin_to_fetch_a_world_that_its_keeper_took_long_to_decline)
{
    Rig *rig = rig_with_unreachable_keeper(1, 2);
    int listener = listen_in_silence(rig->node_ports[4]);
    Client *passed = send_note(rig->nodes[1]);
    int keeper = accept(listener, NULL, NULL);
    sleep(13);
    ck_assert_int_gt(dprintf(keeper, "HTTP/1.1 421 Misdirected\r\nContent-Length: 0\r\n\r\n"), 0);
    assert_refused(passed, "no keeper of the world has answered in time");
    ck_assert(!has_copy(1, "inn"));
    close(keeper);
    close(listener);
}
