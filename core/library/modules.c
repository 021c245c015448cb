#include "core/modules.h"
#include "core/kernel/module.h"

_Static_assert((int)MODULE_COUNT <= (int)MODULE_LIMIT, "raise MODULE_LIMIT");

#define MODULE_ADDRESS(NAME, name) &name##_module,
static const Module *const modules[] = {MODULES(MODULE_ADDRESS)};

const Module *module_at(int number)
{
    return modules[number];
}
