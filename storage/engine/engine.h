/* An engine is the core of one version of the rules, as a table of kith.h's functions. The build
 * takes each earlier one from the project's history, and links it in under its own prefix. */
#pragma once
#include "core/kith.h"
#include "storage/base/fault.h"

/* clang-format off */
#define ENGINE_FUNCTIONS(X, prefix)                                                                \
    X(prefix, open) X(prefix, close) X(prefix, answer) X(prefix, status) X(prefix, advance)        \
    X(prefix, input) X(prefix, look) X(prefix, view) X(prefix, hash) X(prefix, save)               \
    X(prefix, report) X(prefix, events) X(prefix, reader) X(prefix, gather)
/* clang-format on */

#define ENGINE_MEMBER(prefix, name) __typeof__(kith_##name) *name;
typedef struct {
    int rules;
    ENGINE_FUNCTIONS(ENGINE_MEMBER, )
} Engine;
#undef ENGINE_MEMBER

/* The present rules' first, then the earlier ones. {0} ends them. */
extern const Engine engines[];
#define PRESENT_ENGINE (&engines[0])

/* NULL if this program lacks it. */
const Engine *engine_for(int rules);
/* Says that something ran under rules whose engine this program lacks, and what to do. Returns
 * false. */
bool fault_for_rules(Fault *fault, int rules);
