/* What is behind a handle that kith_sweep_open made. */
#pragma once

typedef struct Sweep Sweep;

/* NULL is allowed. */
void sweep_free(Sweep *sweep);
