#include "core/kernel/health.h"
#include "core/kernel/internal.h"
#include <stdlib.h>

typedef struct {
    const HealthCheck *check;
    void *scratch;
} Running;

struct Health {
    VEC(Running) checks;
    const HealthCheck *speaking;
    Findings findings;
    Index said; /* The hashes of their texts. */
};

Health *health_new(void)
{
    Health *health = mem_new(sizeof *health);
    EACH_MODULE (m)
        for (const HealthCheck *check = module_at(m)->health; check && check->name; check++)
            vec_push(&health->checks, (Running){check, mem_new(check->size)});
    return health;
}

void health_find(Health *health, FindingKind kind, const char *format, ...)
{
    Writer text = {0};
    va_list args;
    va_start(args, format);
    put_vformat(&text, format, args);
    va_end(args);
    writer_text(&text);
    uint64_t key = text_hash(text.at, text.size) | 1;
    if (index_get(&health->said, key)) {
        writer_free(&text);
        return;
    }
    index_put(&health->said, key, 1);
    vec_push(&health->findings, (Finding){health->speaking, kind, text.at});
}

typedef enum { STAGE_INSPECT, STAGE_EVENT, STAGE_SAMPLE, STAGE_REPORT } Stage;

static void run_checks(Health *health, const World *world, Stage stage, const Event *event)
{
    bool peeking = world->kernel->peeking;
    world->kernel->peeking = true;
    EACH (const Running, running, health->checks) {
        const HealthCheck *check = health->speaking = running->check;
        if (stage == STAGE_INSPECT && check->inspect)
            check->inspect(world, health);
        else if (stage == STAGE_EVENT && check->event)
            check->event(world, running->scratch, event);
        else if (stage == STAGE_SAMPLE && check->sample)
            check->sample(world, running->scratch, health);
        else if (stage == STAGE_REPORT && check->report)
            check->report(world, running->scratch, health);
    }
    world->kernel->peeking = peeking;
}

void health_inspect(Health *health, const World *world)
{
    run_checks(health, world, STAGE_INSPECT, NULL);
}

void health_event(Health *health, const World *world, const Event *event)
{
    run_checks(health, world, STAGE_EVENT, event);
}

void health_sample(Health *health, const World *world)
{
    run_checks(health, world, STAGE_SAMPLE, NULL);
}

void health_report(Health *health, const World *world)
{
    run_checks(health, world, STAGE_REPORT, NULL);
}

const Findings *health_findings(const Health *health)
{
    return &health->findings;
}

void health_free(Health *health)
{
    EACH (const Running, running, health->checks) {
        if (running->check->close)
            running->check->close(running->scratch);
        free(running->scratch);
    }
    EACH (const Finding, finding, health->findings)
        free(finding->text);
    vec_free(&health->checks);
    vec_free(&health->findings);
    index_free(&health->said);
    free(health);
}
