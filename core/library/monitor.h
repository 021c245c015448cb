/* A monitor watches a world from its opening, in mid-step too, and answers kith_report. It never
 * changes the world. All but `report` are optional. */
#pragma once
#include "core/kernel/world.h"

typedef struct {
    const char *name;
    void *(*open)(json_t *args);
    void (*event)(void *state, const World *world, const Event *event);
    /* Once the world has been made or restored. */
    void (*opened)(void *state, const World *world);
    /* Before the input is applied. */
    void (*input)(void *state, int64_t seq, const char *method, json_t *args);
    /* At each multiple of `every`. */
    Fixed every;
    void (*sample)(void *state, const World *world);
    bool (*report)(void *state, const World *world, Writer *out, Errors *errors);
    void (*close)(void *state);
} Monitor;

/* NULL, with an error, if there is none of this name. */
const Monitor *monitor_named(const char *name, Errors *errors);
