/* A node's options, its credentials, and worlds that move in and out. */
#include "tests/server/cluster/credentials.h"
#include "tests/server/cluster/rig.h"

#define WORLD "/v1/worlds/inn"

/* The complaint of a node that must not start. */
static const char *refusal_of(const char *options)
{
    return failure_of(2, "timeout 60 kith serve --listen 127.0.0.1:0 %s", options);
}

static void assert_joins(Rig *rig, const char *urls, const char *options)
{
    rig->urls = urls;
    rig->node_options = options;
    insist(201, rig, node_start(rig, 0), "PUT " WORLD, INN);
    ck_assert_int_eq(note(rig, node_start(rig, 1), "inn", 1), 1);
}

TEST(wrong_options_stop_a_node_from_starting)
{
    Rig *rig = rig_new(1);
    const char *nats = text_of("--nats %s", rig->urls);
    write_file("file", "no certificate");
    assert_contains(refusal_of("--advertise http://127.0.0.1:1"), "needs --nats");
    assert_contains(refusal_of("--nats-ca file"), "needs --nats");
    assert_contains(refusal_of("--copies 2"), "needs --nats");
    assert_contains(refusal_of(text_of("%s --copies 0", nats)), "--copies");
    assert_contains(refusal_of(text_of("%s --copies 1.5", nats)), "whole number");
    assert_contains(refusal_of("--nats ,"), "needs a URL");
    assert_contains(refusal_of(text_of("%s --advertise 127.0.0.1/kith", nats)), "no path");
    assert_contains(refusal_of(text_of("%s town --reset", nats)), "not for a cluster");
    assert_contains(refusal_of(text_of("%s --nats-cert file", nats)), "go together");
    assert_contains(refusal_of(text_of("%s --nats-creds absent", nats)), "absent: cannot read");
    assert_contains(refusal_of(text_of("%s --nats-ca file", nats)), "cannot connect to NATS");
    ck_assert(!strstr(refusal_of("--nats nats://ann:sesame@127.0.0.1:port"), "sesame"));
    node_start(rig, 0);
    assert_contains(refusal_of(text_of("%s --data node0", nats)), "in use by another kith");
}

TEST(a_broker_may_ask_for_a_password)
{
    Rig *rig = rig_new(1);
    rig->broker_options = "--user ann --pass sesame";
    broker_start(rig, 0);
    const char *place = rig->urls + strlen("nats://");
    assert_contains(refusal_of(text_of("--nats %s", rig->urls)), "Authorization");
    assert_contains(refusal_of(text_of("--nats nats://ann:barley@%s", place)), "Authorization");
    assert_joins(rig, text_of("nats://ann:sesame@%s", place), "");
    ck_assert(!strstr(read_file("server.err"), "sesame"));
}

TEST(a_password_in_a_url_is_percent_decoded_once)
{
    Rig *rig = rig_new(1);
    rig->broker_options = "--user ann --pass 'a,b@c:%41+d%'";
    broker_start(rig, 0);
    const char *place = rig->urls + strlen("nats://");
    assert_contains(refusal_of(text_of("--nats nats://ann:a@%s,nats://ann:b@%s", place, place)),
                    "the same login");
    assert_joins(rig, text_of("nats://%%61nn:a%%2Cb%%40c:%%2541+d%%25@%s", place), "");
}

TEST(a_token_in_a_url_is_percent_decoded_too)
{
    Rig *rig = rig_new(1);
    rig->broker_options = "--auth open:sesame";
    broker_start(rig, 0);
    assert_joins(rig, text_of("nats://open%%3Asesame@%s", rig->urls + strlen("nats://")), "");
}

TEST(a_broker_may_ask_for_a_credentials_file)
{
    Rig *rig = rig_new(1);
    write_credentials();
    rig->broker_options = "--config operator.conf";
    broker_start(rig, 0);
    assert_contains(refusal_of(text_of("--nats %s --nats-creds stranger.creds", rig->urls)),
                    "Authorization");
    assert_joins(rig, rig->urls, "--nats-creds user.creds");
}

static void make_certificate(const char *name, const char *options)
{
    output_of("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
              " -subj /CN=%s -keyout %s.key -out %s.pem %s",
              name, name, name, options);
}

TEST(a_broker_and_a_node_check_each_others_certificates)
{
    Rig *rig = rig_new(1);
    make_certificate("ca", "");
    make_certificate("other", "");
    make_certificate("nats", "-CA ca.pem -CAkey ca.key -addext subjectAltName=DNS:localhost");
    make_certificate("node", "-CA ca.pem -CAkey ca.key");
    rig->broker_options = "--tlsverify --tlscert nats.pem --tlskey nats.key --tlscacert ca.pem";
    broker_start(rig, 0);
    const char *url = text_of("tls://localhost:%d", rig->broker_ports[0]);
    const char *own = "--nats-cert node.pem --nats-key node.key";
    assert_contains(refusal_of(text_of("--nats %s %s", url, own)), "certificate");
    assert_contains(refusal_of(text_of("--nats %s --nats-ca other.pem %s", url, own)),
                    "certificate");
    assert_contains(refusal_of(text_of("--nats %s --nats-ca ca.pem %s", rig->urls, own)),
                    "mismatch");
    assert_contains(refusal_of(text_of("--nats %s --nats-ca ca.pem", url)), "cannot connect");
    assert_joins(rig, url, text_of("--nats-ca ca.pem %s", own));
}

TEST(a_node_that_wants_tls_does_not_settle_for_less)
{
    Rig *rig = rig_new(1);
    broker_start(rig, 0);
    assert_contains(refusal_of(text_of("--nats tls://127.0.0.1:%d", rig->broker_ports[0])),
                    "Secure");
}

static const char *body_of(Rig *rig, const Served *server, const char *path)
{
    Response response = http(server, text_of("GET " WORLD "%s%s", path, rig->headers), NULL);
    ck_assert_int_eq(response.status, 200);
    return response.body;
}

static const char *whole_of(Rig *rig, const Served *server)
{
    const char *uid = text_at(fresh(rig, server, "inn"), "uid");
    return text_of("%s%s%s%s%s", uid, body_of(rig, server, "/log"),
                   body_of(rig, server, "/events?after=0"), body_of(rig, server, "/censuses"),
                   body_of(rig, server, "/tokens"));
}

TEST(a_world_moves_into_a_cluster_and_out_again_whole)
{
    Rig *rig = rig_with_nodes(1, "--token-file token");
    write_file("inn.json", INN);
    Served *alone = serve("inn.json --data alone --speed 0 --token-file token");
    note(rig, alone, "inn", 1);
    insist(200, rig, alone, "POST " WORLD "/advance", "{'minutes': 3000}");
    insist(201, rig, alone, "POST " WORLD "/tokens", "{'role': 'viewer'}");
    const char *before = whole_of(rig, alone);
    server_stop(alone);

    server_stop(rig->nodes[0]);
    output_of("mv alone/inn.db node0/");
    fresh(rig, node_start(rig, 0), "inn");
    ck_assert(strcmp(whole_of(rig, rig->nodes[1]), before) == 0);
    ck_assert_int_eq(note(rig, rig->nodes[1], "inn", 1), 1);
    ck_assert_int_eq(note(rig, rig->nodes[1], "inn", 2), 2);
    before = whole_of(rig, rig->nodes[0]);

    insist(204, rig, rig->nodes[1], "DELETE " WORLD, NULL);
    output_of("mv node1/trash/inn.db alone/");
    alone = serve("--data alone --token-file token");
    ck_assert(strcmp(whole_of(rig, alone), before) == 0);
    ck_assert_int_eq(note(rig, alone, "inn", 2), 2);
    ck_assert_int_eq(note(rig, alone, "inn", 3), 3);
    output_of("kith verify inn --data alone");

    /* And in once more, though the cluster remembers having deleted it. */
    server_stop(alone);
    server_stop(rig->nodes[0]);
    output_of("mv alone/inn.db node0/");
    fresh(rig, node_start(rig, 0), "inn");
    ck_assert_int_eq(assert_one_world(rig, "inn"), 3);
}

TEST(a_world_that_moves_in_under_a_taken_name_waits_untouched)
{
    Rig *rig = rig_with_nodes(1, "");
    expect(201, rig->nodes[0], "PUT " WORLD, "{}");
    write_file("inn.json", INN);
    Served *alone = serve("inn.json --data node2 --speed 0");
    note(rig, alone, "inn", 1);
    server_stop(alone);
    Served *late = node_start(rig, 2);
    assert_contains(text_at(expect(503, late, "GET " WORLD, NULL), "detail"), "another world");
    expect(204, late, "DELETE " WORLD, NULL);
    fresh(rig, late, "inn");
    ck_assert_int_eq(assert_one_world(rig, "inn"), 1);
}

TEST(every_node_may_be_given_the_same_world_file)
{
    Rig *rig = rig_new(1);
    write_file("inn.json", INN);
    rig->node_options = "inn.json --speed 0";
    node_start(rig, 0);
    node_start(rig, 1);
    expect(503, rig->nodes[0], "GET " WORLD, NULL);
    broker_start(rig, 0);
    ck_assert_int_eq(note(rig, rig->nodes[1], "inn", 1), 1);
    server_stop(rig->nodes[0]);
    node_start(rig, 0);
    ck_assert_int_eq(assert_one_world(rig, "inn"), 1);
}

TEST(a_node_that_stopped_before_it_lost_the_race_for_a_name_gives_way_later)
{
    Rig *rig = rig_new(1);
    write_file("inn.json", INN);
    rig->node_options = "inn.json --speed 0";
    server_kill(node_start(rig, 0));
    broker_start(rig, 0);
    ck_assert_int_eq(note(rig, node_start(rig, 1), "inn", 1), 1);
    node_start(rig, 0);
    ck_assert_int_eq(assert_one_world(rig, "inn"), 1);
    ck_assert(file_exists("node0/trash/inn.db"));
}
