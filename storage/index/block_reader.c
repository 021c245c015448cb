/* Reading a block, as layout.h describes it. A file may come from anywhere, so no size or reference
 * in it is trusted. */
#include "core/base/format.h"
#include "storage/index/block.h"
#include "storage/index/layout.h"
#include <string.h>

/* 0 once the rest is used up. */
static inline uint64_t take_varint(JsonText *rest)
{
    const unsigned char *at = (const unsigned char *)rest->at;
    uint64_t number = 0;
    for (size_t i = 0; i < rest->size && i < 10; i++) {
        number |= (uint64_t)(at[i] & 0x7f) << 7 * i;
        if (at[i] < 0x80) {
            *rest = (JsonText){rest->at + i + 1, rest->size - i - 1};
            return number;
        }
    }
    rest->size = 0;
    return 0;
}

static inline JsonText take_sized(JsonText *rest)
{
    uint64_t size = take_varint(rest);
    JsonText piece = {rest->at, size < rest->size ? size : rest->size};
    *rest = (JsonText){rest->at + piece.size, rest->size - piece.size};
    return piece;
}

bool block_load(BlockReader *reader, JsonText packed, int64_t number)
{
    if (!frame_unpack(&reader->frames, packed, number, &reader->body))
        return false;
    reader->after = (int64_t)take_varint(&reader->body);
    reader->through = (int64_t)take_varint(&reader->body);
    reader->t = (Fixed)take_varint(&reader->body);
    return true;
}

void block_reader_free(BlockReader *reader)
{
    frame_reader_free(&reader->frames);
}

static JsonText column_of(const BlockReader *reader, BlockColumn column)
{
    JsonText rest = reader->body, found = take_sized(&rest);
    for (; column; column--)
        found = take_sized(&rest);
    return found;
}

void block_people(const BlockReader *reader, void (*visit)(void *context, JsonText id),
                  void *context)
{
    for (JsonText rest = column_of(reader, COLUMN_IDS); rest.size;)
        visit(context, take_until(&rest, '"'));
}

/* Walking the events */

typedef struct {
    uint64_t type, people;
    JsonText slots, text;
} Form;

/* Streams are read only for the events that are wanted, so each keeps count of what it must skip.
 */
typedef struct {
    JsonText rest;
    uint64_t last;
    uint32_t passed;
    bool differences;
} StreamCursor;

typedef struct {
    JsonText columns[COLUMN_COUNT];
    StreamCursor streams[STREAMS_LIMIT];
    VEC(Form) forms;   /* Those met so far. */
    VEC(JsonText) ids; /* Read only as far as is needed. */
    uint64_t ids_met;
    VEC(uint64_t) who; /* Of the event in hand, as places in `ids`. */
    Writer text;
} Walk;

static void walk_open(Walk *walk, JsonText body)
{
    *walk = (Walk){0};
    for (int i = 0; i < COLUMN_COUNT; i++)
        walk->columns[i] = take_sized(&body);
    for (StreamCursor *at = walk->streams; body.size && at < walk->streams + STREAMS_LIMIT; at++) {
        at->rest = take_sized(&body);
        at->differences = take_varint(&at->rest) == STREAM_OF_DIFFERENCES;
    }
    vec_reserve(&walk->forms, 256);
    vec_reserve(&walk->ids, 512);
}

static void walk_close(Walk *walk)
{
    vec_free(&walk->forms);
    vec_free(&walk->ids);
    vec_free(&walk->who);
    writer_free(&walk->text);
}

static uint64_t next_number(StreamCursor *stream)
{
    for (uint32_t left = stream->passed + 1; left; left--) {
        uint64_t read = take_varint(&stream->rest);
        stream->last = stream->differences ? stream->last + (read >> 1 ^ -(read & 1)) : read;
    }
    stream->passed = 0;
    return stream->last;
}

/* NULL if the block is unsound. */
static const Form *next_form(Walk *walk)
{
    uint64_t back = take_varint(&walk->columns[COLUMN_FORM_REFERENCES]);
    if (back)
        return back <= walk->forms.count ? &walk->forms.at[walk->forms.count - back] : NULL;
    JsonText *rest = &walk->columns[COLUMN_FORMS];
    Form form;
    form.type = take_varint(rest);
    form.people = take_varint(rest);
    form.slots = take_sized(rest);
    form.text = take_sized(rest);
    vec_push(&walk->forms, form);
    return &walk->forms.at[walk->forms.count - 1];
}

/* False if the block is unsound. */
static bool next_people(Walk *walk, uint64_t count)
{
    JsonText *references = &walk->columns[COLUMN_ID_REFERENCES];
    if (count > references->size)
        return false;
    vec_reserve(&walk->who, (uint32_t)count);
    for (walk->who.count = 0; walk->who.count < count;) {
        uint64_t back = take_varint(references);
        if (back > walk->ids_met)
            return false;
        walk->who.at[walk->who.count++] = walk->ids_met - back;
        walk->ids_met += !back;
    }
    return true;
}

static void put_id(Walk *walk, uint64_t place)
{
    while (walk->ids.count <= place)
        vec_push(&walk->ids, take_until(&walk->columns[COLUMN_IDS], '"'));
    put_bytes(&walk->text, "\"", 1);
    put_bytes(&walk->text, walk->ids.at[place].at, walk->ids.at[place].size);
    put_bytes(&walk->text, "\"", 1);
}

static void put_number(Writer *out, uint64_t value, bool fraction)
{
    char *at = writer_reserve(out, NUMBER_ROOM + FORMAT_SLACK);
    int64_t number = (int64_t)(value & INT64_MAX);
    writer_end_at(out, fraction ? format_fixed(at, number) : format_int(at, number));
}

/* The reverse of write_event in block.c. */
static void put_event_text(Walk *walk, const KithEvent *event, const Form *form)
{
    Writer *out = &walk->text;
    writer_clear(out);
    put_object(out);
    put_int(put_key(out, "seq"), event->seq);
    put_fixed(put_key(out, "t"), event->t);
    put_text(put_key(out, "type"), event->type);
    put_array(put_key(out, "who"));
    for (uint32_t i = 0; i < walk->who.count; i++) {
        put_bytes(out, ",", i > 0);
        put_id(walk, walk->who.at[i]);
    }
    size_t copied = 0, slot = 0;
    for (size_t i = 0; i < form->text.size; i++) {
        unsigned byte = (unsigned char)form->text.at[i];
        if (byte >= ' ')
            continue;
        put_bytes(out, form->text.at + copied, i - copied);
        copied = i + 1;
        if (byte - FIRST_PERSON_BYTE < walk->who.count)
            put_id(walk, walk->who.at[byte - FIRST_PERSON_BYTE]);
        else if (slot < form->slots.size)
            put_number(out, next_number(&walk->streams[(unsigned char)form->slots.at[slot++]]),
                       byte == FRACTION_BYTE);
    }
    put_bytes(out, form->text.at + copied, form->text.size - copied);
}

#define ANYONE UINT64_MAX

/* The place of an id among the block's, or ANYONE for NULL. False if the block does not have it. */
static bool find_id(JsonText ids, const char *id, uint64_t *place)
{
    *place = id ? 0 : ANYONE;
    size_t size = id ? strlen(id) : 0;
    const char *found = ids.at, *end = ids.at + ids.size;
    for (; id && (found = memmem(found, (size_t)(end - found), id, size)); found++) {
        if ((found > ids.at && found[-1] != '"') || found + size == end || found[size] != '"')
            continue;
        for (const char *at = ids.at; at < found; at++)
            *place += *at == '"';
        return true;
    }
    return !id;
}

static bool names(const Walk *walk, uint64_t place)
{
    bool named = place == ANYONE;
    EACH (const uint64_t, each, walk->who)
        named |= *each == place;
    return named;
}

int64_t block_read(const BlockReader *reader, const KithQuery *query, const TypeSet *types,
                   const char *with)
{
    JsonText ids = column_of(reader, COLUMN_IDS);
    uint64_t first, second;
    if (!find_id(ids, query->who, &first) || !find_id(ids, with, &second))
        return 0;
    const IndexedTypes *indexed = indexed_types();
    Walk walk;
    walk_open(&walk, reader->body);
    KithEvent event = {0};
    int64_t taken = 0;
    for (const Form *form; walk.columns[COLUMN_SEQS].size && (form = next_form(&walk)) &&
                           form->type < sizeof types->has && next_people(&walk, form->people);) {
        event.seq = (int64_t)((uint64_t)event.seq + take_varint(&walk.columns[COLUMN_SEQS]));
        event.t = (Fixed)((uint64_t)event.t + take_varint(&walk.columns[COLUMN_TIMES]));
        if (!names(&walk, first) || !names(&walk, second) || !types->has[form->type] ||
            event.seq <= query->after || event.seq > query->through || event.t < query->since ||
            event.t > query->until) {
            for (size_t i = 0; i < form->slots.size; i++)
                walk.streams[(unsigned char)form->slots.at[i]].passed++;
            continue;
        }
        event.type = indexed->names[form->type % GUEST_TYPES];
        put_event_text(&walk, &event, form);
        event.json = walk.text.at;
        event.size = walk.text.size;
        query->take(query->context, &event);
        taken++;
    }
    walk_close(&walk);
    return taken;
}
