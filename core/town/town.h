/* The town: people with needs, in places joined by links, who choose what to do next.
 *
 * Nothing ticks. A person is always in one doing (an action, a walk or a wait) whose end is
 * queued. When it ends they weigh their options and draw one. Needs and skills are stored as a
 * value and a time, and worked out on reading. docs/choosing.md has the rules.
 *
 * Unless it says otherwise, a function here that takes a person needs one who lives. None of them
 * decides on the spot: whoever must choose again does so from the queue, at the same game time. */
#pragma once
#include "core/town/action.h"
#include "core/town/doing.h"
#include "core/town/facts.h"
#include "core/town/inventory.h"
#include "core/town/needs.h"
#include "core/town/option.h"
#include "core/town/person.h"
#include "core/town/place.h"
#include "core/town/schedule.h"
#include "core/town/settings.h"
#include "core/town/sight.h"
#include "core/town/skills.h"
#include "core/town/travel.h"
