/* The worlds of one data folder. api/host.h has what a request may do with them; this is how the
 * server starts and stops them. Those that fail have complained to standard error. */
#pragma once
#include "api/host.h"
#include "server/world_file.h"

/* Each world keeps `event_bytes` of its recent events in memory. */
Host *host_new(const char *folder, size_t event_bytes);

/* Opens the world that this file made, or makes it at this speed. With `reset`, a stored world of
 * its name is trashed first. */
bool host_add_file(Host *host, WorldFile *file, double speed, bool reset);
/* Opens the rest of the folder. One that cannot be read is set aside, and is no failure; one that
 * another server has is. */
bool host_add_stored(Host *host);
bool host_is_empty(Host *host);
/* Sets their clocks going. */
bool host_start(Host *host);

/* Stops each world, and waits for its last snapshot. */
void host_free(Host *host);
