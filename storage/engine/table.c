/* The engines that this program has. The build defines EARLIER_ENGINES(X) as X(1) X(2) and so on.
 */
#include "storage/engine/engine.h"

#ifndef EARLIER_ENGINES
#define EARLIER_ENGINES(X)
#endif

#define DECLARE_FUNCTION(prefix, name) extern __typeof__(kith_##name) prefix##kith_##name;
#define DECLARE_ENGINE(number) ENGINE_FUNCTIONS(DECLARE_FUNCTION, rules##number##_)
EARLIER_ENGINES(DECLARE_ENGINE)

#define FUNCTION(prefix, name) prefix##kith_##name,
#define EARLIER_ENGINE(number) {number, ENGINE_FUNCTIONS(FUNCTION, rules##number##_)},
const Engine engines[] = {
    {KITH_RULES, ENGINE_FUNCTIONS(FUNCTION, )},
    EARLIER_ENGINES(EARLIER_ENGINE){0},
};

const Engine *engine_for(int rules)
{
    return engine_among(engines, rules);
}
