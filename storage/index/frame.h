/* The bytes of one row of the history index: compressed, with a checksum. Only the same `key`, and
 * the same layout and list of types, will open a frame. */
#pragma once
#include "core/base/json.h"

void frame_pack(JsonText bytes, int64_t key, Writer *out);

/* Opens one frame after another. All zeros is ready. */
typedef struct {
    struct ZSTD_DCtx_s *zstd;
    char *bytes;
    size_t room;
} FrameReader;

/* The bytes last until the next call. False if the frame is damaged. */
bool frame_unpack(FrameReader *reader, JsonText packed, int64_t key, JsonText *bytes);
void frame_reader_free(FrameReader *reader);
