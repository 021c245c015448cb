#include "server/cluster/shelf.h"
#include "server/cluster/placement.h"
#include <string.h>

#define NOTE_SHAPE "{s:I,s:i,s:[II],s:I,s:I,s:I}"

typedef struct {
    char text[sizeof "world.00." + WORLD_NAME_LIMIT];
} NoteKey;

static NoteKey key_in_part(int part, const char *name)
{
    NoteKey key;
    snprintf(key.text, sizeof key.text, "world.%02x.%s", (unsigned char)part, name);
    return key;
}

static NoteKey note_key(const char *name)
{
    return key_in_part((int)(placement_score(0, name) % SHELF_PARTS), name);
}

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

bool shelf_replace(Broker *broker, const char *name, const ShelvedWorld *old,
                   const ShelvedWorld *world, Fault *fault)
{
    const ReplicaImage *image = &world->image;
    json_t *note = json_pack(NOTE_SHAPE, "number", (json_int_t)world->number, "rules", image->rules,
                             "at", (json_int_t)image->at.term, (json_int_t)image->at.groups, "id",
                             (json_int_t)image->shelf_id, "chunks", (json_int_t)image->last, "size",
                             (json_int_t)image->size);
    Writer text = {0};
    put_json(&text, note);
    bool replaced = bucket_swap(broker, BUCKET_SHELF, note_key(name).text, writer_text(&text),
                                old->revision, fault);
    writer_free(&text);
    json_decref(note);
    return replaced;
}

bool shelf_remove(Broker *broker, const char *name, int64_t number, Fault *fault)
{
    ShelvedWorld world;
    if (!shelf_find(broker, name, &world, fault))
        return false;
    if (world.number != number)
        return true;
    image_unshelve(broker, &world.image);
    return bucket_remove(broker, BUCKET_SHELF, note_key(name).text, fault);
}

bool shelf_names(Broker *broker, int part, Keys *names, Fault *fault)
{
    return bucket_keys(broker, BUCKET_SHELF, key_in_part(part, "").text, names, fault);
}

/* A world is shelved before its stream is deleted, so looking in the other order cannot miss it. */
bool shelf_locate(Broker *broker, const char *name, Whereabouts *found, Fault *fault)
{
    WorldStream stream;
    StreamState state = {0};
    StreamEntry head;
    stream_init(&stream, broker, name);
    *found = (Whereabouts){.has_stream = stream_state(&stream, &state, fault)};
    found->number = stream.number = state.number;
    stream.has_head = found->has_stream;
    if ((found->has_head = state.last && stream_head(&stream, &head, fault))) {
        found->groups = entry_position(&head).groups;
        return true;
    }
    bool is_empty = found->has_stream && !state.last;
    if ((!is_empty && fault->kind != FAULT_MISSING) ||
        !shelf_find(broker, name, &found->shelved, fault))
        return false;
    if (!found->has_stream)
        found->number = found->shelved.number;
    found->groups = found->shelved.number == found->number ? found->shelved.image.at.groups : 0;
    return true;
}
