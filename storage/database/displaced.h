/* An owner's files are displaced when something removes, renames or replaces them while they are
 * open. SQLite would go on committing to files that no later start can find, so every commit checks
 * for this, and fails. The open connection can still read the whole world, which is how it is
 * saved. */
#pragma once
#include "storage/database/store.h"

/* Any thread may ask, also while a journal is open. */
bool store_is_displaced(const Store *store);
/* Whether another database has taken the place of the owner's. */
bool store_is_supplanted(const Store *store);

/* Writes a displaced store back to its path or, if it is supplanted, to the trash. Only
 * store_close may follow a success. After a failure it can be called again. */
bool store_rescue(Store *store, Fault *fault);

/* For storage/ alone. */

void note_open_files(Store *store, const char *path);
/* Call it after anything that may have written to the database file itself. */
void note_own_write(Store *store);
/* Sets the store's fault if it is an owner, and displaced. */
void check_in_place(Store *store);
