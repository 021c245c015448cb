/* The `kith` program: finds the command that its first words name. */
#include "server/cli/commands.h"
#include "server/cli/manual.h"
#include "server/process/heap.h"
#include "storage/database/store.h"
#include "storage/formats/log.h"
#include <errno.h>
#include <string.h>

static const Command *const commands[] = {
    &serve_command,         &init_command,
    &generate_command,      &run_command,
    &replay_command,        &check_command,
    &diff_command,          &explain_command,
    &export_command,        &import_log_command,
    &import_fucine_command, &verify_command,
    &backup_command,        NULL,
};

static void print_commands(FILE *to)
{
    fputs("kith simulates a society that replays exactly.\n\n"
          "Usage: kith COMMAND [arguments]\n\nCommands:\n",
          to);
    for (const Command *const *command = commands; *command; command++)
        fprintf(to, "  %-14s %s\n", (*command)->name, (*command)->summary);
    fputs("\n'kith COMMAND --help' tells more, and 'kith --version' gives the formats.\n\n"
          "Example:\n  kith run town --days 3\n",
          to);
}

/* How many leading words make up the command's name, or 0 if they do not name it. */
static int words_naming(const Command *command, char **words)
{
    const char *name = command->name;
    for (int count = 1; *words; count++, words++) {
        size_t size = strcspn(name, " ");
        if (strlen(*words) != size || strncmp(*words, name, size) != 0)
            break;
        if (!name[size])
            return count;
        name += size + 1;
    }
    return 0;
}

static bool asks_for_help(const char *word)
{
    return !strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help");
}

static int show_help(const Command *command)
{
    return command_main(command, 2, (char *[]){"kith", "--help", NULL});
}

/* For "kith import", or "kith import --help": lists the two-word commands with that first word. */
static int list_group(char **words)
{
    bool help = words[1] && asks_for_help(words[1]);
    size_t size = strlen(words[0]);
    int status = -1;
    for (const Command *const *command = commands; *command; command++)
        if (!strncmp((*command)->name, words[0], size) && (*command)->name[size] == ' ')
            status = help ? show_help(*command)
                          : complain(STATUS_USAGE, "usage: kith %s %s", (*command)->name,
                                     (*command)->operands);
    return status;
}

static int dispatch(int count, char **words)
{
    if (count == 0) {
        print_commands(stderr);
        return STATUS_USAGE;
    }
    if (!strcmp(words[0], "--version")) {
        printf("kith " KITH_VERSION
               ": rules %d, database format %d, snapshot format %d, log format %d\n",
               KITH_RULES, STORE_FORMAT, kith_version()->save_format, LOG_FORMAT);
        for (const Engine *engine = PRESENT_ENGINE + 1; engine->open; engine++)
            printf("It also replays rules %d.\n", engine->rules);
        return STATUS_OK;
    }
    if (!strcmp(words[0], "--manual")) {
        print_manual(commands);
        return STATUS_OK;
    }
    bool help = asks_for_help(words[0]);
    if (help && count == 1) {
        print_commands(stdout);
        return STATUS_OK;
    }
    Nearest nearest = {.to = words[help]};
    for (const Command *const *command = commands; *command; command++) {
        int named = words_naming(*command, words + help);
        if (named)
            return help ? show_help(*command)
                        : command_main(*command, count - named + 1, words + named - 1);
        nearest_offer(&nearest, (*command)->name);
    }
    int status = list_group(words + help);
    return status >= 0 ? status : complain_of_unknown("command", &nearest);
}

int main(int argc, char **argv)
{
    heap_tune();
    int status = dispatch(argc - 1, argv + 1);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == STATUS_OK)
        return complain(STATUS_USAGE, "cannot write to standard output: %s", strerror(errno));
    return status;
}
