/* Chores: the admin's requests to the scratch world, one at a time, while other calls go on. Those
 * that return false leave the failure in `call`, for chore_complain. */
#pragma once
#include "server/load/load.h"

typedef struct {
    HttpCall call;
    LoadTest *load;
    json_t *answer; /* The last one. */
    FILE *log;
} Chore;

void chore_open(Chore *chore, LoadTest *load);
void chore_close(Chore *chore);

/* Sends `call.body`, to a path within the world. */
bool chore_perform(Chore *chore, const char *method, const char *path);
/* Says "cannot <aim>", and why. Returns `status`. */
int chore_complain(Chore *chore, int status, const char *aim);
/* A member of the last answer. */
double chore_number(const Chore *chore, const char *key);

/* From the text in `call.body`, under a new random name. */
bool chore_create_world(Chore *chore);
/* The same, under the name that the test has. */
bool chore_create_named_world(Chore *chore);
bool chore_remove_world(Chore *chore);
bool chore_set_speed(Chore *chore, double speed);
bool chore_advance(Chore *chore, double minutes);
/* Into `log`, a temporary file. */
bool chore_fetch_log(Chore *chore);

/* In run.c. Fetches the paused world's hash and log, and verifies them. Returns an exit status. */
int load_verify_world(LoadTest *load, Chore *chore);
