#include "api/routes/views.h"
#include "api/access/credentials.h"
#include "api/http/gzip.h"
#include "api/http/respond.h"
#include "api/routes/render.h"
#include "api/routes/routes.h"
#include "core/base/memory.h"
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_ENTRIES_LIMIT = 8192, CACHE_BYTES_LIMIT = 64 << 20, PACK_AT_ONCE_LIMIT = 16 << 10 };
/* A request for the present is watched for a hang-up once it has waited this long. */
static const double UNWATCHED_SECONDS = 0.25;

typedef struct {
    Request *request;
    int64_t version; /* The world's version when it arrived. Its answer may not be older. */
} Waiter;

typedef struct {
    WorldHandle *handle;
    uint64_t key;
    char *target;
    Rendering rendering;
    Document document;
    int64_t version; /* Of the document. */
    Writer packed;
    bool busy;   /* It is being rendered or packed, or its waiters are being answered. */
    bool lapsed; /* All its waiters left during this rendering, which may therefore give up. */
    int uses;    /* Requests since the last tidy. */
    size_t bytes;
    VEC(Waiter) waiters;
} Entry;

struct Cache {
    VEC(Entry *) entries;
    Index by_key;
    UsageAccount *account; /* Its share of the memory for all caches. */
};

Cache *cache_new(Api *api)
{
    Cache *cache = mem_new(sizeof *cache);
    cache->account = account_new_world(api->caches);
    return cache;
}

static void set_bytes(Cache *cache, Entry *entry, size_t bytes)
{
    account_add(cache->account, RESOURCE_MEMORY, (int64_t)bytes - (int64_t)entry->bytes);
    entry->bytes = bytes;
}

/* The URL is held twice: as it was sent, and as arguments. */
static void count_bytes(Entry *entry)
{
    size_t document = entry->document.plain ? document_text(&entry->document).size : 0;
    set_bytes(entry->handle->cache, entry, 2 * strlen(entry->target) + document);
}

static void entry_free(Cache *cache, Entry *entry)
{
    index_remove(&cache->by_key, entry->key);
    set_bytes(cache, entry, 0);
    document_free(&entry->document);
    account_release(entry->rendering.account);
    rendering_free(&entry->rendering);
    vec_free(&entry->waiters);
    free(entry->target);
    free(entry);
}

void cache_free(Cache *cache)
{
    EACH (Entry *, entry, cache->entries)
        entry_free(cache, *entry);
    vec_free(&cache->entries);
    index_free(&cache->by_key);
    account_release(cache->account);
    free(cache);
}

/* Drops the idle entries that are out of date, or have had fewer than `least_uses`. */
static void evict(WorldHandle *handle, int least_uses)
{
    Cache *cache = handle->cache;
    uint32_t kept = 0;
    EACH (Entry *, slot, cache->entries) {
        Entry *entry = *slot;
        if (entry->busy || (entry->uses >= least_uses && entry->version >= handle->summary.version))
            cache->entries.at[kept++] = entry;
        else
            entry_free(cache, entry);
    }
    cache->entries.count = kept;
}

void cache_tidy(WorldHandle *handle)
{
    evict(handle, 1);
    EACH (Entry *, entry, handle->cache->entries)
        (*entry)->uses = 0;
}

static bool is_full(const Cache *cache)
{
    return cache->entries.count >= CACHE_ENTRIES_LIMIT ||
           cache->account->held.of[RESOURCE_MEMORY] > CACHE_BYTES_LIMIT ||
           !account_room(cache->account, RESOURCE_MEMORY);
}

/* URLs that were asked for only once go first, so that a flood of them spares those being polled.
 */
static void make_room(WorldHandle *handle)
{
    if (is_full(handle->cache))
        evict(handle, 2);
    if (is_full(handle->cache))
        evict(handle, INT_MAX);
}

/* An answer depends on the URL and on the person played. Viewers share the admin's entries, since
 * their role was checked before. The past is not shared between accounts, because a replay waits
 * for the turn of the account that began it. */
static bool is_for(const Entry *entry, const Request *request, const char *player)
{
    const char *own = entry->rendering.player;
    return strcmp(entry->target, request->target) == 0 &&
           (own && player ? strcmp(own, player) == 0 : own == player) &&
           (request->at == PRESENT || entry->rendering.account == request->account);
}

/* NULL if there is none; `key` is then one that is free. */
static Entry *find_entry(const Request *request, uint64_t *key)
{
    const char *target = request->target, *player = player_of(request);
    uint64_t person = player ? text_hash(player, strlen(player)) : 0;
    for (*key = (text_hash(target, strlen(target)) + person) | 1;; *key += 2) {
        Entry *entry = index_pointer(&request->handle->cache->by_key, *key);
        if (!entry || is_for(entry, request, player))
            return entry;
    }
}

static bool can_answer(const Entry *entry, const Waiter *waiter)
{
    return entry->document.plain && entry->version >= waiter->version;
}

/* False if it has to wait. */
static bool try_to_answer(Entry *entry, const Waiter *waiter)
{
    if (!can_answer(entry, waiter))
        return false;
    if (document_text(&entry->document).size <= PACK_AT_ONCE_LIMIT)
        document_pack_for(&entry->document, waiter->request);
    if (document_needs_packing(&entry->document, waiter->request))
        return false;
    Request *request = waiter->request;
    if (!account_is_token(request->account) ||
        request_hold_bytes(request, document_bytes_for(&entry->document, request)))
        respond_document(request, &entry->document);
    else
        respond(request, &request->reply);
    return true;
}

static void work_for_waiters(Entry *entry);

static void keep_waiters(Entry *entry, uint32_t count)
{
    entry->waiters.count = count;
    entry->rendering.demand.waiters = (int)count;
}

static void answer_waiters(Entry *entry)
{
    uint32_t kept = 0;
    EACH (Waiter, waiter, entry->waiters)
        if (!try_to_answer(entry, waiter))
            entry->waiters.at[kept++] = *waiter;
    keep_waiters(entry, kept);
}

/* A 429 is only for the account that paid. A refusal by the world itself is as of its version, like
 * any rendering. Other waiters get a rendering of their own. */
static bool refusal_applies(const Entry *entry, const Waiter *waiter, int status, int64_t version)
{
    if (status == 429)
        return waiter->request->account == entry->rendering.account;
    return status < 429 ? waiter->version <= version : !entry->lapsed;
}

static void refuse_waiters(Entry *entry, const Reply *refusal, int64_t version)
{
    uint32_t kept = 0;
    EACH (Waiter, waiter, entry->waiters) {
        if (!refusal_applies(entry, waiter, refusal->status, version)) {
            entry->waiters.at[kept++] = *waiter;
            continue;
        }
        Reply *reply = &waiter->request->reply;
        put_bytes(reply_begin(reply, refusal->status), refusal->body.at, refusal->body.size);
        respond(waiter->request, reply);
    }
    keep_waiters(entry, kept);
}

static void finish_work(Entry *entry)
{
    WorldHandle *handle = entry->handle;
    entry->busy = false;
    if (entry->waiters.count)
        work_for_waiters(entry);
    handle_release(handle);
}

static void rendered(Rendering *rendering)
{
    Entry *entry = HOLDER(rendering, Entry, rendering);
    WorldHandle *handle = entry->handle;
    Order *order = &rendering->pending.order;
    if (is_problem(&order->reply)) {
        refuse_waiters(entry, &order->reply,
                       order->summary.version ? order->summary.version : INT64_MAX);
    } else {
        document_free(&entry->document);
        count_bytes(entry);
        make_room(handle);
        put_newline(&order->reply.body);
        entry->document =
            document_new(handle->api, &order->reply.body, JSON_TYPE, order->summary.cursor);
        entry->version = order->summary.version;
        count_bytes(entry);
        entry->uses += !entry->uses; /* For whoever gave up waiting, and will ask again. */
        answer_waiters(entry);
    }
    reply_free(&order->reply);
    finish_work(entry);
}

static void pack(void *context)
{
    Entry *entry = context;
    Piece text = document_text(&entry->document);
    entry->packed = gzipped(text.at, text.size);
}

static void packed(void *context)
{
    Entry *entry = context;
    document_pack(entry->handle->api, &entry->document, &entry->packed);
    answer_waiters(entry);
    finish_work(entry);
}

static void work_for_waiters(Entry *entry)
{
    WorldHandle *handle = handle_hold(entry->handle);
    UsageAccount *account = account_hold(entry->waiters.at->request->account);
    account_release(entry->rendering.account);
    entry->rendering.account = account;
    entry->busy = true;
    entry->lapsed = false;
    if (can_answer(entry, entry->waiters.at)) {
        api_offload(handle->api, account, POOL_QUICK, pack, packed, entry);
    } else {
        handle->api->renders++;
        rendering_start(&entry->rendering, handle, rendered);
    }
}

/* NULL, having refused the request, if it is malformed. */
static Entry *add_entry(Request *request, uint64_t key)
{
    Errors errors = {0};
    const View *view = request->route->view;
    const Method *look = view ? NULL : look_named(strrchr(request->within, '/') + 1, &errors);
    json_t *args = view || look
                       ? request_arguments(request, view ? view->params : look->params, &errors)
                       : NULL;
    if (!args) {
        respond_errors(request, &errors);
        return NULL;
    }
    WorldHandle *handle = request->handle;
    make_room(handle);
    Entry *entry = mem_new(sizeof *entry);
    entry->handle = handle;
    entry->key = key;
    entry->target = mem_text(request->target);
    entry->rendering =
        (Rendering){.view = view, .look = look, .args = json_text(args), .at = request->at};
    json_decref(args);
    entry->rendering.player = player_of(request) ? mem_text(player_of(request)) : NULL;
    count_bytes(entry);
    vec_push(&handle->cache->entries, entry);
    index_put(&handle->cache->by_key, key, (uintptr_t)entry);
    return entry;
}

static void stop_waiting(Request *request)
{
    Entry *entry = request->state;
    for (uint32_t i = entry->waiters.count; i--;)
        if (entry->waiters.at[i].request == request)
            vec_remove(&entry->waiters, i);
    entry->lapsed |= !entry->waiters.count;
    respond_unfinished(request, &entry->rendering.demand);
}

static void watch_for_hang_up(Request *request)
{
    if (request->abandoned)
        stop_waiting(request);
    else
        request_park(request, INFINITY, stop_waiting);
}

void serve_view(Request *request)
{
    uint64_t key;
    Entry *entry = find_entry(request, &key);
    if (!entry && !(entry = add_entry(request, key)))
        return;
    entry->uses++;
    Waiter waiter = {request, request->handle->summary.version};
    if (try_to_answer(entry, &waiter)) {
        request->api->cache_hits++;
        return;
    }
    request->state = entry;
    if (request->at == PRESENT) {
        entry->rendering.demand.waiters++;
        request_suspend_until(request, request->api->now + UNWATCHED_SECONDS, watch_for_hang_up);
    } else {
        request_await_replay(request, &entry->rendering.demand, stop_waiting);
    }
    vec_push(&entry->waiters, waiter);
    if (!entry->busy)
        work_for_waiters(entry);
}

void serve_look(Request *request)
{
    serve_view(request);
}
