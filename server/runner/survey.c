/* After a start, finds out about each stored world while requests are served. One that the
 * manifest describes stays closed, unless it was running. Any other is opened once. */
#include "server/runner/host_internal.h"
#include "storage/base/clock.h"
#include <string.h>

/* The survey goes on to the next world if one takes longer than this to open. */
static const double PATIENCE_SECONDS = 0.25;

typedef char WorldName[WORLD_NAME_LIMIT + 1];

/* With the lock held. Moves `name` on to the next closed world of which nothing is known. Entries
 * come and go while the lock is released, so the survey keeps its place by name. */
static ManifestEntry *next_unknown(Host *host, WorldName name)
{
    const Manifest *manifest = &host->manifest;
    for (uint32_t i = manifest_position(manifest, name);
         i < manifest->entries.count && !host->halted; i++) {
        ManifestEntry *entry = manifest->entries.at[i];
        if (!entry->known && !entry->runner && strcmp(entry->stored.name, name) != 0) {
            memcpy(name, entry->stored.name, sizeof(WorldName));
            return entry;
        }
    }
    return NULL;
}

/* Worlds that were running, or open at a crash, are opened at once. */
static void check_files(Host *host)
{
    for (WorldName name = ""; next_unknown(host, name);) {
        pthread_mutex_unlock(&host->lock);
        FileId file = closed_file_id(host->folder, name);
        pthread_mutex_lock(&host->lock);
        ManifestEntry *entry = manifest_find(&host->manifest, name);
        if (!entry || entry->known)
            continue;
        if (!file.inode || entry->stored.speed > 0)
            host_begin_opening(host, entry);
        else
            entry->known = entry_describes(entry, file);
    }
}

static void open_the_rest(Host *host)
{
    WorldName name = "";
    for (ManifestEntry *entry; (entry = next_unknown(host, name));) {
        host_begin_opening(host, entry);
        double until = seconds_now() + PATIENCE_SECONDS;
        while ((entry = manifest_find(&host->manifest, name)) && entry->busy &&
               seconds_now() < until)
            cond_wait_until(&host->settled, &host->lock, until);
    }
}

void host_check_files(Host *host)
{
    pthread_mutex_lock(&host->lock);
    check_files(host);
    pthread_mutex_unlock(&host->lock);
}

void survey_worlds(void *context)
{
    Host *host = context;
    pthread_mutex_lock(&host->lock);
    check_files(host);
    open_the_rest(host);
    pthread_mutex_unlock(&host->lock);
}
