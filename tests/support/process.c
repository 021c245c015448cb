#include "tests/support/process.h"
#include <fcntl.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[256];
static pid_t folder_owner;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void)
{
    if (getpid() == folder_owner)
        nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch(const char *name)
{
    if (!*folder) {
        const char *temporary = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/kith-test-XXXXXX", temporary ? temporary : "/tmp");
        ck_assert_ptr_nonnull(mkdtemp(folder));
        folder_owner = getpid();
        atexit(remove_folder);
    }
    return text_of("%s/%s", folder, name);
}

static const char *formatted(const char *format, va_list values)
{
    char *text;
    ck_assert_int_ge(vasprintf(&text, format, values), 0);
    const char *kept_text = text_of("%s", text);
    free(text);
    return kept_text;
}

#define FORMATTED(text, format)                                                                    \
    va_list values;                                                                                \
    va_start(values, format);                                                                      \
    const char *text = formatted(format, values);                                                  \
    va_end(values)

void write_file(const char *name, const char *format, ...)
{
    FORMATTED(text, format);
    FILE *file = fopen(scratch(name), "w");
    ck_assert_msg(file, "cannot write %s", name);
    for (; *text; text++)
        fputc(*text == '\'' ? '"' : *text == '`' ? '\'' : *text, file);
    ck_assert_int_eq(fclose(file), 0);
}

const char *read_file(const char *name)
{
    FILE *file = fopen(scratch(name), "r");
    ck_assert_msg(file, "cannot read %s", name);
    Writer content = {0};
    char piece[4096];
    for (size_t size; (size = fread(piece, 1, sizeof piece, file)) > 0;)
        put_bytes(&content, piece, size);
    fclose(file);
    const char *text = text_of("%s", writer_text(&content));
    writer_free(&content);
    return text;
}

bool file_exists(const char *name)
{
    return access(scratch(name), F_OK) == 0;
}

static bool redirect(int descriptor, const char *path, int flags)
{
    return dup2(open(path, flags | O_CLOEXEC, 0666), descriptor) == descriptor;
}

static Outcome run_bash(const char *command)
{
    ck_assert_msg(getenv("KITH"), "KITH must name the program, as `make test` has it");
    const char *script = text_of("PATH=${KITH%%/*}:$PATH; set -o pipefail; %s", command);
    const char *place = scratch("");
    pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child == 0) {
        int writing = O_WRONLY | O_CREAT | O_TRUNC;
        if (chdir(place) == 0 && redirect(STDIN_FILENO, "/dev/null", O_RDONLY) &&
            redirect(STDOUT_FILENO, ".out", writing) && redirect(STDERR_FILENO, ".err", writing))
            execlp("bash", "bash", "-c", script, NULL);
        _exit(127);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return (Outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                     read_file(".out"), read_file(".err")};
}

static Outcome ending_with(int status, const char *command)
{
    Outcome outcome = run_bash(command);
    ck_assert_msg(outcome.status == status, "%.500s\nended with %d, not %d:\n%.1500s\n%.1000s",
                  command, outcome.status, status, outcome.err, outcome.out);
    return outcome;
}

Outcome shell(const char *format, ...)
{
    FORMATTED(command, format);
    return run_bash(command);
}

const char *output_of(const char *format, ...)
{
    FORMATTED(command, format);
    return ending_with(0, command).out;
}

const char *failure_of(int status, const char *format, ...)
{
    FORMATTED(command, format);
    return ending_with(status, command).err;
}
