#include "storage/index/frame.h"
#include "core/base/memory.h"
#include "core/schema/type.h"
#include "storage/index/types.h"
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

/* A new LAYOUT turns all that is stored into gaps, which replays fill. */
enum { LAYOUT = 3, COMPRESSION_LEVEL = 1, FRAME_LIMIT = 1 << 30 };

static uint64_t checksum(JsonText frame, int64_t key)
{
    uint64_t stamp = hash_step(hash_step(indexed_types()->digest, LAYOUT), (uint64_t)key);
    return hash_step(stamp, text_hash(frame.at, frame.size));
}

void frame_pack(JsonText bytes, int64_t key, Writer *out)
{
    size_t room = ZSTD_compressBound(bytes.size);
    char *packed = mem_resize(NULL, room);
    size_t size = ZSTD_compress(packed, room, bytes.at, bytes.size, COMPRESSION_LEVEL);
    if (ZSTD_isError(size))
        abort(); /* Memory has run out. */
    uint64_t sum = checksum((JsonText){packed, size}, key);
    writer_clear(out);
    put_bytes(out, (const char *)&sum, sizeof sum);
    put_bytes(out, packed, size);
    free(packed);
}

bool frame_unpack(FrameReader *reader, JsonText packed, int64_t key, JsonText *bytes)
{
    uint64_t sum;
    if (packed.size < sizeof sum)
        return false;
    memcpy(&sum, packed.at, sizeof sum);
    JsonText frame = {packed.at + sizeof sum, packed.size - sizeof sum};
    unsigned long long size = ZSTD_getFrameContentSize(frame.at, frame.size);
    if (sum != checksum(frame, key) || size > FRAME_LIMIT)
        return false;
    if (!reader->zstd && !(reader->zstd = ZSTD_createDCtx()))
        abort(); /* Memory has run out. */
    if (size >= reader->room) {
        reader->room = size + 1;
        reader->bytes = mem_resize(reader->bytes, reader->room);
    }
    *bytes = (JsonText){reader->bytes, size};
    return ZSTD_decompressDCtx(reader->zstd, reader->bytes, size, frame.at, frame.size) == size;
}

void frame_reader_free(FrameReader *reader)
{
    ZSTD_freeDCtx(reader->zstd);
    free(reader->bytes);
    *reader = (FrameReader){0};
}
