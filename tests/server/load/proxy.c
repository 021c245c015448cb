#include "tests/server/load/proxy.h"
#include <arpa/inet.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

static atomic_flag *asked;

bool first_time(int which)
{
    return !atomic_flag_test_and_set(&asked[which]);
}

static struct sockaddr_in loopback(int port)
{
    return (struct sockaddr_in){AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}};
}

/* It becomes HTTP/1.0, so that the answer has no chunks and ends with its connection. */
static char *read_request(FILE *client)
{
    Writer request = {0};
    char line[4096] = "";
    long body = 0;
    while (strcmp(line, "\r\n") != 0) {
        if (!fgets(line, sizeof line, client))
            _exit(0);
        if (!strncmp(line, "Content-Length:", 15))
            body = strtol(line + 15, NULL, 10);
        put_format(&request, "%s", strncmp(line, "Accept-Encoding:", 16) ? line : "");
    }
    while (body--)
        put_bytes(&request, &(char){(char)getc(client)}, 1);
    strchr(writer_text(&request), '\r')[-1] = '0';
    return request.at;
}

static _Noreturn void relay(int connection, int port, Spoiler spoiler)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    FILE *client = fdopen(connection, "w");
    setvbuf(client, NULL, _IONBF, 0);
    char *request = read_request(fdopen(connection, "r")), *line = NULL;
    struct sockaddr_in address = loopback(port);
    int server = socket(AF_INET, SOCK_STREAM, 0);
    if ((spoiler.ask && !spoiler.ask(request, client)) || server < 0 ||
        connect(server, (struct sockaddr *)&address, sizeof address) != 0)
        _exit(0);
    dprintf(server, "%s", request);
    FILE *answer = fdopen(server, "r");
    for (size_t room = 0; getline(&line, &room, answer) > 0;) {
        if (!strncmp(line, "Content-Length:", 15))
            continue;
        if (spoiler.tell ? !spoiler.tell(request, line, client) : fputs(line, client) < 0)
            break;
    }
    _exit(0);
}

static _Noreturn void accept_forever(int listener, int port, Spoiler spoiler)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGCHLD, SIG_IGN);
    for (int connection; (connection = accept(listener, NULL, NULL)) >= 0; close(connection))
        if (fork() == 0)
            relay(connection, port, spoiler);
    _exit(1);
}

const char *proxy(const Served *server, Spoiler spoiler)
{
    asked =
        mmap(NULL, 8 * sizeof *asked, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    struct sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert(asked != MAP_FAILED && listener >= 0);
    ck_assert(bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, 64) == 0 &&
              getsockname(listener, (struct sockaddr *)&address, &size) == 0);
    if (fork() == 0)
        accept_forever(listener, server->port, spoiler);
    close(listener);
    return text_of("http://127.0.0.1:%d", ntohs(address.sin_port));
}
