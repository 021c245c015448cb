#include "server/load/hostile.h"
#include "core/base/memory.h"
#include "core/base/writer.h"
#include "storage/base/clock.h"
#include <arpa/inet.h>
#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* In seconds: between one token's requests, and for how long it hoards a connection. */
static const double INTERVAL = 0.011, HOARDING = 5;

/* Each writes the path, within the world, of a token's nth request, and any body. */
typedef void Compose(const Hostiles *hostiles, int n, Writer *path, Writer *body);

static void wide_query(const Hostiles *hostiles, int n, Writer *path, Writer *body)
{
    (void)hostiles, (void)body;
    put_format(path, "looks/knowledge.query?goal=");
    for (int k = 0; k < 6; k++)
        put_format(path, "%sis-in(A%d_%d,B%d)", k ? "," : "", n, k, k);
}

/* It teaches a rule that is slow to evaluate, and then tells what makes it run. */
static void costly_batch(const Hostiles *hostiles, int n, Writer *path, Writer *body)
{
    (void)hostiles;
    put_format(path, "inputs");
    for (int k = 0; k < 60; k++) {
        put_format(body,
                   "%s{\"method\":\"ball.tell\",\"args\":{\"to\":\"Mask::Pig\",\"statement\":\"",
                   k ? "," : "[");
        if (!n && k < 8)
            put_format(body, "n(T::a%d)", k);
        else if (!n && k == 8)
            put_format(body, "came-as(A, B) :- n(A), n(B), n(C), n(D), n(E), n(F), n(G), G != G");
        else
            put_format(body, "came-as(Character::Oriel, Mask::%s)", k % 2 ? "Fox" : "Owl");
        put_format(body, "\"}}");
    }
    put_format(body, "]");
}

static void past_moment(const Hostiles *hostiles, int n, Writer *path, Writer *body)
{
    (void)body;
    double share = (n * 379 % 1000) / 1000.0;
    put_format(path, "people?at=%.3f", hostiles->began + share * (hostiles->now - hostiles->began));
}

static void explanation(const Hostiles *hostiles, int n, Writer *path, Writer *body)
{
    (void)body;
    put_format(path, "explain?a=%s&b=%s&limit=%d", hostiles->people[0], hostiles->people[1],
               1 + n % 10000);
}

static void uncached_view(const Hostiles *hostiles, int n, Writer *path, Writer *body)
{
    (void)hostiles, (void)body;
    put_format(path, "people?limit=%d", 1000 - n % 500);
}

static const struct Abuse {
    Compose *compose;
    const char *path; /* Without `compose`. */
    const char *header;
    bool player;
    bool posts;
    bool hangs_up; /* At its next request. Otherwise it keeps the connection, and reads nothing. */
} abuses[] = {
    {wide_query, .player = true},
    {.path = "state"},
    {explanation, .hangs_up = true},
    {past_moment, .player = true},
    {costly_batch, .player = true, .posts = true},
    {.path = "events?after=0", .header = "Accept: text/event-stream\r\n"},
    {.path = "inputs", .header = "Content-Length: 1000000\r\n", .player = true, .posts = true},
    {uncached_view},
    {.path = "events?after=0&limit=1000000"},
    {.path = "save", .hangs_up = true},
};

typedef struct {
    int socket; /* 0 for none. */
    double opened;
} Connection;

static const struct Abuse *abuse_of(uint32_t token)
{
    return &abuses[token % COUNT_OF(abuses)];
}

bool hostile_is_player(uint32_t n)
{
    return abuse_of(n)->player;
}

bool loopback_address(const char *url, struct sockaddr_in *address)
{
    CURLU *parts = curl_url();
    char *host = NULL, *port = NULL;
    *address = (struct sockaddr_in){.sin_family = AF_INET};
    bool found = !strncmp(url, "http://", strlen("http://")) &&
                 !curl_url_set(parts, CURLUPART_URL, url, 0) &&
                 !curl_url_get(parts, CURLUPART_HOST, &host, 0) &&
                 !curl_url_get(parts, CURLUPART_PORT, &port, CURLU_DEFAULT_PORT) &&
                 inet_pton(AF_INET, host, &address->sin_addr) == 1 &&
                 ntohl(address->sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    if (found)
        address->sin_port = htons((uint16_t)strtol(port, NULL, 10));
    curl_free(host);
    curl_free(port);
    curl_url_cleanup(parts);
    return found;
}

static void put_request(Writer *out, const Hostiles *hostiles, uint32_t token, int n)
{
    const struct Abuse *abuse = abuse_of(token);
    Writer body = {0};
    put_format(out, "%s /v1/worlds/%s/", abuse->posts ? "POST" : "GET", hostiles->world);
    if (abuse->compose)
        abuse->compose(hostiles, n, out, &body);
    else
        put_format(out, "%s", abuse->path);
    put_format(out, " HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n%s",
               hostiles->tokens.at[token], abuse->header ? abuse->header : "");
    if (body.size)
        put_format(out, "Content-Length: %zu\r\n", body.size);
    put_format(out, "\r\n%s", writer_text(&body));
    writer_free(&body);
}

/* The small receive buffer leaves an answer in the server, and closing resets the connection, so
 * that the ports do not run out. */
static Connection send_request(Hostiles *hostiles, uint32_t token, int n)
{
    int peer = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (peer < 0)
        return (Connection){0};
    setsockopt(peer, SOL_SOCKET, SO_RCVBUF, &(int){2048}, sizeof(int));
    setsockopt(peer, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
    setsockopt(peer, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){1, 0}, sizeof(struct timeval));
    Writer text = {0};
    put_request(&text, hostiles, token, n);
    hostiles->sent +=
        connect(peer, (const struct sockaddr *)&hostiles->server, sizeof hostiles->server) == 0 &&
        send(peer, text.at, text.size, MSG_NOSIGNAL) > 0;
    writer_free(&text);
    return (Connection){peer, seconds_now()};
}

/* 0 if no answer has begun. */
static long peek_status(const Connection *connection)
{
    char line[sizeof "HTTP/1.1 200"] = "";
    ssize_t size = recv(connection->socket, line, sizeof line - 1, MSG_PEEK | MSG_DONTWAIT);
    return size == sizeof line - 1 ? strtol(line + strlen("HTTP/1.1"), NULL, 10) : 0;
}

static void hang_up(Hostiles *hostiles, Connection *connection)
{
    if (connection->socket) {
        hostiles->refused += peek_status(connection) == 429;
        close(connection->socket);
    }
    *connection = (Connection){0};
}

static void take_turn(Hostiles *hostiles, uint32_t token, Connection *own, int n)
{
    bool hoards = !abuse_of(token)->hangs_up;
    Connection *connection = &own[hoards ? n % SOCKETS_A_TOKEN : 0];
    if (hoards && connection->socket && peek_status(connection) < 400 &&
        seconds_now() < connection->opened + HOARDING)
        return;
    hang_up(hostiles, connection);
    *connection = send_request(hostiles, token, n);
}

void *hostiles_run(void *context)
{
    Hostiles *hostiles = context;
    uint32_t count = hostiles->tokens.count;
    Connection(*connections)[SOCKETS_A_TOKEN] = mem_new(count * sizeof *connections);
    double began = seconds_now();
    for (uint32_t turn = 0; seconds_now() < began + hostiles->seconds; turn++) {
        double early = began + turn * INTERVAL / count - seconds_now();
        if (early > 0)
            usleep((useconds_t)(early * 1e6));
        take_turn(hostiles, turn % count, connections[turn % count], (int)(turn / count));
    }
    for (uint32_t token = 0; token < count; token++)
        for (int i = 0; i < SOCKETS_A_TOKEN; i++)
            hang_up(hostiles, &connections[token][i]);
    free(connections);
    return NULL;
}
