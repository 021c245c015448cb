#include "api/routes/views.h"
#include "api/access/credentials.h"
#include "api/http/gzip.h"
#include "api/http/respond.h"
#include "api/routes/render.h"
#include "api/routes/routes.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <string.h>

enum { CACHE_ENTRIES_LIMIT = 8192, CACHE_BYTES_LIMIT = 64 << 20, PACK_AT_ONCE_LIMIT = 16 << 10 };

typedef struct {
    Request *request;
    int64_t version; /* The world's when it came. It must see that one or a later. */
} Waiter;

typedef struct {
    WorldHandle *handle;
    uint64_t key;
    char *target;
    Rendering rendering;
    Document document;
    int64_t version; /* Of the document. */
    Writer packed;
    bool busy; /* It is being rendered or packed, or its waiters are being answered. */
    bool used;
    VEC(Waiter) waiters;
} Entry;

struct Cache {
    VEC(Entry *) entries;
    Index by_key;
    size_t bytes;
};

Cache *cache_new(void)
{
    return mem_new(sizeof(Cache));
}

static void clear_document(Cache *cache, Entry *entry)
{
    if (entry->document.plain)
        cache->bytes -= document_text(&entry->document).size;
    document_free(&entry->document);
}

static void entry_free(Cache *cache, Entry *entry)
{
    index_remove(&cache->by_key, entry->key);
    clear_document(cache, entry);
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
    free(cache);
}

void cache_tidy(WorldHandle *handle)
{
    Cache *cache = handle->cache;
    uint32_t kept = 0;
    EACH (Entry *, slot, cache->entries) {
        Entry *entry = *slot;
        bool wanted = entry->busy || (entry->used && entry->version >= handle->summary.version);
        entry->used = false;
        if (wanted)
            cache->entries.at[kept++] = entry;
        else
            entry_free(cache, entry);
    }
    cache->entries.count = kept;
}

/* The second pass finds nothing used, and so drops all that it may. */
static void make_room(WorldHandle *handle)
{
    Cache *cache = handle->cache;
    for (int pass = 0; pass < 2; pass++)
        if (cache->entries.count >= CACHE_ENTRIES_LIMIT || cache->bytes > CACHE_BYTES_LIMIT)
            cache_tidy(handle);
}

static bool is_for(const Entry *entry, const char *target, const char *player)
{
    const char *own = entry->rendering.player;
    return strcmp(entry->target, target) == 0 &&
           (own && player ? strcmp(own, player) == 0 : own == player);
}

/* NULL if there is none; `key` is then one that is free. An answer depends on the URL and on the
 * person played. Viewers share the admin's, and are kept from the rest before they get here. */
static Entry *find_entry(const Request *request, uint64_t *key)
{
    const char *target = request->target, *player = player_of(request);
    uint64_t person = player ? text_hash(player, strlen(player)) : 0;
    for (*key = (text_hash(target, strlen(target)) + person) | 1;; *key += 2) {
        Entry *entry = index_pointer(&request->handle->cache->by_key, *key);
        if (!entry || is_for(entry, target, player))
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
    respond_document(waiter->request, &entry->document);
    return true;
}

static void work_for_waiters(Entry *entry);

static void answer_waiters(Entry *entry)
{
    uint32_t kept = 0;
    EACH (Waiter, waiter, entry->waiters)
        if (!try_to_answer(entry, waiter))
            entry->waiters.at[kept++] = *waiter;
    entry->waiters.count = kept;
}

/* A refusal that the world made is as of its version, like any rendering. */
static void refuse_waiters(Entry *entry, const Reply *refusal, int64_t version)
{
    uint32_t kept = 0;
    EACH (Waiter, waiter, entry->waiters) {
        if (waiter->version > version && refusal->status < 429) {
            entry->waiters.at[kept++] = *waiter;
            continue;
        }
        Reply *reply = &waiter->request->reply;
        put_bytes(reply_begin(reply, refusal->status), refusal->body.at, refusal->body.size);
        respond(waiter->request, reply);
    }
    entry->waiters.count = kept;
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
        clear_document(handle->cache, entry);
        make_room(handle);
        put_newline(&order->reply.body);
        handle->cache->bytes += order->reply.body.size;
        entry->document =
            document_new(handle->api, &order->reply.body, JSON_TYPE, order->summary.cursor);
        entry->version = order->summary.version;
        entry->used = true; /* By whoever gave up waiting, and will ask again. */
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
    entry->busy = true;
    if (can_answer(entry, entry->waiters.at)) {
        api_offload(handle->api, POOL_QUICK, pack, packed, entry);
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
    respond_unfinished(request);
}

void serve_view(Request *request)
{
    uint64_t key;
    Entry *entry = find_entry(request, &key);
    if (!entry && !(entry = add_entry(request, key)))
        return;
    entry->used = true;
    Waiter waiter = {request, request->handle->summary.version};
    if (try_to_answer(entry, &waiter)) {
        request->api->cache_hits++;
        return;
    }
    request->state = entry;
    if (request->at == PRESENT)
        request_suspend(request);
    else
        request_await_replay(request, stop_waiting);
    vec_push(&entry->waiters, waiter);
    if (!entry->busy)
        work_for_waiters(entry);
}

void serve_look(Request *request)
{
    serve_view(request);
}
