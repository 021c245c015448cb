#include "api/site.h"
#include "api/events.h"
#include "api/views.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <string.h>

Site *site_hold(Site *site)
{
    atomic_fetch_add(&site->holders, 1);
    return site;
}

void site_release(Site *site)
{
    if (atomic_fetch_sub(&site->holders, 1) > 1)
        return;
    cache_free(site->cache);
    vec_free(&site->parked);
    index_free(&site->people);
    allowances_free(&site->allowances);
    hosted_release(site->hosted);
    free(site);
}

/* Where a site of this name is, or would go. */
static uint32_t position_of(const Api *api, const char *name)
{
    uint32_t low = 0, high = api->sites.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (strcmp(api->sites.at[middle]->summary.name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Site *site_named(const Api *api, const char *name)
{
    uint32_t position = position_of(api, name);
    Site *site = position < api->sites.count ? api->sites.at[position] : NULL;
    return site && strcmp(site->summary.name, name) == 0 ? site : NULL;
}

static void close_site(Site *site)
{
    hosted_watch(site->hosted, NULL, NULL);
    site->summary.closed = true;
    site->summary.withdrawn = hosted_summary(site->hosted).withdrawn;
    vec_remove(&site->api->sites, position_of(site->api, site->summary.name));
    followers_wake(site);
    site_release(site);
}

static void read_news(Task *task)
{
    Site *site = HOLDER(task, Site, news);
    atomic_store(&site->news_posted, false);
    if (!site->summary.closed) {
        site->summary = hosted_summary(site->hosted);
        if (site->summary.closed)
            close_site(site);
        else
            followers_wake(site);
    }
    site_release(site);
}

/* On the world's thread. */
static void post_news(void *context)
{
    Site *site = context;
    if (!atomic_exchange(&site->news_posted, true))
        mailbox_post(site->api->mailbox, &site_hold(site)->news);
}

static Site *open_site(Api *api, Hosted *hosted)
{
    Site *site = mem_new(sizeof *site);
    site->api = api;
    site->hosted = hosted;
    site->holders = 1;
    site->cache = cache_new();
    site->news.run = read_news;
    hosted_watch(hosted, post_news, site);
    site->summary = hosted_summary(hosted);
    return site;
}

Site *site_of(Api *api, Hosted *hosted)
{
    Summary summary = hosted_summary(hosted);
    Site *known = site_named(api, summary.name);
    if (summary.closed || (known && known->hosted == hosted)) {
        hosted_release(hosted);
        return summary.closed ? NULL : known;
    }
    /* One that was deleted, whose last news is still in the mailbox. */
    if (known)
        close_site(known);
    Site *site = open_site(api, hosted);
    *(Site **)vec_insert(&api->sites, position_of(api, summary.name)) = site;
    if (!site->summary.closed)
        return site;
    close_site(site);
    return NULL;
}

Site *site_find(Api *api, const char *name, Reply *refusal)
{
    Site *site = site_named(api, name);
    Hosted *hosted = site ? NULL : host_find(api->host, name, refusal);
    if (hosted && !(site = site_of(api, hosted)))
        problem(refusal, 404, "the world \"%s\" has been deleted", name);
    return site;
}

void sites_gather(Api *api)
{
    HostedList all = host_list(api->host);
    EACH (Hosted *, hosted, all)
        site_of(api, *hosted);
    vec_free(&all);
}

bool site_refuse_closed(const Site *site, Reply *refusal)
{
    if (site->api->stopping)
        return problem(refusal, 503, "the server is stopping");
    if (site->summary.withdrawn)
        return problem(refusal, 503, "this node has put its copy of the world away");
    return problem(refusal, 404, "the world \"%s\" has been deleted", site->summary.name);
}

static void order_done(Task *task)
{
    Asking *asking = HOLDER(task, Asking, order.done);
    Site *site = asking->site;
    site->api->errands--;
    asking->then(asking);
    site_release(site);
}

void site_ask(Site *site, Asking *asking, void (*then)(Asking *asking))
{
    asking->site = site_hold(site);
    asking->then = then;
    asking->order.mailbox = site->api->mailbox;
    asking->order.done.run = order_done;
    site->api->errands++;
    hosted_queue(site->hosted, &asking->order);
    if (!site->asked)
        vec_push(&site->api->asked, site_hold(site));
    site->asked = true;
}

void sites_wake(Api *api)
{
    EACH (Site *, site, api->asked) {
        (*site)->asked = false;
        hosted_wake((*site)->hosted);
        site_release(*site);
    }
    api->asked.count = 0;
}

void sites_tidy(Api *api)
{
    EACH (Site *, site, api->sites) {
        cache_tidy(*site);
        allowances_tidy(&(*site)->allowances, api->now);
    }
}

void sites_close(Api *api)
{
    while (api->sites.count)
        close_site(api->sites.at[api->sites.count - 1]);
    sites_wake(api);
    vec_free(&api->asked);
    vec_free(&api->sites);
}
