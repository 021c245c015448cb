#include "core/base/path_match.h"
#include <string.h>

bool path_match(const char *pattern, const char *path, PathValues *values)
{
    values->count = 0;
    while (*pattern) {
        if (*pattern != '{') {
            if (*pattern++ != *path++)
                return false;
            continue;
        }
        size_t key_size = strcspn(pattern, "}") - 1, size = strcspn(path, "/");
        if (!size || values->count == PATH_VALUES_LIMIT)
            return false;
        values->keys[values->count] = (Piece){pattern + 1, key_size};
        values->texts[values->count++] = (Piece){path, size};
        pattern += key_size + 2;
        path += size;
    }
    return !*path;
}
