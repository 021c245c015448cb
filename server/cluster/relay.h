/* Passes requests to other nodes over HTTP, on a thread of its own, and reuses the connections. */
#pragma once
#include "server/cluster/members.h"
#include "server/cluster/requests.h"
#include "storage/base/fault.h"

typedef struct RelayClient RelayClient;

RelayClient *relay_open(Fault *fault);
/* Call it only when every request that was sent has come back. */
void relay_close(RelayClient *relay);
void relay_send(RelayClient *relay, Members *members, RelayedRequest *request);
