/* The world "w" of these tests: Ann and Bo, paused at t = 60, in the folder "kith-data". */
#pragma once
#include "tests/support/served.h"

#define W "/v1/worlds/w"

Served *serve_w(void);
/* So many inputs, each in a commit of its own. */
void give_eggs(const Served *server, int count);
const char *uid_in(const Served *server);
double inputs_in(const Served *server);
/* Runs SQL on the world's file, behind the server's back. */
void run_sql(const char *sql);
/* Waits until the server's log has this text. */
void await_log(const char *text);
