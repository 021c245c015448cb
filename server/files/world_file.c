#include "server/files/world_file.h"
#include "core/base/luck.h"
#include "core/base/memory.h"
#include "server/files/blame.h"
#include "server/files/bundle.h"
#include "server/process/complain.h"
#include "storage/base/files.h"
#include "storage/database/saved_landmarks.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { INCLUDE_DEPTH_LIMIT = 64 };

/* A file that is being read, and those that led to it. */
typedef struct IncludeFrame {
    const struct IncludeFrame *by;
    const char *path;
    bool bundled;
    int depth;
    char *identity;
} IncludeFrame;

typedef struct {
    WorldFile *file;
    size_t size;  /* Of all files together. */
    json_t *done; /* By identity. */
} IncludeWalk;

/* Prints the errors, frees them, and returns false. */
static bool report(const WorldFile *file, Errors *errors, const char *path)
{
    Writer lines = {0};
    errors_describe(errors, path, &lines);
    fputs(writer_text(&lines), file->mistakes);
    writer_free(&lines);
    errors_free(errors);
    return false;
}

/* Text */

static bool append(void *text, const char *bytes, size_t size)
{
    put_bytes(text, bytes, size);
    return true;
}

static bool holds_saved_game(void *context)
{
    const Writer *text = context;
    return is_saved_game(text->at, text->size);
}

/* These two give NULL, or the reason why they failed. */

static const char *read_descriptor(int file, size_t most, Writer *text)
{
    const char *why = NULL;
    if (unzip_file(file, (UnzipSink){append, holds_saved_game, text, most}, &why) != UNZIP_OK)
        return why;
    /* Reading stops at a NUL byte, but the size is the better reason to give. */
    struct stat status;
    bool too_large = fstat(file, &status) == 0 && status.st_size > (off_t)most;
    return too_large && !holds_saved_game(text) ? WORLD_FILE_TOO_LARGE : NULL;
}

static const char *read_text(const IncludeFrame *frame, size_t most, Writer *text)
{
    if (frame->bundled) {
        const Bundled *bundled = bundle_find(frame->path);
        if (bundled)
            put_bytes(text, (const char *)bundled->bytes, bundled->size);
        return bundled ? NULL : "it is not bundled";
    }
    if (!frame->by && !strcmp(frame->path, "-"))
        return read_descriptor(STDIN_FILENO, most, text);
    int file = open(frame->path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return strerror(errno);
    const char *why = read_descriptor(file, most, text);
    close(file);
    return why;
}

/* Includes */

static bool gather(IncludeWalk *walk, IncludeFrame frame, const Path *at);

static bool gather_one(IncludeWalk *walk, const IncludeFrame *by, const json_t *name,
                       const Path *at)
{
    const char *text = json_string_value(name);
    if (!text || !*text) {
        Errors errors = {0};
        refuse(&errors, at, "must be the name of a file");
        return report(walk->file, &errors, by->path);
    }
    const char *slash = strrchr(by->path, '/');
    int folder = slash && *text != '/' ? (int)(slash + 1 - by->path) : 0;
    char *path = path_format("%.*s%s", folder, by->path, text);
    bool gathered = gather(walk, (IncludeFrame){by, path, by->bundled, by->depth + 1}, at);
    free(path);
    return gathered;
}

static bool gather_includes(IncludeWalk *walk, const IncludeFrame *by, const json_t *names)
{
    const Path *at = PATH_KEY(NULL, "include");
    if (!json_is_array(names))
        return !names || gather_one(walk, by, names, at);
    bool gathered = true;
    for (size_t i = 0; i < json_array_size(names); i++)
        gathered &= gather_one(walk, by, json_array_get(names, i), PATH_INDEX(at, i));
    return gathered;
}

static bool gather_definition(IncludeWalk *walk, const IncludeFrame *frame, Writer *text)
{
    Errors errors = {0};
    json_t *json = json_parse(writer_text(text), text->size, JSON_DEPTH_LIMIT, &errors);
    if (json && !json_is_object(json))
        refuse(&errors, NULL, "a world file must be a JSON object");
    bool gathered = errors.total ? report(walk->file, &errors, frame->path)
                                 : gather_includes(walk, frame, json_object_get(json, "include"));
    if (gathered) {
        json_object_del(json, "include");
        world_merge(walk->file->definition, json);
    }
    json_decref(json);
    return gathered;
}

static const char *why_not_included(const IncludeFrame *frame)
{
    for (const IncludeFrame *by = frame->by; by; by = by->by)
        if (!strcmp(by->identity, frame->identity))
            return "files may not include each other in a circle";
    return frame->depth > INCLUDE_DEPTH_LIMIT ? "includes are nested more than 64 deep" : NULL;
}

static bool refuse_file(const WorldFile *file, const IncludeFrame *frame, const Path *at,
                        const char *why)
{
    Errors errors = {0};
    if (frame->by)
        refuse(&errors, at, "cannot include %s: %s", frame->path, why);
    else
        refuse(&errors, NULL, "cannot read it: %s", why);
    return report(file, &errors, frame->by ? frame->by->path : frame->path);
}

static bool gather_new(IncludeWalk *walk, const IncludeFrame *frame, const Path *at)
{
    WorldFile *file = walk->file;
    Source source = {mem_text(frame->path)};
    const char *why = why_not_included(frame);
    if (!why)
        why = read_text(frame, WORLD_FILE_LIMIT - walk->size, &source.text);
    if (!why && frame->by && walk->size + source.text.size > WORLD_FILE_LIMIT)
        why = WORLD_FILE_TOO_LARGE;
    walk->size += why ? 0 : source.text.size;

    Errors errors = {0};
    bool gathered = why ? refuse_file(file, frame, at, why)
                        : world_text_fits(source.text.at, source.text.size, &errors) ||
                              report(file, &errors, frame->path);
    JsonText text = json_text_of(writer_text(&source.text), source.text.size);
    file->saved_game = !frame->by && is_saved_game(text.at, text.size);
    bool stands_alone = !frame->by && text.at[strspn(text.at, " \t\r\n")] == '{' &&
                        !json_text_get(text, "include").at;
    if (gathered && !file->saved_game && !stands_alone) {
        file->definition = file->definition ? file->definition : json_object();
        gathered = gather_definition(walk, frame, &source.text);
    }
    if (gathered)
        file->digest =
            luck_mix(file->digest, text_hash(writer_text(&source.text), source.text.size)) | 1;
    vec_push(&file->sources, source);
    return gathered;
}

/* Merges a file over those that it includes. One that is reached twice counts the first time. */
static bool gather(IncludeWalk *walk, IncludeFrame frame, const Path *at)
{
    frame.identity = frame.bundled ? mem_text(frame.path) : path_absolute(frame.path);
    bool gathered = json_object_get(walk->done, frame.identity) || gather_new(walk, &frame, at);
    json_object_set_new_nocheck(walk->done, frame.identity, json_true());
    free(frame.identity);
    return gathered;
}

static bool read_root(WorldFile *file, const char *path, bool bundled, FILE *mistakes)
{
    const char *slash = strrchr(path, '/');
    *file = (WorldFile){.stem = mem_text(slash ? slash + 1 : path), .mistakes = mistakes};
    char *dot = strrchr(file->stem, '.');
    if (dot && dot != file->stem && strcmp(dot, ".gz") == 0) {
        *dot = '\0';
        dot = strrchr(file->stem, '.');
    }
    if (dot && dot != file->stem)
        *dot = '\0';
    IncludeWalk walk = {file, .done = json_object()};
    bool read = gather(&walk, (IncludeFrame){.path = path, .bundled = bundled}, NULL);
    json_decref(walk.done);
    return read;
}

/* Names */

static void refuse_name(const char *name)
{
    Writer names = {0};
    for (const Bundled *file = bundle; file->path; file++) {
        if (strncmp(file->path, "worlds/", strlen("worlds/")) != 0)
            continue;
        const char *stem = file->path + strlen("worlds/");
        if (!strchr(stem, '/'))
            put_format(&names, "%s%.*s", names.size ? ", " : "", (int)strcspn(stem, "."), stem);
    }
    complain(STATUS_USAGE, "%s is neither a file nor a bundled world (%s)", name,
             writer_text(&names));
    writer_free(&names);
}

bool world_file_bundled(WorldFile *file, const char *name)
{
    *file = (WorldFile){0};
    char *path = path_format("worlds/%s.json", name);
    bool found = bundle_find(path), read = found && read_root(file, path, true, stderr);
    if (!found)
        refuse_name(name);
    free(path);
    return read;
}

bool world_file_read(WorldFile *file, const char *name)
{
    struct stat status;
    bool is_file = stat(name, &status) == 0 && !S_ISDIR(status.st_mode);
    if (is_file || !strcmp(name, "-") || strpbrk(name, "./"))
        return read_root(file, name, false, stderr);
    return world_file_bundled(file, name);
}

bool world_file_reread(WorldFile *file, const char *path, FILE *mistakes)
{
    return read_root(file, path, false, mistakes);
}

void world_file_of_text(WorldFile *file, const char *path, Writer text)
{
    *file =
        (WorldFile){.saved_game = is_saved_game(writer_text(&text), text.size), .mistakes = stderr};
    vec_push(&file->sources, (Source){mem_text(path), text});
}

static Source *root_of(const WorldFile *file)
{
    return &file->sources.at[file->sources.count - 1];
}

json_t *world_file_tree(WorldFile *file)
{
    Errors errors = {0};
    if (!file->definition && !file->saved_game) {
        Writer *text = &root_of(file)->text;
        file->definition = json_parse(writer_text(text), text->size, JSON_DEPTH_LIMIT, &errors);
    }
    if (errors.total)
        report(file, &errors, root_of(file)->path);
    if (file->seed)
        json_object_set_new(file->definition, "seed", json_string(file->seed));
    return file->definition;
}

JsonText world_file_landmarks(const WorldFile *file)
{
    const Writer *text = &root_of(file)->text;
    return file->saved_game ? saved_landmarks_find((JsonText){text->at, text->size})
                            : (JsonText){0};
}

Sim *world_file_open(WorldFile *file, SimOptions options)
{
    Errors errors = {0};
    Source *root = root_of(file);
    Writer merged = {0}, *text = file->definition ? &merged : &root->text;
    if (file->definition)
        put_json(&merged, file->definition);
    options.kith.seed = file->seed;
    Sim *world = sim_open_checked((JsonText){writer_text(text), text->size}, options, &errors);
    writer_free(&merged);
    if (!world && file->sources.count > 1)
        report_by_source(file, &errors);
    else if (!world)
        report(file, &errors, root->path);
    errors_free(&errors);
    return world;
}

void world_file_free(WorldFile *file)
{
    EACH (Source, source, file->sources) {
        free(source->path);
        writer_free(&source->text);
    }
    vec_free(&file->sources);
    json_decref(file->definition);
    free(file->stem);
    *file = (WorldFile){0};
}
