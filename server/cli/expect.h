/* --expect '[PERSON[,TARGET]: ]CONDITION' */
#pragma once
#include "server/cli/command.h"
#include "storage/engine/engine.h"

/* Tries each one, and complains of those that are false or make no sense. Gives the status. */
int check_expectations(const Arguments *arguments, Sim *world);
