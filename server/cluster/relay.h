/* Passes requests to other nodes over HTTP, on a thread of its own, and keeps the connections. */
#pragma once
#include "server/cluster/requests.h"
#include "storage/base/fault.h"

typedef struct Relay Relay;

Relay *relay_open(Fault *fault);
/* Once all that it was given has come back. */
void relay_close(Relay *relay);
void relay_send(Relay *relay, Relaying *relaying);
