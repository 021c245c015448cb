/* The social graph as GraphML, which networkx, Gephi and igraph read. */
#pragma once
#include "core/kernel/kernel.h"

/* The nodes and edges of the view `relations`, with their members as attributes. */
void put_graphml(const World *world, Writer *out);
