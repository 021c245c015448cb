#include "api/routes/pages.h"
#include "api/http/respond.h"
#include "core/base/memory.h"
#include <stdlib.h>
#include <string.h>

/* Each document is made when it is first asked for. */
struct Pages {
    json_t *(*make_openapi)(void), *(*make_world_schema)(void);
    Document openapi, world_schema;
    size_t asset_count;
    Document assets[];
};

static const struct {
    const char *ending, *type;
} media_types[] = {
    {".html", "text/html; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".mjs", "text/javascript; charset=utf-8"},
    {".txt", "text/plain; charset=utf-8"},
    {".json", JSON_TYPE},
    {".svg", "image/svg+xml"},
    {".png", "image/png"},
    {".ico", "image/vnd.microsoft.icon"},
    {".woff2", "font/woff2"},
};

Pages *pages_new(Api *api, json_t *(*make_openapi)(void), json_t *(*make_world_schema)(void))
{
    Pages *pages = mem_new(sizeof *pages + api->options.asset_count * sizeof(Document));
    pages->make_openapi = make_openapi;
    pages->make_world_schema = make_world_schema;
    pages->asset_count = api->options.asset_count;
    return pages;
}

void pages_free(Pages *pages)
{
    document_free(&pages->openapi);
    document_free(&pages->world_schema);
    for (size_t i = 0; i < pages->asset_count; i++)
        document_free(&pages->assets[i]);
    free(pages);
}

static const char *media_type_of(const char *path)
{
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < COUNT_OF(media_types); i++)
        if (strcmp(ending, media_types[i].ending) == 0)
            return media_types[i].type;
    return "application/octet-stream";
}

static const Asset *find_asset(const Request *request)
{
    const ApiOptions *options = &request->api->options;
    if (*request->path != '/')
        return NULL;
    const char *path = request->path[1] ? request->path + 1 : "index.html";
    for (size_t i = 0; i < options->asset_count; i++)
        if (strcmp(options->assets[i].path, path) == 0)
            return &options->assets[i];
    return NULL;
}

bool is_asset(const Request *request)
{
    return find_asset(request);
}

static void send_page(Request *request, Document *document)
{
    document_pack_for(document, request);
    respond_document(request, document);
}

void serve_asset(Request *request)
{
    Api *api = request->api;
    const Asset *asset = find_asset(request);
    Document *document = &api->pages->assets[asset - api->options.assets];
    if (!document->plain) {
        Writer text = {0};
        put_bytes(&text, asset->bytes, asset->size);
        *document = document_new(api, &text, media_type_of(asset->path), -1);
    }
    send_page(request, document);
}

static Document document_of_json(Api *api, json_t *json)
{
    Writer text = {0};
    put_json(&text, json);
    put_newline(&text);
    json_decref(json);
    return document_new(api, &text, JSON_TYPE, -1);
}

void serve_openapi(Request *request)
{
    Api *api = request->api;
    if (!api->pages->openapi.plain)
        api->pages->openapi = document_of_json(api, api->pages->make_openapi());
    send_page(request, &api->pages->openapi);
}

void serve_world_schema(Request *request)
{
    Api *api = request->api;
    if (!api->pages->world_schema.plain)
        api->pages->world_schema = document_of_json(api, api->pages->make_world_schema());
    send_page(request, &api->pages->world_schema);
}
