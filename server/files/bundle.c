#include "server/files/bundle.h"
#include <string.h>

const Bundled bundle[] = {
#include "server/bundle.inc"
    {0},
};

const Bundled *bundle_find(const char *path)
{
    for (const Bundled *file = bundle; file->path; file++)
        if (!strcmp(file->path, path))
            return file;
    return NULL;
}
