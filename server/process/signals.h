/* Signals. Call both before any thread starts. */
#pragma once

/* Undoes what the parent process may have blocked or ignored. With SIGCHLD ignored, for one, the
 * exit status of the process that writes a snapshot would be lost. */
void signals_reset(void);

/* Returns a descriptor that becomes readable on SIGTERM or SIGINT, which then do nothing else. */
int signals_catch_stop(void);
