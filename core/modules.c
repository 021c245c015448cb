#include "core/modules.h"
#include "core/kernel/module.h"

_Static_assert((int)MODULE_COUNT <= (int)MODULE_LIMIT, "raise MODULE_LIMIT");

/* A listed module that is not built yet stands empty. */
#define MODULE_WEAK(NAME, name_)                                                                   \
    __attribute__((weak)) const Module name_##_module = {.name = #name_};
MODULES(MODULE_WEAK)

#define MODULE_ADDRESS(NAME, name) &name##_module,
static const Module *const modules[] = {MODULES(MODULE_ADDRESS)};

const Module *module_at(int number)
{
    return modules[number];
}
