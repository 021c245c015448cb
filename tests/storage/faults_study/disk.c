#include "tests/storage/faults_study/disk.h"
#include "core/base/memory.h"
#include "tests/support/test.h"
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { SECTOR = 512 };

/* A write within one sector or, with no bytes, a truncation to `offset`. */
typedef struct {
    int64_t offset;
    size_t size;
    char bytes[SECTOR];
} Change;

/* By inode, since files are renamed behind SQLite's back. */
typedef struct {
    ino_t inode;
    Writer synced;
    VEC(Change) unsynced;
} Shadow;

static struct {
    DiskPlan plan;
    int counts[OPERATION_KINDS], total, failures;
    bool failing[OPERATION_KINDS];
    VEC(Shadow *) shadows;
    sqlite3_vfs *real, vfs;
} disk;

/* Lies after the real VFS's file, whose methods it replaces with a changed copy. */
typedef struct {
    sqlite3_io_methods methods;
    const sqlite3_io_methods *real;
    Shadow *shadow;
} Watched;

static Watched *watched(sqlite3_file *file)
{
    return (Watched *)((char *)file + disk.real->szOsFile);
}

static void apply(const Change *change, Writer *content)
{
    size_t end = (size_t)change->offset + change->size;
    while (content->size < end)
        put_bytes(content, (char[SECTOR]){0},
                  (size_t)lesser(SECTOR, (double)(end - content->size)));
    if (change->size)
        memcpy(content->at + change->offset, change->bytes, change->size);
    else
        content->size = end;
}

static bool fails(Operation kind)
{
    if (disk.plan.before_each)
        disk.plan.before_each();
    disk.counts[kind]++;
    bool failed = ++disk.total == disk.plan.fail_at || disk.failing[kind];
    disk.failing[kind] = failed && disk.plan.lasting;
    disk.failures += failed;
    return failed;
}

static int watched_write(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset)
{
    bool failed = fails(OPERATION_WRITE);
    if (failed && !disk.plan.full)
        return SQLITE_IOERR_WRITE;
    size = failed ? size / 2 : size;
    for (int done = 0; done < size;) {
        Change *change = vec_add(&watched(file)->shadow->unsynced);
        change->offset = offset + done;
        change->size = (size_t)lesser(size - done, (double)(SECTOR - change->offset % SECTOR));
        memcpy(change->bytes, (const char *)bytes + done, change->size);
        done += (int)change->size;
    }
    int code = watched(file)->real->xWrite(file, bytes, size, offset);
    return failed ? SQLITE_FULL : code;
}

static int watched_truncate(sqlite3_file *file, sqlite3_int64 size)
{
    if (fails(OPERATION_TRUNCATE))
        return SQLITE_IOERR_TRUNCATE;
    vec_push(&watched(file)->shadow->unsynced, (Change){size});
    return watched(file)->real->xTruncate(file, size);
}

/* The real disk need not be waited for. */
static int watched_sync(sqlite3_file *file, int flags)
{
    (void)flags;
    if (fails(OPERATION_SYNC))
        return SQLITE_IOERR_FSYNC;
    Shadow *shadow = watched(file)->shadow;
    EACH (const Change, change, shadow->unsynced)
        apply(change, &shadow->synced);
    shadow->unsynced.count = 0;
    return SQLITE_OK;
}

/* The newest, since a number may be used again. */
static Shadow *shadow_of(const struct stat *status)
{
    for (uint32_t i = disk.shadows.count; i-- > 0;)
        if (disk.shadows.at[i]->inode == status->st_ino)
            return disk.shadows.at[i];
    return NULL;
}

static int watched_open(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *out)
{
    (void)vfs;
    struct stat status;
    bool existed = name && stat(name, &status) == 0;
    int code = disk.real->xOpen(disk.real, name, file, flags, out);
    if (code != SQLITE_OK || !name || stat(name, &status) != 0 || (existed && !shadow_of(&status)))
        return code;
    if (!existed) {
        vec_push(&disk.shadows, mem_new(sizeof(Shadow)));
        disk.shadows.at[disk.shadows.count - 1]->inode = status.st_ino;
    }
    Watched *ours = watched(file);
    *ours = (Watched){*file->pMethods, file->pMethods, shadow_of(&status)};
    ours->methods.xWrite = watched_write;
    ours->methods.xTruncate = watched_truncate;
    ours->methods.xSync = watched_sync;
    file->pMethods = &ours->methods;
    return code;
}

void disk_begin(DiskPlan plan)
{
    EACH (Shadow *, shadow, disk.shadows) {
        writer_free(&(*shadow)->synced);
        vec_free(&(*shadow)->unsynced);
        free(*shadow);
    }
    disk.shadows.count = 0;
    disk.plan = plan;
    disk.total = disk.failures = 0;
    memset(disk.counts, 0, sizeof disk.counts);
    memset(disk.failing, 0, sizeof disk.failing);
    if (disk.real)
        return;
    disk.real = sqlite3_vfs_find(NULL);
    disk.vfs = *disk.real;
    disk.vfs.zName = "watched";
    disk.vfs.szOsFile += sizeof(Watched);
    disk.vfs.xOpen = watched_open;
    sqlite3_vfs_register(&disk.vfs, true);
}

void disk_mend(void)
{
    memset(disk.failing, 0, sizeof disk.failing);
}

int disk_count(Operation kind)
{
    return disk.counts[kind];
}

int disk_failures(void)
{
    return disk.failures;
}

static void copy_file(const char *from, const char *to, double chance, Stream *luck)
{
    struct stat status;
    if (stat(from, &status) != 0)
        return;
    Shadow *shadow = shadow_of(&status);
    Writer content = {0};
    put_bytes(&content, writer_text(&shadow->synced), shadow->synced.size);
    EACH (const Change, change, shadow->unsynced)
        if (draw_chance(luck, chance))
            apply(change, &content);
    FILE *file = fopen(to, "w");
    fwrite(writer_text(&content), 1, content.size, file);
    ck_assert_int_eq(fclose(file), 0);
    writer_free(&content);
}

void disk_copy_after_cut(const char *from, const char *to, double chance, Stream *luck)
{
    char from_log[512], to_log[512];
    snprintf(from_log, sizeof from_log, "%s-wal", from);
    snprintf(to_log, sizeof to_log, "%s-wal", to);
    copy_file(from, to, chance, luck);
    copy_file(from_log, to_log, chance, luck);
}
