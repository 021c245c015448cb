/* The commands that need no server, a file each. */
#pragma once
#include "server/command.h"

extern const Command run_command, replay_command, check_command, export_command, import_log_command;
