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
    file->seed = option_text(arguments, "seed");
    if (!file->seed)
        return true;
    if (file->saved_game)
        return !complain(STATUS_USAGE, "--seed cannot change a saved game");
    json_t *text = json_string(file->seed);
    json_decref(text);
    return text || !complain(STATUS_USAGE, "--seed must be UTF-8 text");
}

bool setup_end(Sim *world, Fixed length, Fixed *end)
{
    *end = world->status.now + length;
    if (*end > FX_MAX)
        complain(STATUS_USAGE, "that would run past t = 1e9, where time ends");
    return *end <= FX_MAX;
}
