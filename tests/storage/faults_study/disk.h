/* A SQLite VFS over the real one, which counts each write, sync and truncate, can fail any of them,
 * and knows what has been synced, and so what a power cut could leave. */
#pragma once
#include "core/base/luck.h"

typedef enum { OPERATION_WRITE, OPERATION_SYNC, OPERATION_TRUNCATE, OPERATION_KINDS } Operation;

typedef struct {
    int fail_at;  /* Which operation, from 1. */
    bool lasting; /* Those of its kind fail from then on, until disk_mend. */
    bool full;    /* A write fails as on a full disk, after half of it has gone through. */
    void (*before_each)(void);
} DiskPlan;

/* Becomes the default VFS, and forgets all files. */
void disk_begin(DiskPlan plan);
void disk_mend(void);
/* How many of this kind there have been since disk_begin, and how many of any kind have failed. */
int disk_count(Operation kind);
int disk_failures(void);

/* Writes `to` and its write-ahead log as a cut now could leave `from`: what was synced, and each
 * sector and truncation since with this chance. At 1, that is what a killed process leaves. */
void disk_copy_after_cut(const char *from, const char *to, double chance, Stream *luck);
