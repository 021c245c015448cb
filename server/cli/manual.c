#include "server/cli/manual.h"
#include <stdio.h>

/* Text that roff shows as it is, and from which options and quotes can be pasted. */
static void print_text(const char *text)
{
    printf("\\&");
    for (; text && *text; text++) {
        if (*text == '-')
            printf("\\-");
        else if (*text == '\\')
            printf("\\e");
        else if (*text == '\'')
            printf("\\(aq");
        else if (*text == '\n')
            printf("\n.br\n\\&");
        else
            putchar(*text);
    }
}

static void print_option(const Command *command, const CliOption *option)
{
    printf(".TP\n\\fB\\-\\-");
    print_text(option->name);
    printf("\\fR \\fI");
    print_text(option->value);
    printf("\\fR\n");
    Writer doc = {0};
    put_option_doc(&doc, command, option);
    print_text(writer_text(&doc));
    writer_free(&doc);
    printf("\n");
}

static void print_command(const Command *command)
{
    printf(".SS kith %s \\fI", command->name);
    print_text(command->operands);
    printf("\\fR\n");
    print_text(command->doc);
    printf("\n");
    for (const CliOption *option = command->options; option && option->name; option++)
        print_option(command, option);
    printf(".PP\nExample:\n.RS\n.EX\n");
    print_text(command->example);
    printf("\n.EE\n.RE\n");
}

void print_manual(const Command *const *commands)
{
    printf(".TH KITH 1 \"\" \"kith " KITH_VERSION "\"\n"
           ".SH NAME\nkith \\- simulate a society that replays exactly\n"
           ".SH SYNOPSIS\n.B kith\n.I COMMAND\n.RI [ arguments ]\n"
           ".SH DESCRIPTION\n"
           "A world is its definition plus its inputs.\n"
           "kith runs one, serves it over HTTP, and replays its log to the same hash.\n"
           "Results go to standard output, and messages to standard error.\n"
           "A name in brackets is an environment variable that stands for the option.\n"
           ".SH COMMANDS\n");
    for (; *commands; commands++)
        print_command(*commands);
    printf(".SH EXIT STATUS\n"
           "0 on success, 1 when a check or a replay fails or the address to listen on is not "
           "available,\n"
           "and 2 for bad usage or a bad file.\n"
           ".SH SEE ALSO\nThe pages in\n.IR share/doc/kith ,\n"
           "under the prefix that kith was installed in.\n");
}
