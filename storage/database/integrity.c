#include "storage/database/integrity.h"
#include "core/base/luck.h"
#include "core/base/symbol.h"
#include "storage/database/replica.h"
#include "storage/database/sql.h"
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Two checksums can be added in SQL without an overflow. */
static const int64_t CHECKSUM_MASK = (INT64_C(1) << 62) - 1;

/* The inputs' checksum */

uint64_t input_checksum(int64_t seq, Fixed t, const char *method, const char *args)
{
    return luck_mix(luck_mix((uint64_t)seq, (uint64_t)t),
                    luck_mix(text_hash(method, strlen(method)), text_hash(args, strlen(args))));
}

static const char *argument_text(sqlite3_value *value)
{
    const unsigned char *text = sqlite3_value_text(value);
    return text ? (const char *)text : "";
}

static void add_row(sqlite3_context *call, int count, sqlite3_value **row)
{
    (void)count;
    uint64_t *sum = sqlite3_aggregate_context(call, sizeof *sum);
    if (!sum)
        abort();
    *sum += input_checksum(sqlite3_value_int64(row[0]), sqlite3_value_int64(row[1]),
                           argument_text(row[2]), argument_text(row[3]));
}

static void give_sum(sqlite3_context *call)
{
    const uint64_t *sum = sqlite3_aggregate_context(call, 0);
    sqlite3_result_int64(call, sum ? (int64_t)*sum & CHECKSUM_MASK : 0);
}

void add_checksum_function(sqlite3 *db)
{
    sqlite3_create_function(db, "inputs_checksum", 4, SQLITE_UTF8, NULL, NULL, add_row, give_sum);
}

void count_commit(Store *store)
{
    if (store->format >= 2)
        sql_run(store, "UPDATE clock SET commits = commits + 1, checksum = (checksum + ?) & ?",
                "ii", (int64_t)store->new_inputs_sum & CHECKSUM_MASK, CHECKSUM_MASK);
    store->new_inputs_sum = 0;
}

/* The "-ack" file. It only ever returns to the machine that wrote it, so it is a raw struct. */

typedef struct {
    char uid[32];
    int64_t commits, inputs;
    Fixed t;
    uint64_t checksum; /* Of the members above, since a write may be torn. */
} Ack;

static uint64_t ack_checksum(const Ack *ack)
{
    return text_hash(ack, offsetof(Ack, checksum));
}

static bool read_last_commit(Store *store, Ack *ack)
{
    sqlite3_stmt *row = sql_rows(store, "SELECT uid, commits, inputs, t FROM world, clock", "");
    if (!row)
        return false;
    *ack = (Ack){.commits = sqlite3_column_int64(row, 1),
                 .inputs = sqlite3_column_int64(row, 2),
                 .t = sqlite3_column_int64(row, 3)};
    const char *uid = column_text(row, 0);
    memcpy(ack->uid, uid, strnlen(uid, sizeof ack->uid));
    ack->checksum = ack_checksum(ack);
    sql_done(row);
    return true;
}

static int open_ack(const char *file, int flags)
{
    char *path = path_format("%s-ack", file);
    int ack = open(path, flags | O_CLOEXEC, 0666);
    free(path);
    return ack;
}

void ack_write(Store *store)
{
    if (store->ack_file < 0)
        store->ack_file = open_ack(store->files.path, O_WRONLY | O_CREAT);
    Ack ack;
    if (store->ack_file >= 0 && read_last_commit(store, &ack))
        (void)!pwrite(store->ack_file, &ack, sizeof ack, 0);
    sql_ok(store, &(Fault){0});
}

void ack_close(Store *store)
{
    if (store->ack_file >= 0)
        close(store->ack_file);
    store->ack_file = -1;
    /* While a write-ahead log remains, it can still be damaged. */
    const char *file = store->files.path;
    if (!file || store->lacks_commits || companion_id(file, "-wal").size)
        return;
    char *path = path_format("%s-ack", file);
    unlink(path);
    free(path);
}

/* The "-ack" file is read first, since a server may commit more in between. */
bool lacks_commits(Store *store, const char *file, Fault *loss)
{
    Ack acked, stored;
    int ack = open_ack(file, O_RDONLY);
    if (ack < 0)
        return false;
    bool known =
        read(ack, &acked, sizeof acked) == sizeof acked && acked.checksum == ack_checksum(&acked);
    close(ack);
    if (!known || store->format < 2 || !read_last_commit(store, &stored) ||
        memcmp(acked.uid, stored.uid, sizeof acked.uid) != 0 || stored.commits >= acked.commits)
        return false;
    fault_set(
        loss, FAULT_DAMAGED,
        "its last %lld commits are missing, as when a -wal file is damaged or removed: it had "
        "%lld inputs at t = %s, and has %lld at t = %s",
        (long long)(acked.commits - stored.commits), (long long)acked.inputs,
        time_text(acked.t).text, (long long)stored.inputs, time_text(stored.t).text);
    return true;
}

/* Checking */

static bool has_all_commits(Store *store, Fault *loss)
{
    char *file = path_absolute(store->path);
    bool lacks = lacks_commits(store, file, loss);
    free(file);
    return !lacks;
}

bool store_check_history(Store *store, Fault *fault)
{
    if (!has_all_commits(store, fault))
        return false;
    if (store->format >= 2 &&
        sql_number(store, "SELECT checksum != (" INPUTS_CHECKSUM ") FROM clock"))
        return fault_set(fault, FAULT_DAMAGED,
                         "its inputs do not match their checksum: one has been changed or lost");
    return sql_ok(store, fault);
}

/* The copy is named by the uid, so a world that fails to start is copied only once. The database
 * is renamed into place last, so a copy that was interrupted is made again. */
static bool copy_damaged_files(const char *file, const char *copy, Fault *fault)
{
    if (access(copy, F_OK) == 0)
        return true;
    char *trash = path_folder(copy), *draft = path_format("%s-draft", copy);
    char *wal = path_format("%s-wal", file), *wal_copy = path_format("%s-wal", copy);
    bool copied =
        make_folder(trash, fault) && (access(wal, F_OK) < 0 || file_copy(wal, wal_copy, fault)) &&
        file_copy(file, draft, fault) &&
        (rename(draft, copy) == 0 || fault_from_errno(fault, "copy it")) && sync_file(copy, fault);
    unlink(draft);
    free(trash);
    free(draft);
    free(wal);
    free(wal_copy);
    return copied;
}

static bool keep_evidence(Store *store, Fault *loss, Fault *fault)
{
    StoreInfo info;
    if (!store_info(store, &info, fault))
        return false;
    char *file = path_absolute(store->path), *folder = path_folder(file);
    const char *name = strrchr(file, '/') + 1;
    char *copy = path_format("%s/trash/%.*s-damaged-%.*s.db", folder, (int)strcspn(name, "."), name,
                             (int)strspn(info.uid, "0123456789abcdef"), info.uid);
    sql_keep_wal(store, true);
    sql_disconnect(store);
    bool kept =
        copy_damaged_files(file, copy, fault) && sql_connect(store, file, CONNECT_OWN, fault);
    if (kept)
        sql_keep_wal(store, true);
    fault_set(loss, FAULT_DAMAGED, "%s. The damaged files are kept as %s", loss->detail, copy);
    free(file);
    free(folder);
    free(copy);
    return kept;
}

bool store_find_loss(Store *store, Fault *loss, Fault *fault)
{
    /* A cluster's replica shares its uid with the others, and is mended from the stream. */
    ReplicaState replica;
    if (!store_replica_state(store, &replica, fault))
        return false;
    bool stopped_cleanly =
        sql_number(store, "SELECT hashes NOT NULL FROM clock") && !store->lacks_commits;
    if (replica.stream || stopped_cleanly || store_check_history(store, loss))
        return sql_ok(store, fault);
    if (loss->kind == FAULT_DAMAGED)
        return keep_evidence(store, loss, fault);
    *fault = *loss;
    return false;
}

bool store_accept_loss(Store *store, Fault *fault)
{
    sql_begin(store);
    sql_run(store, "UPDATE world SET uid = lower(hex(randomblob(16)))", "");
    sql_run(store, "UPDATE clock SET checksum = (" INPUTS_CHECKSUM ")", "");
    if (!sql_commit(store, fault))
        return false;
    store->lacks_commits = false;
    sql_keep_wal(store, false);
    return true;
}
