/* Collects what a node leaves at the brokers if it fails while it puts a world to sleep, wakes it
 * or deletes it: a sealed or unused stream, or chunks to which no note refers. See shelf.h.
 *
 * Only what can never be needed again is removed, so any node may do this at any time. Chunks that
 * a leader may yet name in a seal stay until the world has fallen asleep without them. */
#include "server/cluster/replica.h"
#include "server/runner/host.h"
#include <stdlib.h>
#include <string.h>

_Static_assert(SHELF_PARTS == 32, "a set of parts is the bits of a uint32_t");

/* Streams are listed among the chunks, with this index, which no chunk has. */
enum { WHOLE_STREAM = 0 };

static bool is_same_waking(Waking first, Waking second)
{
    return first.number == second.number && first.shelf_id == second.shelf_id;
}

/* False if the piece must be looked at again. */
static bool collect_piece(Cluster *cluster, const ShelfChunk *piece, const Whereabouts *found)
{
    Fault fault;
    Waking waking = piece->waking;
    WorldStream stream;
    stream_init(&stream, cluster->broker, piece->world);
    stream_aim(&stream, waking);
    if (!waking.number) {
        StreamState state;
        if (!stream_state(&stream, &state, &fault))
            return fault.kind != FAULT_BROKER;
        waking.number = state.number;
    }
    bool unneeded = is_superseded(waking, found);
    if (waking.number != found->number &&
        !deletion_look_up(cluster, waking.number, &unneeded, &fault))
        return false;
    if (!unneeded)
        return waking.number != found->number || is_same_waking(waking, present_waking(found));
    return piece->index == WHOLE_STREAM
               ? stream_delete(&stream, &fault)
               : bucket_remove(cluster->broker, BUCKET_SHELF,
                               shelf_chunk_key(piece->world, waking, piece->index).text, &fault);
}

/* Most worlds are asleep, with one image, and need no question to the brokers. */
static bool looks_tidy(Cluster *cluster, const ShelfChunk *first, const ShelfChunk *end)
{
    for (const ShelfChunk *piece = first; piece < end; piece++)
        if (piece->index == WHOLE_STREAM || !is_same_waking(piece->waking, first->waking))
            return false;
    return host_copy_state(cluster->host, first->world) != COPY_NONE;
}

static bool collect_world(Cluster *cluster, const ShelfChunk *first, const ShelfChunk *end)
{
    const char *name = first->world;
    if (!is_world_name(name) || !placement_of_self(cluster->members, name).keeps ||
        looks_tidy(cluster, first, end))
        return true;
    Whereabouts found;
    if (!sweep_may_go_on(cluster) || !shelf_settle(cluster->broker, name, &found, &(Fault){0}))
        return false;
    bool tidy = true;
    for (const ShelfChunk *piece = first; piece < end; piece++)
        tidy &= collect_piece(cluster, piece, &found);
    return tidy;
}

static int by_world(const void *a, const void *b)
{
    return strcmp(((const ShelfChunk *)a)->world, ((const ShelfChunk *)b)->world);
}

static bool collect_part(Cluster *cluster, int part, Keys streams)
{
    ShelfChunks pieces = {0};
    EACH (char *, name, streams) {
        WorldStream stream;
        if (!stream_init_named(&stream, cluster->broker, *name) || shelf_part(stream.world) != part)
            continue;
        ShelfChunk piece = {.waking = stream.waking, WHOLE_STREAM};
        memcpy(piece.world, stream.world, sizeof piece.world);
        vec_push(&pieces, piece);
    }
    bool tidy = shelf_chunks(cluster->broker, part, &pieces, &(Fault){0});
    if (pieces.count)
        qsort(pieces.at, pieces.count, sizeof *pieces.at, by_world);
    for (uint32_t first = 0, end = 0; first < pieces.count; first = end) {
        while (end < pieces.count && by_world(&pieces.at[first], &pieces.at[end]) == 0)
            end++;
        tidy &= collect_world(cluster, pieces.at + first, pieces.at + end);
    }
    vec_free(&pieces);
    return tidy;
}

uint32_t leftovers_collect(Cluster *cluster, uint32_t parts)
{
    Keys streams = {0};
    bool listed = parts && sweep_may_go_on(cluster) &&
                  broker_stream_names(cluster->broker, NULL, &streams, &(Fault){0});
    for (int part = 0; listed && part < SHELF_PARTS && sweep_may_go_on(cluster); part++)
        if (parts & 1U << part && collect_part(cluster, part, streams))
            parts &= ~(1U << part);
    keys_free(&streams);
    return parts;
}
