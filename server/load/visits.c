/* `--worlds`: many worlds, a few in use at a time. Each visitor is a thread with its own
 * share of the worlds. It makes them, visits them in turn, and then verifies and removes them. */
#include "core/base/memory.h"
#include "server/cli/command.h"
#include "server/load/chore.h"
#include "server/runner/task.h"
#include "storage/base/clock.h"
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

/* A server sends only so many logs at a time. */
enum { VERIFIED_AT_ONCE = 16 };

typedef struct {
    bool exists;
    int64_t inputs; /* The most that its log may have. */
    Acknowledgements acknowledged;
    int64_t first_cursor;
    EventReading reading; /* It has no `load` until the first visit. */
} VisitedWorld;

typedef struct {
    LoadTest load; /* Named for the world that it is at. */
    const LoadTest *model;
    const Writer *text;
    Chore chore;
    bool follows;
    int number, world_count;
    VisitedWorld *worlds;
    int status;
    pthread_t thread;
} Visitor;

static VisitedWorld *go_to(Visitor *visitor, int index)
{
    int number = visitor->number + index * (int)visitor->load.plan.at_once;
    snprintf(visitor->load.name, sizeof visitor->load.name, "%.21s-%d", visitor->model->name,
             number % (WORLDS_LIMIT + 1));
    return &visitor->worlds[index];
}

static bool goes_on(const Visitor *visitor)
{
    return visitor->status == STATUS_OK && !load_is_interrupted();
}

static void *make_worlds(void *context)
{
    Visitor *visitor = context;
    Chore *chore = &visitor->chore;
    for (int i = 0; i < visitor->world_count && goes_on(visitor); i++) {
        VisitedWorld *world = go_to(visitor, i);
        put_bytes(&chore->call.body, visitor->text->at, visitor->text->size);
        world->exists = chore_create_named_world(chore);
        if (!world->exists || !chore_advance(chore, visitor->load.plan.advance))
            visitor->status = chore_complain(chore, STATUS_USAGE, "create a scratch world");
    }
    return NULL;
}

static void set_speeds(Visitor *visitor, double speed)
{
    for (int i = 0; i < visitor->world_count && visitor->status == STATUS_OK; i++) {
        go_to(visitor, i);
        if (!chore_set_speed(&visitor->chore, speed))
            visitor->status = chore_complain(&visitor->chore, STATUS_FAILED, "set a world's speed");
    }
}

static void *start_clocks(void *visitor)
{
    set_speeds(visitor, ((Visitor *)visitor)->load.plan.speed);
    return NULL;
}

static void *stop_clocks(void *visitor)
{
    set_speeds(visitor, 0);
    return NULL;
}

/* Visiting */

/* Reads on from where the last visit stopped, until a page brings nothing or reaches `goal`. */
static void read_events(Visitor *visitor, VisitedWorld *world, int64_t goal)
{
    EventReading *reading = &world->reading;
    for (int64_t before = -1;
         reading->load && before < reading->cursor && reading->cursor < goal;) {
        char path[48];
        snprintf(path, sizeof path, "/events?after=%" PRId64, before = reading->cursor);
        if (!chore_perform(&visitor->chore, "GET", path)) {
            reading->faulted = true;
            load_fault(&visitor->load, VERDICT_FOLLOWERS,
                       "a visiting follower gave up, with status %ld", visitor->chore.call.status);
            return;
        }
        reading_take_page(reading, &visitor->chore.call.answer);
    }
}

static bool timed_request(Visitor *visitor, int which, double due, const char *method,
                          const char *path)
{
    Lane *lane = &visitor->load.lanes[which];
    bool answered = chore_perform(&visitor->chore, method, path);
    timings_add(&lane->timings, seconds_now() - due, 1);
    lane->sent++;
    lane->answered += answered;
    lane->failed += !answered;
    if (!answered && !visitor->load.first_failure.size)
        call_describe(&visitor->chore.call, &visitor->load.first_failure);
    return answered;
}

/* The first request is the one that opens a closed world. */
static void visit(Visitor *visitor, VisitedWorld *world, int64_t note, double due)
{
    Chore *chore = &visitor->chore;
    bool found = timed_request(visitor, LANE_POLLS, due, "GET", "");
    if (found && !world->exists)
        world->inputs = (int64_t)chore_number(chore, "inputs");
    world->exists = true;
    if (!found)
        return;
    visitor->load.people = (int64_t)chore_number(chore, "people");
    int64_t cursor = (int64_t)chore_number(chore, "cursor");
    if (visitor->follows && !world->reading.load)
        world->reading = (EventReading){&visitor->load, "visiting", world->first_cursor = cursor};
    read_events(visitor, world, cursor);
    put_format(&chore->call.header, "Idempotency-Key: %.3f-%" PRId64, visitor->model->began, note);
    put_format(&chore->call.body, "{\"kind\":\"" NOTE_KIND "\",\"data\":{\"n\":%" PRId64 "}}",
               note);
    world->inputs++;
    if (timed_request(visitor, LANE_INPUTS, seconds_now(), "POST", "/inputs/log"))
        vec_push(&world->acknowledged,
                 (Acknowledgement){(int64_t)chore_number(chore, "seq"),
                                   fixed(chore_number(chore, "t")), "log", note});
    writer_clear(&chore->call.header);
}

static void *visit_worlds(void *context)
{
    Visitor *visitor = context;
    const LoadPlan *plan = &visitor->load.plan;
    double began = visitor->load.began = visitor->model->began, end = began + plan->seconds;
    for (int64_t turn = 0; goes_on(visitor) && !load_has_had_enough(); turn++) {
        int64_t note = visitor->number + turn * (int64_t)plan->at_once;
        double due = plan->rate > 0 ? began + (double)note / plan->rate : seconds_now();
        if (due >= end || seconds_now() >= end + visitor->load.wire.patience)
            break;
        while (seconds_now() < due && goes_on(visitor))
            wire_turn(&visitor->load.wire, due);
        visit(visitor, go_to(visitor, (int)(turn % visitor->world_count)), note, due);
    }
    return NULL;
}

/* Afterwards */

static void *verify_worlds(void *context)
{
    Visitor *visitor = context;
    LoadTest *load = &visitor->load;
    int64_t sent = load->lanes[LANE_INPUTS].sent;
    for (int i = 0; i < visitor->world_count && goes_on(visitor); i++) {
        VisitedWorld *world = go_to(visitor, i);
        if (!world->exists)
            continue;
        read_events(visitor, world, INT64_MAX);
        load->visited = world->reading.load ? &world->reading : NULL;
        load->verdicts[VERDICT_FOLLOWERS].checked |= load->visited != NULL;
        load->first_cursor = world->first_cursor;
        load->acknowledged = world->acknowledged;
        load->lanes[LANE_INPUTS].sent = world->inputs;
        visitor->status = load_verify_world(load, &visitor->chore);
    }
    load->acknowledged = (Acknowledgements){0};
    load->lanes[LANE_INPUTS].sent = sent;
    return NULL;
}

static void *remove_worlds(void *context)
{
    Visitor *visitor = context;
    for (int i = 0; i < visitor->world_count; i++) {
        if (go_to(visitor, i)->exists && !chore_remove_world(&visitor->chore)) {
            visitor->status =
                chore_complain(&visitor->chore, STATUS_FAILED, "remove a scratch world");
            break;
        }
    }
    return NULL;
}

/* Returns the worst status so far. */
static int run_stage(Visitor *visitors, int count, void *(*stage)(void *visitor))
{
    int status = STATUS_OK;
    for (Visitor *visitor = visitors; visitor < visitors + count; visitor++)
        require_of_system(!pthread_create(&visitor->thread, NULL, stage, visitor), "a thread");
    for (Visitor *visitor = visitors; visitor < visitors + count; visitor++) {
        pthread_join(visitor->thread, NULL);
        status = visitor->status > status ? visitor->status : status;
    }
    return status;
}

static void add_results(LoadTest *total, const LoadTest *one)
{
    total->events += one->events;
    total->people = one->people ? one->people : total->people;
    for (int i = LANE_POLLS; i <= LANE_INPUTS; i++) {
        Lane *lane = &total->lanes[i];
        lane->sender_count++;
        lane->sent += one->lanes[i].sent;
        lane->answered += one->lanes[i].answered;
        lane->failed += one->lanes[i].failed;
        timings_merge(&lane->timings, &one->lanes[i].timings);
    }
    for (int status = 0; status < HTTP_STATUS_LIMIT; status++)
        total->wire.errors[status] += one->wire.errors[status];
    if (!total->first_failure.size && one->first_failure.size)
        put_bytes(&total->first_failure, one->first_failure.at, one->first_failure.size);
    for (int i = 0; i < VERDICT_COUNT; i++) {
        if (one->verdicts[i].checked && !total->verdicts[i].faults)
            total->verdicts[i] = one->verdicts[i];
        else
            total->verdicts[i].faults += one->verdicts[i].faults;
    }
}

static int run_stages(LoadTest *load, Visitor *visitors, int count)
{
    int status = load->plan.reuse ? STATUS_OK : run_stage(visitors, count, make_worlds);
    bool runs = load->plan.speed > 0;
    if (status == STATUS_OK && runs)
        status = run_stage(visitors, count, start_clocks);
    if (status != STATUS_OK)
        return status;
    load->began = seconds_now();
    run_stage(visitors, count, visit_worlds);
    if (load_has_had_enough())
        load->plan.seconds = seconds_now() - load->began;
    load->elapsed = greater(seconds_now() - load->began, load->plan.seconds);
    if (runs)
        status = run_stage(visitors, count, stop_clocks);
    for (int first = 0; first < count && status == STATUS_OK; first += VERIFIED_AT_ONCE)
        status = run_stage(visitors + first, (int)lesser(count - first, VERIFIED_AT_ONCE),
                           verify_worlds);
    if (load_is_interrupted())
        return complain(STATUS_FAILED, "interrupted");
    for (int i = 0; i < count; i++)
        add_results(load, &visitors[i].load);
    return status == STATUS_OK ? report(load) : status;
}

int visits_run(LoadTest *load, const Writer *world)
{
    LoadPlan *plan = &load->plan;
    load_catch_signals();
    bool follows = plan->followers > 0;
    plan->followers = 0;
    plan->at_once = lesser(plan->at_once, plan->worlds);
    load->lanes[LANE_POLLS].name = "polls";
    load->lanes[LANE_INPUTS].name = "inputs";
    load->lanes[LANE_NOTES].name = "notes";
    if (plan->reuse)
        snprintf(load->name, sizeof load->name, "%s", plan->reuse);
    else
        load_draw_name(load);
    int count = (int)plan->at_once;
    Visitor *visitors = mem_new((size_t)count * sizeof *visitors);
    for (int i = 0; i < count; i++) {
        Visitor *visitor = &visitors[i];
        *visitor = (Visitor){{*plan, load->wire}, load, world, .follows = follows, .number = i};
        visitor->world_count = ((int)plan->worlds - i + count - 1) / count;
        visitor->worlds = mem_new((size_t)visitor->world_count * sizeof *visitor->worlds);
        visitor->load.wire.calls = i;
        wire_open(&visitor->load.wire);
        chore_open(&visitor->chore, &visitor->load);
    }
    int status = run_stages(load, visitors, count);
    int removed = plan->keep || plan->reuse ? STATUS_OK : run_stage(visitors, count, remove_worlds);
    for (Visitor *visitor = visitors; visitor < visitors + count; visitor++) {
        for (int i = 0; i < visitor->world_count; i++)
            vec_free(&visitor->worlds[i].acknowledged);
        free(visitor->worlds);
        chore_close(&visitor->chore);
        load_close(&visitor->load);
    }
    free(visitors);
    writer_free(&load->first_failure);
    return status == STATUS_OK ? removed : status;
}
