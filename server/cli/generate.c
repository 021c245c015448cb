/* kith generate */
#include "server/cli/commands.h"
#include "server/generator/generator.h"

static int generate_main(const Arguments *arguments)
{
    double people = 0;
    if (!option_number(arguments, "people", 1, GENERATED_PEOPLE_LIMIT, &people))
        return STATUS_USAGE;
    if (people != (int)people)
        return complain_of_usage(arguments, "--people must be a whole number");
    json_t *seed = json_string(option_text(arguments, "seed"));
    if (!seed)
        return complain_of_usage(arguments, "--seed must be UTF-8 text");
    generate_town((int)people, json_string_value(seed), stdout);
    json_decref(seed);
    return STATUS_OK;
}

static const CliOption options[] = {
    {"people", "N", "100", "How many people, up to 400,000."},
    {"seed", "S", "town", "Any text. The same seed and number give the same file."},
    {0},
};

const Command generate_command = {
    .name = "generate",
    .operands = "",
    .summary = "Write a town to start from",
    .doc = "Writes a world file to standard output: a town of districts, each with its lanes, inn, "
           "market, school and trades, and of households with ages, tempers, friends and grudges.",
    .example = "kith generate --people 500 --seed spring > spring.json",
    .options = options,
    .run = generate_main,
};
