#include "server/cluster/stream.h"
#include "server/runner/runner.h"
#include <inttypes.h>
#include <string.h>

#define STREAM_PREFIX "kith-"

/* An entry starts with a line of JSON. If any text follows, the line fits in ENTRY_HEAD_ROOM. */
enum { ENTRY_HEAD_ROOM = 200, STREAM_FORMAT = 1 };

StreamTag waking_tag(Waking waking)
{
    StreamTag tag;
    int size = snprintf(tag.text, sizeof tag.text, "%" PRId64, waking.number);
    if (waking.shelf_id)
        snprintf(tag.text + size, sizeof tag.text - (size_t)size, "-%" PRId64, waking.shelf_id);
    return tag;
}

Waking waking_of_tag(const char *text)
{
    char *rest;
    int64_t number = strtoll(text, &rest, 10);
    return (Waking){number, *rest == '-' ? strtoll(rest + 1, NULL, 10) : 0};
}

void stream_init(WorldStream *stream, Broker *broker, const char *world)
{
    *stream =
        (WorldStream){.broker = broker, .rules = KITH_RULES, .lock = PTHREAD_MUTEX_INITIALIZER};
    snprintf(stream->world, sizeof stream->world, "%s", world);
}

bool stream_init_named(WorldStream *stream, Broker *broker, const char *name)
{
    if (strncmp(name, STREAM_PREFIX, strlen(STREAM_PREFIX)) != 0)
        return false;
    const char *world = name + strlen(STREAM_PREFIX), *tag = strchr(world, '~');
    stream_init(stream, broker, world);
    stream->world[strcspn(stream->world, "~")] = '\0';
    stream_aim(stream, tag ? waking_of_tag(tag + 1) : (Waking){0});
    return is_world_name(stream->world) && strcmp(stream->name, name) == 0;
}

void stream_aim(WorldStream *stream, Waking waking)
{
    stream->waking = waking;
    stream->has_head = false;
    snprintf(stream->name, sizeof stream->name, STREAM_PREFIX "%s%s%s", stream->world,
             waking.shelf_id ? "~" : "", waking.shelf_id ? waking_tag(waking).text : "");
}

void stream_forget(WorldStream *stream)
{
    stream->waking = (Waking){0};
    stream->has_head = false;
    *stream->name = '\0';
}

static bool is_aimed(const WorldStream *stream, Fault *fault)
{
    return *stream->name || fault_set(fault, FAULT_MISSING, "it has no stream");
}

NatsSubject stream_subject(const WorldStream *stream, const char *kind, const char *tag)
{
    NatsSubject subject;
    snprintf(subject.text, sizeof subject.text, "kith.%s.%s.%s", kind, stream->world, tag);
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
    if (!is_aimed(stream, fault))
        return NULL;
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
    jsStreamInfo *info = is_aimed(stream, fault)
                             ? broker_stream_info(stream->broker, stream->name, NULL, fault)
                             : NULL;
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

bool stream_create(WorldStream *stream, Fault *fault)
{
    StreamTag tag = waking_tag(stream->waking);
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

bool stream_delete(WorldStream *stream, Fault *fault)
{
    Fault why;
    return broker_delete_stream(stream->broker, stream->name, &why) || why.kind == FAULT_MISSING ||
           fault_set(fault, why.kind, "%s", why.detail);
}

void stream_tell(WorldStream *stream, const char *text)
{
    StreamTag tag = waking_tag((Waking){stream->number});
    broker_publish(stream->broker, stream_subject(stream, "live", tag.text).text, text);
}

/* Reading */

static bool read_entry_head(const char *line, size_t size, StreamEntry *entry)
{
    json_int_t from[2], to[2], seal[3] = {0};
    int format;
    json_t *head = json_loadb(line, size, 0, NULL);
    bool read =
        json_unpack(head, "{s:i,s:i,s:[II],s:[II],s:[ii],s?[III]}", "kith", &format, "rules",
                    &entry->rules, "from", &from[0], &from[1], "to", &to[0], &to[1], "part",
                    &entry->part, &entry->parts, "seal", &seal[0], &seal[1], &seal[2]) == 0;
    json_decref(head);
    if (!read || format != STREAM_FORMAT)
        return false;
    entry->from = (LogPosition){from[0], from[1]};
    entry->to = (LogPosition){to[0], to[1]};
    entry->seal = (StreamSeal){seal[0], seal[1], seal[2]};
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

/* With the lock held. Leaves the line of JSON open. */
static void begin_entry(Writer *entry, const WorldStream *stream, LogPosition to, size_t part,
                        size_t parts)
{
    writer_clear(entry);
    put_format(entry,
               "{\"kith\":%d,\"rules\":%d,\"from\":[%" PRId64 ",%" PRId64 "],\"to\":[%" PRId64
               ",%" PRId64 "],\"part\":[%zu,%zu]",
               STREAM_FORMAT, stream->rules, stream->head.term, stream->head.groups, to.term,
               to.groups, part, parts);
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
        begin_entry(&entry, stream, to, part, parts);
        put_format(&entry, "}\n");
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

bool stream_seal(WorldStream *stream, StreamSeal seal, Fault *fault)
{
    Writer entry = {0};
    pthread_mutex_lock(&stream->lock);
    begin_entry(&entry, stream, stream->head, 1, 1);
    put_format(&entry, ",\"seal\":[%" PRId64 ",%" PRId64 ",%" PRId64 "]}\n", seal.shelf_id,
               seal.chunks, seal.size);
    stream->open = true;
    bool sealed = append(stream, "log", &entry, fault);
    stream->open = false;
    pthread_mutex_unlock(&stream->lock);
    writer_free(&entry);
    return sealed;
}
