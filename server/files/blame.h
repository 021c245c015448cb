/* A mistake is found in the merged definition, but must be mended in one of its files. */
#pragma once
#include "server/files/world_file.h"

/* Prints each error with the file that it lies in, and its JSON Pointer within that file. */
void report_by_source(const WorldFile *file, const Errors *errors);
