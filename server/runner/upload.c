#include "server/runner/upload.h"
#include "core/base/memory.h"
#include "server/runner/host_internal.h"
#include "storage/base/files.h"
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

struct Upload {
    const Host *host;
    int file; /* -1 until the first byte. */
    size_t size;
    JsonText mapped;
};

Upload *upload_new(const Host *host)
{
    Upload *upload = mem_new(sizeof *upload);
    *upload = (Upload){host, .file = -1};
    return upload;
}

static void unmap(Upload *upload)
{
    if (upload->mapped.at)
        munmap((void *)upload->mapped.at, upload->mapped.size);
    upload->mapped = (JsonText){0};
}

void upload_free(Upload *upload)
{
    if (!upload)
        return;
    unmap(upload);
    if (upload->file >= 0)
        close(upload->file);
    free(upload);
}

static bool map(Upload *upload)
{
    unmap(upload);
    void *at = mmap(NULL, upload->size, PROT_READ, MAP_SHARED, upload->file, 0);
    if (at != MAP_FAILED)
        upload->mapped = (JsonText){at, upload->size};
    return at != MAP_FAILED;
}

/* It is named as a draft, so that it is swept away even if we are killed before the unlink. */
static int open_nameless(const char *folder)
{
    char *path = path_format("%s/upload.XXXXXX.db-draft", folder);
    make_folder(folder, &(Fault){0});
    int file = mkostemps(path, sizeof ".db-draft" - 1, O_CLOEXEC);
    if (file >= 0)
        unlink(path);
    free(path);
    return file;
}

static bool write_all(void *context, const char *bytes, size_t size)
{
    Upload *upload = context;
    if (upload->file < 0 && (upload->file = open_nameless(upload->host->folder)) < 0)
        return false;
    for (const char *end = bytes + size; bytes < end;) {
        ssize_t written = write(upload->file, bytes, (size_t)(end - bytes));
        if (written < 0)
            return false;
        bytes += written;
        upload->size += (size_t)written;
    }
    return true;
}

static bool holds_saved_game(void *context)
{
    Upload *upload = context;
    return map(upload) && is_saved_game(upload->mapped.at, upload->mapped.size);
}

static bool refuse_for_errno(Reply *refusal)
{
    Fault fault;
    fault_from_errno(&fault, "keep the body in the data folder");
    return refuse_for_fault(refusal, &fault);
}

bool upload_append(Upload *upload, const char *bytes, size_t size, Reply *refusal)
{
    bool passes_limit = upload->size <= WORLD_FILE_LIMIT && upload->size + size > WORLD_FILE_LIMIT;
    if (passes_limit && !holds_saved_game(upload) && !is_gzip(upload->mapped))
        return problem(refusal, 413, WORLD_FILE_TOO_LARGE);
    return write_all(upload, bytes, size) || refuse_for_errno(refusal);
}

static bool unpack(Upload *upload, Reply *refusal)
{
    unmap(upload);
    int packed = upload->file;
    *upload = (Upload){upload->host, .file = -1};
    lseek(packed, 0, SEEK_SET);
    const char *why = NULL;
    UnzipResult result = unzip_file(
        packed, (UnzipSink){write_all, holds_saved_game, upload, WORLD_FILE_LIMIT}, &why);
    if (result == UNZIP_FAILED)
        refuse_for_errno(refusal);
    else if (result != UNZIP_OK)
        problem(refusal, result == UNZIP_TOO_LARGE ? 413 : 400, "the body is refused: %s", why);
    close(packed);
    return result == UNZIP_OK && (!upload->size || map(upload) || refuse_for_errno(refusal));
}

bool upload_text(Upload *upload, JsonText *text, Reply *refusal)
{
    if (upload->size && !map(upload))
        return refuse_for_errno(refusal);
    if (is_gzip(upload->mapped) && !unpack(upload, refusal))
        return false;
    *text = upload->size ? upload->mapped : (JsonText){"", 0};
    return true;
}
