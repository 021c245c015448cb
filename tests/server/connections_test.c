/* Many clients, bad clients, and stopping. */
#include "storage/database/store.h"
#include "tests/server/fixtures.h"
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define STREAM "\nAccept: text/event-stream"

TEST(a_multiple_of_128_ready_connections_does_not_stall_the_loop)
{
    Served *server = serve_inn();
    Client *clients[256];
    for (int i = 0; i < 256; i++) {
        client_send(clients[i] = client_open(server), "GET " W "/people", NULL);
        client_receive(clients[i]);
    }
    for (int count = 128; count <= 256; count += 128) {
        kill(server->pid, SIGSTOP);
        waitpid(server->pid, NULL, WUNTRACED);
        for (int i = 0; i < count; i++)
            client_send(clients[i], "GET " W "/people", NULL);
        kill(server->pid, SIGCONT);
        /* A stalled loop would sleep until its next timer, 10 seconds on. */
        ck_assert(client_ready(clients[0], 5));
        for (int i = 0; i < count; i++)
            ck_assert_int_eq(client_receive(clients[i]).status, 200);
    }
}
END_TEST

TEST(clients_that_never_read_or_vanish_do_not_hold_up_the_world)
{
    write_town(100);
    Served *server = serve(PAUSED_W " --event-memory 0.5");
    const char *requests[] = {"GET " W "/events?after=0" STREAM, "GET " W "/state", "GET " W "/log",
                              "GET " W "/people", "POST " W "/advance\nContent-Length: 20"};
    advance_by(server, 1440);
    for (int i = 0; i < 10; i++) {
        Client *client = client_open(server);
        client_send(client, requests[i / 2], NULL);
        if (i % 2)
            client_close(client);
    }
    double start = number_at(fetch(server, W), "t");
    assert_near(number_at(advance_by(server, 2 * 1440), "t"), start + 2 * 1440);
    expect(204, server, "DELETE " W, NULL);
}
END_TEST

TEST(idle_and_trickling_connections_are_closed_but_parked_ones_are_not)
{
    write_inn();
    Served *server = serve(PAUSED_W " --idle-timeout 1");
    Client *parked = client_open(server), *idle = client_open(server),
           *trickling = client_open(server);
    client_send(parked, "GET " W "/events?wait=60&type=gone", NULL);
    client_send(trickling, "POST " W "/inputs\nContent-Length: 100000", NULL);
    for (int sent = 0; !client_ready(trickling, 0.1); sent++) {
        ck_assert_int_lt(sent, 300);
        client_write(trickling, " ", 1);
    }
    ck_assert_int_eq(client_receive(trickling).status, 0);
    ck_assert_int_eq(client_receive(idle).status, 0);
    expect(200, server, "POST " W "/inputs/remove", "{'id': 'bo'}");
    ck_assert_str_eq(text_at(client_receive(parked).json, "events/0/type"), "gone");
}
END_TEST

static void allow_few_descriptors(void)
{
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){256, 256});
}

TEST(past_its_followers_the_server_says_503_and_recovers)
{
    /* Three quarters of the descriptors are for connections, and seven eighths of those may wait.
     */
    enum { MOST = 168 };
    write_inn();
    Served *server = serve_after(allow_few_descriptors, PAUSED_W);
    Client *last = NULL;
    for (int i = 0; i < MOST; i++)
        client_send(last = client_open(server), "GET " W "/events?wait=60", NULL);
    await_metric(server, "kith_followers", MOST);
    Response refused = http(server, "GET " W "/events?wait=60", NULL);
    ck_assert_int_eq(refused.status, 503);
    ck_assert_ptr_nonnull(header_of(&refused, "Retry-After"));
    fetch(server, W "/events?after=0");
    client_close(last);
    await_metric(server, "kith_followers", MOST - 1);
    fetch(server, W "/events?wait=0.01");
}
END_TEST

TEST(at_the_connection_limit_a_freed_slot_is_used_at_once)
{
    enum { MOST = 256 * 3 / 4, WAITING = 3 };
    write_inn();
    Served *server = serve_after(allow_few_descriptors, PAUSED_W);
    Client *clients[MOST + WAITING];
    for (int i = 0; i < MOST + WAITING; i++) {
        client_send(clients[i] = client_open(server), "GET /healthz", NULL);
        if (i < MOST)
            ck_assert_int_eq(client_receive(clients[i]).status, 200);
    }
    for (int i = 0; i < WAITING; i++) {
        ck_assert(!client_ready(clients[MOST + i], 0.05));
        client_close(clients[i]);
        /* A loop that slept would wake only for its timer, every 10 seconds. */
        ck_assert(client_ready(clients[MOST + i], 5));
    }
}
END_TEST

static void inherit_odd_signals(void)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    signal(SIGCHLD, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
}

TEST(signals_that_the_parent_ignored_or_blocked_do_no_harm)
{
    write_inn();
    Served *server = serve_after(inherit_odd_signals, PAUSED_W);
    advance_by(server, 1);
    expect(201, server, "POST " W "/snapshots", NULL);
    ck_assert_ptr_nonnull(at(fetch(server, W "/save"), "state"));
    server_stop(server);
}
END_TEST

TEST(sigterm_answers_those_who_wait_and_leaves_nothing_to_replay)
{
    enum { COUNT = 200 };
    /* Room for every event. If the advance outran them, so many would be refused a replay. */
    write_town(20);
    Served *server = serve(PAUSED_W " --event-memory 4096");
    Client *clients[COUNT], *runner = client_open(server);
    for (int i = 0; i < COUNT; i++)
        client_send(clients[i] = client_open(server),
                    i % 2 ? "GET " W "/events?type=gone" STREAM
                          : "GET " W "/events?type=gone&wait=60",
                    NULL);
    await_metric(server, "kith_followers", COUNT);
    client_send(runner, "POST " W "/advance", "{'minutes': 5270400}");
    AWAIT(metric(server, "kith_world_snapshot_seconds_count{world=\"w\"}") > 0);
    server_stop(server);
    for (int i = 0; i < COUNT; i++)
        ck_assert_int_eq(client_receive(clients[i]).status, 200);
    ck_assert_int_eq(client_receive(runner).status, 503);

    Fault fault;
    StoreInfo info;
    Snapshots snapshots = {0};
    Store *store = store_open(scratch("kith-data/w.db"), STORE_READER, &fault);
    ck_assert(store && store_info(store, &info, &fault) &&
              store_snapshots(store, &snapshots, &fault));
    ck_assert_int_eq(snapshots.at[snapshots.count - 1].at.t, info.mark.t);
    vec_free(&snapshots);
    store_close(store);
}
END_TEST
