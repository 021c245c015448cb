#include "server/cli/stored.h"
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

char *stored_path(const Arguments *arguments, const char *name)
{
    if (is_world_name(name))
        return store_path_in(option_text(arguments, "data"), name);
    complain_of_usage(arguments, "\"%s\" is not a world's name, which is 1 to %d of a-z 0-9 _ -",
                      name, WORLD_NAME_LIMIT);
    return NULL;
}

void complain_of_missing(const char *folder, const char *name)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    Nearest nearest = {.to = name};
    for (int i = 0; i < count; i++) {
        char *dot = strchr(entries[i]->d_name, '.');
        if (!dot || strcmp(dot, ".db") != 0)
            continue;
        *dot = '\0';
        nearest_offer(&nearest, entries[i]->d_name);
    }
    if (nearest.best)
        complain(STATUS_USAGE, "%s has no world \"%s\"; did you mean \"%s\"?", folder, name,
                 nearest.best);
    else
        complain(STATUS_USAGE, "%s has no world \"%s\"; --data names the folder", folder, name);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
}

Store *open_stored(const Arguments *arguments, const char *name)
{
    char *path = stored_path(arguments, name);
    if (!path)
        return NULL;
    Fault fault;
    Store *store = store_open(path, STORE_READER, &fault);
    if (!store && fault.kind == FAULT_MISSING)
        complain_of_missing(option_text(arguments, "data"), name);
    else if (!store)
        complain_of_fault(path, &fault);
    free(path);
    return store;
}
