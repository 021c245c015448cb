#include "storage/database/snapshots.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <zstd.h>

enum {
    CHUNK_SIZE = 128 << 10, /* An input's commit waits for at most one chunk to be written. */
    CHUNKS_SWEPT_AT_ONCE = 16,
    COMPRESSION_LEVEL = 1,
    READ_BUFFER = 16 << 10,
    /* A snapshot is due after this much work, counted as in KithStatus.work. */
    WORK_AT_LEAST = 60000,
    WORK_PER_PERSON = 350,
    /* A snapshot costs as much as a day or so of its world, so they are rarer in one that runs flat
     * out. The second figure adds to the first only up to a second or two of replay. */
    WORK_PER_PERSON_FLAT_OUT = 2000,
    MORE_PER_PERSON_FLAT_OUT = 4000,
    MOST_MORE_FLAT_OUT = 4000000,
    /* A world may be large in other things than people, such as facts. Each byte of a snapshot
     * beyond this many a person adds a unit. */
    STORED_BYTES_A_PERSON = 4096,
    /* A replay also verifies a hash for each day, which the core does not count. */
    WORK_PER_DAY = 150,
    WORK_PER_PERSON_DAY = 3,
};

struct ChunkWriter {
    StepExecutor executor;
    ZSTD_CCtx *zstd;
    ZSTD_outBuffer chunk;
    int64_t owner, part, size;
    bool failed;
    char bytes[CHUNK_SIZE];
};

static bool run_here(void *context, WriteStep *step, void *argument)
{
    Store *store = context;
    step(store, argument);
    return !store->fault.kind;
}

static void run(ChunkWriter *writer, WriteStep *step, void *argument)
{
    if (!writer->failed)
        writer->failed = !writer->executor.run(writer->executor.context, step, argument);
}

/* Steps */

static void sweep_some(Store *store, void *more)
{
    sql_run(store,
            "DELETE FROM chunks WHERE rowid IN (SELECT rowid FROM chunks"
            " WHERE owner > 0 AND owner NOT IN (SELECT id FROM snapshots) LIMIT ?)",
            "i", (int64_t)CHUNKS_SWEPT_AT_ONCE);
    *(bool *)more = sqlite3_changes(store->db) == CHUNKS_SWEPT_AT_ONCE;
}

static void choose_id(Store *store, void *id)
{
    *(int64_t *)id = sql_number(store, "SELECT max(id) FROM snapshots") + 1;
}

static void write_chunk(Store *store, void *argument)
{
    const ChunkWriter *writer = argument;
    sql_run(store, "INSERT INTO chunks VALUES (?, ?, ?)", "iib", writer->owner, writer->part,
            writer->bytes, writer->chunk.pos);
}

/* A snapshot is kept until 4 * 2^k more have been taken, where 2^k is the highest power of two
 * that divides its id. So the last four are kept, then every second, every fourth and so on: two
 * for each doubling of age, and never a gap wider than about half its age. Those of
 * earlier rules are thinned no further. */
static void write_manifest(Store *store, void *argument)
{
    const SnapshotInfo *new = argument;
    sql_run(store, "INSERT INTO snapshots VALUES (?, ?, ?, ?, ?, ?, ?)", "iiiiiii", new->id,
            new->at.t, new->at.inputs, new->at.events, (int64_t) new->rules, (int64_t) new->epoch,
            new->size);
    sql_run(store,
            "DELETE FROM snapshots WHERE NOT epoch AND rules = ? AND ? - id >= 4 * (id & -id)",
            "ii", (int64_t) new->rules, new->id);
}

/* Packing */

static void sweep(ChunkWriter *writer)
{
    for (bool more = true; more && !writer->failed;)
        run(writer, sweep_some, &more);
}

static ChunkWriter *chunk_writer_new(StepExecutor executor)
{
    ChunkWriter *writer = mem_new(sizeof *writer);
    writer->executor = executor;
    writer->chunk = (ZSTD_outBuffer){writer->bytes, sizeof writer->bytes, 0};
    writer->zstd = ZSTD_createCCtx();
    if (!writer->zstd)
        abort();
    ZSTD_CCtx_setParameter(writer->zstd, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(writer->zstd, ZSTD_c_checksumFlag, 1);
    return writer;
}

static void compress(ChunkWriter *writer, const char *bytes, size_t size,
                     ZSTD_EndDirective directive)
{
    ZSTD_inBuffer in = {bytes, size, 0};
    for (bool done = false; !done && !writer->failed;) {
        size_t left = ZSTD_compressStream2(writer->zstd, &writer->chunk, &in, directive);
        if (ZSTD_isError(left))
            abort(); /* Only for lack of memory. */
        bool ended = directive == ZSTD_e_end && left == 0;
        done = directive == ZSTD_e_end ? ended : in.pos == in.size;
        if (writer->chunk.pos == writer->chunk.size || ended) {
            run(writer, write_chunk, writer);
            writer->part++;
            writer->size += (int64_t)writer->chunk.pos;
            writer->chunk.pos = 0;
        }
    }
}

ChunkWriter *snapshot_begin(StepExecutor executor)
{
    ChunkWriter *writer = chunk_writer_new(executor);
    sweep(writer); /* An abandoned snapshot may have left chunks under the next id. */
    run(writer, choose_id, &writer->owner);
    return writer;
}

bool snapshot_feed(ChunkWriter *writer, const char *bytes, size_t size)
{
    compress(writer, bytes, size, ZSTD_e_continue);
    return !writer->failed;
}

int64_t snapshot_end(ChunkWriter *writer, SnapshotInfo manifest)
{
    compress(writer, "", 0, ZSTD_e_end);
    manifest.id = writer->owner;
    manifest.size = writer->size;
    run(writer, write_manifest, &manifest);
    bool stored = !writer->failed;
    sweep(writer);
    snapshot_abandon(writer);
    return stored ? manifest.size : 0;
}

void snapshot_abandon(ChunkWriter *writer)
{
    ZSTD_freeCCtx(writer->zstd);
    free(writer);
}

static void drain_to_chunks(void *writer, const char *bytes, size_t size)
{
    snapshot_feed(writer, bytes, size);
}

static void write_world(ChunkWriter *writer, Sim *world, bool epoch)
{
    sim_save(world, KITH_SAVED_GAME, drain_to_chunks, writer);
    snapshot_end(
        writer,
        (SnapshotInfo){.at = moment_of(world), .rules = world->engine->rules, .epoch = epoch});
}

void snapshot_write(Store *store, Sim *world, bool epoch)
{
    write_world(snapshot_begin((StepExecutor){run_here, store}), world, epoch);
}

void snapshot_write_if_missing(Store *store, Sim *world)
{
    Moment at = moment_of(world);
    sqlite3_stmt *row =
        sql_rows(store,
                 "SELECT 1 FROM snapshots WHERE id = (SELECT max(id) FROM snapshots)"
                 " AND t = ? AND inputs = ? AND events = ? AND rules = ?",
                 "iiii", at.t, at.inputs, at.events, (int64_t)world->engine->rules);
    sql_done(row);
    if (!row || store->damage_seen)
        snapshot_write(store, world, false);
}

void snapshot_rewrite(Store *store, int64_t id, Sim *world)
{
    sql_run(store, "DELETE FROM snapshots WHERE id = ?", "i", id);
    ChunkWriter *writer = snapshot_begin((StepExecutor){run_here, store});
    writer->owner = id;
    write_world(writer, world, false);
}

void epoch_write(Store *store, const Record *epoch)
{
    ChunkWriter *writer = snapshot_begin((StepExecutor){run_here, store});
    snapshot_feed(writer, epoch->text, epoch->size);
    snapshot_end(writer, (SnapshotInfo){.at = epoch->at, .rules = epoch->rules, .epoch = true});
}

void definition_write(Store *store, const char *text, size_t size)
{
    ChunkWriter *writer = chunk_writer_new((StepExecutor){run_here, store});
    writer->owner = DEFINITION_CHUNKS;
    compress(writer, text, size, ZSTD_e_end);
    snapshot_abandon(writer);
}

/* Reading */

/* Gives zstd's answer: 0 at the end of a frame whose checksum is right. */
static size_t decompress(ZSTD_DCtx *zstd, ZSTD_inBuffer in, Writer *text)
{
    char buffer[READ_BUFFER];
    for (;;) {
        ZSTD_outBuffer out = {buffer, sizeof buffer, 0};
        size_t left = ZSTD_decompressStream(zstd, &out, &in);
        if (ZSTD_isError(left))
            return left;
        if (text)
            put_bytes(text, buffer, out.pos);
        if (left == 0 || (in.pos == in.size && out.pos < out.size))
            return left;
    }
}

bool chunks_read(Store *store, int64_t owner, Writer *text, Fault *fault)
{
    ZSTD_DCtx *zstd = ZSTD_createDCtx();
    if (!zstd)
        abort();
    if (text)
        writer_clear(text);
    size_t left = 1;
    sqlite3_stmt *row =
        sql_rows(store, "SELECT bytes FROM chunks WHERE owner = ? ORDER BY part", "i", owner);
    for (bool more = row; more; more = left && !ZSTD_isError(left) && sql_next(store, row)) {
        const void *bytes = sqlite3_column_blob(row, 0);
        ZSTD_inBuffer in = {bytes, (size_t)sqlite3_column_bytes(row, 0), 0};
        left = decompress(zstd, in, text);
    }
    sql_done(row);
    ZSTD_freeDCtx(zstd);
    sqlite3_db_release_memory(store->db); /* The chunks' pages will not be read again soon. */
    if (!sql_ok(store, fault))
        return false;
    if (left == 0)
        return true;
    const char *why = ZSTD_isError(left) ? ZSTD_getErrorName(left) : "part of it is missing";
    if (owner == DEFINITION_CHUNKS)
        return fault_set(fault, FAULT_DAMAGED, "its definition is damaged: %s", why);
    row = sql_rows(store, "SELECT t FROM snapshots WHERE id = ? AND epoch", "i", owner);
    if (row)
        fault_set(fault, FAULT_DAMAGED, "the snapshot of its epoch at t = %s is damaged: %s",
                  time_text(sqlite3_column_int64(row, 0)).text, why);
    sql_done(row);
    return !row && fault_set(fault, FAULT_DAMAGED, "a snapshot is damaged: %s", why);
}

bool chunks_check(Store *store, Fault *fault)
{
    Snapshots snapshots = {0};
    bool sound = chunks_read(store, DEFINITION_CHUNKS, NULL, fault) &&
                 store_snapshots(store, &snapshots, fault);
    EACH (const SnapshotInfo, snapshot, snapshots)
        sound = sound && (!snapshot->epoch || chunks_read(store, snapshot->id, NULL, fault));
    EACH (const SnapshotInfo, snapshot, snapshots)
        if (sound && !snapshot->epoch && !(sound = chunks_read(store, snapshot->id, NULL, fault)))
            fault_set(fault, fault->kind, "at t = %s, %s. 'kith verify --repair' rebuilds it",
                      time_text(snapshot->at.t).text, fault->detail);
    vec_free(&snapshots);
    return sound;
}

Sim *snapshot_restore(Store *store, const SnapshotInfo *snapshot, const Engine *engine,
                      SimOptions options, Fault *fault)
{
    if (!engine) {
        fault_for_rules(fault, snapshot->rules);
        return NULL;
    }
    Writer text = {0};
    Errors errors = {0};
    Sim *world = NULL;
    if (chunks_read(store, snapshot->id, &text, fault)) {
        world = sim_open(engine, (JsonText){writer_text(&text), text.size}, options, &errors);
        if (!world)
            fault_from_errors(fault, FAULT_DAMAGED, "a snapshot cannot be restored", &errors);
    }
    writer_free(&text);
    if (world && !moment_equal(moment_of(world), snapshot->at)) {
        fault_set(fault, FAULT_DAMAGED, "a snapshot is not of the moment that it is listed for");
        sim_close(world);
        return NULL;
    }
    return world;
}

bool store_snapshots(Store *store, Snapshots *list, Fault *fault)
{
    list->count = 0;
    sqlite3_stmt *row = sql_rows(
        store, "SELECT id, t, inputs, events, rules, epoch, size FROM snapshots ORDER BY id", "");
    for (bool more = row; more; more = sql_next(store, row))
        vec_push(list, (SnapshotInfo){.id = sqlite3_column_int64(row, 0),
                                      .at = column_moment(row, 1),
                                      .rules = sqlite3_column_int(row, 4),
                                      .epoch = sqlite3_column_int(row, 5),
                                      .size = sqlite3_column_int64(row, 6)});
    return sql_ok(store, fault);
}

SnapshotMark snapshot_mark(const Sim *world)
{
    return (SnapshotMark){moment_of(world), world->replay_work};
}

bool snapshot_due(SnapshotMark last, const Sim *world, bool flat_out)
{
    int64_t people = world->status.people, days = (world->status.now - last.at.t) / DAY;
    int64_t work =
        world->replay_work - last.work + days * (WORK_PER_DAY + WORK_PER_PERSON_DAY * people);
    int64_t more = MORE_PER_PERSON_FLAT_OUT * people;
    more = more < MOST_MORE_FLAT_OUT ? more : MOST_MORE_FLAT_OUT;
    int64_t by_people =
        flat_out ? WORK_PER_PERSON_FLAT_OUT * people + more : WORK_PER_PERSON * people;
    int64_t by_size = last.size - STORED_BYTES_A_PERSON * people;
    return work >= WORK_AT_LEAST + by_people + (by_size > 0 ? by_size : 0);
}
