/* The course of a test: make the world, load it, stop it, verify it, and remove it. */
#include "server/cli/command.h"
#include "server/load/chore.h"
#include "server/runner/task.h"
#include "storage/base/clock.h"
#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/random.h>

/* In seconds. Requests that are late may still be sent for a while after the end. */
static const double LATE_SENDING = 2, TURN = 0.1;

static atomic_int interrupted, had_enough;

static void have_enough(int number)
{
    (void)number;
    had_enough = 1;
}

/* A second signal ends the program at once. */
static void interrupt(int number)
{
    interrupted = 1;
    signal(number, SIG_DFL);
}

void load_catch_signals(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);
    signal(SIGUSR1, have_enough);
}

bool load_is_interrupted(void)
{
    return interrupted;
}

bool load_has_had_enough(void)
{
    return had_enough;
}

void load_draw_name(LoadTest *load)
{
    uint64_t luck;
    require_of_system(getrandom(&luck, sizeof luck, 0) == sizeof luck, "random bytes");
    snprintf(load->name, sizeof load->name, "load-%016" PRIx64, luck);
}

void load_close(LoadTest *load)
{
    wire_close(&load->wire);
    vec_free(&load->acknowledged);
    writer_free(&load->first_failure);
}

Writer *load_path(const LoadTest *load, HttpCall *call)
{
    writer_clear(&call->path);
    put_format(&call->path, "/v1/worlds/%s", load->name);
    return &call->path;
}

/* The stages */

void load_apply(LoadTest *load)
{
    double end = load->began + load->plan.seconds;
    for (double now; !interrupted && (now = seconds_now()) < end + load->wire.patience;) {
        if (had_enough && now < end) {
            load->plan.seconds = now - load->began;
            end = now;
        }
        double next = now < end + LATE_SENDING ? lanes_send(load) : INFINITY;
        if (now >= end && lanes_idle(load))
            break;
        wire_turn(&load->wire, lesser(next, now < end ? lesser(end, now + TURN) : now + TURN));
        report_progress(load, "loading");
    }
}

static void await_followers(LoadTest *load)
{
    double moved = seconds_now();
    while (!interrupted && !followers_finished(load) &&
           seconds_now() < moved + load->wire.patience) {
        int64_t events = load->events;
        wire_turn(&load->wire, seconds_now() + TURN);
        if (load->events != events && !load->verdicts[VERDICT_FOLLOWERS].faults)
            moved = seconds_now();
        report_progress(load, "catching up");
    }
    followers_stop(load);
}

int load_verify_world(LoadTest *load, Chore *chore)
{
    if (!chore_perform(chore, "GET", "/looks/hash"))
        return chore_complain(chore, STATUS_FAILED, "read the live hash");
    char hash[32];
    const char *result = json_string_value(json_object_get(chore->answer, "result"));
    snprintf(hash, sizeof hash, "%s", result ? result : "missing");
    if (!chore_fetch_log(chore))
        return chore_complain(chore, STATUS_FAILED, "read the log");
    if (!chore->log || fflush(chore->log) != 0 || ferror(chore->log))
        return complain(STATUS_USAGE, "cannot keep the log in a temporary file");
    if (!interrupted)
        verify_log(load, chore->log, hash);
    return STATUS_OK;
}

static int stop_and_verify(LoadTest *load, Chore *chore)
{
    if (!chore_set_speed(chore, 0))
        return chore_complain(chore, STATUS_FAILED, "pause the world");
    load->elapsed = seconds_now() - load->began;
    load->last_time = fixed(chore_number(chore, "t"));
    load->last_cursor = (int64_t)chore_number(chore, "cursor");
    await_followers(load);
    return load_verify_world(load, chore);
}

static int test_world(LoadTest *load, Chore *chore)
{
    if (!chore_advance(chore, load->plan.advance))
        return chore_complain(chore, STATUS_FAILED, "advance the scratch world");
    load->people = (int64_t)chore_number(chore, "people");
    load->first_time = fixed(chore_number(chore, "t"));
    load->first_cursor = (int64_t)chore_number(chore, "cursor");
    followers_open(load);
    lanes_open(load);
    bool started = chore_set_speed(chore, load->plan.speed);
    load->began = seconds_now();
    if (started)
        load_apply(load);
    lanes_close(load);
    int status = !started      ? chore_complain(chore, STATUS_USAGE, "start the clock")
                 : interrupted ? STATUS_OK
                               : stop_and_verify(load, chore);
    followers_close(load);
    return interrupted ? complain(STATUS_FAILED, "interrupted") : status;
}

static int run_chores(LoadTest *load, Chore *chore)
{
    if (!chore_create_world(chore))
        return chore_complain(chore, STATUS_USAGE, "create the scratch world");
    int status = test_world(load, chore);
    if (status == STATUS_OK)
        status = report(load);
    return load->plan.keep || chore_remove_world(chore)
               ? status
               : chore_complain(chore, STATUS_FAILED, "remove the scratch world");
}

int load_run(LoadTest *load, Writer *world)
{
    load_catch_signals();
    wire_open(&load->wire);
    Chore chore;
    chore_open(&chore, load);
    chore.call.body = *world;
    *world = (Writer){0};
    int status = run_chores(load, &chore);
    chore_close(&chore);
    load_close(load);
    return status;
}
