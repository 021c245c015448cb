#include "server/cluster/image.h"
#include "core/base/memory.h"
#include "server/cluster/shelf.h"
#include "storage/base/files.h"
#include <zstd.h>

/* A chunk is one zstd frame, with a checksum. */
enum { CHUNK_LIMIT = 1 << 20, COMPRESSION_LEVEL = 1 };

#define NOTE_SHAPE "{s:i,s:[II],s:I,s:[II],s:I}"

bool image_find(WorldStream *stream, ReplicaImage *image, Fault *fault)
{
    natsMsg *message = stream_get_last(stream, "image", fault);
    if (!message)
        return false;
    json_t *note =
        json_loadb(natsMsg_GetData(message), (size_t)natsMsg_GetDataLength(message), 0, NULL);
    json_int_t term, groups, resume, first, last, size;
    int rules;
    bool read = json_unpack(note, NOTE_SHAPE, "rules", &rules, "at", &term, &groups, "resume",
                            &resume, "chunks", &first, &last, "size", &size) == 0;
    json_decref(note);
    natsMsg_Destroy(message);
    if (!read)
        return fault_set(fault, FAULT_TOO_NEW, "its image is in a format that this kith lacks");
    *image = (ReplicaImage){rules,           {term, groups}, (uint64_t)resume,
                            (uint64_t)first, (uint64_t)last, size};
    return true;
}

static ShelfKey chunk_key(const WorldStream *stream, const ReplicaImage *image, uint64_t index)
{
    return shelf_chunk_key(stream->world, (Waking){stream->number, image->shelf_id}, index);
}

/* Uploading */

static bool put_chunk(WorldStream *stream, const Writer *chunk, ReplicaImage *image, Fault *fault)
{
    if (!image->shelf_id)
        return stream_append(stream, "chunk", chunk, &image->last, fault);
    return bucket_put_bytes(stream->broker, BUCKET_SHELF,
                            chunk_key(stream, image, ++image->last).text, chunk->at, chunk->size,
                            fault);
}

static bool append_note(WorldStream *stream, const ReplicaImage *image, Fault *fault)
{
    json_t *note = json_pack(NOTE_SHAPE, "rules", image->rules, "at", (json_int_t)image->at.term,
                             (json_int_t)image->at.groups, "resume", (json_int_t)image->resume,
                             "chunks", (json_int_t)image->first, (json_int_t)image->last, "size",
                             (json_int_t)image->size);
    Writer text = {0};
    put_json(&text, note);
    uint64_t sequence;
    bool appended = stream_append(stream, "image", &text, &sequence, fault);
    writer_free(&text);
    json_decref(note);
    return appended;
}

static bool put_chunks(WorldStream *stream, FILE *file, ReplicaImage *image, Fault *fault)
{
    size_t room = broker_message_limit(stream->broker), plain_room = room - room / 8;
    char *plain = mem_new(plain_room);
    Writer chunk = {.at = mem_new(ZSTD_compressBound(plain_room))};
    ZSTD_CCtx *writer = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(writer, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(writer, ZSTD_c_checksumFlag, 1);
    bool appended = true;
    for (size_t size; appended && (size = fread(plain, 1, plain_room, file)) > 0;) {
        chunk.size = ZSTD_compress2(writer, chunk.at, ZSTD_compressBound(plain_room), plain, size);
        appended = ZSTD_isError(chunk.size)
                       ? fault_set(fault, FAULT_IO, "cannot compress its image")
                       : put_chunk(stream, &chunk, image, fault);
        image->first = image->first ? image->first : image->last;
        image->size += (int64_t)size;
    }
    ZSTD_freeCCtx(writer);
    free(chunk.at);
    free(plain);
    return appended && (!ferror(file) || fault_from_errno(fault, "read its image"));
}

static bool put_file(WorldStream *stream, const char *path, ReplicaImage *image, Fault *fault)
{
    char *draft = path_format("%s-image", path);
    ReplicaState state = {0};
    Store *reader = store_open(path, STORE_READER, fault);
    bool uploaded = reader && store_write_image(reader, draft, &state, fault);
    store_close(reader);
    FILE *file = uploaded ? fopen(draft, "re") : NULL;
    if (uploaded && !file)
        uploaded = fault_from_errno(fault, "read its image");
    database_remove(draft);
    free(draft);
    if (!uploaded)
        return false;
    image->at = state.at;
    image->resume = (uint64_t)state.message;
    uploaded = put_chunks(stream, file, image, fault);
    fclose(file);
    return uploaded;
}

bool image_upload(WorldStream *stream, const char *path, bool seeding, ReplicaImage *image,
                  Fault *fault)
{
    *image = (ReplicaImage){stream->rules};
    if (!put_file(stream, path, image, fault))
        return false;
    if (seeding)
        image->resume = image->last;
    return append_note(stream, image, fault);
}

bool image_shelve(WorldStream *stream, const char *path, ReplicaImage *image, Fault *fault)
{
    *image = (ReplicaImage){stream->rules, .shelf_id = shelf_id_after(stream->waking.shelf_id)};
    return put_file(stream, path, image, fault);
}

void image_unshelve(const WorldStream *stream, const ReplicaImage *image)
{
    for (uint64_t number = 1; number <= image->last; number++)
        if (!bucket_remove(stream->broker, BUCKET_SHELF, chunk_key(stream, image, number).text,
                           &(Fault){0}))
            return;
}

/* Downloading */

static bool write_chunk(const natsMsg *message, char *plain, FILE *file, Fault *fault)
{
    size_t size = ZSTD_decompress(plain, CHUNK_LIMIT, natsMsg_GetData(message),
                                  (size_t)natsMsg_GetDataLength(message));
    if (ZSTD_isError(size))
        return fault_set(fault, FAULT_DAMAGED, "its image at the brokers is damaged");
    return fwrite(plain, 1, size, file) == size || fault_from_errno(fault, "store its image");
}

static bool write_chunks(WorldStream *stream, const ReplicaImage *image, FILE *file, Fault *fault)
{
    char *plain = mem_new(CHUNK_LIMIT);
    bool written = true;
    for (uint64_t sequence = image->first; written && sequence <= image->last; sequence++) {
        natsMsg *message = image->shelf_id
                               ? bucket_get_bytes(stream->broker, BUCKET_SHELF,
                                                  chunk_key(stream, image, sequence).text, fault)
                               : broker_get(stream->broker, stream->name, sequence, fault);
        bool is_chunk = message && (image->shelf_id || stream_owns(stream, "chunk", message));
        written = message && (!is_chunk || write_chunk(message, plain, file, fault));
        natsMsg_Destroy(message);
    }
    free(plain);
    return written && (ftello(file) == image->size ||
                       fault_set(fault, FAULT_DAMAGED, "its image at the brokers is not whole"));
}

bool image_download(WorldStream *stream, const ReplicaImage *image, const char *to, Fault *fault)
{
    database_remove(to);
    FILE *file = fopen(to, "we");
    if (!file)
        return fault_from_errno(fault, "store its image");
    bool written = write_chunks(stream, image, file, fault);
    if (fclose(file) != 0 && written)
        written = fault_from_errno(fault, "store its image");
    return written && sync_file(to, fault);
}
