#include "server/load/chore.h"
#include "server/cli/command.h"
#include "server/runner/task.h"
#include <math.h>

static const double CHORE_TIMEOUT = 600;

void chore_open(Chore *chore, LoadTest *load)
{
    *chore = (Chore){{.fresh = true, .timeout = CHORE_TIMEOUT}, load};
    call_open(&chore->call, &load->wire);
}

void chore_close(Chore *chore)
{
    call_close(&chore->call);
    json_decref(chore->answer);
    if (chore->log)
        fclose(chore->log);
}

bool chore_perform(Chore *chore, const char *method, const char *path)
{
    HttpCall *call = &chore->call;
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

int chore_complain(Chore *chore, int status, const char *aim)
{
    Writer why = {0};
    call_describe(&chore->call, &why);
    report_progress(chore->load, NULL);
    complain(status, "cannot %s: %s%s", aim, writer_text(&why),
             chore->call.status == 401 ? " (set KITH_TOKEN)" : "");
    writer_free(&why);
    return status;
}

double chore_number(const Chore *chore, const char *key)
{
    return json_number_value(json_object_get(chore->answer, key));
}

bool chore_set_speed(Chore *chore, double speed)
{
    put_format(&chore->call.body, "{\"speed\":%.17g}", speed);
    return chore_perform(chore, "PUT", "/clock");
}

/* It may take any time, and a retry goes only the rest of the way. */
bool chore_advance(Chore *chore, double minutes)
{
    HttpCall *call = &chore->call;
    put_format(&call->body, "{\"minutes\":%.17g}", minutes);
    put_format(&call->header, "Idempotency-Key: advance");
    call->timeout = 0;
    bool arrived = chore_perform(chore, "POST", "/advance");
    call->timeout = CHORE_TIMEOUT;
    writer_clear(&call->header);
    return arrived;
}

static void restart_log(HttpCall *call)
{
    Chore *chore = HOLDER(call, Chore, call);
    if (chore->log)
        fclose(chore->log);
    chore->log = tmpfile();
}

static void keep_log(HttpCall *call)
{
    Chore *chore = HOLDER(call, Chore, call);
    if (chore->log)
        fwrite(call->answer.at, 1, call->answer.size, chore->log);
    writer_clear(&call->answer);
}

bool chore_fetch_log(Chore *chore)
{
    chore->call.prepare = restart_log;
    chore->call.receive = keep_log;
    bool fetched = chore_perform(chore, "GET", "/log");
    chore->call.prepare = chore->call.receive = NULL;
    return fetched;
}

/* libcurl itself sends a request again when a connection that it had kept turns out to be closed,
 * so a first attempt may meet its own work. No other world can have this random name. */

bool chore_create_world(Chore *chore)
{
    load_draw_name(chore->load);
    return chore_create_named_world(chore);
}

bool chore_create_named_world(Chore *chore)
{
    return chore_perform(chore, "PUT", "") || chore->call.status == 409;
}

bool chore_remove_world(Chore *chore)
{
    return chore_perform(chore, "DELETE", "") || chore->call.status == 404;
}
