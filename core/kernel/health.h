/* Health checks watch a run and report on it in a designer's words. They keep their own scratch
 * state and never change the world. `kith check` runs them, and so do the property tests. */
#pragma once
#include "core/kernel/world.h"

typedef struct Health Health;

typedef enum {
    FINDING_FAULT,  /* The world is unwell: someone starved. */
    FINDING_BROKEN, /* An invariant failed. This is a bug in kith, whatever the world. */
    FINDING_NOTE,   /* Worth knowing: an action never happened. */
    FINDING_FIGURE, /* A line of the check's report. */
} FindingKind;

typedef struct HealthCheck {
    const char *name;
    const char *doc;
    size_t size; /* Of its scratch state, which starts zeroed. */
    /* From the definitions alone, before any run. */
    void (*inspect)(const World *world, Health *health);
    /* Each event, as it is emitted. The world may be in the middle of a change. */
    void (*event)(const World *world, void *scratch, const Event *event);
    /* Every half hour of game time, or at any other quiet moment. */
    void (*sample)(const World *world, void *scratch, Health *health);
    /* At the end of a run. */
    void (*report)(const World *world, void *scratch, Health *health);
    void (*close)(void *scratch);
} HealthCheck;

/* Records a finding of the running check. One that repeats to the letter is kept once. */
void health_find(Health *health, FindingKind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

typedef struct {
    const HealthCheck *check;
    FindingKind kind;
    char *text;
} Finding;

typedef VEC(Finding) Findings;

/* Running them */

Health *health_new(void);
void health_inspect(Health *health, const World *world);
void health_event(Health *health, const World *world, const Event *event);
void health_sample(Health *health, const World *world);
void health_report(Health *health, const World *world);
/* In the order found. */
const Findings *health_findings(const Health *health);
void health_free(Health *health);
