/* The worlds that these tests serve. Each is called "w", and starts paused. */
#pragma once
#include "tests/support/served.h"
#include <stdlib.h>
#include <string.h>

#define W "/v1/worlds/w"

/* The arguments that serve the file "w.json", which these write. */
#define PAUSED_W "w.json --speed 0"

/* Ann and Bo at an inn, at minute 480, with no needs and nothing to do. */
void write_inn(void);
void write_town(int people);

Served *serve_inn(void);
Served *serve_town(int people);

/* A request's body that gives Ann so many eggs. */
const char *eggs(int count);
double eggs_held(const Served *server);
/* Gives the summary. */
json_t *advance_by(const Served *server, double minutes);
/* Every event above `after` that passes the filters, such as "&who=ann", a page at a time. */
json_t *events_after(const Served *server, double after, const char *filters);
/* The files that `kith run --events` and `kith export` write. */
json_t *lines_of(const char *text);
/* Runs SQL on a stored world, behind the server's back. */
void change_file(const char *name, const char *sql);
