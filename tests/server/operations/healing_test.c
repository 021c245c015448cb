/* Full disks, read-only files and drafts that were left behind. */
#include "tests/server/operations/world_w.h"
#include <errno.h>
#include <linux/capability.h>
#include <sqlite3.h>
#include <sys/prctl.h>
#include <unistd.h>

static void store_two_inputs(void (*end)(Served *server))
{
    Served *server = serve_w();
    give_eggs(server, 2);
    end(server);
}

/* Has the programs that this test starts obey file modes, even if it runs as root. */
static void obey_file_modes(void)
{
    ck_assert(prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE) == 0 || geteuid() != 0);
}

static ssize_t write_unless_full(int file, const void *bytes, size_t size, off_t offset)
{
    if (access("full", F_OK) < 0)
        return pwrite(file, bytes, size, offset);
    errno = ENOSPC;
    return -1;
}

static void use_small_disk(void)
{
    sqlite3_vfs *vfs = sqlite3_vfs_find(NULL);
    vfs->xSetSystemCall(vfs, "pwrite", (sqlite3_syscall_ptr)write_unless_full);
    vfs->xSetSystemCall(vfs, "pwrite64", (sqlite3_syscall_ptr)write_unless_full);
}

TEST(a_world_opened_on_a_full_disk_says_so_and_comes_back)
{
    store_two_inputs(server_stop);
    for (int with_file = 0; with_file < 2; with_file++) {
        output_of("touch full");
        Served *server = serve_after(use_small_disk, "%s", with_file ? "w.json" : "--speed 0");
        assert_contains(text_at(expect(503, server, "GET " W, NULL), "detail"), "disk is full");
        output_of("rm full");
        await_metric(server, "kith_unreadable_worlds", 0);
        give_eggs(server, 1);
        assert_near(inputs_in(server), 3 + with_file);
        server_stop(server);
    }
}

TEST(a_log_is_exported_where_no_file_can_grow)
{
    store_two_inputs(server_kill);
    const char *log = output_of("kith export w");
    ck_assert_str_eq(output_of("(trap '' XFSZ; ulimit -f 0; kith export w) | cat"), log);
}

TEST(a_read_only_folder_is_verified_exported_and_backed_up)
{
    obey_file_modes();
    for (int crashed = 0; crashed < 2; crashed++) {
        store_two_inputs(crashed ? server_kill : server_stop);
        output_of("rm -f kith-data/w.db-shm; mv kith-data 'a?b%%'");
        for (int files_too = 0; files_too < 2; files_too++) {
            Outcome read = shell("export KITH_DATA='a?b%%'; chmod %s a-w a?b*; kith verify w &&"
                                 "kith export w | grep -c method && kith backup w safe/ &&"
                                 "kith verify w --data safe",
                                 files_too ? "-R" : "");
            output_of("chmod -R u+w a?b*; rm -rf safe");
            ck_assert_msg(read.status == 0, "%s", read.err);
            assert_contains(read.out, "It is sound.\n2\n");
        }
        output_of("rm -r a?b*");
    }
}

TEST(a_file_that_cannot_be_written_is_not_served_until_it_can)
{
    store_two_inputs(server_stop);
    obey_file_modes();
    output_of("chmod a-w kith-data/w.db; kith verify w");
    Served *server = serve("--speed 0");
    assert_contains(text_at(expect(503, server, "GET " W, NULL), "detail"), "cannot write it");
    assert_near(metric(server, "kith_unreadable_worlds"), 1);
    output_of("chmod u+w kith-data/w.db");
    await_metric(server, "kith_unreadable_worlds", 0);
    give_eggs(server, 1);
}

TEST(drafts_of_killed_processes_are_swept_away_and_one_in_use_is_not)
{
    store_two_inputs(server_stop);
    output_of("cd kith-data; touch {w,fork,upload.abcdef}.db-draft fork.db-{draft-wal,lock}");
    Served *server = serve_w();
    server_stop(server);
    ck_assert_str_eq(output_of("ls kith-data"), "w.db\n");
    serve_w();
    output_of("touch kith-data/w.db-draft");
    failure_of(2, "timeout 20 kith serve --listen 127.0.0.1:0");
    ck_assert(file_exists("kith-data/w.db-draft"));
}
