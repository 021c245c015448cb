/* --expect '[PERSON[,TARGET]: ]CONDITION' */
#pragma once
#include "core/kernel/world.h"
#include "server/cli/command.h"

/* Tries each one, and complains of those that are false or make no sense. Gives the status. */
int check_expectations(const Arguments *arguments, const World *world);
