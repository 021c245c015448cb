#include "api/access/guard.h"
#include "api/access/secret.h"
#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

bool guard_lists(const Guard *guard, const char *origin)
{
    EACH (char *const, listed, guard->origins)
        if (origin && (strcmp(*listed, "*") == 0 || strcasecmp(*listed, origin) == 0))
            return true;
    return false;
}

static bool is_own_origin(const Caller *caller)
{
    const char *origin = caller->origin;
    size_t scheme = !strncmp(origin, "http://", 7) ? 7 : !strncmp(origin, "https://", 8) ? 8 : 0;
    return scheme && caller->host && strcasecmp(origin + scheme, caller->host) == 0;
}

static bool is_loopback_host(const char *host)
{
    size_t size = *host == '[' ? strcspn(host, "]") + 1 : strcspn(host, ":");
    char name[256];
    if (size >= sizeof name || size > strlen(host))
        return false;
    const char *port = host + size;
    if (*port && (*port != ':' || port[1 + strspn(port + 1, "0123456789")]))
        return false;
    memcpy(name, host, size);
    name[size] = '\0';
    const char *last_label = strrchr(name, '.');
    struct in_addr address;
    return strcasecmp(last_label ? last_label + 1 : name, "localhost") == 0 ||
           strcmp(name, "[::1]") == 0 ||
           (inet_pton(AF_INET, name, &address) == 1 && ntohl(address.s_addr) >> 24 == 127);
}

/* The time that it takes depends only on the length of what was given. */
static bool is_token(const char *given, const char *token)
{
    size_t size = strlen(given), token_size = strlen(token);
    volatile size_t difference = size ^ token_size;
    for (size_t i = 0; i < size; i++)
        difference |= (unsigned char)(given[i] ^ token[i % token_size]);
    return difference == 0;
}

/* Returns "" if the request has no bearer token. */
static const char *bearer_of(const Caller *caller)
{
    if (!caller->authorization || strncasecmp(caller->authorization, "Bearer ", 7) != 0)
        return "";
    const char *given = caller->authorization + 7;
    return given + strspn(given, " ");
}

const char *guard_world_token(const Guard *guard, const Caller *caller)
{
    const char *given = bearer_of(caller);
    return token_is_claimed(given) && !(guard->token && is_token(given, guard->token)) ? given
                                                                                       : NULL;
}

bool guard_admits(const Guard *guard, const Caller *caller, bool needs_token, Reply *refusal)
{
    if (caller->origin && !is_own_origin(caller) && !guard_lists(guard, caller->origin))
        return problem(refusal, 403, "the origin \"%.200s\" is not listed by --allow-origin",
                       caller->origin);
    if (!guard->token && caller->host && !is_loopback_host(caller->host))
        return problem(refusal, 403,
                       "the host \"%.200s\" is not a loopback name; to be reached by other names, "
                       "the server needs a token",
                       caller->host);
    if (guard->token && needs_token && !is_token(bearer_of(caller), guard->token))
        return problem(refusal, 401,
                       "send the server's token, or a world's, as \"Authorization: Bearer TOKEN\"");
    return true;
}
