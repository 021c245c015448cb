#include "server/cli/setup.h"

bool setup_length(const Arguments *arguments, Fixed *length)
{
    double days = -1, minutes = -1, day = real(DAY);
    if (!option_number(arguments, "days", 0, real(FX_MAX) / day, &days) ||
        !option_number(arguments, "minutes", 0, real(FX_MAX), &minutes))
        return false;
    if (days >= 0 && minutes >= 0) {
        complain_of_usage(arguments, "give --days or --minutes, not both");
        return false;
    }
    *length = days >= 0 ? fixed(days * day) : minutes >= 0 ? fixed(minutes) : NEVER;
    return true;
}

bool setup_world(const Arguments *arguments, WorldFile *file)
{
    return world_file_read(file, arguments->operands[0]) && setup_seed(arguments, file);
}

bool setup_seed(const Arguments *arguments, WorldFile *file)
{
    const char *seed = option_text(arguments, "seed");
    if (seed && !file->definition) {
        complain(STATUS_USAGE, "--seed cannot change a saved game");
        return false;
    }
    if (seed && json_object_set_new(file->definition, "seed", json_string(seed)) < 0) {
        complain(STATUS_USAGE, "--seed must be UTF-8 text");
        return false;
    }
    return true;
}

bool setup_end(const World *world, Fixed length, Fixed *end)
{
    *end = world_now(world) + length;
    if (*end > FX_MAX)
        complain(STATUS_USAGE, "that would run past t = 1e9, where time ends");
    return *end <= FX_MAX;
}
