/* Where the brokers keep the worlds that are asleep, and say which stream each waking one has.
 *
 * Each stream is a Raft group, which costs the brokers memory and a heartbeat however idle it is.
 * So a world that falls asleep gives up its stream, and leaves an image in one bucket that all
 * worlds share. A note under the world's name describes the image, and the id in that note names
 * the world's next stream. The image counts only while that stream is missing or empty. A new world
 * starts with a note that has no image.
 *
 * A leader may hang or die between any two steps of putting a world to sleep:
 *
 *     1. It sends the image's chunks.
 *     2. It seals the stream. The broker refuses that if another leader has appended, and no node
 *        appends after a seal. From here on the world is asleep.
 *     3. It writes the note. Any node that finds the seal may do so in its place.
 *     4. It deletes the stream, and the image before. leftovers.c finds what it has not. */
#pragma once
#include "server/cluster/buckets.h"
#include "server/cluster/image.h"

typedef struct {
    int64_t number;     /* Of the world. 0 if the shelf has no note of the name. */
    ReplicaImage image; /* It has no chunks if the world has never slept. */
    uint64_t revision;  /* Of the note. */
} ShelvedWorld;

/* A new id, for the note that follows the one with this id. */
int64_t shelf_id_after(int64_t id);
bool shelf_find(Broker *broker, const char *name, ShelvedWorld *world, Fault *fault);
/* Writes a world's first note. Of two nodes that race for a name, only one succeeds. */
bool shelf_add(Broker *broker, const char *name, int64_t number, ShelvedWorld *world, Fault *fault);
/* Takes the stream's world off the shelf, unless another has the name. */
bool shelf_remove(const WorldStream *stream, Fault *fault);
/* The fault is FAULT_MISSING if the note names some other stream. */
bool shelf_confirm(const WorldStream *stream, Fault *fault);

/* What the brokers have under a name. */
typedef struct {
    int64_t number;  /* Of the world that has the name, or 0. */
    bool has_stream; /* One that is not sealed. */
    bool has_head;   /* That stream has an entry. */
    int64_t groups;  /* How many the brokers have. */
    ShelvedWorld shelved;
    bool note_is_due; /* `shelved` comes from a seal, and the note has yet to say so. */
} Whereabouts;

/* After a failure, `number` is still set if the brokers gave it. */
bool shelf_locate(Broker *broker, const char *name, Whereabouts *found, Fault *fault);
/* The same, and then writes the note if it is due. */
bool shelf_settle(Broker *broker, const char *name, Whereabouts *found, Fault *fault);
Waking present_waking(const Whereabouts *found);
/* Whether the world has gone on without this waking, so that nothing will need its stream or image
 * again. An answer of the brokers' that is out of date can only make this false. */
bool is_superseded(Waking waking, const Whereabouts *found);

/* The shelf is listed in parts, to stay under what a broker gives in one answer. */
enum { SHELF_PARTS = 32 };
int shelf_part(const char *name);
bool shelf_names(Broker *broker, int part, Keys *names, Fault *fault);

typedef struct {
    char text[sizeof "chunk.00.." + WORLD_NAME_LIMIT + sizeof(StreamTag) + 20];
} ShelfKey;

/* A piece of the image from which `waking` begins. */
typedef struct {
    char world[WORLD_NAME_LIMIT + 1];
    Waking waking;
    uint64_t index;
} ShelfChunk;

typedef VEC(ShelfChunk) ShelfChunks;

ShelfKey shelf_chunk_key(const char *name, Waking waking, uint64_t index);
bool shelf_chunks(Broker *broker, int part, ShelfChunks *chunks, Fault *fault);
