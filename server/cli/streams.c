#include "server/cli/streams.h"
#include "storage/base/files.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_standard(const char *path)
{
    return !strcmp(path, "-");
}

bool lines_open(Lines *lines, const char *path, WorldHistory *(*kind)(FILE *file))
{
    *lines = (Lines){path, is_standard(path) ? stdin : fopen(path, "rbe")};
    if (!lines->file)
        complain(STATUS_USAGE, "%s: cannot read it: %s", path, strerror(errno));
    else
        lines->history = kind(lines->file);
    return lines->file;
}

void lines_close(Lines *lines)
{
    if (lines->file && lines->file != stdin)
        fclose(lines->file);
}

Fixed lines_last_time(const Lines *lines)
{
    char tail[4096];
    struct stat status;
    if (fstat(fileno(lines->file), &status) < 0 || !S_ISREG(status.st_mode))
        return NEVER;
    off_t from = status.st_size > (off_t)sizeof tail ? status.st_size - (off_t)sizeof tail : 0;
    ssize_t size = pread(fileno(lines->file), tail, sizeof tail, from);
    const char *line = size > 1 ? memrchr(tail, '\n', (size_t)size - 1) : NULL;
    json_t *last = line ? json_loadb(line, (size_t)(tail + size - line), 0, NULL) : NULL;
    const json_t *t = json_object_get(last, "t");
    Fixed time = json_is_number(t) ? fixed(json_number_value(t)) : NEVER;
    json_decref(last);
    return time;
}

static bool same_file(const char *a, const char *b)
{
    char *first = path_absolute(a), *second = path_absolute(b);
    bool same = !strcmp(first, second);
    free(first);
    free(second);
    return same;
}

static bool is_used_otherwise(const Arguments *arguments, const char *option, const char *path)
{
    for (int i = 0; i < arguments->operand_count; i++)
        if (access(arguments->operands[i], F_OK) == 0 && same_file(arguments->operands[i], path))
            return true;
    EACH (const Given, given, arguments->given)
        if (given->option->value && !strcmp(given->option->value, "FILE") &&
            strcmp(given->option->name, option) != 0 && same_file(given->text, path))
            return true;
    return false;
}

bool output_open(Output *output, const Arguments *arguments, const char *option)
{
    const char *path = option_text(arguments, option);
    *output = (Output){.path = path, .file = path && is_standard(path) ? stdout : NULL};
    if (!path || output->file)
        return true;

    struct stat status;
    bool is_new = lstat(path, &status) < 0, plain = is_new || S_ISREG(status.st_mode);
    bool holds_data = is_new || (stat(path, &status) == 0 && S_ISREG(status.st_mode));
    if (holds_data && is_used_otherwise(arguments, option, path)) {
        complain(STATUS_USAGE, "--%s would overwrite %s, which this command also uses", option,
                 path);
        return false;
    }
    output->partial = plain ? path_format("%s.partial", path) : NULL;
    output->file = fopen(plain ? output->partial : path, "wbe");
    if (!output->file)
        complain(STATUS_USAGE, "%s: cannot write it: %s", path, strerror(errno));
    return output->file;
}

void output_write(void *output, const char *bytes, size_t size)
{
    fwrite_unlocked(bytes, 1, size, ((Output *)output)->file);
}

bool output_close(Output *output, bool keep)
{
    bool written = true;
    if (output->file && output->file != stdout) {
        written = !ferror(output->file);
        written &= fclose(output->file) == 0;
        if (keep && written && output->partial)
            written = rename(output->partial, output->path) == 0;
        if (keep && !written)
            complain(STATUS_USAGE, "%s: cannot write it: %s", output->path, strerror(errno));
        if (output->partial && !(keep && written))
            unlink(output->partial);
    }
    free(output->partial);
    *output = (Output){0};
    return written;
}
