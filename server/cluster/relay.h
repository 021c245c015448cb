/* Passes requests to other nodes over HTTP, on a thread of its own, and keeps the connections. */
#pragma once
#include "api/cluster.h"
#include "storage/fault.h"

typedef struct Relay Relay;

Relay *relay_open(Fault *fault);
/* Once all that it was given has come back. */
void relay_close(Relay *relay);
void relay_send(Relay *relay, Relaying *relaying);
