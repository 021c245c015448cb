#include "storage/index/index.h"
#include "core/base/memory.h"
#include "storage/database/sql.h"
#include <string.h>

enum { VOLUME_EVENTS = VOLUME_BLOCKS * BLOCK_EVENTS, DIRECTORY_PARTS = 32 };
/* How many blocks on from its own a guest is looked for. */
enum { GUEST_BLOCKS = 256 };

static JsonText column_bytes(sqlite3_stmt *row)
{
    const char *bytes = sqlite3_column_blob(row, 0);
    return (JsonText){bytes, (size_t)sqlite3_column_bytes(row, 0)};
}

/* False if it is missing or damaged. */
static bool load_block(Store *store, int64_t number, BlockReader *block)
{
    sqlite3_stmt *row =
        sql_rows(store, "SELECT bytes FROM index_blocks WHERE number = ?", "i", number);
    bool sound = row && block_load(block, column_bytes(row), number);
    sql_done(row);
    return sound;
}

/* The block whose number `select` gives for `value`. */
static bool find_block(Store *store, const char *select, int64_t value, BlockReader *block)
{
    sqlite3_stmt *row = sql_rows(store, select, "i", value);
    int64_t number = row ? sqlite3_column_int64(row, 0) : -1;
    sql_done(row);
    return load_block(store, number, block);
}

#define LAST_BEFORE_TIME                                                                           \
    "SELECT number FROM index_blocks WHERE t < ? ORDER BY t DESC, number DESC LIMIT 1"
#define FIRST_AFTER_TIME "SELECT number FROM index_blocks WHERE t > ? ORDER BY t, number LIMIT 1"
#define LAST_BEFORE_NUMBER                                                                         \
    "SELECT number FROM index_blocks WHERE number < ? ORDER BY number DESC LIMIT 1"

/* Directories */

/* A bit for each block of a volume that may name anyone whose id has this hash. Each part of a
 * directory starts with the entry of the blocks that were missing, which may name anyone. */
typedef struct {
    uint32_t hash;
    uint8_t blocks[VOLUME_BLOCKS / 8];
} Mentions;

typedef struct {
    VEC(Mentions) people;
    Index places; /* By hash, from 1. */
    int block;    /* The one being read. */
} Directory;

static uint32_t hash_of(JsonText id)
{
    return (uint32_t)(text_hash(id.at, id.size) >> 32);
}

static void mention(Mentions *mentions, int block)
{
    mentions->blocks[block / 8] |= (uint8_t)(1 << block % 8);
}

static void note_person(void *context, JsonText id)
{
    Directory *directory = context;
    uint32_t hash = hash_of(id);
    uintptr_t place = index_get(&directory->places, hash + UINT64_C(1));
    if (!place) {
        vec_push(&directory->people, (Mentions){hash});
        index_put(&directory->places, hash + UINT64_C(1), place = directory->people.count);
    }
    mention(&directory->people.at[place - 1], directory->block);
}

/* Negative, so that a part's frame cannot pass for a block's. */
static int64_t part_key(int64_t part)
{
    return -1 - part;
}

static void write_directory(Store *store, int64_t volume)
{
    Directory directory = {0};
    Mentions missing = {0};
    BlockReader block = {0};
    for (; directory.block < VOLUME_BLOCKS; directory.block++) {
        if (load_block(store, volume * VOLUME_BLOCKS + directory.block, &block) &&
            block.through - block.after == BLOCK_EVENTS)
            block_people(&block, note_person, &directory);
        else
            mention(&missing, directory.block);
    }
    Writer plain = {0}, packed = {0};
    for (int64_t part = volume * DIRECTORY_PARTS; part < (volume + 1) * DIRECTORY_PARTS; part++) {
        writer_clear(&plain);
        put_bytes(&plain, (const char *)&missing, sizeof missing);
        EACH (const Mentions, person, directory.people)
            if (person->hash % DIRECTORY_PARTS == part % DIRECTORY_PARTS)
                put_bytes(&plain, (const char *)person, sizeof *person);
        frame_pack((JsonText){plain.at, plain.size}, part_key(part), &packed);
        sql_run(store, "INSERT OR REPLACE INTO index_people VALUES (?, ?)", "ib", part, packed.at,
                packed.size);
    }
    writer_free(&plain);
    writer_free(&packed);
    block_reader_free(&block);
    vec_free(&directory.people);
    index_free(&directory.places);
}

/* The blocks of a volume that may name `who`, who may be NULL for anyone. */
static Mentions find_mentions(Store *store, FrameReader *frames, int64_t volume, const char *who)
{
    Mentions found = {who ? hash_of((JsonText){who, strlen(who)}) : 0}, entry;
    int64_t part = volume * DIRECTORY_PARTS + found.hash % DIRECTORY_PARTS;
    sqlite3_stmt *row =
        who ? sql_rows(store, "SELECT bytes FROM index_people WHERE part = ?", "i", part) : NULL;
    JsonText plain = {0};
    bool sound = row && frame_unpack(frames, column_bytes(row), part_key(part), &plain);
    sql_done(row);
    memset(found.blocks, sound ? 0 : 0xff, sizeof found.blocks);
    for (size_t at = 0; sound && at + sizeof entry <= plain.size; at += sizeof entry) {
        memcpy(&entry, plain.at + at, sizeof entry);
        for (size_t i = 0; (!at || entry.hash == found.hash) && i < sizeof found.blocks; i++)
            found.blocks[i] |= entry.blocks[i];
    }
    return found;
}

/* Reading */

/* Reads back from `stretch.through` until it meets a gap or has enough. Returns where it got to. */
static int64_t read_back(Store *store, KithQuery stretch, const char *with)
{
    BlockReader block = {0};
    Mentions mentions = {0}, others = {0};
    TypeSet types = types_listed(stretch.types);
    int64_t enough = stretch.limit > 0 ? stretch.limit : INT64_MAX;
    for (int64_t taken = 0, volume = -1; stretch.through > stretch.after && taken < enough;) {
        int64_t number = block_holding(stretch.through), place = number % VOLUME_BLOCKS;
        if (volume != number / VOLUME_BLOCKS) {
            volume = number / VOLUME_BLOCKS;
            mentions = find_mentions(store, &block.frames, volume, stretch.who);
            others = find_mentions(store, &block.frames, volume, with);
        }
        if (!((mentions.blocks[place / 8] & others.blocks[place / 8]) >> place % 8 & 1)) {
            stretch.through = number * BLOCK_EVENTS;
            continue;
        }
        if (!load_block(store, number, &block) || block.through < stretch.through ||
            block.after >= stretch.through)
            break;
        taken += block_read(&block, &stretch, &types, with);
        stretch.through = block.after;
    }
    block_reader_free(&block);
    return stretch.through;
}

/* An event up to which all are known to be earlier than `t`. */
static int64_t last_before(Store *store, Fixed t)
{
    BlockReader block = {0};
    int64_t seq = find_block(store, LAST_BEFORE_TIME, t, &block) && block.t < t ? block.through : 0;
    block_reader_free(&block);
    return seq;
}

/* An event after which all are known to be later than `t`. */
static int64_t first_after(Store *store, Fixed t)
{
    BlockReader block = {0};
    bool found = find_block(store, FIRST_AFTER_TIME, t, &block) && block.t > t;
    int64_t seq = found ? block.through : INT64_MAX;
    block_reader_free(&block);
    return seq;
}

bool index_read(Store *store, KithQuery *query, const char *with, Moment origin)
{
    int64_t too_early = last_before(store, query->since), last = first_after(store, query->until);
    if (origin.t < query->since && too_early < origin.events)
        too_early = origin.events;
    too_early = too_early > query->after ? too_early : query->after;
    KithQuery stretch = *query;
    stretch.after = too_early > origin.events ? too_early : origin.events;
    stretch.through = last < query->through ? last : query->through;
    int64_t reached = read_back(store, stretch, with);
    sql_ok(store, &(Fault){0}); /* What cannot be read is a gap. */
    if (reached <= too_early)
        return true;
    reached = reached > stretch.after ? reached : stretch.after;
    if (reached >= query->through)
        return false;
    query->after = reached;
    return true;
}

bool index_find_guest(Store *store, const KithQuery *query, Moment origin)
{
    BlockReader block = {0};
    TypeSet types = types_of_guests();
    bool found = false;
    int64_t first = block_holding(query->through);
    for (int64_t number = first; query->through > origin.events && !found &&
                                 number < first + GUEST_BLOCKS && load_block(store, number, &block);
         number++)
        found = block_read(&block, query, &types, NULL) > 0;
    block_reader_free(&block);
    sql_ok(store, &(Fault){0});
    return found;
}

int64_t index_gap_start(Store *store, int64_t seq)
{
    BlockReader block = {0};
    bool found = find_block(store, LAST_BEFORE_NUMBER, block_holding(seq), &block);
    int64_t start = found ? block.through / BLOCK_EVENTS * BLOCK_EVENTS : 0;
    block_reader_free(&block);
    return start;
}

bool index_is_before(Store *store, int64_t seq, Fixed t)
{
    return seq <= last_before(store, t);
}

/* Writing */

void blocks_add(PackedBlocks *blocks, Block *block)
{
    PackedBlock packed = {block->through, block->t};
    block_pack(block, &packed.bytes);
    vec_push(blocks, packed);
    block_free(block);
    *block = (Block){packed.through, packed.through};
}

void blocks_free(PackedBlocks *blocks)
{
    EACH (PackedBlock, block, *blocks)
        writer_free(&block->bytes);
    vec_free(blocks);
}

void index_write(Store *store, const PackedBlocks *blocks)
{
    EACH (const PackedBlock, block, *blocks)
        sql_run(store, "INSERT OR REPLACE INTO index_blocks VALUES (?, ?, ?, ?)", "iiib",
                block_holding(block->through), block->through, block->t, block->bytes.at,
                block->bytes.size);
    int64_t newest =
        sql_number(store, "SELECT through FROM index_blocks ORDER BY number DESC LIMIT 1");
    int64_t written = -1;
    EACH (const PackedBlock, block, *blocks) {
        int64_t volume = block_holding(block->through) / VOLUME_BLOCKS;
        if (volume != written && newest >= (volume + 1) * VOLUME_EVENTS)
            write_directory(store, volume);
        written = volume;
    }
}

void index_append(Store *store, Sim *world, int64_t through)
{
    BlockReader newest = {0};
    bool found = find_block(store, LAST_BEFORE_NUMBER, INT64_MAX, &newest);
    int64_t from = found ? newest.through : 0;
    Block block = from % BLOCK_EVENTS && from < through ? block_reopen(&newest) : (Block){0};
    block_reader_free(&newest);
    PackedBlocks blocks = {0};
    while (from < through) {
        Sim *now = sim_reader(world);
        int64_t dropped = now->status.events_dropped;
        sim_close(now);
        if (!found || from < dropped || from % BLOCK_EVENTS == 0) {
            from = from > dropped ? from : dropped;
            block_free(&block);
            block = (Block){from, from};
        }
        found = false;
        if (from >= through)
            break;
        bool extended = block_extend(&block, world, through);
        from = block.through;
        if (extended)
            blocks_add(&blocks, &block);
    }
    index_write(store, &blocks);
    blocks_free(&blocks);
    block_free(&block);
}

void index_expire(Store *store, Fixed t)
{
    sql_run(store, "DELETE FROM index_blocks WHERE number < (" LAST_BEFORE_TIME ")", "i", t);
    sql_run(store,
            "DELETE FROM index_people WHERE part < (SELECT min(number) FROM index_blocks) / ? * ?",
            "ii", (int64_t)VOLUME_BLOCKS, (int64_t)DIRECTORY_PARTS);
}

void index_truncate(Store *store, int64_t seq)
{
    sql_run(store, "DELETE FROM index_blocks WHERE number >= ? AND through > ?", "ii",
            block_holding(seq), seq);
    sql_run(store, "DELETE FROM index_people WHERE part >= ?", "i",
            seq / VOLUME_EVENTS * DIRECTORY_PARTS);
}

void index_copy(Store *store, int64_t seq)
{
    sql_run(store,
            "INSERT INTO main.index_blocks SELECT * FROM source.index_blocks WHERE through <= ?",
            "i", seq);
    sql_run(store, "INSERT INTO main.index_people SELECT * FROM source.index_people WHERE part < ?",
            "i", seq / VOLUME_EVENTS * DIRECTORY_PARTS);
}
