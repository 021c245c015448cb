#include "server/files/unzip.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <zlib.h>

/* A saved game packs about five times, and a bomb a thousand. */
enum { RATIO_LIMIT = 100 };

bool is_gzip(JsonText bytes)
{
    return bytes.size >= 2 && memcmp(bytes.at, "\x1f\x8b", 2) == 0;
}

static const char *why_too_large(gzFile file, const UnzipSink *sink, int64_t before, int64_t size)
{
    int64_t limit = (int64_t)sink->limit;
    if (before <= limit && size > limit && !sink->may_grow(sink->context))
        return WORLD_FILE_TOO_LARGE;
    if (size > SAVED_GAME_LIMIT)
        return "a saved game is at most 64 GiB";
    /* A pipe has no offset. It is the user's own, and so is not bounded in this way. */
    int64_t packed = size > WORLD_FILE_LIMIT ? gzoffset(file) : -1;
    return packed >= 0 && size > RATIO_LIMIT * packed
               ? "past 256 MiB, a gzip file may unpack to at most 100 times its size: unpack it "
                 "first"
               : NULL;
}

static UnzipResult pass_on(gzFile file, const UnzipSink *sink, const char **why)
{
    char piece[64 << 10];
    int64_t total = 0;
    for (int size; (size = gzread(file, piece, sizeof piece)) > 0; total += size) {
        if ((*why = why_too_large(file, sink, total, total + size)))
            return UNZIP_TOO_LARGE;
        if (!sink->write(sink->context, piece, (size_t)size))
            return UNZIP_FAILED;
        if (memchr(piece, '\0', (size_t)size))
            return UNZIP_OK;
    }
    int error;
    gzerror(file, &error);
    if (error == Z_OK || error == Z_ERRNO)
        return error == Z_OK ? UNZIP_OK : UNZIP_FAILED;
    *why = error == Z_BUF_ERROR ? "its gzip stream is cut short" : "its gzip stream is damaged";
    return UNZIP_DAMAGED;
}

UnzipResult unzip_file(int file, UnzipSink sink, const char **why)
{
    gzFile zipped = gzdopen(fcntl(file, F_DUPFD_CLOEXEC, 0), "rb");
    UnzipResult result = zipped ? pass_on(zipped, &sink, why) : UNZIP_FAILED;
    int error = errno;
    gzclose(zipped);
    errno = error;
    if (result == UNZIP_FAILED)
        *why = strerror(error);
    return result;
}
