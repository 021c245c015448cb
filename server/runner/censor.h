/* Events as a player is shown them. */
#pragma once
#include "server/runner/feed.h"

/* All zeros is someone who sees everything. */
typedef struct {
    PersonId number;
    uint64_t hash; /* Of their id. */
} Player;

/* Whether they could see it happen. */
bool is_shown_to(Player player, const Batch *batch, const FeedEvent *event);
/* Whether what they are shown of it names the person with this hash. */
bool is_shown_to_involve(Player player, const Batch *batch, const FeedEvent *event, uint64_t who);
/* Appends its JSON, less the fields that are kept from them and the people named only there. */
void put_event_for(Player player, const Batch *batch, const FeedEvent *event, Writer *out);
