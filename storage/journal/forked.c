#include "storage/journal/forked.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static bool write_all(int descriptor, const char *bytes, size_t size)
{
    while (size > 0) {
        ssize_t written = write(descriptor, bytes, size);
        if (written < 0 && errno == EINTR)
            continue;
        if (written < 0)
            return false;
        bytes += written;
        size -= (size_t)written;
    }
    return true;
}

static void drain_to_pipe(void *context, const char *bytes, size_t size)
{
    (void)context;
    if (!write_all(STDOUT_FILENO, bytes, size))
        _exit(1);
}

void lower_priority(void)
{
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 10);
}

/* Other threads may have held any lock at the fork, malloc's included, so only system calls are
 * safe here. A descriptor left open would keep a client's socket, or a file's lock, alive. */
static _Noreturn void be_child(int pipe, KithPart part, Sim *world)
{
    if (dup2(pipe, STDOUT_FILENO) < 0)
        _exit(1);
    close(STDIN_FILENO);
    closefrom(STDERR_FILENO);
    lower_priority();
    sim_save(world, part, drain_to_pipe, NULL);
    _exit(0);
}

bool forked_start(ForkedSave *forked, KithPart part, Sim *world, Fault *fault)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return fault_from_errno(fault, "open a pipe");
    pid_t child = fork();
    if (child == 0)
        be_child(ends[1], part, world);
    if (child < 0) {
        fault_from_errno(fault, "fork");
        close(ends[0]);
    }
    close(ends[1]);
    *forked = (ForkedSave){.child = child, .pipe = ends[0]};
    return child > 0;
}

static void drain_to_memory(void *context, const char *bytes, size_t size)
{
    int *file = context;
    if (*file >= 0 && !write_all(*file, bytes, size)) {
        close(*file);
        *file = -1;
    }
}

bool forked_start_in_place(ForkedSave *forked, KithPart part, Sim *world, Fault *fault)
{
    *forked = (ForkedSave){.pipe = memfd_create("kith-save", MFD_CLOEXEC)};
    if (forked->pipe >= 0)
        sim_save(world, part, drain_to_memory, &forked->pipe);
    if (forked->pipe < 0)
        return fault_from_errno(fault, "hold a snapshot in memory");
    lseek(forked->pipe, 0, SEEK_SET);
    return true;
}

ssize_t forked_read(ForkedSave *forked, void *buffer, size_t size)
{
    ssize_t got;
    do
        got = read(forked->pipe, buffer, size);
    while (got < 0 && errno == EINTR);
    if (got == 0 && size > 0)
        forked->ended = true;
    return got;
}

bool forked_finish(ForkedSave *forked)
{
    if (forked->child && !forked->ended)
        kill(forked->child, SIGKILL);
    close(forked->pipe);
    if (!forked->child)
        return forked->ended;
    int status = -1;
    while (waitpid(forked->child, &status, 0) < 0 && errno == EINTR) {
    }
    return forked->ended && status == 0;
}
