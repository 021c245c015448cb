/* The engines that this program has. The build takes each earlier one from the project's history,
 * and links it in under its own prefix. */
#pragma once
#include "core/history/record.h"
#include "storage/base/fault.h"

/* The present rules' first, then the earlier ones. {0} ends them. */
extern const Engine engines[];
#define PRESENT_ENGINE (&engines[0])

/* NULL if this program lacks it. */
const Engine *engine_for(int rules);
