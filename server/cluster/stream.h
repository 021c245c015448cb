/* The stream of a world that is awake, "kith-<name>~<tag>". The tag is also its description, and is
 * in each of its subjects:
 *
 *     kith.log.<name>.<tag>     groups (see storage/formats/group.h), in parts if they are large
 *     kith.chunk.<name>.<tag>   pieces of an image (see image.h)
 *     kith.image.<name>.<tag>   a note after each whole image
 *
 * A world has a new stream, with a new tag, each time that it wakes. So a node that hangs, and then
 * appends to the stream that it knew or deletes it, cannot touch a later one. shelf.h says which is
 * the present one.
 *
 * Each group names the position that it leads from, so a reader never trusts sequence numbers: they
 * repeat once a broker has lost messages. The broker republishes each group as it stores it, on
 * kith.live.<name>.<tag>. Nodes also send an empty message there, to wake each other. */
#pragma once
#include "server/cluster/broker.h"
#include "storage/database/replica.h"
#include <pthread.h>

#define LIVE_PREFIX "kith.live."
/* Published on the live subject by a node that cannot reach the end of the stream without a new
 * image. */
#define IMAGE_WANTED "image"

/* One spell of a world's being awake. */
typedef struct {
    int64_t number; /* The world's, which tells it from any other that has had the name. */
    /* Of the note that it begins from: see shelf.h. 0 for a stream that the release with rules 1
     * made. That one is called "kith-<name>", and its tag is the number alone. */
    int64_t shelf_id;
} Waking;

typedef struct {
    char text[48];
} StreamTag;

StreamTag waking_tag(Waking waking);
/* Reads the tag with which the text begins. */
Waking waking_of_tag(const char *text);

typedef struct {
    Broker *broker;
    char world[WORLD_NAME_LIMIT + 1];
    int64_t number;
    /* Which stream the calls below are for. They find it missing while `name` is empty. */
    Waking waking;
    char name[sizeof "kith-~" + WORLD_NAME_LIMIT + sizeof(StreamTag)];
    int rules; /* This program's. All that it appends bears them, so older programs refuse it. */
    bool has_head; /* When it was last looked for. */

    /* For appending, which any thread may do */
    pthread_mutex_t lock;
    bool open; /* False after a failed append, which leaves `last` unknown. */
    StreamTag tag;
    uint64_t last; /* The sequence number that the next message must follow. */
    LogPosition head;
    uint64_t head_sequence;
} WorldStream;

typedef struct {
    char text[160];
} NatsSubject;

void stream_init(WorldStream *stream, Broker *broker, const char *world);
/* stream_init and stream_aim, for a stream that the brokers list. False if it is not a world's. */
bool stream_init_named(WorldStream *stream, Broker *broker, const char *name);
void stream_aim(WorldStream *stream, Waking waking);
void stream_forget(WorldStream *stream);
/* `kind` is "log", "chunk", "image" or "live". The tag may be "*". */
NatsSubject stream_subject(const WorldStream *stream, const char *kind, const char *tag);
/* Whether the message is of this kind, and of this world. */
bool stream_owns(const WorldStream *stream, const char *kind, const natsMsg *message);
/* The fault is FAULT_MISSING if the world has no message of this kind. */
natsMsg *stream_get_last(WorldStream *stream, const char *kind, Fault *fault);

typedef struct {
    int64_t number;
    StreamTag tag;
    uint64_t first, last;
} StreamState;

/* FAULT_MISSING if there is no such stream. */
bool stream_state(WorldStream *stream, StreamState *state, Fault *fault);
/* Two requests that overlap must be the same, or the brokers make a stream that never answers. */
bool stream_create(WorldStream *stream, Fault *fault);
/* Succeeds if it is gone already. */
bool stream_delete(WorldStream *stream, Fault *fault);
/* Sends the text to the nodes that have the world open. If it is empty, they reconcile it now. */
void stream_tell(WorldStream *stream, const char *text);

/* Ends a stream for good, and names the image on the shelf from which the world goes on. */
typedef struct {
    int64_t shelf_id, chunks, size;
} StreamSeal;

/* A group, or a part of one. */
typedef struct {
    natsMsg *message; /* The caller destroys it. */
    uint64_t sequence;
    int rules;
    LogPosition from, to;
    int part, parts;
    StreamSeal seal; /* All zeros, unless this empty group seals the stream. */
    const char *text;
    size_t size;
} StreamEntry;

/* Takes ownership of a stored or live message. False if it is not an entry of this world. */
bool entry_read(const WorldStream *stream, natsMsg *message, StreamEntry *entry);
/* The log's position after the entry. */
LogPosition entry_position(const StreamEntry *entry);
/* The last entry, without its text. FAULT_MISSING if there is none. */
bool stream_head(WorldStream *stream, StreamEntry *head, Fault *fault);

/* Appending */

void stream_open(WorldStream *stream, const StreamState *state, LogPosition head);
/* The next group leads from `head`, which an image has reached and no group has. */
void stream_skip_to(WorldStream *stream, LogPosition head);
/* Waits for an append that is under way. */
void stream_close(WorldStream *stream);
/* Appends a group that leads to `to`. An empty group at the present position only records that
 * position. */
bool stream_append_group(WorldStream *stream, const Writer *group, LogPosition to,
                         uint64_t *sequence, Fault *fault);
bool stream_append(WorldStream *stream, const char *kind, const Writer *bytes, uint64_t *sequence,
                   Fault *fault);
/* For a closed stream. Fails if any other node has appended since this one last did. */
bool stream_seal(WorldStream *stream, StreamSeal seal, Fault *fault);
/* Also gives the sequence number of the last group that was appended. */
bool stream_is_open(WorldStream *stream, uint64_t *head_sequence);
