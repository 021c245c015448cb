/* The course of a test: make the world, load it, stop it, verify it, and remove it. */
#include "server/cli/command.h"
#include "server/load/load.h"
#include "server/runner/task.h"
#include "storage/base/clock.h"
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/random.h>

/* In seconds. Requests that are late may still be sent for a while after the end. */
static const double CHORE_TIMEOUT = 600, LATE_SENDING = 2, TURN = 0.1;

static volatile sig_atomic_t interrupted, had_enough;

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

Writer *load_path(const Load *load, Call *call)
{
    writer_clear(&call->path);
    put_format(&call->path, "/v1/worlds/%s", load->name);
    return &call->path;
}

/* Chores: one request at a time, while the followers go on. */

typedef struct {
    Call call;
    Load *load;
    json_t *answer;
    FILE *log;
} Chore;

static bool perform(Chore *chore, const char *method, const char *path)
{
    Call *call = &chore->call;
    call->method = method;
    put_format(load_path(chore->load, call), "%s", path);
    call_send(call);
    while (call->busy)
        wire_turn(call->wire, INFINITY);
    writer_free(&call->body);
    json_decref(chore->answer);
    chore->answer = json_loads(writer_text(&call->answer), 0, NULL);
    return call_succeeded(call);
}

static int complain_of_chore(Chore *chore, int status, const char *aim)
{
    Writer why = {0};
    call_describe(&chore->call, &why);
    report_progress(chore->load, NULL);
    complain(status, "cannot %s: %s%s", aim, writer_text(&why),
             chore->call.status == 401 ? " (set KITH_TOKEN)" : "");
    writer_free(&why);
    return status;
}

static double answered(const Chore *chore, const char *key)
{
    return json_number_value(json_object_get(chore->answer, key));
}

static bool set_speed(Chore *chore, double speed)
{
    put_format(&chore->call.body, "{\"speed\":%.17g}", speed);
    return perform(chore, "PUT", "/clock");
}

/* It may take any time, and a retry goes only the rest of the way. */
static bool advance(Chore *chore, double minutes)
{
    Call *call = &chore->call;
    put_format(&call->body, "{\"minutes\":%.17g}", minutes);
    put_format(&call->header, "Idempotency-Key: advance");
    call->timeout = 0;
    bool arrived = perform(chore, "POST", "/advance");
    call->timeout = CHORE_TIMEOUT;
    writer_clear(&call->header);
    return arrived;
}

static void restart_log(Call *call)
{
    Chore *chore = HOLDER(call, Chore, call);
    if (chore->log)
        fclose(chore->log);
    chore->log = tmpfile();
}

static void keep_log(Call *call)
{
    Chore *chore = HOLDER(call, Chore, call);
    if (chore->log)
        fwrite(call->answer.at, 1, call->answer.size, chore->log);
    writer_clear(&call->answer);
}

static bool fetch_log(Chore *chore)
{
    chore->call.prepare = restart_log;
    chore->call.receive = keep_log;
    bool fetched = perform(chore, "GET", "/log");
    chore->call.prepare = chore->call.receive = NULL;
    return fetched;
}

/* The stages */

static void apply_load(Load *load)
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

static void await_followers(Load *load)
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

static int stop_and_verify(Load *load, Chore *chore)
{
    if (!set_speed(chore, 0))
        return complain_of_chore(chore, STATUS_FAILED, "pause the world");
    load->elapsed = seconds_now() - load->began;
    load->last_time = fixed(answered(chore, "t"));
    load->last_cursor = (int64_t)answered(chore, "cursor");
    await_followers(load);
    if (!perform(chore, "GET", "/looks/hash"))
        return complain_of_chore(chore, STATUS_FAILED, "read the live hash");
    char hash[32];
    const char *result = json_string_value(json_object_get(chore->answer, "result"));
    snprintf(hash, sizeof hash, "%s", result ? result : "missing");
    if (!fetch_log(chore))
        return complain_of_chore(chore, STATUS_FAILED, "read the log");
    if (!chore->log || fflush(chore->log) != 0 || ferror(chore->log))
        return complain(STATUS_USAGE, "cannot keep the log in a temporary file");
    if (!interrupted)
        verify_log(load, chore->log, hash);
    return STATUS_OK;
}

static int test_world(Load *load, Chore *chore)
{
    if (!advance(chore, load->plan.advance))
        return complain_of_chore(chore, STATUS_FAILED, "advance the scratch world");
    load->people = (int64_t)answered(chore, "people");
    load->first_time = fixed(answered(chore, "t"));
    load->first_cursor = (int64_t)answered(chore, "cursor");
    followers_open(load);
    lanes_open(load);
    bool started = set_speed(chore, load->plan.speed);
    load->began = seconds_now();
    if (started)
        apply_load(load);
    lanes_close(load);
    int status = !started      ? complain_of_chore(chore, STATUS_USAGE, "start the clock")
                 : interrupted ? STATUS_OK
                               : stop_and_verify(load, chore);
    followers_close(load);
    return interrupted ? complain(STATUS_FAILED, "interrupted") : status;
}

/* libcurl itself sends a request again when a connection that it had kept turns out to be closed,
 * so a first attempt may meet its own work. No other world can have this random name. */

static bool create_world(Chore *chore)
{
    return perform(chore, "PUT", "") || chore->call.status == 409;
}

static bool remove_world(Chore *chore)
{
    return perform(chore, "DELETE", "") || chore->call.status == 404;
}

static int run_chores(Load *load, Chore *chore)
{
    uint64_t luck;
    if (getrandom(&luck, sizeof luck, 0) != sizeof luck)
        return complain(STATUS_USAGE, "cannot draw a name: %s", strerror(errno));
    snprintf(load->name, sizeof load->name, "load-%016" PRIx64, luck);
    if (!create_world(chore))
        return complain_of_chore(chore, STATUS_USAGE, "create the scratch world");
    int status = test_world(load, chore);
    if (status == STATUS_OK)
        status = report(load);
    return load->plan.keep || remove_world(chore)
               ? status
               : complain_of_chore(chore, STATUS_FAILED, "remove the scratch world");
}

int load_run(Load *load, Writer *world)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);
    signal(SIGUSR1, have_enough);
    wire_open(&load->wire);
    Chore chore = {{.body = *world, .fresh = true, .timeout = CHORE_TIMEOUT}, load};
    *world = (Writer){0};
    call_open(&chore.call, &load->wire);
    int status = run_chores(load, &chore);
    call_close(&chore.call);
    json_decref(chore.answer);
    if (chore.log)
        fclose(chore.log);
    wire_close(&load->wire);
    vec_free(&load->acknowledged);
    writer_free(&load->first_failure);
    return status;
}
