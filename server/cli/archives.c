#include "server/cli/archives.h"
#include "server/cli/stored.h"
#include "storage/formats/log.h"
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static WorldHistory *open_log(void *file, Fault *fault)
{
    if (fseek(file, 0, SEEK_SET) == 0)
        return log_history(file);
    fault_set(fault, FAULT_IO, "it is read more than once, so it must be a file and not a pipe");
    return NULL;
}

bool archive_open(NamedArchive *named, const Arguments *arguments, const char *name)
{
    struct stat status;
    *named = (NamedArchive){.name = name};
    if (strcmp(name, "-") != 0 && is_world_name(name) &&
        (stat(name, &status) < 0 || S_ISDIR(status.st_mode))) {
        named->store = open_stored(arguments, name);
        named->archive = store_archive(named->store);
        return named->store;
    }
    named->file = strcmp(name, "-") == 0 ? stdin : fopen(name, "rbe");
    named->archive = (Archive){open_log, named->file};
    if (!named->file)
        complain(STATUS_USAGE, "%s: cannot read it: %s", name, strerror(errno));
    return named->file;
}

void archive_close(NamedArchive *named)
{
    if (named->store)
        store_close(named->store);
    if (named->file && named->file != stdin)
        fclose(named->file);
}

static bool show(void *progress, Fixed t)
{
    progress_show(progress, t);
    return true;
}

ProgressHook progress_hook(Progress *progress)
{
    *progress = progress_start("replaying", NEVER, NEVER);
    return (ProgressHook){show, progress};
}

bool option_until(const Arguments *arguments, Fixed *until)
{
    double minutes = -1;
    bool read = option_number(arguments, "until", 0, real(FX_MAX), &minutes);
    *until = minutes < 0 ? NEVER : fixed(minutes);
    return read;
}

void print_json_line(const json_t *json)
{
    Writer out = {0};
    put_json(&out, json);
    puts(writer_text(&out));
    writer_free(&out);
}
