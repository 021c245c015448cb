/* Writing a block. layout.h describes the result. */
#include "storage/index/block.h"
#include "core/base/memory.h"
#include "core/base/sort.h"
#include "core/schema/type.h"
#include "storage/index/layout.h"
#include <stdlib.h>
#include <string.h>

enum { WHOLE_DIGITS_LIMIT = 12, FRACTION_DIGITS_LIMIT = 6 };

/* Where a form or an id lies in its column. */
typedef struct {
    uint32_t start, size;
} Piece;

/* The forms or the ids that a block has. */
typedef struct {
    VEC(Piece) pieces;
    Index by_hash; /* The place of the latest with each hash, plus 1. */
} Dictionary;

typedef VEC(uint64_t) NumberStream;

typedef struct {
    KithEvent event;
    Writer json;
} Guest;

typedef struct BlockContents {
    Writer columns[COLUMN_COUNT];
    Dictionary forms, ids;
    VEC(NumberStream) streams;
    Index stream_by_word; /* Its place, plus 1. */
    int64_t last_seq;
    Fixed last_t;
    VEC(Guest) guests;
    VEC(int64_t) causes; /* Those that are yet to be looked up. */
    Index causes_met;
    Writer slots, text, form; /* Of the event in hand. */
} BlockContents;

static void put_varint(Writer *out, uint64_t number)
{
    char bytes[10];
    size_t size = 0;
    for (; number >= 0x80; number >>= 7)
        bytes[size++] = (char)(number | 0x80);
    bytes[size++] = (char)number;
    put_bytes(out, bytes, size);
}

static void put_sized(Writer *out, const Writer *bytes)
{
    put_varint(out, bytes->size);
    if (bytes->size)
        put_bytes(out, bytes->at, bytes->size);
}

/* Writes a reference to these bytes, and adds them to their column if they are new. */
static void put_reference(Writer *references, Dictionary *dictionary, Writer *column,
                          JsonText bytes)
{
    uint64_t key = text_hash(bytes.at, bytes.size) | 1;
    uint64_t place = index_get(&dictionary->by_hash, key);
    Piece known = place ? dictionary->pieces.at[place - 1] : (Piece){0};
    if (place && known.size == bytes.size &&
        memcmp(column->at + known.start, bytes.at, bytes.size) == 0) {
        put_varint(references, dictionary->pieces.count + 1 - place);
        return;
    }
    put_varint(references, 0);
    vec_push(&dictionary->pieces, (Piece){(uint32_t)column->size, (uint32_t)bytes.size});
    index_put(&dictionary->by_hash, key, dictionary->pieces.count);
    put_bytes(column, bytes.at, bytes.size);
}

/* Cutting an event up */

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static bool is_letter(char byte)
{
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

static size_t count_digits(const char *at, const char *end)
{
    size_t count = 0;
    while (at + count < end && is_digit(at[count]))
        count++;
    return count;
}

/* The stream for a number that follows the form's text so far. The last stream takes all that the
 * others have no room for. */
static uint32_t stream_for(BlockContents *contents, bool fraction)
{
    enum { LOOKED_BACK = 24 };
    const char *text = contents->text.at;
    size_t end = contents->text.size, least = end > LOOKED_BACK ? end - LOOKED_BACK : 0;
    while (end > least && !is_letter(text[end - 1]))
        end--;
    size_t start = end;
    while (start > least && is_letter(text[start - 1]))
        start--;
    uint64_t key = hash_step(text_hash(text + start, end - start), fraction) | 1;
    if (!index_get(&contents->stream_by_word, key)) {
        if (contents->streams.count < STREAMS_LIMIT)
            vec_add(&contents->streams);
        index_put(&contents->stream_by_word, key, contents->streams.count);
    }
    return (uint32_t)index_get(&contents->stream_by_word, key) - 1;
}

/* Takes the digits at `at` as a number, unless writing that number would not give them back. Gives
 * where they end. */
static const char *add_number(BlockContents *contents, const char *at, const char *end)
{
    size_t whole = count_digits(at, end);
    if (whole > WHOLE_DIGITS_LIMIT || (whole > 1 && *at == '0')) {
        put_bytes(&contents->text, at, whole);
        return at + whole;
    }
    uint64_t value = 0;
    for (; whole; whole--)
        value = 10 * value + (uint64_t)(*at++ - '0');
    size_t decimals = at < end && *at == '.' ? count_digits(at + 1, end) : 0;
    bool fraction = decimals && decimals <= FRACTION_DIGITS_LIMIT && at[decimals] != '0';
    for (size_t i = 1; fraction && i <= FRACTION_DIGITS_LIMIT; i++)
        value = 10 * value + (i <= decimals ? (uint64_t)(at[i] - '0') : 0);
    uint32_t stream = stream_for(contents, fraction);
    vec_push(&contents->streams.at[stream], value);
    put_bytes(&contents->slots, &(char){(char)stream}, 1);
    put_bytes(&contents->text, &(char){fraction ? FRACTION_BYTE : WHOLE_BYTE}, 1);
    return fraction ? at + 1 + decimals : at;
}

/* Which of `who` is quoted at `at`, or `count` for none. Each has its closing quote. */
static uint32_t person_quoted(const char *at, const char *end, const JsonText *who, uint32_t count)
{
    uint32_t i = 0;
    while (i < count && !(who[i].size < (size_t)(end - at) && at[who[i].size] == '"' &&
                          memcmp(at + 1, who[i].at, who[i].size) == 0))
        i++;
    return i;
}

static void add_data(BlockContents *contents, JsonText data, const JsonText *who, uint32_t count)
{
    const char *copied = data.at, *end = data.at + data.size;
    for (const char *at = copied; at < end;) {
        uint32_t person = *at == '"' ? person_quoted(at, end, who, count) : count;
        if (person == count && !is_digit(*at)) {
            at++;
            continue;
        }
        put_bytes(&contents->text, copied, (size_t)(at - copied));
        if (person < count)
            put_bytes(&contents->text, &(char){(char)(FIRST_PERSON_BYTE + person)}, 1);
        copied = at = person < count ? at + 1 + who[person].size : add_number(contents, at, end);
    }
    put_bytes(&contents->text, copied, (size_t)(end - copied));
}

static BlockContents *contents_of(Block *block)
{
    return block->contents ? block->contents : (block->contents = mem_new(sizeof(BlockContents)));
}

/* The first bracket of an event opens `who`, and an id holds no quote. */
static void write_event(BlockContents *contents, const KithEvent *event, uint32_t first_type)
{
    Writer *columns = contents->columns, *form = &contents->form;
    JsonText rest = {event->json, event->size}, who[PERSON_BYTES];
    uint32_t count = 0;
    for (take_until(&rest, '['); *rest.at != ']'; count++) {
        take_until(&rest, '"');
        JsonText id = take_until(&rest, '"');
        id.size++;
        put_reference(&columns[COLUMN_ID_REFERENCES], &contents->ids, &columns[COLUMN_IDS], id);
        if (count < PERSON_BYTES)
            who[count] = id;
    }
    writer_clear(&contents->slots);
    writer_clear(&contents->text);
    add_data(contents, rest, who, count < PERSON_BYTES ? count : PERSON_BYTES);
    writer_clear(form);
    put_varint(form, first_type + indexed_type_number(event->type, strlen(event->type)));
    put_varint(form, count);
    put_sized(form, &contents->slots);
    put_sized(form, &contents->text);
    put_reference(&columns[COLUMN_FORM_REFERENCES], &contents->forms, &columns[COLUMN_FORMS],
                  (JsonText){form->at, form->size});
    put_varint(&columns[COLUMN_SEQS], (uint64_t)event->seq - (uint64_t)contents->last_seq);
    put_varint(&columns[COLUMN_TIMES], (uint64_t)event->t - (uint64_t)contents->last_t);
    contents->last_seq = event->seq;
    contents->last_t = event->t;
}

/* Guests */

/* 0 for none. An event that has `because` ends with it. */
static int64_t cause_of(const KithEvent *event)
{
    static const char key[] = "\"because\":";
    const char *digits = event->json + event->size - strlen("}}");
    while (is_digit(digits[-1]))
        digits--;
    bool named = (size_t)(digits - event->json) > strlen(key) &&
                 memcmp(digits - strlen(key), key, strlen(key)) == 0;
    return named ? strtoll(digits, NULL, 10) : 0;
}

static bool add_event(void *block, const KithEvent *event)
{
    BlockContents *contents = contents_of(block);
    write_event(contents, event, 0);
    int64_t cause = cause_of(event);
    if (cause > 0 && !index_get(&contents->causes_met, (uint64_t)cause)) {
        index_put(&contents->causes_met, (uint64_t)cause, 1);
        vec_push(&contents->causes, cause);
    }
    return true;
}

static bool add_guest(void *block, const KithEvent *event)
{
    Guest *guest = vec_add(&contents_of(block)->guests);
    put_bytes(&guest->json, event->json, event->size);
    guest->event = (KithEvent){event->seq, event->t, event->type, guest->json.at, event->size};
    return true;
}

static bool stop(void *context, const KithEvent *event)
{
    (void)context, (void)event;
    return false;
}

/* Takes in the causes that are still in memory, and that only being unheeded kept out. */
static void invite_causes(Block *block, Sim *world)
{
    BlockContents *contents = contents_of(block);
    EACH (const int64_t, cause, contents->causes) {
        KithQuery heeded = event_tap(stop, NULL).query, any = event_tap(add_guest, block).query;
        heeded.after = any.after = *cause - 1;
        heeded.through = any.through = *cause;
        heeded.heeded = true;
        any.types = indexed_types()->list.at;
        if (*cause > world->status.events_dropped && sim_events(world, &heeded) == KITH_OK)
            sim_events(world, &any);
    }
    contents->causes.count = 0;
}

static int by_seq(const void *first, const void *second)
{
    const Guest *a = first, *b = second;
    return (a->event.seq > b->event.seq) - (a->event.seq < b->event.seq);
}

/* The block */

static bool note_time(void *block, const KithEvent *event)
{
    ((Block *)block)->t = event->t;
    return false;
}

bool block_extend(Block *block, Sim *world, int64_t through)
{
    int64_t end = block_end(block_holding(block->after + 1));
    KithQuery events = event_tap(add_event, block).query, last = event_tap(note_time, block).query;
    events.types = indexed_types()->list.at;
    events.heeded = last.heeded = true;
    events.after = block->through;
    block->through = events.through = through < end ? through : end;
    KithCode code = sim_events(world, &events);
    invite_causes(block, world);
    for (last.through = block->through; code == KITH_OK && last.through > block->after;
         last.through--) {
        last.after = last.through - 1;
        code = sim_events(world, &last);
    }
    return code == KITH_MORE;
}

Block block_reopen(const BlockReader *reader)
{
    Block block = {reader->after, reader->through, reader->t};
    KithQuery all = event_tap(add_event, &block).query;
    TypeSet types = types_listed(indexed_types()->list.at);
    block_read(reader, &all, &types, NULL);
    contents_of(&block)->causes.count = 0;
    all.take = add_guest;
    types = types_of_guests();
    block_read(reader, &all, &types, NULL);
    return block;
}

static void dictionary_free(Dictionary *dictionary)
{
    vec_free(&dictionary->pieces);
    index_free(&dictionary->by_hash);
}

void block_free(Block *block)
{
    BlockContents *contents = block->contents;
    *block = (Block){0};
    if (!contents)
        return;
    for (int i = 0; i < COLUMN_COUNT; i++)
        writer_free(&contents->columns[i]);
    dictionary_free(&contents->forms);
    dictionary_free(&contents->ids);
    EACH (NumberStream, stream, contents->streams)
        vec_free(stream);
    vec_free(&contents->streams);
    index_free(&contents->stream_by_word);
    EACH (Guest, guest, contents->guests)
        writer_free(&guest->json);
    vec_free(&contents->guests);
    vec_free(&contents->causes);
    index_free(&contents->causes_met);
    writer_free(&contents->slots);
    writer_free(&contents->text);
    writer_free(&contents->form);
    free(contents);
}

/* Values that recur compress better as they are, so differences must be much shorter to be used. */
static void put_stream(Writer *out, const NumberStream *stream)
{
    Writer values = {0}, differences = {0};
    put_varint(&values, STREAM_OF_VALUES);
    put_varint(&differences, STREAM_OF_DIFFERENCES);
    uint64_t last = 0;
    EACH (const uint64_t, value, *stream) {
        put_varint(&values, *value);
        put_varint(&differences, *value >= last ? 2 * (*value - last) : 2 * (last - *value) - 1);
        last = *value;
    }
    put_sized(out, 3 * differences.size < 2 * values.size ? &differences : &values);
    writer_free(&values);
    writer_free(&differences);
}

void block_pack(Block *block, Writer *out)
{
    BlockContents *contents = contents_of(block);
    if (contents->guests.count > 1)
        stable_sort(contents->guests.at, contents->guests.count, sizeof(Guest), by_seq);
    EACH (const Guest, guest, contents->guests)
        write_event(contents, &guest->event, GUEST_TYPES);
    Writer plain = {0};
    put_varint(&plain, (uint64_t)block->after);
    put_varint(&plain, (uint64_t)block->through);
    put_varint(&plain, (uint64_t)block->t);
    for (int i = 0; i < COLUMN_COUNT; i++)
        put_sized(&plain, &contents->columns[i]);
    EACH (const NumberStream, stream, contents->streams)
        put_stream(&plain, stream);
    frame_pack((JsonText){plain.at, plain.size}, block_holding(block->through), out);
    writer_free(&plain);
}
