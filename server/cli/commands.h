/* The commands, a file each. */
#pragma once
#include "server/cli/command.h"

extern const Command serve_command;
extern const Command init_command, generate_command, verify_command, backup_command;
extern const Command run_command, replay_command, check_command, export_command, diff_command,
    explain_command, import_log_command, import_fucine_command;
