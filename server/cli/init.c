/* kith init */
#include "server/cli/commands.h"
#include "server/files/bundle.h"
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int init_main(const Arguments *arguments)
{
    const char *path = arguments->operand_count ? arguments->operands[0] : "world.json";
    const Bundled *world = bundle_find("worlds/templates/init.json");
    if (!strcmp(path, "-")) {
        fwrite(world->bytes, 1, world->size, stdout);
        return STATUS_OK;
    }
    FILE *file = fopen(path, "wxe");
    if (!file)
        return complain(STATUS_USAGE, "%s: cannot create it: %s", path, strerror(errno));
    bool written = fwrite(world->bytes, 1, world->size, file) == world->size;
    if (fclose(file) != 0 || !written) {
        complain(STATUS_USAGE, "%s: cannot write it: %s", path, strerror(errno));
        unlink(path);
        return STATUS_USAGE;
    }
    return complain(STATUS_OK, "wrote %s; try 'kith run %s --days 3 --story'", path, path);
}

const Command init_command = {
    .name = "init",
    .operands = "[FILE]",
    .least = 0,
    .most = 1,
    .summary = "Write a small world to edit",
    .doc = "Writes a world of three people, with comments, to FILE or world.json. It never "
           "overwrites a file. FILE may be \"-\".",
    .example = "kith init village.json",
    .run = init_main,
};
