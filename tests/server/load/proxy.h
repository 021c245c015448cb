/* A proxy on loopback that may spoil what passes through it. Each connection is a process of its
 * own, and carries one request. */
#pragma once
#include "tests/support/served.h"
#include <stdio.h>

typedef struct {
    /* Sees the whole request, and may change it. False if it has dealt with the client itself. */
    bool (*ask)(char *request, FILE *client);
    /* Sees each line of the answer, and writes what the client gets. False cuts the connection. */
    bool (*tell)(const char *request, char *line, FILE *client);
} Spoiler;

/* Gives its URL. It ends with the test. */
const char *proxy(const Served *server, Spoiler spoiler);
/* For spoilers: true the first time that any connection asks with this number, from 0 to 7. */
bool first_time(int which);
