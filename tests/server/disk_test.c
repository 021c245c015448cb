/* A disk that is full, broken or stuck, for as long as a file of that name exists. */
#include "tests/server/fixtures.h"
#include <errno.h>
#include <sqlite3.h>
#include <sys/resource.h>
#include <unistd.h>

#define QUEUED "kith_world_queued_requests{world=\"w\"}"
#define REMOVE_BO "POST " W "/inputs/remove", "{'id': 'bo'}"

static ssize_t fickle_write(int file, const void *bytes, size_t size, off_t offset)
{
    while (access("stuck", F_OK) == 0)
        usleep(1000);
    int error = access("full", F_OK) == 0 ? ENOSPC : access("broken", F_OK) == 0 ? EIO : 0;
    if (!error)
        return pwrite(file, bytes, size, offset);
    errno = error;
    return -1;
}

static void use_fickle_disk(void)
{
    sqlite3_vfs *vfs = sqlite3_vfs_find(NULL);
    vfs->xSetSystemCall(vfs, "pwrite", (sqlite3_syscall_ptr)fickle_write);
    vfs->xSetSystemCall(vfs, "pwrite64", (sqlite3_syscall_ptr)fickle_write);
}

static Served *serve_on_fickle_disk(void)
{
    write_inn();
    return serve_after(use_fickle_disk, PAUSED_W);
}

static void spoil(const char *how)
{
    write_file(how, "%s", "");
}

static void mend(const char *how)
{
    ck_assert_int_eq(unlink(scratch(how)), 0);
}

TEST(nothing_is_shown_before_it_is_on_disk_nor_ever_if_the_commit_fails)
{
    Served *server = serve_on_fickle_disk();
    json_t *summary = fetch(server, W);
    Response sheet = http(server, "GET " W "/people/bo", NULL);
    Client *follower = client_open(server), *writer = client_open(server),
           *reader = client_open(server), *saver = client_open(server);
    client_send(follower, "GET " W "/events?wait=60&type=gone", NULL);
    spoil("stuck");
    client_send(writer, REMOVE_BO);
    await_metric(server, QUEUED, 1);
    client_send(reader, "GET " W "/people", NULL);
    client_send(saver, "GET " W "/state", NULL);
    await_metric(server, QUEUED, 3);
    ck_assert(!client_ready(writer, 0.1) && !client_ready(reader, 0) && !client_ready(saver, 0) &&
              !client_ready(follower, 0));
    ck_assert(json_equal(fetch(server, W), summary));
    ck_assert(json_equal(fetch(server, W "/people/bo"), sheet.json));
    ck_assert_int_eq(json_array_size(at(fetch(server, W "/events?after=0&type=gone"), "events")),
                     0);

    spoil("full");
    mend("stuck");
    Response refused = client_receive(writer);
    ck_assert_int_eq(refused.status, 507);
    ck_assert_ptr_nonnull(header_of(&refused, "Retry-After"));
    ck_assert_int_eq(json_array_size(at(client_receive(reader).json, "people")), 2);
    assert_near(number_at(client_receive(saver).json, "inputs"), 0);
    ck_assert(json_is_true(at(fetch(server, W), "failing")));
    expect(507, server, REMOVE_BO);
    expect(507, server, "PUT /v1/worlds/new", "{}");
    ck_assert(!client_ready(follower, 0));

    mend("full");
    AWAIT(http(server, "POST " W "/inputs/remove", "{'id': 'ann'}").status != 507);
    assert_json(at(client_receive(follower).json, "events/0/who"), "['ann']");
    assert_near(number_at(fetch(server, W), "inputs"), 1);
    ck_assert_ptr_null(at(fetch(server, W), "failing"));
    output_of("kith export w | kith replay -");
}
END_TEST

TEST(a_running_clock_waits_out_a_broken_disk)
{
    Served *server = serve_on_fickle_disk();
    expect(200, server, "PUT " W "/clock", "{'speed': 600}");
    spoil("broken");
    await_metric(server, "kith_world_failing{world=\"w\"}", 1);
    double stopped = number_at(fetch(server, W "/people"), "t");
    expect(503, server, REMOVE_BO);
    assert_near(number_at(fetch(server, W "/looks/hash"), "t"), stopped);
    mend("broken");
    await_metric(server, "kith_world_failing{world=\"w\"}", 0);
    ck_assert_double_gt(number_at(fetch(server, W), "t"), stopped);
}
END_TEST

TEST(a_full_queue_refuses_at_once_and_then_drains_in_few_commits)
{
    enum { QUEUE = 4096 };
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    Served *server = serve_on_fickle_disk();
    spoil("stuck");
    static Client *writers[QUEUE];
    for (int i = 0; i < QUEUE; i++)
        client_send(writers[i] = client_open(server), "POST " W "/inputs/give", eggs(1));
    await_metric(server, QUEUED, QUEUE);
    Response refused = http(server, "POST " W "/inputs/give", eggs(1));
    ck_assert_int_eq(refused.status, 429);
    ck_assert_ptr_nonnull(header_of(&refused, "Retry-After"));
    mend("stuck");
    for (int i = 0; i < QUEUE; i++)
        ck_assert_int_eq(client_receive(writers[i]).status, 200);
    assert_near(eggs_held(server), QUEUE);
    ck_assert_double_le(metric(server, "kith_world_commit_seconds_count{world=\"w\"}"), 10);
}
END_TEST

/* A sanitizer holds on to what is freed, so under one this is the server's own count. */
static double bytes_in_use(const Served *server)
{
#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__
    return metric(server, "kith_held_bytes");
#else
    return 1024 * strtod(output_of("awk '/^VmRSS/ {print $2}' /proc/%d/status", server->pid), NULL);
#endif
}

TEST(an_overloaded_world_refuses_at_once_in_bounded_memory_and_recovers)
{
    enum { SIZE = 512 << 10, ROOM = (8 << 20) / SIZE, EXCESS = 64, WAVES = 2 };
    Served *server = serve_on_fickle_disk();
    expect(201, server, "PUT /v1/worlds/other", "{}");
    const char *body = text_of("%-*s", SIZE, eggs(1));
    for (int wave = 1; wave <= WAVES; wave++) {
        spoil("stuck");
        Client *waiting[ROOM];
        for (int i = 0; i < ROOM; i++)
            client_send(waiting[i] = client_open(server), "POST " W "/inputs/give", body);
        await_metric(server, QUEUED, ROOM);
        double full = bytes_in_use(server);
        /* The disk is still stuck, so these answers waited for nothing. */
        for (int i = 0; i < EXCESS; i++) {
            Client *client = client_open(server);
            client_send(client, "POST " W "/inputs/give", body);
            Response refused = client_receive(client);
            ck_assert_int_eq(refused.status, 429);
            ck_assert_ptr_nonnull(header_of(&refused, "Retry-After"));
        }
        ck_assert_double_lt(bytes_in_use(server) - full, EXCESS * SIZE / 4.0);
        expect(422, server, "POST /v1/worlds/other/inputs/give", eggs(1));
        mend("stuck");
        for (int i = 0; i < ROOM; i++)
            ck_assert_int_eq(client_receive(waiting[i]).status, 200);
        expect(200, server, "POST " W "/inputs/give", eggs(1));
        assert_near(eggs_held(server), wave * (ROOM + 1));
        ck_assert_double_lt(metric(server, "kith_held_bytes"), SIZE);
    }
}
END_TEST
