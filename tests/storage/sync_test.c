/* These definitions take the place of the C library's, for SQLite too. */
#include "tests/storage/served.h"
#include <errno.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

static atomic_bool syncs_fail;

int fsync(int file)
{
    errno = EIO;
    return syncs_fail ? -1 : (int)syscall(SYS_fsync, file);
}

int fdatasync(int file)
{
    return fsync(file);
}

TEST(a_commit_whose_sync_failed_does_not_come_back_after_a_crash)
{
    StoredWorld served;
    serve_new(&served);
    live_days(&served, 1);
    syncs_fail = true;
    input(&served, "fact", "{'key': 'refused', 'value': true}");
    Fault fault = {0};
    Ticket ticket = journal_submit(served.journal, served.world, 2);
    ck_assert(!journal_wait(served.journal, ticket, &fault));
    ck_assert_int_eq(fault.kind, FAULT_IO);
    syncs_fail = false;

    output_of("cp world.db crashed.db; cp world.db-wal crashed.db-wal");
    ck_assert_int_eq(info_of("crashed.db").mark.inputs, 1);
    ck_assert(!journal_close(served.journal, &fault));
    store_close(served.store);
    sim_close(served.world);
    writer_free(&served.events);
}
