/* An image is a copy of a world's file at one position, with only its latest snapshot. A node with
 * no replica starts from it. It is sent in chunks through the world's own stream, between the
 * groups, so that whatever part of the stream a broker keeps is consistent. A world that is asleep
 * has no stream, and its image is on the shelf: see shelf.h. */
#pragma once
#include "server/cluster/stream.h"

typedef struct {
    int rules; /* Of the program that sent it. The world may have older ones. */
    LogPosition at;
    uint64_t resume;      /* The groups that follow `at` come after this message. */
    uint64_t first, last; /* The messages of its first and last chunks. */
    int64_t size;
    int64_t shelf_id; /* If not 0, its chunks are on the shelf, and are numbered from 1. */
} ReplicaImage;

/* Finds the latest image. The fault is FAULT_MISSING if there is none. */
bool image_find(WorldStream *stream, ReplicaImage *image, Fault *fault);
/* Appends an image of the file at `path` to an open stream. `seeding` means that the stream lacks
 * the groups that led to it. */
bool image_upload(WorldStream *stream, const char *path, bool seeding, ReplicaImage *image,
                  Fault *fault);
/* Puts the chunks of an image on the shelf, where nothing refers to them yet. After a failure,
 * `image` describes those that may be there. */
bool image_shelve(WorldStream *stream, const char *path, ReplicaImage *image, Fault *fault);
/* Removes an image's chunks from the shelf, as far as it can. */
void image_unshelve(const WorldStream *stream, const ReplicaImage *image);
/* FAULT_MISSING or FAULT_DAMAGED if the brokers do not have all of it. */
bool image_download(WorldStream *stream, const ReplicaImage *image, const char *to, Fault *fault);
