#include "server/process/heap.h"
#include <malloc.h>

/* Freeing a world file's tree would fill the fast bins with millions of pieces, which the
 * allocator then walks a second time, cold, to merge. */
void heap_tune(void)
{
    mallopt(M_MXFAST, 0);
}
