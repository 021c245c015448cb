/* `kith run LOG --sift FILE`. The file's plots are added to the log's world as plots that only
 * watch: they emit nothing and draw nobody's luck, so the rerun is the recorded history. Whatever
 * fails here has complained. */
#pragma once
#include "server/cli/command.h"
#include "server/files/world_file.h"

/* Refuses what would make the history another one. True if --sift is not given. */
bool sift_check_usage(const Arguments *arguments);
/* Verifies the log, and opens its world with the plots added. `beginning` is the log's. */
Sim *sift_open(const Arguments *arguments, WorldFile *beginning, SimOptions options);
void sift_print(Sim *world, bool as_json);
