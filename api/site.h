/* A world as the loop knows it. Its summary is the latest that has come through the mailbox, ahead
 * of any answer that rests on it, so requests read it with no lock and never see time go back. */
#pragma once
#include "api/allowance.h"
#include "api/loop.h"

typedef struct Site {
    Api *api;
    Hosted *hosted;
    atomic_int holders;
    Summary summary;
    struct Cache *cache;
    VEC(struct Follower *) parked;
    Index people; /* The PersonIds, by the hashes of their ids, that have been asked about. */
    Allowances allowances;
    bool asked;          /* It is in api->asked. */
    size_t change_bytes; /* Of the bodies of the changes that wait for it. */

    atomic_bool news_posted;
    Task news;
} Site;

/* Neither holds the site for the caller. */
Site *site_find(Api *api, const char *name, Reply *refusal);
/* Takes the caller's hold on `hosted`. NULL if it has closed. */
Site *site_of(Api *api, Hosted *hosted);
/* Afterwards api->sites has every world. */
void sites_gather(Api *api);

Site *site_hold(Site *site);
void site_release(Site *site);

/* An order, and what to do with it on the loop's thread once it is over. */
typedef struct Asking {
    Order order;
    Site *site;
    void (*then)(struct Asking *asking);
} Asking;

void site_ask(Site *site, Asking *asking, void (*then)(Asking *asking));
/* At the end of a turn: wakes each world that was asked something, once. */
void sites_wake(Api *api);
/* Why a site that has closed is not served. Returns false. */
bool site_refuse_closed(const Site *site, Reply *refusal);

void sites_tidy(Api *api);
/* Afterwards, run the mailbox once more. */
void sites_close(Api *api);
