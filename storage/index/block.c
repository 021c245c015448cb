#include "storage/index/block.h"
#include "core/base/memory.h"
#include "core/kernel/module.h"
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

enum { COMPRESSION_LEVEL = 1, TYPES_LIMIT = 256, FRAME_LIMIT = 1 << 30 };
/* JSON text has no byte below a space, so those from this one on can stand for an event's people.
 */
enum { FIRST_PERSON_BYTE = '\n' + 1, PERSON_BYTES = ' ' - FIRST_PERSON_BYTE };

/* Types */

static struct {
    pthread_once_t once;
    Writer list;
    const char *names[TYPES_LIMIT];
    uint32_t count;
    uint64_t digest;
} types = {PTHREAD_ONCE_INIT};

static void list_types(void)
{
    for (int number = 0; number < MODULE_COUNT; number++) {
        for (const EventType *const *type = module_at(number)->events; type && *type; type++) {
            if (is_indexed(*type) && types.count < TYPES_LIMIT) {
                types.names[types.count++] = (*type)->name;
                put_format(&types.list, "%s,", (*type)->name);
            }
        }
    }
    types.digest = text_hash(writer_text(&types.list), types.list.size);
}

/* As KithQuery lists them. */
static const char *indexed_types(void)
{
    pthread_once(&types.once, list_types);
    return types.list.at;
}

/* `types.count` if it is not indexed. */
static uint32_t type_number(const char *name, size_t size)
{
    indexed_types();
    uint32_t number = 0;
    while (number < types.count &&
           (strncmp(types.names[number], name, size) != 0 || types.names[number][size]))
        number++;
    return number;
}

/* False if the list has a type that is not indexed. */
static bool mark_types(const char *list, bool wanted[TYPES_LIMIT + 1])
{
    for (size_t size; (size = strcspn(list, ",")); list += size + (list[size] == ','))
        wanted[type_number(list, size)] = true;
    return !wanted[types.count];
}

bool index_serves(const KithQuery *query)
{
    return !query->player && query->heeded && query->types &&
           mark_types(query->types, (bool[TYPES_LIMIT + 1]){0});
}

/* Frames */

static uint64_t stamp_of(int64_t key)
{
    indexed_types();
    return hash_step(types.digest, (uint64_t)key);
}

void frame_pack(JsonText bytes, int64_t key, Writer *out)
{
    size_t room = ZSTD_compressBound(bytes.size);
    char *packed = mem_resize(NULL, room);
    size_t size = ZSTD_compress(packed, room, bytes.at, bytes.size, COMPRESSION_LEVEL);
    if (ZSTD_isError(size))
        abort(); /* Memory has run out. */
    uint64_t sum = hash_step(stamp_of(key), text_hash(packed, size));
    writer_clear(out);
    put_bytes(out, (const char *)&sum, sizeof sum);
    put_bytes(out, packed, size);
    free(packed);
}

bool frame_unpack(JsonText packed, int64_t key, Writer *out)
{
    uint64_t sum;
    if (packed.size < sizeof sum)
        return false;
    memcpy(&sum, packed.at, sizeof sum);
    JsonText frame = {packed.at + sizeof sum, packed.size - sizeof sum};
    unsigned long long size = ZSTD_getFrameContentSize(frame.at, frame.size);
    if (sum != hash_step(stamp_of(key), text_hash(frame.at, frame.size)) || size > FRAME_LIMIT)
        return false;
    writer_free(out);
    *out = (Writer){.at = mem_resize(NULL, size + 1), .size = size, .room = size + 1};
    return ZSTD_decompress(out->at, size, frame.at, frame.size) == size;
}

/* Writing */

static void put_varint(Writer *out, uint64_t number)
{
    char bytes[10];
    size_t size = 0;
    for (; number >= 0x80; number >>= 7)
        bytes[size++] = (char)(number | 0x80);
    bytes[size++] = (char)number;
    put_bytes(out, bytes, size);
}

/* The text up to the next `end`, which is passed over too. Empty once the rest is used up. */
static JsonText take_until(JsonText *rest, char end)
{
    const char *found = rest->size ? memchr(rest->at, end, rest->size) : NULL;
    JsonText piece = {rest->at, found ? (size_t)(found - rest->at) : rest->size};
    if (rest->size)
        *rest = (JsonText){rest->at + piece.size + !!found, rest->size - piece.size - !!found};
    return piece;
}

static bool same_text(JsonText a, JsonText b)
{
    return a.size == b.size && (!a.size || memcmp(a.at, b.at, a.size) == 0);
}

/* Writes the rest of an event, with a byte in place of each quoted id of `who`. */
static void put_data(Writer *out, JsonText rest, const JsonText *who, uint32_t count)
{
    const char *copied = rest.at, *end = rest.at + rest.size;
    for (const char *at = copied; (at = memchr(at, '"', (size_t)(end - at))); at++) {
        for (uint32_t i = 0; i < count; i++) {
            size_t size = who[i].size;
            if (size + 1 >= (size_t)(end - at) || at[size + 1] != '"' ||
                at[size] != who[i].at[size - 1] || memcmp(at + 1, who[i].at, size) != 0)
                continue;
            put_bytes(out, copied, (size_t)(at - copied));
            put_bytes(out, &(char){(char)(FIRST_PERSON_BYTE + i)}, 1);
            at += size + 1;
            copied = at + 1;
            break;
        }
    }
    put_bytes(out, copied, (size_t)(end - copied));
    put_bytes(out, "\n", 1);
}

/* The first bracket of an event opens `who`, and an id holds no quote. */
static bool add_event(void *context, const KithEvent *event)
{
    Block *block = context;
    JsonText rest = {event->json, event->size}, who[PERSON_BYTES];
    uint32_t count = 0;
    for (take_until(&rest, '['); *rest.at != ']'; count++) {
        take_until(&rest, '"');
        JsonText id = take_until(&rest, '"');
        put_bytes(&block->people, id.at, id.size + 1);
        if (count < PERSON_BYTES)
            who[count] = id;
    }
    put_data(&block->data, rest, who, count < PERSON_BYTES ? count : PERSON_BYTES);
    put_varint(&block->heads, (uint64_t)(event->seq - block->last_seq));
    put_varint(&block->heads, (uint64_t)(event->t - block->last_t));
    put_varint(&block->heads, type_number(event->type, strlen(event->type)));
    put_varint(&block->heads, count);
    block->last_seq = event->seq;
    block->last_t = event->t;
    return true;
}

static bool note_time(void *block, const KithEvent *event)
{
    ((Block *)block)->t = event->t;
    return false;
}

bool block_extend(Block *block, Sim *world, int64_t through)
{
    int64_t end = block_end(block_holding(block->after + 1));
    KithQuery events = event_tap(add_event, block).query, last = event_tap(note_time, block).query;
    events.types = indexed_types();
    events.heeded = last.heeded = true;
    events.after = block->through;
    block->through = events.through = through < end ? through : end;
    KithCode code = sim_events(world, &events);
    for (last.through = block->through; code == KITH_OK && last.through > block->after;
         last.through--) {
        last.after = last.through - 1;
        code = sim_events(world, &last);
    }
    return code == KITH_MORE;
}

void block_free(Block *block)
{
    writer_free(&block->heads);
    writer_free(&block->people);
    writer_free(&block->data);
    *block = (Block){0};
}

void block_pack(const Block *block, Writer *out)
{
    Writer plain = {0};
    const int64_t numbers[] = {block->after, block->through, block->t, block->last_seq,
                               block->last_t};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        put_varint(&plain, (uint64_t)numbers[i]);
    const Writer *columns[] = {&block->heads, &block->people, &block->data};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        put_varint(&plain, columns[i]->size);
        if (columns[i]->size)
            put_bytes(&plain, columns[i]->at, columns[i]->size);
    }
    frame_pack((JsonText){plain.at, plain.size}, block_holding(block->through), out);
    writer_free(&plain);
}

/* Reading */

static uint64_t take_varint(JsonText *rest)
{
    uint64_t number = 0;
    for (int shift = 0; rest->size && shift < 64; shift += 7) {
        unsigned char byte = (unsigned char)*rest->at++;
        rest->size--;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            break;
    }
    return number;
}

static JsonText bytes_of(const Writer *writer)
{
    return (JsonText){writer->at, writer->size};
}

bool block_unpack(Block *block, JsonText packed, int64_t number)
{
    block_free(block);
    Writer plain = {0};
    bool sound = frame_unpack(packed, number, &plain);
    JsonText rest = sound ? bytes_of(&plain) : (JsonText){0};
    int64_t *numbers[] = {&block->after, &block->through, &block->t, &block->last_seq,
                          &block->last_t};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        *numbers[i] = (int64_t)take_varint(&rest);
    Writer *columns[] = {&block->heads, &block->people, &block->data};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        uint64_t size = take_varint(&rest);
        sound &= size <= rest.size;
        if (sound && size) {
            put_bytes(columns[i], rest.at, size);
            rest = (JsonText){rest.at + size, rest.size - size};
        }
    }
    writer_free(&plain);
    return sound;
}

static void put_quoted(Writer *out, JsonText id)
{
    put_bytes(out, "\"", 1);
    put_bytes(out, id.at, id.size);
    put_bytes(out, "\"", 1);
}

/* The reverse of add_event. */
static void put_event_text(Writer *out, const KithEvent *event, JsonText people, uint64_t count,
                           JsonText data)
{
    JsonText who[PERSON_BYTES] = {0};
    put_object(out);
    put_int(put_key(out, "seq"), event->seq);
    put_fixed(put_key(out, "t"), event->t);
    put_format(out, ",\"type\":\"%s\",\"who\":[", event->type);
    for (uint64_t i = 0; i < count; i++) {
        JsonText id = take_until(&people, '"');
        put_bytes(out, ",", i > 0);
        put_quoted(out, id);
        if (i < PERSON_BYTES)
            who[i] = id;
    }
    size_t copied = 0;
    for (size_t i = 0; i < data.size; i++) {
        unsigned place = (unsigned char)data.at[i] - (unsigned)FIRST_PERSON_BYTE;
        if (place >= PERSON_BYTES || place >= count)
            continue;
        put_bytes(out, data.at + copied, i - copied);
        put_quoted(out, who[place]);
        copied = i + 1;
    }
    put_bytes(out, data.at + copied, data.size - copied);
}

int64_t block_read(const Block *block, const KithQuery *query)
{
    bool wanted[TYPES_LIMIT + 1] = {0};
    mark_types(query->types, wanted);
    JsonText heads = bytes_of(&block->heads), people = bytes_of(&block->people),
             data = bytes_of(&block->data), who = {query->who, query->who ? strlen(query->who) : 0};
    Writer text = {0};
    KithEvent event = {0};
    int64_t taken = 0;
    while (heads.size) {
        event.seq = (int64_t)((uint64_t)event.seq + take_varint(&heads));
        event.t = (Fixed)((uint64_t)event.t + take_varint(&heads));
        uint64_t type = take_varint(&heads), count = take_varint(&heads);
        JsonText own_people = people, own_data = take_until(&data, '\n');
        if (type >= types.count || count > people.size || !own_data.size)
            break;
        bool named = !query->who;
        for (uint64_t i = 0; i < count; i++)
            named |= same_text(take_until(&people, '"'), who);
        if (!named || !wanted[type] || event.seq <= query->after || event.seq > query->through ||
            event.t < query->since || event.t > query->until)
            continue;
        event.type = types.names[type];
        writer_clear(&text);
        put_event_text(&text, &event, own_people, count, own_data);
        event.json = text.at;
        event.size = text.size;
        query->take(query->context, &event);
        taken++;
    }
    writer_free(&text);
    return taken;
}

void block_people(const Block *block, void (*visit)(void *context, JsonText id), void *context)
{
    for (JsonText rest = bytes_of(&block->people); rest.size;)
        visit(context, take_until(&rest, '"'));
}
