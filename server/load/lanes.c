/* Pollers and writers. See load.h. */
#include "core/base/memory.h"
#include "server/load/load.h"
#include "server/runner/task.h"
#include "storage/base/clock.h"
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const double NOTES_A_SECOND = 10;

struct Sender {
    HttpCall call;
    Lane *lane;
    int64_t n;
    double due;
    Acknowledgement input;
};

/* Pollers. Each keeps to one view, so that its ETag is of use. */

static void compose_poll(Sender *sender)
{
    const LoadTest *load = sender->lane->load;
    size_t view = (size_t)(sender - sender->lane->senders) % load->plan.views.count;
    put_format(load_path(load, &sender->call), "/%s", load->plan.views.at[view]);
    sender->call.method = "GET";
    sender->call.packed = true;
}

static void accept_poll(Sender *sender)
{
    const char *tag = call_header(&sender->call, "ETag");
    sender->lane->unchanged += sender->call.status == 304;
    writer_clear(&sender->call.header);
    if (tag)
        put_format(&sender->call.header, "If-None-Match: %s", tag);
}

/* Writers */

static Writer *begin_input(Sender *sender, const char *method, int64_t note)
{
    HttpCall *call = &sender->call;
    sender->input = (Acknowledgement){.method = method, .note = note};
    call->method = "POST";
    put_format(load_path(sender->lane->load, call), "/inputs/%s", method);
    writer_clear(&call->header);
    put_format(&call->header, "Idempotency-Key: %s-%.3f-%" PRId64, sender->lane->name,
               sender->lane->load->began, sender->n);
    writer_clear(&call->body);
    return &call->body;
}

static void compose_note(Sender *sender)
{
    put_format(begin_input(sender, "log", sender->n),
               "{\"kind\":\"" NOTE_KIND "\",\"data\":{\"due\":%.0f,\"n\":%" PRId64 "}}",
               (sender->due - sender->lane->load->began) * 1e6, sender->n);
}

static void compose_scripted(Sender *sender)
{
    const LoadPlan *plan = &sender->lane->load->plan;
    const ScriptedInput *input = &plan->inputs.at[sender->n % plan->inputs.count];
    put_format(begin_input(sender, input->method, -1), "%s", input->args);
}

static void accept_input(Sender *sender)
{
    json_t *answer = json_loads(writer_text(&sender->call.answer), 0, NULL);
    sender->input.seq = json_integer_value(json_object_get(answer, "seq"));
    sender->input.t = fixed(json_number_value(json_object_get(answer, "t")));
    vec_push(&sender->lane->load->acknowledged, sender->input);
    json_decref(answer);
}

/* Lanes */

static void record_time(Sender *sender, long status)
{
    Lane *lane = sender->lane;
    double taken = seconds_now() - sender->due;
    timings_add(&lane->timings, taken, 1);
    if (!lane->load->plan.samples)
        return;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    fprintf(lane->load->plan.samples, "%s,%.6f,%.3f,%ld\n", lane->name,
            (double)now.tv_sec + (double)now.tv_nsec / 1e9 - taken, taken * 1000, status);
}

static void take_answer(HttpCall *call)
{
    Sender *sender = HOLDER(call, Sender, call);
    Lane *lane = sender->lane;
    record_time(sender, call->status);
    if (call_succeeded(call)) {
        lane->answered++;
        lane->accept(sender);
    } else {
        lane->failed++;
        if (!lane->load->first_failure.size)
            call_describe(call, &lane->load->first_failure);
    }
    vec_push(&lane->idle, sender);
}

static void lane_open(LoadTest *load, int which, Lane model)
{
    Lane *lane = &load->lanes[which];
    *lane = model;
    lane->load = load;
    lane->senders = mem_new((lane->sender_count + 1) * sizeof(Sender));
    for (uint32_t i = 0; i < lane->sender_count; i++) {
        Sender *sender = &lane->senders[i];
        *sender = (Sender){{.done = take_answer, .timeout = load->wire.patience}, lane};
        sender->call.token = which == LANE_POLLS ? load->poll_token : NULL;
        call_open(&sender->call, &load->wire);
        vec_push(&lane->idle, sender);
    }
}

void lanes_open(LoadTest *load)
{
    const LoadPlan *plan = &load->plan;
    lane_open(load, LANE_POLLS,
              (Lane){"polls", .compose = compose_poll, .accept = accept_poll,
                     .rate = plan->poll_rate, .sender_count = (uint32_t)plan->pollers});
    lane_open(load, LANE_INPUTS,
              (Lane){"inputs", .compose = plan->inputs.count ? compose_scripted : compose_note,
                     .accept = accept_input, .rate = plan->rate,
                     .sender_count = (uint32_t)plan->writers});
    lane_open(load, LANE_NOTES,
              (Lane){"notes", .compose = compose_note, .accept = accept_input,
                     .rate = NOTES_A_SECOND,
                     .sender_count = plan->inputs.count && plan->writers > 0});
}

/* Infinite when there is no more to send. */
static double next_due(const Lane *lane)
{
    const LoadTest *load = lane->load;
    double after = lane->rate > 0 ? (double)lane->sent / lane->rate : seconds_now() - load->began;
    return lane->sender_count && after < load->plan.seconds ? load->began + after : INFINITY;
}

/* The clients take turns, so that every connection is used. */
static double lane_send(Lane *lane)
{
    while (lane->idle.count) {
        double due = next_due(lane);
        if (due > seconds_now())
            return due;
        Sender *sender = lane->idle.at[0];
        vec_remove(&lane->idle, 0);
        sender->n = lane->sent++;
        sender->due = due;
        lane->compose(sender);
        call_send(&sender->call);
    }
    return INFINITY;
}

double lanes_send(LoadTest *load)
{
    double next = INFINITY;
    for (int i = 0; i < LANE_COUNT; i++)
        next = lesser(next, lane_send(&load->lanes[i]));
    return next;
}

bool lanes_idle(const LoadTest *load)
{
    for (const Lane *lane = load->lanes; lane < load->lanes + LANE_COUNT; lane++)
        if (lane->idle.count < lane->sender_count)
            return false;
    return true;
}

/* They may be millions, so they are charged in a thousand lots, each as its oldest. */
static void charge_unsent(Lane *lane)
{
    double elapsed = seconds_now() - lane->load->began;
    int64_t due = (int64_t)ceil(lesser(elapsed, lane->load->plan.seconds) * lane->rate);
    if (isinf(next_due(lane)) || due <= lane->sent)
        return;
    lane->unsent = due - lane->sent;
    int64_t lot = lane->unsent / 1000 + 1;
    for (int64_t n = lane->sent; n < due; n += lot)
        timings_add(&lane->timings, elapsed - (double)n / lane->rate,
                    due - n < lot ? due - n : lot);
}

void lanes_close(LoadTest *load)
{
    for (Lane *lane = load->lanes; lane < load->lanes + LANE_COUNT; lane++) {
        charge_unsent(lane);
        for (Sender *sender = lane->senders; sender < lane->senders + lane->sender_count;
             sender++) {
            if (sender->call.busy) {
                lane->failed++;
                record_time(sender, NO_ANSWER);
            }
            call_close(&sender->call);
        }
        free(lane->senders);
        vec_free(&lane->idle);
    }
}
