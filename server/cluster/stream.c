#include "server/cluster/stream.h"
#include <inttypes.h>
#include <string.h>

/* An entry starts with a line of JSON, which is never longer than ENTRY_HEAD_ROOM. */
enum { ENTRY_HEAD_ROOM = 200, STREAM_FORMAT = 1 };

void stream_init(WorldStream *stream, Broker *broker, const char *world)
{
    *stream =
        (WorldStream){.broker = broker, .rules = KITH_RULES, .lock = PTHREAD_MUTEX_INITIALIZER};
    snprintf(stream->name, sizeof stream->name, STREAM_PREFIX "%s", world);
}

NatsSubject stream_subject(const WorldStream *stream, const char *kind, const char *tag)
{
    NatsSubject subject;
    snprintf(subject.text, sizeof subject.text, "kith.%s.%s.%s", kind,
             stream->name + strlen(STREAM_PREFIX), tag);
    return subject;
}

bool stream_owns(const WorldStream *stream, const char *kind, const natsMsg *message)
{
    NatsSubject start = stream_subject(stream, kind, "");
    const char *subject = natsMsg_GetSubject(message);
    size_t size = strlen(start.text);
    return strncmp(subject, start.text, size) == 0 &&
           strtoll(subject + size, NULL, 10) == stream->number;
}

natsMsg *stream_get_last(WorldStream *stream, const char *kind, Fault *fault)
{
    natsMsg *message = broker_get_last(stream->broker, stream->name,
                                       stream_subject(stream, kind, "*").text, fault);
    if (!message || stream_owns(stream, kind, message))
        return message;
    natsMsg_Destroy(message);
    fault_set(fault, FAULT_MISSING, "the stream %s is another world's", stream->name);
    return NULL;
}

bool stream_state(WorldStream *stream, StreamState *state, Fault *fault)
{
    jsStreamInfo *info = broker_stream_info(stream->broker, stream->name, NULL, fault);
    if (!info)
        return false;
    const char *tag = info->Config->Description ? info->Config->Description : "";
    *state = (StreamState){strtoll(tag, NULL, 10), .first = info->State.FirstSeq,
                           .last = info->State.LastSeq};
    snprintf(state->tag.text, sizeof state->tag.text, "%s", tag);
    jsStreamInfo_Destroy(info);
    return state->number > 0 ||
           fault_set(fault, FAULT_EXISTS, "the stream %s was not made by kith", stream->name);
}

bool stream_create(WorldStream *stream, int64_t shelf_id, Fault *fault)
{
    StreamTag tag;
    snprintf(tag.text, sizeof tag.text, "%" PRId64 "-%" PRId64, stream->number, shelf_id);
    NatsSubject log = stream_subject(stream, "log", tag.text),
                chunk = stream_subject(stream, "chunk", tag.text),
                image = stream_subject(stream, "image", tag.text),
                live = stream_subject(stream, "live", tag.text);
    jsStreamConfig config;
    jsStreamConfig_Init(&config);
    config.Name = stream->name;
    config.Description = tag.text;
    config.Subjects = (const char *[]){log.text, chunk.text, image.text};
    config.SubjectsLen = 3;
    config.Discard = js_DiscardNew;
    config.DenyDelete = true;
    config.RePublish = &(jsRePublish){log.text, live.text};
    return broker_add_stream(stream->broker, &config, fault);
}

void stream_tell(WorldStream *stream, const char *text)
{
    StreamTag tag;
    snprintf(tag.text, sizeof tag.text, "%" PRId64, stream->number);
    broker_publish(stream->broker, stream_subject(stream, "live", tag.text).text, text);
}

/* Reading */

static bool read_entry_head(const char *line, size_t size, StreamEntry *entry)
{
    json_int_t from[2], to[2];
    int format;
    json_t *head = json_loadb(line, size, 0, NULL);
    bool read = json_unpack(head, "{s:i,s:i,s:[II],s:[II],s:[ii]}", "kith", &format, "rules",
                            &entry->rules, "from", &from[0], &from[1], "to", &to[0], &to[1], "part",
                            &entry->part, &entry->parts) == 0;
    json_decref(head);
    if (!read || format != STREAM_FORMAT)
        return false;
    entry->from = (LogPosition){from[0], from[1]};
    entry->to = (LogPosition){to[0], to[1]};
    return true;
}

bool entry_read(const WorldStream *stream, natsMsg *message, StreamEntry *entry)
{
    *entry = (StreamEntry){message, natsMsg_GetSequence(message)};
    const char *text = natsMsg_GetData(message), *sequence;
    size_t size = (size_t)natsMsg_GetDataLength(message);
    if (!entry->sequence && natsMsgHeader_Get(message, JSSequence, &sequence) == NATS_OK)
        entry->sequence = strtoull(sequence, NULL, 10);
    const char *end = size ? memchr(text, '\n', size) : NULL;
    bool ours = stream_owns(stream, "live", message) || stream_owns(stream, "log", message);
    if (ours && entry->sequence && end && read_entry_head(text, (size_t)(end - text), entry)) {
        entry->text = end + 1;
        entry->size = size - (size_t)(entry->text - text);
        return true;
    }
    natsMsg_Destroy(message);
    return false;
}

LogPosition entry_position(const StreamEntry *entry)
{
    return entry->part == entry->parts ? entry->to : entry->from;
}

/* Brokers that are making a stream leave a request for a message unanswered. They do answer one for
 * its state, so that goes first unless the stream is known to be there. */
bool stream_head(WorldStream *stream, StreamEntry *head, Fault *fault)
{
    natsMsg *message = stream->has_head || stream_state(stream, &(StreamState){0}, fault)
                           ? stream_get_last(stream, "log", fault)
                           : NULL;
    stream->has_head = message;
    if (!message)
        return false;
    if (!entry_read(stream, message, head))
        return fault_set(fault, FAULT_TOO_NEW, "its stream is in a format that this kith lacks");
    natsMsg_Destroy(message);
    head->message = NULL;
    head->text = NULL;
    return true;
}

/* Appending */

void stream_open(WorldStream *stream, const StreamState *state, LogPosition head)
{
    pthread_mutex_lock(&stream->lock);
    stream->open = true;
    stream->tag = state->tag;
    stream->last = state->last;
    stream->head = head;
    stream->head_sequence = 0;
    pthread_mutex_unlock(&stream->lock);
}

void stream_skip_to(WorldStream *stream, LogPosition head)
{
    pthread_mutex_lock(&stream->lock);
    stream->head = head;
    pthread_mutex_unlock(&stream->lock);
}

void stream_close(WorldStream *stream)
{
    pthread_mutex_lock(&stream->lock);
    stream->open = false;
    pthread_mutex_unlock(&stream->lock);
}

bool stream_is_open(WorldStream *stream, uint64_t *head_sequence)
{
    pthread_mutex_lock(&stream->lock);
    bool open = stream->open;
    *head_sequence = stream->head_sequence;
    pthread_mutex_unlock(&stream->lock);
    return open;
}

/* With the lock held. */
static bool append(WorldStream *stream, const char *kind, const Writer *bytes, Fault *fault)
{
    if (!stream->open)
        return fault_set(fault, FAULT_BROKER, "this node no longer leads the world");
    stream->open =
        broker_append(stream->broker, stream_subject(stream, kind, stream->tag.text).text,
                      bytes->at, bytes->size, &stream->last, fault);
    return stream->open;
}

bool stream_append(WorldStream *stream, const char *kind, const Writer *bytes, uint64_t *sequence,
                   Fault *fault)
{
    pthread_mutex_lock(&stream->lock);
    bool appended = append(stream, kind, bytes, fault);
    *sequence = stream->last;
    pthread_mutex_unlock(&stream->lock);
    return appended;
}

bool stream_append_group(WorldStream *stream, const Writer *group, LogPosition to,
                         uint64_t *sequence, Fault *fault)
{
    size_t room = broker_message_limit(stream->broker) - ENTRY_HEAD_ROOM;
    size_t parts = group->size / room + 1;
    Writer entry = {0};
    bool appended = true;
    pthread_mutex_lock(&stream->lock);
    for (size_t part = 1; appended && part <= parts; part++) {
        size_t start = (part - 1) * room;
        writer_clear(&entry);
        put_format(&entry,
                   "{\"kith\":%d,\"rules\":%d,\"from\":[%" PRId64 ",%" PRId64 "],\"to\":[%" PRId64
                   ",%" PRId64 "],\"part\":[%zu,%zu]}\n",
                   STREAM_FORMAT, stream->rules, stream->head.term, stream->head.groups, to.term,
                   to.groups, part, parts);
        if (start < group->size)
            put_bytes(&entry, group->at + start, part < parts ? room : group->size - start);
        appended = append(stream, "log", &entry, fault);
    }
    if (appended) {
        stream->head = to;
        *sequence = stream->head_sequence = stream->last;
    }
    pthread_mutex_unlock(&stream->lock);
    writer_free(&entry);
    return appended;
}
