#include "server/runner/censor.h"
#include <string.h>

bool is_shown_to(Player player, const Batch *batch, const FeedEvent *event)
{
    if (!player.hash || event->seen_by_all)
        return true;
    for (uint32_t i = 0; i < event->audience.count; i++)
        if (batch->audience[event->audience.start + i] == player.number)
            return true;
    return false;
}

static JsonText text_of(const Batch *batch, const FeedEvent *event)
{
    return (JsonText){batch->text + event->text.start, event->text.count};
}

/* The flags of the fields that are kept from them. 0 if the event has none such. */
static unsigned withheld(Player player, const Batch *batch, const FeedEvent *event)
{
    const Type *type = event->type->data;
    unsigned flags = 0;
    for (uint32_t i = 0; player.hash && i < type->count; i++)
        flags |= type->fields[i].flags;
    bool own = event->who.count && batch->who[event->who.start] == player.hash;
    return flags & (own ? SECRET : SECRET | PRIVATE);
}

static void put_data(const Type *type, JsonText data, unsigned hidden, Writer *out)
{
    put_object(out);
    for (const Field *field = type->fields; field < type->fields + type->count; field++) {
        JsonText value = field->flags & hidden ? (JsonText){0} : json_text_get(data, field->name);
        if (value.at)
            put_raw(put_key(out, field->name), value.at, value.size);
    }
    put_object_end(out);
}

/* Those of `who` whom `data` still names. */
static json_t *still_named(JsonText who, const Writer *data)
{
    json_t *people = json_loadb(who.at, who.size, 0, NULL);
    Writer quoted = {0};
    for (size_t i = json_array_size(people); i--;) {
        writer_clear(&quoted);
        put_json(&quoted, json_array_get(people, i));
        if (!memmem(data->at, data->size, quoted.at, quoted.size))
            json_array_remove(people, i);
    }
    writer_free(&quoted);
    return people;
}

/* Writes the event's data, and gives its `who`. */
static json_t *censor(const Batch *batch, const FeedEvent *event, unsigned hidden, Writer *data)
{
    JsonText whole = text_of(batch, event);
    put_data(event->type->data, json_text_get(whole, "data"), hidden, data);
    return still_named(json_text_get(whole, "who"), data);
}

bool is_shown_to_involve(Player player, const Batch *batch, const FeedEvent *event, uint64_t who)
{
    if (!batch_involves(batch, event, who))
        return false;
    unsigned hidden = withheld(player, batch, event);
    if (!hidden)
        return true;
    Writer data = {0};
    json_t *people = censor(batch, event, hidden, &data), *id;
    bool named = false;
    size_t i;
    json_array_foreach (people, i, id)
        named |= text_hash(json_string_value(id), json_string_length(id)) == who;
    json_decref(people);
    writer_free(&data);
    return named;
}

void put_event_for(Player player, const Batch *batch, const FeedEvent *event, Writer *out)
{
    JsonText whole = text_of(batch, event);
    unsigned hidden = withheld(player, batch, event);
    if (!hidden) {
        put_bytes(out, whole.at, whole.size);
        return;
    }
    Writer data = {0}, rest = {0};
    json_t *people = censor(batch, event, hidden, &data);
    put_json(&rest, people);
    put_raw(put_key(&rest, "data"), data.at, data.size);
    put_object_end(&rest);
    put_bytes(out, whole.at, (size_t)(json_text_get(whole, "who").at - whole.at));
    put_bytes(out, rest.at, rest.size);
    json_decref(people);
    writer_free(&data);
    writer_free(&rest);
}
