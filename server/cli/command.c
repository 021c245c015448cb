#include "server/cli/command.h"
#include "core/base/memory.h"
#include "server/process/signals.h"
#include <ctype.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HELP_WIDTH = 80, HELP_INDENT = 24, FIRST_OPTION = 256 };

static char joint_of(const Command *command)
{
    return command->own_program ? '-' : ' ';
}

/* Complaints */

int complain_of_usage(const Arguments *arguments, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vcomplain(format, values);
    va_end(values);
    fprintf(stderr, "See 'kith%c%s --help'.\n", joint_of(arguments->command),
            arguments->command->name);
    return STATUS_USAGE;
}

int complain_of_unknown(const char *noun, const Nearest *nearest)
{
    Errors errors = {0};
    refuse_unknown(&errors, ERROR_NOT_FOUND, NULL, noun, nearest);
    complain(STATUS_USAGE, "%s", errors.list.at[0].detail);
    errors_free(&errors);
    return STATUS_USAGE;
}

/* Values */

static const CliOption *option_named(const Command *command, const char *name)
{
    for (const CliOption *option = command->options; option && option->name; option++)
        if (!strcmp(option->name, name))
            return option;
    return NULL;
}

const char *option_nth(const Arguments *arguments, const char *name, int index)
{
    EACH (const Given, given, arguments->given)
        if (!strcmp(given->option->name, name) && index-- == 0)
            return given->text;
    return NULL;
}

const char *option_text(const Arguments *arguments, const char *name)
{
    const CliOption *option = option_named(arguments->command, name);
    const char *text = option ? option->initial : NULL;
    EACH (const Given, given, arguments->given)
        if (given->option == option)
            text = given->text;
    return text;
}

bool option_flag(const Arguments *arguments, const char *name)
{
    return option_nth(arguments, name, 0);
}

bool option_number(const Arguments *arguments, const char *name, double least, double most,
                   double *number)
{
    const char *text = option_text(arguments, name);
    if (!text)
        return true;
    char *end;
    double value = strtod(text, &end);
    if (end != text && !*end && value >= least && value <= most) {
        *number = value;
        return true;
    }
    complain_of_usage(arguments, "--%s must be a number from %.10g to %.10g, not \"%s\"", name,
                      least, most, text);
    return false;
}

typedef struct {
    char text[64];
} Variable;

static Variable variable_of(const CliOption *option)
{
    Variable variable;
    snprintf(variable.text, sizeof variable.text, "KITH_%s", option->name);
    for (char *letter = variable.text; *letter; letter++)
        *letter = (char)(*letter == '-' ? '_' : toupper(*letter));
    return variable;
}

static void read_environment(Arguments *arguments)
{
    for (const CliOption *option = arguments->command->options; option && option->name; option++) {
        const char *text = getenv(variable_of(option).text);
        bool set = text && *text && (option->value || strcmp(text, "0") != 0);
        if (set && !option_nth(arguments, option->name, 0))
            vec_push(&arguments->given, (Given){option, text});
    }
}

/* Help */

static void print_wrapped(const char *text, int column, int indent)
{
    while (*text) {
        int size = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + size > HELP_WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%*s%.*s", column > indent ? 1 : indent - column, "", size, text);
        text += size;
        if (*text == '\n')
            column = printf("\n") - 1;
        text += *text != '\0';
    }
    printf("\n");
}

void put_option_doc(Writer *out, const Command *command, const CliOption *option)
{
    put_format(out, "%s", option->doc);
    if (option->initial)
        put_format(out, " Default: %s.", option->initial);
    if (command->environment)
        put_format(out, " [%s]", variable_of(option).text);
}

static void print_option(const Command *command, const CliOption *option)
{
    Writer doc = {0};
    put_option_doc(&doc, command, option);
    int column = printf("  --%s %s ", option->name, option->value ? option->value : "");
    print_wrapped(writer_text(&doc), column, HELP_INDENT);
    writer_free(&doc);
}

static void print_help(const Command *command)
{
    printf("Usage: kith%c%s %s%s[options]\n\n", joint_of(command), command->name, command->operands,
           *command->operands ? " " : "");
    print_wrapped(command->doc, 0, 0);
    printf("\nOptions:\n");
    for (const CliOption *option = command->options; option && option->name; option++)
        print_option(command, option);
    printf("  %-*sShow this.\n\nExample:\n  %s\n", HELP_INDENT - 2, "-h, --help", command->example);
}

/* Parsing */

static struct option *getopt_table(const Command *command)
{
    int count = 0;
    while (command->options && command->options[count].name)
        count++;
    struct option *table = mem_new((size_t)(count + 2) * sizeof *table);
    for (int i = 0; i < count; i++)
        table[i] = (struct option){command->options[i].name,
                                   command->options[i].value ? required_argument : no_argument,
                                   NULL, FIRST_OPTION + i};
    table[count] = (struct option){"help", no_argument, NULL, 'h'};
    return table;
}

static int refuse_option(const Arguments *arguments, const char *word)
{
    const CliOption *options = arguments->command->options;
    if (optopt >= FIRST_OPTION) {
        const CliOption *option = &options[optopt - FIRST_OPTION];
        return complain_of_usage(arguments, "--%s %s", option->name,
                                 option->value ? "needs a value" : "takes no value");
    }
    if (optopt)
        return complain_of_usage(arguments, "unknown option -%c", optopt);
    char typed[64];
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(word + 2, "="), word + 2);
    Nearest nearest = {.to = typed};
    for (const CliOption *option = options; option && option->name; option++)
        nearest_offer(&nearest, option->name);
    return complain_of_unknown("option", &nearest);
}

static int parse_and_run(Arguments *arguments, const struct option *table, int argc, char **argv)
{
    const Command *command = arguments->command;
    opterr = 0;
    optind = 0; /* Resets getopt: `kith import --help` parses several commands in turn. */
    for (int found; (found = getopt_long(argc, argv, "h", table, NULL)) != -1;) {
        if (found == 'h') {
            print_help(command);
            return STATUS_OK;
        }
        if (found == '?')
            return refuse_option(arguments, argv[optind - 1]);
        vec_push(&arguments->given,
                 (Given){&command->options[found - FIRST_OPTION], optarg ? optarg : ""});
    }
    if (command->environment)
        read_environment(arguments);
    arguments->operands = argv + optind;
    arguments->operand_count = argc - optind;
    if (arguments->operand_count < command->least)
        return complain_of_usage(arguments, "%s needs %s", command->name, command->operands);
    if (arguments->operand_count > command->most)
        return complain_of_usage(arguments, "\"%s\" is one argument too many",
                                 arguments->operands[command->most]);
    return command->run(arguments);
}

int command_main(const Command *command, int argc, char **argv)
{
    signals_reset();
    Arguments arguments = {.command = command};
    struct option *table = getopt_table(command);
    int status = parse_and_run(&arguments, table, argc, argv);
    free(table);
    vec_free(&arguments.given);
    return status;
}

bool option_whole(const Arguments *arguments, const char *name, double least, double most,
                  double *number)
{
    if (!option_number(arguments, name, least, most, number))
        return false;
    return *number == (int)*number ||
           !complain_of_usage(arguments, "--%s must be a whole number", name);
}
