#include "tests/api/access/callers.h"

Served *serve_guarded(const char *worlds)
{
    write_file("token", ADMIN);
    return serve("%s --speed 0 --token-file token", worlds);
}

const char *issue(const Served *server, const char *world, const char *person)
{
    const char *role = person ? text_of("'player', 'person': '%s'", person) : "'viewer'";
    return text_at(expect_as(ADMIN, 201, server, text_of("POST /v1/worlds/%s/tokens", world),
                             text_of("{'role': %s, 'rate': 1000000}", role)),
                   "token");
}

static const char *bearing(const char *token, const char *request)
{
    return token ? text_of("%s\nAuthorization: Bearer %s", request, token) : request;
}

Response http_as(const char *token, const Served *server, const char *request, const char *body)
{
    return http(server, bearing(token, request), body);
}

json_t *expect_as(const char *token, int status, const Served *server, const char *request,
                  const char *body)
{
    return expect(status, server, bearing(token, request), body);
}

static const char *formatted(const char *format, va_list args)
{
    Writer out = {0};
    put_vformat(&out, format, args);
    const char *text = text_of("%s", writer_text(&out));
    writer_free(&out);
    return text;
}

json_t *fetch_as(const char *token, const Served *server, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *path = formatted(format, args);
    va_end(args);
    return expect_as(token, 200, server, text_of("GET %s", path), NULL);
}

json_t *post_as(const char *token, const Served *server, const char *world, const char *path,
                const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *body = formatted(format, args);
    va_end(args);
    return expect_as(token, 200, server, text_of("POST /v1/worlds/%s/%s", world, path), body);
}
