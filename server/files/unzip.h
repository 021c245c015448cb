/* Reads a world file or a saved game, which may be compressed with gzip, within the limits. */
#pragma once
#include "core/base/json.h"
#include <stdint.h>

enum { WORLD_FILE_LIMIT = 256 << 20 };
#define SAVED_GAME_LIMIT (INT64_C(64) << 30)
#define WORLD_FILE_TOO_LARGE "a world file, with what it includes, is at most 256 MiB"

typedef enum { UNZIP_OK, UNZIP_TOO_LARGE, UNZIP_DAMAGED, UNZIP_FAILED } UnzipResult;

typedef struct {
    /* Takes the next piece. False, with errno, if it cannot. */
    bool (*write)(void *context, const char *bytes, size_t size);
    /* Is asked once, when the text grows past the limit: whether it may go on, as a saved game. */
    bool (*may_grow)(void *context);
    void *context;
    size_t limit;
} UnzipSink;

/* Passes the rest of the file to the sink, and leaves it open. It stops after a NUL byte, which
 * parsing will refuse. On failure `*why` says what is wrong. */
UnzipResult unzip_file(int file, UnzipSink sink, const char **why);
bool is_gzip(JsonText bytes);
