/* The examples in the README and under docs/ work. A `json` block is a world file, a `jsonl` block
 * is inputs for the world before it, and a `sh` block is commands, which may use a server that has
 * the bundled town. */
#include "tests/docs/pages.h"
#include "tests/support/process.h"
#include <glob.h>
#include <unistd.h>

#define ADDRESS "127.0.0.1:8080"

typedef struct {
    const char *language, *text;
} Block;

/* Takes the next fenced block off a page. */
static bool next_block(const char **page, Block *block)
{
    const char *fence = strstr(*page, "\n```");
    if (!fence)
        return false;
    const char *body = strchr(fence + 1, '\n'), *end = strstr(body, "\n```");
    ck_assert_msg(end, "a block is not closed: %.200s", fence);
    *block = (Block){text_of("%.*s", (int)(body - fence - 4), fence + 4),
                     text_of("%.*s", (int)(end - body), body + 1)};
    *page = end + 4;
    return true;
}

static void must_succeed(const char *path, const char *text, Outcome outcome)
{
    ck_assert_msg(outcome.status == 0, "%s: this gave status %d:\n%.1000s\n%.1000s\n%.1000s", path,
                  outcome.status, text, outcome.out, outcome.err);
}

/* Runs a page's commands in order, in one folder, against a server of their own. */
static void run_commands(const char *path, const char *commands)
{
    write_page(scratch("commands"), commands);
    must_succeed(path, commands,
                 shell("set -e; rm -rf page; mkdir page; cd page;"
                       "coproc SERVER { exec kith serve --listen 127.0.0.1:0 --data kith-data; };"
                       "trap 'kill $SERVER_PID; wait' EXIT; read -r line <&${SERVER[0]};"
                       "address=$(grep -o '127.0.0.1:[0-9]*' <<<$line);"
                       "curl() { command curl --fail \"$@\"; }; export -f curl;"
                       "bash -e -o pipefail <(sed s/" ADDRESS "/$address/g ../commands)"));
}

static int run_examples(const char *path)
{
    const char *page = read_page(path), *commands = "";
    int count = 0;
    for (Block block; next_block(&page, &block); count++) {
        if (strcmp(block.language, "json") == 0) {
            write_page(scratch("world.json"), block.text);
            must_succeed(path, block.text, shell("kith run world.json --days 1 --json"));
        } else if (strcmp(block.language, "jsonl") == 0) {
            write_page(scratch("inputs.jsonl"), block.text);
            must_succeed(path, block.text,
                         shell("kith run world.json --days 30 --inputs inputs.jsonl --json"));
        } else if (strcmp(block.language, "sh") == 0) {
            commands = text_of("%s%s", commands, block.text);
        }
    }
    if (*commands)
        run_commands(path, commands);
    return count;
}

static void assert_links_lead_somewhere(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *folder = text_of("%.*s", slash ? (int)(slash + 1 - path) : 0, path);
    for (const char *link = read_page(path); (link = strstr(link, "]("));) {
        link += 2;
        const char *target = text_of("%.*s", (int)strcspn(link, ")#"), link);
        if (!strchr(target, ':') &&
            (strstr(target, ".md") || strstr(target, ".png") || strstr(target, ".svg")))
            ck_assert_msg(access(text_of("%s%s", folder, target), F_OK) == 0, "%s links to %s",
                          path, target);
    }
}

TEST(every_example_runs_and_every_link_leads_somewhere)
{
    glob_t pages;
    ck_assert_int_eq(glob("*.md", 0, NULL, &pages), 0);
    ck_assert_int_eq(glob("docs/*.md", GLOB_APPEND, NULL, &pages), 0);
    const char *folders[] = {"guide", "modules", "operations", "internals"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
        ck_assert_int_eq(glob(text_of("docs/%s/*.md", folders[i]), GLOB_APPEND, NULL, &pages), 0);
    int blocks = 0;
    for (size_t i = 0; i < pages.gl_pathc; i++) {
        blocks += run_examples(pages.gl_pathv[i]);
        assert_links_lead_somewhere(pages.gl_pathv[i]);
    }
    globfree(&pages);
    ck_assert_int_gt(blocks, 0);
}
