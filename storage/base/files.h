/* What a store needs of the file system, beside what SQLite does. */
#pragma once
#include "storage/base/fault.h"

/* The caller frees these. */
char *path_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *path_folder(const char *path);
/* Without links, so that every name for a file leads to one lock. Its folder must exist. */
char *path_absolute(const char *path);

/* With its parents. */
bool make_folder(const char *folder, Fault *fault);
/* Makes a file's content, and its entry in its folder, durable. */
bool sync_file(const char *path, Fault *fault);

/* An SQLite file together with its write-ahead log. Moving replaces any log that is at `to`. */
bool database_move(const char *from, const char *to, Fault *fault);
void database_remove(const char *path);

/* Locks "<path>-lock", and gives its descriptor or -1. The lock ends with the process. */
int lock_take(const char *path, Fault *fault);
void lock_release(const char *path, int lock);
