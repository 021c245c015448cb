/* A command of `kith` is one row, which drives its parsing and its --help. Define a Command and
 * list it in server/cli/main.c. */
#pragma once
#include "core/kith.h"
#include "server/process/complain.h"

typedef struct {
    const char *name;    /* "data", for --data */
    const char *value;   /* "DIR". NULL for a flag. */
    const char *initial; /* The default. */
    const char *doc;
} CliOption;

typedef struct Command Command;

typedef struct {
    const CliOption *option;
    const char *text;
} Given;

typedef struct {
    const Command *command;
    char **operands;
    int operand_count;
    VEC(Given) given; /* In order. An option may be given more than once. */
} Arguments;

struct Command {
    const char *name;     /* One word or two: "import log". */
    const char *operands; /* "[WORLD...]" */
    int least, most;      /* How many operands. */
    const char *summary;  /* One line. */
    const char *doc;      /* The help wraps it. */
    const char *example;
    const CliOption *options; /* {0} ends them. */
    /* An option that is not given is read from KITH_<NAME>. A flag is off for "" and "0". */
    bool environment;
    bool own_program; /* It is `kith-<name>`. */
    int (*run)(const Arguments *arguments);
};

/* Parses what follows argv[0] and runs the command. Returns its status. */
int command_main(const Command *command, int argc, char **argv);

/* The last value given, else the default, else NULL. */
const char *option_text(const Arguments *arguments, const char *name);
bool option_flag(const Arguments *arguments, const char *name);
/* Each value given, by `index` from 0; then NULL. */
const char *option_nth(const Arguments *arguments, const char *name, int index);
/* Leaves `number` alone if there is no value. Complains and returns false for a bad one. */
bool option_number(const Arguments *arguments, const char *name, double least, double most,
                   double *number);
/* The same, for a whole number. */
bool option_whole(const Arguments *arguments, const char *name, double least, double most,
                  double *number);

/* What the help says of an option, with its default and its variable. */
void put_option_doc(Writer *out, const Command *command, const CliOption *option);

/* Complains, points to --help, and returns STATUS_USAGE. */
int complain_of_usage(const Arguments *arguments, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* unknown <noun> "typed"; did you mean …? */
int complain_of_unknown(const char *noun, const Nearest *nearest);
