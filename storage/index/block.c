/* Writing a block. layout.h describes the result. */
#include "storage/index/block.h"
#include "core/base/format.h"
#include "core/base/memory.h"
#include "core/base/sort.h"
#include "core/schema/type.h"
#include "storage/index/layout.h"
#include <stdlib.h>
#include <string.h>

enum { WHOLE_DIGITS_LIMIT = 12, FRACTION_DIGITS_LIMIT = 6, VARINT_ROOM = 10 };

/* Where an id, or the text of a form, lies in its column. */
typedef struct {
    uint32_t start, size;
    /* Only for a form: where its numbers' stream bytes lie, its type and its count of people. */
    uint32_t slots, type, people;
} Piece;

/* The forms or the ids that a block has. */
typedef struct {
    VEC(Piece) pieces;
    Index by_hash; /* The place of the latest with each hash, plus 1. */
} Dictionary;

/* It is written in both ways, and the better is stored. */
typedef struct {
    Writer values, differences;
    uint64_t last;
} NumberStream;

typedef struct {
    KithEvent event;
    Writer json;
} Guest;

typedef struct BlockContents {
    Writer columns[COLUMN_COUNT];
    Dictionary forms, ids;
    VEC(NumberStream) streams;
    Index stream_by_word; /* Its place, plus 1. */
    Index type_numbers;   /* By the address of a type's name, plus 1. */
    int64_t last_seq;
    Fixed last_t;
    VEC(Guest) guests;
    VEC(int64_t) causes; /* Those that are yet to be looked up. */
    Index causes_met;
    /* Of the event in hand. */
    Writer text;
    VEC(uint64_t) numbers;
} BlockContents;

static inline void put_varint(Writer *out, uint64_t number)
{
    char *at = writer_reserve(out, VARINT_ROOM);
    for (; number >= 0x80; number >>= 7)
        *at++ = (char)(number | 0x80);
    *at++ = (char)number;
    writer_end_at(out, at);
}

static void put_sized(Writer *out, const Writer *bytes)
{
    put_varint(out, bytes->size);
    if (bytes->size)
        put_bytes(out, bytes->at, bytes->size);
}

/* Writes a reference to the piece that has these bytes, and the same type and people as `like`.
 * The caller must write a new one to the column, and set its `start`. */
static Piece *put_reference(Writer *references, Dictionary *dictionary, const Writer *column,
                            JsonText bytes, Piece like, bool *is_new)
{
    uint64_t key =
        (text_hash(bytes.at, bytes.size) + 2 * ((uint64_t)like.type << 32 | like.people)) | 1;
    uint64_t place = index_get(&dictionary->by_hash, key);
    Piece *known = place ? &dictionary->pieces.at[place - 1] : NULL;
    *is_new = !known || known->size != bytes.size || known->type != like.type ||
              known->people != like.people ||
              memcmp(column->at + known->start, bytes.at, bytes.size) != 0;
    put_varint(references, *is_new ? 0 : dictionary->pieces.count + 1 - place);
    if (!*is_new)
        return known;
    if (dictionary->pieces.count == dictionary->pieces.room)
        vec_reserve(&dictionary->pieces, 2 * dictionary->pieces.count + 64);
    Piece *added = vec_add(&dictionary->pieces);
    *added = like;
    added->size = (uint32_t)bytes.size;
    index_put(&dictionary->by_hash, key, dictionary->pieces.count);
    return added;
}

/* Appends the bytes, and gives where they start. */
static uint32_t put_piece(Writer *column, JsonText bytes)
{
    put_bytes(column, bytes.at, bytes.size);
    return (uint32_t)(column->size - bytes.size);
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

/* The stream for the number at this place in a form's text. The last stream takes all that the
 * others have no room for. */
static uint32_t stream_for(BlockContents *contents, const char *text, size_t end)
{
    enum { LOOKED_BACK = 24 };
    bool fraction = text[end] == FRACTION_BYTE;
    size_t least = end > LOOKED_BACK ? end - LOOKED_BACK : 0;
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
 * where they end, and moves `*text` on. */
static const char *cut_number(BlockContents *contents, const char *at, const char *end, char **text)
{
    size_t whole = count_digits(at, end);
    if (whole > WHOLE_DIGITS_LIMIT || (whole > 1 && *at == '0')) {
        *text = (char *)memcpy(*text, at, whole) + whole;
        return at + whole;
    }
    uint64_t value = 0;
    for (; whole; whole--)
        value = 10 * value + (uint64_t)(*at++ - '0');
    size_t decimals = at < end && *at == '.' ? count_digits(at + 1, end) : 0;
    bool fraction = decimals && decimals <= FRACTION_DIGITS_LIMIT && at[decimals] != '0';
    for (size_t i = 1; fraction && i <= FRACTION_DIGITS_LIMIT; i++)
        value = 10 * value + (i <= decimals ? (uint64_t)(at[i] - '0') : 0);
    vec_push(&contents->numbers, value);
    *(*text)++ = fraction ? FRACTION_BYTE : WHOLE_BYTE;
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

/* Sets `text` and `numbers`. An id is looked for only where a byte could be the first of one. */
static void cut_data(BlockContents *contents, JsonText data, const JsonText *who, uint32_t count)
{
    bool stops[256] = {0};
    memset(stops + '0', true, 10);
    for (uint32_t i = 0; i < count; i++)
        stops[(unsigned char)*who[i].at] = true;
    writer_clear(&contents->text);
    contents->numbers.count = 0;
    char *text = writer_reserve(&contents->text, data.size + 1), *start = text;
    for (const char *at = data.at, *end = at + data.size; at < end;) {
#pragma GCC unroll 8
        for (; at < end; at++) {
            char byte = *at;
            if (stops[(unsigned char)byte])
                break;
            *text++ = byte;
        }
        if (at == end)
            break;
        uint32_t person =
            text > start && text[-1] == '"' ? person_quoted(at - 1, end, who, count) : count;
        if (person < count) {
            text[-1] = (char)(FIRST_PERSON_BYTE + person);
            at += who[person].size;
        } else if (is_digit(*at)) {
            at = cut_number(contents, at, end, &text);
        } else {
            *text++ = *at++;
        }
    }
    writer_end_at(&contents->text, text);
}

/* Adds the form of the event in hand to its column. */
static void put_form(BlockContents *contents, Piece *form)
{
    Writer *column = &contents->columns[COLUMN_FORMS];
    const char *text = contents->text.at;
    put_varint(column, form->type);
    put_varint(column, form->people);
    put_varint(column, contents->numbers.count);
    form->slots = (uint32_t)column->size;
    char *slot = writer_reserve(column, contents->numbers.count);
    for (size_t i = 0; i < form->size; i++)
        if (text[i] == WHOLE_BYTE || text[i] == FRACTION_BYTE)
            *slot++ = (char)stream_for(contents, text, i);
    writer_end_at(column, slot);
    put_varint(column, form->size);
    form->start = put_piece(column, (JsonText){text, form->size});
}

static void add_to_stream(NumberStream *stream, uint64_t value)
{
    uint64_t last = stream->last;
    put_varint(&stream->values, value);
    put_varint(&stream->differences, value >= last ? 2 * (value - last) : 2 * (last - value) - 1);
    stream->last = value;
}

static uint32_t type_number(BlockContents *contents, const char *name)
{
    if (!index_get(&contents->type_numbers, (uintptr_t)name))
        index_put(&contents->type_numbers, (uintptr_t)name,
                  indexed_type_number(name, strlen(name)) + 1);
    return (uint32_t)index_get(&contents->type_numbers, (uintptr_t)name) - 1;
}

static BlockContents *contents_of(Block *block)
{
    return block->contents ? block->contents : (block->contents = mem_new(sizeof(BlockContents)));
}

/* The first bracket of an event opens `who`, and an id holds no quote. */
static void write_event(BlockContents *contents, const KithEvent *event, uint32_t first_type)
{
    Writer *columns = contents->columns;
    bool is_new;
    JsonText rest = {event->json, event->size}, who[PERSON_BYTES];
    uint32_t count = 0;
    const char *bracket = memchr(rest.at, '[', rest.size);
    for (rest = (JsonText){bracket + 1, rest.size - (size_t)(bracket + 1 - rest.at)};
         *rest.at != ']'; count++) {
        take_until(&rest, '"');
        JsonText id = take_until(&rest, '"');
        id.size++;
        Piece *piece = put_reference(&columns[COLUMN_ID_REFERENCES], &contents->ids,
                                     &columns[COLUMN_IDS], id, (Piece){0}, &is_new);
        if (is_new)
            piece->start = put_piece(&columns[COLUMN_IDS], id);
        if (count < PERSON_BYTES)
            who[count] = id;
    }
    cut_data(contents, rest, who, count < PERSON_BYTES ? count : PERSON_BYTES);
    Piece like = {.type = first_type + type_number(contents, event->type), .people = count};
    Piece *form =
        put_reference(&columns[COLUMN_FORM_REFERENCES], &contents->forms, &columns[COLUMN_FORMS],
                      (JsonText){contents->text.at, contents->text.size}, like, &is_new);
    if (is_new)
        put_form(contents, form);
    const unsigned char *slot = (const unsigned char *)columns[COLUMN_FORMS].at + form->slots;
    EACH (const uint64_t, number, contents->numbers)
        add_to_stream(&contents->streams.at[*slot++], *number);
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
    EACH (NumberStream, stream, contents->streams) {
        writer_free(&stream->values);
        writer_free(&stream->differences);
    }
    vec_free(&contents->streams);
    index_free(&contents->stream_by_word);
    EACH (Guest, guest, contents->guests)
        writer_free(&guest->json);
    vec_free(&contents->guests);
    vec_free(&contents->causes);
    index_free(&contents->causes_met);
    index_free(&contents->type_numbers);
    writer_free(&contents->text);
    vec_free(&contents->numbers);
    free(contents);
}

/* Values that recur compress better as they are, so differences must be much shorter to be used. */
static void put_stream(Writer *out, const NumberStream *stream)
{
    bool differences = 3 * stream->differences.size < 2 * stream->values.size;
    const Writer *chosen = differences ? &stream->differences : &stream->values;
    put_varint(out, 1 + chosen->size);
    put_varint(out, differences ? STREAM_OF_DIFFERENCES : STREAM_OF_VALUES);
    put_bytes(out, chosen->at, chosen->size);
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
