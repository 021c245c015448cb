#include "server/cluster/shelf.h"
#include "server/cluster/placement.h"
#include <inttypes.h>
#include <string.h>

#define NOTE_SHAPE "{s:I,s:i,s:[II],s:I,s:I,s:I}"

/* An id counts the world's notes in its high bits. The low bits are random, so that two leaders
 * never send chunks under the same one. */
enum { RANDOM_BITS = 31 };

int64_t shelf_id_after(int64_t id)
{
    return ((id >> RANDOM_BITS) + 1) << RANDOM_BITS | random_number(RANDOM_BITS);
}

/* Keys */

int shelf_part(const char *name)
{
    return (int)(placement_score(0, name) % SHELF_PARTS);
}

static ShelfKey key_in_part(const char *kind, int part, const char *name)
{
    ShelfKey key;
    snprintf(key.text, sizeof key.text, "%s.%02x.%s", kind, (unsigned char)part, name);
    return key;
}

static ShelfKey note_key(const char *name)
{
    return key_in_part("world", shelf_part(name), name);
}

ShelfKey shelf_chunk_key(const char *name, Waking waking, uint64_t index)
{
    ShelfKey key = key_in_part("chunk", shelf_part(name), name);
    size_t size = strlen(key.text);
    snprintf(key.text + size, sizeof key.text - size, ".%s.%" PRIu64, waking_tag(waking).text,
             index);
    return key;
}

bool shelf_names(Broker *broker, int part, Keys *names, Fault *fault)
{
    return bucket_keys(broker, BUCKET_SHELF, key_in_part("world", part, "").text, names, fault);
}

bool shelf_chunks(Broker *broker, int part, ShelfChunks *chunks, Fault *fault)
{
    Keys keys = {0};
    bool listed =
        bucket_keys(broker, BUCKET_SHELF, key_in_part("chunk", part, "").text, &keys, fault);
    EACH (char *, key, keys) {
        const char *tag = strchr(*key, '.'), *index = strrchr(*key, '.');
        if (tag == index)
            continue;
        ShelfChunk chunk = {.waking = waking_of_tag(tag + 1), strtoull(index + 1, NULL, 10)};
        snprintf(chunk.world, sizeof chunk.world, "%.*s", (int)(tag - *key), *key);
        vec_push(chunks, chunk);
    }
    keys_free(&keys);
    return listed;
}

/* Notes */

bool shelf_find(Broker *broker, const char *name, ShelvedWorld *world, Fault *fault)
{
    KeyValue value;
    *world = (ShelvedWorld){0};
    if (!bucket_get(broker, BUCKET_SHELF, note_key(name).text, &value, fault))
        return false;
    if (!value.revision)
        return true;
    json_t *note = json_loads(value.text, 0, NULL);
    json_int_t number, term, groups, id, chunks, size;
    int rules;
    bool read = json_unpack(note, NOTE_SHAPE, "number", &number, "rules", &rules, "at", &term,
                            &groups, "id", &id, "chunks", &chunks, "size", &size) == 0;
    json_decref(note);
    if (!read)
        return fault_set(fault, FAULT_TOO_NEW, "it is shelved in a format that this kith lacks");
    *world = (ShelvedWorld){
        number,
        {rules, {term, groups}, .first = 1, .last = (uint64_t)chunks, .size = size, .shelf_id = id},
        value.revision};
    return true;
}

/* Only if the note is still at the world's `revision`. */
static bool write_note(Broker *broker, const char *name, const ShelvedWorld *world, Fault *fault)
{
    const ReplicaImage *image = &world->image;
    json_t *note = json_pack(NOTE_SHAPE, "number", (json_int_t)world->number, "rules", image->rules,
                             "at", (json_int_t)image->at.term, (json_int_t)image->at.groups, "id",
                             (json_int_t)image->shelf_id, "chunks", (json_int_t)image->last, "size",
                             (json_int_t)image->size);
    Writer text = {0};
    put_json(&text, note);
    bool written = bucket_swap(broker, BUCKET_SHELF, note_key(name).text, writer_text(&text),
                               world->revision, fault);
    writer_free(&text);
    json_decref(note);
    return written;
}

bool shelf_add(Broker *broker, const char *name, int64_t number, ShelvedWorld *world, Fault *fault)
{
    *world = (ShelvedWorld){number, {KITH_RULES, .shelf_id = shelf_id_after(0)}};
    return write_note(broker, name, world, fault);
}

/* The note is removed by its revision, so a node that hangs here cannot remove a later world's. */
bool shelf_remove(const WorldStream *stream, Fault *fault)
{
    ShelvedWorld world;
    if (!shelf_find(stream->broker, stream->world, &world, fault))
        return false;
    if (!world.number || world.number != stream->number)
        return true;
    image_unshelve(stream, &world.image);
    /* Another node may have removed it first. */
    return bucket_remove_revision(stream->broker, BUCKET_SHELF, world.revision, fault) ||
           (shelf_find(stream->broker, stream->world, &world, &(Fault){0}) &&
            world.number != stream->number);
}

bool shelf_confirm(const WorldStream *stream, Fault *fault)
{
    ShelvedWorld world;
    return shelf_find(stream->broker, stream->world, &world, fault) &&
           (world.image.shelf_id == stream->waking.shelf_id ||
            fault_set(fault, FAULT_MISSING, "its stream is gone"));
}

/* Finding a world */

Waking present_waking(const Whereabouts *found)
{
    return (Waking){found->number, found->shelved.image.shelf_id};
}

bool is_superseded(Waking waking, const Whereabouts *found)
{
    int64_t present = found->shelved.image.shelf_id;
    return waking.number == found->number && !found->note_is_due && waking.shelf_id != present &&
           waking.shelf_id >> RANDOM_BITS <= present >> RANDOM_BITS;
}

static bool look_at_stream(Broker *broker, const char *name, const ShelvedWorld *note,
                           Whereabouts *found, Fault *fault)
{
    WorldStream stream;
    StreamState state;
    StreamEntry head;
    *found = (Whereabouts){note->number, .groups = note->image.at.groups, .shelved = *note};
    stream_init(&stream, broker, name);
    stream_aim(&stream, present_waking(found));
    if (!stream_state(&stream, &state, fault))
        return fault->kind == FAULT_MISSING;
    found->number = stream.number = state.number;
    found->has_stream = stream.has_head = true;
    if (!state.last || !stream_head(&stream, &head, fault))
        return !state.last || fault->kind == FAULT_MISSING;
    found->groups = entry_position(&head).groups;
    found->note_is_due = head.seal.shelf_id;
    found->has_stream = found->has_head = !found->note_is_due;
    if (found->note_is_due) {
        found->shelved.number = found->number;
        found->shelved.image = (ReplicaImage){head.rules,
                                              head.to,
                                              .first = 1,
                                              .last = (uint64_t)head.seal.chunks,
                                              .size = head.seal.size,
                                              .shelf_id = head.seal.shelf_id};
    }
    return true;
}

/* A stream may be missing because the world has fallen asleep since its note was read. So the note
 * is read again. */
bool shelf_locate(Broker *broker, const char *name, Whereabouts *found, Fault *fault)
{
    ShelvedWorld note;
    *found = (Whereabouts){0};
    for (bool looked = false; shelf_find(broker, name, &note, fault); looked = true) {
        if (looked && note.revision == found->shelved.revision)
            return true;
        if (!look_at_stream(broker, name, &note, found, fault))
            return false;
        if (found->has_head)
            return true;
    }
    return false;
}

bool shelf_settle(Broker *broker, const char *name, Whereabouts *found, Fault *fault)
{
    if (!shelf_locate(broker, name, found, fault))
        return false;
    if (found->note_is_due && write_note(broker, name, &found->shelved, fault))
        found->note_is_due = false;
    /* Another node may have written it first. */
    return !found->note_is_due ||
           (shelf_locate(broker, name, found, &(Fault){0}) && !found->note_is_due);
}
