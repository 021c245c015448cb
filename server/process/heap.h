#pragma once

/* Sets the allocator up for this program. Call it first. */
void heap_tune(void);
/* Gives free memory back to the system. */
void heap_trim(void);
