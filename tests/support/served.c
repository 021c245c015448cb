#include "tests/support/served.h"
#include "core/base/memory.h"
#include "server/cli/commands.h"
#include <arpa/inet.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WORDS_LIMIT = 32, PATIENCE_SECONDS = 120 };

/* The server */

static _Noreturn void become_server(void (*prepare)(void), char *arguments, int out)
{
    char *words[WORDS_LIMIT + 1] = {getenv("KITH"), "serve"}, *rest;
    int count = 2;
    for (char *word = strtok_r(arguments, " ", &rest); word && count < WORDS_LIMIT;
         word = strtok_r(NULL, " ", &rest))
        words[count++] = word;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setenv("KITH_LISTEN", "127.0.0.1:0", true);
    if (!words[0] || chdir(scratch("")) != 0 || dup2(out, STDOUT_FILENO) < 0 ||
        dup2(open("server.err", O_WRONLY | O_CREAT | O_APPEND, 0600), STDERR_FILENO) < 0)
        _exit(127);
    if (prepare) {
        prepare();
        _exit(command_main(&serve_command, count - 1, words + 1));
    }
    execv(words[0], words);
    _exit(127);
}

static void stop_at_end(void *server)
{
    if (((Served *)server)->pid)
        server_stop(server);
    free(server);
}

static Served *start(void (*prepare)(void), const char *format, va_list values)
{
    char arguments[1024];
    vsnprintf(arguments, sizeof arguments, format, values);
    scratch("");
    int ends[2];
    ck_assert_int_eq(pipe2(ends, O_CLOEXEC), 0);
    fflush(NULL);
    pid_t pid = fork();
    ck_assert_int_ge(pid, 0);
    if (pid == 0)
        become_server(prepare, arguments, ends[1]);
    close(ends[1]);
    Served *server = mem_new(sizeof *server);
    server->pid = pid;
    ssize_t size = read(ends[0], server->url, sizeof server->url - 1);
    close(ends[0]);
    ck_assert_msg(size > 0, "the server did not start: %.2000s", read_file("server.err"));
    server->url[strcspn(server->url, "\n")] = '\0';
    server->port = (int)strtol(strrchr(server->url, ':') + 1, NULL, 10);
    return at_test_end(stop_at_end, server);
}

Served *serve(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    Served *server = start(NULL, format, values);
    va_end(values);
    return server;
}

Served *serve_after(void (*prepare)(void), const char *format, ...)
{
    va_list values;
    va_start(values, format);
    Served *server = start(prepare, format, values);
    va_end(values);
    return server;
}

static int end_by(Served *server, int signal)
{
    int status = 0;
    ck_assert_int_gt(server->pid, 0);
    kill(server->pid, signal);
    waitpid(server->pid, &status, 0);
    server->pid = 0;
    return status;
}

void server_stop(Served *server)
{
    int status = end_by(server, SIGTERM);
    ck_assert_msg(status == 0, "the server ended with %#x: %.3500s", status,
                  read_file("server.err"));
}

void server_kill(Served *server)
{
    int status = end_by(server, SIGKILL);
    const char *errors = read_file("server.err");
    ck_assert_msg(status == SIGKILL && !strstr(errors, "Sanitizer"),
                  "the server had failed: %.3500s", errors);
}

/* Connections */

struct Client {
    int socket;
    Writer unread;
    bool bodiless; /* The request was a HEAD. */
};

void client_close(Client *client)
{
    if (client->socket >= 0)
        close(client->socket);
    client->socket = -1;
    writer_free(&client->unread);
}

static void free_client(void *client)
{
    client_close(client);
    free(client);
}

Client *client_open(const Served *server)
{
    Client *client = mem_new(sizeof *client);
    client->socket = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_in address = {AF_INET, htons((uint16_t)server->port), {htonl(INADDR_LOOPBACK)}};
    ck_assert_msg(connect(client->socket, (struct sockaddr *)&address, sizeof address) == 0,
                  "cannot connect: %.3500s", read_file("server.err"));
    return at_test_end(free_client, client);
}

bool client_write(Client *client, const char *bytes, size_t size)
{
    for (ssize_t sent; size; bytes += sent, size -= (size_t)sent)
        if ((sent = send(client->socket, bytes, size, MSG_NOSIGNAL)) < 0)
            return false;
    return true;
}

void client_send(Client *client, const char *request, const char *body)
{
    Writer out = {0};
    int size = (int)strcspn(request, "\n");
    put_format(&out, "%.*s HTTP/1.1\r\n", size, request);
    if (!strstr(request, "\nHost:"))
        put_format(&out, "Host: 127.0.0.1\r\n");
    for (const char *line = request + size; *line++; line += size) {
        size = (int)strcspn(line, "\n");
        put_format(&out, "%.*s\r\n", size, line);
    }
    if (body)
        put_format(&out, "Content-Length: %zu\r\n", strlen(body));
    put_format(&out, "\r\n");
    for (const char *c = body; c && *c; c++)
        put_bytes(&out, *c == '\'' ? "\"" : *c == '`' ? "'" : c, 1);
    client->bodiless = strncmp(request, "HEAD", 4) == 0;
    client_write(client, out.at, out.size);
    writer_free(&out);
}

bool client_ready(Client *client, double seconds)
{
    return client->unread.size ||
           poll(&(struct pollfd){client->socket, POLLIN}, 1, (int)(seconds * 1000)) > 0;
}

static bool read_more(Client *client)
{
    char buffer[64 << 10];
    ck_assert_msg(poll(&(struct pollfd){client->socket, POLLIN}, 1, PATIENCE_SECONDS * 1000) > 0,
                  "the server has gone quiet");
    ssize_t size = read(client->socket, buffer, sizeof buffer);
    if (size > 0)
        put_bytes(&client->unread, buffer, (size_t)size);
    return size > 0;
}

/* These give NULL if the connection ends first. */

static char *take_bytes(Client *client, size_t size)
{
    Writer *unread = &client->unread;
    while (unread->size < size)
        if (!read_more(client))
            return NULL;
    char *bytes = at_test_end(free, mem_new(size + 1));
    memcpy(bytes, writer_text(unread), size);
    memmove(unread->at, unread->at + size, unread->size -= size);
    return bytes;
}

static const char *take_through(Client *client, const char *ending)
{
    const char *found;
    while (!(found = strstr(writer_text(&client->unread), ending)))
        if (!read_more(client))
            return NULL;
    return take_bytes(client, (size_t)(found - client->unread.at) + strlen(ending));
}

static const char *take_chunk(Client *client, size_t *size)
{
    const char *line = take_through(client, "\r\n");
    *size = line ? strtoul(line, NULL, 16) : 0;
    char *chunk = line ? take_bytes(client, *size + 2) : NULL;
    if (chunk)
        chunk[*size] = '\0';
    return chunk;
}

const char *client_chunk(Client *client)
{
    size_t size;
    const char *chunk = take_chunk(client, &size);
    return size ? chunk : NULL;
}

static const char *take_chunks(Client *client, size_t *total)
{
    Writer whole = {0};
    const char *chunk;
    for (size_t size; (chunk = take_chunk(client, &size)) && size;)
        put_bytes(&whole, chunk, size);
    *total = whole.size;
    writer_text(&whole);
    at_test_end(free, whole.at);
    return chunk ? whole.at : NULL;
}

const char *header_of(const Response *response, const char *name)
{
    const char *start = text_of("\r\n%s: ", name), *found = strcasestr(response->head, start);
    if (!found)
        return NULL;
    found += strlen(start);
    char *value = strndup(found, strcspn(found, "\r"));
    return at_test_end(free, value);
}

Response client_receive_head(Client *client)
{
    const char *head = take_through(client, "\r\n\r\n");
    if (!head)
        return (Response){.head = "", .body = ""};
    return (Response){(int)strtol(head + strlen("HTTP/1.1 "), NULL, 10), head, ""};
}

Response client_receive(Client *client)
{
    Response response = client_receive_head(client);
    if (!response.status || response.status == 304 || client->bodiless)
        return response;
    const char *length = header_of(&response, "Content-Length");
    response.size = length ? strtoul(length, NULL, 10) : 0;
    response.body = header_of(&response, "Transfer-Encoding") ? take_chunks(client, &response.size)
                                                              : take_bytes(client, response.size);
    if (!response.body)
        return (Response){.head = "", .body = ""};
    json_t *json = json_loadb(response.body, response.size, 0, NULL);
    response.json = json ? kept(json) : NULL;
    return response;
}

/* Requests */

Response http(const Served *server, const char *request, const char *body)
{
    Client *client = client_open(server);
    client_send(client, request, body);
    Response response = client_receive(client);
    client_close(client);
    return response;
}

json_t *expect(int status, const Served *server, const char *request, const char *body)
{
    Response response = http(server, request, body);
    ck_assert_msg(response.status == status, "%.300s gave %d, not %d: %.500s\n%.2500s", request,
                  response.status, status, response.body, read_file("server.err"));
    return response.json;
}

json_t *fetch(const Served *server, const char *format, ...)
{
    char request[2048] = "GET ";
    va_list values;
    va_start(values, format);
    vsnprintf(request + 4, sizeof request - 4, format, values);
    va_end(values);
    return expect(200, server, request, NULL);
}

double metric(const Served *server, const char *sample)
{
    Response response = http(server, "GET /metrics", NULL);
    const char *line = strstr(response.body, text_of("\n%s ", sample));
    ck_assert_msg(line, "there is no metric %s", sample);
    return strtod(line + strlen(sample) + 2, NULL);
}

void nap(double seconds)
{
    usleep((useconds_t)(seconds * 1e6));
}

void await_again(int tries, const char *condition)
{
    if (tries >= PATIENCE_SECONDS * 50) {
        const char *log = read_file("server.err");
        ck_abort_msg("waited in vain for %s\n%s", condition,
                     log + (strlen(log) > 3000 ? strlen(log) - 3000 : 0));
    }
    nap(0.02);
}

void await_metric(const Served *server, const char *sample, double value)
{
    for (int tries = 0; metric(server, sample) != value; tries++) {
        ck_assert_msg(tries < PATIENCE_SECONDS * 50, "%s stays at %g, not %g", sample,
                      metric(server, sample), value);
        nap(0.02);
    }
}
