/* Stored worlds, by name and --data. Whatever fails here has complained. */
#pragma once
#include "server/cli/command.h"
#include "storage/database/store.h"

/* The row of every command that finds stored worlds. */
/* clang-format off */
#define DATA_OPTION {"data", "DIR", "kith-data", "The folder of stored worlds."}
/* clang-format on */

/* NULL unless it is a world's name. The caller frees it. */
char *stored_path(const Arguments *arguments, const char *name);
/* With the nearest name that the folder has. */
void complain_of_missing(const char *folder, const char *name);
/* As a reader. */
Store *open_stored(const Arguments *arguments, const char *name);
