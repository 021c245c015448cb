/* The manual page, made from the rows that also give each command's --help. */
#pragma once
#include "server/cli/command.h"

/* As roff, to standard output. NULL ends the commands. */
void print_manual(const Command *const *commands);
