#include "server/process/heap.h"
#include <malloc.h>

/* Freeing a world file's tree would fill the fast bins with millions of pieces, which the
 * allocator would later walk again to merge, when they are no longer in the cache. */
void heap_tune(void)
{
    mallopt(M_MXFAST, 0);
}

void heap_trim(void)
{
    malloc_trim(0);
}
