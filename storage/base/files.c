#include "storage/base/files.h"
#include "core/base/memory.h"
#include "core/base/symbol.h"
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

/* A killed server's forked child can hold its lock for a moment longer. */
enum { LOCK_TRIES = 25, LOCK_PAUSE_MICROSECONDS = 10000 };

static const char *const companions[] = {"-wal", "-shm", "-journal", "-ack"};

char *path_format(const char *format, ...)
{
    char *path;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&path, format, arguments) < 0)
        abort();
    va_end(arguments);
    return path;
}

char *path_folder(const char *path)
{
    char *copy = mem_text(path);
    char *folder = mem_text(dirname(copy));
    free(copy);
    return folder;
}

char *path_absolute(const char *path)
{
    char *absolute = realpath(path, NULL);
    if (absolute)
        return absolute;
    char *folder = path_folder(path), *real_folder = realpath(folder, NULL);
    const char *slash = strrchr(path, '/');
    absolute = path_format("%s/%s", real_folder ? real_folder : folder, slash ? slash + 1 : path);
    free(folder);
    free(real_folder);
    return absolute;
}

static bool sync_one(const char *path, Fault *fault)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool synced = (file >= 0 && fsync(file) == 0) || fault_from_errno(fault, "sync it");
    if (file >= 0)
        close(file);
    return synced;
}

static bool sync_entry(const char *path, Fault *fault)
{
    char *folder = path_folder(path);
    bool synced = sync_one(folder, fault);
    free(folder);
    return synced;
}

bool sync_file(const char *path, Fault *fault)
{
    return sync_one(path, fault) && sync_entry(path, fault);
}

bool make_folder(const char *folder, Fault *fault)
{
    if (access(folder, F_OK) == 0)
        return true;
    char *parent = path_folder(folder);
    bool ready = !strcmp(parent, folder) || make_folder(parent, fault);
    free(parent);
    if (ready && mkdir(folder, 0777) < 0 && errno != EEXIST)
        return fault_from_errno(fault, "make its folder");
    return ready && sync_entry(folder, fault);
}

static void remove_companions(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(companions); i++) {
        char *companion = path_format("%s%s", path, companions[i]);
        unlink(companion);
        free(companion);
    }
}

bool file_copy(const char *from, const char *to, Fault *fault)
{
    int source = open(from, O_RDONLY | O_CLOEXEC);
    int copy = source < 0 ? -1 : open(to, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    ssize_t sent = copy < 0 ? -1 : 1;
    while (sent > 0)
        sent = sendfile(copy, source, NULL, 1 << 30);
    bool copied = sent == 0 || fault_from_errno(fault, "copy it");
    if (source >= 0)
        close(source);
    if (copy >= 0)
        close(copy);
    return copied && sync_file(to, fault);
}

FileId file_id(const char *path)
{
    struct stat status;
    if (stat(path, &status) < 0)
        return (FileId){0};
    return (FileId){status.st_dev, status.st_ino, status.st_size,
                    status.st_mtim.tv_sec * INT64_C(1000000000) + status.st_mtim.tv_nsec};
}

bool same_file_id(FileId a, FileId b)
{
    return a.device == b.device && a.inode == b.inode;
}

FileId companion_id(const char *path, const char *suffix)
{
    char companion[PATH_MAX];
    snprintf(companion, sizeof companion, "%s%s", path, suffix);
    return file_id(companion);
}

bool database_is_writable(const char *path, Fault *fault)
{
    bool writable =
        faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0 || fault_from_errno(fault, "write it");
    for (size_t i = 0; writable && i < COUNT_OF(companions); i++) {
        char *companion = path_format("%s%s", path, companions[i]);
        char *doing = path_format("write its %s file", companions[i]);
        writable = faccessat(AT_FDCWD, companion, W_OK, AT_EACCESS) == 0 || errno == ENOENT ||
                   fault_from_errno(fault, doing);
        free(companion);
        free(doing);
    }
    return writable;
}

void database_remove(const char *path)
{
    unlink(path);
    remove_companions(path);
}

bool move_companions(const char *from, const char *to, Fault *fault)
{
    bool moved = true;
    for (size_t i = 0; i < COUNT_OF(companions); i++) {
        char *old = path_format("%s%s", from, companions[i]);
        char *new = path_format("%s%s", to, companions[i]);
        if (rename(old, new) < 0 && errno != ENOENT)
            moved = fault_from_errno(fault, "move the files beside it");
        free(old);
        free(new);
    }
    return moved && sync_entry(to, fault) && sync_entry(from, fault);
}

bool database_move(const char *from, const char *to, Fault *fault)
{
    remove_companions(to);
    return (rename(from, to) == 0 || fault_from_errno(fault, "move it")) &&
           move_companions(from, to, fault);
}

static char *lock_path(const char *path)
{
    char *absolute = path_absolute(path), *lock = path_format("%s-lock", absolute);
    free(absolute);
    return lock;
}

/* An owner removes the lock file as it leaves, so check that the name still leads to our file. */
static bool try_lock(int lock, const char *name)
{
    struct stat held, named;
    return flock(lock, LOCK_EX | LOCK_NB) == 0 && fstat(lock, &held) == 0 &&
           stat(name, &named) == 0 && held.st_ino == named.st_ino;
}

/* The lock is a file of its own because closing any descriptor of the database would drop the
 * locks that SQLite holds on it in this process. */
int lock_take(const char *path, Fault *fault)
{
    char *name = lock_path(path);
    int lock = -1;
    for (int tries = 1;; tries++) {
        lock = open(name, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (lock < 0) {
            fault_from_errno(fault, "lock it");
            break;
        }
        if (try_lock(lock, name))
            break;
        close(lock);
        lock = -1;
        if (tries == LOCK_TRIES) {
            fault_set(fault, FAULT_OWNED, "it is in use by another kith");
            break;
        }
        usleep(LOCK_PAUSE_MICROSECONDS);
    }
    free(name);
    return lock;
}

void lock_release(const char *path, int lock)
{
    char *name = lock_path(path);
    if (try_lock(lock, name))
        unlink(name);
    free(name);
    close(lock);
}

/* A folder cannot be opened for writing, so it takes only shared locks. We take one on the byte
 * that the name hashes to, and then look for anybody else's. */
static bool try_name_lock(int folder, const char *name)
{
    off_t byte = (off_t)(text_hash(name, strlen(name)) >> (66 - 8 * sizeof byte));
    struct flock ours = {.l_type = F_RDLCK, .l_start = byte, .l_len = 1};
    struct flock others = {.l_type = F_WRLCK, .l_start = byte, .l_len = 1};
    if (fcntl(folder, F_OFD_SETLK, &ours) == 0 && fcntl(folder, F_OFD_GETLK, &others) == 0 &&
        others.l_type == F_UNLCK)
        return true;
    ours.l_type = F_UNLCK;
    fcntl(folder, F_OFD_SETLK, &ours);
    return false;
}

int name_lock_take(const char *path, Fault *fault)
{
    char *absolute = path_absolute(path), *folder = path_folder(absolute);
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0)
        fault_from_errno(fault, "open its folder");
    for (int tries = 1; lock >= 0 && !try_name_lock(lock, strrchr(absolute, '/')); tries++) {
        if (tries < LOCK_TRIES) {
            usleep(LOCK_PAUSE_MICROSECONDS);
            continue;
        }
        fault_set(fault, FAULT_OWNED, "it is in use by another kith");
        close(lock);
        lock = -1;
    }
    free(absolute);
    free(folder);
    return lock;
}
