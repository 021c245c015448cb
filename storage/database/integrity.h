/* Finds acknowledged history that is missing or has been changed, without a replay.
 *
 * SQLite takes a damaged write-ahead log for one that ends there, and so drops commits silently. To
 * notice that, the `clock` row counts commits, and the owner notes the count in "<path>-ack" before
 * it acknowledges each. That file is never synced: a power cut can leave it behind the database,
 * but never ahead. The `clock` row also holds a checksum of all the inputs. */
#pragma once
#include "storage/database/store.h"

/* FAULT_DAMAGED, saying what is wrong, if commits are missing or an input has changed. It reads
 * every input. A file of format 1 has nothing to check them against, and passes. */
bool store_check_history(Store *store, Fault *fault);

/* For the owner, before it writes: checks a file that was not stopped cleanly. If history is lost,
 * `loss` says how, and the files are copied to the trash as they are. Gives false only if it could
 * not do that. */
bool store_find_loss(Store *store, Fault *loss, Fault *fault);
/* Accepts what is left of the history, under a new uid. */
bool store_accept_loss(Store *store, Fault *fault);

/* For storage/ alone. */

#define INPUTS_CHECKSUM "SELECT inputs_checksum(seq, t, method, args) FROM inputs"

struct sqlite3;
/* Defines the SQL function in INPUTS_CHECKSUM. */
void add_checksum_function(struct sqlite3 *db);
/* The inputs' checksum is the sum of these, modulo 2^62. */
uint64_t input_checksum(int64_t seq, Fixed t, const char *method, const char *args);
/* Within the transaction of a clock mark: counts the commit, and adds in the new inputs. */
void count_commit(Store *store);

/* If so, `loss` says what is missing. */
bool lacks_commits(Store *store, const char *file, Fault *loss);
/* Notes the last commit in the "-ack" file. A failure only leaves that behind, so it is ignored. */
void ack_write(Store *store);
/* Removes the "-ack" file, unless it is the evidence of a loss. */
void ack_close(Store *store);
