/* The town: people with needs, in places joined by links, who choose what to do next.
 *
 * Nothing ticks. A person is always in one doing (an action, a walk or a wait) whose end is
 * queued. When it ends they weigh their options and draw one. Needs and skills are stored as a
 * value and a time, and worked out on reading. docs/guide/choosing.md has the rules.
 *
 * The headers in this folder are for other modules, except state.h. The code is in five parts, each
 * of which includes only those before it: holdings, places, people, choosing and module.
 *
 * Unless it says otherwise, a function here that takes a person needs one who lives. None of them
 * decides on the spot: whoever must choose again does so from the queue, at the same game time. */
#pragma once
#include "core/modules/town/ability.h"
#include "core/modules/town/action.h"
#include "core/modules/town/callbacks.h"
#include "core/modules/town/doing.h"
#include "core/modules/town/facts.h"
#include "core/modules/town/inventory.h"
#include "core/modules/town/needs.h"
#include "core/modules/town/option.h"
#include "core/modules/town/person.h"
#include "core/modules/town/place.h"
#include "core/modules/town/schedule.h"
#include "core/modules/town/settings.h"
#include "core/modules/town/sight.h"
#include "core/modules/town/skills.h"
#include "core/modules/town/space.h"
#include "core/modules/town/travel.h"
