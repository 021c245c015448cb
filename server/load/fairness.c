/* `--hostile`: measures an ordinary client in each of two worlds, first alone and then while
 * hostile tokens abuse the first world. Each client polls with a viewer's token and logs notes as
 * the admin. The notes outdate the cache, so that the polls reach the world's thread. */
#include "core/base/memory.h"
#include "server/cli/command.h"
#include "server/load/chore.h"
#include "server/load/hostile.h"
#include "server/runner/task.h"
#include "storage/base/clock.h"
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

enum { SAME_WORLD, OTHER_WORLD, WORLD_COUNT };
enum { QUIET, ABUSED, PERIOD_COUNT };
enum { MEASURED_LANES = LANE_INPUTS + 1, ORDINARY_RATE = 80, SLOWDOWN_LIMIT = 3 };
/* The hostile tokens start this much sooner, so that they hold all they can get. */
static const double HEAD_START = 1;

typedef struct {
    LoadTest load;
    Chore chore;
    bool created;
    char *token;
    double p99[PERIOD_COUNT][MEASURED_LANES]; /* In milliseconds. */
    int64_t errors;
} OrdinaryClient;

/* NULL if it is refused. `person` is NULL for a viewer. */
static char *issue_token(Chore *chore, const char *person)
{
    json_t *wanted =
        json_pack("{s:s,s:s*}", "role", person ? "player" : "viewer", "person", person);
    put_json(&chore->call.body, wanted);
    json_decref(wanted);
    const char *token = chore_perform(chore, "POST", "/tokens")
                            ? json_string_value(json_object_get(chore->answer, "token"))
                            : NULL;
    return token ? mem_text(token) : NULL;
}

static bool set_up(OrdinaryClient *client, const LoadTest *model, const Writer *world)
{
    LoadTest *load = &client->load;
    Chore *chore = &client->chore;
    *load = *model;
    load->plan.rate = load->plan.poll_rate = ORDINARY_RATE;
    load->plan.inputs.count = 0;
    load->plan.samples = NULL;
    wire_open(&load->wire);
    chore_open(chore, load);
    put_bytes(&chore->call.body, world->at, world->size);
    client->created = chore_create_world(chore);
    bool ready = client->created && chore_advance(chore, load->plan.advance) &&
                 (load->poll_token = client->token = issue_token(chore, NULL)) &&
                 chore_set_speed(chore, load->plan.speed);
    return ready || !chore_complain(chore, STATUS_USAGE, "set up a scratch world");
}

static bool tear_down(OrdinaryClient *client)
{
    if (!client->chore.load)
        return true;
    bool removed = !client->created || chore_remove_world(&client->chore) ||
                   !chore_complain(&client->chore, STATUS_FAILED, "remove a scratch world");
    chore_close(&client->chore);
    load_close(&client->load);
    free(client->token);
    return removed;
}

/* `people` keeps the ids that `hostiles` points to. */
static bool enlist(Hostiles *hostiles, Chore *chore, json_t **people)
{
    hostiles->world = chore->load->name;
    hostiles->began = chore_number(chore, "earliest");
    hostiles->now = chore_number(chore, "t");
    hostiles->seconds = HEAD_START + chore->load->plan.seconds;
    if (!chore_perform(chore, "GET", "/people?limit=2"))
        return !chore_complain(chore, STATUS_USAGE, "list the people");
    *people = json_incref(chore->answer);
    if (json_unpack(*people, "{s:[{s:s},{s:s}]}", "people", "id", &hostiles->people[0], "id",
                    &hostiles->people[1]))
        return !complain(STATUS_USAGE, "--hostile needs a world of two people or more");
    for (uint32_t n = 0; n < chore->load->plan.hostile; n++) {
        char *token = issue_token(chore, hostile_is_player(n) ? hostiles->people[0] : NULL);
        if (!token)
            return !chore_complain(chore, STATUS_USAGE, "issue a token");
        vec_push(&hostiles->tokens, token);
    }
    return true;
}

static void *run_client(void *context)
{
    LoadTest *load = context;
    lanes_open(load);
    load->began = seconds_now();
    load_apply(load);
    lanes_close(load);
    return NULL;
}

static pthread_t start(void *(*run)(void *), void *context)
{
    pthread_t thread;
    require_of_system(pthread_create(&thread, NULL, run, context) == 0, "a thread");
    return thread;
}

static void measure(OrdinaryClient *clients, int period)
{
    pthread_t other = start(run_client, &clients[OTHER_WORLD].load);
    run_client(&clients[SAME_WORLD].load);
    pthread_join(other, NULL);
    for (OrdinaryClient *one = clients; one < clients + WORLD_COUNT; one++) {
        for (int i = 0; i < MEASURED_LANES; i++) {
            const Lane *lane = &one->load.lanes[i];
            one->p99[period][i] = 1000 * timings_within(&lane->timings, 0.99);
            one->errors += lane->failed + lane->unsent;
        }
    }
}

static int report_fairness(const OrdinaryClient *clients, const Hostiles *hostiles)
{
    static const char *const worlds[] = {"same world", "other world"};
    int64_t errors = 0;
    bool quick = true;
    report_progress(&clients->load, NULL);
    printf("%u hostile tokens sent %" PRId64 " requests, of which %" PRId64 " got 429\n\n",
           hostiles->tokens.count, hostiles->sent, hostiles->refused);
    printf("%-19s %9s %9s %7s\n", "p99 ms", "quiet", "hostile", "ratio");
    for (int world = 0; world < WORLD_COUNT; world++) {
        const OrdinaryClient *one = &clients[world];
        errors += one->errors + load_error_count(&one->load);
        for (int i = 0; i < MEASURED_LANES; i++) {
            double quiet = one->p99[QUIET][i], abused = one->p99[ABUSED][i];
            printf("%-11s %-7s %9.2f %9.2f %7.1f\n", worlds[world], one->load.lanes[i].name, quiet,
                   abused, abused / quiet);
            quick &= abused <= SLOWDOWN_LIMIT * quiet;
        }
    }
    printf("\n%-8s the ordinary clients got no errors\n", errors ? "failed" : "ok");
    printf("%-8s their p99 stayed within %d times the quiet one\n", quick ? "ok" : "failed",
           SLOWDOWN_LIMIT);
    return !errors && quick ? STATUS_OK : STATUS_FAILED;
}

int fairness_run(const LoadTest *model, const Writer *world)
{
    Hostiles hostiles = {0};
    if (model->wire.server_count != 1 || !loopback_address(*model->wire.servers, &hostiles.server))
        return complain(STATUS_USAGE, "--hostile takes one URL, of the form http://127.0.0.1:PORT");
    OrdinaryClient *clients = mem_new(WORLD_COUNT * sizeof *clients);
    json_t *people = NULL;
    int status = STATUS_USAGE;
    load_catch_signals();
    if (set_up(&clients[OTHER_WORLD], model, world) && set_up(&clients[SAME_WORLD], model, world) &&
        enlist(&hostiles, &clients[SAME_WORLD].chore, &people)) {
        measure(clients, QUIET);
        if (!load_is_interrupted()) {
            pthread_t abusers = start(hostiles_run, &hostiles);
            nanosleep(&(struct timespec){(time_t)HEAD_START}, NULL);
            measure(clients, ABUSED);
            pthread_join(abusers, NULL);
        }
        status = load_is_interrupted() ? complain(STATUS_FAILED, "interrupted")
                                       : report_fairness(clients, &hostiles);
    }
    for (int i = 0; i < WORLD_COUNT; i++)
        if (!tear_down(&clients[i]) && status == STATUS_OK)
            status = STATUS_FAILED;
    EACH (char *, token, hostiles.tokens)
        free(*token);
    vec_free(&hostiles.tokens);
    json_decref(people);
    free(clients);
    return status;
}
