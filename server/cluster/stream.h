/* One world's stream, "kith-<name>". Its description is the world's number, which tells it from
 * any other world that has had the name, and which is in each of its subjects:
 *
 *     kith.log.<name>.<number>     groups (see storage/journal/group.h), in parts if they are large
 *     kith.chunk.<name>.<number>   pieces of an image (see image.h)
 *     kith.image.<name>.<number>   a note after each whole image
 *
 * Each group names the position that it leads from, so a reader never trusts sequence numbers: they
 * repeat once a broker has lost messages. The broker repeats each group as it stores it, on
 * kith.live.<name>.<number>, where nodes also nudge each other with an empty message. */
#pragma once
#include "server/cluster/broker.h"
#include "storage/database/replica.h"
#include <pthread.h>

#define STREAM_PREFIX "kith-"
#define LIVE_PREFIX "kith.live."
/* A nudge from a node that cannot get from its replica, or from nothing, to the end of the stream.
 */
#define IMAGE_WANTED "image"

typedef struct {
    Broker *broker;
    char name[sizeof STREAM_PREFIX + WORLD_NAME_LIMIT];
    int64_t number;

    /* For appending, which any thread may do */
    pthread_mutex_t lock;
    bool open;     /* Until an append fails, and so leaves `last` unknown. */
    uint64_t last; /* The sequence number that the next message must follow. */
    LogPosition head;
    uint64_t head_sequence;
} Stream;

typedef struct {
    char text[128];
} Subject;

void stream_init(Stream *stream, Broker *broker, const char *world);
/* `kind` is "log", "chunk", "image" or "live". */
Subject stream_subject(const Stream *stream, const char *kind);

typedef struct {
    int64_t number;
    uint64_t first, last;
} StreamState;

/* Of whichever world has the name now. FAULT_MISSING if none has. */
bool stream_state(Stream *stream, StreamState *state, Fault *fault);
bool stream_create(Stream *stream, Fault *fault);
/* Has every node look at the stream now. */
void stream_nudge(Stream *stream);

/* A group, or a part of one. */
typedef struct {
    natsMsg *message; /* To be destroyed. */
    uint64_t sequence;
    int rules;
    LogPosition from, to;
    int part, parts;
    const char *text;
    size_t size;
} Entry;

/* Takes the message, stored or live. False if it is no entry of this world's. */
bool entry_read(const Stream *stream, natsMsg *message, Entry *entry);
/* Where the log stands after it. */
LogPosition entry_position(const Entry *entry);
/* The last entry, without its text. FAULT_MISSING if there is none. */
bool stream_head(Stream *stream, Entry *head, Fault *fault);

/* Appending */

void stream_open(Stream *stream, uint64_t last, LogPosition head);
/* Waits for an append that is under way. */
void stream_close(Stream *stream);
/* A group that leads to `to`. An empty one that leads nowhere says where the log stands. */
bool stream_append_group(Stream *stream, const Writer *group, LogPosition to, uint64_t *sequence,
                         Fault *fault);
bool stream_append(Stream *stream, const char *kind, const Writer *bytes, uint64_t *sequence,
                   Fault *fault);
/* False once it is closed. Otherwise gives the sequence number of its last group. */
bool stream_is_open(Stream *stream, uint64_t *head_sequence);
