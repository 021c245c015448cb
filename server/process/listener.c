#include "server/process/listener.h"
#include "server/process/complain.h"
#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int resolve(const char *address, struct addrinfo **found)
{
    const char *colon = strrchr(address, ':'), *port = colon ? colon + 1 : "";
    if (colon == address || !*port || port[strspn(port, "0123456789")] ||
        strtoul(port, NULL, 10) > 65535) {
        return complain(STATUS_USAGE,
                        "--listen takes HOST:PORT, such as 127.0.0.1:8080, not \"%s\"", address);
    }
    size_t brackets = *address == '[' && colon[-1] == ']';
    char *host = strndup(address + brackets, (size_t)(colon - address) - 2 * brackets);
    struct addrinfo wanted = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    int error = getaddrinfo(host, port, &wanted, found);
    free(host);
    return error ? complain(STATUS_FAILED, "cannot listen on %s: %s", address, gai_strerror(error))
                 : STATUS_OK;
}

bool is_loopback(const struct sockaddr *address)
{
    if (address->sa_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
    return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> 24 == 127;
}

static bool bind_to(const struct addrinfo *address, Listening *listening)
{
    int listener = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0)
        return false;
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    char host[64], port[8];
    if (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(listener, address->ai_addr, address->ai_addrlen) != 0 ||
        listen(listener, SOMAXCONN) != 0 ||
        getsockname(listener, (struct sockaddr *)&bound, &size) != 0 ||
        getnameinfo((struct sockaddr *)&bound, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0) {
        close(listener);
        return false;
    }
    listening->socket = listener;
    snprintf(listening->url, sizeof listening->url,
             address->ai_family == AF_INET6 ? "http://[%s]:%s" : "http://%s:%s", host, port);
    return true;
}

int listen_at(const char *address, bool beyond_loopback, Listening *listening)
{
    struct addrinfo *found = NULL;
    int status = resolve(address, &found);
    if (!found)
        return status;
    if (!beyond_loopback && !is_loopback(found->ai_addr))
        status = complain(
            STATUS_USAGE,
            "listening on %s, beyond loopback, needs a token: set KITH_TOKEN or give --token-file",
            address);
    else if (!bind_to(found, listening))
        status = complain(errno == EACCES ? STATUS_USAGE : STATUS_FAILED,
                          "cannot listen on %s: %s; --listen picks another address", address,
                          strerror(errno));
    freeaddrinfo(found);
    return status;
}
