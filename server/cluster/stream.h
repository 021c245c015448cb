/* The stream of a world that is awake, "kith-<name>". Its description is its tag, which is also in
 * each of its subjects:
 *
 *     kith.log.<name>.<tag>     groups (see storage/formats/group.h), in parts if they are large
 *     kith.chunk.<name>.<tag>   pieces of an image (see image.h)
 *     kith.image.<name>.<tag>   a note after each whole image
 *
 * A tag begins with the world's number, which tells it from any other world that has had the name.
 * The rest names the shelved image that the world woke from, if any. Sequence numbers begin again
 * at each waking, so they alone would not fence off a leader of the stream before.
 *
 * Each group names the position that it leads from, so a reader never trusts sequence numbers: they
 * repeat once a broker has lost messages. The broker republishes each group as it stores it, on
 * kith.live.<name>.<tag>. Nodes also send an empty message there, to wake each other. */
#pragma once
#include "server/cluster/broker.h"
#include "storage/database/replica.h"
#include <pthread.h>

#define STREAM_PREFIX "kith-"
#define LIVE_PREFIX "kith.live."
/* Published on the live subject by a node that cannot reach the end of the stream without a new
 * image. */
#define IMAGE_WANTED "image"

typedef struct {
    char text[48];
} StreamTag;

typedef struct {
    Broker *broker;
    char name[sizeof STREAM_PREFIX + WORLD_NAME_LIMIT];
    int64_t number;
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

/* Describes the stream of whichever world has the name now. FAULT_MISSING if there is none. */
bool stream_state(WorldStream *stream, StreamState *state, Fault *fault);
/* Two requests that overlap must be the same, or the brokers make a stream that never answers. */
bool stream_create(WorldStream *stream, int64_t shelf_id, Fault *fault);
/* Sends the text to the nodes that have the world open. If it is empty, they reconcile it now. */
void stream_tell(WorldStream *stream, const char *text);

/* A group, or a part of one. */
typedef struct {
    natsMsg *message; /* The caller destroys it. */
    uint64_t sequence;
    int rules;
    LogPosition from, to;
    int part, parts;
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
/* Also gives the sequence number of the last group that was appended. */
bool stream_is_open(WorldStream *stream, uint64_t *head_sequence);
