#include "api/http/gzip.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define ZLIB_CONST
#include <zlib.h>

enum { GZIP_WINDOW = 16 + MAX_WBITS, MEMORY_LEVEL = 8, MOST_AT_ONCE = 1 << 30 };

struct Gzip {
    z_stream stream;
};

bool accepts_gzip(const char *header)
{
    for (const char *item = header; item && *item; item += strcspn(item, ",")) {
        item += strspn(item, ", \t");
        if (strcspn(item, ",; \t") != 4 || strncasecmp(item, "gzip", 4) != 0)
            continue;
        const char *weight = item + strcspn(item, ",=");
        return *weight != '=' || strtod(weight + 1, NULL) > 0;
    }
    return false;
}

Gzip *gzip_new(void)
{
    Gzip *gzip = mem_new(sizeof *gzip);
    if (deflateInit2(&gzip->stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        abort();
    return gzip;
}

static void deflate_piece(z_stream *stream, const char *bytes, size_t size, int flush, Writer *out)
{
    unsigned char buffer[16 << 10];
    stream->next_in = (const unsigned char *)bytes;
    stream->avail_in = (unsigned)size;
    do {
        stream->next_out = buffer;
        stream->avail_out = sizeof buffer;
        deflate(stream, flush);
        put_bytes(out, (const char *)buffer, sizeof buffer - stream->avail_out);
    } while (stream->avail_out == 0);
}

void gzip_more(Gzip *gzip, const char *bytes, size_t size, bool last, Writer *out)
{
    for (; size > MOST_AT_ONCE; bytes += MOST_AT_ONCE, size -= MOST_AT_ONCE)
        deflate_piece(&gzip->stream, bytes, MOST_AT_ONCE, Z_NO_FLUSH, out);
    deflate_piece(&gzip->stream, bytes, size, last ? Z_FINISH : Z_SYNC_FLUSH, out);
}

void gzip_free(Gzip *gzip)
{
    if (gzip)
        deflateEnd(&gzip->stream);
    free(gzip);
}

Writer gzipped(const char *bytes, size_t size)
{
    Writer out = {0};
    Gzip *gzip = gzip_new();
    gzip_more(gzip, bytes, size, true, &out);
    gzip_free(gzip);
    return out;
}
