/* What a store needs of the file system, beside what SQLite does. */
#pragma once
#include "storage/base/fault.h"

/* The caller frees these. */
char *path_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *path_folder(const char *path);
/* Resolves links, so that every name for a file leads to one lock. Its folder must exist. */
char *path_absolute(const char *path);

/* With its parents. */
bool make_folder(const char *folder, Fault *fault);
/* Makes a file's content, and its entry in its folder, durable. */
bool sync_file(const char *path, Fault *fault);

/* Durably. Closing a file drops this process's SQLite locks on it, so `from` must not be open. */
bool file_copy(const char *from, const char *to, Fault *fault);

/* Which file a path leads to, and its version. All zeros if there is none. */
typedef struct {
    uint64_t device, inode;
    int64_t size, modified;
} FileId;

FileId file_id(const char *path);
/* Whether they are one file, whatever its version. */
bool same_file_id(FileId a, FileId b);

/* A database is an SQLite file and its companions, such as "<path>-wal". */

FileId companion_id(const char *path, const char *suffix);
bool move_companions(const char *from, const char *to, Fault *fault);
bool database_is_writable(const char *path, Fault *fault);
/* Replaces the database at `to`, if there is one. */
bool database_move(const char *from, const char *to, Fault *fault);
void database_remove(const char *path);

/* Each lock is a descriptor, or -1 on failure. It ends with the process at the latest. */

/* Locks the file "<path>-lock", which every release of kith respects. */
int lock_take(const char *path, Fault *fault);
void lock_release(const char *path, int lock);
/* Locks the path's name within its folder, so there is no lock file that could be removed. It also
 * works in a read-only folder. Close the descriptor to release it. */
int name_lock_take(const char *path, Fault *fault);
