/* The event feed: pages, long-polls and Server-Sent Events.
 *
 * A follower is only a cursor and a filter, so nothing queues up behind a slow one. It reads from
 * memory on the loop's thread, or from a replay on a pool's once it has fallen behind that, and
 * parks when it has caught up. */
#pragma once
#include "api/http/arguments.h"
#include "api/http/request.h"
#include "api/http/world_handle.h"

#define EVENT_STREAM_TYPE "text/event-stream"

void serve_events(Request *request);
/* Whether the request is for a long-poll or a stream. */
bool is_follower(const Request *request);
/* The handle's summary has changed. */
void followers_wake(WorldHandle *handle);
