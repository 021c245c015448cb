/* kith import fucine */
#include "core/base/memory.h"
#include "server/cli/commands.h"
#include "server/files/world_file.h"
#include "server/fucine/fucine.h"
#include "storage/base/files.h"
#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef VEC(char *) Paths;

static bool is_json_file(const FTSENT *entry)
{
    const char *suffix = strrchr(entry->fts_name, '.');
    return entry->fts_info == FTS_F && suffix && strcasecmp(suffix, ".json") == 0;
}

/* The game keeps its translations beside its content, as content/loc_de and so on. */
static bool is_translation(const FTSENT *entry)
{
    return entry->fts_info == FTS_D && entry->fts_level == 1 &&
           strncasecmp(entry->fts_name, "loc_", 4) == 0;
}

static bool list_files(char *folder, Paths *paths)
{
    bool listed = true;
    FTS *walk = fts_open((char *[]){folder, NULL}, FTS_LOGICAL, NULL);
    for (FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
            listed = !complain(STATUS_USAGE, "%s: %s", entry->fts_path, strerror(entry->fts_errno));
        else if (entry->fts_info == FTS_SLNONE)
            listed = !complain(STATUS_USAGE, "%s: is a link to nothing", entry->fts_path);
        else if (is_translation(entry))
            fts_set(walk, entry, FTS_SKIP);
        else if (is_json_file(entry))
            vec_push(paths, mem_text(entry->fts_path));
    }
    fts_close(walk);
    return listed;
}

static bool read_whole(const char *path, Writer *text)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return !complain(STATUS_USAGE, "%s: %s", path, strerror(errno));
    char block[1 << 16];
    while (text->size <= WORLD_FILE_LIMIT && !feof(file) && !ferror(file))
        put_bytes(text, block, fread(block, 1, sizeof block, file));
    const char *trouble = ferror(file)                    ? strerror(errno)
                          : text->size > WORLD_FILE_LIMIT ? "is larger than 256 MiB"
                                                          : NULL;
    fclose(file);
    return !trouble || !complain(STATUS_USAGE, "%s: %s", path, trouble);
}

static bool add_file(Fucine *fucine, const char *path, bool translation)
{
    Writer text = {0};
    Errors errors = {0};
    bool added = read_whole(path, &text);
    added =
        added && (translation ? fucine_translate(fucine, writer_text(&text), text.size, &errors)
                              : fucine_add(fucine, path, writer_text(&text), text.size, &errors));
    EACH (const Error, error, errors.list)
        complain(STATUS_USAGE, "%s: %s", path, error->detail);
    errors_free(&errors);
    writer_free(&text);
    return added;
}

static int by_path(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* Goes on after a bad file, so that all are named. */
static bool add_folder(Fucine *fucine, char *folder, bool translation)
{
    Paths paths = {0};
    bool added = list_files(folder, &paths);
    if (paths.count)
        qsort(paths.at, paths.count, sizeof(char *), by_path);
    EACH (char *, path, paths) {
        added &= add_file(fucine, *path, translation);
        free(*path);
    }
    vec_free(&paths);
    return added;
}

/* Sets `translated` if it has this language, which may be NULL. */
static bool add_mod(Fucine *fucine, const char *mod, const char *language, bool *translated)
{
    size_t size = strlen(mod);
    char *content = path_format("%s%scontent", mod, !size || mod[size - 1] == '/' ? "" : "/");
    bool added =
        is_folder(content)
            ? add_folder(fucine, content, false)
            : !complain(STATUS_USAGE, "%s: is not a mod: it has no folder called content", mod);
    char *wording = language ? path_format("%s/loc_%s", content, language) : NULL;
    if (wording && is_folder(wording)) {
        added &= add_folder(fucine, wording, true);
        *translated = true;
    }
    free(wording);
    free(content);
    return added;
}

static int write_world(Fucine *fucine, const Arguments *arguments)
{
    VEC(const char *) deal = {0};
    for (int i = 0; !i || deal.at[i - 1]; i++)
        vec_push(&deal, option_nth(arguments, "deal", i));
    Errors errors = {0};
    json_t *world =
        fucine_convert(fucine, (FucineOptions){option_text(arguments, "legacy"), deal.at}, &errors);
    vec_free(&deal);
    if (!world) {
        complain(STATUS_USAGE, "--%s: %s", errors.list.at[0].pointer + 1, errors.list.at[0].detail);
        errors_free(&errors);
        return STATUS_USAGE;
    }
    json_dumpf(world, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    putchar('\n');
    fputs(fucine_report(fucine), stderr);
    json_decref(world);
    return STATUS_OK;
}

static int import_main(const Arguments *arguments)
{
    Fucine *fucine = fucine_new();
    const char *language = option_text(arguments, "language");
    bool added = true, translated = false;
    for (int i = 0; i < arguments->operand_count; i++)
        added &= add_mod(fucine, arguments->operands[i], language, &translated);
    if (added && language && !translated)
        added = !complain(STATUS_USAGE, "--language: no DIR has a folder content/loc_%s", language);
    int status = added ? write_world(fucine, arguments) : STATUS_USAGE;
    fucine_free(fucine);
    return status;
}

static const CliOption options[] = {
    {"legacy", "ID", NULL, "The legacy whose cards the player opens with; by default, the first."},
    {"language", "CODE", NULL, "Take the wording from content/loc_CODE, where it has any."},
    {"deal", "RECIPE", NULL,
     "Let the player begin this recipe, and deal them what it needs. It may be repeated."},
    {0},
};

const Command import_fucine_command = {
    .name = "import fucine",
    .operands = "DIR...",
    .least = 1,
    .most = INT_MAX,
    .summary = "Make a world file from Cultist Simulator content",
    .doc =
        "Converts the Fucine files under each DIR's content folder, and writes a world file with "
        "one person, \"player\", to standard output. Later folders patch earlier ones. Standard "
        "error lists whatever was not carried over, by file, id and key. A file that cannot be "
        "read is named with its line, and gives status 2 and no world.",
    .example = "kith import fucine base-game my-mod > my-mod.json",
    .options = options,
    .run = import_main,
};
