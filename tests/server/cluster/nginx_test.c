/* nginx, with nodes that are slow or missing. */
#include "tests/server/cluster/rig.h"
#include <arpa/inet.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

TEST(nginx_waits_for_a_view_that_takes_30_seconds)
{
    Rig *rig = rig_new(0);
    Served *node = serve("--speed 0 --listen 127.0.0.1:%d", rig->node_ports[0]);
    Served *front = front_start(rig);
    expect(201, node, "PUT /v1/worlds/inn", INN);
    freeze(node->pid);
    Client *client = client_open(front);
    client_send(client, "GET /v1/worlds/inn/people", NULL);
    bool answered_early = client_ready(client, 30);
    kill(node->pid, SIGCONT);
    ck_assert(!answered_early);
    ck_assert_int_eq(client_receive(client).status, 200);
    ck_assert(!strstr(read_file("nginx.log"), "timed out"));
}

/* Answers each DNS query with "no such name" until the file `known` exists. From then on it gives
 * two addresses, 127.0.0.1 and 127.0.0.2. */
static void serve_dns(int listener, const char *known)
{
    enum { FLAGS = 2, CODE = 3, ANSWER_COUNT = 7, NO_SUCH_NAME = 3 };
    unsigned char record[] = {0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 1, 0, 4, 127, 0, 0, 0};
    for (;;) {
        unsigned char packet[512];
        struct sockaddr_in from;
        socklen_t from_size = sizeof from;
        ssize_t size = recvfrom(listener, packet, 256, 0, (struct sockaddr *)&from, &from_size);
        if (size < 0)
            _exit(1);
        bool exists = access(known, F_OK) == 0;
        packet[FLAGS] = 0x81;
        packet[CODE] = exists ? 0x80 : 0x80 | NO_SUCH_NAME;
        for (unsigned char host = 1; exists && host <= 2; host++) {
            record[sizeof record - 1] = packet[ANSWER_COUNT] = host;
            memcpy(packet + size, record, sizeof record);
            size += (ssize_t)sizeof record;
        }
        sendto(listener, packet, (size_t)size, 0, (struct sockaddr *)&from, from_size);
    }
}

/* It ends with the test. Gives its port. */
static int resolver_start(const char *known)
{
    struct sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    ck_assert_int_eq(bind(listener, (struct sockaddr *)&address, size), 0);
    ck_assert_int_eq(getsockname(listener, (struct sockaddr *)&address, &size), 0);
    if (fork() == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        serve_dns(listener, known);
    }
    close(listener);
    return ntohs(address.sin_port);
}

/* The name leads to node n, once the file "known" exists. */
static Served *front_by_name(Rig *rig, int n)
{
    return front_start_with(
        rig, "docker/cluster/nodes-by-name.conf",
        text_of("s/^resolver [0-9.]* /resolver 127.0.0.1:%d /; s/nodes:8080/nodes.localhost:%d/",
                resolver_start(scratch("known")), rig->node_ports[n]));
}

TEST(nginx_starts_before_the_nodes_have_a_name_and_passes_over_one_that_is_down)
{
    Rig *rig = rig_new(1);
    Served *front = front_by_name(rig, 0);
    expect(502, front, "GET /v1/worlds", NULL);
    broker_start(rig, 0);
    node_start(rig, 0);
    write_file("known", "yes");
    AWAIT(http(front, "GET /v1/worlds", NULL).status == 200);
    insist(201, rig, front, "PUT /v1/worlds/inn", INN);
    for (int number = 1; number <= 8; number++)
        ck_assert_int_eq(note(rig, front, "inn", number), number);
    expect(200, front, "GET /v1/worlds/inn/people", NULL);
}

TEST(nginx_takes_a_follower_from_a_node_that_it_found_by_name_to_the_keeper)
{
    Rig *rig = rig_with_nodes(1, "--copies 1");
    insist(201, rig, rig->nodes[0], "PUT /v1/worlds/inn", INN);
    write_file("known", "yes");
    Served *front = front_by_name(rig, 1);
    Client *poller = client_open(front);
    client_send(poller, "GET /v1/worlds/inn/events?wait=60", NULL);
    await_metric(rig->nodes[0], "kith_followers", 1);
    note(rig, front, "inn", 7);
    assert_contains(client_receive(poller).body, "{\"n\":7}");
    ck_assert(!has_copy(1, "inn"));
}
