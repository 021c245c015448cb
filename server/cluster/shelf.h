/* Where the brokers keep the worlds that are asleep.
 *
 * Each stream is a Raft group, which costs the brokers memory and a heartbeat however idle it is.
 * So a world that falls asleep gives up its stream, and leaves an image in one bucket that all
 * worlds share. A note under the world's name describes the image. Both stay when the world wakes,
 * and count only while its stream is missing or empty. */
#pragma once
#include "server/cluster/buckets.h"
#include "server/cluster/image.h"

typedef struct {
    int64_t number; /* Of the world. 0 if the shelf has none of the name. */
    ReplicaImage image;
    uint64_t revision; /* Of the note. */
} ShelvedWorld;

bool shelf_find(Broker *broker, const char *name, ShelvedWorld *world, Fault *fault);
/* Puts a world in place of `old`, unless another node has done so. Its chunks must be there. */
bool shelf_replace(Broker *broker, const char *name, const ShelvedWorld *old,
                   const ShelvedWorld *world, Fault *fault);
/* Takes the world of this name off the shelf, if it has this number. */
bool shelf_remove(Broker *broker, const char *name, int64_t number, Fault *fault);

/* The shelf is listed in parts, to stay under what a broker gives in one answer. */
enum { SHELF_PARTS = 32 };
bool shelf_names(Broker *broker, int part, Keys *names, Fault *fault);

/* What the brokers have under a name. */
typedef struct {
    int64_t number; /* Of the world that has the name, or 0. */
    bool has_stream;
    bool has_head;  /* The stream has an entry. */
    int64_t groups; /* How many the brokers have. */
    ShelvedWorld
        shelved; /* Left empty if the stream has an entry. It may be of an earlier world. */
} Whereabouts;

/* After a failure, `number` is still set if the stream gave it. */
bool shelf_locate(Broker *broker, const char *name, Whereabouts *whereabouts, Fault *fault);
