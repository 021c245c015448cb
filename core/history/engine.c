#include "core/history/engine.h"

const Engine *engine_among(const Engine *list, int rules)
{
    for (const Engine *engine = list; engine->open; engine++)
        if (engine->rules == rules)
            return engine;
    return NULL;
}

bool fault_for_rules(Fault *fault, int rules)
{
    if (rules > KITH_RULES)
        return fault_set(fault, FAULT_TOO_NEW,
                         "it ran under rules %d, and this kith has rules %d: use a newer kith",
                         rules, KITH_RULES);
    return fault_set(
        fault, FAULT_GONE,
        "it ran under rules %d, and this kith has rules %d and was built without that "
        "engine: use a released package, or build from a full clone or from `make dist`",
        rules, KITH_RULES);
}
