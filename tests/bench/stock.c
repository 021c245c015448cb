/* Usage: stock FOLDER NAME
 * Every world in the folder is a copy of NAME, which the manifest describes. This gives each that
 * description, as a server would after opening them all, which takes far longer. */
#include "server/runner/manifest.h"
#include <stdlib.h>

int main(int argc, char **argv)
{
    Manifest manifest = {.file = -1};
    if (argc != 3 || !manifest_load(&manifest, argv[1], NULL, NULL))
        return 2;
    const ManifestEntry *original = manifest_find(&manifest, argv[2]);
    if (!original || !original->slot)
        return 2;
    Summary summary = entry_summary(original);
    EACH (ManifestEntry *, entry, manifest.entries) {
        char *path = store_path_in(argv[1], (*entry)->stored.name);
        entry_set_summary(*entry, &summary);
        manifest_save(&manifest, argv[1], *entry, file_id(path));
        free(path);
    }
    manifest_free(&manifest);
    return 0;
}
