/* An engine is the core of one version of the rules, as a table of kith.h's functions. */
#pragma once
#include "core/history/fault.h"
#include "core/kith.h"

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

/* Of a list that {0} ends. NULL if none has these rules. */
const Engine *engine_among(const Engine *list, int rules);
/* Says that something ran under rules whose engine this program lacks, and what to do. Returns
 * false. */
bool fault_for_rules(Fault *fault, int rules);
