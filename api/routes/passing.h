/* A request on a node that does not keep its world. A copy costs the node memory and all of the
 * world's work, so the node passes the request to a keeper, which checks its token and answers it.
 *
 * The node fetches the world instead, as a guest, if the world is popular here, if no keeper takes
 * the request, or if the answer is not one to hold in memory: a download, a stream or a long-poll.
 * nginx may ask to be sent to a keeper with the last two. */
#pragma once
#include "api/http/request.h"

/* How much each world that this node does not keep has been asked for here of late. */
typedef struct GuestWorlds GuestWorlds;

GuestWorlds *guest_worlds_new(void);
void guest_worlds_free(GuestWorlds *worlds);

typedef enum {
    HOSTING_AS_KEEPER, /* Also for a request that names no world. */
    HOSTING_AS_GUEST,
    HOSTING_ELSEWHERE,
} Hosting;

/* Decides, for a request that has its route. */
Hosting passing_choose(Request *request);
/* For HOSTING_ELSEWHERE. If no keeper will do, it calls `give_up` with the request unanswered. */
void passing_serve(Request *request, void (*give_up)(Request *request));
/* Whether another node or nginx has passed the request here. */
bool is_passed_here(const Request *request);
/* For such a request: whether it is a follower that had better go back, and be served by a guest.
 */
bool passing_is_one_too_many(const Request *request);

/* Counts a request that this node serves as a guest. */
void passing_note_use(const Request *request);
/* A change through this node has brought the world to this position. Later requests here must see
 * it, wherever they are served. INT64_MAX stands for a change that no position shows. */
void passing_note_change(const Request *request, int64_t position);
/* The position that the request must see. */
int64_t passing_least_position(const Request *request);
