#include "server/runner/manifest.h"
#include "core/base/memory.h"
#include "core/base/symbol.h"
#include "server/process/complain.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MANIFEST_PATH "%s/.manifest"

uint32_t manifest_position(const Manifest *manifest, const char *name)
{
    uint32_t low = 0, high = manifest->entries.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (strcmp(manifest->entries.at[middle]->stored.name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

ManifestEntry *manifest_find(const Manifest *manifest, const char *name)
{
    uint32_t place = manifest_position(manifest, name);
    ManifestEntry *entry = place < manifest->entries.count ? manifest->entries.at[place] : NULL;
    return entry && strcmp(entry->stored.name, name) == 0 ? entry : NULL;
}

static ManifestEntry *entry_new(const char *name)
{
    ManifestEntry *entry = mem_new(sizeof *entry);
    memcpy(entry->stored.name, name, strnlen(name, WORLD_NAME_LIMIT));
    return entry;
}

ManifestEntry *manifest_add(Manifest *manifest, const char *name)
{
    ManifestEntry *entry = manifest_find(manifest, name);
    if (entry)
        return entry;
    uint32_t place = manifest_position(manifest, name);
    entry = entry_new(name);
    *(ManifestEntry **)vec_insert(&manifest->entries, place) = entry;
    return entry;
}

void manifest_remove(Manifest *manifest, ManifestEntry *entry)
{
    if (entry->slot)
        vec_push(&manifest->free_slots, entry->slot);
    vec_remove(&manifest->entries, manifest_position(manifest, entry->stored.name));
    free(entry);
}

void manifest_free(Manifest *manifest)
{
    EACH (ManifestEntry *, entry, manifest->entries)
        free(*entry);
    vec_free(&manifest->entries);
    vec_free(&manifest->free_slots);
    if (manifest->file >= 0)
        close(manifest->file);
}

/* Summaries */

void entry_set_summary(ManifestEntry *entry, const Summary *summary)
{
    StoredSummary *stored = &entry->stored;
    memcpy(stored->uid, summary->uid, sizeof stored->uid);
    memcpy(stored->parent.name, summary->parent.name, sizeof stored->parent.name);
    memcpy(stored->parent.uid, summary->parent.uid, sizeof stored->parent.uid);
    stored->parent.t = summary->parent.t;
    stored->t = summary->t;
    stored->earliest = summary->earliest;
    stored->speed = summary->speed;
    stored->inputs = summary->inputs;
    stored->cursor = summary->cursor;
    stored->people = summary->people;
    stored->rules = summary->rules;
    stored->position = summary->position;
}

Summary entry_summary(const ManifestEntry *entry)
{
    const StoredSummary *stored = &entry->stored;
    Summary summary = {.t = stored->t,
                       .earliest = stored->earliest,
                       .speed = stored->speed,
                       .inputs = stored->inputs,
                       .cursor = stored->cursor,
                       .people = (uint32_t)stored->people,
                       .rules = (int)stored->rules,
                       .position = stored->position,
                       .parent.t = stored->parent.t};
    memcpy(summary.name, stored->name, sizeof summary.name);
    memcpy(summary.uid, stored->uid, sizeof summary.uid);
    memcpy(summary.parent.name, stored->parent.name, sizeof summary.parent.name);
    memcpy(summary.parent.uid, stored->parent.uid, sizeof summary.parent.uid);
    return summary;
}

/* The file: a StoredSummary in each slot */

/* Newer rules or a newer format change a world as it opens, so they void every summary. */
static uint64_t checksum_of(const StoredSummary *stored)
{
    return text_hash(stored, offsetof(StoredSummary, checksum)) + ((uint64_t)KITH_RULES << 32) +
           STORE_FORMAT;
}

/* The device is left out, since its number may change when the machine restarts. */
bool entry_describes(const ManifestEntry *entry, FileId file)
{
    const FileId *written = &entry->stored.file;
    return file.inode && written->inode == file.inode && written->size == file.size &&
           written->modified == file.modified;
}

void manifest_save(Manifest *manifest, const char *folder, ManifestEntry *entry, FileId file)
{
    StoredSummary *stored = &entry->stored;
    stored->file = file;
    uint64_t checksum = checksum_of(stored);
    if (checksum == stored->checksum)
        return;
    stored->checksum = checksum;
    if (manifest->file < 0) {
        char *path = path_format(MANIFEST_PATH, folder);
        manifest->file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
        free(path);
    }
    if (!entry->slot)
        entry->slot = manifest->free_slots.count
                          ? manifest->free_slots.at[--manifest->free_slots.count]
                          : ++manifest->slots;
    (void)!pwrite(manifest->file, stored, sizeof *stored,
                  (off_t)((entry->slot - 1) * sizeof *stored));
}

static void read_summaries(Manifest *manifest, const char *folder)
{
    char *path = path_format(MANIFEST_PATH, folder);
    FILE *file = fopen(path, "re");
    free(path);
    if (!file)
        return;
    for (StoredSummary stored; fread(&stored, sizeof stored, 1, file) == 1;) {
        bool whole = stored.checksum == checksum_of(&stored) && !stored.name[WORLD_NAME_LIMIT];
        ManifestEntry *entry = whole ? manifest_find(manifest, stored.name) : NULL;
        manifest->slots++;
        if (entry && !entry->slot) {
            memcpy(&entry->stored, &stored, sizeof stored);
            entry->slot = manifest->slots;
        } else {
            vec_push(&manifest->free_slots, manifest->slots);
        }
    }
    fclose(file);
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(ManifestEntry *const *)a)->stored.name,
                  (*(ManifestEntry *const *)b)->stored.name);
}

bool manifest_load(Manifest *manifest, const char *folder, FileVisitor *other, void *context)
{
    DIR *files = opendir(folder);
    if (!files)
        return errno == ENOENT ||
               !complain(STATUS_USAGE, "%s: cannot read the folder: %s", folder, strerror(errno));
    bool loaded = true;
    for (struct dirent *file; loaded && (file = readdir(files));) {
        const char *ending = strchrnul(file->d_name, '.');
        char *name = strndup(file->d_name, (size_t)(ending - file->d_name));
        if (is_world_name(name) && strcmp(ending, ".db") == 0)
            vec_push(&manifest->entries, entry_new(name));
        else if (is_world_name(name) && other)
            loaded = other(context, name, ending);
        free(name);
    }
    closedir(files);
    if (manifest->entries.count)
        qsort(manifest->entries.at, manifest->entries.count, sizeof(ManifestEntry *), by_name);
    read_summaries(manifest, folder);
    return loaded;
}
