/* An image is a world's file as of one position, with its latest snapshot, from which a node can
 * start. It goes into the world's own stream, a chunk at a time between the groups, so that
 * whatever a broker has kept of the stream is consistent. */
#pragma once
#include "server/cluster/stream.h"

typedef struct {
    int rules;
    LogPosition at;
    uint64_t resume;      /* The groups that follow `at` come after this message. */
    uint64_t first, last; /* The messages of its first and last chunks. */
    int64_t size;
} Image;

/* The latest. FAULT_MISSING if there is none. */
bool image_find(Stream *stream, Image *image, Fault *fault);
/* Of the world that is stored at `path`, into an open stream. With `seeding`, the stream does not
 * hold the groups that led to it. */
bool image_upload(Stream *stream, const char *path, bool seeding, Image *image, Fault *fault);
/* FAULT_MISSING or FAULT_DAMAGED if the stream does not have all of it. */
bool image_download(Stream *stream, const Image *image, const char *to, Fault *fault);
